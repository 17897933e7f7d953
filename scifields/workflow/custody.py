"""Keep a results folder sound: one run at a time, nothing stale, no file of the user's lost."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

from filelock import BaseFileLock, FileLock, Timeout

from scifields.errors import UserError
from scifields.layout import (
    CLAIMS,
    CURRENT_RUN,
    FAILURE,
    LOCK,
    UNFINISHED,
    WRITTEN,
    mark_as_ours,
    mark_of,
)

LOCK_IS_HELD = "SCIFIELDS_HOLDS_LOCK"  # the command sets this for the Snakemake that it starts
PATIENCE = 2  # seconds, for a run that has just been killed to let go


def lock(results: Path) -> BaseFileLock:
    """The system frees this lock when a run dies, which Snakemake's own lock outlives."""
    held = FileLock(results / LOCK, thread_local=False)
    try:
        held.acquire(PATIENCE)
    except Timeout as error:
        raise UserError(
            f"Another run is writing to {results}. Wait for it, or choose another folder."
        ) from error
    return held


def claim_of(state: Path) -> Path:
    """The file that marks a results folder as made under this folder of Snakemake's records.

    Only those records say which settings made each file. If they are lost, or a run from
    elsewhere has written to the results since, this file is missing and all is made anew.
    """
    identity = state / "scifields.id"
    if not identity.exists():
        state.mkdir(exist_ok=True)
        draft = identity.with_suffix(f".{uuid4().hex}")
        draft.write_text(draft.suffix[1:])
        draft.replace(identity)
    return CLAIMS / identity.read_text()


def begin_run(results: Path, wanted: Sequence[Path], outdated: Sequence[Path]) -> None:
    """Remove the outdated results, so that a failure leaves no stale one.

    The run may write any of the `wanted` files, so none of them may be the user's own.
    """
    present = [path for path in (*wanted, *outdated) if path.is_file()]
    if (results / CLAIMS).exists() and not (results / WRITTEN).exists():
        for path in present:  # the folder is from a release that left no marks
            mark_as_ours(results, path)
    ours = {path for path in present if mark_of(results, path).exists()}
    for path in present:
        if path in wanted and path not in ours:
            raise UserError(
                f"{path} is in the way, and scifields did not write it. "
                "Move it, or choose another results folder."
            )
    for folder in (WRITTEN, CLAIMS):
        (results / folder).mkdir(parents=True, exist_ok=True)
    (results / CURRENT_RUN).write_text(uuid4().hex)
    shutil.rmtree(results / UNFINISHED, ignore_errors=True)
    (results / FAILURE).unlink(missing_ok=True)
    for path in ours.intersection(outdated):
        path.unlink()
        mark_of(results, path).unlink()
