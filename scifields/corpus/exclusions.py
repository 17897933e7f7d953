"""The user's list of records to leave out."""

from pathlib import Path

import polars as pl

from scifields.corpus.ids import KINDS, with_ids_of_names
from scifields.errors import UserError
from scifields.records.cleaning import clean_text
from scifields.records.files import File
from scifields.records.tables import ROW, find_header, pick, read_table

# With the exports' own names, so that an export can serve as the list.
COLUMNS = {
    "source_id": "ut ut_unique_wos_id eid",
    "pmid": "pmid pubmed_id pm",
    "doi": "doi di",
    "id": "id",
}
ENTRIES = pl.Schema({ROW: pl.UInt32, "name": pl.String, "is_exact": pl.Boolean})


def read_exclusions(path: Path) -> pl.DataFrame:
    """The `ENTRIES` of a table with a column such as id, pmid or doi, or of one id a line."""
    file = File(path).contents()[0]
    names = {name for spellings in COLUMNS.values() for name in spellings.split()}
    if header := find_header(file, lambda columns: bool(columns & names)):
        # Beside a column of real ids, a number under `id` is the row's and no PMID.
        is_exact = (pl.col("variable") == "id") & (len(names & set(header.columns)) > 1)
        parts = [
            pick(rows, COLUMNS)
            .with_columns(pl.col("pmid").str.replace("^[0-9]", "pmid:$0"))
            .unpivot(list(COLUMNS), index=ROW, value_name="name")
            .select(ROW, "name", is_exact=is_exact & pl.col("name").str.contains("^[0-9]+$"))
            for rows in read_table(file, header)
        ]
    elif file.encoding and not file.sheet:
        with file.open_text() as stream:
            lines = pl.DataFrame({"name": stream.read().split("\n")}).with_row_index(ROW)
        parts = [lines.with_columns(clean_text(pl.col("name")), is_exact=False)]
    else:
        raise UserError(f"{file} has no column id, pmid or doi. Add one above the ids to exclude.")
    return pl.concat([ENTRIES.to_frame(), *(part.cast(ENTRIES) for part in parts)]).drop_nulls(
        "name"
    )


def apply_exclusions(
    records: pl.DataFrame, entries: pl.DataFrame
) -> tuple[pl.DataFrame, list[str]]:
    """Give every record of a listed work its `reason`. Also name the rows that fit no record."""
    wanted = with_ids_of_names(entries, records).with_columns(
        id="name", pmid=pl.when(~pl.col("is_exact")).then("pmid")
    )
    hits = pl.concat(
        wanted.select(ROW, key=kind).join(records.select(key=kind, work="id"), on="key").drop("key")
        for kind in ("id", *KINDS)
    )
    is_listed = pl.col("id").is_in(hits["work"].implode())
    reason = pl.col("reason").fill_null(pl.when(is_listed).then(pl.lit("in the list to exclude")))
    unmatched = entries.join(hits, on=ROW, how="anti").unique(ROW, keep="first").sort(ROW)
    return records.with_columns(reason), unmatched["name"].to_list()
