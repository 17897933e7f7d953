"""Vectors whose products are TF-IDF cosines."""

import numpy as np

from scifields.matrices import Matrix, to_unit_length, with_values


def tfidf_vectors(frequencies: Matrix) -> Matrix:
    """Each value times ln(N/n), where n of the N rows hold its column, in rows of length 1."""
    rows, columns = frequencies.shape
    holders = np.bincount(frequencies.indices, minlength=columns)
    idf = np.log(rows / holders.clip(1)).astype(np.float32)
    return to_unit_length(with_values(frequencies, frequencies.data * idf[frequencies.indices]))
