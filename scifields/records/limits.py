"""The limits on a file, which lie far above real ones, and stop a damaged one early."""

import fnmatch
import io
import zipfile
from collections.abc import Callable
from functools import partial
from typing import IO, cast

import polars as pl

from scifields.errors import UserError

LARGEST_RECORD = 2**26  # characters; a paper with 5,000 authors takes about 2 million
MOST_INFLATION, ALWAYS_UNPACKED = 100, 2**25  # times, and bytes; exports shrink up to 15 times
DEEPEST_JSON = 1000
MOST_CELLS = 2**27  # of a sheet; that is all of Excel's rows, in 128 columns
BLOCK_SIZE = 2**20


def too_long(place: object) -> UserError:
    return UserError(
        f"{place}: a record runs past {LARGEST_RECORD:,} characters, so the file is damaged. "
        "Export it again."
    )


def refuse_if_inflated(file: object, unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MOST_INFLATION * packed):
        raise UserError(
            f"{file} unpacks to more than {MOST_INFLATION} times its size, which no export does. "
            "If it is sound, unpack it first, or save it as CSV."
        )


def refuse_if_sprawling(file: object, workbook: zipfile.ZipFile) -> None:
    """A sheet is read as a full grid, which one stray value can make larger than any memory."""
    for name in fnmatch.filter(workbook.namelist(), "xl/worksheets/*.xml"):
        xml = pl.Series([workbook.read(name).decode(errors="replace")])
        filled = xml.str.extract_all(r' r="[A-Z]{1,3}[0-9]{1,9}"(?:[^>]*[^/>])?>').explode(
            empty_as_null=False
        )
        letters = filled.str.extract("([A-Z]+)").unique()
        rows = filled.str.extract("([0-9]+)").cast(pl.Int64).unique()
        if len(filled):
            last = max(letters, key=lambda column: (len(column), column))
            width = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(last)))
            if width * (height := max(rows)) > MOST_CELLS:
                raise UserError(
                    f"{file} has values as far as column {last} and row {height:,}, which spans "
                    f"more than {MOST_CELLS:,} cells. Delete the stray ones, or save it as CSV."
                )


def with_bounded_inflation(
    file: object, unpacked: io.BufferedIOBase, packed: IO[bytes]
) -> IO[bytes]:
    def check(block: bytes) -> None:
        refuse_if_inflated(file, unpacked.tell(), packed.tell())

    return cast(IO[bytes], _Watched(unpacked, check))


def with_bounded_records(file: object, data: IO[bytes], ends: bytes) -> IO[bytes]:
    """For readers that take at once all up to one of the bytes `ends`."""
    read = since_end = 0

    def check(block: bytes) -> None:
        nonlocal read, since_end
        read, last = read + len(block), max(map(block.rfind, ends))
        since_end = len(block) - last if last >= 0 else since_end + len(block)
        if since_end > LARGEST_RECORD:
            raise too_long(f"{file}, byte {read - since_end + 1:,}")

    return cast(IO[bytes], _Watched(data, check))


class _Watched(io.BufferedIOBase):
    """A stream that shows each block to a check before it passes it on."""

    def __init__(self, data: IO[bytes] | io.BufferedIOBase, check: Callable[[bytes], None]) -> None:
        self.data, self.check = data, check

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(partial(self.read, BLOCK_SIZE), b""))
        self.check(block := self.data.read(size))
        return block

    read1 = read

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self.data.seek(offset, whence)

    def readable(self) -> bool:
        return True

    seekable = readable
