"""The ids of works: text that names a database and the work's id there."""

import polars as pl

# From the kind that tells works apart most surely.
PREFIXES = {"pmid": "pmid:", "openalex": "openalex:W", "doi": "doi:"}


def work_id(kind: str) -> pl.Expr:
    """The id made from the column of this kind; null where that is null."""
    return pl.lit(PREFIXES[kind]) + pl.col(kind).cast(pl.String)
