"""Decide which records hold, and which of them describe the same work."""

import polars as pl

from scifields.corpus.ids import work_id
from scifields.records.formats import FORMATS

SHARED_IDS = ("pmid", "doi")  # the ids that sources have in common, the surest first


def resolve(records: pl.DataFrame) -> pl.DataFrame:
    """Give each record the `id` of its work and, if it does not hold, the `reason`.

    `records` has `record, source, deleted, version` and a column for each kind of id.
    """
    own_id = pl.coalesce(
        pl.when(pl.col("source") == source).then(work_id(format_.own_id))
        for source, format_ in enumerate(FORMATS)
    )
    judged = _apply_updates(records.sort("record").with_columns(id=own_id))
    holding = judged.filter(pl.col("reason").is_null()).with_columns(work="id")
    if holding["source"].n_unique() > 1:
        for rank in range(len(SHARED_IDS)):
            holding = _merge_on(holding, SHARED_IDS[rank], surer=SHARED_IDS[:rank])
    renamed = judged.join(holding.select("id", "work"), on="id", how="left", maintain_order="left")
    return renamed.with_columns(id=pl.coalesce("work", "id")).drop("work")


def _apply_updates(records: pl.DataFrame) -> pl.DataFrame:
    """The last word on each version of a record holds, and then the highest version left."""
    is_last = pl.struct("id", "version").is_last_distinct()
    is_deleted = pl.col("deleted").last().over("id", "version")
    newest = pl.when(~pl.col("is_deleted")).then("version").max().over("id")
    reason = (
        pl.when(pl.col("id").is_null())
        .then(pl.lit("has no id"))
        .when("is_deleted")
        .then(pl.lit("deleted by an update"))
        .when(pl.col("version") < newest)
        .then(pl.lit("replaced by a newer version"))
        .when(~is_last)
        .then(pl.lit("replaced by a later record with the same id"))
    )
    judged = records.with_columns(is_deleted=is_deleted).with_columns(reason=reason)
    return judged.filter(~pl.col("deleted")).drop("deleted", "is_deleted", "version")


def _merge_on(records: pl.DataFrame, kind: str, surer: tuple[str, ...]) -> pl.DataFrame:
    """Join the works that share an id, unless a source or a surer id tells them apart."""
    is_one_work = pl.all_horizontal(
        pl.col("source").n_unique() == pl.len(),
        *(pl.col(other).drop_nulls().n_unique() <= 1 for other in surer),
    )
    merged = (
        records.sort("source")
        .with_columns(pl.col(kind).drop_nulls().first().over("work"))
        .drop_nulls(kind)
        .group_by(kind)
        .agg("record", work=pl.col("work").first(), is_one_work=is_one_work)
        .filter("is_one_work")
        .select("record", "work")
        .explode("record", empty_as_null=False)
    )
    return records.update(merged, on="record")
