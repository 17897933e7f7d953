"""The whole study, from PubMed XML to figures and with start-up, beside the stock study."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.inputs import Inputs, files_in
from benchmarks.timing import REPEATS, Row, run_module, timed_with_seeds
from scifields.records import pubmed
from scifields.relatedness.measures import MEASURES
from scifields.study.curves import curves_of

GRANULARITY = 0.01
# As in the stock study: any type, references by id only, one seed, and the paper's measures.
SETTINGS = (
    *("study.types=null", "study.outside_works=with_id", "study.repeats=0"),
    f"study.measures={[measure.name for measure in MEASURES]}",
)


def real_studies(inputs: Inputs) -> Iterator[Row]:
    """Each real corpus that is one file of gzipped PubMed XML, which pubmed_parser can read."""
    for corpus in inputs.records:
        first, *others = files_in(corpus)
        if not others and first.path.suffix == ".gz" and pubmed.recognise(first):
            yield _compare(corpus.name, first.path, inputs.mesh_tree, inputs.scratch, REPEATS)


def synthetic_study(inputs: Inputs) -> Iterator[Row]:
    source = inputs.synthetic(0.5)
    records, tree = map(source.file, ["demo/synthetic-pubmed.xml.gz", "demo/synthetic-tree.tsv"])
    name = f"{source.plan().publications:,} synthetic"
    yield _compare(name, records, str(tree), inputs.scratch, stock_repeats=1)


def _compare(name: str, records: Path, tree: str, scratch: Path, stock_repeats: int) -> Row:
    scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=scratch) as folder:

        def own(seed: int) -> Path:
            out, settings = (
                Path(folder, f"own{seed}"),
                [*SETTINGS, f"mesh_tree={tree}", f"seed={seed}"],
            )
            options = (part for setting in settings for part in ("--set", setting))
            run_module("scifields", "study", records, "--out", out, "--cores", 2, *options)
            return out / "study"

        def stock(seed: int) -> Path:
            run_module("benchmarks.stock", records, tree, out := Path(folder, f"stock{seed}"))
            return out

        ours, theirs = timed_with_seeds(own), timed_with_seeds(stock, stock_repeats)
        seeds, other = list(map(_accuracies, ours.result)), _accuracies(theirs.result[0])
    apart = np.nanmax(np.abs(np.mean(seeds, axis=0) - other))
    noise = np.nanmax([np.abs(one - two) for one, two in combinations(seeds, 2)])
    same = f"accuracy {apart:.4f} apart; seeds {noise:.4f}"
    peer = "stock libraries" + (", one run" if stock_repeats == 1 else "")
    return Row("whole study", f"{name}, two cores", ours, peer, theirs, same)


def _accuracies(folder: Path) -> np.ndarray:
    """Of each measure, or NaN if its curve does not reach the granularity."""
    curves = curves_of(pl.read_csv(folder / "solutions.csv", glob=False).sort("measure"))
    return np.array([curve.at(GRANULARITY) for curve in curves.values()])
