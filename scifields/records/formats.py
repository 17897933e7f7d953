"""The registry of input formats, which are recognised by content and never by file name."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from scifields.records import (
    icite,
    medline,
    openalex,
    openalex_csv,
    plain,
    pubmed,
    scopus,
    wos,
    wos_xml,
)
from scifields.records.files import File
from scifields.records.schema import Batch
from scifields.records.tables import Header

# Each source, with the kind of id that it knows its records by. Where several describe one work,
# each field comes from the first that has it.
SOURCES = {
    "table": "table",
    "Web of Science": "wos",
    "PubMed": "pmid",
    "Scopus": "scopus",
    "OpenAlex": "openalex",
    "iCite": "pmid",
}


class Format(NamedTuple):
    name: str
    source: str
    recognise: Callable[[File], bool]
    read: Callable[[File, int], Iterator[Batch]]  # given a number of threads
    has_updates: bool = False  # a later record replaces an earlier one, rather than adding to it
    for_references: str | None = None  # what to do about a file that has none


def _table(
    name: str,
    source: str,
    header_of: Callable[[File], Header | None],
    read_rows: Callable[[File, Header], Iterator[Batch]],
    for_references: str | None = None,
) -> Format:
    def read(file: File, threads: int) -> Iterator[Batch]:
        if header := header_of(file):
            yield from read_rows(file, header)

    return Format(name, source, lambda file: bool(header_of(file)), read, False, for_references)


FULL_RECORD = 'export as plain text, with Record Content "Full Record and Cited References"'
ADD_ICITE = "add iCite's citations, as `scifields fetch` does"

# The first that recognises a file reads it.
FORMATS = (
    Format("PubMed XML", "PubMed", pubmed.recognise, pubmed.read, True, ADD_ICITE),
    Format("MEDLINE text", "PubMed", medline.recognise, medline.read, False, ADD_ICITE),
    Format("Web of Science XML", "Web of Science", wos_xml.recognise, wos_xml.read),
    Format(
        "Web of Science text",
        "Web of Science",
        wos.recognise_text,
        wos.read_text,
        False,
        FULL_RECORD,
    ),
    Format(
        "OpenAlex JSON",
        "OpenAlex",
        openalex.recognise,
        openalex.read,
        True,
        "select referenced_works",
    ),
    _table("Web of Science table", "Web of Science", wos.header_of, wos.read_rows, FULL_RECORD),
    _table("iCite citations", "iCite", icite.collection_header_of, icite.read_collection),
    _table("iCite metadata", "iCite", icite.metadata_header_of, icite.read_metadata),
    _table(
        "Scopus CSV",
        "Scopus",
        scopus.header_of,
        scopus.read_rows,
        'tick "Include references" when you export',
    ),
    _table(
        "OpenAlex CSV",
        "OpenAlex",
        openalex_csv.header_of,
        openalex_csv.read_rows,
        "export all columns, or JSON",
    ),
    _table("table of citations", "table", plain.links_header_of, plain.read_links),
    _table("table of publications", "table", plain.header_of, plain.read_rows),
)


def format_of(file: File) -> Format | None:
    return next((candidate for candidate in FORMATS if candidate.recognise(file)), None)
