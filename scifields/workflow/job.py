"""What every script does around its work: paths, threads, whole outputs, the log and errors.

Scripts import this first.
"""

import gc
import os
import resource
import shutil
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

from scifields.errors import UserError
from scifields.layout import (
    CURRENT_RUN,
    FAILURE,
    UNFINISHED,
    is_result,
    mark_as_ours,
    size_in_mb,
)
from scifields.parallel import available_cores
from scifields.planning.plan import shard_of

STARTED = time.monotonic()
NEARLY_FULL = 2**20  # bytes

gc.disable()  # until the script has its imports, which make many objects and no garbage

# In a conda job Snakemake appends the host's packages, where it finds itself and scifields. Now
# that both are imported those go, or they would stand in for what the environment lacks.
if Path(sys.prefix).with_suffix(".env_setup_done").exists():
    sys.path[:] = [entry for entry in sys.path if Path(entry).is_relative_to(sys.prefix)]


class Job(NamedTuple):
    input: SimpleNamespace  # each a Path, or a list of them
    output: SimpleNamespace
    params: SimpleNamespace
    threads: int
    shard: int
    shards: int
    results: Path

    @property
    def components(self) -> dict[str, Path]:
        """The folder to write each component to."""
        return dict(zip(self.params.components, self.output.components, strict=True))


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:  # noqa: ANN401
    """The job writes its outputs elsewhere, and they are moved into place once all are whole."""
    gc.freeze()
    gc.enable()
    threads = min(snakemake.threads, available_cores())
    os.environ["POLARS_MAX_THREADS"] = str(threads)
    results, log = Path(snakemake.config["results"]).expanduser(), Path(snakemake.log[0])
    shard, shards = shard_of(snakemake.wildcards)
    run = _current_run(results)

    def fail(message: str) -> NoReturn:
        if _current_run(results) == run:
            (results / FAILURE).write_text(message, "utf-8")
        print(f"error: {message}")
        sys.exit(1)

    (results / UNFINISHED).mkdir(parents=True, exist_ok=True)
    with (
        log.open("w", encoding="utf-8", buffering=1) as stream,
        redirect_stdout(stream),
        redirect_stderr(stream),
        tempfile.TemporaryDirectory(
            dir=results / UNFINISHED, ignore_cleanup_errors=True
        ) as scratch,
    ):
        print(f"Python: {sys.prefix}")
        if job_id := os.environ.get("SLURM_JOB_ID"):
            print(f"SLURM job {job_id}")
        drafts = {
            path: Path(scratch, str(at), Path(path).name)
            for at, path in enumerate(snakemake.output)
        }
        try:
            for draft in drafts.values():
                draft.parent.mkdir()
            inputs, outputs = _paths(snakemake.input, {}), _paths(snakemake.output, drafts)
            yield Job(
                inputs,
                outputs,
                SimpleNamespace(**snakemake.params),
                threads,
                shard,
                shards,
                results,
            )
            if _current_run(results) != run:
                raise UserError("The run that started this job was killed, and another took over.")
            for path, draft in drafts.items():
                if is_result(results, path):
                    mark_as_ours(results, Path(path))
                draft.replace(path)
        except UserError as error:
            fail(str(error))
        except Exception as error:
            is_full = shutil.disk_usage(results).free < NEARLY_FULL  # libraries rarely say so
            shutil.rmtree(scratch, ignore_errors=True)  # on a full disk, makes room for the message
            traceback.print_exc()
            said = traceback.format_exception_only(error)[0].splitlines()[0]
            cause = "the disk is full, so make room" if is_full else said
            fail(
                f"The step {snakemake.rule} failed ({cause}). The details are in {log.resolve()}. "
                "The same command carries on from there."
            )
        finally:
            with suppress(OSError):
                _record_usage(log.with_suffix(".tsv"), threads, size_in_mb(snakemake.input))
            gc.freeze()  # the process is about to end, and need not look for cycles first


def _current_run(results: Path) -> str | None:
    return (results / CURRENT_RUN).read_text() if (results / CURRENT_RUN).exists() else None


def _paths(files: Any, drafts: dict[str, Path]) -> SimpleNamespace:  # noqa: ANN401
    def place(file: str) -> Path:
        return drafts.get(file, Path(file))

    return SimpleNamespace(
        **{
            name: place(value) if isinstance(value, str) else list(map(place, value))
            for name, value in files.items()
        }
    )


def _record_usage(path: Path, threads: int, input_mb: float) -> None:
    """With the column names of Snakemake's benchmarks, which only sample and so miss peaks."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    values = {
        "s": f"{time.monotonic() - STARTED:.2f}",
        "cpu_time": f"{usage.ru_utime + usage.ru_stime:.2f}",
        "max_rss": f"{mebibytes:.0f}",
        "threads": str(threads),
        "input_mb": f"{input_mb:.2f}",
    }
    path.write_text("".join("\t".join(line) + "\n" for line in (values, values.values())))
