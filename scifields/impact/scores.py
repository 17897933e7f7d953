"""The baselines of reference sets, and each publication's scores against them."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.kernels import kernel

Values = NDArray[np.float64]
Places = NDArray[np.uint32]

SET = ["field", "year", "type", "source"]
ROUNDING = 1e-9


class Population(NamedTuple):
    """A row for each publication in each of its fields, by reference set and then by citations."""

    publications: Places
    sets: Places
    citations: Values
    weights: Values  # 1 over the publication's number of fields

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Population:
        columns = rows.select("publication", "set", pl.col("citations", "weight").cast(pl.Float64))
        return cls(*(column.to_numpy(writable=True) for column in columns))


def numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """Number the publications by `id`, and the reference sets, and sort the rows by those."""
    publication = pl.col("id").rank("dense") - 1
    ordered = rows.with_columns(publication=publication).sort(*SET, "citations", "publication")
    return ordered.with_columns(set=pl.struct(SET).rle_id())


def baseline_columns(tops: list[float]) -> list[str]:
    """The columns of an array of baselines. `tops` are percentages."""
    return ["expected", *(f"{what}_top{top:g}" for top in tops for what in ("threshold", "tie"))]


def score_columns(tops: list[float]) -> list[str]:
    return ["ncs", *(f"top{top:g}" for top in tops)]


@kernel
def baselines_of(population: Population, tops: Values, times: Values) -> Values:
    """For each set its mean, and for each top share its threshold and the score of a tie with it.

    Each publication counts so many `times`, which is once unless the population is resampled.
    """
    publications, sets, citations, weights = population
    baselines, start = np.zeros((sets[-1] + 1, 1 + 2 * len(tops))), 0
    while start < len(sets):
        stop, size, total = start, 0.0, 0.0
        while stop < len(sets) and sets[stop] == sets[start]:
            weight = weights[stop] * times[publications[stop]]
            size, total, stop = size + weight, total + weight * citations[stop], stop + 1
        baselines[sets[start], 0] = total / size if size else 0
        for top in range(len(tops)):
            # From the most cited down, to the count at which the top share is full.
            room, row, tied = size * tops[top] / 100, stop - 1, 0.0
            while row >= start and tied <= room * (1 + ROUNDING):
                room, tied, threshold = room - tied, 0.0, citations[row]
                while row >= start and citations[row] == threshold:
                    tied += weights[row] * times[publications[row]]
                    row -= 1
            baselines[sets[start], 1 + 2 * top] = threshold
            baselines[sets[start], 2 + 2 * top] = max(room, 0) / tied if tied else 0
        start = stop
    return baselines


@kernel
def scores_of(population: Population, baselines: Values) -> Values:
    """For each row its NCS, and then its score for each top share."""
    scores = np.empty((len(population.sets), 1 + baselines.shape[1] // 2))
    for row in range(len(scores)):
        count, own = population.citations[row], population.sets[row]
        scores[row, 0] = count / baselines[own, 0] if baselines[own, 0] > 0 else 1
        for top in range(1, scores.shape[1]):
            threshold, tie = baselines[own, 2 * top - 1], baselines[own, 2 * top]
            scores[row, top] = tie if count == threshold else count > threshold
    return scores


@kernel
def by_publication(population: Population, scores: Values, count: int) -> Values:
    """The weighted sum over each publication's fields."""
    sums = np.zeros((count, scores.shape[1]))
    for row in range(len(scores)):
        for column in range(scores.shape[1]):
            sums[population.publications[row], column] += (
                population.weights[row] * scores[row, column]
            )
    return sums
