"""The k largest values in each row of a sparse product, exactly, without forming the product.

Of equal values, row i prefers the first column that follows i, wrapping round. Publications
are numbered in a seeded order, so neither the input's order nor one publication wins ties.
"""

import threading
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scifields.kernels import kernel
from scifields.matrices import Matrix, Rows, block_of, rows_of, with_values
from scifields.parallel import blocks, threaded_map
from scifields.relatedness.ceilings import ceilings_of
from scifields.relatedness.pruning import prune_rows
from scifields.relatedness.ranking import HALF, VACANT, Keys, as_rows
from scifields.relatedness.summing import multiply_pairs, sum_rows

ROWS_PER_TASK = 2048
# Pruning pays from so many documents, and there for the rows that touch so many postings.
MANY_DOCUMENTS, MANY_POSTINGS = 2**17, 20_000
FLOOR_POSTINGS, SHORTLIST_POSTINGS = 2_000, 50_000
SCORING_COST = 150  # of one document, in postings
LARGEST_GROUP = 6


def top_k_product(
    queries: Matrix, documents: Matrix, k: int, first_row: int = 0, threads: int = 1
) -> Matrix:
    """The top k of each row of `queries @ documents.T`, leaving out the diagonal.

    Neither matrix has negative values. `queries` may be a block of rows from `first_row` on.
    """
    return _by_blocks(Index(documents).search, queries, documents.shape[0], k, first_row, threads)


def top_k_of_shortlist(
    queries: Matrix, documents: Matrix, k: int, first_row: int = 0, threads: int = 1
) -> Matrix:
    """Like `top_k_product`, but among the 2k that are best by each row's rarest features."""
    index, count = Index(documents, may_prune=False), documents.shape[0]

    def search(block: Rows, k: int, first_row: int) -> Rows:
        rows = np.arange(len(block.starts) - 1)
        starts, columns, values = index.shortlist(block, rows, k, first_row, SHORTLIST_POSTINGS)
        return rows_of(top_k(Matrix((values, columns, starts), (len(rows), count)), k, first_row))

    return _by_blocks(search, queries, count, k, first_row, threads)


def _by_blocks(
    search: Callable[[Rows, int, int], Rows],
    queries: Matrix,
    count: int,
    k: int,
    first_row: int,
    threads: int,
) -> Matrix:
    rows, asked, k = queries.shape[0], _in_order(queries), max(min(k, count), 1)

    def of_block(block: range) -> Rows:
        return search(block_of(asked, block), k, first_row + block.start)

    tasks = blocks(range(rows), ROWS_PER_TASK) or [range(0)]
    starts, columns, values = zip(*threaded_map(of_block, tasks, threads), strict=True)
    ends = np.concatenate([[0], *map(np.diff, starts)]).cumsum(dtype=np.int32)
    return Matrix(
        (np.concatenate(values), np.concatenate(columns).view(np.int32), ends), (rows, count)
    )


def top_k(matrix: Matrix, k: int, first_row: int = 0, threads: int = 1) -> Matrix:
    """The top k of each row of a matrix that is already there."""
    identity = sparse.eye_array(matrix.shape[1], format="csr", dtype=np.float32)
    return top_k_product(matrix, identity, k, first_row, threads)


def product_at(queries: Matrix, documents: Matrix, pairs: Matrix, threads: int = 1) -> Matrix:
    """`queries @ documents.T` at the entries of `pairs`, to the bit as the search computes it."""
    values = np.zeros(pairs.nnz, np.float32)
    matrices = _in_order(queries), _in_order(documents), rows_of(with_values(pairs, values))

    def multiply(block: range) -> None:
        multiply_pairs(*matrices, block.start, block.stop)

    list(threaded_map(multiply, blocks(range(queries.shape[0]), ROWS_PER_TASK), threads))
    return with_values(pairs, values)


def _in_order(matrix: Matrix) -> Rows:
    return rows_of(matrix if matrix.has_sorted_indices else matrix.sorted_indices())


