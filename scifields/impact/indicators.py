"""MNCS and PP(top 10%) of each unit in each period, with intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from scifields.chance import seeded
from scifields.hashing import hashes_of
from scifields.impact.full_bootstrap import full_intervals
from scifields.impact.resampling import CODES, Groups, Scheme, Values, intervals
from scifields.impact.scores import Population, score_columns

UNIT = ["unit_type", "unit"]
ALL_YEARS = "all"
NEARLY_ALL = 0.9  # of the reference population
EQUAL = 1e-12
# A publication dominates an MNCS with this share of it, and so many times its share of the weight.
DOMINANT_SHARE, DOMINANT_TIMES = 0.2, 6
KINDS = {"jackknife": "stability", "subsample": "stability"}  # the others are confidence intervals
IS_THE_REFERENCE = "it is on 90% or more of this corpus, so it would be compared with itself"


class Settings(NamedTuple):
    tops: list[float]
    methods: Sequence[str]
    replicates: int
    share: float
    minimum: int
    blocks: Sequence[tuple[int, int]]
    seed: int
    is_relative: bool  # to the corpus itself, for want of baselines from elsewhere


def indicator_names(tops: list[float]) -> dict[str, str]:
    """By the score that each is the mean of."""
    return {score: "mncs" if score == "ncs" else f"pp_{score}" for score in score_columns(tops)}


def indicators(
    scores: pl.DataFrame,
    weights: pl.DataFrame,
    population: Population | None,
    settings: Settings,
    threads: int = 1,
) -> pl.DataFrame:
    """`scores` has a row for each publication by its number, and `weights` has those numbers."""
    entries, groups = _entries(scores, weights, settings)
    groups = groups.sort(*UNIT, pl.col("period") != ALL_YEARS, "period")
    sampled = groups.filter(pl.col("reason").is_null())
    label = pl.concat_str(*UNIT, "period", separator="\n")
    ranges = Groups(
        sampled["start"].cast(pl.Int64).to_numpy(),
        (sampled["start"] + sampled["full_count"]).cast(pl.Int64).to_numpy(),
        hashes_of(sampled.select(label).to_series()) + seeded(settings.seed),
    )
    is_sampled, names = groups["reason"].is_null().to_numpy(), indicator_names(settings.tops)
    tables: list[pl.DataFrame] = []
    with_mncs: list[pl.DataFrame] = []
    for method in settings.methods:
        bounds = np.full((len(groups), len(names), 2), np.nan)
        bounds[is_sampled] = _bounds(method, entries, ranges, population, settings, threads)
        for place, (score, indicator) in enumerate(names.items()):
            found = groups.with_columns(lower=bounds[:, place, 0], upper=bounds[:, place, 1])
            (with_mncs if score == "ncs" else tables).append(_rows(found, score, indicator, method))
    del entries
    # The share of top publications leads, as one publication cannot sway it.
    tables += with_mncs
    by_group = np.arange(len(tables) * len(groups)).reshape(len(tables), len(groups)).T.ravel()
    return pl.concat(tables)[by_group]


def _rows(groups: pl.DataFrame, score: str, indicator: str, method: str) -> pl.DataFrame:
    reason = pl.col("reason")
    is_equal = pl.when(pl.col(f"{score}_range") < EQUAL).then(pl.lit("all its scores are equal"))
    return groups.with_columns(reason.fill_null(is_equal)).select(
        pl.col(UNIT),
        pl.col("period").cast(pl.Categorical),
        "publications",
        pl.lit(indicator, pl.Categorical).alias("indicator"),
        pl.when(reason.ne_missing(IS_THE_REFERENCE)).then(score).alias("value"),
        pl.lit(method, pl.Categorical).alias("method"),
        pl.when(reason.is_null()).then(pl.col("lower", "upper")).name.keep(),
        pl.lit(KINDS.get(method, "confidence"), pl.Categorical).alias("interval"),
        reason.cast(pl.Categorical),
        *("full_count", "effective_count"),
        pl.when(score == "ncs", reason.is_null()).then("dominated_by").alias("dominated_by"),
    )


def _bounds(
    method: str,
    entries: pl.DataFrame,
    groups: Groups,
    population: Population | None,
    settings: Settings,
    threads: int,
) -> Values:
    weights = entries["weight"].to_numpy(writable=True)
    if method in CODES or population is None:
        scores = entries.select(score_columns(settings.tops)).to_numpy().T
        scheme = Scheme(CODES[method], settings.replicates, settings.share)
        return intervals(scores, weights, groups, scheme, threads)
    members = entries["publication"].to_numpy(writable=True)
    return full_intervals(
        population,
        settings.tops,
        members,
        weights,
        groups,
        settings.replicates,
        settings.seed,
        threads,
    )


def _entries(
    scores: pl.DataFrame, weights: pl.DataFrame, settings: Settings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The scores of each unit in each period, one after the other, and a row for each of those."""
    columns, periods = score_columns(settings.tops), _periods(scores["year"], settings.blocks)
    units = weights.select(UNIT).unique().sort(UNIT).with_row_index("number")
    members = weights.join(units, UNIT).select("number", "publication", "weight")
    entries = (
        members.with_columns(year=scores["year"].gather(members["publication"]))
        .join(periods.select("year", "span"), "year")
        .drop("year")
        .sort("number", "span", "publication")
    )
    entries = entries.hstack(scores.select(columns)[entries["publication"]])
    weight, part = pl.col("weight"), pl.col("weight") * pl.col("ncs")
    top = part.arg_max()
    share = part.max() / part.sum()
    dominates = (share >= DOMINANT_SHARE) & (
        share >= DOMINANT_TIMES * weight.get(top) / weight.sum()
    )
    groups = (
        entries.with_row_index("start")
        .group_by("number", "span", maintain_order=True)
        .agg(
            pl.first("start"),
            *((pl.col(score) * weight).sum() / weight.sum() for score in columns),
            *((pl.max(score) - pl.min(score)).alias(f"{score}_range") for score in columns),
            publications=weight.sum(),
            full_count=pl.len(),
            effective_count=weight.sum() ** 2 / (weight**2).sum(),  # Kish's
            dominant=pl.when(dominates & (part.sum() > 0)).then(pl.col("publication").get(top)),
        )
        .join(units, "number", maintain_order="left")
        .join(periods.drop("year").unique(), "span", maintain_order="left")
    )
    covers = pl.col("full_count") >= NEARLY_ALL * pl.col("population")
    is_reference = covers | (covers & (pl.col("period") == ALL_YEARS)).any().over("number")
    reason = (
        pl.when(is_reference & settings.is_relative)
        .then(pl.lit(IS_THE_REFERENCE))
        .when(pl.col("full_count") < settings.minimum)
        .then(pl.lit(f"fewer than {settings.minimum} publications"))
    )
    return entries, groups.with_columns(
        reason=reason, dominated_by=scores["id"].gather(groups["dominant"])
    )


def _periods(years: pl.Series, blocks: Sequence[tuple[int, int]]) -> pl.DataFrame:
    """`year, period, span` (its number) and `population`, for each period that a year is in."""
    counts, year = years.value_counts().sort("year"), pl.col("year")
    periods = [
        counts.with_columns(period=pl.lit(ALL_YEARS)),
        counts.with_columns(period=year.cast(pl.String)),
        *(
            counts.filter(year.is_between(first, last)).with_columns(
                period=pl.lit(f"{first}–{last}")
            )
            for first, last in dict.fromkeys(map(tuple, blocks))
            if first < last
        ),
    ]
    return pl.concat(periods).select(
        "year",
        "period",
        span=pl.col("period").rank("dense"),
        population=pl.sum("count").over("period"),
    )


def blocks_of(
    years: pl.Series, blocks: int | Sequence[tuple[int, int]] | None
) -> list[tuple[int, int]]:
    """A length gives whole blocks, counted back from the last year."""
    if not isinstance(blocks, int):
        return list(blocks or [])
    first, last = int(np.min(years.to_numpy())), int(np.max(years.to_numpy()))
    return [(end - blocks + 1, end) for end in range(last, first + blocks - 2, -blocks)]
