"""An index that bounds each feature's values in small groups of documents, in a byte each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import entries_of, kernel
from scifields.matrices import Rows

LEVELS = 63
LEVEL_BITS = 6
DENSE_ADVANTAGE = 50  # a posting costs as much as so many bytes of a dense row


class Ceilings(NamedTuple):
    """A feature's level in a group, times its unit, is at least each of its values there."""

    group_size: int
    units: NDArray[np.float32]
    places: NDArray[np.int32]  # of each common feature in `dense`; -1 for the others
    dense: NDArray[np.uint8]  # a level for each group
    starts: NDArray[np.uint32]  # of each other feature in `sparse`
    sparse: NDArray[np.uint32]  # a group, with its level in the lowest bits


def ceilings_of(postings: Rows, count: int, group_size: int) -> Ceilings:
    groups, holders = -(-count // group_size), np.diff(postings.starts)
    is_common = holders > groups / DENSE_ADVANTAGE
    ceilings = Ceilings(
        group_size,
        np.empty(len(holders), np.float32),
        np.where(is_common, is_common.cumsum(dtype=np.int32) - 1, -1),
        np.zeros((is_common.sum(), groups), np.uint8),
        np.zeros_like(postings.starts),
        np.empty(holders[~is_common].sum(), np.uint32),
    )
    _fill(postings, ceilings)
    return ceilings


@kernel
def _fill(postings: Rows, ceilings: Ceilings) -> None:
    filled = 0
    for feature, place in enumerate(ceilings.places):
        highest, previous = np.float32(0), -1
        for posting in entries_of(postings, feature):
            highest = max(highest, postings.values[posting])
        ceilings.units[feature] = highest / LEVELS
        for posting in entries_of(postings, feature):
            group = postings.columns[posting] // np.uint32(ceilings.group_size)
            level = np.int64(np.ceil(postings.values[posting] / highest * LEVELS))
            if place >= 0:
                ceilings.dense[place, group] = max(ceilings.dense[place, group], level)
            elif group == previous:
                last = ceilings.sparse[filled - 1]
                ceilings.sparse[filled - 1] = max(last, group << LEVEL_BITS | level)
            else:
                ceilings.sparse[filled], previous = group << LEVEL_BITS | level, group
                filled += 1
        ceilings.starts[feature + 1] = filled
