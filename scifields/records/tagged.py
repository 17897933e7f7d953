"""What MEDLINE text and Web of Science plain text share: lines that start with a tag."""

from collections.abc import Collection

import polars as pl


def fields_by_record(lines: pl.DataFrame, tags: Collection[str]) -> pl.DataFrame:
    """A row for each `record`, and for each `tag` a column with the list of its `value`s."""
    wanted = lines.filter(pl.col("tag").is_in(tags)).with_columns(pl.col("tag").cast(pl.Enum(tags)))
    by_tag = wanted.partition_by("tag", as_dict=True)
    table = lines.select(pl.col("record").unique(maintain_order=True))
    for tag in tags:
        values = (
            by_tag.get((tag,), wanted.clear()).group_by("record").agg(pl.col("value").alias(tag))
        )
        table = table.join(values, on="record", how="left", maintain_order="left")
    return table
