"""Write the tables and notes that users read."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import TextWrapper

import polars as pl


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    table.with_columns(pl.col(pl.String).str.replace(r"^[=+\-@\t\r]", "'$0")).write_csv(path)


def bullets(notes: Iterable[str]) -> str:
    """Notes as a list that fits a terminal."""
    wrapper = TextWrapper(80, "- ", "  ", break_on_hyphens=False, break_long_words=False)
    return "\n".join(map(wrapper.fill, notes))
