"""Turn references and tables of links into citations between works."""

from collections import Counter
from pathlib import Path

import polars as pl

from scifields.corpus.descriptions import parse_scopus, parse_wos
from scifields.corpus.ids import KINDS, look_up, record_named, with_ids_of_names, work_id
from scifields.corpus.matching import AMBIGUOUS, described_records, name_outside_works
from scifields.corpus.parts import Part
from scifields.records.schema import REFERENCES

ENDS = ("citing", "cited")
NUMBERS = ("pmid", "openalex")


class Linker:
    """Looks up what each distinct reference names, and then links the works a part at a time."""

    def __init__(
        self, references: pl.LazyFrame, links: pl.LazyFrame, records: pl.DataFrame, scratch: Path
    ) -> None:
        """`records` are those that hold, with the `id` of their work."""
        self.counts: Counter[str] = Counter()  # of references, by what they were linked to
        self.references, works = references, records.lazy()
        links = _touching(
            links, works.select("pmid"), "{}_pmid", pl.col("citing_name").is_not_null()
        )
        ends = [links.select(pmid=f"{end}_pmid", name=f"{end}_name") for end in ENDS]
        listed = references.join(works, "record", "semi").select(*REFERENCES)
        distinct = _worth_looking_up(pl.concat([listed, *ends], how="diagonal"), works)
        self.targets = distinct.with_columns(cited=cited_works(distinct, records)).with_columns(
            is_inside=pl.col("cited").is_in(records["id"].implode())
        )

        by_id = self.targets.lazy().filter(
            pl.col(name).is_null() for name in REFERENCES if name not in ("pmid", "name")
        )
        for end in ENDS:
            named = by_id.select(pl.col("pmid", "name").name.prefix(f"{end}_"), work="cited")
            links = (
                links.join(named, [f"{end}_pmid", f"{end}_name"], "left", nulls_equal=True)
                .with_columns(pl.coalesce("work", work_id("pmid", f"{end}_pmid")).alias(end))
                .drop("work")
            )
        _touching(links, works.select("id"), "{}").select(*ENDS, "year").sink_parquet(scratch)
        self.apart = pl.scan_parquet(scratch, glob=False)

    def citations(self, part: Part, years: pl.LazyFrame) -> pl.DataFrame:
        """The distinct rows `citing, cited, year` whose citing id falls in this part, in order."""
        # Joining on a column that is always null would only cost time.
        used = [name for name in REFERENCES if name in NUMBERS or self.targets[name].count()]
        listed = (
            part.of(self.references)
            .join(self.targets.lazy(), used, "left", nulls_equal=True)
            .select(
                citing="id",
                cited=pl.coalesce("cited", *map(work_id, NUMBERS)),
                is_inside=pl.col("is_inside").fill_null(False),
            )
            .collect()
        )
        inside, linked = int(listed["is_inside"].sum()), listed["cited"].count()
        self.counts.update(inside=inside, outside=linked - inside, unlinked=len(listed) - linked)

        apart, years = self.apart.filter(part.spans("citing")), years.filter(part.spans("id"))
        outside_years = apart.drop_nulls("year").group_by(id="citing").agg(pl.min("year"))
        return (
            pl.concat([listed.lazy().select(ENDS), apart.select(ENDS)])
            .filter(pl.col("citing") != pl.col("cited"))
            .group_by("citing")
            .agg(pl.col("cited").unique().sort())
            .join(
                pl.concat([years, outside_years.join(years, on="id", how="anti")]),
                left_on="citing",
                right_on="id",
                how="left",
            )
            .sort("citing")
            .explode("cited", empty_as_null=False)
            .collect()
        )


def _touching(
    links: pl.LazyFrame, keys: pl.LazyFrame, column: str, *or_else: pl.Expr
) -> pl.LazyFrame:
    """Of iCite's hundreds of millions of links, most have no end among the corpus's `keys`."""
    for end in ENDS:
        known = keys.unique().select(
            pl.first().alias(column.format(end)), pl.lit(True).alias(f"has_{end}")
        )
        links = links.join(known, column.format(end), "left")
    return links.filter(pl.any_horizontal("^has_.*$", *or_else)).drop("^has_.*$")


def _worth_looking_up(mentions: pl.LazyFrame, records: pl.LazyFrame) -> pl.DataFrame:
    """A bare number that no record and no fuller mention has is an outside work, as most are."""
    says_more = pl.any_horizontal(pl.exclude(NUMBERS).is_not_null())
    others = (
        mentions.filter(says_more | pl.all_horizontal(pl.col(NUMBERS).is_not_null()))
        .unique()
        .collect(engine="streaming")
    )
    known = [
        pl.concat([records.select(kind), others.lazy().select(kind)])
        .drop_nulls()
        .unique()
        .collect()
        for kind in NUMBERS
    ]
    return pl.concat([others, *known], how="diagonal")


def cited_works(references: pl.DataFrame, records: pl.DataFrame) -> pl.Series:
    """The work that each reference names: a record's, an outside work, or null."""
    if references.is_empty():  # spares an index of all ids
        return pl.Series(dtype=pl.String)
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
