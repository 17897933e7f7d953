"""Cluster from fine to coarse, as Waltman and van Eck (2012) do."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scifields.clustering.labels import Labels, Weights, by_size
from scifields.clustering.optimisers import OPTIMISERS, Runs
from scifields.fields.grouping import NONE, merge_small, network_of_groups, through
from scifields.fields.levels import Level
from scifields.matrices import Matrix, for_each_entry, from_entries, largest_in_rows, with_values

FIRST_SCALE = 0.1  # γ·N for each field that is wanted, as a first guess
TRIES = 12
# In an update, the edges between fields that shared a parent count so much more. Many groupings
# are nearly as good, and users should get another only for good reason.
INERTIA = 1


class Builder(NamedTuple):
    optimiser: str = "builtin"
    iterations: int = 10
    seed: int = 0

    def hierarchy(
        self, network: Matrix, focal: int, levels: Sequence[Level], start: Labels | None = None
    ) -> tuple[Labels, list[Level]]:
        """The field of each of the first `focal` nodes, with a row for each level from the
        coarsest, and the levels with their scales. `start` is an earlier such result.
        """
        nodes = np.arange(network.shape[0], dtype=np.int32)
        is_linked = np.diff(network.indptr) > 0
        weights = (is_linked & (nodes < focal)).astype(np.float64)
        rows: list[Labels] = []
        labels, found = nodes, []
        for place, level in reversed(list(enumerate(levels))):
            begin = None if start is None else _start(labels[:focal], start[place], len(weights))
            if begin is not None and rows:
                is_as_before = for_each_entry(network, begin) == begin[network.indices]
                network = with_values(network, network.data * (1 + INERTIA * is_as_before))
            nodes_here = _Nodes(network, weights, self, begin, is_finest=not rows)
            groups, network, weights, level = nodes_here.grouped(level)
            labels = through(labels, groups)
            rows.append(labels[:focal])
            found.append(level)
        return np.array(rows[::-1]), found[::-1]


class _Grouped(NamedTuple):
    groups: Labels
    network: Matrix
    weights: Weights
    level: Level


class _Nodes(NamedTuple):
    """What one level clusters: the publications, or the fields of the level below."""

    network: Matrix
    weights: Weights
    builder: Builder
    start: Labels | None
    is_finest: bool

    def grouped(self, level: Level) -> _Grouped:
        def miss(one: _Grouped) -> tuple[bool, float]:
            count = len(one.weights)
            return level.is_exact and count < level.fields, abs(count - level.fields)

        best = min(self._tries(level), key=miss)
        return self._merged(*best, level.fields) if level.is_exact else best

    def _tries(self, level: Level) -> Iterator[_Grouped]:
        """Search for a resolution that gives the number of fields, unless one is known."""
        low, high, scale = 0.0, math.inf, level.scale or FIRST_SCALE * level.fields
        for _ in range(TRIES):
            yield (one := self._at(level._replace(scale=scale)))
            count = len(one.weights)
            is_settled = level.scale and (count >= level.fields or not level.is_exact)
            if is_settled or level.accepts(count) or not self.weights.any():
                return
            low, high = (scale, high) if count < level.fields else (low, scale)
            scale *= ((level.fields + 0.5) / max(count, 1)) ** 1.25
            if not low < scale < high:
                scale = math.sqrt(low * high)

    def _at(self, level: Level) -> _Grouped:
        optimiser, iterations, seed = self.builder
        resolution = float(level.scale or 0) / max(self.weights.sum(), 1)
        runs = Runs([resolution], iterations, seed, start=self.start)
        (found,) = OPTIMISERS[optimiser](self.network, self.weights, runs)
        clusters = by_size(found)
        network, weights = network_of_groups(self.network, self.weights, clusters)
        return self._merged(clusters, network, weights, level, math.inf)

    def _merged(
        self, groups: Labels, network: Matrix, weights: Weights, level: Level, most: float
    ) -> _Grouped:
        """What is still too small has no edge to the rest. Of publications, that is no field."""
        smallest = level.smallest(self.weights.sum())
        owners = merge_small(network, weights, smallest, most)
        is_field = np.bincount(owners, weights, len(owners)) >= (smallest if self.is_finest else 1)
        merged = np.where(is_field, is_field.cumsum() - 1, NONE).astype(np.int32)[owners]
        return _Grouped(
            through(groups, merged), *network_of_groups(network, weights, merged), level
        )


def _start(nodes: Labels, earlier: Labels, count: int) -> Labels:
    """Each node starts in the earlier field of most of its publications, or else alone."""
    known = (nodes != NONE) & (earlier != NONE)
    votes = from_entries(nodes[known], earlier[known], 1, (count, int(earlier.max(initial=0)) + 1))
    alone = votes.shape[1] + np.arange(count)
    return by_size(np.where(np.diff(votes.indptr) > 0, largest_in_rows(votes), alone))
