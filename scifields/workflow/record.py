"""The record of what made the results (run.json), and of which files are ours."""

import json
import platform
from collections.abc import Collection, Iterable, Mapping
from hashlib import file_digest
from pathlib import Path

from scifields.layout import CLUSTERS, FORMAT_VERSION, PUBLISHED


def checksums(files: Iterable[str]) -> dict[str, str]:
    digests = {}
    for file in files:
        with Path(file).open("rb") as data:
            digests[file] = file_digest(data, "sha256").hexdigest()
    return digests


def write_record(
    path: Path,
    parts: list[str],
    left_out: Mapping[str, str],
    config: Mapping[str, object],
    versions: Mapping[str, str],
    inputs: Mapping[str, str],
) -> None:
    record = {
        "format_version": FORMAT_VERSION,
        "parts": parts,
        "left_out": left_out,
        "versions": {"python": platform.python_version(), **versions},
        "config": config,
        "inputs": [{"path": file, "sha256": digest} for file, digest in inputs.items()],
    }
    path.write_text(json.dumps(record, indent=2) + "\n")


def withdraw_clusters(results: Path, keep: Collection[str] = ()) -> None:
    """Remove the files that earlier runs put in study/clusters, except those of some measures."""
    for mark in (results / PUBLISHED).glob("*"):
        if mark.name not in keep:
            (results / CLUSTERS / f"{mark.name}.parquet").unlink(missing_ok=True)
            mark.unlink()
