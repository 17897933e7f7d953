"""Where things are: the workflow's own files, and the fixed files of a results folder."""

from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# An installed package carries the workflow inside it; in a checkout it lies beside it.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent

ACCOUNT = Path("corpus/summary.txt")
SUMMARY = Path("study/summary.txt")
RECORD = Path("run.json")

LOCK = Path("work/run.lock")
FAILURE = Path("work/failure.txt")  # the message of a job that failed
CURRENT_RUN = Path("work/run.id")  # changes with each run, so that a job can tell it is an orphan
UNFINISHED = Path("work/unfinished")  # where jobs write, until their outputs are whole
CLAIMS = Path("work/claims")
PUBLISHED = Path("work/published")  # a mark for each file in study/clusters that is ours


def size_in_mb(paths: Iterable[str]) -> float:
    """With the files in folders. A missing one raises, which tells Snakemake to ask later."""
    places = map(Path, paths)
    files = (file for path in places for file in (path.rglob("*") if path.is_dir() else [path]))
    return sum(file.stat().st_size for file in files) / 1e6
