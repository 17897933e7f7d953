"""Turn references and tables of links into citations between works."""

from typing import NamedTuple

import polars as pl

from scifields.corpus.descriptions import parse_scopus, parse_wos
from scifields.corpus.ids import KINDS, look_up, record_named, with_ids_of_names, work_id
from scifields.corpus.matching import AMBIGUOUS, described_records, name_outside_works
from scifields.records.schema import REFERENCES


class Linked(NamedTuple):
    citations: pl.LazyFrame  # the distinct rows `citing, cited, year`
    counts: dict[str, int]  # of references, by what they were linked to


def link(
    references: pl.LazyFrame, links: pl.LazyFrame, records: pl.DataFrame, years: pl.LazyFrame
) -> Linked:
    """`records` are those that hold, with the `id` of their work; `years` is `id, year`."""
    owned = references.join(records.lazy().select("record", citing="id"), on="record")
    # Of iCite's hundreds of millions of links, most have nothing to do with the corpus.
    pmids = records["pmid"].drop_nulls().implode()
    links = links.filter(
        pl.col("citing_name").is_not_null()
        | pl.any_horizontal(pl.col("citing_pmid", "cited_pmid").is_in(pmids))
    )
    ends = [links.select(pmid=f"{end}_pmid", name=f"{end}_name") for end in ("citing", "cited")]
    mentions = pl.concat([owned.select(*REFERENCES, in_list=True), *ends], how="diagonal")
    distinct = (
        mentions.group_by(*REFERENCES)
        .agg(count=pl.col("in_list").count())
        .collect(engine="streaming")
    )
    targets = distinct.with_columns(cited=cited_works(distinct, records))

    # Joining on a column that is always null would only cost time.
    used = [column for column in REFERENCES if distinct[column].count()] or ["pmid"]
    listed = owned.join(targets.lazy(), on=used, nulls_equal=True).select("citing", "cited")
    by_id = targets.lazy().filter(
        pl.col(name).is_null() for name in REFERENCES if name not in ("pmid", "name")
    )
    for end in ("citing", "cited"):
        named = by_id.select(
            pl.col("pmid", "name").name.prefix(f"{end}_"), pl.col("cited").alias(end)
        )
        links = links.join(named, on=[f"{end}_pmid", f"{end}_name"], nulls_equal=True)
    ids = records["id"].implode()
    apart = links.filter(pl.any_horizontal(pl.col("citing", "cited").is_in(ids)))

    outside_years = apart.drop_nulls("year").group_by(id="citing").agg(pl.min("year"))
    years = pl.concat([years, outside_years.join(years, on="id", how="anti")])
    citations = (
        pl.concat([listed, apart.select("citing", "cited")])
        .filter(pl.col("citing") != pl.col("cited"))
        .unique()
        .join(years.rename({"id": "citing"}), on="citing", how="left")
    )
    count, cited = pl.col("count"), pl.col("cited")
    counts = targets.select(
        inside=count.filter(cited.is_in(ids)).sum(),
        outside=count.filter(~cited.is_in(ids)).sum(),
        unlinked=count.filter(cited.is_null()).sum(),
    )
    return Linked(citations, counts.row(0, named=True))


def cited_works(references: pl.DataFrame, records: pl.DataFrame) -> pl.Series:
    """The work that each reference names: a record's, an outside work, or null."""
    is_described = references["wos_text"].count() + references["scopus_text"].count() > 0
    table = with_ids_of_names(
        _with_descriptions(references) if is_described else references, records
    )
    # Lists cite one work by one kind of id, by another or by both. Those with both join the rest.
    is_outside = look_up(records, "doi").is_null()
    table = table.with_columns(
        pl.col("pmid").fill_null(pl.when(is_outside).then(look_up(table, "doi", "pmid"))),
        doi=pl.coalesce("doi", look_up(table, "pmid", "doi"), look_up(table, "wos", "doi")),
    )
    inside, outside = record_named(records), pl.coalesce(map(work_id, KINDS))
    if not is_described:
        return table.select(pl.coalesce(inside, outside)).to_series()
    table = table.with_columns(described=described_records(table, records))
    # A reference's DOI rules out a record with another one, but not a record that has none.
    its_doi = look_up(records, "id", "doi", at=pl.col("described"))
    is_same = pl.col("page").is_not_null() & (its_doi == pl.col("doi")).fill_null(True)
    surely = pl.when(is_same & (pl.col("described") != AMBIGUOUS)).then("described")
    by_other_doi = look_up(records, "doi", at=pl.col("other_doi"))
    cited = pl.coalesce(inside, by_other_doi, surely, outside, "described")
    return name_outside_works(table.with_columns(cited=cited))


def _with_descriptions(references: pl.DataFrame) -> pl.DataFrame:
    numbered = references.with_row_index("row")
    parts = []
    for column, parse in [("wos_text", parse_wos), ("scopus_text", parse_scopus)]:
        some = numbered.select("row", column).drop_nulls()
        parts.append(parse(some[column]).with_columns(some["row"]))
    described = numbered.join(pl.concat(parts), on="row", how="left", maintain_order="left")
    return described.with_columns(doi=pl.coalesce("doi", "doi_right"))
