"""Write the tables that users open."""

from pathlib import Path

import polars as pl


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    table.with_columns(pl.col(pl.String).str.replace(r"^[=+\-@\t\r]", "'$0")).write_csv(path)
