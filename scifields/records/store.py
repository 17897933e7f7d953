"""Read input files into Parquet, a batch at a time, and scan them back."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import polars as pl

from scifields.errors import UserError
from scifields.records.files import File
from scifields.records.forecast import Forecast
from scifields.records.formats import SOURCES, Format, format_of
from scifields.records.schema import Batch
from scifields.records.strays import looks_like_data, stray_members

PART_SIZE = 2**25  # bytes in memory
# A stored record's key counts files, then members of an archive, then records. So keys are in
# the order in which updates apply.
MEMBERS, POSITIONS = 2**16, 2**28
FILES = pl.Schema(
    {
        "number": pl.UInt64,
        "file": pl.String,
        "format": pl.String,  # null for a file that was skipped
        "records": pl.Int64,
        "references": pl.Int64,
    }
)


class Input(NamedTuple):
    number: int
    file: File
    format: Format | None


def store_records(
    paths: Sequence[str | Path],
    folder: Path,
    named: Collection[str | Path] = (),
    first: int = 0,
    threads: int = 1,
    on_forecast: Callable[[float, float, float], None] = lambda *counts: None,
) -> None:
    """Read `paths`, which stand from place `first` on in the order in which files apply.

    The user `named` some of them, and those are never skipped. Along the way, `on_forecast` is
    told how many records, references and bytes of abstracts all the files seem to hold.
    """
    named = set(named)
    # Recognise all files first, so that an unknown one stops the run before the long part.
    inputs = [
        one
        for at, path in enumerate(paths, first)
        for one in _inputs(at, Path(path), path in named)
    ]
    account: list[tuple[object, ...]] = []
    forecast = Forecast((one.format.name, one.file) for one in inputs if one.format)

    def batches() -> Iterator[Batch]:
        for one in inputs:
            for batch in _keyed_batches(one, threads, account):
                text = batch.records["abstract"].str.len_bytes().sum()
                counts = len(batch.records), len(batch.references), float(text)
                on_forecast(*forecast.after(one.file, *counts))
                yield batch

    folder.mkdir(parents=True, exist_ok=True)
    for part, tables in enumerate(_parts(batches())):
        for name, table in zip(Batch._fields, tables, strict=True):
            if part == 0 or not table.is_empty():
                table.write_parquet(folder / f"{name}-{part:06}.parquet", compression="lz4")
    pl.DataFrame(account, FILES, orient="row").write_parquet(folder / "files-000000.parquet")


def scan(folders: Iterable[Path], table: str) -> pl.LazyFrame:
    """One table (`files`, or a field of `Batch`) of all shards."""
    parts = [part for folder in folders for part in sorted(folder.glob(f"{table}-*.parquet"))]
    return pl.scan_parquet(parts, glob=False)


def _inputs(at: int, path: Path, is_named: bool) -> list[Input]:
    # A `File` keeps the sample that it has read, so an archive's many members are read as copies.
    members = File(path).contents()
    strays = stray_members([one.member for one in members if one.member])
    files = [
        file
        for one in members
        for file in ([one] if one.sheet or one.member in strays else replace(one).contents())
    ]
    if len(files) > MEMBERS:
        raise UserError(f"{path} holds more than {MEMBERS:,} files. Unpack it first.")
    formats = [None if file.member in strays else format_of(replace(file)) for file in files]
    for file, format_ in zip(files, formats, strict=True):
        if format_ or file.member in strays:
            continue
        # Other sheets of a workbook hold notes and sums.
        is_data = not file.sheet and (file.is_empty or looks_like_data(file.location, file.head))
        if is_data or ((is_named or file.sheet) and not any(formats)):
            raise _unknown(file)
    return list(map(Input, count(at * MEMBERS), map(replace, files), formats))


def _unknown(file: File) -> UserError:
    if file.is_empty:
        return UserError(f"{file} is empty. Export or download it again, or remove it.")
    start = f": it starts with {file.head[:40]!r}" if file.head and not file.sheet else ""
    sources = ", ".join(source for source in SOURCES if source != "table")
    return UserError(
        f"{file} is in no known format{start}. Known are the exports of {sources}, and tables "
        "with a column id, or with citing and cited. Export it as one of those, or move it away."
    )


def _keyed_batches(one: Input, threads: int, account: list[tuple[object, ...]]) -> Iterator[Batch]:
    records = deletions = references = 0
    for batch in one.format.read(replace(one.file), threads) if one.format else ():
        yield batch.shifted(one.number * POSITIONS + records)
        records += len(batch.records)
        deletions += int(batch.records["deleted"].sum())
        references += len(batch.references) + len(batch.links)
    name = one.format.name if one.format else None
    account.append((one.number, str(one.file), name, records - deletions, references))


def _parts(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Join small batches. The last part may be empty, so that there always is one."""
    waiting, size = [Batch.of()], 0.0
    for batch in batches:
        waiting.append(batch)
        size += sum(table.estimated_size() for table in batch)
        if size >= PART_SIZE:
            yield _joined(waiting)
            waiting, size = [Batch.of()], 0
    yield _joined(waiting)


def _joined(batches: list[Batch]) -> Batch:
    return Batch(*(pl.concat(tables, rechunk=True) for tables in zip(*batches, strict=True)))
