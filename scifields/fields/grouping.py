"""Networks of groups: adding up what lies between them, and merging those that are too small."""

import heapq

import numpy as np
from numpy.typing import NDArray

from scifields.clustering.labels import Labels, Weights
from scifields.matrices import Matrix, from_entries

NONE = -1  # the label of a node that is in no group


def membership(labels: Labels, weights: NDArray | float = 1) -> Matrix:
    """A row for each node, with its weight in the column of its group."""
    (nodes,) = np.nonzero(labels != NONE)
    values = np.broadcast_to(weights, len(labels))[nodes]
    groups = int(labels.max(initial=NONE)) + 1
    return from_entries(nodes, labels[nodes], values, (len(labels), groups))


def through(labels: Labels, groups: Labels) -> Labels:
    """The group of each node's label."""
    return np.append(groups, NONE).astype(np.int32)[labels]


def network_of_groups(network: Matrix, weights: Weights, labels: Labels) -> tuple[Matrix, Weights]:
    members = membership(labels)
    between = members.T.tocsr() @ (network @ members)
    between.setdiag(0)
    between.eliminate_zeros()
    between.sort_indices()
    return between, weights @ members


def merge_small(network: Matrix, weights: Weights, smallest: float, most: float = np.inf) -> Labels:
    """Merge the lightest node into the one with most edge weight to it for its own weight, until
    none is below `smallest` and at most `most` are left. One with no edge stays as it is.
    """
    weights, owners = weights.copy(), np.arange(len(weights), dtype=np.int32)
    members = {node: [node] for node in np.flatnonzero(np.diff(network.indptr)).tolist()}
    queue = sorted((weights[node], node) for node in members)
    count = len(members) + np.count_nonzero(np.delete(weights, list(members)) >= smallest)
    while queue and (queue[0][0] < smallest or count > most):
        weight, node = heapq.heappop(queue)
        if node not in members or weight != weights[node]:
            continue  # it has been merged, or has grown
        edges = network[members[node]]
        others, places = np.unique(owners[edges.indices], return_inverse=True)
        pulls = np.bincount(places, edges.data) * (others != node) / weights[others].clip(1e-9)
        if not pulls.any():
            count -= weight < smallest
            continue
        target = int(others[pulls.argmax()])
        owners[members[node]] = target
        members[target] += members.pop(node)
        weights[target] += weight
        heapq.heappush(queue, (weights[target], target))
        count -= 1
    return owners
