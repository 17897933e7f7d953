"""Scopus CSV, old and new."""

from collections.abc import Iterator

import polars as pl

from scifields.records.cleaning import (
    clean_abstract,
    clean_count,
    clean_doi,
    clean_list,
    clean_number,
    clean_year,
    document_type,
    without_markup,
)
from scifields.records.files import File
from scifields.records.schema import Batch, listed
from scifields.records.tables import Header, find_header, pick, read_table

COLUMNS = {
    "scopus": "eid link",
    "pmid": "pubmed_id",
    "doi": "doi",
    "title": "title",
    "abstract": "abstract",
    "year": "year",
    "type": "document_type",
    "authors": "authors",
    "journal": "source_title",
    "volume": "volume",
    "page": "page_start",
    "article_number": "art_no",
    "keywords": "author_keywords",
    "addresses": "affiliations",
    "citations": "cited_by",
    "references": "references",
}
EXCEL_CELL_LIMITS = (32_750, 32_767)  # some versions cut a few characters before the limit
CUT_BY_EXCEL = "references cut short by a spreadsheet; use the export as it was downloaded"

INITIALS = r"(?:\p{Lu}\p{Ll}?[.-] ?-?)*\p{Lu}{1,3}\p{Ll}?\.(?:,? (?:Jr|Sr|II+)\.?)?"
NAME_WITH_INITIALS = rf"[^,;()0-9:]{{1,40}}?,? {INITIALS}"
FULL_NAME = r"(?:[^\s,;()0-9:]+ ){0,2}[^\s,;()0-9:]+, (?:[^\s,;()0-9:]+ ){0,3}[^\s,;()0-9:]+"
YEAR = r"\(((?:1[5-9]|20)[0-9]{2})[a-z]?\)"


def header_of(file: File) -> Header | None:
    def fits(names: set[str]) -> bool:
        marks = {"eid", "source_title", "cited_by", "document_type", "author_s_id"}
        is_alike = "id" not in names and len(marks & names) >= 2
        return "title" in names and ("eid" in names or is_alike)

    return find_header(file, fits)


def read_rows(file: File, header: Header) -> Iterator[Batch]:
    # In old exports a blank count means zero.
    no_citations = pl.lit("0" if "cited_by" in header.columns else None, pl.String)
    for table in read_table(file, header):
        fields = pick(table, COLUMNS)
        first_author = pl.col("authors").str.extract(rf"^{NAME_WITH_INITIALS}|^[^;\[]+", 0)
        length = pl.col("references").str.len_chars()
        records = fields.with_columns(
            scopus=pl.col("scopus").str.extract(r"2-s2\.0-[0-9]+", 0),
            pmid=clean_number(pl.col("pmid")),
            doi=clean_doi(pl.col("doi")),
            title=without_markup(pl.col("title")),
            abstract=clean_abstract(without_markup(pl.col("abstract"))),
            year=clean_year(pl.col("year")),
            type=document_type(pl.col("type")),
            first_author=first_author.str.replace(rf",? ({INITIALS})$", ", ${1}"),
            keywords=clean_list(pl.col("keywords")),
            addresses=clean_list(pl.col("addresses")),
            citations=clean_count(pl.col("citations").fill_null(no_citations)),
            references_cut=length.is_between(*EXCEL_CELL_LIMITS)
            & ~pl.col("references").str.ends_with(")"),
        ).with_columns(flaw=pl.when("references_cut").then(pl.lit(CUT_BY_EXCEL)))
        yield Batch.of(records=records, references=_references(records))


def _references(records: pl.DataFrame) -> pl.DataFrame:
    """Semicolons part references, but also the authors of one, and stand in titles."""
    text = pl.col("references")
    whole = pl.when("references_cut").then(text.str.replace(r";[^;]*$", "")).otherwise(text)
    piece = pl.col("piece")
    pieces = listed(records, piece=whole.str.split("; ")).with_columns(piece.str.strip_chars("; "))
    is_name = piece.str.contains(rf"^(?:{NAME_WITH_INITIALS}|{FULL_NAME})$")
    starts_with_name = piece.str.contains(rf"^(?:{NAME_WITH_INITIALS}|{FULL_NAME})(?:,|$)")
    is_finished = piece.str.contains(f"{YEAR}|^undefined$")
    starts = (
        is_finished.shift(fill_value=True)
        | (starts_with_name & ~is_name.shift(fill_value=False))
        | pl.col("record").is_first_distinct()
    )
    return (
        pieces.group_by(starts.cum_sum().alias("reference"), maintain_order=True)
        .agg(pl.col("record").first(), scopus_text=piece.str.join("; "))
        .filter(pl.col("scopus_text") != "")
    )
