"""Find the input files."""

from pathlib import Path
from typing import NamedTuple

from scifields.config import Config
from scifields.errors import UserError
from scifields.layout import HIERARCHY, LAST_HIERARCHY, LOCK
from scifields.records.strays import RESULTS_MARK, is_hidden, is_stray_name

RESULTS_MARKS = (LOCK, Path(RESULTS_MARK))


class Inputs(NamedTuple):
    files: list[Path]  # in the order of their names, which is the order in which updates apply
    named: list[Path]  # those that the user named one by one
    skipped: list[str]


def find_inputs(config: Config) -> Inputs:
    ours = {Path(config.results).expanduser().resolve()}
    for key, file in config.files().items():
        if not file.is_file():
            raise UserError(f"Setting {key}: {file} is no file. Check its spelling.")
        ours.add(file.resolve())
    previous_fields(config)
    found = Inputs([], [], [])
    for given in (Path(name).expanduser() for name in config.inputs):
        if not given.exists():
            raise UserError(f"The input {given} does not exist. Check its spelling.")
        before = len(found.files)
        if given.is_dir():
            _search(given.resolve(), ours, found)
        else:
            found.named.append(given.resolve())
            found.files.append(given.resolve())
        if len(found.files) == before:
            raise UserError(
                f"The input folder {given} holds no data. Put the exported files into it."
            )
    files = sorted(set(found.files), key=lambda file: (file.name, file))
    return Inputs(files, sorted(found.named), sorted(set(found.skipped)))


def previous_fields(config: Config) -> Path | None:
    """The file that `fields.previous` stands for."""
    if not config.fields.previous:
        return None
    folder = Path(config.fields.previous).expanduser()
    if folder.resolve() == Path(config.results).expanduser().resolve():
        return folder / LAST_HIERARCHY
    if not (folder / HIERARCHY).is_file():
        raise UserError(
            f"Setting fields.previous: {folder} has no {HIERARCHY}. Name the folder that an "
            "earlier run of `scifields fields` wrote."
        )
    return folder / HIERARCHY


def stamps(files: list[Path | None]) -> list[tuple[str, int, int]]:
    """Snakemake notices only a newer file. These also change when an older one takes its place."""
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file]


def _search(folder: Path, ours: set[Path], found: Inputs) -> None:
    for path in folder.iterdir():
        if path.resolve() in ours or path.name == ".fetch":
            continue
        if path.is_dir():
            is_stray = is_hidden(path.name) or any((path / mark).exists() for mark in RESULTS_MARKS)
        else:
            is_stray = is_stray_name(path) or not path.is_file()
        if is_stray:
            found.skipped.append(str(path))
        elif path.is_dir():
            _search(path, ours | {folder.resolve()}, found)  # a link back up would never end
        else:
            found.files.append(path)
