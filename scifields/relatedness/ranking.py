"""The k best columns of a row, as a descending list of keys.

A key is one integer: the bits of a value, which order as positive floats do, and below them the
column's priority among ties. So one comparison decides both. Of equal values, row i prefers the
first column that follows i, wrapping round.
"""

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, kernel, step
from scifields.matrices import Rows

Keys = NDArray[np.uint64]

HALF = np.uint64(32)
LOW = np.uint64(2**32 - 1)
VACANT = LOW  # the best key of a value of 0, so that no such value enters


@step
def key_of(value: float | np.float32, column: int, own: int, count: int) -> np.uint64:
    distance = np.int64(column) - own
    distance += count * (distance < 0)
    return np.uint64(np.float32(value).view(np.uint32)) << HALF | (LOW - np.uint64(distance))


@step
def column_of(key: np.uint64, own: int, count: int) -> Integer:
    column = own + np.int64(LOW - (key & LOW))
    return column - count * (column >= count)


@step
def value_of(key: np.uint64) -> np.float32:
    return np.uint32(key >> HALF).view(np.float32)


@step
def offer(key: np.uint64, best: Keys) -> None:
    """Insert a key, unless the last place holds a better one."""
    place = np.uint64(len(best) - 1)
    if key <= best[place]:
        return
    while place > 0 and best[place - np.uint64(1)] < key:
        best[place] = best[place - np.uint64(1)]
        place -= np.uint64(1)
    best[place] = key


@kernel
def as_rows(best: Keys, first_row: int, count: int) -> Rows:
    """The lists of consecutive rows as columns and values, in the order of the columns."""
    rows, k = best.shape
    found = Rows(
        np.zeros(rows + 1, np.uint32), np.empty(rows * k, np.uint32), np.empty(rows * k, np.float32)
    )
    columns = np.empty(k, np.uint32)
    for row in range(rows):
        size, start = np.uint64(0), found.starts[row]
        for place in range(k):
            columns[place] = column_of(best[row, place], first_row + row, count)
            size += np.uint64(best[row, place] > VACANT)
        for place in range(size):
            rank = np.uint32(0)  # counting is faster than sorting so few: no branch is mispredicted
            for other in range(size):
                rank += np.uint32(columns[other] < columns[place])
            found.columns[start + rank] = columns[place]
            found.values[start + rank] = value_of(best[row, place])
        found.starts[row + 1] = start + size
    filled = found.starts[-1]
    return Rows(found.starts, found.columns[:filled], found.values[:filled])
