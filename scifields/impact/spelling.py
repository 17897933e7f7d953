"""Names that differ only in how they are typed."""

import polars as pl

from scifields.records.cleaning import folded


def key_of(name: pl.Expr) -> pl.Expr:
    """Without case, accents and extra spaces."""
    return folded(name).str.replace_all(r"\s+", " ").str.strip_chars()


def as_most_often_spelt(
    table: pl.DataFrame, column: str, key: pl.Expr | None = None
) -> pl.DataFrame:
    """Give all values of a column that share a key one spelling, in mixed case if there is one."""
    name = pl.col(column)
    counts = table.group_by(column).len().drop_nulls()
    keyed = counts.with_columns(key=key_of(name) if key is None else key)
    ranked = keyed.sort(name.str.contains(r"\p{Ll}"), "len", name, descending=[True, True, False])
    usual = ranked.select(name.first().over("key")).to_series()
    return table.with_columns(
        name.replace_strict(ranked[column], usual, default=None, return_dtype=pl.String)
    )
