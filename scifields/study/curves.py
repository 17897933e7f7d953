"""Granularity-accuracy curves, and the ranking of measures by relative accuracy."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import PchipInterpolator

from scifields.relatedness.measures import CRITERIA

GRID_POINTS = 500
NARROWEST_RANGE = 2  # the ratio of the range's ends
PLOT_POINTS = 200

Values = NDArray[np.float64]


class Curve(NamedTuple):
    granularity: Values  # strictly ascending
    accuracy: Values  # may have a column for each replicate

    @classmethod
    def through(cls, granularity: ArrayLike, accuracy: ArrayLike) -> Curve:
        """Points of equal granularity merge into their mean."""
        distinct, place = np.unique(np.asarray(granularity, float), return_inverse=True)
        is_there = place == np.arange(len(distinct))[:, np.newaxis]
        return cls(distinct, is_there / is_there.sum(axis=1, keepdims=True) @ np.asarray(accuracy))

    def at(self, granularity: ArrayLike) -> Values:
        """The accuracy at each granularity; NaN beyond the curve's ends."""
        if len(self.granularity) == 1:
            return np.where(granularity == self.granularity, self.accuracy, np.nan)
        return PchipInterpolator(*self, extrapolate=False)(granularity)


class Ranking(NamedTuple):
    table: pl.DataFrame  # measure, relative_accuracy, on a log-spaced grid too, and the range
    left_out: pl.DataFrame  # measure, reason


def curves_of(solutions: pl.DataFrame) -> dict[str, Curve]:
    return {
        measure: Curve.through(points["granularity"], points["accuracy"])
        for (measure,), points in solutions.group_by("measure", maintain_order=True)
    }


def sample_curves(curves: Mapping[str, Curve]) -> pl.DataFrame:
    """`measure, granularity, accuracy`, densely enough to draw, and through each solution."""
    tables = []
    for measure, curve in curves.items():
        start, end = curve.granularity[[0, -1]]
        grid = np.union1d(np.geomspace(start, end, PLOT_POINTS).clip(start, end), curve.granularity)
        table = {"measure": measure, "granularity": grid, "accuracy": curve.at(grid)}
        tables.append(pl.DataFrame(table))
    return pl.concat(tables)


def relative_accuracy(curves: Mapping[str, Curve], grid: Values) -> Values:
    """Each curve's accuracy over the mean of all curves, averaged over the grid."""
    # With another seed, a curve can end just short of the grid.
    accuracies = np.array([one.at(grid.clip(*one.granularity[[0, -1]])) for one in curves.values()])
    mean = accuracies.mean(axis=0)
    # Where every measure scores 0, none is better.
    return np.divide(accuracies, mean, out=np.ones_like(accuracies), where=mean > 0).mean(axis=1)


def rank(
    curves: Mapping[str, Curve],
    max_granularity: float,
    unsupported: Mapping[str, str] | None = None,
) -> Ranking:
    """`unsupported` has the reasons of the measures that have no curve."""
    ranked = {measure: curve for measure, curve in curves.items() if measure not in CRITERIA}
    reasons = list((unsupported or {}).items())
    while ranked:
        last_to_start = max(ranked, key=lambda measure: (ranked[measure].granularity[0], measure))
        start = ranked[last_to_start].granularity[0]
        end = min(max_granularity, *(curve.granularity[-1] for curve in ranked.values()))
        if end >= NARROWEST_RANGE * start:
            break
        del ranked[last_to_start]
        reason = (
            f"its curve starts at granularity {start:.2g} and the common range ends at {end:.2g}, "
            f"less than a factor of {NARROWEST_RANGE} above"
        )
        reasons.append((last_to_start, reason))

    table = pl.DataFrame({"measure": list(ranked)}, {"measure": pl.String})
    grids = {
        "relative_accuracy": np.linspace(start, end, GRID_POINTS),
        "relative_accuracy_log": np.geomspace(start, end, GRID_POINTS),
    }
    for column, grid in grids.items():
        values = relative_accuracy(ranked, grid) if ranked else np.empty(0)
        table = table.with_columns(pl.Series(column, values))
    table = table.with_columns(granularity_from=start, granularity_to=end)
    return Ranking(
        table.sort("relative_accuracy", "measure", descending=[True, False]),
        pl.DataFrame(reasons, {"measure": pl.String, "reason": pl.String}, orient="row"),
    )
