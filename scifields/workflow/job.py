"""What every script does around its work: paths, threads, the log and errors."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

from scifields.errors import UserError
from scifields.workflow.layout import FAILURE


class Job(NamedTuple):
    input: SimpleNamespace  # each a Path, or a list of them
    output: SimpleNamespace
    params: SimpleNamespace
    threads: int
    shard: int
    shards: int


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:  # noqa: ANN401
    os.environ["POLARS_MAX_THREADS"] = str(snakemake.threads)
    log = Path(snakemake.log[0])
    shard, shards = map(int, snakemake.wildcards.get("shard", "1-of-1").split("-of-"))
    job = Job(
        _paths(snakemake.input),
        _paths(snakemake.output),
        SimpleNamespace(**snakemake.params),
        snakemake.threads,
        shard - 1,
        shards,
    )

    def fail(message: str) -> NoReturn:
        print(f"error: {message}")
        Path(snakemake.config["results"], FAILURE).expanduser().write_text(message, "utf-8")
        sys.exit(1)

    with (
        log.open("w", encoding="utf-8") as stream,
        redirect_stdout(stream),
        redirect_stderr(stream),
    ):
        try:
            yield job
        except UserError as error:
            fail(str(error))
        except Exception as error:
            traceback.print_exc()
            cause = traceback.format_exception_only(error)[0].splitlines()[0]
            fail(f"The step {snakemake.rule} failed ({cause}). The details are in {log.resolve()}.")


def _paths(files: Any) -> SimpleNamespace:  # noqa: ANN401
    return SimpleNamespace(
        **{
            name: Path(value) if isinstance(value, str) else list(map(Path, value))
            for name, value in files.items()
        }
    )
