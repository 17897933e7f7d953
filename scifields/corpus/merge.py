"""Decide which records hold, and which of them describe the same work."""

from collections.abc import Sequence

import polars as pl

from scifields.corpus.descriptions import plain_number, squashed
from scifields.corpus.ids import KINDS, ids_in, work_id
from scifields.errors import UserError
from scifields.records.cleaning import folded
from scifields.records.formats import SOURCES

DATABASE_IDS = ("wos", "scopus", "openalex", "pmid")
# Each key on which records merge, with the values on which they then have to agree. Two
# databases that give one PMID can differ on its DOI, so there the DOI does not count.
MERGES = {
    **dict.fromkeys([*DATABASE_IDS, "pmid_and_doi", "doi"], ("own_name", *DATABASE_IDS)),
    "description": ("own_name", *DATABASE_IDS, "doi", "place"),
}
# A database can list one paper twice. Then the DOI says which of the two a PMID belongs to.
BY_PMID = ("pmid", "pmid_and_doi")
SHORT_TITLE = 25  # letters; an author can write "Editorial" twice in a year
# The leading record of a work comes first: by source, and then the newest.
PRECEDENCE = [pl.col("source"), -pl.col("version").fill_null(0), -pl.col("record").cast(pl.Int64)]


def resolve(stored: pl.LazyFrame, keys: Sequence[str] = tuple(MERGES)) -> pl.DataFrame:
    """Give each record the `id` of its work and, if it does not hold, the `reason`.

    The records are in the order of the input.
    """
    in_table_id = ids_in(pl.col("table"), numbers_are_pmids=False)
    named = stored.with_columns(pl.col(kind).fill_null(id_) for kind, id_ in in_table_id.items())
    # A table's id that spells a DOI, say, tells works apart only as that DOI does.
    is_own = pl.all_horizontal(id_.is_null() for id_ in in_table_id.values())
    own_id = pl.coalesce(
        pl.when(pl.col("source") == source).then(work_id(kind)) for source, kind in SOURCES.items()
    )
    records = named.with_columns(own_name=pl.when(is_own).then("table"), id=own_id).collect()
    # Within one source its own ids tell all works apart, and nothing is left to merge.
    is_spelt = records["table"].count() > records["own_name"].count()
    if records["source"].n_unique() > 1 or records["id"].has_nulls() or is_spelt:
        records = _with_descriptions(records)
    judged = _apply_updates(records)
    holding = judged.filter(pl.col("reason").is_null())
    _refuse_reused_ids(holding)
    if "description" not in holding.columns:
        return judged
    holding = holding.sort(PRECEDENCE).with_columns(work="id")
    for key in keys:
        holding = _merge_on(holding, key)
    works = holding.select("id", "work").unique("id")
    renamed = judged.join(works, on="id", how="left", maintain_order="left")
    return renamed.with_columns(id=pl.coalesce("work", "id")).drop("work")


def _with_descriptions(records: pl.DataFrame) -> pl.DataFrame:
    """Title, year and first author, as a key. A record without any id is known by it."""
    title = squashed(pl.col("title"))
    # Databases disagree on where a compound surname starts, but not on how it ends.
    author = squashed(folded(pl.col("first_author")).str.extract("^[^,]*", 0)).str.tail(3)
    place = pl.concat_str(
        plain_number(pl.col("volume")), plain_number(pl.col("page")), separator=":"
    )
    is_notice = pl.col("type").is_in(["erratum", "retraction"]).fill_null(False)
    proof = pl.when(title.str.len_chars() < SHORT_TITLE).then(place).otherwise(pl.lit(""))
    known_as = pl.concat_str(title, "year", author, place, separator="|", ignore_nulls=True)
    return (
        records.lazy()
        .with_columns(
            description=pl.concat_str(title, "year", author, is_notice, proof, separator="|"),
            pmid_and_doi=pl.concat_str("pmid", "doi", separator="|"),
            place=place,
            id=pl.coalesce(
                "id", *map(work_id, KINDS), pl.when(title.is_not_null()).then("title:" + known_as)
            ),
        )
        .collect()
    )


def _apply_updates(records: pl.DataFrame) -> pl.DataFrame:
    """The last word on each version of a record holds, and then the highest version left."""
    version = pl.col("version").fill_null(0)
    is_last = pl.struct("format", "id", version).is_last_distinct()
    is_deleted = pl.col("deleted").fill_null(False).last().over("format", "id", version)
    newest = pl.when(~pl.col("is_deleted")).then(version).max().over("format", "id")
    reason = (
        pl.when("is_deleted")
        .then(pl.lit("deleted by an update"))
        .when(version < newest)
        .then(pl.lit("replaced by a newer version"))
        .when(~is_last)
        .then(pl.lit("replaced by a later record with the same id"))
    )
    updated = records.select("record", "format", "id", "version", "deleted").filter(
        records["has_updates"]
    )
    reasons = updated.with_columns(is_deleted=is_deleted).select("record", reason=reason)
    is_nameless = pl.when(pl.col("id").is_null()).then(pl.lit("has neither an id nor a title"))
    given = pl.col("record").replace_strict(
        *reasons.drop_nulls(), default=None, return_dtype=pl.String
    )
    judged = records.with_columns(reason=pl.coalesce(is_nameless, given))
    return judged.filter(pl.col("deleted").ne_missing(True)).drop("deleted")


def _refuse_reused_ids(records: pl.DataFrame) -> None:
    """Rows of users' tables that share an id add up to one record, unless they contradict."""
    repeated = records.filter(pl.col("table").is_not_null() & pl.col("table").is_duplicated())
    for column in ("title", "year", "doi", "pmid", "citations"):
        value = squashed(pl.col(column).cast(pl.String))
        clashes = repeated.drop_nulls(column).filter(value.n_unique().over("table") > 1)
        if not clashes.is_empty():
            rows = (
                clashes.filter(table=clashes["table"][0])
                .sort("record")
                .unique(column, keep="first", maintain_order=True)
            )
            first, second = (
                f"{row['file']}, record {row['position']}" for row in rows.head(2).to_dicts()
            )
            raise UserError(
                f"{first} and {second} have the same id {rows['table'][0]!r} but differ in "
                f"{column}. Give each publication an id of its own, or correct one of them."
            )


def _merge_on(records: pl.DataFrame, key: str) -> pl.DataFrame:
    """Join the works that share a key, unless an id or their place tells any of them apart."""
    merged = (
        records.with_columns(pl.col(key).first(ignore_nulls=True).over("work"))
        .filter(pl.col(key).is_not_null() & pl.col(key).is_duplicated())
        .group_by(key)
        .agg(
            "record",
            pl.col("work").first(),
            agrees=pl.all_horizontal(pl.col(MERGES[key]).drop_nulls().n_unique() <= 1),
        )
        .filter("agrees")
        .select("record", "work")
        .explode("record", empty_as_null=False)
    )
    return records.update(merged, on="record", maintain_order="left")
