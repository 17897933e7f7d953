"""Web of Science exports: plain text, and tables that are tab-delimited or in Excel."""

import re
from collections.abc import Iterator
from functools import cache, partial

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
from scifields.records.tagged import NEXT_VALUE, fields_by_record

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
ONE_A_LINE = ("AU", "C1", "RP")  # in the other fields a new line only wraps the text


def recognise_text(file: File) -> bool:
    return (
        re.search(r"^(FN .*\nVR |PT [A-Z] *\n[A-Z][A-Z0-9] )", file.head, re.MULTILINE) is not None
    )


def read_text(file: File, threads: int = 1) -> Iterator[Batch]:
    chunks = file.chunks(lambda text: after_last(text, "\nER\n", "\nER \n"))
    return threaded_map(partial(_parse_text, file), chunks, threads)


def header_of(file: File) -> Header | None:
    def fits(names: set[str]) -> bool:
        has_tags = "ti" in names and bool({"pt", "ut"} & names)
        has_names = {"article_title", "source_title"} <= names
        return has_tags or (has_names and ("id" not in names or "ut_unique_wos_id" in names))

    return find_header(file, fits)


def read_rows(file: File, header: Header) -> Iterator[Batch]:
    # In the export's own files quotes are not special. A spreadsheet that saves one adds some.
    is_export = header.separator == "\t" and not file.head.startswith('"')
    for table in read_table(file, header, quoted=not is_export):
        cell = pl.col(pl.String)
        is_quoted = cell.str.contains(r'^"(?:[^"]|"")*"$') & is_export
        unquoted = cell.str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True)
        fields = pick(table, COLUMNS).with_columns(
            pl.when(is_quoted).then(unquoted).otherwise(cell)
        )
        # Tools that save the table again drop the space between references.
        yield tables(
            fields.with_columns(pl.col("references").str.replace_all(r";([^ 0-9])", "; ${1}"))
        )


def tables(fields: pl.DataFrame, between_references: str = "; ") -> Batch:
    """From `COLUMNS` as text, in which lists are separated by semicolons.

    A DOI can hold a semicolon too, but no space.
    """
    records = fields.lazy().with_columns(**_typed_fields()).collect()
    references = listed(fields, wos_text=pl.col("references").str.split(between_references))
    return Batch.of(records=records, references=references)


@cache  # downloads come in many small files
def _typed_fields() -> dict[str, pl.Expr]:
    # An address follows its authors: "[A; B] address" or, for reprints, "A (reprint author), ".
    own = pl.col("addresses").str.replace_all(r"\[[^\]]*\] *", "")
    reprint = (
        pl.col("reprint")
        .str.extract_all(r"author\),[^;]*")
        .list.join(";")
        .str.replace_all(r"author\),", "")
    )
    addresses = pl.coalesce(own, clean_text(reprint), "reprint").str.replace_all(r"\.(;|$)", "${1}")
    ut = pl.col("wos").str.to_uppercase()
    return {
        # A record from the MEDLINE collection has its PMID in place of an id of its own.
        "wos": pl.when(~ut.str.starts_with("MEDLINE:")).then(
            ut.str.replace(r"^(?:ISI:)?([A-Z0-9]{15})$", "WOS:${1}")
        ),
        "pmid": clean_number(
            pl.coalesce("pmid", ut.str.extract("^MEDLINE:.*", 0)).str.strip_prefix("MEDLINE:")
        ),
        "doi": clean_doi(pl.col("doi")),
        "abstract": clean_abstract(pl.col("abstract")),
        "year": pl.coalesce(clean_year(pl.col("year")), clean_year(pl.col("early_access"))),
        "type": document_type(pl.col("type")),
        "first_author": pl.col("authors").str.extract(r"^[^;]+", 0),
        "keywords": clean_list(pl.col("keywords")),
        "categories": clean_list(pl.col("categories")),
        "addresses": clean_list(addresses),
        "institutions": clean_list(pl.col("institutions")),
        "citations": clean_count(pl.col("citations")),
        "exported": clean_date(pl.col("exported")),
        "version": clean_date(pl.col("exported")).cast(pl.Int64),
    }


def _parse_text(file: File, chunk: Chunk) -> Batch:
    if chunk.is_last and "PT " not in chunk.text:
        return Batch.of()
    line, tag = pl.col("line"), pl.col("tag")
    unwrapped = pl.Series("line", [chunk.text]).str.replace_many({"\n   ": NEXT_VALUE})
    lines = (
        pl.LazyFrame(unwrapped.str.split("\n")[0].alias("line"))
        .with_columns(tag=line.str.head(3).str.strip_chars_end(), value=line.str.slice(3))
        .with_columns(record=(tag == "PT").cum_sum(), ended=(tag == "ER").cum_sum())
        .collect()
    )
    _refuse_unended(file, chunk, lines)
    fields = fields_by_record(lines, TAGS).lazy().select(_unwrapped_fields()).collect()
    return tables(pick(fields, COLUMNS), between_references=NEXT_VALUE)


@cache
def _unwrapped_fields() -> list[pl.Expr]:
    """As in a table, but for the references, which are most of the text and stay in lines."""
    joints = {name: "; " if name in ONE_A_LINE else " " for name in TAGS if name != "CR"}
    fields = (
        clean_text(pl.col(name).str.replace_many({NEXT_VALUE: joint}))
        for name, joint in joints.items()
    )
    return [field.name.to_lowercase() for field in (*fields, pl.col("CR"))]


def _refuse_unended(file: File, chunk: Chunk, lines: pl.DataFrame) -> None:
    """Each record that starts has to end before the next one does, and none ends twice."""
    open_records = lines["record"].cast(pl.Int64) - lines["ended"]
    if open_records[-1] != 0:
        before = lines["line"].filter(open_records.is_between(0, 1).cum_min())
        wrapped = before.str.count_matches(NEXT_VALUE, literal=True).sum()
        raise file.cut_short(chunk.lines_before + len(before) + int(wrapped))
