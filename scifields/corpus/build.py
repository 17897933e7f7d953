"""Write the corpus: a row for each work, its citations and subjects, and what was dropped."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from scifields.corpus.exclusions import apply_exclusions, read_exclusions
from scifields.corpus.ids import KINDS
from scifields.corpus.links import Linker
from scifields.corpus.merge import BY_PMID, MERGES, PRECEDENCE, resolve
from scifields.corpus.parts import Part, parts_of, write_parts
from scifields.errors import UserError
from scifields.records.formats import FORMATS, SOURCES
from scifields.records.store import POSITIONS, scan
from scifields.results import write_csv

# Later steps read these files a group of rows at a time.
TEXTS_IN_GROUP, LINKS_IN_GROUP = 10_000, 250_000
WOS = "Web of Science"
CORE = ("title", "abstract", "year", "type")
DESCRIPTION = ("first_author", "journal_abbreviation", "volume", "page", "article_number")
LISTS = ("keywords", "categories", "addresses", "institutions", "countries")
LEADS = pl.col("rank") == pl.col("rank").min().over("id")
FORMAT_TABLE = pl.DataFrame(
    [(format_.name, format_.source, format_.has_updates) for format_ in FORMATS],
    {"format": pl.String, "source": pl.Enum(list(SOURCES)), "has_updates": pl.Boolean},
    orient="row",
)


class Corpus(NamedTuple):
    """Where the tables of a corpus are."""

    publications: Path
    citations: Path
    headings: Path
    attributes: Path
    dropped: Path
    facts: Path  # what only this step can count, for the account of the input


def write_corpus(
    shards: Sequence[Path], corpus: Corpus, exclude: Path | None = None, wos_alone: bool = False
) -> None:
    """With `wos_alone`, Web of Science is matched by PMID and is the sole source of its fields."""
    files = scan(shards, "files").collect().join(FORMAT_TABLE, on="format")
    wos_alone = wos_alone and WOS in files["source"]
    keys = (
        "deleted",
        "version",
        "title",
        "year",
        "type",
        "citations",
        "flaw",
        *KINDS,
        *DESCRIPTION,
    )
    stored = (
        scan(shards, "records")
        .select(
            "record",
            *keys,
            number=pl.col("record") // POSITIONS,
            position=pl.col("record") % POSITIONS,
        )
        .sort("record")
        .join(files.lazy(), on="number", maintain_order="left")
    )
    records = resolve(stored, BY_PMID if wos_alone else list(MERGES))
    unmatched: list[str] = []
    if exclude:
        records, unmatched = apply_exclusions(records, read_exclusions(exclude))
    flaws = records.drop_nulls("flaw").group_by("file", "flaw").agg(pl.min("position"), pl.len())
    left_out = records.drop_nulls("reason")
    holding = records.filter(pl.col("reason").is_null())
    holding = holding.with_columns(rank=pl.arg_sort_by(PRECEDENCE).arg_sort())
    del records  # there is no need to hold them twice
    if holding.is_empty():
        named = files["file"][0] if len(files) == 1 else "The input"
        raise UserError(f"{named} holds no publication. Add a file of records, or export it again.")

    works = holding.lazy().select("record", "rank", "id", "source")
    parts = parts_of(holding)

    def publications(part: Part) -> pl.DataFrame:
        fields = part.of(scan(shards, "records").drop(KINDS), "rank", "source", *KINDS)
        return _publications(fields, wos_alone).collect()

    def attributes(part: Part) -> pl.DataFrame:
        items = part.of(scan(shards, "attributes")).select("id", "column", "value")
        return items.unique().sort(pl.all()).collect()

    write_parts(parts, publications, corpus.publications, TEXTS_IN_GROUP)
    write_parts(parts, attributes, corpus.attributes, LINKS_IN_GROUP)
    _headings(scan(shards, "headings"), works).sink_parquet(corpus.headings)

    references, links = scan(shards, "references"), scan(shards, "links")
    if wos_alone:
        references, links = (
            references.join(works.filter(source=WOS), "record", "semi"),
            links.clear(),
        )
    years = pl.read_parquet(corpus.publications, columns=["id", "year"], glob=False).lazy()
    with TemporaryDirectory(dir=corpus.citations.parent) as scratch:
        linker = Linker(references, links, holding, Path(scratch, "links"))
        write_parts(parts, partial(linker.citations, years=years), corpus.citations, LINKS_IN_GROUP)

    reason = pl.when(~LEADS).then(pl.lit("merged with another record of this work"))
    dropped = pl.concat([left_out, holding.with_columns(reason=reason).drop("rank")])
    write_csv(
        dropped.drop_nulls("reason")
        .sort("record")
        .select("file", pl.col("position").alias("record"), "id", "reason"),
        corpus.dropped,
    )
    facts = {
        "references": linker.counts,
        "flaws": sorted(flaws.rows()),
        "unmatched_exclusions": unmatched,
    }
    corpus.facts.write_text(json.dumps(facts))


def _publications(records: pl.LazyFrame, wos_alone: bool) -> pl.LazyFrame:
    """Each field comes from the first record that has it, in the order of the sources."""
    source = pl.col("source")
    may_give_core = (
        (source == WOS) | ~(source == WOS).any().over("id") if wos_alone else pl.lit(True)
    )
    # A count is only comparable with others from its database and date, so the three go together.
    has_count = pl.col("citations").is_not_null()
    prepared = records.with_columns(
        *(pl.when(may_give_core).then(name).alias(name) for name in CORE),
        *(pl.when(pl.col(name).list.len() > 0).then(name).alias(name) for name in LISTS),
        count=pl.when(has_count).then(
            pl.struct("citations", source.cast(pl.String).alias("citations_source"), "exported")
        ),
        print_year=pl.when(source == "PubMed").then("year"),
    )
    first = (
        *("pmid", "doi", *CORE, "count", "wos", "scopus", "openalex", "first_author", "journal"),
        *("volume", "page", *LISTS, "print_year", "medline", "machine_indexed"),
    )
    return (
        prepared.sort("id", "rank")
        .group_by("id", maintain_order=True)
        .agg(pl.col(first).first(ignore_nulls=True))
        .unnest("count")
        .with_columns(pl.col("pmid").cast(pl.String), openalex=pl.format("W{}", "openalex"))
    )


def _headings(headings: pl.LazyFrame, works: pl.LazyFrame) -> pl.LazyFrame:
    """A work's headings all come from the first record that has any."""
    indexed = works.join(headings.select("record").unique(), on="record")
    chosen = indexed.filter(LEADS)
    # MEDLINE text has names alone, and takes the UI from any record that has both.
    name = pl.col("name").str.to_lowercase()
    uis = (
        headings.select("name", "descriptor")
        .unique()
        .drop_nulls()
        .group_by(key=name)
        .agg(ui=pl.min("descriptor"))
    )
    return (
        headings.join(chosen.select("record", "id"), on="record")
        .with_columns(key=name)
        .join(uis, on="key", how="left")
        .select("id", pl.coalesce("descriptor", "ui", "key"), "name", "subheading", "major")
    )
