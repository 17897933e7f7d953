"""Write the tables and notes that users read."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import TextWrapper
from typing import IO, Any

import polars as pl


def write_csv(table: pl.DataFrame | pl.LazyFrame, path: Path | IO[bytes], **options: Any) -> None:  # noqa: ANN401
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    guarded = table.with_columns(pl.col(pl.String).str.replace(r"^[=+\-@\t\r]", "'$0"))
    guarded.lazy().sink_csv(path, **options)


def bullets(notes: Iterable[str]) -> str:
    """Notes as a list that fits a terminal."""
    wrapper = TextWrapper(80, "- ", "  ", break_on_hyphens=False, break_long_words=False)
    return "\n".join(map(wrapper.fill, notes))


def listing(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
