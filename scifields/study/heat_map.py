"""The heat map of how far the measures' solutions agree."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

INDICES = {"ami": "Adjusted mutual information", "ari": "Adjusted Rand index"}
SIZE = (9.5, 5)  # inches: a page on its side


def heat_map(agreement: pl.DataFrame, measures: list[str]) -> Figure:
    figure = Figure(SIZE, layout="constrained")
    if agreement.is_empty():
        figure.suptitle("There are no two solutions to compare")
        return figure
    places = agreement.select(pl.col("other", "measure").cast(pl.Enum(measures)).to_physical())
    for axes, (index, title) in zip(
        figure.subplots(1, 2, sharey=True), INDICES.items(), strict=True
    ):
        values = np.full((len(measures), len(measures)), np.nan)
        values[tuple(places.to_numpy().T)] = agreement[index]
        _triangle(axes, values, measures)
        axes.set_title(title)
    granularity = np.median(agreement["granularity"])
    note = f"Clusters at a granularity of about {granularity:.2g}."
    if (agreement["measure"] == agreement["other"]).any():
        note += " The outlined cells compare two seeds of one measure."
    figure.supxlabel(note, fontsize="medium")
    return figure


def _triangle(axes: Axes, values: np.ndarray, measures: list[str]) -> None:
    axes.imshow(values, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    size = min(9, 80 / len(measures))
    for row, column in np.argwhere(np.isfinite(values)):
        value = values[row, column]
        colour = "white" if value > 0.6 else "black"
        style: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
        axes.text(column, row, f"{value:.2f}", color=colour, fontsize=size, **style)
        if row == column:
            axes.add_patch(Rectangle((row - 0.5, row - 0.5), 1, 1, fill=False, clip_on=False))
    axes.set_xticks(range(len(measures)), measures, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(measures)), measures)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
