"""OpenAlex works in JSON: API pages, arrays, JSON Lines and snapshot parts."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched, chain
from types import SimpleNamespace
from typing import Annotated, TextIO

import ijson
import msgspec
import numpy as np
import polars as pl

from scifields.errors import UserError
from scifields.records.cleaning import (
    clean_abstract,
    clean_date,
    clean_doi,
    clean_number,
    clean_text,
    document_type,
    without_markup,
)
from scifields.records.files import File
from scifields.records.limits import DEEPEST_JSON
from scifields.records.schema import TEXTS, Batch, listed

BATCH_SIZE = 2_000
COLUMNS = {
    **dict.fromkeys(["openalex", "doi", "title", "abstract", "type", "type_crossref"], pl.String()),
    **dict.fromkeys(["updated", "first_author", "journal", "pmid", "volume", "page"], pl.String()),
    **dict.fromkeys(["year", "citations"], pl.Int32()),
    **dict.fromkeys(["references", "categories", "addresses", "institutions", "countries"], TEXTS),
}

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
InvertedIndex = dict[str, list[Count]]


class Heading(msgspec.Struct):
    descriptor_ui: str | None = None
    descriptor_name: str | None = None
    qualifier_name: str | None = None
    is_major_topic: bool | None = None


class Ids(msgspec.Struct):
    pmid: str | int | None = None


class Named(msgspec.Struct):
    display_name: str | None = None
    country_code: str | None = None


class Authorship(msgspec.Struct):
    author: Named | None = None
    institutions: list[Named] | None = None
    countries: list[str | None] | None = None
    raw_affiliation_strings: list[str | None] | None = None
    raw_affiliation_string: str | None = None


class Location(msgspec.Struct):
    source: Named | None = None


class Topic(msgspec.Struct):
    subfield: Named | None = None


class Biblio(msgspec.Struct):
    volume: str | int | None = None
    first_page: str | int | None = None


class WrappedIndex(msgspec.Struct, rename="pascal"):
    inverted_index: InvertedIndex


class Work(msgspec.Struct):
    """The fields that are read. A file of API pages has its works under `results`."""

    id: str | None = None
    doi: str | None = None
    ids: Ids | None = None
    title: str | None = None
    display_name: str | None = None
    abstract: str | None = None
    abstract_inverted_index: InvertedIndex | str | None = None
    publication_year: Count | None = None
    type: str | None = None
    type_crossref: str | None = None
    authorships: list[Authorship] | None = None
    primary_location: Location | None = None
    primary_topic: Topic | None = None
    biblio: Biblio | None = None
    cited_by_count: Count | None = None
    updated_date: str | None = None
    referenced_works: list[str] | None = None
    mesh: list[Heading] | None = None
    results: Sequence[Work] | None = None

    def __post_init__(self) -> None:
        self.words()

    def words(self) -> InvertedIndex:
        """The positions of each word of the abstract. Some snapshots hold them as JSON text."""
        if isinstance(index := self.abstract_inverted_index, str):
            index = msgspec.json.decode(index, type=WrappedIndex).inverted_index
            self.abstract_inverted_index = index
        return index or {}


def recognise(file: File) -> bool:
    marks = r'openalex\.org\\?/W|"db_response_time_ms"'
    return file.head.startswith(("{", "[")) and re.search(marks, file.head) is not None


def read(file: File, threads: int = 1) -> Iterator[Batch]:
    for batch in batched(_works(file), BATCH_SIZE, strict=False):
        table = pl.DataFrame(list(map(_row, batch)), COLUMNS, orient="row")
        rebuilt = table.with_row_index("record", offset=1).join(
            _abstracts(batch), "record", "left", maintain_order="left"
        )
        yield tables(
            rebuilt.with_columns(abstract=pl.coalesce("rebuilt", "abstract")), _headings(batch)
        )


def tables(works: pl.DataFrame, headings: pl.DataFrame) -> Batch:
    """From `COLUMNS`, as the JSON and the CSV both give them."""
    update = pl.col("updated").str.replace_all(r"[^0-9]", "").str.pad_end(14, "0").str.head(14)
    is_in_proceedings = (pl.col("type") == "article") & (
        pl.col("type_crossref") == "proceedings-article"
    )
    records = works.with_columns(
        pl.col("addresses", "institutions", "countries", "categories")
        .list.drop_nulls()
        .list.unique(maintain_order=True),
        version=update.cast(pl.Int64),
        exported=clean_date(pl.col("updated")),
        openalex=clean_number(pl.col("openalex")),
        pmid=clean_number(pl.col("pmid")),
        doi=clean_doi(pl.col("doi")),
        title=without_markup(pl.col("title")),
        abstract=clean_abstract(without_markup(pl.col("abstract"))),
        type=document_type(pl.when(is_in_proceedings).then("type_crossref").otherwise("type")),
        first_author=pl.col("first_author").str.replace(r"^([^,]*) ([^ ,]+)$", "${2}, ${1}"),
    )
    references = listed(works, openalex=pl.col("references")).with_columns(
        clean_number(pl.col("openalex"))
    )
    headings = headings.with_columns(
        clean_text(pl.col("descriptor", "name", "subheading")), pl.col("major").fill_null(False)
    )
    return Batch.of(
        records=records, references=references, headings=headings.drop_nulls("descriptor")
    )


def _works(file: File) -> Iterator[Work]:
    count = 0
    with file.open_text(ends_of_record=b"}") as stream:
        try:
            for value in _values(stream, file.head):
                for work in [value] if value.results is None else value.results:
                    count += 1
                    yield work
        except msgspec.ValidationError as error:
            raise UserError(
                f"{file}, record {count + 1}: not an OpenAlex work ({error}). Download it again."
            ) from error
        except RecursionError as error:
            raise UserError(
                f"{file}, record {count + 1}: the JSON is nested some {DEEPEST_JSON:,} deep or "
                "more, so the file is damaged. Download it again."
            ) from error
        except (msgspec.DecodeError, ijson.JSONError) as error:
            cause = str(error).splitlines()[0]
            raise UserError(
                f"{file}, record {count + 1}: the JSON is cut short or damaged ({cause}). "
                "Download it again."
            ) from error


def _values(stream: TextIO, head: str) -> Iterator[Work]:
    """Each line, if the file has a value on each line; else each value as it streams past."""
    if re.match(r"\{.*\}[ \t]*\n", head):
        return map(msgspec.json.Decoder(Work, strict=False).decode, filter(str.strip, stream))

    def read(size: int) -> bytes:
        # ijson has no limit of its own, and its time grows with the square of the depth.
        text = stream.read(size).encode()
        if sum(map(text.count, b"[{")) - sum(map(text.count, b"]}")) > DEEPEST_JSON:
            raise RecursionError
        return text

    prefix = "item" if head.startswith("[") else ""
    values = ijson.items(SimpleNamespace(read=read), prefix, multiple_values=True, use_float=True)
    return (msgspec.convert(value, Work, strict=False) for value in values)


def _row(work: Work) -> tuple[object, ...]:
    """The values of `COLUMNS`."""
    authors, biblio = work.authorships or [], work.biblio or Biblio()
    institutions = [one for author in authors for one in author.institutions or []]
    names = (
        authors[0].author if authors else None,
        work.primary_location.source if work.primary_location else None,
        work.primary_topic.subfield if work.primary_topic else None,
    )
    first_author, journal, category = (named.display_name if named else None for named in names)
    numbers = (work.ids.pmid if work.ids else None, biblio.volume, biblio.first_page)
    return (
        *(work.id, work.doi, work.title or work.display_name, work.abstract, work.type),
        *(work.type_crossref, work.updated_date, first_author, journal),
        *(None if number is None else str(number) for number in numbers),
        *(work.publication_year, work.cited_by_count, work.referenced_works, [category]),
        [
            text
            for one in authors
            for text in one.raw_affiliation_strings or [one.raw_affiliation_string or None]
        ],
        [one.display_name for one in institutions],
        [code for one in authors for code in one.countries or []]
        + [one.country_code for one in institutions],
    )


def _abstracts(works: Sequence[Work]) -> pl.DataFrame:
    """Put the words of each inverted index back in their order."""
    indexes = [work.words() for work in works]
    positions = list(chain.from_iterable(index.values() for index in indexes))
    words = pl.DataFrame(
        {
            "record": np.repeat(np.arange(1, len(works) + 1), list(map(len, indexes))),
            "word": list(chain.from_iterable(indexes)),
        },
        schema={"record": pl.UInt32, "word": pl.String},
    )
    occurrences = np.repeat(np.arange(len(words)), list(map(len, positions)))
    return (
        words[occurrences]
        .with_columns(position=np.fromiter(chain.from_iterable(positions), np.int32))
        .sort("record", "position", "word")
        .group_by("record")
        .agg(rebuilt=pl.col("word").str.join(" "))
    )


def _headings(works: Sequence[Work]) -> pl.DataFrame:
    headings = [work.mesh or [] for work in works]
    text = pl.String
    return pl.DataFrame(
        list(map(msgspec.structs.astuple, chain.from_iterable(headings))),
        schema={"descriptor": text, "name": text, "subheading": text, "major": pl.Boolean},
        orient="row",
    ).with_columns(record=np.repeat(np.arange(1, len(works) + 1), list(map(len, headings))))
