"""The neighbour search beside its peers. A peer is never charged for converting its input."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from rank_bm25 import BM25Okapi

from benchmarks import peers
from benchmarks.inputs import Inputs
from benchmarks.peers import K
from benchmarks.tagging import counts_of, terms_in
from benchmarks.timing import Row, Timing, timed
from scifields import bm25_neighbours, matrices
from scifields.matrices import Matrix
from scifields.relatedness import bm25
from scifields.relatedness.top_k import top_k, top_k_product

POSTINGS_TIMED = 1e9  # a peer's longer search is timed on so much of it
THREADS = 2  # for the synthetic corpora


def real_text(inputs: Inputs) -> Iterator[Row]:
    counts = counts_of(terms_in(inputs.abstracts), len(inputs.abstracts))
    first = _beside_bm25s(counts, f"{counts.shape[0]:,} real abstracts", counts.shape[0], 1)
    yield first

    def beside(peer: str, theirs: Timing) -> Row:
        same = agreement(first.ours.result, theirs.result)
        return first._replace(peer=peer, theirs=theirs, agreement=same)

    yield beside("sparse_dot_topn", _sparse_dot_topn(*bm25.bm25_factors(counts), 1))
    corpus, queries = bm25.token_lists(counts)
    okapi, few = BM25Okapi(corpus, k1=bm25.K1, b=bm25.B, epsilon=0), queries[:10]
    theirs = timed(
        lambda: Matrix(np.array([*map(okapi.get_scores, few)], np.float32)), len(few) / len(queries)
    )
    yield beside("rank-bm25", theirs)


def synthetic_text(inputs: Inputs) -> Iterator[Row]:
    counts = inputs.synthetic(5).counts()
    yield _beside_bm25s(counts, _described(counts), counts.shape[0] // 100, THREADS)


def citations_and_mesh(inputs: Inputs) -> Iterator[Row]:
    for source in map(inputs.synthetic, (1, 5)):
        vectors = matrices.load(source.file("work/study/vectors/MeSH"))
        for name, features in zip(
            ("BC", "CC", "MeSH"), (*source.citations(), vectors), strict=True
        ):
            ours = timed(partial(top_k_product, features, features, K, threads=THREADS))
            theirs = _sparse_dot_topn(features, features, THREADS)
            same = agreement(ours.result, theirs.result)
            yield Row(f"{name} top 20", _described(features), ours, "sparse_dot_topn", theirs, same)


def agreement(ours: Matrix, candidates: Matrix) -> str:
    """Compare each row's sorted values, since peers break ties their own way."""
    own, other = (
        _sorted_rows(matrix) for matrix in (ours[: candidates.shape[0]], top_k(candidates, K))
    )
    differing = np.count_nonzero(~np.isclose(own, other, rtol=1e-5, atol=0).all(axis=1))
    return f"{differing:,} of {len(own):,} rows differ"


def _beside_bm25s(counts: Matrix, described: str, rows: int, threads: int) -> Row:
    ours = timed(partial(bm25_neighbours, counts, K, threads=threads))
    theirs = timed(peers.bm25s_search(counts, rows, threads), rows / counts.shape[0])
    same = agreement(ours.result, theirs.result)
    return Row("BM25 top 20", described, ours, "bm25s (Numba), search only", theirs, same)


def _sparse_dot_topn(queries: Matrix, documents: Matrix, threads: int) -> Timing:
    """Like scifields, it has to index the documents first."""
    indexing = timed(partial(peers.postings_of, documents))
    postings = np.diff(indexing.result.indptr)[queries.indices].sum()
    sample = queries[: int(queries.shape[0] * min(1, POSTINGS_TIMED / postings))]
    search = timed(
        partial(peers.sparse_dot_topn, sample, indexing.result, K + 1, threads),
        sample.shape[0] / queries.shape[0],
    )
    return search._replace(seconds=search.seconds + indexing.seconds)


def _described(features: Matrix) -> str:
    return f"{features.shape[0]:,} synthetic, two threads"


def _sorted_rows(matrix: Matrix) -> np.ndarray:
    values = np.zeros((matrix.shape[0], K))
    values[np.arange(K) < np.diff(matrix.indptr)[:, None]] = matrix.data
    return np.sort(values)
