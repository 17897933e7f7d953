"""Which publications can be scored, with which count of citations, and against which fields."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from scifields.fields.growth import Years

IN_CORPUS = "citations within the input"
OURS, CATEGORIES, OWN_FIELD = "scifields", "categories", "field"
UNKNOWN_TYPE = "unknown"


class Conditions(NamedTuple):
    this_year: int
    types: Sequence[str] | None = None
    years: tuple[int, int] | None = None
    citations: str = "source"
    window: int | None = None
    exported: int | None = None


def counted(corpus: pl.LazyFrame, links: pl.LazyFrame, conditions: Conditions) -> pl.DataFrame:
    """`id, year, type, source, citations, complete` (the last year of citations), and `reason`."""
    table = corpus.select(
        *("id", "year", "citations", "exported"),
        pl.col("type").fill_null(UNKNOWN_TYPE),
        source="citations_source",
    ).collect(engine="streaming")
    if conditions.citations == "corpus":
        table = _counted_in_corpus(table, links, conditions.window)
    else:
        sources = table.drop_nulls("source").group_by("source")
        ends = {source: _last_complete(some, conditions) for (source,), some in sources}
        complete = pl.col("source").replace_strict(ends, default=None, return_dtype=pl.Int32)
        table = table.with_columns(complete=complete)
    if conditions.exported:
        table = table.with_columns(complete=conditions.exported - 1)
    year, needed = pl.col("year"), conditions.window or 1
    full = "a full year" if needed == 1 else f"{needed} full years"
    faults = {
        "no year": year.is_null(),
        "no citation count": pl.col("citations").is_null(),
        "not of a type that is scored": ~pl.col("type").is_in([*conditions.types, UNKNOWN_TYPE])
        if conditions.types
        else pl.lit(False),
        "outside impact.years": ~year.is_between(*conditions.years or (0, 9999)),
        f"too recent for {full} of citations": year + needed > pl.col("complete").fill_null(0),
    }
    reason = pl.coalesce(pl.when(fault).then(pl.lit(text)) for text, fault in faults.items())
    return table.drop("exported").with_columns(reason=reason)


def _last_complete(records: pl.DataFrame, conditions: Conditions) -> int | None:
    """A database's export is as recent as its last records. Of a user's table nothing is known."""
    if isinstance(exported := records["exported"].dt.year().max(), int):
        return exported - 1
    if records["source"][0] == "table":
        return conditions.this_year - 1
    years = Years.of(records)
    return years.last_complete if years else None


def _counted_in_corpus(
    table: pl.DataFrame, links: pl.LazyFrame, window: int | None
) -> pl.DataFrame:
    published = table.lazy().select(cited="id", published="year")
    inside = links.join(published, "cited")
    by_year = inside.drop_nulls("year").group_by("year").len().collect(engine="streaming")
    years = Years.counted(dict(by_year.rows()))
    if window:
        inside = inside.filter(pl.col("year") <= pl.col("published") + window)
    counts = inside.group_by(id="cited").len("citations").collect(engine="streaming")
    source = IN_CORPUS + (f", up to year +{window}" if window else "")
    return (
        table.drop("citations")
        .join(counts, "id", "left", maintain_order="left")
        .with_columns(
            # Without any link, the input says nothing of citations.
            pl.col("citations").fill_null(pl.lit(0 if years else None, pl.UInt32)),
            source=pl.lit(source),
            complete=pl.lit(years.last_complete if years else None, pl.Int32),
        )
    )


def tally(reasons: pl.Series) -> str:
    counts = reasons.drop_nulls().value_counts().sort("count", "reason", descending=[True, False])
    return ", ".join(f"{count:,} ({reason})" for reason, count in counts.rows())


def is_ours(scheme: str) -> bool:
    return scheme == OURS or scheme.removeprefix("level_").isdigit()
