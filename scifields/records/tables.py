"""Read a delimited table as people save it: any separator and letter case, under any title."""

import csv
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import polars as pl

from scifields.errors import UserError
from scifields.records.files import open_text

SEPARATORS = "\t,;|"
TITLE_ROWS = 20


class Header(NamedTuple):
    lines_above: int
    separator: str
    columns: list[str]


def find_header(head: str, required: Collection[str]) -> Header | None:
    """The first line that names all the `required` columns."""
    for number, line in enumerate(head.split("\n")[:TITLE_ROWS]):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            columns = [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in cells]
            if set(required) <= set(columns):
                return Header(number, separator, columns)
    return None


def read_table(path: Path, header: Header) -> pl.DataFrame:
    """All cells as text, with column names in snake case and without empty rows."""
    with open_text(path) as stream:
        text = stream.read().lstrip().split("\n", header.lines_above)[-1]
    try:
        table = pl.read_csv(text.encode(), separator=header.separator, infer_schema=False)
    except pl.exceptions.PolarsError as error:
        raise UserError(
            f"{path} has a row with more cells than the header, or a quote that is not closed. "
            "Open it in a spreadsheet and save it again."
        ) from error
    places = {name: header.columns.index(name) for name in header.columns if name}
    cells = {
        name: pl.nth(place).str.strip_chars().replace("", None) for name, place in places.items()
    }
    return table.select(**cells).filter(pl.any_horizontal(pl.all().is_not_null()))
