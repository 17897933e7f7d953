"""The tables that describe the fields and their publications."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.fields.cohesion import ties_to_own_field
from scifields.fields.growth import Years, growth
from scifields.fields.placing import WAYS
from scifields.fields.stored import numbered
from scifields.matrices import Matrix
from scifields.relatedness.measures import FUSED, Kind, measure_named

EXAMPLES, JOURNALS = 5, 5
IDS = ["id", "pmid", "doi"]
OTHER_IDS = ["wos", "scopus", "openalex"]
LEVELS = pl.col(r"^level_\d+$")
SMALL_WORDS = {f" {word} ": f" {word.lower()} " for word in ("Of", "And", "In", "For", "On")}
NOT_PLACED = "not placed: "


def placed_publications(
    members: pl.DataFrame,
    corpus: pl.LazyFrame,
    ways: NDArray[np.int8],
    evidence: Mapping[str, Matrix],
    measure: str,
) -> pl.DataFrame:
    """`members` (`id` and the levels) with what is known of each, and how it came by its field."""
    finest, _ = numbered(members[:, -1])
    centrality, firmness = ties_to_own_field(finest, ways, evidence)
    references, citers = (np.diff(evidence[way].indptr) for way in ("references", "citers"))
    facts = corpus.select(
        *(*IDS, *OTHER_IDS, "title", "year", "journal", "citations", "exported"),
        has_abstract=pl.col("abstract").is_not_null(),
    )
    table = members.with_columns(
        way=ways, centrality=centrality, firmness=firmness, has_links=references + citers > 0
    )
    table = table.with_columns(citers=citers).join(facts.collect(engine="streaming"), "id")
    # A source's count covers all that cite a work. Ours covers only what was read.
    counted = pl.col("citations") if table["citations"].count() else pl.col("citers")
    return table.with_columns(
        basis=_basis(measure),
        firmness=pl.when(pl.col("way") >= 0).then(pl.col("firmness").round(2)),
        citations=counted,
    ).sort("id")


def _basis(name: str) -> pl.Expr:
    measure, has_links = measure_named(name), pl.col("has_links")
    title = pl.when(pl.col("title").is_not_null()).then(pl.lit("title"))
    text = pl.when("has_abstract").then(pl.lit("text")).otherwise(title)
    links = pl.when(has_links).then(pl.lit("citations"))
    read = [text] * (measure.needs_text or measure == FUSED)
    read += [links] * (measure.needs_links or measure == FUSED)
    clustered = (
        pl.lit(name)
        if measure.kind == Kind.OWN
        else pl.concat_str(read, separator=" and ", ignore_nulls=True)
    )
    later = ["its references", "its citers", "similar publications"]
    reason = (
        pl.when(text.is_null() & ~has_links)
        .then(pl.lit("no title, abstract or citation link"))
        .otherwise(pl.lit("no word or link in common with the rest"))
    )
    way = pl.col("way").replace_strict(range(1, len(WAYS)), later, default=None)
    return pl.coalesce(pl.when(pl.col("way") == 0).then(clustered), way, NOT_PLACED + reason)


def assignments(publications: pl.DataFrame, fields: pl.DataFrame) -> pl.DataFrame:
    labels = LEVELS.replace_strict(fields["field"], fields["label"], default=None)
    named = labels.name.map(lambda name: name.replace("level", "label"))
    return publications.select(
        *IDS, "title", LEVELS, "basis", "firmness", named, "year", *OTHER_IDS
    )


def for_each_level(
    publications: pl.DataFrame, table_of: Callable[[pl.LazyFrame], pl.LazyFrame]
) -> pl.DataFrame:
    """Stack what `table_of` makes of the placed publications, with their `field` at each level."""
    levels = publications.select(LEVELS).columns
    placed = publications.lazy().drop_nulls(levels[0])
    return pl.concat(table_of(placed.with_columns(field=level)).collect() for level in levels)


def described(fields: pl.DataFrame, publications: pl.DataFrame) -> pl.DataFrame:
    """With each field's years and journals, from the largest of the coarsest."""
    years, journal = Years.of(publications), pl.col("journal")

    def figures(members: pl.LazyFrame) -> pl.LazyFrame:
        return members.group_by("field").agg(
            mean_year=pl.mean("year").round(1), growth=growth(years)
        )

    def journals(members: pl.LazyFrame) -> pl.LazyFrame:
        counts = members.drop_nulls("journal").group_by(
            "field", journal.str.to_lowercase().alias("key")
        )
        counted = counts.agg(pl.len(), journal.max())  # mixed case sorts after capitals
        ranked = counted.sort("len", "key", descending=[True, False]).group_by("field")
        return ranked.agg(journals=_in_title_case(journal).head(JOURNALS).str.join("; "))

    for table_of in (figures, journals):
        fields = fields.join(for_each_level(publications, table_of), "field", "left")
    return fields.sort("level", "size", "field", descending=[False, True, False])


def _in_title_case(name: pl.Expr) -> pl.Expr:
    """Web of Science writes journals in capitals. A short name may be an acronym."""
    titled = name.str.to_titlecase().str.replace_many(SMALL_WORDS)
    return pl.when(name.str.contains(r"^\P{Ll}{8,}$")).then(titled).otherwise(name)


def sizes_by_year(publications: pl.DataFrame) -> pl.DataFrame:
    years = Years.of(publications)
    table = for_each_level(
        publications, lambda members: members.group_by("field", "year").len("publications")
    )
    complete = pl.col("year") <= (years.last_complete if years else 0)
    return table.with_columns(complete=complete).sort("field", "year")


def examples(publications: pl.DataFrame) -> pl.DataFrame:
    """The most typical publications have the most edge weight within their finest field."""
    orders = {"most typical": ["has_abstract", "centrality"], "most cited": ["citations"]}
    numbered_rows = publications.select(LEVELS, "way", *(c for o in orders.values() for c in o))
    tables = []
    for kind, order in orders.items():
        ranked = numbered_rows.with_row_index("row").sort(
            order, descending=True, nulls_last=True, maintain_order=True
        )
        ranked = ranked.filter(pl.col(order[-1]) > 0)
        best = for_each_level(ranked, lambda members: members.group_by("field").head(EXAMPLES))
        shown = publications.select(*IDS, "title", "year", "citations")[best["row"]]
        rank = pl.int_range(1, pl.len() + 1).over("field")
        tables.append(best.select("field", kind=pl.lit(kind), rank=rank).hstack(shown))
    return pl.concat(tables).sort("field", "kind", "rank")
