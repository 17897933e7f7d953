"""Find the input files."""

from collections.abc import Iterator
from pathlib import Path

from scifields.config import Config
from scifields.errors import UserError


def input_files(config: Config) -> list[Path]:
    """All files, in the order of their names, which is the order in which updates apply."""
    ours = {Path(config.results).expanduser().resolve()}
    if tree := config.mesh_file:
        if not tree.is_file():
            raise UserError(f"Setting mesh_tree: {tree} is no file. Give a file, download or none.")
        ours.add(tree.resolve())
    files: set[Path] = set()
    for given in (Path(name).expanduser() for name in config.inputs):
        if not given.exists():
            raise UserError(f"The input {given} does not exist. Check its spelling.")
        found = set(_files_in(given.resolve(), ours)) if given.is_dir() else {given.resolve()}
        if not found:
            raise UserError(f"The input folder {given} is empty. Put the exported files into it.")
        files |= found
    return sorted(files, key=lambda file: (file.name, file))


def stamps(files: list[Path]) -> list[tuple[str, int, int]]:
    """Snakemake notices only a newer file. These also change when an older one takes its place."""
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def _files_in(folder: Path, ours: set[Path]) -> Iterator[Path]:
    for path in folder.iterdir():
        # NLM puts a checksum beside each file.
        if path.name.startswith(".") or path.suffix == ".md5" or path.resolve() in ours:
            continue
        yield from _files_in(path, ours | {folder.resolve()}) if path.is_dir() else [path]
