"""How alike the measures' solutions are, at one granularity.

Both indices add up a function of the sizes of the clusters' overlaps, and scale that sum from 0,
for what chance gives, to 1, for the mean of what each solution gives with itself.
"""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from scifields.study.evaluation import Labels, granularity

Sizes = NDArray[np.integer]

COLUMNS = {
    **dict.fromkeys(["measure", "other"], pl.String),
    **dict.fromkeys(["ami", "ari", "granularity", "other_granularity"], pl.Float64),
}
NEGLIGIBLE = 1e-16  # a probability
TAIL = 10  # standard deviations below the mean, from which overlaps are summed


def matching_resolutions(solutions: pl.DataFrame, ranking: pl.DataFrame) -> dict[str, float]:
    """For each ranked measure, the γ that should give the middle of the ranking's range."""
    matched = {}
    ranges = ranking.select("measure", "granularity_from", "granularity_to")
    for measure, *ends in ranges.iter_rows():
        points = solutions.filter(measure=measure).sort("resolution")
        reached, resolutions = points["granularity"].cum_max().log(), points["resolution"].log()
        resolution = np.exp(np.interp(np.log(ends).mean(), reached, resolutions))
        matched[measure] = float(f"{resolution:.3g}")
    return matched


def agreement_table(solutions: Mapping[str, Labels]) -> pl.DataFrame:
    """Each measure has a row of clusters for each seed. With itself, two seeds are compared."""
    pairs = [
        *((name, name, seeds[0], seeds[1]) for name, seeds in solutions.items() if len(seeds) > 1),
        *((a, b, solutions[a][0], solutions[b][0]) for a, b in combinations(solutions, 2)),
    ]
    rows = [
        (measure, other, *agreement(one, two), granularity(one), granularity(two))
        for measure, other, one, two in pairs
    ]
    return pl.DataFrame(rows, COLUMNS, orient="row")


def agreement(one: Labels, other: Labels) -> tuple[float, float]:
    """The adjusted mutual information and the adjusted Rand index."""
    sizes = np.bincount(one), np.bincount(other)
    _, overlaps = np.unique(one.astype(np.int64) * len(sizes[1]) + other, return_counts=True)
    if all(np.count_nonzero(some) == len(overlaps) for some in sizes):
        return 1.0, 1.0  # the same clusters, for which chance can give the same too
    information = [xlogy(some, some).sum() for some in (overlaps, *sizes)]
    pairs = [float(some @ (some - 1)) for some in (overlaps, *sizes)]
    pairs_by_chance = pairs[1] * pairs[2] / (len(one) * (len(one) - 1))
    return (
        _adjusted(_information_by_chance(*sizes), *information),
        _adjusted(pairs_by_chance, *pairs),
    )


def _adjusted(by_chance: float, found: float, *with_itself: float) -> float:
    return float((found - by_chance) / (np.mean(with_itself) - by_chance))


def _information_by_chance(one: Sizes, other: Sizes) -> float:
    """The expected Σ n·ln n over the overlaps n, each of which is hypergeometric.

    Clusters of one size share the work, and a million publications have few distinct sizes.
    """
    total = one.sum()
    (a, a_clusters), (b, b_clusters) = (np.unique(s, return_counts=True) for s in (one, other))
    a, b = (grid.ravel() for grid in np.meshgrid(a, b, indexing="ij"))
    pairs, mean, rest = np.outer(a_clusters, b_clusters).ravel(), a * b / total, total - a - b
    n = np.maximum(mean - TAIL * np.sqrt(mean), -rest).clip(0).astype(int)
    log_factorial = gammaln(np.arange(1, total + 2))
    above = sum(log_factorial[size] for size in (a, b, total - a, total - b))
    below = sum(log_factorial[size] for size in (total, n, a - n, b - n, rest + n))
    probability, expected = np.exp(above - below), 0.0
    while len(n):
        expected += (pairs * probability) @ xlogy(n, n)
        probability = probability * (a - n) * (b - n) / ((n + 1) * (rest + n + 1))
        is_left = (probability > NEGLIGIBLE) | (n + 1 < mean)
        a, b, pairs, mean, rest, probability, n = (
            values[is_left] for values in (a, b, pairs, mean, rest, probability, n + 1)
        )
    return expected
