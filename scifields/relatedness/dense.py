"""The nearest neighbours by the cosine of dense vectors, exactly."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scifields.matrices import Matrix, from_entries
from scifields.parallel import blocks
from scifields.relatedness.top_k import top_k

QUERIES, DOCUMENTS = 2**11, 2**11  # of one tile of cosines
# Products of multiples of this add up in 64 bits without rounding. So no split into tiles, threads
# or jobs, and no BLAS, changes a cosine.
GRAIN = 2.0**-22


def nearest_by_cosine(vectors: NDArray[np.float32], rows: range, k: int) -> Matrix:
    """The k largest positive cosines of each of these rows."""
    units = np.empty(vectors.shape, np.float32)
    for block in blocks(range(len(vectors)), DOCUMENTS):
        units[block] = _to_unit_length(vectors[block].astype(np.float64))
    parts = [top_k(_candidates(units, block, k), k, block.start) for block in blocks(rows, QUERIES)]
    return sparse.vstack(parts, format="csr") if parts else Matrix((0, len(vectors)), dtype="f4")


def _to_unit_length(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.rint(vectors / np.where(lengths > 0, lengths, 1) / GRAIN) * GRAIN


def _candidates(units: NDArray[np.float32], rows: range, k: int) -> Matrix:
    """The cosines that were among a row's k + 1 largest, with its own, when they were found."""
    queries, entries = units[rows].astype(np.float64), []
    largest = np.full((len(rows), k + 1), np.finfo(np.float32).tiny)
    for tile in blocks(range(len(units)), DOCUMENTS):
        cosines = (queries @ units[tile].astype(np.float64).T).astype(np.float32)
        largest = np.partition(np.hstack([largest, cosines]), len(tile))[:, len(tile) :]
        places, columns = np.nonzero(cosines >= largest[:, :1])
        entries.append((places, columns + tile.start, cosines[places, columns]))
    places, columns, values = map(np.concatenate, zip(*entries, strict=True))
    return from_entries(places, columns, values, (len(rows), len(units)))
