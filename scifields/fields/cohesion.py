"""How firmly publications belong to their fields, and how well fields hold together."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from scifields.clustering.labels import Labels
from scifields.fields.grouping import NONE, membership
from scifields.fields.placing import WAYS
from scifields.matrices import Matrix, for_each_entry, row_sums, with_values
from scifields.parallel import blocks
from scifields.relatedness.network import normalise

BLOCK_SIZE = 2**16


def ties_to_own_field(
    finest: Labels, ways: NDArray[np.int8], evidence: Mapping[str, Matrix]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Of the ties that placed each publication, their weight within its field, and its share."""
    members = membership(finest)
    within, total = np.zeros((2, len(finest)))
    for way, ties in evidence.items():
        (placed,) = np.nonzero(ways == WAYS.index(way))
        for block in blocks(range(len(placed)), BLOCK_SIZE):
            rows = placed[block.start : block.stop]
            own = ties[rows]
            # EDC's outside works have no field, so each stands for the publications beyond it.
            votes = own[:, : len(finest)] @ members
            if way == WAYS[0] and ties.shape[0] > len(finest):
                outside = np.unique(own.indices[own.indices >= len(finest)])
                votes += own[:, outside] @ normalise(ties[outside][:, : len(finest)] @ members)
            is_own = for_each_entry(votes, finest[rows]) == votes.indices
            within[rows] = row_sums(with_values(votes, votes.data * is_own))
            total[rows] = row_sums(votes)
    return within, np.divide(within, total, out=np.zeros_like(within), where=total > 0)


def overlaps(one: Labels, other: Labels) -> Matrix:
    """How many publications each field of `one` shares with each of `other`."""
    return membership(one).T.tocsr() @ membership(other)


def stability(fields: Labels, repeats: Labels) -> NDArray[np.float64]:
    """The Jaccard index of each field with the most similar one of another seed, on average."""
    sizes = np.bincount(fields[fields != NONE])

    def best_matches(other: Labels) -> NDArray[np.float64]:
        shared = overlaps(fields, other).tocoo()
        either = sizes[shared.row] + np.bincount(other[other != NONE])[shared.col] - shared.data
        best = np.zeros(len(sizes))
        np.maximum.at(best, shared.row, shared.data / either)
        return best

    return np.mean(list(map(best_matches, repeats)), axis=0)
