"""Put a network into the form that is quickest to cluster, with the same best clusters."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.chance import seeded
from scifields.clustering.aggregating import aggregate, of_parts
from scifields.clustering.moving import move_nodes
from scifields.clustering.networks import Labels, Network, number_by_label, renumber
from scifields.kernels import entries_of, kernel

FINEST, COARSENING = 0.01, 4  # the first is a resolution, for an edge weight of 1 for each node


class Prepared(NamedTuple):
    network: Network
    numbers: Labels  # of the given nodes in that network
    rough: list[tuple[float, Labels]]  # resolutions, and clusters of the clusters before

    def rough_clusters(self, resolution: float) -> Labels:
        """The coarsest that were found at this resolution or above."""
        clusters = np.arange(len(self.network.weights), dtype=np.uint32)
        for found_at, coarser in self.rough:
            if found_at >= resolution:
                clusters = coarser.take(clusters)
        return clusters

    def renumbered(self, clusters: NDArray[np.int32]) -> Labels:
        """Clusters of the given nodes, as clusters of this network's. The first node leads."""
        own = np.empty(len(self.network.weights), np.int32)
        own[self.numbers[::-1]] = clusters[::-1]
        return np.unique(own, return_inverse=True)[1].astype(np.uint32)


def prepare(network: Network, seed: int) -> Prepared:
    """Number the nodes so that neighbours lie together in memory, which triples the speed."""
    numbers = np.arange(len(network.weights), dtype=np.uint32)
    if not network.weights.any():
        return Prepared(network, numbers, [])
    if not network.weights.all():
        numbers = _leaders(network)
        network = aggregate(network, numbers, renumber(numbers))
    (finest, groups), *coarser = rough = _rough_clusters(network, seed)
    places = np.arange(len(network.weights), dtype=np.uint32)
    for _, clusters in reversed(rough):
        places_of_clusters, places = places, np.empty_like(clusters)
        number_by_label(places_of_clusters.take(clusters), len(clusters), places)
    network, groups = aggregate(network, places, len(places)), of_parts(groups, places, len(places))
    return Prepared(network, places.take(numbers), [(finest, groups), *coarser])


@kernel
def _leaders(network: Network) -> Labels:
    """A node of weight 0 is always best with a neighbour that has half of its edge weight."""
    edges, weights = network
    leaders = np.arange(len(weights), dtype=np.uint32)
    for node in np.flatnonzero(weights == 0):
        total = 0.0
        for edge in entries_of(edges, node):
            total += edges.values[edge]
        for edge in entries_of(edges, node):
            if 2 * edges.values[edge] >= total and weights[edges.columns[edge]] > 0:
                leaders[node] = edges.columns[edge]
    return leaders


def _rough_clusters(network: Network, seed: int) -> list[tuple[float, Labels]]:
    """By moving nodes alone, at ever lower resolutions, until a cluster could hold them all."""
    nodes, state = np.count_nonzero(network.weights), seeded(seed)
    unit = network.edges.values.sum(dtype=np.float64) * nodes / network.weights.sum() ** 2
    levels = []
    for level in range(1 + int(math.log(1 + FINEST * nodes, COARSENING))):
        resolution = unit * FINEST / COARSENING**level
        clusters = np.arange(len(network.weights), dtype=np.uint32)
        count, _ = move_nodes(network, clusters, resolution, state)
        network = aggregate(network, clusters, count)
        levels.append((resolution, clusters))
    return levels
