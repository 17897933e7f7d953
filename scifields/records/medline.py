"""MEDLINE text, which PubMed's "Save" and .nbib files hold. It has no references."""

import re
from collections.abc import Iterator

import polars as pl

from scifields.records.cleaning import clean_text
from scifields.records.files import Chunk, File
from scifields.records.pubmed import common_fields
from scifields.records.schema import Batch, listed
from scifields.records.tagged import NEXT_VALUE, fields_by_record

FIRST_VALUES = {
    **{"pmid": "PMID", "status": "STAT", "date": "DP", "title": "TI", "book": "BTI"},
    **{"abstract": "AB", "journal": "JT", "journal_abbreviation": "TA", "volume": "VI"},
    **{"pages": "PG", "full_name": "FAU", "short_name": "AU", "source": "SO"},
}
LISTS = ("AID", "LID", "PT", "OT", "AD", "MH")
# The text runs the labels of an abstract's parts into it; the XML keeps them apart.
LABEL = r"(^|[.?!)] )[A-Z]{3,}[A-Z ,/&()-]*: "
UNFINISHED = "the file seems to break off here, and may lack later records; export it again"


def recognise(file: File) -> bool:
    return re.search(r"^PMID- *\d", file.head[:2000], re.MULTILINE) is not None


def read(file: File, threads: int = 1) -> Iterator[Batch]:
    has_sources = False
    for chunk in file.chunks(lambda text: text.rfind("\nPMID-") + 1):
        fields = _fields(chunk)
        # The format has no end mark, but an article's last field is its source.
        is_unfinished = pl.coalesce("source", "book").is_null() & (chunk.is_last and has_sources)
        yield _tables(fields.with_columns(flaw=pl.when(is_unfinished).then(pl.lit(UNFINISHED))))
        has_sources |= fields["source"].count() > 0


def _fields(chunk: Chunk) -> pl.DataFrame:
    text = re.sub(r" *\n {2,}(?=\S)", " ", chunk.text.replace("\ufeff", ""))
    line = pl.col("line")
    lines = pl.DataFrame({"line": text.split("\n")}).select(
        record=line.str.starts_with("PMID-").cum_sum(),
        tag=line.str.head(4).str.strip_chars(),
        value=clean_text(line.str.slice(5)),
    )
    fields = fields_by_record(lines, [*FIRST_VALUES.values(), *LISTS]).select(
        pl.all().str.split(NEXT_VALUE)
    )
    firsts = {ours: pl.col(tag).list.first() for ours, tag in FIRST_VALUES.items()}
    return fields.with_columns(**firsts).with_row_index("record", offset=1)


def _tables(fields: pl.DataFrame) -> Batch:
    is_book = pl.col("book").is_not_null()
    records = fields.with_columns(
        doi=pl.col("AID").list.join("\n").str.extract(r"(.*) \[doi\]"),
        location=pl.col("LID").list.join("\n").str.extract(r"(.*) \[doi\]"),
        title=pl.coalesce("title", "book"),
        types=pl.when(is_book).then(pl.lit("book")).otherwise(pl.col("PT").list.join(";")),
    ).with_columns(
        **common_fields(),
        abstract=pl.col("abstract")
        .str.replace_all(LABEL, "${1}\n\n")
        .str.replace_all(" \n", "\n")
        .str.strip_chars(),
        first_author=pl.coalesce(
            "full_name", pl.col("short_name").str.replace(r" (\p{Lu}+)$", ", ${1}")
        ),
        keywords=pl.col("OT").list.eval(pl.element().str.strip_prefix("*")),
        addresses=pl.col("AD").list.unique(maintain_order=True),
    )
    part, is_descriptor = pl.col("part"), pl.col("heading").is_first_distinct()
    parts = listed(fields, part=pl.col("MH")).with_row_index("heading")
    headings = (
        parts.with_columns(part.str.split("/"))
        .explode("part", empty_as_null=False)
        .select(
            "record",
            name=pl.when(is_descriptor).then(part.str.strip_prefix("*")).forward_fill(),
            subheading=pl.when(~is_descriptor).then(part.str.strip_prefix("*")),
            major=part.str.starts_with("*"),
        )
    )
    return Batch.of(records=records, headings=headings)
