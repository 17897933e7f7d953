"""Relatedness from text: BM25 on terms."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from scifields.errors import UserError
from scifields.extras import reference_library
from scifields.matrices import Matrix, checked, for_each_entry, row_sums, with_values
from scifields.parallel import available_cores, blocks
from scifields.relatedness.top_k import top_k_product

K1, B = 2.0, 0.75


def bm25_neighbours(
    counts: ArrayLike | sparse.sparray, k: int = 20, *, threads: int | None = None
) -> Matrix:
    """The raw BM25 relatedness of each publication to its k most related others.

    `counts` has a row for each publication and a column for each term. Of equal values, a row
    keeps those of the rows that follow it, wrapping round.
    """
    if not isinstance(k, int | np.integer) or k < 1:
        raise UserError(f"k must be a whole number of 1 or more, not {k!r}.")
    queries, documents = bm25_factors(checked(counts, "counts"))
    return top_k_product(queries, documents, k, threads=threads or available_cores())


def bm25_factors(counts: Matrix, k1: float = K1, b: float = B) -> tuple[Matrix, Matrix]:
    """The two matrices whose product `queries @ documents.T` is BM25."""
    publications, terms = counts.shape
    holders = np.bincount(counts.indices, minlength=terms)
    idf = np.log((publications - holders + 0.5) / (holders + 0.5)).astype(np.float32)
    lengths = row_sums(counts)
    relative_lengths = lengths * publications / (lengths.sum() or 1)
    damping = (k1 * (1 - b + b * relative_lengths)).astype(np.float32)

    # A negative IDF counts as 0, and a term of one publication relates it to no other.
    useful = np.flatnonzero((idf > 0) & (holders > 1))
    counts, idf = counts[:, useful], idf[useful]
    saturated = counts.data * np.float32(k1 + 1) / (counts.data + for_each_entry(counts, damping))
    return with_values(counts, idf[counts.indices]), with_values(counts, saturated)


def rank_bm25_rows(
    counts: Matrix, rows: range, k1: float = K1, b: float = B
) -> Iterator[tuple[range, Matrix]]:
    """Blocks of whole rows of BM25, from the rank-bm25 library."""
    corpus, queries = token_lists(counts)
    index = reference_library("rank_bm25").BM25Okapi(corpus, k1=k1, b=b, epsilon=0)
    for block in blocks(rows, 256):
        yield block, Matrix(np.array([index.get_scores(queries[row]) for row in block], np.float32))


def token_lists(counts: Matrix) -> tuple[list[list[int]], list[list[int]]]:
    """Each publication as libraries take a document (with repeats) and a query (without)."""
    terms = np.split(counts.indices, counts.indptr[1:-1])
    repeats = np.split(counts.data.astype(int), counts.indptr[1:-1])
    corpus = [np.repeat(*document).tolist() for document in zip(terms, repeats, strict=True)]
    return corpus, [query.tolist() for query in terms]
