"""From raw relatedness to the network that is clustered."""

import numpy as np

from scifields.matrices import Matrix, for_each_entry, row_sums, with_values


def normalise(relatedness: Matrix) -> Matrix:
    """Divide each row by its sum. An empty row stays empty."""
    sums = for_each_entry(relatedness, row_sums(relatedness))
    return with_values(relatedness, relatedness.data / sums)


def symmetrise(normalised: Matrix) -> Matrix:
    """Add the two directions of each pair. The works that EDC adds have columns but no rows."""
    rows, nodes = normalised.shape
    starts = np.pad(normalised.indptr, (0, nodes - rows), mode="edge")
    square = Matrix((normalised.data, normalised.indices, starts), (nodes, nodes))
    return square + square.T
