"""Open any input, whatever its compression and encoding."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, NamedTuple, TextIO, cast

import chardet
import fastexcel
from isal import igzip, isal_zlib

from scifields.errors import UserError
from scifields.records import limits

GZIP, ZIP, OLD_EXCEL, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
SAMPLE_SIZE, HEAD_SIZE, CHUNK_SIZE = 2**20, 2**16, 2**22


class Chunk(NamedTuple):
    """Whole records, cut out of a file so that threads can parse them apart."""

    text: str
    lines_before: int
    is_last: bool = False  # then it is what follows the last whole record


@dataclass(frozen=True)
class File:
    """A file on disk, a member of a zip archive, or a sheet of a workbook."""

    path: Path
    member: str | None = None
    sheet: str | None = None

    def __str__(self) -> str:
        return str(self.location) + (f", sheet {self.sheet}" if self.sheet else "")

    @property
    def location(self) -> PurePath:
        return PurePath(f"{self.path}/{self.member}") if self.member else self.path

    def contents(self) -> list[File]:
        """The members of an archive, or the sheets of a workbook, or else the file itself."""
        if self.start.startswith(ZIP):
            with self.open_bytes() as data:
                members = (archive := _opened(data)).infolist()
                unpacked = sum(member.file_size for member in members)
                limits.refuse_if_inflated(self, unpacked, self.path.stat().st_size)
                limits.refuse_if_sprawling(self, archive)
            names = sorted(member.filename for member in members if not member.is_dir())
            if "xl/workbook.xml" not in names:
                is_archive = self.member is None and "[Content_Types].xml" not in names
                return [replace(self, member=name) for name in names] if is_archive else [self]
        elif not self.start.startswith(OLD_EXCEL):
            return [self]
        return [replace(self, sheet=name) for name in self.workbook().sheet_names]

    def workbook(self) -> fastexcel.ExcelReader:
        with self.open_bytes() as data:
            return fastexcel.read_excel(data.read())

    @cached_property
    def start(self) -> bytes:
        with self.open_bytes() as data:
            return data.read(SAMPLE_SIZE)

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        guess = chardet.detect(self.start, include_encodings=ENCODINGS, max_bytes=SAMPLE_SIZE)
        return "utf-8" if guess["encoding"] == "ascii" else guess["encoding"]

    @cached_property
    def head(self) -> str:
        """The start of the text, by which its format is recognised."""
        text = self.start[:HEAD_SIZE].decode(self.encoding, "replace") if self.encoding else ""
        return io.StringIO(text, newline=None).read().lstrip()

    @property
    def is_empty(self) -> bool:
        return self.encoding is not None and not self.head

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """A fault met while reading becomes a `UserError`."""
        try:
            with ExitStack() as stack:
                on_disk = stack.enter_context(self.path.open("rb"))
                data: IO[bytes] = on_disk
                if self.member:
                    archive = _opened(data)
                    if archive.getinfo(self.member).flag_bits & 1:
                        raise UserError(f"{self} has a password. Unpack it first.")
                    data = archive.open(self.member)
                if cast(io.BufferedReader, data).peek(len(GZIP)).startswith(GZIP):
                    data = limits.with_bounded_inflation(self, igzip.open(data), on_disk)
                yield data
        except (
            *(EOFError, igzip.BadGzipFile, isal_zlib.error),
            *(zipfile.BadZipFile, zlib.error, fastexcel.FastExcelError),
        ) as error:
            raise UserError(
                f"{self} is cut short or damaged. Download or copy it again."
            ) from error
        except NotImplementedError as error:
            raise UserError(f"{self} is packed in an unusual way. Unpack it first.") from error
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise UserError(f"{self} cannot be opened: {error.strerror}.") from error

    @contextmanager
    def open_text(self, ends_of_record: bytes | None = None) -> Iterator[TextIO]:
        try:
            with self.open_bytes() as data:
                if ends_of_record:
                    data = limits.with_bounded_records(self, data, ends_of_record)
                yield io.TextIOWrapper(data, self.encoding or "utf-8")
        except UnicodeError as error:
            raise UserError(
                f"{self} is not text in one encoding, or is cut short. "
                "Export it again, or save it as UTF-8."
            ) from error

    def chunks(self, end_of_last_record: Callable[[str], int]) -> Iterator[Chunk]:
        """The text in pieces that end with a record, and then what is left."""
        rest, lines = "", 0
        with self.open_text() as stream:
            while block := stream.read(CHUNK_SIZE):
                text = rest + block
                if end := end_of_last_record(text):
                    yield Chunk(text[:end], lines)
                    lines += text.count("\n", 0, end)
                rest = text[end:]
                if len(rest) > limits.LARGEST_RECORD:
                    raise limits.too_long(f"{self}, line {lines + 1}")
        yield Chunk(rest, lines, is_last=True)

    def cut_short(self, line: int) -> UserError:
        return UserError(
            f"{self} breaks off at line {line:,}, so the download was cut short. Export it again."
        )


def _opened(data: IO[bytes]) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(data)
    if any(member.header_offset < 0 for member in archive.infolist()):
        raise zipfile.BadZipFile("Its start is lost.")
    return archive


def after_last(text: str, *marks: str) -> int:
    """The place just after the last of these marks, or 0."""
    end = 0
    for mark in marks:
        if (start := text.rfind(mark, end)) >= 0:
            end = start + len(mark)
    return end
