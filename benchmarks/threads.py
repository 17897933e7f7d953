"""Two threads beside one."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl

from benchmarks.inputs import Inputs, texts_of
from benchmarks.tagging import terms_in
from benchmarks.timing import Row, Timing, timed
from scifields import bm25_neighbours
from scifields.clustering.optimisers import Runs
from scifields.clustering.sweep import sweep
from scifields.matrices import Matrix
from scifields.planning.plan import Plan


def two_beside_one(inputs: Inputs) -> Iterator[Row]:
    source = inputs.synthetic(0.5)
    plan = source.plan()
    texts = texts_of(pl.read_parquet(source.file("corpus/publications.parquet")))
    stages: list[tuple[str, Callable[..., Any], int, Callable[[Any, Any], bool]]] = [
        ("text to terms", partial(terms_in, texts), len(texts), pl.DataFrame.equals),
        ("BM25 top 20", partial(bm25_neighbours, source.counts()), plan.publications, _same_matrix),
        (
            "sweep of BM25",
            partial(_sweep, source.network("BM25"), plan),
            plan.publications,
            np.array_equal,
        ),
    ]
    for stage, work, size, is_same in stages:
        two, one = (_in_a_new_process(work, threads) for threads in (2, 1))
        same = "identical" if is_same(two.result, one.result) else "DIFFERENT"
        yield Row(stage, f"{size:,} synthetic, two threads", two, "one thread", one, same)


def _in_a_new_process(work: Callable[..., Any], threads: int) -> Timing:
    """Polars fixes its number of threads when it is imported."""
    with (
        patch.dict(os.environ, POLARS_MAX_THREADS=str(threads)),
        ProcessPoolExecutor(1, get_context("spawn")) as process,
    ):
        return process.submit(timed, partial(work, threads=threads)).result()


def _sweep(network: Matrix, plan: Plan, threads: int) -> list[np.ndarray]:
    return sweep(network, plan.publications, Runs(plan.resolutions, threads=threads))


def _same_matrix(one: Matrix, other: Matrix) -> bool:
    return (one != other).nnz == 0
