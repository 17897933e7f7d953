"""The user's list of records to leave out."""

from pathlib import Path

import polars as pl

from scifields.corpus.ids import KINDS, with_ids_of_names
from scifields.errors import UserError
from scifields.records.cleaning import clean_text
from scifields.records.files import File
from scifields.records.tables import find_header, pick, read_table

COLUMNS = {"name": "id ut ut_unique_wos_id eid doi", "pmid": "pmid pubmed_id"}


def read_exclusions(path: Path) -> pl.Series:
    """The ids in a table with a column such as id, pmid or doi, or in a list of one id a line."""
    file = File(path).contents()[0]
    names = {name for spellings in COLUMNS.values() for name in spellings.split()}
    header = find_header(file, lambda columns: bool(columns & names))
    if header:
        pmid = pl.col("pmid").str.replace("^[0-9]", "pmid:$0")
        parts = (
            pick(rows, COLUMNS).select(pl.coalesce("name", pmid))
            for rows in read_table(file, header)
        )
        ids = pl.concat([pl.DataFrame(schema={"name": pl.String}), *parts])
    elif file.encoding and not file.sheet:
        with file.open_text() as stream:
            ids = pl.DataFrame({"name": stream.read().split("\n")}).select(clean_text(pl.first()))
    else:
        raise UserError(f"{file} has no column id, pmid or doi. Add one above the ids to exclude.")
    return ids.to_series().drop_nulls().unique().sort()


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
