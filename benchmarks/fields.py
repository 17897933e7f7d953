"""The fields of real corpora: the time beside spaCy's tagging, and what an update keeps."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.inputs import Inputs
from benchmarks.tagging import time_spacy
from benchmarks.timing import Row, run_module, timed_with_seeds

ADDED = 0.1  # of the earlier records


def beside_tagging(inputs: Inputs) -> Iterator[Row]:
    for records in inputs.records:
        corpus = pl.read_parquet(inputs.real(records).file("corpus/publications.parquet"))
        text = pl.concat_str("title", "abstract", separator="\n\n", ignore_nulls=True)
        theirs = time_spacy(corpus.select(text).to_series().shuffle(seed=0))
        with TemporaryDirectory(dir=inputs.scratch) as folder:
            ours = timed_with_seeds(lambda run: _fields(records, Path(folder, str(run))))  # noqa: B023
            placed = pl.read_csv(ours.result[0] / "fields/assignments.csv", infer_schema=False)
        share = f"{placed['level_1'].count() / len(placed):.2%} placed"
        name = f"{records.name}, two cores"
        yield Row("fields and report", name, ours, "spaCy, tagging only", theirs, share)


def updates(inputs: Inputs) -> Iterator[str]:
    """Make fields without the newest records, and continue them with all."""
    yield "\n| corpus | level | earlier fields | keep their id | publications that keep theirs |"
    yield "|---|--:|--:|--:|--:|"
    for records in inputs.records:
        corpus = pl.read_parquet(inputs.real(records).file("corpus/publications.parquet"))
        by_age = corpus.sample(fraction=1, shuffle=True, seed=0).sort("year", maintain_order=True)
        with TemporaryDirectory(dir=inputs.scratch) as name:
            folder = Path(name)
            by_age.tail(round(len(corpus) * ADDED / (1 + ADDED)))[["id"]].write_csv(folder / "new")
            before = _fields(records, folder / "before", f"corpus.exclude={folder / 'new'}")
            after = _fields(records, folder / "after", f"fields.previous={before}")
            changes = pl.read_csv(after / "fields/changes.csv").filter(pl.col("change") != "new")
        for (level,), some in changes.group_by("level", maintain_order=True):
            ids, kept = some["change"].eq("continued").sum(), some["kept"].sum()
            share = int(kept) / int(some["previous_size"].sum())
            yield f"| {records.name} | {level} | {len(some)} | {ids} | {share:.1%} |"


def _fields(records: Path, out: Path, *settings: str) -> Path:
    options = (part for setting in settings for part in ("--set", setting))
    run_module("scifields", "fields", records, "--out", out, "--cores", 2, *options)
    return out
