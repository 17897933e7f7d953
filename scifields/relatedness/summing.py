"""Find the best of a row of a product by adding up the whole row, posting by posting."""

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, entries_of, kernel, prefetch, step
from scifields.matrices import Rows
from scifields.relatedness.ranking import VACANT, Keys, key_of, offer, value_of

Scores = NDArray[np.float32]

STRETCH = 128
# Scanning all scores in order costs about as much as revisiting one in this many at random.
SCAN_ADVANTAGE = 30
AHEAD = 8  # features, whose postings are fetched while an earlier one is added


@kernel
def sum_rows(
    queries: Rows, rows: NDArray, postings: Rows, first_row: int, scores: Scores, best: Keys
) -> None:
    """Fill `best` for these `rows`. `scores` has a zero for each document, before and after."""
    for row in rows:
        own, keys = first_row + row, best[row]
        keys[:] = VACANT
        touched = _accumulate(queries, row, postings, scores)
        scores[own] = 0
        if touched * SCAN_ADVANTAGE < len(scores):
            _harvest_touched(queries, row, postings, scores, own, keys)
        else:
            _harvest_all(scores, own, keys)


@step
def _accumulate(queries: Rows, row: int, postings: Rows, scores: Scores) -> int:
    """Add up one row of the product, and return the number of postings that it took."""
    touched = np.int64(0)
    last: Integer = len(queries.columns) - 1
    for entry in entries_of(queries, row):
        prefetch(postings.starts, queries.columns[min(np.int64(entry) + 2 * AHEAD, last)])
        coming = postings.starts[queries.columns[min(np.int64(entry) + AHEAD, last)]]
        prefetch(postings.columns, coming)
        prefetch(postings.values, coming)
        feature, weight = queries.columns[entry], queries.values[entry]
        for posting in entries_of(postings, feature):
            scores[postings.columns[posting]] += weight * postings.values[posting]
        touched += np.int64(postings.starts[feature + 1] - postings.starts[feature])
    return int(touched)


@step
def _harvest_touched(
    queries: Rows, row: int, postings: Rows, scores: Scores, own: int, best: Keys
) -> None:
    """Offer and clear the scores of a sparse row, by walking its postings again."""
    for entry in entries_of(queries, row):
        for posting in entries_of(postings, queries.columns[entry]):
            column = postings.columns[posting]
            offer(key_of(scores[column], column, own, len(scores)), best)
            scores[column] = 0


@step
def _harvest_all(scores: Scores, own: int, best: Keys) -> None:
    """Offer and clear all scores, passing over each stretch in which none can enter.

    They are met in the order of their priority, so one that only ties the k-th cannot enter.
    """
    count = len(scores)
    for first, last in ((own + 1, count), (0, own)):
        for start in range(first, last, STRETCH):
            stop = min(start + STRETCH, last)
            if any_above(scores, start, stop, value_of(best[-1])):
                for column in range(start, stop):
                    offer(key_of(scores[np.uint64(column)], column, own, count), best)
    scores[:] = 0


@step
def any_above(values: NDArray, start: int, stop: int, floor: np.number) -> bool:
    """With no early exit, the compiler compares many at once."""
    found = False
    for place in range(np.uint64(start), np.uint64(stop)):
        found |= values[place] > floor
    return found


@step
def dot(queries: Rows, row: int, documents: Rows, document: int) -> np.float32:
    """One value of the product, added up in the same order, and so the same to the bit."""
    entry, end = np.uint64(queries.starts[row]), queries.starts[row + 1]
    other, other_end = np.uint64(documents.starts[document]), documents.starts[document + 1]
    total = np.float32(0)
    while (entry < end) & (other < other_end):
        feature, other_feature = queries.columns[entry], documents.columns[other]
        is_shared = np.float32(feature == other_feature)
        total += queries.values[entry] * is_shared * documents.values[other]
        entry += np.uint64(feature <= other_feature)
        other += np.uint64(other_feature <= feature)
    return total


@step
def fetch_row(matrix: Rows, row: Integer) -> None:
    start = matrix.starts[row]
    for line in range(4):
        prefetch(matrix.columns, start + 16 * line)
        prefetch(matrix.values, start + 16 * line)


@kernel
def multiply_pairs(queries: Rows, documents: Rows, pairs: Rows, start: int, stop: int) -> None:
    """Fill in the values of these rows of `pairs`."""
    last: Integer = len(pairs.columns) - 1
    for row in range(start, stop):
        for pair in entries_of(pairs, row):
            prefetch(documents.starts, pairs.columns[min(np.int64(pair) + 4, last)])
            fetch_row(documents, pairs.columns[min(np.int64(pair) + 2, last)])
            pairs.values[pair] = dot(queries, row, documents, pairs.columns[pair])
