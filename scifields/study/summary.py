"""The study's findings in plain text."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from scifields.matrices import Matrix
from scifields.results import bullets


def summarise(
    funnel: pl.DataFrame,
    ranking: pl.DataFrame,
    unranked: pl.DataFrame,
    unmatched: pl.DataFrame,
    machine_indexed: pl.Series,
    criterion: str,
    bm25: Matrix | None,
    is_synthetic: bool,
) -> str:
    by_reason = unranked.group_by("reason", maintain_order=True).agg("measure").rows()
    notes = [
        f"Not ranked: {', '.join(measures)}, since {reason}." for reason, measures in by_reason
    ]
    if len(ranking) > 1:
        notes.insert(0, _verdict(ranking.row(0, named=True)))
    if ranking.is_empty():
        notes.append("Set study.resolutions to a wider range, or to auto, or add records.")
    for measure, reason, count in (
        unmatched.group_by("measure", "reason", maintain_order=True).len().rows()
    ):
        notes.append(f"{measure}: ids that are {reason}: {count:,}. See study/unmatched.csv.")
    notes.append(criterion)
    if "MeSH" in funnel["step"][-1] and machine_indexed.any():
        notes.append(
            f"{machine_indexed.sum() / len(machine_indexed):.0%} of the publications got their "
            "headings by machine, from title and abstract. On those the criterion favours text."
        )
    if bm25 is not None and bm25.nnz:
        notes.append(
            f"The mean kept BM25 value is {bm25.data.mean(dtype=float):.1f}. "
            "The paper's weight of 50 in DC-BM25-50 was about that mean in its corpus."
        )
    if is_synthetic:
        notes.append("This corpus is synthetic, so the ranking says nothing about real science.")
    paragraphs = ["\n".join(_funnel(funnel)), "\n".join(_ranking(ranking))]
    return "\n\n".join([*paragraphs, bullets(notes)]) + "\n"


def gather_unmatched(files: Iterable[Path]) -> pl.DataFrame:
    """The ids that the user's own measures and the corpus do not share."""
    empty = pl.DataFrame(schema=dict.fromkeys(["measure", "id", "reason"], pl.String))
    tables = (
        pl.read_parquet(file, glob=False).with_columns(measure=pl.lit(file.stem)) for file in files
    )
    return pl.concat([empty, *tables], how="diagonal")


def _funnel(funnel: pl.DataFrame) -> Iterator[str]:
    yield "Selection"
    for step, count in funnel.iter_rows():
        yield f"{count:>12,}  {step}"


def _ranking(ranking: pl.DataFrame) -> Iterator[str]:
    if ranking.is_empty():
        yield "No measure could be ranked."
        return
    start, end = ranking.select("granularity_from", "granularity_to").row(0)
    yield f"Relative accuracy, at granularities from {start:.2g} to {end:.2g} (1 is the average)"
    places = {measure: place for place, measure in enumerate(ranking["measure"], 1)}
    width = max(15, *map(len, places))

    def line(place: object, measure: str, even: str, interval: str, log: str, ties: str) -> str:
        return f"{place:>4}  {measure:<{width}}{even:>10}{interval:>16}{log:>10}  {ties}".rstrip()

    yield line("", "measure", "even grid", "95% interval", "log grid", "tied with")
    for row in ranking.iter_rows(named=True):
        yield line(
            places[row["measure"]],
            row["measure"],
            f"{row['relative_accuracy']:.3f}",
            f"{row['lower']:.3f} to {row['upper']:.3f}",
            f"{row['relative_accuracy_log']:.3f}",
            ", ".join(str(places[other]) for other in _ties(row)),
        )


def _verdict(best: dict[str, Any]) -> str:
    tied = "Measures are tied if the 95% interval of their difference holds 0."
    if ties := _ties(best):
        return (
            f"{best['measure']} is first, but cannot be told apart from {', '.join(ties)}. {tied}"
        )
    return f"{best['measure']} is clearly ahead of all other measures. {tied}"


def _ties(row: dict[str, Any]) -> list[str]:
    return row["tied_with"].split("; ") if row["tied_with"] else []
