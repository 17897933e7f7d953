"""The three tables that every reader gives, and the one spelling of each kind of id."""

from typing import NamedTuple

import polars as pl

# `record` is the position of a record in its file, from 1.
RECORDS = pl.Schema(
    {
        "record": pl.UInt64,
        "deleted": pl.Boolean,  # an order to remove the earlier record with this id and version
        "version": pl.Int64,  # of two records with one id, the higher version holds
        "pmid": pl.Int64,
        "openalex": pl.Int64,
        "doi": pl.String,
        "title": pl.String,
        "abstract": pl.String,
        "year": pl.Int32,
        "type": pl.String,
        "citations": pl.Int32,
        "medline": pl.Boolean,
        "machine_indexed": pl.Boolean,
    }
)
REFERENCES = pl.Schema(
    {"record": pl.UInt64, "pmid": pl.Int64, "openalex": pl.Int64, "doi": pl.String}
)
# A row for each descriptor or descriptor-subheading pair.
HEADINGS = pl.Schema(
    {
        "record": pl.UInt64,
        "descriptor": pl.String,
        "name": pl.String,
        "subheading": pl.String,
        "major": pl.Boolean,
    }
)


class Batch(NamedTuple):
    """Consecutive records of one file."""

    records: pl.DataFrame
    references: pl.DataFrame
    headings: pl.DataFrame

    @classmethod
    def of(cls, *tables: pl.DataFrame) -> "Batch":
        """Fit a reader's tables to the schemas; a column that its format lacks is null."""
        return cls(*map(_conform, tables, (RECORDS, REFERENCES, HEADINGS)))

    def shifted(self, offset: int) -> "Batch":
        return Batch(*(table.with_columns(pl.col("record") + offset) for table in self))


def _conform(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    absent = {name: None for name in schema if name not in table.columns}
    return table.with_columns(**absent).select(schema.names()).cast(schema)


def clean_doi(text: pl.Expr) -> pl.Expr:
    """A DOI in lower case, with no URL prefix; null if the text holds none."""
    doi = text.str.to_lowercase().str.replace_all("%2f", "/", literal=True)
    return doi.str.extract(r"10\.[0-9][0-9.]*/[^ ]*[^ .,;]", 0)


def clean_number(text: pl.Expr) -> pl.Expr:
    """The number in a PMID or an OpenAlex id, bare or as a URL; null if the text is neither."""
    return text.str.extract(r"^(?:https?://.*/)?[Ww]?0*([1-9][0-9]{0,17})/?$").cast(pl.Int64)


def clean_text(text: pl.Expr) -> pl.Expr:
    """Text with plain spaces and none around it; null if nothing is left."""
    return text.str.replace_all("\u00a0", " ", literal=True).str.strip_chars().replace("", None)
