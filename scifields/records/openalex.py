"""OpenAlex works in JSON: API pages, arrays, JSON Lines and snapshot parts."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, TextIO

import ijson
import msgspec
import numpy as np
import polars as pl

from scifields.errors import UserError
from scifields.records.files import head_of, open_text
from scifields.records.schema import Batch, clean_doi, clean_number, clean_text

BATCH_SIZE = 2_000
# Older dumps have Crossref's names.
TYPES = {
    **dict.fromkeys(["article", "journal-article", "data-paper", "software-paper"], "article"),
    **dict.fromkeys(["conference-paper", "proceedings-article"], "conference paper"),
    **dict.fromkeys(["book", "book-chapter", "book-part", "edited-book", "monograph"], "book"),
    **dict.fromkeys(["preprint", "posted-content"], "preprint"),
    **{name: name for name in ["review", "editorial", "letter", "erratum", "retraction"]},
}
# Titles and abstracts keep their publishers' formatting tags.
BLOCK_TAG = r"(?i)</?(?:\w+:)?(?:p|br|h[1-6]|title|sec|AbstractText)(?: \w+=[^<>]*| ?/)?>"
INLINE_TAG = r"(?i)</?(?:i|b|u|em|strong|su[bp]|scp?|italic|bold|\w+:[a-z-]+)(?: [\w:]+=[^<>]*)?>"
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": " "}

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
InvertedIndex = dict[str, list[Count]]


class Heading(msgspec.Struct):
    descriptor_ui: str | None = None
    descriptor_name: str | None = None
    qualifier_name: str | None = None
    is_major_topic: bool | None = None


class Ids(msgspec.Struct):
    pmid: str | int | None = None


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
    cited_by_count: Count | None = None
    updated_date: str | None = None
    referenced_works: list[str] | None = None
    mesh: list[Heading] | None = None
    results: "list[Work] | None" = None

    def __post_init__(self) -> None:
        self.words()

    def words(self) -> InvertedIndex:
        """The positions of each word of the abstract. Some snapshots hold them as JSON text."""
        if isinstance(index := self.abstract_inverted_index, str):
            index = msgspec.json.decode(index, type=WrappedIndex).inverted_index
            self.abstract_inverted_index = index
        return index or {}


def recognise(head: str) -> bool:
    marks = r'openalex\.org\\?/W|"db_response_time_ms"'
    return head.startswith(("{", "[")) and re.search(marks, head) is not None


def read(path: Path, threads: int = 1) -> Iterator[Batch]:
    works = _works(path)
    while batch := list(islice(works, BATCH_SIZE)):
        yield _tables(batch)


def _works(path: Path) -> Iterator[Work]:
    count = 0
    with open_text(path) as stream:
        try:
            for value in _values(stream, head_of(path)):
                for work in [value] if value.results is None else value.results:
                    count += 1
                    yield work
        except msgspec.ValidationError as error:
            raise UserError(
                f"{path}, record {count + 1}: not an OpenAlex work ({error}). Download it again."
            ) from error
        except (msgspec.DecodeError, ijson.JSONError) as error:
            cause = str(error).splitlines()[0]
            raise UserError(
                f"{path}, record {count + 1}: the JSON is cut short or damaged ({cause}). "
                "Download it again."
            ) from error


def _values(stream: TextIO, head: str) -> Iterator[Work]:
    """Each line, if the file has a value on each line; else each value as it streams past."""
    if re.match(r"\{.*\}[ \t]*\n", head):
        return map(msgspec.json.Decoder(Work, strict=False).decode, filter(str.strip, stream))
    utf8 = SimpleNamespace(read=lambda size: stream.read(size).encode())
    prefix = "item" if head.startswith("[") else ""
    values = ijson.items(utf8, prefix, multiple_values=True, use_float=True)
    return (msgspec.convert(value, Work, strict=False) for value in values)


def _tables(works: list[Work]) -> Batch:
    text, texts = pl.String, pl.List(pl.String)
    table = pl.DataFrame(
        [
            pl.Series("openalex", [work.id for work in works], text),
            pl.Series("pmid", [work.ids and str(work.ids.pmid) for work in works], text),
            pl.Series("doi", [work.doi for work in works], text),
            pl.Series("title", [work.title or work.display_name for work in works], text),
            pl.Series("abstract", [work.abstract for work in works], text),
            pl.Series("year", [work.publication_year for work in works], pl.Int32),
            pl.Series("type", [work.type for work in works], text),
            pl.Series("citations", [work.cited_by_count for work in works], pl.Int32),
            pl.Series("updated", [work.updated_date for work in works], text),
            pl.Series("references", [work.referenced_works for work in works], texts),
        ]
    ).with_row_index("record", offset=1)
    digits_of_update = pl.col("updated").str.replace_all(r"[^0-9]", "").str.pad_end(14, "0")
    records = table.join(_abstracts(works), on="record", how="left", maintain_order="left")
    records = records.with_columns(
        deleted=False,
        version=digits_of_update.str.head(14).cast(pl.Int64).fill_null(0),
        openalex=clean_number(pl.col("openalex")),
        pmid=clean_number(pl.col("pmid")),
        doi=clean_doi(pl.col("doi")),
        title=_plain(pl.col("title")),
        abstract=_plain(pl.coalesce("rebuilt", "abstract")),
        type=pl.col("type").replace_strict(TYPES, default="other"),
    )
    references = table.select("record", openalex="references").explode("openalex")
    references = references.with_columns(clean_number(pl.col("openalex"))).drop_nulls()
    return Batch.of(records, references, _headings(works))


def _plain(text: pl.Expr) -> pl.Expr:
    text = text.str.replace_many(ENTITIES).str.replace_all(INLINE_TAG, "")
    return clean_text(text.str.replace_all(rf"(?: *{BLOCK_TAG} *)+", "\n\n"))


def _abstracts(works: list[Work]) -> pl.DataFrame:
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


def _headings(works: list[Work]) -> pl.DataFrame:
    headings = [work.mesh or [] for work in works]
    text = pl.String
    return (
        pl.DataFrame(
            list(map(msgspec.structs.astuple, chain.from_iterable(headings))),
            schema={"descriptor": text, "name": text, "subheading": text, "major": pl.Boolean},
            orient="row",
        )
        .with_columns(
            record=np.repeat(np.arange(1, len(works) + 1), list(map(len, headings))),
            subheading=clean_text(pl.col("subheading")),
            major=pl.col("major").fill_null(False),
        )
        .drop_nulls("descriptor")
    )
