"""Fetch the MeSH tree from the U.S. National Library of Medicine, once."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import requests
from platformdirs import user_cache_path

from scifields.errors import UserError
from scifields.records.mesh_tree import TREE, read_mesh_tree

TIMEOUT = (15, 120)  # seconds to connect, and between bytes


def obtain_mesh_tree(
    setting: str, year: int | None, server: str
) -> tuple[pl.DataFrame, str | None]:
    """The tree that the `mesh_tree` setting asks for, and its name."""
    if setting == "none":
        return pl.DataFrame(schema=TREE), None
    if setting == "download":
        tree, year = download_mesh_tree(year, server, user_cache_path("scifields"))
        return tree, f"NLM's of {year}"
    return read_mesh_tree(Path(setting)), Path(setting).name


def download_mesh_tree(year: int | None, server: str, cache: Path) -> tuple[pl.DataFrame, int]:
    """The tree of a year: by default this year's or, failing that, last year's."""
    cache.mkdir(parents=True, exist_ok=True)
    this_year = date.today().year
    failures = []
    for candidate in [year] if year else [this_year, this_year - 1]:
        cached = cache / f"mesh-tree-{candidate}.parquet"
        # A year's files move to a folder of their own when the next year's appear.
        for folder in ("MESH_FILES", candidate):
            if not cached.exists():
                url = f"{server.rstrip('/')}/{folder}/xmlmesh/desc{candidate}.gz"
                failures.append(_fetch(url, cached))
        if cached.exists():
            return pl.read_parquet(cached, glob=False), candidate
    raise UserError(
        f"The MeSH tree could not be downloaded ({failures[0]}). Set mesh_tree to a file that "
        "you downloaded (descYYYY.xml or mtreesYYYY.bin), or to none to weight headings by "
        "frequency alone."
    )


def _fetch(url: str, cached: Path) -> str | None:
    """Put the tree into the cache, whole or not at all. Returns the reason for a failure."""
    with TemporaryDirectory(dir=cached.parent) as scratch:
        download, tree = Path(scratch, "download"), Path(scratch, "tree")
        try:
            response = requests.get(url, timeout=TIMEOUT)
            response.raise_for_status()
            download.write_bytes(response.content)
            read_mesh_tree(download).write_parquet(tree)
        except requests.HTTPError:
            return f"{url} answered with status {response.status_code}"
        except requests.RequestException:
            return f"{url} could not be reached"
        except UserError:  # NLM answers a missing file with a web page and status 200
            return f"{url} is no MeSH file"
        tree.replace(cached)
    return None
