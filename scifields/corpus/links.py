"""Turn references into citations between works."""

import polars as pl

from scifields.corpus.ids import PREFIXES, work_id

KINDS = list(PREFIXES)


def link_references(references: pl.LazyFrame, records: pl.DataFrame) -> pl.LazyFrame:
    """The distinct pairs `citing, cited`. `records` are those that hold, with their works' ids."""
    distinct = references.select(KINDS).unique().collect(engine="streaming")
    targets = distinct.with_columns(cited=_cited_works(distinct, records))
    return (
        references.join(records.lazy().select("record", citing="id"), on="record")
        .join(targets.lazy(), on=KINDS, nulls_equal=True)
        .select("citing", "cited")
        .filter(pl.col("citing") != pl.col("cited"))
        .unique()
    )


def _cited_works(references: pl.DataFrame, records: pl.DataFrame) -> pl.Series:
    """The work that each reference names: a record's id, or else an id of its own."""

    def look_up(table: pl.DataFrame, key: str, value: str) -> pl.Expr:
        pairs = table.select(key, value).drop_nulls().unique()
        pairs = pairs.filter(pl.col(key).is_unique())  # an id that names two works names none
        return pl.col(key).replace_strict(
            pairs[key], pairs[value], default=None, return_dtype=pairs[value].dtype
        )

    # Lists cite one work by PMID, by DOI or by both. Those with both join the other two.
    is_outside = look_up(records, "doi", "id").is_null()
    completed = references.with_columns(
        pl.col("pmid").fill_null(pl.when(is_outside).then(look_up(references, "doi", "pmid"))),
        pl.col("doi").fill_null(look_up(references, "pmid", "doi")),
    )
    names_another = (look_up(records, "doi", "pmid") != pl.col("pmid")).fill_null(False)
    cited = pl.coalesce(
        look_up(records, "openalex", "id"),
        look_up(records, "pmid", "id"),
        pl.when(~names_another).then(look_up(records, "doi", "id")),
        *map(work_id, KINDS),
    )
    return completed.select(cited).to_series()
