"""fields/hierarchy.parquet: all that a later run needs in order to continue the fields."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from scifields.clustering.labels import Labels
from scifields.corpus.ids import works_named
from scifields.errors import UserError
from scifields.fields.grouping import NONE
from scifields.fields.levels import Level
from scifields.layout import FORMAT_VERSION

KEY = "scifields"


class Stored(NamedTuple):
    # `id`, and for each level the field as published (`level_1`) and before edits (`found_1`).
    members: pl.DataFrame
    levels: list[Level]
    settings: dict[str, Any]  # those that decide the levels
    labels: dict[str, str]  # by field, before edits
    edits: list[dict[str, Any]]

    def save(self, path: Path) -> None:
        facts = self._asdict() | {"levels": [level._asdict() for level in self.levels]}
        del facts["members"]
        facts["format_version"] = FORMAT_VERSION
        self.members.write_parquet(path, metadata={KEY: json.dumps(facts)})

    @classmethod
    def load(cls, path: Path) -> Stored:
        try:
            with path.open("rb") as file:
                facts = json.loads(pl.read_parquet_metadata(file)[KEY])
            if (version := facts.pop("format_version")) <= FORMAT_VERSION:
                levels = [Level(**level) for level in facts.pop("levels")]
                return cls(pl.read_parquet(path, glob=False), levels, **facts)
        except (pl.exceptions.PolarsError, KeyError, ValueError) as error:
            raise UserError(
                f"{path} is damaged, or was saved by another program. Restore it from a copy."
            ) from error
        raise UserError(f"{path} has format {version}, from a later scifields. Upgrade this one.")

    def for_corpus(self, ids: pl.Series, corpus: pl.LazyFrame) -> pl.DataFrame:
        """`members`, with a row for each of today's `ids`. A new source can change a work's id."""
        members = self.members
        if len(lost := members["id"].filter(~members["id"].is_in(ids.implode()))):
            renamed = works_named(lost, corpus).drop_nulls()
            members = members.with_columns(pl.col("id").replace(renamed["name"], renamed["id"]))
        distinct = members.unique("id", keep="first", maintain_order=True)
        return ids.to_frame("id").join(distinct, "id", "left", maintain_order="left")


def numbered(fields: pl.Series) -> tuple[Labels, pl.Series]:
    """Each publication's field as a number, and the id that each number stands for."""
    ids = fields.drop_nulls().unique().sort()
    numbers = fields.cast(pl.Enum(ids)).to_physical().cast(pl.Int32).fill_null(NONE)
    return numbers.to_numpy(), ids


def write_start(previous: Path, ids: pl.Series, corpus: pl.LazyFrame, start: Path) -> None:
    """Give the clustering the earlier fields to start from, and their levels."""
    stored = Stored.load(previous)
    members = stored.for_corpus(ids, corpus)
    if members["found_1"].is_null().all():
        raise UserError(
            f"Setting fields.previous: none of the publications in {previous} is in this corpus. "
            "Name the results of an earlier run on this subject, or leave the setting out."
        )
    fields = [numbered(column)[0] for column in members.select("^found_.*$")]
    settings = json.dumps(stored.settings)
    np.savez(start, fields=fields, levels=np.array(stored.levels, float), settings=settings)
