"""Read the user's aliases of units, and baselines from another corpus."""

from pathlib import Path

import polars as pl

from scifields.errors import UserError
from scifields.records.cleaning import clean_year, document_type
from scifields.records.files import File
from scifields.records.plain import refuse_unread
from scifields.records.tables import ROW, numbers_in, read_whole_table, unguarded

KEYS = ("field", "year", "type", "source")
NUMBERS = ("expected", "threshold_", "tie_", "publications")


def read_aliases(path: Path) -> pl.DataFrame:
    """`alias, unit`: each alias is counted as that unit."""
    file, rows = read_whole_table(path, {"alias", "unit"}.issubset, "the columns alias and unit")
    refuse_unread(file, rows, {name: pl.col(name) for name in ("alias", "unit")}, "a name")
    aliases = rows.with_columns(unguarded(pl.col("alias", "unit")))
    distinct = aliases.unique(["alias", "unit"], keep="first", maintain_order=True)
    _refuse_repeats(file, distinct, ["alias"])
    return distinct.select("alias", "unit")


def read_baselines(path: Path) -> pl.DataFrame:
    """As in impact/baselines.csv. Without `type` or `source`, a row holds for any."""
    needed = {"field", "year", "expected"}
    file, rows = read_whole_table(path, needed.issubset, "the columns of impact/baselines.csv")
    keys = [key for key in KEYS if key in rows.columns]
    refuse_unread(file, rows, {"year": clean_year(pl.col("year"))}, "a year of four digits")
    refuse_unread(file, rows, {key: pl.col(key) for key in keys}, "a name")
    cleaned = {
        "field": unguarded(pl.col("field")),
        "year": clean_year(pl.col("year")),
        "type": document_type(pl.col("type"), otherwise=pl.col("type").str.to_lowercase()),
    }
    table = rows.select(ROW, **{key: cleaned.get(key, pl.col(key)) for key in keys})
    table = table.with_columns(publications=pl.lit(None, pl.Float64))
    for column in filter(lambda name: name.startswith(NUMBERS), rows.columns):
        values = pl.Series(numbers_in(file, rows.select(ROW, text=column), pl.Float64))
        is_valid = values.is_between(0, 1 if column.startswith("tie_") else float("inf"))
        refuse_unread(
            file, rows, {column: pl.when(is_valid).then(0)}, "0 or more, and a tie's at most 1"
        )
        # A header's "top0.5" is read as "top0_5".
        name = "top".join(
            part.replace("_", ".") if at else part for at, part in enumerate(column.split("top"))
        )
        table = table.with_columns(values.alias(name))
    _refuse_repeats(file, table, keys)
    return table.drop(ROW)


def _refuse_repeats(file: File, rows: pl.DataFrame, keys: list[str]) -> None:
    spelt = pl.struct(pl.col(keys).cast(pl.String).str.to_lowercase())
    for row in rows.filter(~spelt.is_first_distinct())[ROW]:
        raise UserError(
            f"{file}, row {row:,}: an earlier row has the same {', '.join(keys)}. Keep one."
        )
