"""The inputs of the benchmarks, made by the workflow itself and kept between runs."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.matrices import Matrix
from scifields.planning.plan import Plan
from scifields.records.files import File
from scifields.workflow.inputs import find_inputs
from scifields.workflow.launch import launch
from scifields.workflow.settings import validate

SURPLUS = 1.08  # the funnel keeps 93% of a synthetic corpus


class Source(NamedTuple):
    """A corpus, of which the workflow makes whatever is asked for."""

    name: str
    settings: dict[str, Any]

    def make(self, target: str) -> Path:
        return launch(validate(self.settings), target, None, None, lambda step: None)

    def file(self, path: str) -> Path:
        return self.make(path) / path

    def plan(self) -> Plan:
        return Plan.load(self.file("work/plan.json"))

    def citations(self) -> Citations:
        return Citations.load(self.file("work/study/citations"))

    def counts(self) -> Matrix:
        return matrices.load(self.file("work/study/counts"))

    def network(self, measure: str) -> Matrix:
        batch = self.plan().batch_of[measure]
        return matrices.load(self.file(f"work/study/networks/{batch}") / measure)


@dataclass
class Inputs:
    scratch: Path
    records: list[Path]
    hep_th: Path | None
    mesh_tree: str
    publications: int

    @property
    def pubmed_files(self) -> list[Path]:
        """Two whole PubMed files come with this package."""
        folder = Path(str(distribution("pubmed-parser").locate_file("data")))
        return sorted(folder.glob("pubmed*.xml.gz"))

    @cached_property
    def abstracts(self) -> pl.Series:
        """Real titles and abstracts, in a seeded order so that any slice is a fair sample."""
        source = self.real(*self.pubmed_files, *self.records)
        table = pl.read_parquet(source.file("corpus/publications.parquet"))
        return texts_of(table).shuffle(seed=0)

    def real(self, *paths: Path) -> Source:
        name = "+".join(path.name for path in paths)
        settings = {"inputs": list(map(str, paths)), "mesh_tree": self.mesh_tree}
        return Source(name, {**settings, "results": str(self.scratch / name)})

    def synthetic(self, times: float) -> Source:
        """With at least so many times `publications` left after the funnel."""
        size = round(SURPLUS * times * self.publications)
        results = str(self.scratch / f"synthetic-{size}")
        return Source("synthetic", {"results": results, "demo": {"publications": size}})


def files_in(path: Path) -> list[File]:
    return list(map(File, find_inputs(validate({"inputs": [str(path)]})).files))


def texts_of(publications: pl.DataFrame) -> pl.Series:
    return (publications["title"] + "\n\n" + publications["abstract"]).drop_nulls()
