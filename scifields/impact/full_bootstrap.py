"""The bootstrap that resamples the whole reference population, and works out its baselines anew."""

import numpy as np
from numpy.typing import NDArray

from scifields.chance import RandomState, below, seeded
from scifields.impact.resampling import Groups, Values, percentiles
from scifields.impact.scores import Places, Population, baselines_of, by_publication, scores_of
from scifields.kernels import kernel
from scifields.parallel import even_blocks, threaded_map

MOST_VALUES = 2**24  # that one task holds


def full_intervals(
    population: Population,
    tops: list[float],
    members: Places,
    weights: Values,
    groups: Groups,
    replicates: int,
    seed: int,
    threads: int = 1,
) -> Values:
    """Like `intervals`, for groups of `members`. Each task draws the same populations."""

    def of_block(block: range) -> Values:
        some = Groups._make(np.array(column[block.start : block.stop]) for column in groups)
        shares = np.array(tops, float)
        return _bounds(population, shares, members, weights, some, replicates, seeded(seed))

    size = max(MOST_VALUES // (replicates * (1 + len(tops))), 1)
    tasks = even_blocks(range(len(groups.starts)), size, 1) or [range(0)]
    return np.concatenate(list(threaded_map(of_block, tasks, threads)))


@kernel
def _bounds(
    population: Population,
    tops: Values,
    members: Places,
    weights: Values,
    groups: Groups,
    replicates: int,
    state: RandomState,
) -> NDArray[np.float64]:
    count, columns = int(population.publications.max()) + 1, 1 + len(tops)
    means = np.zeros((len(groups.starts), columns, replicates))
    filled = np.zeros(len(means), np.int64)  # a small unit can be missing from a replicate
    for _ in range(replicates):
        times = np.zeros(count)
        for _draw in range(count):
            times[below(count, state)] += 1
        baselines = baselines_of(population, tops, times)
        scores = by_publication(population, scores_of(population, baselines), count)
        for group in range(len(means)):
            total = 0.0
            for entry in range(groups.starts[group], groups.stops[group]):
                weight = weights[entry] * times[members[entry]]
                total += weight
                for column in range(columns):
                    means[group, column, filled[group]] += weight * scores[members[entry], column]
            if total:
                for column in range(columns):
                    means[group, column, filled[group]] /= total
                filled[group] += 1
    bounds = np.empty((len(means), columns, 2))
    for group in range(len(means)):
        for column in range(columns):
            drawn = means[group, column, : max(filled[group], 1)]
            bounds[group, column, 0], bounds[group, column, 1] = percentiles(drawn)
    return bounds
