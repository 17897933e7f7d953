"""Read any table as people save it: text with any separator, Excel or Parquet, under any title."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

import polars as pl
from fastexcel import FastExcelError
from numpy.typing import NDArray
from polars.datatypes import DataTypeClass

from scifields.errors import UserError
from scifields.records import files
from scifields.records.cleaning import clean_text
from scifields.records.files import File
from scifields.records.limits import LARGEST_RECORD

SEPARATORS = "\t,;|"
TITLE_ROWS = 20
BATCH_SIZE = 10_000
ROW = "#row"  # the column that says where a row is in its file; no header can give this name
CELL_BREAK = "\x1f"

csv.field_size_limit(LARGEST_RECORD)


class Header(NamedTuple):
    rows_above: int
    separator: str
    columns: list[str]  # in snake case


def find_header(file: File, fits: Callable[[set[str]], bool]) -> Header | None:
    """The first row whose names fit."""
    return next(
        (header for header in _top_rows(file, file.start) if fits(set(header.columns))), None
    )


def read_table(file: File, header: Header, quoted: bool = True) -> Iterator[pl.DataFrame]:
    """Batches of rows as trimmed text, without empty rows and repeated headers."""
    places = {name: header.columns.index(name) for name in header.columns if name}
    if file.sheet or file.start.startswith(files.PARQUET):
        batches = _typed_batches(file, header)
    else:
        batches = _text_batches(file, header, quoted)
    is_header = pl.all_horizontal(
        pl.col(name).str.to_lowercase().str.replace_all(r"\W+", "_").str.strip_chars("_") == name
        for name in list(places)[:3]
    )
    for batch in batches:
        cells = {name: clean_text(pl.nth(place + 1)) for name, place in places.items()}
        rows = batch.lazy().select(ROW, **cells)
        is_filled = pl.any_horizontal(pl.exclude(ROW).is_not_null())
        yield rows.filter(is_filled, ~is_header.fill_null(False)).collect()


def pick(table: pl.DataFrame, columns: Mapping[str, str]) -> pl.DataFrame:
    """Take each of our columns from the first of its spellings that has a value."""
    present = {name.replace("_", ""): name for name in table.columns}  # "PubMed ID", "Pub Med ID"

    def first_of(spellings: str) -> pl.Expr:
        names = (present.get(name.replace("_", "")) for name in spellings.split())
        return pl.coalesce(*filter(None, names), pl.lit(None, pl.String))

    return table.select(
        pl.int_range(1, pl.len() + 1).alias("record"),
        pl.col(f"^{ROW}$"),
        **{ours: first_of(theirs) for ours, theirs in columns.items()},
    )


def read_whole_table(
    path: Path, fits: Callable[[set[str]], bool], needs: str
) -> tuple[File, pl.DataFrame]:
    """A small table that a setting names."""
    for file in File(path).contents():
        if header := find_header(file, fits):
            schema = {ROW: pl.Int64} | dict.fromkeys(filter(None, header.columns), pl.String)
            batches = [pl.DataFrame(schema=schema), *read_table(file, header)]
            return file, pl.concat(batches, how="vertical_relaxed")
    raise UserError(f"{path} is not the table that is asked for. Give it {needs}.")


def unguarded(text: pl.Expr) -> pl.Expr:
    """Our own CSV files guard text that starts like a formula, and users copy from those."""
    return text.str.replace(r"^'([=+\-@])", "${1}")


def numbers_in(file: File, cells: pl.DataFrame, dtype: DataTypeClass = pl.Float32) -> NDArray:
    """`cells` has the row and the `text` of each."""
    text = cells["text"]
    with_comma = cells.filter(pl.col("text").str.contains(",", literal=True))
    if len(with_comma) and with_comma["text"].str.contains(r"^-?[1-9]\d{0,2},\d{3}$").all():
        row, value = with_comma.row(0)
        raise UserError(
            f"{file}, row {row:,}: the comma in {value} can mark thousands or decimals. "
            "Write the numbers with a decimal point, and no other mark."
        )
    numbers = text.str.replace(",", ".", literal=True).cast(dtype, strict=False)
    if bad := (~numbers.is_finite().fill_null(False)).arg_true().head(1).to_list():
        row, value = cells.row(bad[0])
        what = "a number is missing" if value is None else f"{value[:40]!r} is no number"
        raise UserError(f"{file}, row {row:,}: {what}. Correct it, or remove the row.")
    return numbers.to_numpy()


@lru_cache(maxsize=1)  # each format asks in turn; `start` tells a file from its former self
def _top_rows(file: File, start: bytes) -> list[Header]:
    rows: list[tuple[int, str, Sequence[str | None]]]
    if start.startswith(files.PARQUET):
        rows = [(-1, "", _parquet(file).collect_schema().names())]
    elif file.sheet:
        rows = [(at, "", row) for at, row in enumerate(_sheet(file, TITLE_ROWS).rows())]
    else:
        rows = [
            (
                at,
                separator,
                next(csv.reader([line], delimiter=separator, skipinitialspace=True), []),
            )
            for at, line in enumerate(file.head.split("\n")[:TITLE_ROWS])
            for separator in sorted(SEPARATORS, key=line.count, reverse=True)
            if not line.lower().startswith("sep=")
        ]
    return [Header(at, separator, list(map(_snake_case, cells))) for at, separator, cells in rows]


def _snake_case(name: str | None) -> str:
    return re.sub(r"\W+", "_", (name or "").lower()).strip("_")


def _sheet(file: File, rows: int | None = None) -> pl.DataFrame:
    with _refusing_damage(file):
        sheet = file.workbook().load_sheet(
            file.sheet or 0, header_row=None, skip_rows=0, n_rows=rows, dtypes="string"
        )
        return sheet.to_polars()


def _parquet(file: File) -> pl.LazyFrame:
    with file.open_bytes() as data:
        source = file.path if isinstance(data, BufferedReader) else data.read()
    with _refusing_damage(file):
        # pandas marks some columns with types of its own, such as periods.
        table = pl.scan_parquet(source, glob=False).select(pl.all().ext.storage())
        table.collect_schema()
    return table


@contextmanager
def _refusing_damage(file: File) -> Iterator[None]:
    try:
        yield
    except (FastExcelError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise UserError(f"{file} is cut short or damaged. Write or copy it again.") from error


def _typed_batches(file: File, header: Header) -> Iterator[pl.DataFrame]:
    table = _sheet(file).lazy() if file.sheet else _parquet(file)
    as_text = [_as_text(name, dtype) for name, dtype in table.collect_schema().items()]
    rows = table.select(as_text).with_row_index(ROW, offset=1).slice(header.rows_above + 1)
    with _refusing_damage(file):
        yield from rows.collect_batches(chunk_size=BATCH_SIZE)


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr:
    column = pl.selectors.by_name(name).as_expr()
    if isinstance(dtype, pl.List | pl.Array):
        return (
            column.cast(pl.List(dtype.inner))
            .list.eval(_spelt(pl.element(), dtype.inner))
            .list.join("; ")
        )
    return _spelt(column, dtype).alias(name)


def _spelt(value: pl.Expr, dtype: pl.DataType | DataTypeClass) -> pl.Expr:
    if dtype.is_float():  # pandas turns whole numbers into floats when some are missing
        return value.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if dtype.is_nested() or dtype in (pl.Binary, pl.Duration):  # these have no text
        return pl.when(value.is_null()).then(pl.lit(None, pl.String))
    return value.cast(pl.String)


def _text_batches(file: File, header: Header, quoted: bool) -> Iterator[pl.DataFrame]:
    with file.open_text(ends_of_record=b"\r\n") as stream:
        # The header's place is counted from the first line that holds anything.
        line = next(number for number, text in enumerate(stream, 1) if text.strip())
        line += len(list(islice(stream, header.rows_above)))
        while lines := stream.readlines(files.CHUNK_SIZE):
            if quoted and '"' in "".join(lines):
                rows, line = _quoted_rows(file, lines, stream, header.separator, line)
            else:
                cells = pl.Series("cells", lines).str.strip_suffix("\n").str.split(header.separator)
                rows, line = cells.to_frame().with_row_index(ROW, line + 1), line + len(lines)
            yield _in_columns(file, rows, len(header.columns), lines[-1].endswith("\n"))


def _quoted_rows(
    file: File, lines: list[str], more: TextIO, separator: str, before: int
) -> tuple[pl.DataFrame, int]:
    """The rows that start in `lines`, and the number of the last line that they took."""
    reader = csv.reader(chain(lines, more), delimiter=separator, skipinitialspace=True, strict=True)
    starts, rows = [], []
    while (first := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > first + 1 or "end of data" in str(error):
                raise UserError(
                    f"{file}, line {before + first + 1:,}: a quote is never closed, so the file is "
                    "cut short or has a stray quote. Export it again, or remove the quote."
                ) from error
            # Text that only starts with a quotation, as people type it.
            cells = next(csv.reader([lines[first]], delimiter=separator, skipinitialspace=True))
        starts.append(before + first + 1)
        rows.append(CELL_BREAK.join(cells))
    table = pl.DataFrame({ROW: starts, "cells": pl.Series(rows).str.split(CELL_BREAK)})
    return table, before + reader.line_num


def _in_columns(file: File, rows: pl.DataFrame, width: int, is_ended: bool) -> pl.DataFrame:
    cells = pl.col("cells")
    last_row, last_cells = rows.row(-1)
    if not is_ended and len(last_cells) < width - 1 and "".join(last_cells).strip():
        raise file.cut_short(last_row)
    longer = rows.filter(cells.list.len() > width)
    spilt = longer.filter(cells.list.slice(width).list.join("").str.strip_chars() != "")
    if not spilt.is_empty():
        raise UserError(
            f"{file}, line {spilt[ROW][0]:,}: the row has more cells than the header. "
            "Put quotes around text that holds the separator, or export the file again."
        )
    columns = (cells.list.get(place, null_on_oob=True).alias(str(place)) for place in range(width))
    return rows.select(ROW, *columns)
