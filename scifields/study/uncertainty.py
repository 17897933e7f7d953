"""How far relative accuracy could be off, and which measures cannot be told apart."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.special import stdtrit

from scifields.study.curves import GRID_POINTS, Curve, Values, curves_of, relative_accuracy

REPLICATES = 500
CONFIDENCE = 0.95


def with_intervals(
    ranking: pl.DataFrame, solutions: pl.DataFrame, parts: Mapping[str, Values], seed: int
) -> pl.DataFrame:
    """Add `lower`, `upper` and `tied_with`.

    `parts` has each group of publications' part in each accuracy of a measure's first run.
    """
    if ranking.is_empty():
        missing = pl.lit(None, pl.Float64)
        return ranking.with_columns(lower=missing, upper=missing, tied_with=missing.cast(pl.String))
    measures, estimates = ranking["measure"], ranking["relative_accuracy"].to_numpy()
    grid = np.linspace(ranking["granularity_from"][0], ranking["granularity_to"][0], GRID_POINTS)
    ranked = solutions.filter(pl.col("measure").is_in(measures.implode()))
    runs = ranked.sort("repeat", pl.col("measure").cast(pl.Enum(measures)), "resolution")
    first, *repeats = runs.partition_by("repeat")
    resampled = relative_accuracy(_resampled_curves(first, parts, seed), grid)
    reseeded = np.transpose([relative_accuracy(curves_of(run), grid) for run in (first, *repeats)])

    margins = margin_of_error(resampled, reseeded)
    # All measures are judged on the same publications, so differences are surer than values.
    is_tied = np.abs(_differences(estimates)) <= margin_of_error(
        _differences(resampled), _differences(reseeded)
    )
    np.fill_diagonal(is_tied, False)
    ties = ["; ".join(measures.filter(row)) or None for row in is_tied]
    return ranking.with_columns(
        lower=estimates - margins,
        upper=estimates + margins,
        tied_with=pl.Series(ties, dtype=pl.String),
    )


def margin_of_error(resampled: Values, reseeded: Values) -> Values:
    """From the sum of both variances, along the last axis.

    A few seeds say little about theirs, which Welch and Satterthwaite's degrees of freedom allow.
    """
    freedoms = np.array([draws.shape[-1] - 1 for draws in (resampled, reseeded)]).clip(1)
    squares = [draws.var(axis=-1) * draws.shape[-1] for draws in (resampled, reseeded)]
    variances = np.stack(squares, axis=-1) / freedoms
    total, doubt = variances.sum(axis=-1), (variances**2 / freedoms).sum(axis=-1)
    freedom = np.divide(total**2, doubt, out=np.ones_like(total), where=doubt > 0)
    return stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(total)


def _resampled_curves(
    solutions: pl.DataFrame, parts: Mapping[str, Values], seed: int
) -> dict[str, Curve]:
    """With a column of accuracies for each replicate. The clusters stay as they are."""
    groups = next(iter(parts.values())).shape[1]
    draws = np.random.default_rng(seed).multinomial(groups, [1 / groups] * groups, REPLICATES)
    return {
        measure: Curve.through(points["granularity"], parts[measure] @ draws.T)
        for (measure,), points in solutions.group_by("measure", maintain_order=True)
    }


def _differences(values: Values) -> Values:
    return values[:, np.newaxis] - values
