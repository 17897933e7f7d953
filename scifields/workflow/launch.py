"""Run the Snakefile on a results folder, and pass on its progress."""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from scifields.config import Config, assign
from scifields.errors import UserError
from scifields.workflow.inputs import find_inputs
from scifields.workflow.layout import FAILURE, PIPELINE

JOB_STARTED = re.compile(r"Job \d+: (.+)")
FAULT = re.compile(r"^\w*(?:Error|Exception)\b.*\n.*", re.MULTILINE)


def launch(
    config: Config, target: str, cores: int, profile: str | None, on_step: Callable[[str], None]
) -> Path:
    """Make `target`, telling `on_step` of each job that starts. Returns the results folder."""
    find_inputs(config)  # a wrong path is refused before anything is written
    results = Path(config.results).expanduser()
    try:
        for folder in ("work", "logs"):
            (results / folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"The results folder {results} cannot be made: {error.strerror}. Choose another --out."
        ) from error
    try:
        # The system frees this lock when a run dies, which Snakemake's own lock outlives.
        with FileLock(results / "work/run.lock", blocking=False):
            _run_snakemake(config, results.resolve(), target, cores, profile, on_step)
    except Timeout as error:
        raise UserError(
            f"Another run is writing to {results}. Wait for it, or choose another --out."
        ) from error
    return results


def _run_snakemake(
    config: Config,
    results: Path,
    target: str,
    cores: int,
    profile: str | None,
    on_step: Callable[[str], None],
) -> None:
    settings, log, failure = (
        results / "work/config.yaml",
        results / "logs/snakemake.log",
        results / FAILURE,
    )
    settings.write_text(yaml.safe_dump(_from_within_results(config), sort_keys=False))
    failure.unlink(missing_ok=True)
    command = [
        *(sys.executable, "-m", "snakemake", target, "--snakefile", str(PIPELINE / "Snakefile")),
        *("--directory", str(results), "--configfile", str(settings), "--cores", str(cores)),
        *("--nolock", "--rerun-incomplete", "--nocolor", "--scheduler", "greedy"),
        *(("--profile", profile) if profile else ()),
    ]
    with (
        log.open("w", buffering=1) as transcript,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as run,
    ):
        for line in run.stdout or ():
            transcript.write(line)
            if started := JOB_STARTED.match(line):
                on_step(started[1])
    if run.returncode and failure.exists():
        raise UserError(failure.read_text("utf-8"))
    if run.returncode:
        fault = FAULT.search(log.read_text())
        cause = " ".join(fault[0].split()) if fault else f"exit status {run.returncode}"
        raise UserError(f"The workflow stopped ({cause}). The details are in {log}.")


def _from_within_results(config: Config) -> dict[str, object]:
    """The settings for a workflow that runs in the results folder, where its state then lies."""
    values = config.model_dump(mode="json")
    values["results"] = "."
    values["inputs"] = [str(Path(name).expanduser().resolve()) for name in config.inputs]
    for key, file in config.files().items():
        assign(values, key, str(file.resolve()))
    if (model := Path(config.text.spacy_model).expanduser()).is_dir():
        values["text"]["spacy_model"] = str(model.resolve())
    return values
