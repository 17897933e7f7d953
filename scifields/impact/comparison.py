"""Compare the units: their ranking, their fields, and whether they are all that there is."""

import polars as pl

from scifields.impact.indicators import (
    ALL_YEARS,
    IS_THE_REFERENCE,
    NEARLY_ALL,
    UNIT,
    Settings,
    indicator_names,
)

FOR_RANKING = ["bootstrap", "full-bootstrap"]
LEAD, AVERAGE = "pp_top10", 0.1
FEW = 3  # units
Z = 1.96


def ranking(table: pl.DataFrame) -> pl.DataFrame:
    """The units that have a confidence interval for PP(top 10%), from the highest value.

    A unit is ahead of another only if their intervals do not overlap, so a rank is a range.
    """
    method = next((method for method in FOR_RANKING if method in table["method"]), "")
    overall = table.filter(period=ALL_YEARS, method=method)
    mncs = overall.filter(indicator="mncs").select(
        *UNIT, "dominated_by", mncs="value", mncs_lower="lower", mncs_upper="upper"
    )
    lower, upper = pl.col("lower"), pl.col("upper")
    ahead = pl.len() - lower.sort().search_sorted(upper, "right")
    behind = upper.sort().search_sorted(lower, "left")
    # A small unit that has no top publication by chance has none in any resample either.
    chance = Z * (AVERAGE * (1 - AVERAGE) / pl.col("effective_count")).sqrt()
    verdict = (
        pl.when((lower <= AVERAGE) & (upper >= AVERAGE))
        .then(pl.lit("not distinguishable"))
        .when((pl.col("value") - AVERAGE).abs() <= chance)
        .then(pl.lit("too few to tell"))
        .when(lower > AVERAGE)
        .then(pl.lit("above"))
        .otherwise(pl.lit("below"))
    )
    return (
        overall.filter(indicator=LEAD)
        .drop_nulls("lower")
        .select(
            pl.col(*UNIT, "publications", "full_count"),
            pl.col("value").alias(LEAD),
            pl.col("lower", "upper"),
            verdict=verdict,
            best_rank=(1 + ahead).over("unit_type"),
            worst_rank=(pl.len() - behind).over("unit_type"),
            method="method",
        )
        .join(mncs, UNIT)
        .sort("unit_type", LEAD, "unit", descending=[False, True, False])
    )


def fields_by_unit(
    rows: pl.LazyFrame, weights: pl.DataFrame, table: pl.DataFrame, settings: Settings
) -> pl.DataFrame:
    """Each unit's publications in each field, with the means of their scores in that field."""
    names, weight = indicator_names(settings.tops), pl.col("weight") * pl.col("weight_right")
    unscored = table.filter(period=ALL_YEARS, reason=IS_THE_REFERENCE).select(
        *UNIT, is_reference=True
    )
    is_shown = (pl.col("full_count") >= settings.minimum) & pl.col("is_reference").is_null()
    return (
        weights.lazy()
        .join(rows.select("publication", "field", "weight", *names), "publication")
        .group_by(*UNIT, "field")
        .agg(
            weight.sum().alias("publications"),
            pl.len().alias("full_count"),
            *(
                ((pl.col(score) * weight).sum() / weight.sum()).alias(name)
                for score, name in names.items()
            ),
        )
        .join(unscored.unique().lazy(), UNIT, "left")
        .with_columns(pl.when(is_shown).then(pl.col(names.values())).name.keep())
        .drop("is_reference")
        .sort(*UNIT, "field")
        .collect(engine="in-memory")
    )


def few_that_cover_all(weights: pl.DataFrame, population: int) -> dict[str, list[str]]:
    """For each type, the fewest of its three largest units that are on nearly all publications."""
    found = {}
    for (kind,), some in weights.sort("unit_type").group_by("unit_type", maintain_order=True):
        largest = (
            some["unit"].value_counts().sort("count", "unit", descending=[True, False])["unit"]
        )
        for count in range(FEW, 0, -1):
            covered = some.filter(pl.col("unit").is_in(largest[:count].implode()))
            if covered["publication"].n_unique() >= NEARLY_ALL * population:
                found[kind] = largest[:count].to_list()
    return found
