"""Open any input file as text, whatever its compression and encoding."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

import chardet
from isal import igzip, isal_zlib

from scifields.errors import UserError

GZIP_MAGIC = b"\x1f\x8b"
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
HEAD_SIZE = 2**16


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream a file's text. A fault met while reading it becomes a `UserError`."""
    try:
        with path.open("rb") as raw:
            data = cast(IO[bytes], igzip.open(raw) if raw.peek().startswith(GZIP_MAGIC) else raw)
            encoding = chardet.detect(data.read(HEAD_SIZE), include_encodings=ENCODINGS)["encoding"]
            data.seek(0)
            yield io.TextIOWrapper(data, encoding or "utf-8")
    except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:
        raise UserError(
            f"{path} is a gzip file that is cut short or damaged. Download or copy it again."
        ) from error
    except UnicodeError as error:
        raise UserError(
            f"{path} is not text in one encoding, or is cut short. "
            "Export it again, or save it as UTF-8."
        ) from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise UserError(f"{path} cannot be opened: {error.strerror}.") from error


def head_of(path: Path) -> str:
    """The start of a file's text, by which its format is recognised."""
    with open_text(path) as stream:
        head = stream.read(HEAD_SIZE).strip()
    if not head:
        raise UserError(f"{path} is empty. Export or download it again, or remove it.")
    return head
