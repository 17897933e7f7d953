"""Leiden beside igraph and leidenalg, at the ends and the middle of the study's resolutions."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any
from zipfile import ZipFile

import numpy as np
import polars as pl

from benchmarks import peers
from benchmarks.inputs import Inputs, Source
from benchmarks.timing import REPEATS, Row, Timing, timed_with_seeds
from scifields.clustering.optimisers import OPTIMISERS, Runs, as_igraph, quality
from scifields.config import Study
from scifields.corpus.selection import in_seeded_order, number_citations
from scifields.matrices import Matrix
from scifields.planning.study import fitting_resolutions
from scifields.relatedness.citations import direct_links, extended_links
from scifields.relatedness.network import normalise, symmetrise

MEASURES = "DC", "EDC", "BM25"
FIRST_FOCAL_YEAR = 1999  # for EDC on hep-th, whose earlier papers stand in for outside works

Peer = Callable[[Any, float, list[float]], np.ndarray]


def real_networks(inputs: Inputs) -> Iterator[Row]:
    if inputs.records:
        largest = max(map(inputs.real, inputs.records), key=lambda real: real.plan().publications)
        yield from _of_source(largest, with_leidenalg=True)
    if inputs.hep_th:
        for measure, network, focal in _hep_th(inputs.hep_th):
            yield from _compare(f"hep-th {measure}", network, focal, with_leidenalg=False)


def synthetic_networks(inputs: Inputs) -> Iterator[Row]:
    return _of_source(inputs.synthetic(0.5), with_leidenalg=False)


def _of_source(source: Source, with_leidenalg: bool) -> Iterator[Row]:
    focal = source.plan().publications
    for measure in MEASURES:
        yield from _compare(
            f"{source.name} {measure}", source.network(measure), focal, with_leidenalg
        )


def _compare(name: str, network: Matrix, focal: int, with_leidenalg: bool) -> Iterator[Row]:
    weights, graph = (np.arange(network.shape[0]) < focal).astype(float), as_igraph(network)
    listed = weights.tolist()
    size = f"{name}, {network.shape[0]:,} nodes, {network.nnz // 2:,} edges"

    def own(resolution: float, seed: int) -> np.ndarray:
        (labels,) = OPTIMISERS["builtin"](network, weights, Runs([resolution], seed=seed))
        return np.asarray(labels)

    def run(resolution: float, peer: Peer | None = None, repeats: int = REPEATS) -> Timing:
        def solve(seed: int) -> np.ndarray:
            return peer(graph, resolution, listed) if peer else own(resolution, seed)

        timing = timed_with_seeds(solve, repeats)
        qualities = (quality(network, labels, resolution, weights) for labels in timing.result)
        return timing._replace(result=median(qualities))

    low, middle, high = fitting_resolutions(focal, Study().max_granularity)[::5]
    for resolution in (low, middle, high):
        ours, others = run(resolution), {"igraph": run(resolution, peers.igraph_leiden)}
        if with_leidenalg and resolution == middle:
            others["leidenalg, one run"] = run(resolution, peers.leidenalg_leiden, repeats=1)
        for peer, theirs in others.items():
            same = f"Q {ours.result / theirs.result:.2%}"
            yield Row(f"Leiden, γ = {resolution:g}", size, ours, peer, theirs, same)


def _hep_th(path: Path) -> Iterator[tuple[str, Matrix, int]]:
    with ZipFile(path) as archive:
        arcs = archive.read("hep-th-new.net").split(b"*arcs")[1].split()
        years = archive.read("year-new.vec").split(b"*vertices")[1].split()[1:]
    pairs = pl.DataFrame(np.array(arcs, int).reshape(-1, 2), ["citing", "cited"], orient="row")
    links = pairs.filter(pl.col("citing") != pl.col("cited")).unique(maintain_order=True)
    papers = pl.int_range(1, len(years) + 1, eager=True).cast(pl.String)
    recent = papers.filter(np.array(years, int) >= FIRST_FOCAL_YEAR)
    for measure, relate, focal in [("DC", direct_links, papers), ("EDC", extended_links, recent)]:
        citations = number_citations(links.cast(pl.String).lazy(), in_seeded_order(focal, 0)["id"])
        yield measure, symmetrise(normalise(relate(citations))), len(focal)
