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

ROWS_PER_TASK = 1024
STRETCH = 64
# Scanning all scores in order costs about as much as revisiting one in this many at random.
SCAN_ADVANTAGE = 12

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
    best = np.full((queries.shape[0], max(min(k, count), 1)), LOW)

    def search(block: range) -> None:
        _search(by_query, postings, count, block.start, block.stop, first_row, best)

    list(threaded_map(search, blocks(range(len(best)), ROWS_PER_TASK), threads))
    return _decode(best, first_row, count)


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


def _decode(best: Keys, first_row: int, count: int) -> Matrix:
    found = best > LOW
    keys, lengths = best[found], found.sum(axis=1)
    own = np.repeat(np.arange(len(best)) + first_row, lengths)
    columns = (own + (LOW - (keys & LOW)).astype(np.int64)) % max(count, 1)
    values = (keys >> HALF).astype(np.uint32).view(np.float32)
    starts = np.append(0, lengths.cumsum()).astype(np.int32)
    matrix = Matrix((values, columns.astype(np.int32), starts), (len(best), count))
    matrix.sort_indices()
    return matrix


@kernel
def _search(
    queries: Rows, postings: Rows, count: int, start: int, stop: int, first_row: int, best: Keys
) -> None:
    scores = np.zeros(count + -count % STRETCH, np.float32)
    bits = scores.view(np.uint32)
    for row in range(start, stop):
        touched = _accumulate(queries, row, postings, scores)
        own = first_row + row
        scores[own] = 0
        if touched * SCAN_ADVANTAGE < count:
            _harvest_touched(queries, row, postings, bits, own, count, best[row])
        else:
            _harvest_all(bits, own, count, best[row])


@step
def _accumulate(queries: Rows, row: int, postings: Rows, scores: NDArray[np.float32]) -> int:
    """Add up one row of the product, and return the number of postings that it took."""
    touched = 0
    for entry in range(queries.starts[row], queries.starts[row + 1]):
        feature, weight = queries.columns[entry], queries.values[entry]
        start, stop = postings.starts[feature], postings.starts[feature + 1]
        for posting in range(np.uint64(start), np.uint64(stop)):
            scores[postings.columns[posting]] += weight * postings.values[posting]
        touched += np.int64(stop) - np.int64(start)
    return touched


@step
def _harvest_touched(
    queries: Rows, row: int, postings: Rows, bits: NDArray, own: int, count: int, best: Keys
) -> None:
    """Offer and clear the scores of a sparse row, by walking its postings again."""
    floor = best[0]
    for entry in range(queries.starts[row], queries.starts[row + 1]):
        feature = queries.columns[entry]
        start, stop = postings.starts[feature], postings.starts[feature + 1]
        for posting in range(np.uint64(start), np.uint64(stop)):
            column = postings.columns[posting]
            key = _key(bits[column], column, own, count)
            bits[column] = 0
            if key > floor:
                floor = _admit(key, best)


@step
def _harvest_all(bits: NDArray, own: int, count: int, best: Keys) -> None:
    """Offer and clear all scores, passing over each stretch whose largest cannot enter."""
    floor = best[0]
    for start in range(0, len(bits), STRETCH):
        largest = np.uint32(0)
        for offset in range(STRETCH):
            largest = max(largest, bits[np.uint64(start + offset)])
        if largest > 0 and largest >= floor >> HALF:
            for column in range(start, start + STRETCH):
                key = _key(bits[np.uint64(column)], column, own, count)
                if key > floor:
                    floor = _admit(key, best)
    bits[:] = 0


@step
def _key(value_bits: int, column: int, own: int, count: int) -> np.uint64:
    distance = np.int64(column) - own
    distance += count * (distance < 0)
    return np.uint64(value_bits) << HALF | (LOW - np.uint64(distance))


@step
def _admit(key: np.uint64, best: Keys) -> np.uint64:
    """Put a key in the place of the smallest in an ascending list, and return the new smallest."""
    place = 1
    while place < len(best) and best[place] < key:
        best[place - 1] = best[place]
        place += 1
    best[place - 1] = key
    return best[0]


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
