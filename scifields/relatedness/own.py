"""Store a user's pairs or vectors under the numbers of the focal publications."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields import matrices
from scifields.corpus.ids import works_named
from scifields.errors import UserError
from scifields.matrices import Matrix, from_entries
from scifields.records.own_measures import Pairs, Vectors, read_own_measure

NOT_FOCAL = -1


def store_own_measure(
    file: Path, corpus: pl.LazyFrame, focal: pl.DataFrame, folder: Path
) -> pl.DataFrame:
    """Write `pairs` or `vectors.npy`. Returns the `id` and `reason` of all that did not match."""
    table = read_own_measure(file)
    columns = [table.sources, table.targets] if isinstance(table, Pairs) else [table.names]
    works = works_named(pl.concat(columns).unique(), corpus).join(focal, "id", "left")
    if works["publication"].is_null().all():
        raise UserError(
            f"No id in {file} is that of a selected publication: it has {columns[0][0]}, and they "
            f"have ids like {focal['id'][0]}. Use those of corpus/publications.parquet, or DOIs."
        )
    numbering = works["name"], works["publication"].cast(pl.Int32).fill_null(NOT_FOCAL)
    numbers = [column.replace_strict(*numbering).to_numpy() for column in columns]
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(table, Pairs):
        matrices.save(
            _both_ways(numbers[0], numbers[1], table.weights, len(focal)), folder / "pairs"
        )
    else:
        _save_vectors(numbers[0], table, len(focal), folder / "vectors.npy")
    unknown = works.filter(pl.col("id").is_null()).select(id="name", reason=pl.lit("in no record"))
    absent = focal.join(works, "id", "anti").select("id", reason=pl.lit("not in the table"))
    return pl.concat([unknown, absent]).sort("reason", "id")


def _both_ways(sources: NDArray, targets: NDArray, weights: NDArray, count: int) -> Matrix:
    """A pair that is given one way counts both ways. One that is given twice takes the mean."""
    given = (
        pl.LazyFrame({"row": sources, "column": targets, "weight": weights})
        .filter(pl.min_horizontal("row", "column") != NOT_FOCAL)
        .group_by("row", "column")
        .agg(pl.col("weight").cast(pl.Float64).mean())
        .collect(engine="in-memory")
    )
    mirrored = given.select(row="column", column="row", weight="weight")
    pairs = pl.concat([given, mirrored.join(given, ["row", "column"], "anti")])
    rows, columns, values = pairs.filter(pl.col("weight") > 0).get_columns()
    return from_entries(rows, columns, values, (count, count))


def _save_vectors(numbers: NDArray, table: Vectors, count: int, path: Path) -> None:
    """Several vectors of one publication are added, which gives the direction of their mean."""
    vectors = np.lib.format.open_memmap(path, "w+", np.float32, (count, table.batches[0].shape[1]))
    ends = np.cumsum([len(batch) for batch in table.batches])
    for rows, batch in zip(np.split(numbers, ends[:-1]), table.batches, strict=True):
        np.add.at(vectors, rows[rows != NOT_FOCAL], batch[rows != NOT_FOCAL])
    vectors.flush()
