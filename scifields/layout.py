"""Where things are: the workflow's own files, and the fixed files of a results folder."""

import os
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parent
# An installed package carries the workflow inside it; in a checkout it lies beside it.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent

FORMAT_VERSION = 1  # of a results folder
ACCOUNT = Path("corpus/summary.txt")
SUMMARY = Path("study/summary.txt")
FIELDS_SUMMARY = Path("fields/summary.txt")
IMPACT_SUMMARY = Path("impact/summary.txt")
SIMULATION_SUMMARY = Path("simulation/summary.txt")
HIERARCHY = Path("fields/hierarchy.parquet")
REPORT = Path("report.html")
RECORD = Path("run.json")
CLUSTERS = Path("study/clusters")
FIGURES = ["citation_measures", "text_measures", "best_measures", "relative_accuracy", "agreement"]
IMPACT_FIGURES = ["impact_ranking", "impact_trends"]

PLAN = Path("work/plan.json")
LAST_HIERARCHY = Path("work/fields/last-hierarchy.parquet")  # outlives a run that fails
LOCK = Path("work/run.lock")
FAILURE = Path("work/failure.txt")  # the message of a job that failed
CURRENT_RUN = Path("work/run.id")  # changes with each run, so that a job can tell it is an orphan
UNFINISHED = Path("work/unfinished")  # where jobs write, until their outputs are whole
CLAIMS = Path("work/claims")
WRITTEN = Path("work/written")  # a mark for each result, to tell it from a user's file of that name
PUBLISHED = Path("work/published")  # the same for the files in CLUSTERS, by measure


def is_result(results: Path, path: Path | str) -> bool:
    return not Path(path).is_relative_to(results / "work")


def mark_of(results: Path, result: Path) -> Path:
    name = Path(os.path.relpath(result, results))
    return results / (PUBLISHED / name.stem if name.parent == CLUSTERS else WRITTEN / name)


def mark_as_ours(results: Path, result: Path) -> None:
    mark = mark_of(results, result)
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.touch()


def size_in_mb(paths: Iterable[str]) -> float:
    """With the files in folders. A missing one raises, which tells Snakemake to ask later."""
    places = map(Path, paths)
    files = (file for path in places for file in (path.rglob("*") if path.is_dir() else [path]))
    return sum(file.stat().st_size for file in files) / 1e6


def largest_in_mb(paths: Iterable[str]) -> float:
    """Of the things in these folders, for a job that takes one at a time."""
    folders = (path for path in map(Path, paths) if not path.is_file())
    return max(size_in_mb([str(item)]) for folder in folders for item in folder.iterdir())
