"""Gather the counts of all shards into one matrix of publications by terms."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from scifields.matrices import Matrix, from_entries


def scan_term_counts(folders: Iterable[Path]) -> pl.LazyFrame:
    """The rows (`publication`, `term`, `count`) of all shards."""
    parts = [part for folder in folders for part in sorted(folder.glob("*.parquet"))]
    return pl.scan_parquet(parts, glob=False)


def count_matrix(terms: pl.LazyFrame, publications: int) -> Matrix:
    """Terms are in alphabetical order, so that sums over them are always in one order."""
    vocabulary = terms.select("term").unique().sort("term").collect(engine="streaming")
    entries = terms.join(vocabulary.with_row_index("column").lazy(), on="term")
    table = entries.select("publication", "column", "count").collect(engine="streaming")
    rows, columns, counts = table.get_columns()
    return from_entries(rows, columns, counts, (publications, len(vocabulary)))
