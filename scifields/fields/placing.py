"""Give every publication a field, also those that clustering left out."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields import matrices
from scifields.clustering.optimisers import Labels
from scifields.errors import UserError
from scifields.fields.grouping import NONE, membership, through
from scifields.fields.hierarchy import Builder
from scifields.fields.levels import levels_for, levels_in
from scifields.matrices import Matrix, for_each_entry, largest_in_rows
from scifields.parallel import threaded_map
from scifields.relatedness.citations import Citations
from scifields.relatedness.measures import FUSED

# How a publication can come by its field, in the order in which the ways are tried.
WAYS = ("clustered", "references", "citers", "neighbours")
FEWEST_LINKS = 5  # that make up for an abstract
MOST_THIN = 0.5  # the share without either, from which the rest cannot stand for the corpus
REPEATS = {0: 4, 20_000: 2, 200_000: 1}  # with other seeds, from so many publications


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


def find_fields(
    evidence: Mapping[str, Matrix],
    has_abstract: NDArray[np.bool_],
    settings: Mapping[str, Any],
    builder: Builder,
    previous: Mapping[str, NDArray] | None = None,
    threads: int = 1,
) -> Found:
    """`previous` is from `write_start`. It counts only if it has the same `settings`."""
    network, fused = _core(evidence, has_abstract), evidence[WAYS[-1]]
    focal, related = fused.shape[0], np.count_nonzero(np.diff(fused.indptr))
    levels, start = levels_for(int(related) or 1, settings["counts"], settings["sizes"]), None
    if previous and json.loads(previous["settings"].item()) == settings:
        levels, start = levels_in(previous["levels"]), previous["fields"]
    clustered, levels = builder.hierarchy(network, focal, levels, start)
    if (clustered == NONE).all():
        raise UserError(
            "There are no fields, since hardly any publications are related to each other. Add "
            "records with abstracts or references, or leave fields.measure at FUSED."
        )

    def again(repeat: int) -> Labels:
        other = builder._replace(seed=builder.seed + repeat)
        return place(other.hierarchy(network, focal, levels)[0], evidence)[0]

    repeats = range(1, 1 + min(count for size, count in REPEATS.items() if focal >= size))
    # The libraries keep their random state for all threads.
    others = threaded_map(again, repeats, threads if builder.optimiser == "builtin" else 1)
    return Found(*place(clustered, evidence), np.array(list(others)), np.array(levels, float))


def _core(evidence: Mapping[str, Matrix], has_abstract: NDArray[np.bool_]) -> Matrix:
    """The network without the edges of publications that are little more than a title.

    Those resemble each other by chance words, and would make fields of editorials and book reviews.
    """
    network = evidence[WAYS[0]]
    links = sum(np.diff(evidence[way].indptr) for way in ("references", "citers"))
    is_thin = ~has_abstract & (links < FEWEST_LINKS)
    if not 0 < is_thin.mean() < MOST_THIN:
        return network
    is_kept = ~np.pad(is_thin, (0, network.shape[0] - len(is_thin)))
    core = network.copy()
    core.data *= is_kept[core.indices] & for_each_entry(core, is_kept)
    core.eliminate_zeros()
    return core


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
