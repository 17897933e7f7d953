"""Apply the user's renames and merges."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from scifields.errors import UserError


class Edits(NamedTuple):
    rows: Sequence[Mapping[str, Any]]
    file: str  # for messages

    @property
    def named(self) -> set[str]:
        return {row[key] for row in self.rows for key in ("field", "merge_into")} - {None}

    @property
    def labels(self) -> dict[str, str]:
        return {row["field"]: row["label"] for row in self.rows if row["label"]}

    def check(self, present: Collection[str], earlier: Collection[str]) -> None:
        """A field of earlier results may be gone, and then its edit lapses."""
        for row in self.rows:
            for field in filter(None, (row["field"], row["merge_into"])):
                if field not in present and field not in earlier:
                    self._refuse(
                        row,
                        f"there is no field {field}. Take the ids from fields/fields.csv. If they "
                        "are from other results, set fields.previous to that folder",
                    )

    def merge(self, members: pl.DataFrame) -> pl.DataFrame:
        """`members` has a column for each level. A merged field follows its new one upwards."""
        levels = members.columns
        level_of = {field: at for at, ids in enumerate(members) for field in ids.unique()}
        targets = self._final_targets(level_of)
        for at in reversed(range(len(levels))):
            field = pl.col(levels[at])
            if here := {old: new for old, new in targets.items() if level_of[old] == at}:
                lines = members.select(levels[: at + 1]).unique().drop_nulls()
                # A target that finer merges have emptied has no line, and takes nothing.
                here = {old: new for old, new in here.items() if new in lines[levels[at]]}
                members = members.with_columns(
                    field.replace(here)
                    .replace_strict(lines[levels[at]], line, default=None)
                    .alias(line.name)
                    for line in lines
                )
        return members

    def _final_targets(self, level_of: Mapping[str, int]) -> dict[str, str]:
        rows = [
            row
            for row in self.rows
            if row["merge_into"] not in (None, row["field"])
            and level_of.keys() >= {row["field"], row["merge_into"]}
        ]
        steps, targets = {row["field"]: row["merge_into"] for row in rows}, {}
        for row in rows:
            if level_of[row["field"]] != level_of[row["merge_into"]]:
                self._refuse(row, "only fields of one level can be merged. Choose another")
            chain = [row["field"]]
            while chain[-1] in steps:
                if steps[chain[-1]] in chain:
                    self._refuse(row, "these fields are merged in a circle. Leave one as it is")
                chain.append(steps[chain[-1]])
            targets[chain[0]] = chain[-1]
        return targets

    def _refuse(self, row: Mapping[str, Any], fault: str) -> None:
        raise UserError(f"{self.file}, row {row['row']}: {fault}.")
