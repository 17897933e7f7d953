"""The ids of fields: carried on from earlier results, or else made from their publications."""

from collections.abc import Collection

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.clustering.labels import Labels
from scifields.fields.cohesion import overlaps
from scifields.fields.stored import numbered

SHORTEST, LONGEST = 4, 16  # hexadecimal digits


def field_ids(
    level: int,
    fields: Labels,
    hashes: NDArray[np.uint64],
    earlier: pl.Series | None,
    taken: Collection[str],
) -> pl.Series:
    """Each publication's field at one level. `hashes` are of the publications' ids.

    Other fields get other ids, so a user's edit can never fall on a field that was not meant.
    """
    sums = np.zeros(fields.max() + 2, np.uint64)
    np.add.at(sums, fields, hashes)
    for digits in range(SHORTEST, LONGEST + 1):
        ids = [f"L{level}-{total:016x}"[: digits - LONGEST or None] for total in sums[:-1].tolist()]
        if len(set(ids).difference(taken)) == len(ids):
            break
    named = pl.Series([*ids, None], dtype=pl.String)
    if earlier is not None:
        named.scatter(*_continued(fields, earlier))
    return named.gather(fields)


def _continued(fields: Labels, earlier: pl.Series) -> tuple[NDArray[np.int32], pl.Series]:
    """Of the publications in both runs, a field shares over half with the one that it continues,
    seen from either side. So none continues two, or is continued twice.
    """
    before, ids = numbered(earlier)
    shared = overlaps(fields, before).tocoo()
    larger = np.maximum(shared.sum(axis=1)[shared.row], shared.sum(axis=0)[shared.col])
    continues = 2 * shared.data > larger
    return shared.row[continues], ids.gather(shared.col[continues])


def changes(now: pl.Series, before: pl.Series, earlier_sizes: pl.DataFrame) -> pl.DataFrame:
    """At one level: `field, change, size, previous_size, kept, counterpart`.

    `kept` publications had this field before. The counterpart of a new field gave it most of its
    publications, and that of one that is gone took most.
    """
    moves = pl.DataFrame({"now": now, "before": before}).group_by("now", "before").len()
    moves = moves.sort("len", "now", "before", descending=[True, False, False])
    sizes = moves.drop_nulls("now").group_by(field="now").agg(size=pl.sum("len"))
    table = sizes.join(earlier_sizes, "field", "full", coalesce=True)
    both, field = moves.drop_nulls(), pl.col("field")

    def first(table: pl.DataFrame, key: str, value: str) -> pl.Expr:
        pairs = table.unique(key, keep="first")
        return field.replace_strict(pairs[key], pairs[value], default=None)

    is_new, is_gone = pl.col("previous_size").is_null(), pl.col("size").is_null()
    change = pl.when(is_new).then(pl.lit("new")).when(is_gone).then(pl.lit("gone"))
    source, heir = first(both, "now", "before"), first(both, "before", "now")
    return table.select(
        field,
        change.otherwise(pl.lit("continued")).alias("change"),
        pl.col("size", "previous_size").fill_null(0),
        kept=first(both.filter(pl.col("now") == pl.col("before")), "now", "len").fill_null(0),
        counterpart=pl.when(is_new).then(source).when(is_gone).then(heir).cast(pl.String),
    )
