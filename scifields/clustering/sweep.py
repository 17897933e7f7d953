"""Cluster networks at each resolution."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from scifields import matrices
from scifields.clustering.optimisers import OPTIMISERS, Labels, Runs, by_size
from scifields.matrices import Matrix


def sweep(network: Matrix, focal: int, runs: Runs, optimiser: str = "builtin") -> list[Labels]:
    """The clusters of the first `focal` nodes. The others weigh nothing, and are dropped."""
    node_weights = (np.arange(network.shape[0]) < focal).astype(np.float64)
    solutions = OPTIMISERS[optimiser](network, node_weights, runs)
    return [by_size(np.asarray(labels)[:focal]) for labels in solutions]


def write_clusters(
    measures: Iterable[str], networks: Path, focal: int, folder: Path, runs: Runs, optimiser: str
) -> None:
    """Write an array for each measure, with a row of clusters for each resolution."""
    folder.mkdir(parents=True, exist_ok=True)
    for measure in measures:
        solutions = sweep(matrices.load(networks / measure), focal, runs, optimiser)
        np.save(folder / f"{measure}.npy", solutions)
