"""The registry of input formats, which are recognised by content and never by file name."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from scifields.errors import UserError
from scifields.records import openalex, pubmed
from scifields.records.files import head_of
from scifields.records.schema import Batch


class Format(NamedTuple):
    name: str
    own_id: str  # the column that identifies this source's records
    recognise: Callable[[str], bool]
    read: Callable[[Path, int], Iterator[Batch]]


# Where sources describe one work, a field comes from the first of them that has it.
FORMATS = (
    Format("PubMed XML", "pmid", pubmed.recognise, pubmed.read),
    Format("OpenAlex JSON", "openalex", openalex.recognise, openalex.read),
)


def format_of(path: Path) -> Format:
    head = head_of(path)
    for candidate in FORMATS:
        if candidate.recognise(head):
            return candidate
    known = " or ".join(candidate.name for candidate in FORMATS)
    raise UserError(
        f"{path} is not {known}: it starts with {head[:40]!r}. "
        "Export it in one of those formats, or leave it out of the input."
    )
