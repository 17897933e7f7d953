"""Where things are: the workflow's own files, and the private files of a results folder."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# An installed package carries the workflow inside it; in a checkout it lies beside it.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent

FAILURE = Path("work/failure.txt")  # the message of a job that failed
ACCOUNT = Path("corpus/summary.txt")
SUMMARY = Path("study/summary.txt")
