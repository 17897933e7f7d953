"""Give every publication a field, also those that clustering left out."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields import matrices
from scifields.clustering.labels import Labels
from scifields.corpus.citations import Citations
from scifields.fields.grouping import NONE, membership, through
from scifields.matrices import Matrix, largest_in_rows
from scifields.relatedness.measures import FUSED

# How a publication can come by its field, in the order in which the ways are tried.
WAYS = ("clustered", "references", "citers", "neighbours")


class Found(NamedTuple):
    fields: Labels  # by level and publication
    ways: NDArray[np.int8]  # places in WAYS, or NONE
    repeats: Labels  # the same as `fields`, for each other seed
    levels: NDArray[np.float64]  # a row with the values of each Level


def load_evidence(measure: str, networks: Iterable[Path], citations: Path) -> dict[str, Matrix]:
    """For each way, what ties the publications to each other."""
    folders = {folder.name: folder / folder.name for folder in networks}
    own, fused = (matrices.load(folders[name]) for name in (measure, FUSED.name))
    return dict(zip(WAYS, (own, *Citations.load(citations), fused), strict=True))


def place(fields: Labels, evidence: Mapping[str, Matrix]) -> tuple[Labels, NDArray[np.int8]]:
    """Send each publication without a field where most of its ties are. Those placed count next."""
    finest = fields[-1].copy()
    ways = np.where(finest == NONE, NONE, 0).astype(np.int8)
    left = -1
    while left != (left := int(np.sum(finest == NONE))) and 0 < left < len(finest):
        for way in WAYS[1:]:
            (rows,) = np.nonzero(finest == NONE)
            votes = evidence[way][rows][:, : len(finest)] @ membership(finest)
            has_votes = np.diff(votes.indptr) > 0
            finest[rows[has_votes]] = largest_in_rows(votes)[has_votes]
            ways[rows[has_votes]] = WAYS.index(way)
    return np.array([through(finest, parents_of(fields[-1], level)) for level in fields]), ways


def parents_of(finer: Labels, coarser: Labels) -> Labels:
    """The coarser field of each finer one."""
    parents = np.full(finer.max() + 2, NONE, np.int32)
    parents[finer] = coarser
    return parents[:-1]
