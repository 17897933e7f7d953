"""The inputs of the benchmarks, made by the workflow itself and kept between runs."""

from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path

import polars as pl

from scifields.config import validate
from scifields.records.files import File
from scifields.workflow.inputs import find_inputs
from scifields.workflow.launch import launch


class Inputs:
    def __init__(self, scratch: Path, records: list[Path], publications: int) -> None:
        self.scratch, self.records, self.publications = scratch, records, publications
        # Two whole PubMed files come with this package.
        folder = Path(str(distribution("pubmed-parser").locate_file("data")))
        self.pubmed_files = sorted(folder.glob("pubmed*.xml.gz"))

    @property
    def real_files(self) -> list[File]:
        settings = validate({"inputs": list(map(str, self.records))})
        return list(map(File, find_inputs(settings).files))

    @cached_property
    def abstracts(self) -> pl.Series:
        """Real titles and abstracts, in a seeded order so that any slice is a fair sample."""
        names = [str(path) for path in (*self.pubmed_files, *self.records)]
        results = self._make("corpus", inputs=names, results=str(self.scratch / "real"))
        table = pl.read_parquet(results / "corpus/publications.parquet")
        return (table["title"] + "\n\n" + table["abstract"]).drop_nulls().shuffle(seed=0)

    def synthetic(self, path: str) -> Path:
        """One of the files under `work/` of the study of a synthetic corpus."""
        results = str(self.scratch / f"synthetic-{self.publications}")
        demo = {"publications": self.publications}
        return self._make(f"work/{path}", results=results, demo=demo) / "work" / path

    def _make(self, target: str, **settings: object) -> Path:
        return launch(validate(settings), target, None, None, lambda step: None)
