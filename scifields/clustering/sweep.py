"""Cluster networks at each resolution."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from scifields import matrices
from scifields.clustering.labels import Labels, by_size
from scifields.clustering.optimisers import OPTIMISERS, Runs
from scifields.matrices import Matrix


def sweep(network: Matrix, focal: int, runs: Runs, optimiser: str = "builtin") -> list[Labels]:
    """The clusters of the first `focal` nodes. The others weigh nothing, and are dropped."""
    node_weights = (np.arange(network.shape[0]) < focal).astype(np.float64)
    solutions = OPTIMISERS[optimiser](network, node_weights, runs)
    return [by_size(np.asarray(labels)[:focal]) for labels in solutions]


def write_clusters(
    runs: Mapping[Path, Sequence[Runs]], focal: int, folder: Path, optimiser: str
) -> None:
    """Write the clusters of each stored network, as an array by seed, resolution and node."""
    folder.mkdir(parents=True, exist_ok=True)
    for stored, seeds in runs.items():
        network = matrices.load(stored)
        solutions = [sweep(network, focal, one, optimiser) for one in seeds]
        np.save(folder / f"{stored.name}.npy", solutions)
