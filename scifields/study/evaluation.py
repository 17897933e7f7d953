"""The accuracy and granularity of a clustering."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.matrices import Matrix, for_each_entry, row_sums, with_values

Labels = NDArray[np.integer]
SMALL_CLUSTER = 10  # the paper counts the clusters of at least this size
GROUPS = 2_000  # publications are in a random order, so runs of them can be resampled as one
SOLUTIONS = "_solutions.parquet"  # no measure can have this name


def granularity(clusters: Labels) -> float:
    """The number of publications over the sum of squared cluster sizes."""
    sizes = np.bincount(clusters)
    return len(clusters) / np.square(sizes, dtype=np.float64).sum()


def accuracy_terms(criterion: Matrix, clusters: Labels) -> NDArray[np.float64]:
    """Each publication's normalised relatedness to its own cluster. Accuracy is their mean."""
    is_within = for_each_entry(criterion, clusters) == clusters.take(criterion.indices)
    return row_sums(with_values(criterion, criterion.data * is_within))


def write_scores(
    measures: Iterable[str],
    clusters: Sequence[Path],
    resolutions: Sequence[float],
    ids: pl.DataFrame,
    criterion: Matrix,
    folder: Path,
) -> None:
    """Gather the shards of a sweep, and write a row for each solution. For each measure, also
    write the clusters of its first run, and the parts of their accuracies.
    """
    folder.mkdir(parents=True, exist_ok=True)
    group_starts = np.linspace(0, len(ids), min(len(ids), GROUPS), endpoint=False, dtype=int)

    def parts_of(solution: Labels) -> NDArray[np.float64]:
        return np.add.reduceat(accuracy_terms(criterion, solution), group_starts) / len(ids)

    rows = []
    for measure in measures:
        runs = np.concatenate([np.load(shard / f"{measure}.npy") for shard in clusters], axis=1)
        parts = np.apply_along_axis(parts_of, -1, runs)
        columns = list(map(pl.Series, map(str, resolutions), runs[0], strict=True))
        ids.hstack(columns).write_parquet(folder / f"{measure}.parquet")
        np.save(folder / f"{measure}.npy", parts[0])
        for repeat, place in np.ndindex(runs.shape[:2]):
            sizes = np.bincount(runs[repeat, place])
            rows.append(
                {
                    "measure": measure,
                    "repeat": repeat,
                    "resolution": float(resolutions[place]),
                    "granularity": granularity(runs[repeat, place]),
                    "accuracy": parts[repeat, place].sum(),
                    "clusters": np.count_nonzero(sizes),
                    "clusters_of_ten": np.count_nonzero(sizes >= SMALL_CLUSTER),
                }
            )
    pl.DataFrame(rows).write_parquet(folder / SOLUTIONS)


def read_solutions(folders: Iterable[Path], measures: list[str]) -> pl.DataFrame:
    """The rows of all jobs, in the order of `measures`."""
    rows = pl.concat(pl.read_parquet(folder / SOLUTIONS, glob=False) for folder in folders)
    return rows.sort(pl.col("measure").cast(pl.Enum(measures)), "repeat", "resolution")


def first_run(solutions: pl.DataFrame) -> pl.DataFrame:
    """The study's results. The repeats only show how much the seed matters."""
    return solutions.filter(repeat=0).drop("repeat")


def read_parts(folders: Iterable[Path]) -> dict[str, NDArray[np.float64]]:
    """For each measure, the part of each group of publications in each solution's accuracy."""
    return {file.stem: np.load(file) for folder in folders for file in folder.glob("*.npy")}
