"""PubMed XML: baseline, update and efetch files."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from scifields.errors import UserError
from scifields.parallel import threaded_map
from scifields.records.cleaning import (
    clean_doi,
    clean_list,
    clean_number,
    clean_text,
    clean_year,
    document_type,
)
from scifields.records.files import Chunk, File, after_last
from scifields.records.flat_xml import PARAGRAPH, flatten, parse_records
from scifields.records.schema import Batch

STYLESHEET = Path(__file__).with_suffix(".xsl")
CLOSED = re.compile(r"</PubmedArticleSet\s*>\s*$|<PubmedArticleSet\s*/>")
RECORD_CELLS = (
    *("kind", "pmid", "version", "status", "indexing", "doi", "location", "date", "title"),
    *("first_author", "journal", "journal_abbreviation", "volume", "pages"),
    *("types", "keywords", "addresses", "abstract"),
)


def recognise(file: File) -> bool:
    return file.head.startswith("<") and "<PubmedArticleSet" in file.head


def read(file: File, threads: int = 1) -> Iterator[Batch]:
    chunks = file.chunks(lambda text: after_last(text, "</PubmedArticle>", "</PubmedBookArticle>"))
    return threaded_map(partial(_parse, file), chunks, threads)


def common_fields() -> dict[str, pl.Expr]:
    """From the cells that XML and MEDLINE text have in common."""
    return {
        "pmid": clean_number(pl.col("pmid")),
        "doi": pl.coalesce(clean_doi(pl.col("doi")), clean_doi(pl.col("location"))),
        "title": clean_text(pl.col("title")).replace("[Not Available].", None),
        "year": clean_year(pl.col("date")),
        "type": document_type(pl.col("types")),
        "page": pl.col("pages").str.extract(r"^[^-,; ]+", 0),
        "medline": pl.col("status").eq_missing("MEDLINE"),
    }


def _parse(file: File, chunk: Chunk) -> Batch:
    tree = parse_records(file, chunk, "PubmedArticleSet")
    if (fault := next(tree.iterchildren("ERROR", "eFetchResult"), None)) is not None:
        raise UserError(
            f"{file}, line {chunk.lines_before + (fault.sourceline or 1)}: PubMed sent an error "
            "in place of some records. Download it again."
        )
    if chunk.is_last and not CLOSED.search(re.sub("<!--.*?-->", "", chunk.text)):
        raise file.cut_short(chunk.lines_before + chunk.text.count("\n") + 1)
    return _tables(flatten(tree, STYLESHEET, RECORD_CELLS))


def _tables(lines: pl.DataFrame) -> Batch:
    kind = pl.col("kind")
    is_record = kind.is_in(["PubmedArticle", "PubmedBookArticle", "DeleteCitation"])
    lines = lines.with_columns(record=is_record.cum_sum())
    records = (
        lines.lazy()
        .filter(is_record)
        .with_columns(
            **common_fields(),
            deleted=kind == "DeleteCitation",
            version=pl.col("version").cast(pl.Int64, strict=False).fill_null(1),
            abstract=clean_text(pl.col("abstract").str.replace_all(PARAGRAPH, "\n\n")),
            first_author=clean_text(pl.col("first_author").str.strip_chars(", ")),
            keywords=clean_list(pl.col("keywords"), PARAGRAPH),
            addresses=clean_list(pl.col("addresses"), PARAGRAPH),
            machine_indexed=pl.col("indexing").is_in(["Automated", "Curated"]).fill_null(False),
        )
        .with_columns(
            type=pl.when(kind == "PubmedBookArticle").then(pl.lit("book")).otherwise("type")
        )
    )
    # The other kinds of line have at most three cells after the kind.
    lines = lines.select(pl.nth(0, 1, 2, 3), "record")
    references = lines.filter(kind == "Reference").select(
        "record", pmid=clean_number(pl.nth(1)), doi=clean_doi(pl.nth(2))
    )
    is_descriptor = kind == "DescriptorName"
    headings = lines.filter(is_descriptor | (kind == "QualifierName")).select(
        "record",
        descriptor=pl.when(is_descriptor)
        .then(pl.nth(1).fill_null(""))
        .forward_fill()
        .replace("", None),
        name=pl.when(is_descriptor).then(pl.nth(3)).forward_fill(),
        subheading=pl.when(~is_descriptor).then(pl.nth(3)),
        major=pl.nth(2).eq_missing("Y"),
    )
    return Batch.of(records=records.collect(), references=references, headings=headings)
