"""iCite: the NIH Open Citation Collection, and the table of metadata."""

from collections.abc import Iterator

import polars as pl

from scifields.records.cleaning import clean_count, clean_doi, clean_number, clean_year
from scifields.records.files import File
from scifields.records.plain import refuse_unread
from scifields.records.schema import Batch, listed
from scifields.records.tables import Header, find_header, pick, read_table

COLUMNS = {
    "pmid": "pmid",
    "doi": "doi",
    "title": "title",
    "year": "year",
    "authors": "authors",
    "journal": "journal",
    "citations": "citation_count",
    "references": "references",
    "citers": "cited_by",
    "citer_years": "cited_by_years",  # not iCite's own: `scifields fetch` adds it
}


def collection_header_of(file: File) -> Header | None:
    return find_header(file, lambda names: {"citing", "referenced"} <= names)


def read_collection(file: File, header: Header) -> Iterator[Batch]:
    for table in read_table(file, header):
        pmids = {
            name: pl.col(name).cast(pl.Int64, strict=False) for name in ("citing", "referenced")
        }
        refuse_unread(file, table, pmids, "a PMID")
        yield Batch.of(
            links=table.select(citing_pmid=pmids["citing"], cited_pmid=pmids["referenced"])
        )


def metadata_header_of(file: File) -> Header | None:
    return find_header(
        file, lambda names: {"pmid", "cited_by", "references"} <= names and "id" not in names
    )


def read_metadata(file: File, header: Header) -> Iterator[Batch]:
    for table in read_table(file, header):
        records = pick(table, COLUMNS).with_columns(
            pl.col("references", "citers", "citer_years")
            .str.extract_all("[0-9]{1,18}")
            .cast(pl.List(pl.Int64)),
            pmid=clean_number(pl.col("pmid")),
            doi=clean_doi(pl.col("doi")),
            year=clean_year(pl.col("year")),
            first_author=pl.col("authors")
            .str.extract(r"^[^,]+", 0)
            .str.replace(r"^(.*) (\S+)$", "${2}, ${1}"),
            citations=clean_count(pl.col("citations")),
        )
        years = pl.col("citer_years").list.gather(
            pl.int_ranges(pl.col("citers").list.len()), null_on_oob=True
        )
        citers = listed(
            records.drop_nulls("citers").with_columns(pl.col("citer_years").fill_null([])),
            citing_pmid=pl.col("citers"),
            year=years,
        )
        links = citers.join(records.select("record", cited_pmid="pmid"), on="record")
        yield Batch.of(
            records=records,
            references=listed(records, pmid=pl.col("references")),
            links=links.with_columns(pl.col("year").replace(0, None)),
        )
