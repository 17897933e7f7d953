"""Read the user's table of fields to rename or merge."""

from pathlib import Path
from typing import Any

import polars as pl

from scifields.errors import UserError
from scifields.records.files import File
from scifields.records.tables import ROW, pick, read_whole_table, unguarded

COLUMNS = {"field": "field", "label": "new_label new_name label name", "merge_into": "merge_into"}


def read_edits(path: Path) -> list[dict[str, Any]]:
    """For each field that is edited: `field, label, merge_into`, and the `row` that says so."""
    edits = set(" ".join(list(COLUMNS.values())[1:]).split())
    file, rows = read_whole_table(
        path,
        lambda names: "field" in names and bool(names & edits),
        "the column field, and label or merge_into",
    )
    return _checked(file, pick(rows, COLUMNS))


def _checked(file: File, rows: pl.DataFrame) -> list[dict[str, Any]]:
    edits = rows.select(
        pl.col("field", "merge_into").str.to_lowercase().str.replace("^l", "L"),
        unguarded(pl.col("label").str.replace_all(r"\s+", " ")),
        row=ROW,
    ).filter(pl.any_horizontal(pl.col("label", "merge_into").is_not_null()))
    edits = edits.unique(list(COLUMNS), keep="first", maintain_order=True)
    faults = {
        "the field is missing. Fill in its id, from fields.csv": pl.col("field").is_null(),
        "an earlier row edits this field too. Keep one": ~pl.col("field").is_first_distinct(),
    }
    for fault, is_faulty in faults.items():
        for row in edits.filter(is_faulty)["row"]:
            raise UserError(f"{file}, row {row}: {fault}.")
    return edits.to_dicts()
