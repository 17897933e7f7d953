"""The user's list of records to leave out."""

from pathlib import Path

import polars as pl

from scifields.corpus.ids import KINDS, with_ids_of_names
from scifields.errors import UserError
from scifields.records.files import File
from scifields.records.tables import Header, find_header, pick, read_table

COLUMNS = {"name": "id ut ut_unique_wos_id eid doi", "pmid": "pmid pubmed_id"}


def read_exclusions(path: Path) -> pl.Series:
    """The ids in a table with a column such as id, pmid or doi, or in a list of one id a line."""
    file = File(path).contents()[0]
    names = {name for spellings in COLUMNS.values() for name in spellings.split()}
    header = find_header(file, lambda columns: bool(columns & names))
    if header is None and (file.sheet or file.encoding is None):
        raise UserError(f"{file} has no column id, pmid or doi. Add one above the ids to exclude.")
    pmid = (
        pl.when(pl.col("pmid").str.contains("^[0-9]"))
        .then("pmid:" + pl.col("pmid"))
        .otherwise("pmid")
    )
    parts = [
        pick(rows, COLUMNS).select(pl.coalesce("name", pmid)).to_series()
        for rows in ([] if file.is_empty else read_table(file, header or Header(-1, "\n", ["id"])))
    ]
    return pl.concat([pl.Series("name", [], pl.String), *parts]).drop_nulls().unique().sort()


def apply_exclusions(records: pl.DataFrame, names: pl.Series) -> tuple[pl.DataFrame, list[str]]:
    """Give every record of a listed work its `reason`. Also return the ids that fit no record."""
    wanted = with_ids_of_names(names.to_frame("name"), records).with_columns(id="name")
    hits = pl.concat(
        wanted.select("name", key=kind)
        .join(records.select(key=kind, work="id"), on="key")
        .select("name", "work")
        for kind in ("id", *KINDS)
    )
    is_listed = pl.col("id").is_in(hits["work"].implode())
    reason = pl.col("reason").fill_null(pl.when(is_listed).then(pl.lit("in the list to exclude")))
    return records.with_columns(reason), names.filter(
        ~names.is_in(hits["name"].implode())
    ).to_list()
