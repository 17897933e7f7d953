"""From a network to the fields of all publications, with this seed and with others."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scifields.clustering.labels import Labels
from scifields.errors import UserError
from scifields.fields.grouping import NONE
from scifields.fields.hierarchy import Builder
from scifields.fields.levels import levels_for, levels_in
from scifields.fields.placing import WAYS, Found, place
from scifields.matrices import Matrix, for_each_entry
from scifields.parallel import threaded_map

FEWEST_LINKS = 5  # that make up for an abstract
MOST_THIN = 0.5  # the share without either, from which the rest cannot stand for the corpus
REPEATS = {0: 4, 20_000: 2, 200_000: 1}  # with other seeds, from so many publications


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
