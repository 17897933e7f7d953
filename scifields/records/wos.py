"""Web of Science exports: plain text, and tables that are tab-delimited or in Excel."""

import re
from collections.abc import Iterator
from functools import partial

import polars as pl

from scifields.parallel import threaded_map
from scifields.records.cleaning import (
    clean_abstract,
    clean_count,
    clean_date,
    clean_doi,
    clean_list,
    clean_number,
    clean_text,
    clean_year,
    document_type,
)
from scifields.records.files import Chunk, File, after_last
from scifields.records.schema import Batch, listed
from scifields.records.tables import Header, find_header, pick, read_table
from scifields.records.tagged import fields_by_record

# Our name, then the field's tag and its name in Excel. TC counts the Core Collection alone.
COLUMNS = {
    "wos": "ut ut_unique_wos_id ut_unique_id",
    "pmid": "pm pubmed_id",
    "doi": "di doi",
    "title": "ti article_title",
    "abstract": "ab abstract",
    "year": "py publication_year",
    "early_access": "ea early_access_date",
    "type": "dt document_type",
    "authors": "au authors",
    "journal": "so source_title",
    "journal_abbreviation": "j9 journal_abbreviation",
    "volume": "vl volume",
    "page": "bp start_page",
    "article_number": "ar article_number",
    "keywords": "de author_keywords",
    "categories": "wc wos_categories",
    "addresses": "c1 addresses",
    "reprint": "rp reprint_addresses",
    "institutions": "c3 affiliations",
    "citations": "tc times_cited_wos_core",
    "exported": "da date_of_export",
    "references": "cr cited_references",
}
TAGS = [spellings[:2].upper() for spellings in COLUMNS.values()]
ONE_A_LINE = ("AU", "C1", "RP", "CR")  # in the other fields a new line only wraps the text
CONTINUATION = "\x1f"


def recognise_text(file: File) -> bool:
    return (
        re.search(r"^(FN .*\nVR |PT [A-Z] *\n[A-Z][A-Z0-9] )", file.head, re.MULTILINE) is not None
    )


def read_text(file: File, threads: int = 1) -> Iterator[Batch]:
    chunks = file.chunks(lambda text: after_last(text, "\nER\n", "\nER \n"))
    return threaded_map(partial(_parse_text, file), chunks, threads)


def header_of(file: File) -> Header | None:
    def fits(names: set[str]) -> bool:
        return (
            {"pt", "ti"} <= names
            or {"ut", "ti"} <= names
            or {"article_title", "source_title"} <= names
        )

    return find_header(file, fits)


def read_rows(file: File, header: Header) -> Iterator[Batch]:
    # In the export's own files quotes are not special. A spreadsheet that saves one adds some.
    is_export = header.separator == "\t" and not file.head.startswith('"')
    for table in read_table(file, header, quoted=not is_export):
        cell = pl.col(pl.String)
        is_quoted = cell.str.contains(r'^"(?:[^"]|"")*"$') & is_export
        unquoted = cell.str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True)
        yield tables(
            pick(table, COLUMNS).with_columns(pl.when(is_quoted).then(unquoted).otherwise(cell))
        )


def tables(fields: pl.DataFrame) -> Batch:
    """From `COLUMNS` as text, in which lists are separated by semicolons."""
    # An address follows its authors: "[A; B] address" or, for reprints, "A (reprint author), ".
    own = pl.col("addresses").str.replace_all(r"\[[^\]]*\] *", "")
    reprint = (
        pl.col("reprint")
        .str.extract_all(r"author\),[^;]*")
        .list.join(";")
        .str.replace_all(r"author\),", "")
    )
    addresses = pl.coalesce(own, clean_text(reprint), "reprint").str.replace_all(r"\.(;|$)", "${1}")
    records = fields.lazy().with_columns(
        wos=pl.col("wos").str.to_uppercase().str.replace(r"^(?:ISI:)?([A-Z0-9]{15})$", "WOS:${1}"),
        pmid=clean_number(pl.col("pmid").str.strip_prefix("MEDLINE:")),
        doi=clean_doi(pl.col("doi")),
        abstract=clean_abstract(pl.col("abstract")),
        year=pl.coalesce(clean_year(pl.col("year")), clean_year(pl.col("early_access"))),
        type=document_type(pl.col("type")),
        first_author=pl.col("authors").str.extract(r"^[^;]+", 0),
        keywords=clean_list(pl.col("keywords")),
        categories=clean_list(pl.col("categories")),
        addresses=clean_list(addresses),
        institutions=clean_list(pl.col("institutions")),
        citations=clean_count(pl.col("citations")),
        exported=clean_date(pl.col("exported")),
        version=clean_date(pl.col("exported")).cast(pl.Int64),
    )
    # A DOI can hold a semicolon, but no space.
    references = listed(fields, wos_text=pl.col("references").str.split("; "))
    return Batch.of(records=records.collect(), references=references)


def _parse_text(file: File, chunk: Chunk) -> Batch:
    line, tag = pl.col("line"), pl.col("tag")
    lines = (
        pl.DataFrame({"line": chunk.text.replace("\n   ", CONTINUATION).split("\n")})
        .with_columns(tag=line.str.head(3).str.strip_chars_end(), value=line.str.slice(3))
        .with_columns(record=(tag == "PT").cum_sum())
    )
    # Each record that starts has to end before the next one does.
    is_open = (pl.col("record") != (tag == "ER").cum_sum()).shift(fill_value=False)
    broken = lines.select(((tag == "PT") & is_open).arg_true().first()).item()
    if broken is not None or lines["record"][-1] > (lines["tag"] == "ER").sum():
        before = lines["line"][:broken]
        wrapped = before.str.count_matches(CONTINUATION, literal=True).sum()
        raise file.cut_short(chunk.lines_before + len(before) + int(wrapped))

    fields = fields_by_record(lines.filter(pl.col("record") > 0), TAGS)
    joined = {
        tag.lower(): clean_text(
            pl.col(tag)
            .list.join(CONTINUATION)
            .str.replace_all(CONTINUATION, "; " if tag in ONE_A_LINE else " ", literal=True)
        )
        for tag in TAGS
    }
    return tables(pick(fields.lazy().select(**joined).collect(), COLUMNS))
