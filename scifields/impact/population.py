"""The reference population: each scored publication in each of its fields, with its scores."""

from typing import NamedTuple

import numpy as np
import polars as pl

from scifields.errors import UserError, suggestion
from scifields.impact.eligibility import CATEGORIES, OURS, is_ours, tally
from scifields.impact.scores import (
    SET,
    Population,
    baseline_columns,
    baselines_of,
    numbered,
    score_columns,
    scores_of,
)
from scifields.impact.spelling import as_most_often_spelt, key_of

LARGE_ENOUGH = 30  # the reference set of the median publication
WHOLE_CORPUS = "all"


class Scored(NamedTuple):
    rows: pl.DataFrame  # id, publication, set, the keys of the set, citations, weight, the scores
    excluded: pl.DataFrame  # id, reason
    baselines: pl.DataFrame


def own_column(attributes: pl.LazyFrame, name: str, setting: str) -> pl.DataFrame:
    """`id, value` for each item in a column of the user's table."""
    items = attributes.filter(column=name).select("id", "value").collect(engine="streaming")
    if items.is_empty():
        columns = attributes.select("column").unique().collect()["column"].sort()
        hint = suggestion(name, columns) if len(columns) else "Add a table with id and that column."
        raise UserError(f"Setting {setting}: the input has no values in a column {name}. {hint}")
    return items


def fields_by(
    scheme: str,
    eligible: pl.DataFrame,
    corpus: pl.LazyFrame,
    attributes: pl.LazyFrame,
    hierarchy: pl.LazyFrame | None,
) -> tuple[pl.DataFrame, str]:
    """`id, field`, and what these fields are."""
    if is_ours(scheme) and hierarchy is not None:
        return _our_fields(scheme, eligible, hierarchy.select("id", "^level_.*$").collect())
    if scheme == CATEGORIES:
        listed = corpus.select("id", value=CATEGORIES).explode("value", empty_as_null=False)
        items, name = listed.collect(engine="streaming"), "the source's subject categories"
    else:
        items, name = own_column(attributes, scheme, "impact.field"), f"the column {scheme}"
    return as_most_often_spelt(items.drop_nulls(), "value").select(
        "id", field="value"
    ).unique(), name


def _our_fields(
    scheme: str, eligible: pl.DataFrame, members: pl.DataFrame
) -> tuple[pl.DataFrame, str]:
    levels, placed = members.columns[1:], members.join(eligible, "id")
    if scheme == OURS:
        sizes = placed.select(
            pl.len().over(level, *SET[1:]).median().alias(level) for level in levels
        )
        levels = [level for level in levels if sizes[level].item() >= LARGE_ENOUGH]
        if not levels:
            whole = eligible.select("id", field=pl.lit(WHOLE_CORPUS))
            return whole, "none, since the corpus is too small to divide"
    elif scheme not in levels:
        raise UserError(
            f"Setting impact.field: there is no {scheme}. Choose from {', '.join(levels)}."
        )
    level = levels[-1] if scheme == OURS else scheme
    return members.select("id", field=level).drop_nulls(), f"{level.replace('_', ' ')} of scifields"


def score(
    publications: pl.DataFrame, fields: pl.DataFrame, tops: list[float], given: pl.DataFrame | None
) -> Scored:
    """`publications` are from `counted`. Without `given` baselines, they are their own."""
    eligible = publications.filter(pl.col("reason").is_null()).drop("reason", "complete")
    rows = eligible.join(fields, "id").with_columns(weight=1 / pl.len().over("id"))
    reason = pl.col("reason").fill_null(_unless_among(rows, "no field"))
    columns = baseline_columns(tops)
    if given is not None:
        rows = _with_baselines(rows, given, columns)
        reason = reason.fill_null(
            _unless_among(rows, "no baseline for its field, year, type and source")
        )
    excluded = publications.select("id", reason=reason).drop_nulls()
    if rows.is_empty():
        raise UserError(
            f"No publication can be scored: {tally(excluded['reason'])}. Check that impact.field "
            "names fields that they have, and that any baselines are of those."
        )
    rows = numbered(rows)
    population = Population.of(rows)
    sets = rows.group_by("set", maintain_order=True)
    if given is None:
        once = np.ones(population.publications.max() + 1)
        values = baselines_of(population, np.array(tops, float), once)
        baselines = sets.agg(pl.first(*SET), publications=pl.sum("weight"))
        baselines = baselines.hstack(pl.DataFrame(values, columns, orient="row"))
    else:
        baselines = sets.agg(pl.first(*SET, "publications", *columns))
        values = baselines.select(columns).to_numpy(order="c", writable=True)
    scores = pl.DataFrame(scores_of(population, values), score_columns(tops), orient="row")
    kept = rows.select("id", "publication", "set", *SET, "citations", "weight")
    return Scored(kept.hstack(scores), excluded, baselines.drop("set"))


def _unless_among(rows: pl.DataFrame, reason: str) -> pl.Expr:
    return pl.when(~pl.col("id").is_in(rows["id"].implode())).then(pl.lit(reason))


def _with_baselines(rows: pl.DataFrame, given: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Only publications that have one in each of their fields. A table may lack type and source."""
    for column in columns:
        if column not in given.columns:
            raise UserError(
                f"Setting impact.baselines: the table has no column {column}. Use the "
                "impact/baselines.csv of a run with the same top shares."
            )
    keys = [key for key in SET if key in given.columns]
    folded = {f"{key}_key": key_of(pl.col(key).cast(pl.String)) for key in keys}
    known = given.select(*columns, "publications", **folded)
    joined = rows.with_columns(**folded).join(known, list(folded), "left")
    return joined.filter(pl.col("expected").is_not_null().all().over("id")).drop(*folded)


def scores_by_publication(rows: pl.DataFrame, tops: list[float]) -> pl.DataFrame:
    """In the order of their numbers."""
    return (
        rows.lazy()
        .sort("publication", "set")
        .with_columns(pl.col(score_columns(tops)) * pl.col("weight"))
        .group_by("publication", maintain_order=True)
        .agg(
            pl.first("id"),
            pl.col(score_columns(tops)).sum(),
            pl.first("citations", "year", "type", "source"),
            "field",
        )
        .with_columns(pl.col("field").list.join("; "))
        .collect(engine="in-memory")  # streaming adds in any order, which changes last digits
    )
