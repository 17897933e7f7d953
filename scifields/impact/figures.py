"""The units' ranking, and their yearly trends with an error bar for each method."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scifields.plotting import BLUE, GREEN, ORANGE, PURPLE, RED, save, styled

WIDTH = 9.5  # inches
MOST_TYPES, MOST_YEARS, LONGEST_NAME = 3, 15, 40
INDICATORS = {"pp_top10": ("PP(top 10%)", 0.1), "mncs": ("MNCS", 1)}
METHODS = {
    "jackknife": (BLUE, "Jackknife (stability)"),
    "subsample": (GREEN, "Subsampling (stability)"),
    "bootstrap": (ORANGE, "Bootstrap (confidence)"),
    "full-bootstrap": (PURPLE, "Full bootstrap (confidence)"),
}
VERDICTS, UNCLEAR = {"above": BLUE, "below": RED}, "#777777"


def write_figures(
    ranking: pl.DataFrame, trends: pl.DataFrame, facts: Mapping[str, Any], paths: Iterable[Path]
) -> None:
    only = "".join(
        f" By {kind}, a few units are compared only with each other." for kind in facts["few"]
    )
    with styled(has_users_text=True):
        figures = {"impact_ranking": _ranking(ranking), "impact_trends": _trends(trends)}
        for figure in figures.values():
            figure.supxlabel(fill(facts["caption"] + only, 125), fontsize="small")
        save(figures, paths)


def _ranking(ranking: pl.DataFrame) -> Figure:
    kinds = ranking.partition_by("unit_type")[:MOST_TYPES]
    figure = Figure((WIDTH, 1.6 + 0.19 * max(map(len, kinds), default=0)), layout="constrained")
    if not kinds:
        figure.suptitle("No unit is ranked")
        return figure
    for axes, units in zip(figure.subplots(1, len(kinds), squeeze=False)[0], kinds, strict=True):
        places = range(len(units))
        colours = units["verdict"].replace_strict(VERDICTS, default=UNCLEAR).to_list()
        axes.hlines(places, units["lower"], units["upper"], colours, linewidth=1.2)
        axes.scatter(units["pp_top10"], places, 14, colours, zorder=3)
        axes.axvline(0.1, color="#555555", linestyle=":", linewidth=1)
        axes.set_yticks(places, list(map(_short, units["unit"])), fontsize=8)
        axes.set(
            ylim=(len(units) - 0.4, -0.6), xlabel="PP(top 10%), with the bootstrap's 95% interval"
        )
        axes.set_title(f"The {len(units)} largest, by {units['unit_type'][0]}")
        _in_percent(axes.xaxis, 7)
        axes.grid(axis="y")
    return figure


def _trends(trends: pl.DataFrame) -> Figure:
    recent = trends.filter(pl.col("year") > pl.max("year") - MOST_YEARS)
    kinds = recent["unit_type"].unique(maintain_order=True)[:MOST_TYPES]
    units = recent.filter(pl.col("unit_type").is_in(kinds.implode())).partition_by(
        "unit_type", "unit"
    )
    figure = Figure((WIDTH, 1.3 + 1.35 * len(units)), layout="constrained")
    if not units:
        figure.suptitle("No unit has enough publications in one year")
        return figure
    grid = figure.subplots(len(units), 2, sharex=True, squeeze=False)
    first_of_kind: dict[tuple[str, str], Axes] = {}
    for row, unit in zip(grid, units, strict=True):
        for axes, (indicator, (name, average)) in zip(row, INDICATORS.items(), strict=True):
            axes.sharey(first_of_kind.setdefault((unit["unit_type"][0], indicator), axes))
            _error_bars(axes, unit.filter(indicator=indicator))
            axes.axhline(average, color="#555555", linestyle=":", linewidth=1)
            axes.set_title(f"{_short(unit['unit'][0])}: {name}", loc="left", fontsize="medium")
        _in_percent(row[0].yaxis, 4)
    grid[0, 0].xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    figure.legend(*grid[0, 1].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def _error_bars(axes: Axes, rows: pl.DataFrame) -> None:
    methods = rows.partition_by("method")
    for shift, one in zip(
        0.18 * (np.arange(len(methods)) - (len(methods) - 1) / 2), methods, strict=True
    ):
        colour, label = METHODS[one["method"][0]]
        years = one["year"].to_numpy() + shift
        axes.vlines(years, one["lower"], one["upper"], colour, linewidth=1.6, label=label)
        axes.plot(years, one["value"], "o", color="black", markersize=2)
    axes.grid(axis="y")


def _in_percent(axis: Axis, ticks: int) -> None:
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, place: f"{round(100 * share, 6):g}%")


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
