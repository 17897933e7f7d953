"""OpenAlex works in CSV, where lists are separated by |."""

import re
from collections.abc import Iterator

import polars as pl

from scifields.records import openalex
from scifields.records.cleaning import clean_count, clean_list, clean_year
from scifields.records.files import File
from scifields.records.schema import Batch, listed
from scifields.records.tables import Header, find_header, pick, read_table

COLUMNS = {
    "openalex": "id",
    "pmid": "ids_pmid",
    "doi": "doi",
    "title": "title display_name",
    "abstract": "abstract",
    "year": "publication_year",
    "type": "type",
    "type_crossref": "type_crossref",
    "first_author": "authorships_author_display_name authorships_raw_author_name",
    "journal": "primary_location_source_display_name",
    "volume": "biblio_volume",
    "page": "biblio_first_page",
    "categories": "primary_topic_subfield_display_name",
    "addresses": "authorships_raw_affiliation_strings",
    "institutions": "authorships_institutions_display_name",
    "nested_institutions": "authorships_institutions",
    "countries": "authorships_countries",
    "citations": "cited_by_count",
    "updated": "updated_date",
    "references": "referenced_works",
    "descriptor": "mesh_descriptor_ui",
    "name": "mesh_descriptor_name",
    "subheading": "mesh_qualifier_name",
    "major": "mesh_is_major_topic",
}
NESTED_NAME = r"""'display_name': (?:'[^']*'|"[^"]*")"""


def header_of(file: File) -> Header | None:
    marks = {"display_name", "publication_year", "cited_by_count"}
    if file.head and not re.search(r"\bW[0-9]+\b", file.head):  # a table with ids of its own
        return None
    return find_header(file, lambda names: "id" in names and len(marks & names) >= 2)


def read_rows(file: File, header: Header) -> Iterator[Batch]:
    for table in read_table(file, header):
        fields = pick(table, COLUMNS)
        # Older exports have each institution as a Python dictionary.
        nested = pl.col("nested_institutions").str.extract_all(NESTED_NAME)
        names = nested.list.eval(pl.element().str.slice(len("'display_name': '")).str.head(-1))
        works = fields.with_columns(
            clean_list(pl.col("categories"), "|"),
            clean_list(pl.col("addresses"), "|"),
            clean_list(pl.col("countries"), "|"),
            institutions=clean_list(pl.coalesce("institutions", names.list.join("|")), "|"),
            first_author=pl.col("first_author").str.extract(r"^[^|]+", 0),
            year=clean_year(pl.col("year")),
            citations=clean_count(pl.col("citations")),
            references=pl.col("references").str.split("|"),
        )
        yield openalex.tables(works, _headings(fields))


def _headings(fields: pl.DataFrame) -> pl.DataFrame:
    place = pl.int_ranges(pl.col("descriptor").str.count_matches("|", literal=True) + 1)
    cells = {
        name: pl.col(name).fill_null("").str.split("|").list.gather(place, null_on_oob=True)
        for name in ("descriptor", "name", "subheading", "major")
    }
    return listed(fields.drop_nulls("descriptor"), **cells).with_columns(
        pl.col("subheading").replace("None", None),
        major=pl.col("major").str.to_lowercase() == "true",
    )
