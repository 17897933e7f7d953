"""Read input files into Parquet, a batch at a time, and scan them back."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from scifields.parallel import share_of
from scifields.records.formats import FORMATS, Format, format_of
from scifields.records.schema import Batch

PART_SIZE = 20_000
# A stored record's key is the number of its file times this, plus its position in the file.
# So keys are in the order in which updates apply.
FILE_STRIDE = 2**32


def store_records(
    files: Sequence[Path], folder: Path, shard: int = 0, shards: int = 1, threads: int = 1
) -> None:
    """Read this shard's share of `files`, which are in the order in which they apply."""
    # Recognise all files first, so that an unknown one stops the run before the long part.
    formats = {number: format_of(files[number]) for number in share_of(len(files), shard, shards)}
    batches = (
        batch
        for number, format_ in formats.items()
        for batch in _keyed_batches(files[number], number, format_, threads)
    )
    folder.mkdir(parents=True, exist_ok=True)
    for part, tables in enumerate(_parts(batches)):
        for name, table in zip(Batch._fields, tables, strict=True):
            table.write_parquet(folder / f"{name}-{part:06}.parquet", compression="lz4")
    pl.DataFrame(
        [(number, str(files[number]), FORMATS.index(formats[number])) for number in formats],
        schema={"number": pl.UInt64, "file": pl.String, "source": pl.UInt8},
        orient="row",
    ).write_parquet(folder / "files-000000.parquet")


def scan(folders: Iterable[Path], table: str) -> pl.LazyFrame:
    """One table (`files`, or a field of `Batch`) of all shards."""
    parts = [part for folder in folders for part in sorted(folder.glob(f"{table}-*.parquet"))]
    return pl.scan_parquet(parts, glob=False)


def _keyed_batches(path: Path, number: int, format_: Format, threads: int) -> Iterator[Batch]:
    offset = number * FILE_STRIDE
    for batch in format_.read(path, threads):
        yield batch.shifted(offset)
        offset += len(batch.records)


def _parts(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Join small batches. The last part may be empty, so that there always is one."""
    empty = Batch.of(*[pl.DataFrame(schema=["record"])] * len(Batch._fields))
    waiting, count = [empty], 0
    for batch in batches:
        waiting.append(batch)
        count += len(batch.records)
        if count >= PART_SIZE:
            yield _joined(waiting)
            waiting, count = [empty], 0
    yield _joined(waiting)


def _joined(batches: list[Batch]) -> Batch:
    return Batch(*(pl.concat(tables, rechunk=True) for tables in zip(*batches, strict=True)))
