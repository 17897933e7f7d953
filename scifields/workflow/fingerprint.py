"""A digest of the code that a script runs. As a rule's parameter, it makes a change rerun it."""

import re
import sys
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from scifields.layout import PACKAGE, PIPELINE

IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
FOR_TYPES_ONLY = re.compile(r"^if TYPE_CHECKING:.*\n(?: .*\n)+", re.MULTILINE)
DATA = {"linear_tagger": "tagger.parquet"}  # other data is named as its module
SELECTABLE = ("spacy", "en_core_web_sm", "rank_bm25", "igraph", "leidenalg")


def fingerprint(script: str, *chosen: str) -> str:
    """Covers the libraries that the script imports too, and any that settings have `chosen`."""
    files, libraries = dependencies(script)
    versions = " ".join(f"{name}={version(name)}" for name in sorted({*libraries, *chosen}))
    return sha256(b"".join(map(_digest, sorted(files))) + versions.encode()).hexdigest()[:16]


def versions_in_use() -> dict[str, str]:
    """Of scifields, and of each installed library that any script can use."""
    scripts = (file.stem for file in PIPELINE.glob("scripts/*.py"))
    libraries = {name for script in scripts for name in dependencies(script)[1]}
    names = sorted({"scifields", "snakemake", *libraries, *SELECTABLE})
    return {name: found for name in names if (found := version(name))}


def dependencies(script: str) -> tuple[set[Path], set[str]]:
    """Our files and the other libraries that a script imports, directly or not."""
    files: set[Path] = set()
    libraries: set[str] = set()
    waiting = [PIPELINE / f"scripts/{script}.py"]
    while waiting:
        if (file := waiting.pop()) not in files:
            files.add(file)
            ours, others = _imports(file)
            waiting += ours
            libraries |= others
    return files, libraries


@cache
def version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError, ValueError:
        return None


@cache
def _imports(file: Path) -> tuple[list[Path], set[str]]:
    modules = set()
    for source, names, plain in IMPORT.findall(FOR_TYPES_ONLY.sub("", file.read_text("utf-8"))):
        modules |= {source or plain, *(f"{source}.{name}" for name in re.findall(r"\w+", names))}
    candidates = (
        PACKAGE.parent / f"{module.replace('.', '/')}.py"
        for module in modules
        if module.startswith("scifields.")
    )
    others = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    return [path for path in candidates if path.is_file()], others - {"scifields"}


@cache
def _digest(file: Path) -> bytes:
    files = sorted(file.parent.glob(f"{file.stem}.*"))
    files += [file.with_name(DATA[file.stem])] if file.stem in DATA else []
    return sha256(b"".join(map(Path.read_bytes, files))).digest()
