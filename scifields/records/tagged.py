"""What MEDLINE text and Web of Science plain text share: lines that start with a tag."""

from collections.abc import Sequence

import numpy as np
import polars as pl

NEXT_VALUE = "\x1f"


def fields_by_record(lines: pl.DataFrame, tags: Sequence[str]) -> pl.DataFrame:
    """From `record` (counted from 1), `tag` and `value`: a row for each record, and a column for
    each tag. The values of a repeated tag are joined by `NEXT_VALUE`.
    """
    column = pl.col("tag").cast(pl.Enum(tags), strict=False).to_physical()
    cells = lines.lazy().select(
        "value", cell=(pl.col("record").cast(pl.Int64) - 1) * len(tags) + column
    )
    values = cells.filter(pl.col("cell") >= 0).collect()
    if values["cell"].is_duplicated().any():
        values = values.group_by("cell").agg(pl.col("value").str.join(NEXT_VALUE))
    # A record that lacks a tag points past the values, at an added null.
    places = np.full((lines["record"][-1], len(tags)), len(values))
    places.flat[values["cell"].to_numpy()] = np.arange(len(values))
    gathered = values["value"].extend_constant(None, 1).gather(places.T.ravel())
    count = len(places)
    return pl.DataFrame({tag: gathered.slice(at * count, count) for at, tag in enumerate(tags)})