class Index:
    """Documents that threads can search. Summing and pruning give the same rows, to the bit."""

    def __init__(self, documents: Matrix, may_prune: bool = True) -> None:
        self.count, self.documents = documents.shape[0], _in_order(documents)
        self.postings = rows_of(documents.T.tocsr())
        self.holders = np.diff(self.postings.starts)
        self.scratch = threading.local()
        self.ceilings = None
        touched = np.square(self.holders[self.holders > 1], dtype=np.float64).sum()
        if may_prune and self.count >= MANY_DOCUMENTS and touched > MANY_POSTINGS / 3 * self.count:
            # The more features two documents share by chance, the looser is a group's bound.
            size = np.clip(round(2 * self.count / touched**0.5), 1, LARGEST_GROUP)
            self.ceilings = ceilings_of(self.postings, self.count, int(size))

    def search(self, queries: Rows, k: int, first_row: int) -> Rows:
        best = np.empty((len(queries.starts) - 1, k), np.uint64)
        is_left = np.ones(len(best), np.bool_)
        if self.ceilings:
            touched = np.diff(
                np.append(0, self.holders[queries.columns].cumsum(dtype=int))[queries.starts]
            )
            rows = np.flatnonzero(touched > MANY_POSTINGS)
            self._set_floors(queries, rows, first_row, best)
            # Summing also has to scan all documents.
            allowances = (touched[rows] + self.count // 8) // SCORING_COST
            prune_rows(queries, rows, self.documents, self.ceilings, first_row, allowances, best)
            is_left[rows] = allowances < 0
        self._sum(queries, np.flatnonzero(is_left), first_row, best)
        return as_rows(best, first_row, self.count)

    def shortlist(
        self, queries: Rows, rows: NDArray, k: int, first_row: int, postings: int
    ) -> Rows:
        """The true values of the 2k documents that are best by a row's rarest features."""
        promising = np.full((len(queries.starts) - 1, 2 * k), VACANT)
        self._sum(_rarest(queries, self.holders, postings), rows, first_row, promising)
        pairs = as_rows(promising, first_row, self.count)
        multiply_pairs(queries, self.documents, pairs, 0, len(promising))
        return pairs

    def _sum(self, queries: Rows, rows: NDArray, first_row: int, best: Keys) -> None:
        if not hasattr(self.scratch, "scores"):
            self.scratch.scores = np.zeros(self.count, np.float32)
        sum_rows(queries, rows, self.postings, first_row, self.scratch.scores, best)

    def _set_floors(self, queries: Rows, rows: NDArray, first_row: int, best: Keys) -> None:
        """The k-th value of any documents is a floor. Those with a row's rare features are good."""
        k = best.shape[1]
        pairs = self.shortlist(queries, rows, k, first_row, FLOOR_POSTINGS)
        values = np.zeros((len(best), 2 * k), np.float32)
        values[np.arange(2 * k) < np.diff(pairs.starts)[:, np.newaxis]] = pairs.values
        best[:] = np.sort(values)[:, [-k]].view(np.uint32).astype(np.uint64) << HALF


@kernel
def _rarest(queries: Rows, holders: NDArray[np.uint32], postings: int) -> Rows:
    """Each row's rarest features, up to about so many postings."""
    kept = Rows(np.zeros_like(queries.starts), queries.columns.copy(), queries.values.copy())
    filled = 0
    for row in range(len(queries.starts) - 1):
        start, taken = queries.starts[row], 0
        lengths = holders[queries.columns[start : queries.starts[row + 1]]]
        for entry in np.argsort(lengths, kind="mergesort"):
            if taken > postings // 8 and taken + lengths[entry] > postings:
                break
            kept.columns[filled] = queries.columns[start + entry]
            kept.values[filled] = queries.values[start + entry]
            filled, taken = filled + 1, taken + lengths[entry]
        kept.starts[row + 1] = filled
    return kept
