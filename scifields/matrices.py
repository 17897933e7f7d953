"""Sparse matrices in 32 bits: building them, handing them to kernels, and keeping them on disk."""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from scifields.errors import UserError

Matrix: TypeAlias = sparse.csr_array  # noqa: UP040 (a `type` alias cannot be called)
_ARRAYS = ("data", "indices", "indptr")


class Rows(NamedTuple):
    """A matrix as kernels take it. Unsigned indices spare Numba a check for negative ones."""

    starts: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    values: NDArray[np.float32]


def rows_of(matrix: Matrix) -> Rows:
    return Rows(
        matrix.indptr.astype(np.int32, copy=False).view(np.uint32),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )


def block_of(matrix: Rows, rows: range) -> Rows:
    starts = matrix.starts[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    return Rows(starts - starts[0], matrix.columns[entries], matrix.values[entries])


def from_entries(
    rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]
) -> Matrix:
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return Matrix((np.broadcast_to(np.asarray(values, np.float32), len(places[0])), places), shape)


def with_values(matrix: Matrix, values: ArrayLike) -> Matrix:
    """The same entries with other values. The indices are shared, not copied."""
    return Matrix((np.asarray(values, np.float32), matrix.indices, matrix.indptr), matrix.shape)


def for_each_entry(matrix: Matrix, by_row: NDArray) -> NDArray:
    """Repeat a value of each row for each of its entries."""
    return np.repeat(by_row, np.diff(matrix.indptr))


def row_sums(matrix: Matrix) -> NDArray[np.float64]:
    sums = np.zeros(matrix.shape[0])
    filled = np.diff(matrix.indptr) > 0
    sums[filled] = np.add.reduceat(matrix.data, matrix.indptr[:-1][filled], dtype=np.float64)
    return sums


def largest_in_rows(matrix: Matrix) -> NDArray[np.int32]:
    """The column of each row's largest value: the first of equals, and 0 for an empty row."""
    rows = for_each_entry(matrix, np.arange(matrix.shape[0]))
    order = np.lexsort([matrix.indices, -matrix.data, rows])
    return np.append(matrix.indices[order], 0)[matrix.indptr[:-1]] * (np.diff(matrix.indptr) > 0)


def to_unit_length(vectors: Matrix) -> Matrix:
    lengths = np.sqrt(row_sums(vectors.power(2)))
    lengths[lengths == 0] = 1
    return with_values(vectors, vectors.data / for_each_entry(vectors, lengths))


def checked(given: ArrayLike | sparse.sparray, name: str) -> Matrix:
    """A caller's matrix, copied into the form that kernels rely on."""
    try:
        matrix = Matrix(given, dtype=np.float32, copy=True)
        matrix.check_format()
    except (TypeError, ValueError) as error:
        raise UserError(f"{name} must be a sparse or dense matrix of numbers: {error}") from error
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if matrix.ndim != 2 or not (np.isfinite(matrix.data) & (matrix.data > 0)).all():
        raise UserError(f"{name} must have two dimensions, and no negative or missing value.")
    return matrix


def save(matrix: Matrix, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "shape.npy", matrix.shape)
    for name in _ARRAYS:
        np.save(folder / f"{name}.npy", getattr(matrix, name))


def load(*folders: Path) -> Matrix:
    """Map a matrix from disk, or stack the blocks of rows that several jobs wrote."""
    # Copy-on-write, since Numba would compile each kernel again for read-only arrays.
    parts = [
        Matrix(
            tuple(np.load(folder / f"{name}.npy", mmap_mode="c") for name in _ARRAYS),
            tuple(np.load(folder / "shape.npy")),
        )
        for folder in folders
    ]
    return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")
