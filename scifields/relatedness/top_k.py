"""The k largest values in each row of a sparse product, exactly, without forming the product.

Of equal values, row i prefers the first column that follows i, wrapping round. Publications
are numbered in a seeded order, so neither the input's order nor one publication wins ties.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scifields.kernels import kernel, step
from scifields.matrices import Matrix, Rows, rows_of, with_values
from scifields.parallel import blocks, threaded_map

ROWS_PER_TASK = 2048
STRETCH = 128
# Scanning all scores in order costs about as much as revisiting one in this many at random.
SCAN_ADVANTAGE = 30

# A candidate is one integer: the bits of its value, which order as positive floats do, and
# below them its priority among ties. So one comparison decides both.
HALF = np.uint64(32)
LOW = np.uint64(2**32 - 1)
Keys = NDArray[np.uint64]


def top_k_product(
    queries: Matrix, documents: Matrix, k: int, first_row: int = 0, threads: int = 1
) -> Matrix:
    """The top k of each row of `queries @ documents.T`, leaving out the diagonal.

    Neither matrix has negative values. `queries` may be a block of rows from `first_row` on.
    """
    count = documents.shape[0]
    by_query, postings = rows_of(queries), rows_of(documents.T.tocsr())
    k = max(min(k, count), 1)

    def search(block: range) -> Rows:
        return _search(by_query, postings, count, k, block.start, block.stop, first_row)

    tasks = blocks(range(queries.shape[0]), ROWS_PER_TASK) or [range(0)]
    starts, columns, values = zip(*threaded_map(search, tasks, threads), strict=True)
    ends = np.concatenate([[0], *map(np.diff, starts)]).cumsum(dtype=np.int32)
    arrays = np.concatenate(values), np.concatenate(columns).view(np.int32), ends
    return Matrix(arrays, (queries.shape[0], count))


def top_k(matrix: Matrix, k: int, first_row: int = 0, threads: int = 1) -> Matrix:
    """The top k of each row of a matrix that is already there."""
    identity = sparse.eye_array(matrix.shape[1], format="csr", dtype=np.float32)
    return top_k_product(matrix, identity, k, first_row, threads)


def product_at(queries: Matrix, documents: Matrix, pairs: Matrix, threads: int = 1) -> Matrix:
    """`queries @ documents.T` at the entries of `pairs`, to the bit as the search computes it."""
    values = np.zeros(pairs.nnz, np.float32)
    matrices = rows_of(queries), rows_of(documents), rows_of(with_values(pairs, values))

    def multiply(block: range) -> None:
        _multiply_pairs(*matrices, queries.shape[1], block.start, block.stop)

    rows = range(queries.shape[0])
    list(threaded_map(multiply, blocks(rows, len(rows) // (4 * threads) + 1), threads))
    return with_values(pairs, values)


@kernel
def _search(
    queries: Rows, postings: Rows, count: int, k: int, start: int, stop: int, first_row: int
) -> Rows:
    rows = stop - start
    found = Rows(
        np.zeros(rows + 1, np.uint32), np.empty(rows * k, np.uint32), np.empty(rows * k, np.float32)
    )
    scores, best = np.zeros(count, np.float32), np.empty(k, np.uint64)
    bits = scores.view(np.uint32)
    for row in range(start, stop):
        touched = _accumulate(queries, row, postings, scores)
        own = first_row + row
        scores[own], best[-1] = 0, LOW
        if touched * SCAN_ADVANTAGE < count:
            size = _harvest_touched(queries, row, postings, bits, own, best)
        else:
            size = _harvest_all(bits, own, best)
        _append_row(best, size, own, count, found, row - start)
    filled = found.starts[-1]
    return Rows(found.starts, found.columns[:filled], found.values[:filled])


@step
def _accumulate(queries: Rows, row: int, postings: Rows, scores: NDArray[np.float32]) -> int:
    """Add up one row of the product, and return the number of postings that it took."""
    touched = np.int64(0)
    for entry in range(queries.starts[row], queries.starts[row + 1]):
        feature, weight = queries.columns[entry], queries.values[entry]
        start, stop = postings.starts[feature], postings.starts[feature + 1]
        for posting in range(np.uint64(start), np.uint64(stop)):
            scores[postings.columns[posting]] += weight * postings.values[posting]
        touched += np.int64(stop - start)
    return int(touched)


@step
def _harvest_touched(
    queries: Rows, row: int, postings: Rows, bits: NDArray, own: int, best: Keys
) -> int:
    """Offer and clear the scores of a sparse row, by walking its postings again."""
    size = 0
    for entry in range(queries.starts[row], queries.starts[row + 1]):
        feature = queries.columns[entry]
        start, stop = postings.starts[feature], postings.starts[feature + 1]
        for posting in range(np.uint64(start), np.uint64(stop)):
            column = postings.columns[posting]
            size = _offer(_key(bits[column], column, own, len(bits)), best, size)
            bits[column] = 0
    return size


@step
def _harvest_all(bits: NDArray, own: int, best: Keys) -> int:
    """Offer and clear all scores, passing over each stretch in which none can enter.

    They are met in the order of their priority, so one that only ties the k-th cannot enter.
    """
    size, count = 0, len(bits)
    for first, last in ((own + 1, count), (0, own)):
        for start in range(first, last, STRETCH):
            stop = min(start + STRETCH, last)
            if _any_above(bits, start, stop, np.uint32(best[-1] >> HALF)):
                for column in range(start, stop):
                    size = _offer(_key(bits[np.uint64(column)], column, own, count), best, size)
    bits[:] = 0
    return size


@step
def _any_above(bits: NDArray, start: int, stop: int, floor: np.uint32) -> bool:
    """With no early exit, the compiler compares many at once."""
    found = False
    for column in range(np.uint64(start), np.uint64(stop)):
        found |= bits[column] > floor
    return found


@step
def _key(value_bits: int, column: int, own: int, count: int) -> np.uint64:
    distance = np.int64(column) - own
    distance += count * (distance < 0)
    return np.uint64(value_bits) << HALF | (LOW - np.uint64(distance))


@step
def _offer(key: np.uint64, best: Keys, size: int) -> int:
    """Insert a key into a descending list, unless its last place holds a better one."""
    if key <= best[np.uint64(len(best) - 1)]:
        return size
    place = min(size, len(best) - 1)
    while place > 0 and best[np.uint64(place - 1)] < key:
        best[np.uint64(place)] = best[np.uint64(place - 1)]
        place -= 1
    best[np.uint64(place)] = key
    return min(size + 1, len(best))


@step
def _append_row(best: Keys, size: int, own: int, count: int, found: Rows, row: int) -> None:
    """Write out the keys as columns and values, in the order of the columns."""
    for place in range(size):
        column = own + np.int64(LOW - (best[place] & LOW))
        best[place] = np.uint64(column - count * (column >= count)) << HALF | best[place] >> HALF
    start = found.starts[row]
    for place in range(size):
        rank = 0  # counting is faster than sorting so few, as it has no branch to mispredict
        for other in range(size):
            rank += best[np.uint64(other)] < best[place]
        found.columns[start + rank] = best[place] >> HALF
        found.values[start + rank] = np.uint32(best[place] & LOW).view(np.float32)
    found.starts[row + 1] = start + size


@kernel
def _multiply_pairs(
    queries: Rows, documents: Rows, pairs: Rows, features: int, start: int, stop: int
) -> None:
    weights = np.zeros(features, np.float32)
    for row in range(start, stop):
        entries = range(queries.starts[row], queries.starts[row + 1])
        for entry in entries:
            weights[queries.columns[entry]] = queries.values[entry]
        for pair in range(pairs.starts[row], pairs.starts[row + 1]):
            other, total = pairs.columns[pair], np.float32(0)
            for entry in range(documents.starts[other], documents.starts[other + 1]):
                total += weights[documents.columns[entry]] * documents.values[entry]
            pairs.values[pair] = total
        for entry in entries:
            weights[queries.columns[entry]] = 0
