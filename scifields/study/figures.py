"""The paper's four figures, and the heat map of agreement."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from scifields.plotting import BLUE, GREEN, ORANGE, PURPLE, RED, SKY, save, styled
from scifields.relatedness.measures import CRITERIA, FUSED, MEASURES, Kind, measure_named
from scifields.study.heat_map import heat_map

KIND_COLOURS = {
    Kind.DIRECT: "#000000",
    Kind.INDIRECT: SKY,
    Kind.ENHANCED_BY_INDIRECT: BLUE,
    Kind.TEXT: ORANGE,
    Kind.ENHANCED_BY_TEXT: RED,
    Kind.FUSED: GREEN,
    Kind.OWN: PURPLE,
}
# Markers and dashes repeat the colours, for print in grey.
# In the order of the registry, so that a measure looks the same in every figure.
LINES = [
    ("#000000", "o", "-"),
    (SKY, "s", "-"),
    (PURPLE, "v", "-"),
    (GREEN, "D", "-"),
    (ORANGE, "P", "--"),
    (BLUE, "^", "--"),
    (ORANGE, "X", "-"),
    (RED, "<", "-."),
    (PURPLE, ">", "-."),
    (SKY, "p", "-."),
    (BLUE, "*", "-"),
]
OTHER_LINES = [(colour, marker, ":") for marker in "hd*" for colour in (BLUE, GREEN, RED)]
CRITERION_LINE = ("#777777", ".", ":")
SIZE = (6.7, 4.0)  # inches: the width of a journal's page


def write_figures(
    solutions: pl.DataFrame,
    curves: pl.DataFrame,
    ranking: pl.DataFrame,
    agreement: pl.DataFrame,
    paths: Iterable[Path],
) -> None:
    with styled():
        figures = {
            name: _curves(solutions, curves, ranking, measures)
            for name, measures in _comparisons(solutions, ranking)
        }
        figures["relative_accuracy"] = _bars(ranking)
        figures["agreement"] = heat_map(agreement, ranking["measure"].to_list())
        save(figures, paths)


def _comparisons(solutions: pl.DataFrame, ranking: pl.DataFrame) -> Iterator[tuple[str, list[str]]]:
    studied = solutions["measure"].unique(maintain_order=True).to_list()

    def of_kinds(measures: Iterable[str], *kinds: Kind) -> list[str]:
        return [name for name in measures if measure_named(name).kind in kinds]

    families = {
        "citation_measures": (Kind.INDIRECT, Kind.ENHANCED_BY_INDIRECT),
        "text_measures": (Kind.TEXT, Kind.ENHANCED_BY_TEXT),
    }
    direct, best = of_kinds(studied, Kind.DIRECT), []
    for name, kinds in families.items():
        yield name, direct + of_kinds(studied, *kinds)
        best += of_kinds(ranking["measure"], *kinds)[:1]
    yield "best_measures", direct + best + of_kinds(studied, Kind.FUSED, Kind.OWN)


def _curves(
    solutions: pl.DataFrame, curves: pl.DataFrame, ranking: pl.DataFrame, measures: Sequence[str]
) -> Figure:
    figure = Figure(SIZE, layout="constrained")
    axes = figure.subplots()
    styles = dict(zip((measure.name for measure in (*MEASURES, FUSED)), LINES, strict=True))
    criterion = solutions.filter(pl.col("measure").is_in(CRITERIA))["measure"][0]
    styles[criterion], spare = CRITERION_LINE, cycle(OTHER_LINES)
    for name in [criterion, *measures]:
        colour, marker, dashes = styles.get(name) or next(spare)
        curve = curves.filter(measure=name)
        is_solution = curve["granularity"].is_in(
            solutions.filter(measure=name)["granularity"].implode()
        )
        axes.plot(
            curve["granularity"],
            curve["accuracy"],
            color=colour,
            linestyle=dashes,
            linewidth=1.2,
            marker=marker,
            markersize=4,
            markevery=is_solution.to_list(),
            label=f"{name} (upper bound)" if name == criterion else name,
        )
    if not ranking.is_empty():
        ends = ranking.select("granularity_from", "granularity_to").row(0)
        axes.axvspan(*ends, color="#F3F3F3", zorder=0, label="Range of the ranking")
    axes.set(xscale="log", xlabel="Granularity", ylabel=f"Accuracy ({criterion})", ylim=(0, None))
    axes.grid()
    figure.legend(loc="outside right upper", handlelength=2.8)
    return figure


def _bars(ranking: pl.DataFrame) -> Figure:
    figure = Figure(SIZE, layout="constrained")
    axes = figure.subplots()
    kinds = [measure_named(name).kind for name in ranking["measure"]]
    places, values = range(len(ranking)), ranking["relative_accuracy"]
    bars = axes.bar(
        places,
        values,
        0.7,
        yerr=(ranking["upper"].cast(float) - values.cast(float)).to_numpy(),
        error_kw={"ecolor": "#555555", "elinewidth": 1, "capsize": 3},
        color=[KIND_COLOURS[kind] for kind in kinds],
    )
    blank = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, fmt="%.2f", padding=3, fontsize=8, bbox=blank)
    axes.axhline(1, color="#555555", linestyle=":", linewidth=1)
    axes.set_xticks(places, ranking["measure"], rotation=30, ha="right", rotation_mode="anchor")
    axes.set_ylabel("Relative accuracy, with 95% interval")
    axes.margins(y=0.08)
    if ranking.is_empty():
        axes.set_title("No measure could be ranked")
    else:
        legend = [Patch(color=KIND_COLOURS[kind], label=kind) for kind in Kind if kind in kinds]
        figure.legend(handles=legend, loc="outside upper center", ncols=3)
    return figure
