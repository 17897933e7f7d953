"""What users see while a run goes on, and when it ends."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from textwrap import fill

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from scifields.layout import (
    ACCOUNT,
    FIELDS_SUMMARY,
    IMPACT_SUMMARY,
    RECORD,
    SIMULATION_SUMMARY,
    SUMMARY,
)

SUMMARIES = {
    "corpus": ACCOUNT,
    "study": SUMMARY,
    "fields": FIELDS_SUMMARY,
    "impact": IMPACT_SUMMARY,
}
PLACES = {
    "corpus": {"corpus/": "the publications, their citations, and what became of each file"},
    "study": {
        "study/": "ranking.csv, solutions.csv, funnel.csv, and each measure's clusters",
        "figures/": "the curves and the ranking, as PNG and PDF",
    },
    "fields": {
        "fields/": "fields.csv, assignments.csv, and a map for VOSviewer",
    },
    "impact": {"impact/": "ranking.csv, indicators.csv and scores.csv; figures/ has their plots"},
}


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """Give a function that prints a step. A terminal also gets a spinner and a clock."""
    console, start = Console(stderr=True, markup=False, highlight=False), time.monotonic()
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    shown: set[str] = set()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Checking what is to be done")

        def on_step(step: str) -> None:
            if step not in shown:
                shown.add(step)
                console.print(f"  {timedelta(seconds=round(time.monotonic() - start))} {step}")
            bar.update(task, description="Working")

        yield on_step


def closing_words(results: Path) -> str:
    """The findings of the last run, what it left out, and where the files are."""
    record = json.loads((results / RECORD).read_text())
    paragraphs = [(results / SUMMARIES[part]).read_text("utf-8") for part in record["parts"]]
    for part, reason in record["left_out"].items():
        paragraphs.append(fill(f"Left out: the {part}. {reason}", 80) + "\n")
    places = [place for part in record["parts"] for place in PLACES[part].items()]
    if not {"fields", "impact"}.isdisjoint(record["parts"]):
        places.append(("report.html", "the findings, to read in a browser"))
    lines = (f"  {name:<13}{content}" for name, content in places)
    return "\n".join(["", *paragraphs, f"The results are in {results}", *lines])


def simulated(results: Path) -> str:
    summary = results / SIMULATION_SUMMARY
    return f"\n{summary.read_text('utf-8')}\nThe tables and figures are in {summary.parent}"
