"""The distributions of the simulations' bounds."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from scifields.impact.figures import METHODS, WIDTH
from scifields.plotting import save, styled

TITLES = {1: "mean of the top 10%", 2: "share of the top 10%"}
BINS = 70


def write_figures(bounds: pl.DataFrame, paths: Iterable[Path]) -> None:
    first, second = (bounds.filter(simulation=number) for number in TITLES)
    with styled():
        by_bound = [
            first.with_columns(end=pl.lit(f"{end} bound"), bound=end) for end in ("lower", "upper")
        ]
        by_replicates = [
            second.with_columns(end=pl.format("B = {}", "replicates"), bound=end)
            for end in ("lower", "upper")
        ]
        figures = {
            "simulation_1": _histograms(pl.concat(by_bound)),
            "simulation_2": _histograms(pl.concat(by_replicates)),
        }
        save(figures, paths)


def _histograms(bounds: pl.DataFrame) -> Figure:
    """A row for each N, and a column for each `end`."""
    sizes = bounds.partition_by("n")
    figure = Figure((WIDTH, 1.2 + 1.6 * len(sizes)), layout="constrained")
    grid = figure.subplots(len(sizes), bounds["end"].n_unique(), sharex="row", squeeze=False)
    for row, of_size in zip(grid, sizes, strict=True):
        bins = np.histogram_bin_edges(of_size["bound"], BINS).tolist()
        for axes, panel in zip(row, of_size.partition_by("end"), strict=True):
            for one in panel.partition_by("method"):
                axes.hist(
                    one["bound"].to_numpy(),
                    bins,
                    color=METHODS[one["method"][0]][0],
                    alpha=0.55,
                    histtype="stepfilled",
                )
            axes.axvline(panel["truth"][0], color="#555555", linestyle=":", linewidth=1)
            axes.set_title(
                f"N = {panel['n'][0]:,}, {panel['end'][0]}", loc="left", fontsize="medium"
            )
            axes.xaxis.set_major_locator(MaxNLocator(5))
        row[0].set_ylabel("Samples")
    methods = (METHODS[method] for method in bounds["method"].unique(maintain_order=True))
    figure.legend(
        handles=[Patch(color=colour, alpha=0.55, label=label) for colour, label in methods],
        loc="outside upper center",
        ncols=3,
    )
    figure.supxlabel(
        f"Bounds of 95% intervals for the {TITLES[bounds['simulation'][0]]}. "
        "The dotted line is the truth.",
        fontsize="medium",
    )
    return figure
