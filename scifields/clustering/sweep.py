"""Cluster networks at each resolution."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from scifields import matrices
from scifields.clustering.optimisers import OPTIMISERS, Labels, by_size
from scifields.matrices import Matrix
from scifields.parallel import threaded_map


def sweep(
    network: Matrix,
    focal: int,
    resolutions: Sequence[float],
    optimiser: str = "builtin",
    iterations: int = 10,
    seed: int = 0,
    threads: int = 1,
) -> list[Labels]:
    """The clusters of the first `focal` nodes. The others weigh nothing, and are dropped."""
    node_weights = (np.arange(network.shape[0]) < focal).astype(np.float64)
    optimise = OPTIMISERS[optimiser](network, node_weights)

    def clusters_at(resolution: float) -> Labels:
        return by_size(np.asarray(optimise(resolution, iterations, seed))[:focal])

    # The libraries hold the GIL, and share one random generator between threads.
    return list(threaded_map(clusters_at, resolutions, threads if optimiser == "builtin" else 1))


def write_clusters(
    measures: Iterable[str],
    networks: Path,
    focal: int,
    folder: Path,
    resolutions: Sequence[float],
    optimiser: str,
    iterations: int,
    seed: int,
    threads: int,
) -> None:
    """Write an array for each measure, with a row of clusters for each resolution."""
    folder.mkdir(parents=True, exist_ok=True)
    for measure in measures:
        network = matrices.load(networks / measure)
        solutions = sweep(network, focal, resolutions, optimiser, iterations, seed, threads)
        np.save(folder / f"{measure}.npy", solutions)
