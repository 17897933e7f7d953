"""The accuracy and granularity of a clustering."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.matrices import Matrix, for_each_entry, row_sums, with_values

Labels = NDArray[np.integer]
SMALL_CLUSTER = 10  # the paper counts the clusters of at least this size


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
    write the table of its clusters and the terms of its accuracy sums.
    """
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for measure in measures:
        labels = np.concatenate([np.load(shard / f"{measure}.npy") for shard in clusters])
        solutions = pl.DataFrame(list(map(pl.Series, map(str, resolutions), labels)))
        ids.hstack(solutions).write_parquet(folder / f"{measure}.parquet")
        terms = [accuracy_terms(criterion, solution.to_numpy()) for solution in solutions]
        np.save(folder / f"{measure}.npy", np.array(terms, np.float32))
        rows += [
            {
                "measure": measure,
                "resolution": float(solution.name),
                "granularity": granularity(solution.to_numpy()),
                "accuracy": its_terms.mean(),
                "clusters": solution.n_unique(),
                "clusters_of_ten": (solution.unique_counts() >= SMALL_CLUSTER).sum(),
            }
            for solution, its_terms in zip(solutions, terms, strict=True)
        ]
    pl.DataFrame(rows).write_parquet(folder / "solutions.parquet")


def read_solutions(folders: Iterable[Path], measures: list[str]) -> pl.DataFrame:
    """The rows of all jobs, in the order of `measures`."""
    parts = [pl.read_parquet(folder / "solutions.parquet", glob=False) for folder in folders]
    return pl.concat(parts).sort(pl.col("measure").cast(pl.Enum(measures)), "resolution")
