"""Work on a large corpus a range of ids at a time, so that memory holds only a part of it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

# Each part scans the stored records, so a huge corpus gets larger parts and not ever more.
PART_SIZE, MOST_PARTS = 100_000, 32


class Part(NamedTuple):
    records: pl.LazyFrame  # of all parts
    first: str
    next: str | None  # the first id of the next part

    def spans(self, column: str) -> pl.Expr:
        """Each text falls in one part, also if it is no record's id."""
        is_before_next = pl.lit(True) if self.next is None else pl.col(column) < self.next
        return (pl.col(column) >= self.first) & is_before_next

    def of(self, stored: pl.LazyFrame, *columns: str) -> pl.LazyFrame:
        """The rows of its records, with their `id` and these other columns."""
        spanned = self.records.filter(self.spans("id")).select("record", "id", *columns)
        own = spanned.collect(engine="streaming")
        # The range lets Polars skip whole files.
        near = stored.filter(pl.col("record").is_between(own["record"].min(), own["record"].max()))
        return near.join(own.lazy(), on="record")


def parts_of(records: pl.DataFrame) -> list[Part]:
    """All records of one `id` fall in one part."""
    ids = records["id"].unique().sort()
    firsts = ids.gather_every(max(PART_SIZE, len(ids) // MOST_PARTS + 1)).to_list()[1:]
    spans = zip(["", *firsts], [*firsts, None], strict=True)
    return [Part(records.lazy(), *span) for span in spans]


def write_parts(
    parts: Sequence[Part], make: Callable[[Part], pl.DataFrame], path: Path, row_group_size: int
) -> None:
    """Write one table, of what `make` gives for each part."""
    with TemporaryDirectory(dir=path.parent) as scratch:
        files = [Path(scratch, str(at)) for at in range(len(parts))]
        for part, file in zip(parts, files, strict=True):
            make(part).write_parquet(file, compression="lz4", row_group_size=row_group_size)
        pl.scan_parquet(files, glob=False).sink_parquet(
            path, compression_level=1, row_group_size=row_group_size
        )
