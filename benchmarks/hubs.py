"""What a hub adds to the time of a stage. A ratio near 1 means next to nothing."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from benchmarks import peers
from benchmarks.inputs import Inputs
from benchmarks.peers import K
from benchmarks.search import THREADS, agreement
from benchmarks.timing import Row, timed
from scifields.matrices import Matrix, from_entries
from scifields.relatedness.bm25 import bm25_factors
from scifields.relatedness.top_k import top_k_product

CHECKED = 2_000  # the first rows, where the hubs are, are compared with sparse_dot_topn

Factors = tuple[Matrix, Matrix]


def with_and_without(inputs: Inputs) -> Iterator[Row]:
    source = inputs.synthetic(1)
    (references, citers), counts = source.citations(), source.counts()
    size = counts.shape[0]
    reviewed = np.arange(min(5_000, size))
    review = from_entries(np.zeros_like(reviewed), reviewed, 1, references.shape)
    copied = np.arange(size) * (np.arange(size) >= 1_000)
    yield from _compare(
        "BC",
        (references, references),
        {
            "a work cited by a tenth": _twice(_shared_by_first(size // 10, references)),
            "a review with 5,000 references": _twice(references.maximum(review)),
        },
    )
    yield from _compare(
        "CC",
        (citers, citers),
        {"a review with 5,000 references": _twice(_shared_by_first(len(reviewed), citers))},
    )
    yield from _compare(
        "BM25",
        bm25_factors(counts),
        {
            "a term in every abstract": bm25_factors(_shared_by_first(size, counts)),
            "1,000 copies of one abstract": bm25_factors(counts[copied]),
        },
    )


def _compare(measure: str, plain: Factors, with_hubs: dict[str, Factors]) -> Iterator[Row]:
    search = partial(top_k_product, k=K, threads=THREADS)
    without = timed(partial(search, *plain))
    for hub, (queries, documents) in with_hubs.items():
        ours = timed(partial(search, queries, documents))
        postings = peers.postings_of(documents)
        expected = peers.sparse_dot_topn(queries[:CHECKED], postings, K + 1, THREADS)
        same = agreement(ours.result, expected)
        size = f"{queries.shape[0]:,} synthetic with {hub}, two threads"
        yield Row(f"{measure} top 20", size, ours, "without the hub", without, same)


def _shared_by_first(rows: int, features: Matrix) -> Matrix:
    hub = from_entries(np.arange(rows), np.zeros(rows), 1, (features.shape[0], 1))
    return sparse.hstack([features, hub], format="csr")


def _twice(features: Matrix) -> Factors:
    return features, features
