"""What users see while a run goes on, and when it ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from scifields.workflow.layout import ACCOUNT, SUMMARY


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


def closing_words(results: Path, target: str = "all") -> str:
    """The findings, and where the files are."""
    places = {"corpus": "the publications, their citations, and what became of each file"}
    findings = (results / ACCOUNT).read_text("utf-8") + "\n"
    if target != "corpus":
        findings += (results / SUMMARY).read_text("utf-8") + "\n"
        places["study"] = "ranking.csv, solutions.csv, funnel.csv, and each measure's clusters"
        places["figures"] = "the curves and the ranking, as PNG and PDF"
    lines = (f"  {folder + '/':<10}{content}" for folder, content in places.items())
    return "\n".join([f"\n{findings}The results are in {results}", *lines])
