"""The account of the input: what each file held, and how complete the corpus is."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from scifields.corpus.build import Corpus
from scifields.records.formats import FORMATS
from scifields.records.store import scan
from scifields.results import bullets, write_csv

NAMED_AT_MOST = 3


def write_account(
    shards: Sequence[Path], corpus: Corpus, skipped: Sequence[str], table: Path, summary: Path
) -> None:
    """`skipped` are the strays that were set aside by their names."""
    strays = pl.DataFrame({"file": skipped}, {"file": pl.String})
    files = pl.concat([scan(shards, "files").drop("number").collect(), strays], how="diagonal")
    remedy = pl.col("format").replace_strict(
        {one.name: one.for_references for one in FORMATS}, default=None
    )
    lacks_references = (pl.col("references") == 0) & (pl.col("records") > 0)
    files = files.with_columns(
        note=pl.when(pl.col("format").is_null())
        .then(pl.lit("skipped: not data"))
        .when(lacks_references)
        .then("no references: " + remedy)
    )
    write_csv(files, table)

    facts = json.loads(corpus.facts.read_text())
    parts = [_records(files, corpus), _coverage(corpus, facts["references"])]
    paragraphs = ["\n".join(part) for part in parts] + [bullets(_notes(files, facts))]
    summary.write_text("\n\n".join(filter(None, paragraphs)) + "\n", "utf-8")


def _records(files: pl.DataFrame, corpus: Corpus) -> Iterator[str]:
    yield "Input"
    formats = files.drop_nulls("format").group_by("format", maintain_order=True)
    for name, count, records, links in formats.agg(
        pl.len(), pl.sum("records", "references")
    ).rows():
        amount = f"{records:>12,}  records" if records or not links else f"{links:>12,}  links"
        yield f"{amount} in {count:,} {'file' if count == 1 else 'files'}: {name}"
    reasons = pl.read_csv(corpus.dropped, columns=["reason"], glob=False)["reason"]
    for reason, count in reasons.value_counts().sort("reason").rows():
        yield f"{-count:>12,}  {reason}"


def _coverage(corpus: Corpus, references: dict[str, int]) -> Iterator[str]:
    publications = pl.scan_parquet(corpus.publications, glob=False)

    def count_among(path: Path, column: str) -> int:
        ids = pl.scan_parquet(path, glob=False).select(id=column).unique()
        return (
            publications.join(ids, "id", "semi").select(pl.len()).collect(engine="streaming").item()
        )

    total, abstracts, keywords = (
        publications.select(pl.len(), pl.col("abstract", "keywords").count())
        .collect(engine="streaming")
        .row(0)
    )
    yield f"{total:>12,}  publications"
    having = {
        "an abstract": abstracts,
        "references": count_among(corpus.citations, "citing"),
        "MeSH headings": count_among(corpus.headings, "id"),
        "author keywords": keywords,
    }
    for what, count in having.items():
        yield f"{count / total:>12.1%}  with {what}"
    if listed := sum(references.values()):
        yield f"{listed:>12,}  references"
        yield f"{references['inside'] / listed:>12.1%}  linked to a publication of the corpus"
        yield f"{references['outside'] / listed:>12.1%}  linked to an outside work"
        yield f"{references['unlinked'] / listed:>12.1%}  too vague or ambiguous to link"


def _notes(files: pl.DataFrame, facts: dict) -> Iterator[str]:
    has_icite = files["format"].str.starts_with("iCite").any()
    for (note,), some in files.drop_nulls("note").group_by("note", maintain_order=True):
        if not (has_icite and "iCite" in note):
            yield f"{_some_of([Path(file).name for file in some['file']])}: {note}."
    for file, flaw, first, count in facts["flaws"]:
        others = f" and {count - 1:,} more" if count > 1 else ""
        yield f"{Path(file).name}, record {first:,}{others}: {flaw}."
    if facts["unmatched_exclusions"]:
        yield f"No record has these ids to exclude: {_some_of(facts['unmatched_exclusions'])}."


def _some_of(names: Sequence[str]) -> str:
    more = len(names) - NAMED_AT_MOST
    return ", ".join(names[:NAMED_AT_MOST]) + (f" and {more:,} more" if more > 0 else "")
