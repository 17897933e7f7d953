"""Intervals beside SciPy's bootstrap, and the impact of large synthetic tables."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.stats import bootstrap

from benchmarks.inputs import Inputs
from benchmarks.timing import Row, cost_of_module, timed
from scifields import stability_interval
from scifields.impact.resampling import CODES

SCORES, REPLICATES = 50_000, 4_000
PAPERS_UNITS, PAPERS_YEARS = (757_223, 137_474), (2002, 2015)
SMALL_UNITS, FIELDS = 20_000, 250


def beside_scipy(inputs: Inputs) -> Iterator[Row]:
    scores = np.random.default_rng(0).lognormal(-0.5, 1, SCORES)
    options = {"n_resamples": REPLICATES, "method": "percentile", "batch": 20, "rng": 0}
    theirs = timed(lambda: bootstrap([scores], np.mean, **options).confidence_interval)
    for method in CODES:
        ours = timed(partial(stability_interval, scores, method, REPLICATES))
        width = f"{np.ptp(ours.result) / np.ptp(theirs.result):.2f} of its width"
        name = f"{SCORES:,} synthetic scores, {REPLICATES:,} replicates"
        yield Row(method, name, ours, "scipy.stats.bootstrap", theirs, width)


def large_cases(inputs: Inputs) -> Iterator[str]:
    """Through the command, with all three methods, against the baselines of another table."""
    sizes = np.random.default_rng(0).integers(20, 60, SMALL_UNITS)
    cases = {"the paper's two units": np.array(PAPERS_UNITS), f"{SMALL_UNITS:,} small units": sizes}
    yield "\n| case | publications | whole run (s) | intervals (s) | whole run (MiB) | jobs (MiB) |"
    yield "|---|--:|--:|--:|--:|---|"
    inputs.scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=inputs.scratch) as name:
        world = _impact(Path(name, "world"), [300_000], "methods=jackknife")
        settings = [
            *(f"baselines={world / 'impact/baselines.csv'}", "replicates=10000"),
            f"methods={list(CODES)}",
        ]
        for at, (case, units) in enumerate(cases.items()):
            _table(folder := Path(name, str(at)), units)
            whole = _run(folder, *settings)
            jobs = {
                Path(log.relative_to(folder / "logs").parts[0]).stem: pl.read_csv(
                    log, separator="\t"
                )
                for log in sorted(folder.glob("logs/**/*.tsv"), key=lambda log: log.stat().st_mtime)
            }
            peaks = (
                f"{rule} {job['max_rss'][0]:,.0f}"
                for rule, job in jobs.items()
                if job["max_rss"][0] > 300
            )
            cells = (
                f"{np.sum(units):,}",
                f"{whole['s']:.0f}",
                f"{jobs['estimate_indicators']['s'][0]:.0f}",
                f"{whole['max_rss']:,.0f}",
            )
            yield f"| {case} | {' | '.join(cells)} | {', '.join(peaks)} |"


def _impact(folder: Path, units: list[int], *settings: str) -> Path:
    _table(folder, units)
    _run(folder, *settings)
    return folder


def _table(folder: Path, units: ArrayLike) -> None:
    unit = np.repeat(np.arange(np.size(units)), np.asarray(units))
    random, count = np.random.default_rng(len(unit)), len(unit)
    field = random.integers(FIELDS, size=count)
    table = {
        "id": np.arange(count),
        "year": random.integers(*PAPERS_YEARS, count, endpoint=True),
        "type": "article",
        "field": field,
        "citations": random.lognormal(1 + 2 * field / FIELDS, 1.1).astype(int),
        "unit": unit,
    }
    pl.DataFrame(table).write_csv(folder.with_suffix(".csv"))


def _run(folder: Path, *settings: str) -> dict[str, float]:
    options = (part for setting in settings for part in ("--set", f"impact.{setting}"))
    return cost_of_module(
        "scifields", "impact", folder.with_suffix(".csv"), "--out", folder, "--cores", 2, *options
    )
