"""The cluster of each node, as all optimisers give it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Labels = NDArray[np.int32]
Weights = NDArray[np.float64]


def by_size(labels: ArrayLike) -> Labels:
    """Number clusters from the largest; among equals, by their first node."""
    clusters = np.asarray(labels, np.intp)
    sizes = np.bincount(clusters)
    first = np.full(len(sizes), len(clusters))
    np.minimum.at(first, clusters, np.arange(len(clusters)))
    used = np.flatnonzero(sizes)
    numbers = np.empty(len(sizes), np.int32)
    numbers[used[np.lexsort([first[used], -sizes[used]])]] = np.arange(len(used))
    return numbers[clusters]
