"""Run the Snakefile on a results folder, and pass on its progress."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import yaml

from scifields.config import BEST, Config
from scifields.errors import UserError
from scifields.layout import FAILURE, PIPELINE
from scifields.workflow import custody
from scifields.workflow.inputs import find_inputs
from scifields.workflow.settings import assign

JOB_STARTED = re.compile(r"Job \d+: (.+)")
FAULT = re.compile(r"^error: (.*)|^(\w*(?:Error|Exception)\b.*\n.*)", re.MULTILINE)
FAILED_LOG = re.compile(r"^Error in rule .*\n(?: .*\n)*? +log: (\S+)", re.MULTILINE)
# The logs of all jobs after the plan that only the study needs.
STUDY_LOG = re.compile(
    "/study[.]|mesh_tree|accuracy|publish_clusters|curves|granularity|solutions|draw_figures|summarise"
)


class StudyError(UserError):
    """A job of the study has failed."""


def launch_with_fallback(
    config: Config,
    target: str,
    cores: int | None,
    profile: str | None,
    on_step: Callable[[str], None],
) -> Path:
    """Like `launch`, but the other parts and their report are made even if the study fails."""
    try:
        return launch(config, target, cores, profile, on_step)
    except StudyError as error:
        if target != "all" or config.fields.measure == BEST:
            raise
        try:
            results = launch(config, "all_but_study", cores, profile, on_step)
        except UserError:
            raise error from None
        ready = f"All other results are ready in {results}."
        raise UserError(f"{error} {ready}") from error


def launch(
    config: Config,
    target: str,
    cores: int | None,
    profile: str | None,
    on_step: Callable[[str], None],
) -> Path:
    """Make `target`, telling `on_step` of each job that starts. Returns the results folder."""
    find_inputs(config)  # a wrong path is refused before anything is written
    results = Path(config.results).expanduser()
    settings, log = results.resolve() / "work/config.yaml", results / "logs/snakemake.log"
    try:
        for file in (settings, log):
            file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"The results folder {results} cannot be made: {error.strerror}. Choose another --out."
        ) from error
    arguments = [
        *(target, "--snakefile", str(PIPELINE / "Snakefile"), "--configfile", str(settings)),
        *("--directory", str(results.resolve()), "--nocolor"),
        *("--workflow-profile", str(PIPELINE / "profiles/default")),
        *(("--cores", str(cores or "all")) if cores or not profile else ()),
        *(("--profile", _profile_named(profile)) if profile else ()),
        # What the user sets outranks what a profile does.
        *(("--config", f"shards={config.shards}") if "shards" in config.model_fields_set else ()),
    ]
    lock = custody.lock(results)
    try:
        settings.write_text(yaml.safe_dump(_from_within_results(config), sort_keys=False))
        (results / FAILURE).unlink(missing_ok=True)
        status = _run_snakemake(arguments, log, on_step)
    finally:
        lock.release()
    if status:
        failed = FAILED_LOG.search(log.read_text("utf-8"))
        is_of_study = failed and STUDY_LOG.search(failed[1])
        raise (StudyError if is_of_study else UserError)(_cause(results / FAILURE, log, status))
    return results


def _run_snakemake(arguments: list[str], log: Path, on_step: Callable[[str], None]) -> int:
    with (
        log.open("w", encoding="utf-8", buffering=1) as transcript,
        subprocess.Popen(
            [sys.executable, "-m", "scifields.workflow.tethered", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, custody.LOCK_IS_HELD: "1"},
            start_new_session=True,
        ) as run,
    ):
        assert run.stdin and run.stdout
        try:
            for line in run.stdout:
                transcript.write(line)
                if started := JOB_STARTED.match(line):
                    on_step(started[1])
            return run.wait()
        finally:
            run.stdin.close()  # stops it, if it still runs
            with suppress(OSError):
                transcript.write(run.stdout.read())


def _cause(failure: Path, log: Path, status: int) -> str:
    if failure.exists() and (message := failure.read_text("utf-8")):
        return message
    fault = FAULT.search(log.read_text("utf-8"))
    if fault and fault[1]:
        return fault[1]
    cause = " ".join(fault[2].split()) if fault else f"exit status {status}"
    return (
        f"The workflow stopped ({cause}). The details are in {log}. "
        "The same command carries on from there."
    )


def _profile_named(name: str) -> str:
    """A folder, or one of ours, or else a name for Snakemake to look up among the user's."""
    folders = (folder for folder in (Path(name), PIPELINE / "profiles" / name) if folder.is_dir())
    return str(next((folder.resolve() for folder in folders), name))


def _from_within_results(config: Config) -> dict[str, object]:
    """The settings for a workflow that runs in the results folder, where its state then lies."""
    values = config.model_dump(mode="json")
    values["results"] = "."
    values["inputs"] = [str(Path(name).expanduser().resolve()) for name in config.inputs]
    for key, file in config.files().items():
        assign(values, key, str(file.resolve()))
    if config.fields.previous:
        values["fields"]["previous"] = str(Path(config.fields.previous).expanduser().resolve())
    if (model := Path(config.text.spacy_model).expanduser()).is_dir():
        values["text"]["spacy_model"] = str(model.resolve())
    return values
