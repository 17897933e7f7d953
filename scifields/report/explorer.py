"""The fields and publications that the page can show, within a limit on its size."""

from pathlib import Path
from typing import Any

import polars as pl

MOST_FIELDS = 4_000
LONGEST_TITLE = 250
ROW_BYTES = 30  # of a publication, besides its title and link
ESCAPED = r"""[<>&'"\\\x00-\x1f]"""  # each takes up to six bytes in the page


def shown_fields(folder: Path) -> pl.DataFrame:
    """The coarsest levels, with each field's publications by year."""
    fields = pl.read_parquet(folder / "fields.parquet", glob=False)
    if len(fields) > MOST_FIELDS:
        fields = fields.filter(pl.col("level") < max(fields["level"][MOST_FIELDS], 2))
    years = pl.read_parquet(folder / "years.parquet", glob=False).drop_nulls("year")
    by_year = years.group_by("field").agg(years="year", counts="publications")
    return fields.head(MOST_FIELDS).join(by_year, "field", "left", maintain_order="left")


def shown_publications(folder: Path, fields: pl.DataFrame, room: int) -> list[tuple[Any, ...]]:
    """Rows of field, title, year, link and citations, from the most typical.

    If not all fit in `room` bytes, each field keeps its most typical and its most cited.
    """
    title, field = pl.coalesce("title", "id"), f"level_{fields['level'][-1]}"
    places = fields.lazy().select(pl.col("field").alias(field)).with_row_index("place")

    def rank(column: str) -> pl.Expr:
        return pl.col(column).fill_null(0).rank("ordinal", descending=True).over("place")

    # Without an abstract, a publication is typical of little.
    typical = pl.col("centrality") * pl.when("has_abstract").then(1).otherwise(1e-3)
    cut = pl.when(title.str.len_chars() > LONGEST_TITLE).then(title.str.head(LONGEST_TITLE) + "…")
    rows = (
        pl.scan_parquet(folder / "publications.parquet", glob=False)
        .join(places, field, maintain_order="left")
        .with_columns(typical=typical)
        .with_columns(rank=pl.min_horizontal(rank("typical"), rank("citations")))
        .sort("rank", maintain_order=True)
        .head(room // ROW_BYTES)
        .with_columns(title=cut.otherwise(title), link=pl.coalesce("doi", "pmid"))
    )
    text = pl.concat_str("title", "link", ignore_nulls=True)
    size = ROW_BYTES + text.str.len_bytes() + 5 * text.str.count_matches(ESCAPED)
    kept = rows.filter(size.cum_sum() <= room).sort("typical", descending=True, maintain_order=True)
    return kept.select("place", "title", "year", "link", "citations").collect().rows()
