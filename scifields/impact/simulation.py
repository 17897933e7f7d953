"""The two simulations of Sağlam and Friggens (2018), on samples of N standard normal values."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import ndtri

from scifields.chance import RandomState
from scifields.impact.resampling import (
    CHUNK,
    CODES,
    Groups,
    Scheme,
    Values,
    fill_with_draws,
    intervals,
    percentiles,
)
from scifields.kernels import kernel
from scifields.parallel import blocks, threaded_map

TOP = 0.1
VALUES_IN_BLOCK = 2**21


class Design(NamedTuple):
    sizes: tuple[int, ...] = (500, 1_000, 10_000, 100_000)  # N
    for_truth: int = 100_000  # M
    samples: int = 1_000  # D
    replicates: tuple[int, ...] = (100, 500, 1_000)  # B; the first simulation takes the last


QUICK = Design(sizes=(500, 1_000), for_truth=10_000)


def true_top_mean(size: int, samples: int, seed: int, threads: int = 1) -> float:
    """The expected mean of the values above a sample's 90th percentile.

    Given the next value below them, those are independent draws from the tail beyond it.
    """
    top = round(TOP * size)

    def total(block: range) -> float:
        random = np.random.default_rng([seed, size, 0, block.start])
        tails = random.beta(top + 1, size - top, (len(block), 1))
        return -ndtri(tails * (1 - random.random((len(block), top)))).sum()

    tasks = blocks(range(samples), VALUES_IN_BLOCK // top)
    return sum(threaded_map(total, tasks, threads)) / (samples * top)


def top_mean_bounds(size: int, design: Design, seed: int, threads: int = 1) -> pl.DataFrame:
    """Simulation 1: `method, lower, upper` for each sample, from both bootstraps."""
    top = round(TOP * size)
    # No resample's percentile lies beyond eight standard deviations below the sample's.
    near = min(size, top + 8 * round(top**0.5) + 20)

    def of_block(block: range) -> Values:
        random = np.random.default_rng([seed, size, 1, block.start])
        highest = -np.sort(random.standard_normal((len(block), size)))[:, :near]
        draws = random.binomial(size, near / size, (len(block), design.replicates[-1]))
        return _bootstraps(highest, top, draws, random.integers(2**63, size=1, dtype=np.uint64))

    tasks = blocks(range(design.samples), max(VALUES_IN_BLOCK // size, 1))
    bounds = np.concatenate(list(threaded_map(of_block, tasks, threads)))
    return pl.concat(
        _table(bounds[:, place], size, method, design.replicates[-1])
        for place, method in enumerate(["bootstrap", "full-bootstrap"])
    )


@kernel
def _bootstraps(highest: Values, top: int, draws: NDArray[np.int64], state: RandomState) -> Values:
    """Of a resample, only the `draws` that fall among a sample's `highest` values matter."""
    near = highest.shape[1]
    bounds, means = np.empty((len(highest), 2, 2)), np.empty((2, draws.shape[1]))
    places, times = np.empty(CHUNK, np.uint32), np.empty(near, np.int32)
    for sample in range(len(highest)):
        for replicate in range(draws.shape[1]):
            times[:] = 0
            for first in range(0, draws[sample, replicate], CHUNK):
                size = min(CHUNK, draws[sample, replicate] - first)
                fill_with_draws(places, size, near, state)
                for draw in range(size):
                    times[places[draw]] += 1
            total, count, own, own_is_open = 0.0, 0, 0.0, True
            for rank in range(near):
                if rank == top:  # the sample's percentile
                    means[0, replicate] = total / count
                if own_is_open and count + times[rank] > top:  # the resample's own
                    own, own_is_open = total / count, False
                if rank >= top and not own_is_open:
                    break
                total, count = total + times[rank] * highest[sample, rank], count + times[rank]
            means[1, replicate] = total / count if own_is_open else own
        for method in range(2):
            bounds[sample, method, 0], bounds[sample, method, 1] = percentiles(means[method])
    return bounds


def top_share_bounds(
    size: int, design: Design, seed: int, threads: int = 1
) -> Iterator[pl.DataFrame]:
    """Simulation 2, through the code that gives the units' intervals.

    In every sample the same share is above its own percentile, so only the draws differ.
    """
    scores = (np.arange(size) < round(TOP * size)).astype(float)
    starts = np.zeros(design.samples, np.int64)
    for method, code in CODES.items():
        for replicates in design.replicates:
            seeds = np.random.SeedSequence([seed, size, code, replicates]).generate_state(
                design.samples, np.uint64
            )
            groups = Groups(starts, starts + size, seeds.astype(np.uint64))
            bounds = intervals(
                scores, np.ones(size), groups, Scheme(code, replicates, TOP), threads
            )
            yield _table(bounds[:, 0], size, method, replicates)


def _table(bounds: Values, size: int, method: str, replicates: int) -> pl.DataFrame:
    table = pl.DataFrame(bounds, ["lower", "upper"], orient="row")
    return table.select(
        pl.lit(size).alias("n"),
        pl.lit(method).alias("method"),
        pl.lit(replicates).alias("replicates"),
        pl.all(),
    )


def simulate(design: Design, seed: int, threads: int = 1) -> pl.DataFrame:
    """`simulation, n, method, replicates, lower, upper, truth` for each sample."""
    tables = []
    for size in design.sizes:
        truth = true_top_mean(size, design.for_truth, seed, threads)
        first = top_mean_bounds(size, design, seed, threads)
        second = pl.concat(top_share_bounds(size, design, seed, threads))
        tables += [
            first.with_columns(simulation=1, truth=truth),
            second.with_columns(simulation=2, truth=TOP),
        ]
    return pl.concat(tables).select("simulation", pl.exclude("simulation"))


def summarised(bounds: pl.DataFrame, simulation: int) -> pl.DataFrame:
    """Each bound's mean and standard deviation, and in the first simulation the coverage."""
    ends = pl.col("lower", "upper")
    figures = [ends.mean(), ends.std().name.suffix("_sd")]
    if simulation == 1:
        figures += [
            pl.first("truth"),
            pl.col("truth").is_between("lower", "upper").mean().alias("coverage"),
        ]
    groups = bounds.filter(simulation=simulation).group_by(
        "n", "method", "replicates", maintain_order=True
    )
    return groups.agg(figures).with_columns(pl.col(pl.Float64).round(6))


def describe(first: pl.DataFrame, second: pl.DataFrame) -> str:
    lines = ["Simulation 1: how often the 95% interval holds the true mean of the top 10%"]
    for size, method, coverage in first.select("n", "method", "coverage").rows():
        lines.append(f"{size:>12,}  {method:<16}{coverage:.1%}")
    lines += ["", "Simulation 2: the mean bounds of the top 10%'s share, with the most replicates"]
    most = second.filter(pl.col("replicates") == pl.max("replicates"))
    for size, method, lower, upper in most.select("n", "method", "lower", "upper").rows():
        lines.append(f"{size:>12,}  {method:<16}{lower:.6f} to {upper:.6f}")
    return "\n".join(lines) + "\n"
