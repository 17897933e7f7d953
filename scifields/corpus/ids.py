"""The ids of works, and how to find the work that an id of any kind names."""

import polars as pl

from scifields.records.cleaning import clean_doi, clean_number

# A work's id is a source's id, with a prefix where that does not show its kind. Of the ids that
# an outside work is known by, the first in this order becomes its own.
PREFIXES = {
    "table": "",
    "pmid": "pmid:",
    "doi": "doi:",
    "openalex": "openalex:W",
    "wos": "",
    "scopus": "",
}
KINDS = list(PREFIXES)
UNIDENTIFIED = "ref:"  # starts the id of an outside work that is known only by its description


def work_id(kind: str, column: str | None = None) -> pl.Expr:
    """The id made from a column, by default the one named as this kind; null where that is."""
    return pl.lit(PREFIXES[kind]) + pl.col(column or kind).cast(pl.String)


def ids_in(name: pl.Expr, numbers_are_pmids: bool) -> dict[str, pl.Expr]:
    """For each kind of id, the one that `name` spells, or null."""

    def if_like(pattern: str, value: pl.Expr) -> pl.Expr:
        return pl.when(name.str.contains(f"(?i)^(?:{pattern})")).then(value)

    pmid = r"pmid:|https?://(?:pubmed\.|www\.ncbi)" + ("|[0-9]" if numbers_are_pmids else "")
    return {
        "pmid": if_like(pmid, clean_number(name)),
        "doi": if_like(r"(?:doi:? ?|(?:https?://)?(?:dx\.)?doi\.org/)?10\.", clean_doi(name)),
        "openalex": if_like(r"(?:openalex:|https?://openalex\.org/)?W[0-9]{5}", clean_number(name)),
        "wos": if_like("WOS:", name.str.to_uppercase()),
        "scopus": if_like(r"2-s2\.0-", name),
    }


def look_up(table: pl.DataFrame, key: str, value: str = "id", at: pl.Expr | None = None) -> pl.Expr:
    """The `value` that goes with a `key` in a table; null if there is none, or more than one."""
    pairs = table.select(key, value).drop_nulls().unique().filter(pl.col(key).is_unique())
    wanted = pl.col(key) if at is None else at
    if pairs.is_empty():
        return pl.when(wanted.is_null()).then(pl.lit(None, pairs[value].dtype))
    return wanted.replace_strict(pairs[key], pairs[value], default=None)


def with_ids_of_names(table: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """Spread the column `name` over the columns of the kinds of id."""
    name = pl.col("name")
    # Where the user's table has ids of its own, a number is a PMID only if a record has that one.
    has_own_ids = records["table"].count() > 0
    is_own = name.is_in(records["table"].drop_nulls().implode())
    found = ids_in(pl.when(~is_own).then(name), numbers_are_pmids=not has_own_ids)
    number = pl.when(~is_own).then(name.cast(pl.Int64, strict=False))
    known = pl.when(number.is_in(records["pmid"].drop_nulls().implode())).then(number)
    found["pmid"] = pl.coalesce(found["pmid"], known)
    found["table"] = pl.when(pl.all_horizontal(id_.is_null() for id_ in found.values())).then(name)
    return table.with_columns(
        **{
            kind: pl.coalesce(kind, id_) if kind in table.columns else id_
            for kind, id_ in found.items()
        }
    )


def record_named(records: pl.DataFrame) -> pl.Expr:
    """The work among `records` that has one of a row's ids."""
    names_another = (look_up(records, "doi", "pmid") != pl.col("pmid")).fill_null(False)
    return pl.coalesce(
        *(look_up(records, kind) for kind in KINDS if kind != "doi"),
        pl.when(~names_another).then(look_up(records, "doi")),
    )


def works_named(names: pl.Series, corpus: pl.LazyFrame) -> pl.DataFrame:
    """`name, id`: the corpus's own ids will do, and any that its records have."""
    records = corpus.select(
        *("id", "doi", "wos", "scopus"),
        pl.col("pmid", "openalex").str.strip_prefix("W").cast(pl.Int64),
        table="id",
    ).collect()
    return with_ids_of_names(names.to_frame("name"), records).select(
        "name", id=record_named(records)
    )
