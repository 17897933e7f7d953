"""One interface to the built-in Leiden kernel, igraph and leidenalg."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from scifields.clustering.labels import Labels, Weights, by_size
from scifields.errors import UserError, suggestion
from scifields.extras import reference_library
from scifields.matrices import Matrix, checked, for_each_entry, rows_of


class Runs(NamedTuple):
    resolutions: Sequence[float]
    iterations: int = 10
    seed: int = 0
    threads: int = 1  # the libraries use one, as they hold the GIL
    start: Labels | None = None  # clusters to begin with, numbered from 0 without gaps


def cluster(
    network: ArrayLike | sparse.sparray,
    resolution: float,
    node_weights: ArrayLike | None = None,
    iterations: int = 10,
    seed: int = 0,
    *,
    optimiser: str = "builtin",
) -> Labels:
    """Cluster a symmetric network by maximising the Constant Potts Model with Leiden.

    Returns the cluster of each node, from 0 for the one with most nodes. Node weights are 1
    unless given, and the diagonal is ignored.
    """
    edges = _checked_network(network)
    weights = np.ones(edges.shape[0]) if node_weights is None else np.array(node_weights, float)
    if weights.shape != (edges.shape[0],) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise UserError(f"node_weights must be {edges.shape[0]} numbers of 0 or more.")
    if not 0 <= resolution < np.inf or iterations < 1 or seed < 0:
        raise UserError("resolution and seed must be 0 or more, and iterations 1 or more.")
    if optimiser not in OPTIMISERS:
        raise UserError(f"There is no optimiser {optimiser!r}. {suggestion(optimiser, OPTIMISERS)}")
    (found,) = OPTIMISERS[optimiser](edges, weights, Runs([float(resolution)], iterations, seed))
    return by_size(found)


def quality(network: Matrix, labels: Labels, resolution: float, node_weights: Weights) -> float:
    """Q: the sum, over the pairs within clusters, of edge weight - γ·w(i)·w(j)."""
    is_within = for_each_entry(network, labels) == labels[network.indices]
    ordered_pairs = np.square(np.bincount(labels, node_weights)).sum() - node_weights @ node_weights
    return float(network.data[is_within].sum(dtype=np.float64) - resolution * ordered_pairs) / 2


def _checked_network(given: ArrayLike | sparse.sparray) -> Matrix:
    network = checked(given, "network")
    if network.shape[0] != network.shape[1]:
        raise UserError(f"network must be square, not {network.shape[0]} by {network.shape[1]}.")
    network.data[for_each_entry(network, np.arange(network.shape[0])) == network.indices] = 0
    network.eliminate_zeros()
    mirror = network.T.tocsr()
    if not (
        np.array_equal(network.indptr, mirror.indptr)
        and np.array_equal(network.indices, mirror.indices)
        and np.allclose(network.data, mirror.data, rtol=5e-7, atol=0)
    ):
        raise UserError("network must be symmetric. Pass network + network.T.")
    return network


def _builtin(network: Matrix, node_weights: Weights, runs: Runs) -> Iterable[ArrayLike]:
    # Numba loads slowly, and the environments of the others lack it.
    from scifields.clustering.leiden import leiden
    from scifields.clustering.networks import Network

    return leiden(Network(rows_of(network), node_weights), *runs)


def _igraph(network: Matrix, node_weights: Weights, runs: Runs) -> Iterator[ArrayLike]:
    graph, weights = as_igraph(network), node_weights.tolist()
    for resolution in runs.resolutions:
        reference_library("igraph").set_random_number_generator(random.Random(runs.seed))
        yield graph.community_leiden(
            *("CPM", "weight", resolution),
            initial_membership=_listed(runs.start),
            n_iterations=runs.iterations,
            node_weights=weights,
        ).membership


def _leidenalg(network: Matrix, node_weights: Weights, runs: Runs) -> Iterator[ArrayLike]:
    leidenalg, graph = reference_library("leidenalg"), as_igraph(network)
    for resolution in runs.resolutions:
        yield leidenalg.find_partition(
            graph,
            leidenalg.CPMVertexPartition,
            initial_membership=_listed(runs.start),
            weights="weight",
            node_sizes=node_weights.tolist(),
            resolution_parameter=resolution,
            n_iterations=runs.iterations,
            seed=runs.seed,
        ).membership


def _listed(labels: Labels | None) -> list[int] | None:
    return None if labels is None else labels.tolist()


def as_igraph(network: Matrix) -> Any:  # noqa: ANN401
    pairs = sparse.triu(network)
    return reference_library("igraph").Graph(
        network.shape[0], np.column_stack(pairs.coords), edge_attrs={"weight": pairs.data.tolist()}
    )


OPTIMISERS: dict[str, Callable[[Matrix, Weights, Runs], Iterable[ArrayLike]]] = {
    "builtin": _builtin,
    "igraph": _igraph,
    "leidenalg": _leidenalg,
}
