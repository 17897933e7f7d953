"""Leiden's first step: move nodes between clusters.

Moving a node of weight w into a cluster of weight W, to which its edges weigh e, gains
e - γ·w·W. The `tally` holds e for each cluster, and is all zeros between nodes.
"""

import numpy as np

from scifields.chance import RandomState
from scifields.clustering.chance import visiting_order
from scifields.clustering.networks import Labels, Network, Weights, fetch_edges, renumber, totals
from scifields.kernels import entries_of, kernel, step
from scifields.matrices import Rows

# A move must gain more than rounding can explain, or two nodes could swap for ever.
TOLERANCE = 1e-6


def move_nodes(
    network: Network, clusters: Labels, resolution: float, state: RandomState
) -> tuple[int, Weights]:
    """Move each node to its best cluster, revisiting the neighbours of those that moved.

    Changes `clusters` in place. Returns their number, and each node's edge weight in its cluster.
    """
    inner = np.empty(len(clusters))
    _move(network, clusters, resolution, state, np.zeros(len(clusters)), inner)
    return renumber(clusters), inner


@kernel
def _move(
    network: Network,
    clusters: Labels,
    resolution: float,
    state: RandomState,
    tally: Weights,
    inner: Weights,
) -> None:
    (edges, node_weights), nodes = network, len(clusters)
    cluster_weights, sizes = totals(clusters, node_weights, nodes)
    unused, unused_count = np.empty(nodes, np.uint32), 0
    for cluster in range(nodes - 1, -1, -1):
        unused[unused_count] = cluster
        unused_count += sizes[cluster] == 0
    queue, is_queued = visiting_order(nodes, state), np.ones(nodes, np.bool_)
    head, waiting = 0, nodes

    while waiting:
        node = queue[head]
        fetch_edges(edges, queue, head)
        head, waiting = _wrapped(head + 1, nodes), waiting - 1
        is_queued[node] = False
        current, weight = clusters[node], node_weights[node]
        price = resolution * weight
        cluster_weights[current] -= weight
        most = _tally_gains(edges, node, clusters, price, cluster_weights, tally)
        staying = tally[current] * (1 + TOLERANCE) - price * cluster_weights[current]
        best = current
        if max(most, staying) < 0 and sizes[current] > 1:  # the node is better off alone
            unused_count -= 1
            best = unused[unused_count]
        elif most > staying:
            best = _cluster_gaining(most, edges, node, clusters, price, cluster_weights, tally)
        cluster_weights[best] += weight
        inner[node] = tally[best]
        if best == current:
            for edge in entries_of(edges, node):
                tally[clusters[edges.columns[edge]]] = 0
            continue
        clusters[node] = best
        sizes[best] += 1
        sizes[current] -= 1
        if sizes[current] == 0:
            unused[unused_count], cluster_weights[current] = current, 0
            unused_count += 1
        for edge in entries_of(edges, node):
            neighbour = edges.columns[edge]
            cluster = clusters[neighbour]
            tally[cluster] = 0
            if is_queued[neighbour]:
                continue
            if cluster == best:
                inner[neighbour] += edges.values[edge]
            else:
                queue[_wrapped(head + waiting, nodes)], is_queued[neighbour] = neighbour, True
                waiting += 1


@step
def _tally_gains(
    edges: Rows, node: int, clusters: Labels, price: float, cluster_weights: Weights, tally: Weights
) -> float:
    """Tally a node's edges by cluster, and return the most that joining one of them gains."""
    most = -np.inf
    for edge in entries_of(edges, node):
        cluster = clusters[edges.columns[edge]]
        total = tally[cluster] + edges.values[edge]
        tally[cluster] = total
        # A tally only grows, so the most along the way is the most at the end.
        most = max(most, total - price * cluster_weights[cluster])
    return most


@step
def _cluster_gaining(
    gain: float,
    edges: Rows,
    node: int,
    clusters: Labels,
    price: float,
    cluster_weights: Weights,
    tally: Weights,
) -> int:
    for edge in entries_of(edges, node):
        cluster = clusters[edges.columns[edge]]
        if tally[cluster] - price * cluster_weights[cluster] == gain:
            break
    return cluster


@step
def _wrapped(place: int, length: int) -> int:
    return place - length if place >= length else place
