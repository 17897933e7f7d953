"""The tables that every reader gives."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

TEXTS = pl.List(pl.String)

# `record` is the position of a record in its file, from 1.
RECORDS = {
    "deleted": pl.Boolean,  # an order to remove the earlier record with this id and version
    "version": pl.Int64,  # of two records with one id, the higher version is the newer
    "table": pl.String,  # the id in a plain table
    "wos": pl.String,
    "pmid": pl.Int64,
    "scopus": pl.String,
    "openalex": pl.Int64,
    "doi": pl.String,
    "title": pl.String,
    "abstract": pl.String,
    "year": pl.Int32,
    "type": pl.String,
    "first_author": pl.String,  # surname first, then a comma
    "journal": pl.String,
    "journal_abbreviation": pl.String,
    "volume": pl.String,
    "page": pl.String,  # the first
    "article_number": pl.String,
    "keywords": TEXTS,  # the authors' own
    "categories": TEXTS,
    "addresses": TEXTS,
    "institutions": TEXTS,
    "countries": TEXTS,
    "citations": pl.Int32,
    "exported": pl.Date,
    "medline": pl.Boolean,
    "machine_indexed": pl.Boolean,
    "flaw": pl.String,  # what the account of the input should say of this record
}
# A reference has ids, or is a `name` that may be an id of any kind, or is a database's own text.
REFERENCES = {
    "pmid": pl.Int64,
    "openalex": pl.Int64,
    "doi": pl.String,
    "name": pl.String,
    "wos_text": pl.String,
    "scopus_text": pl.String,
}
# A row for each descriptor or descriptor-subheading pair. MEDLINE text has no UIs.
HEADINGS = {
    "descriptor": pl.String,
    "name": pl.String,
    "subheading": pl.String,
    "major": pl.Boolean,
}
# The columns of a plain table that are the user's own.
ATTRIBUTES = {"column": pl.String, "value": pl.String}
# Citations that stand apart from records. Each end is a PMID or a name, as in a reference.
LINKS = {
    "citing_pmid": pl.Int64,
    "cited_pmid": pl.Int64,
    "citing_name": pl.String,
    "cited_name": pl.String,
    "year": pl.Int32,  # of the citing work
}
SCHEMAS: list[Mapping[str, Any]] = [RECORDS, REFERENCES, HEADINGS, ATTRIBUTES, LINKS]
EMPTY_TABLES = [pl.DataFrame(schema={"record": pl.UInt64, **columns}) for columns in SCHEMAS]


class Batch(NamedTuple):
    """Consecutive records of one file."""

    records: pl.DataFrame
    references: pl.DataFrame
    headings: pl.DataFrame
    attributes: pl.DataFrame
    links: pl.DataFrame

    @classmethod
    def of(cls, **tables: pl.DataFrame) -> Batch:
        """Fit a reader's tables to the schemas. What its format lacks is empty or null."""
        return cls(*map(_conform, map(tables.get, cls._fields), EMPTY_TABLES, strict=True))

    def shifted(self, offset: int) -> Batch:
        return Batch(*(table.with_columns(pl.col("record") + offset) for table in self))


def listed(table: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    """A row (`record` and the columns) for each item of lists that are equally long."""
    return table.select("record", **columns).explode(
        *columns, empty_as_null=False, keep_nulls=False
    )


def _conform(table: pl.DataFrame | None, empty: pl.DataFrame) -> pl.DataFrame:
    if table is None:
        return empty
    given = table.to_dict()
    columns = (
        given[like.name] if like.name in given else like.extend_constant(None, len(table))
        for like in empty
    )
    return pl.DataFrame(
        [column.cast(dtype) for column, dtype in zip(columns, empty.dtypes, strict=True)]
    )
