"""Write the corpus: a row for each work, its citations and headings, and what was dropped."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from scifields.corpus.links import KINDS, link_references
from scifields.corpus.merge import resolve
from scifields.errors import UserError
from scifields.records.store import FILE_STRIDE, scan
from scifields.results import write_csv

FIELDS = (
    *("pmid", "doi", "openalex", "title", "abstract", "year", "type", "citations"),
    *("medline", "machine_indexed"),
)


def write_corpus(
    shards: Sequence[Path], publications: Path, citations: Path, headings: Path, dropped: Path
) -> None:
    files = scan(shards, "files").collect()
    keys = scan(shards, "records").select("record", "deleted", "version", *KINDS).collect()
    records = resolve(
        keys.with_columns(number=pl.col("record") // FILE_STRIDE).join(files, "number")
    )
    holding = records.filter(pl.col("reason").is_null())
    if holding.is_empty():
        named = files["file"][0] if len(files) == 1 else f"Each of the {len(files)} input files"
        raise UserError(f"{named} holds no publication. Check the search, and export it again.")

    works = holding.lazy().select("record", "id", "source")
    _publications(scan(shards, "records"), works).sink_parquet(publications)
    link_references(scan(shards, "references"), holding).sort(pl.all()).sink_parquet(citations)
    _headings(scan(shards, "headings"), works).sink_parquet(headings)
    left_out = records.drop_nulls("reason").sort("record")
    write_csv(left_out.select("file", pl.col("record") % FILE_STRIDE, "id", "reason"), dropped)


def _publications(records: pl.LazyFrame, works: pl.LazyFrame) -> pl.LazyFrame:
    """Each field comes from the first source that has it."""
    return (
        records.join(works, on="record")
        .sort("id", "source")
        .group_by("id", maintain_order=True)
        .agg(pl.col(FIELDS).first(ignore_nulls=True))
        .with_columns(pl.col("pmid").cast(pl.String), openalex=pl.format("W{}", "openalex"))
    )


def _headings(headings: pl.LazyFrame, works: pl.LazyFrame) -> pl.LazyFrame:
    """A work's headings all come from the first source that has any."""
    indexed = works.join(headings.select("record").unique(), on="record")
    chosen = indexed.filter(pl.col("source") == pl.col("source").min().over("id"))
    return headings.join(chosen.select("record", "id"), on="record").drop("record")
