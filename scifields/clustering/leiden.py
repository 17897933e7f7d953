"""The Leiden algorithm (Traag, Waltman and van Eck 2019) for the Constant Potts Model.

Moving a node of weight w into a cluster of weight W, to which its edges weigh e, gains
e - γ·w·W. Every step below is built on that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import kernel, step
from scifields.matrices import Rows

Labels = NDArray[np.uint32]
Weights = NDArray[np.float64]
RandomState = NDArray[np.uint64]

RANDOMNESS = 0.01  # θ of the paper
NEGLIGIBLE = 12 * RANDOMNESS  # a merge this far behind the best has odds of 1 in 160,000
# A move must gain more than rounding can explain, or two nodes could swap for ever.
TOLERANCE = 1e-6


class Tally(NamedTuple):
    """The weight of the edges to each cluster, and a list of the clusters that have any."""

    weights: Weights
    clusters: Labels


def leiden(
    edges: Rows, node_weights: Weights, resolution: float, iterations: int, seed: int
) -> Labels:
    """Cluster a symmetric network that has positive weights and no loops."""
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64).astype(np.uint64)
    clusters = np.arange(len(node_weights), dtype=np.uint32)
    for _ in range(iterations):
        clusters = _iterate(edges, node_weights, clusters, resolution, state)
    return _connected_parts(edges, clusters)


def _iterate(
    edges: Rows, node_weights: Weights, clusters: Labels, resolution: float, state: RandomState
) -> Labels:
    """Move, refine and aggregate, until each cluster is a single node."""
    levels = []
    while (count := move_nodes(edges, node_weights, clusters, resolution, state)) < len(clusters):
        parts, part_count = refine(edges, node_weights, clusters, count, resolution, state)
        if part_count == len(clusters):  # nothing merged, so only the clusters can shrink it
            parts, part_count = clusters, count
        edges, node_weights, clusters = aggregate(edges, node_weights, clusters, parts, part_count)
        levels.append(parts)
    for parts in reversed(levels):
        clusters = clusters.take(parts)
    return clusters


@kernel
def move_nodes(
    edges: Rows, node_weights: Weights, clusters: Labels, resolution: float, state: RandomState
) -> int:
    """Move each node to its best cluster, revisiting the neighbours of those that moved.

    Changes `clusters` in place, and returns their number.
    """
    nodes = len(clusters)
    cluster_weights, sizes = np.zeros(nodes), np.zeros(nodes, np.uint32)
    for node in range(nodes):
        cluster_weights[clusters[node]] += node_weights[node]
        sizes[clusters[node]] += 1
    unused, unused_count = np.empty(nodes, np.uint32), 0
    for cluster in range(nodes):
        unused[unused_count] = cluster
        unused_count += sizes[cluster] == 0
    tally = _new_tally(nodes)
    queue, is_queued = _shuffled(nodes, state), np.ones(nodes, np.bool_)
    head, waiting = 0, nodes

    while waiting:
        node = queue[head]
        head, waiting = _wrapped(head + 1, nodes), waiting - 1
        is_queued[node] = False
        current, weight = clusters[node], node_weights[node]
        cluster_weights[current] -= weight
        found = _add_edges(edges, node, clusters, tally, 0)
        best, gain = _best_cluster(tally, found, current, resolution * weight, cluster_weights)
        if gain < 0 and sizes[current] > 1:  # the node is better off alone
            unused_count -= 1
            best = unused[unused_count]
        cluster_weights[best] += weight
        if best == current:
            continue
        clusters[node] = best
        sizes[best] += 1
        sizes[current] -= 1
        if sizes[current] == 0:
            unused[unused_count], cluster_weights[current] = current, 0
            unused_count += 1
        for edge in _edges_of(edges, node):
            neighbour = edges.columns[edge]
            if not is_queued[neighbour] and clusters[neighbour] != best:
                queue[_wrapped(head + waiting, nodes)], is_queued[neighbour] = neighbour, True
                waiting += 1
    return _renumber(clusters)


@step
def _best_cluster(
    tally: Tally, found: int, current: int, price: float, cluster_weights: Weights
) -> tuple[int, float]:
    """The cluster that gains most, and its gain. Empties the tally."""
    best = current
    best_gain = tally.weights[current] * (1 + TOLERANCE) - price * cluster_weights[current]
    for place in range(found):
        cluster = tally.clusters[place]
        gain = tally.weights[cluster] - price * cluster_weights[cluster]
        tally.weights[cluster] = 0
        if gain > best_gain:
            best, best_gain = cluster, gain
    return best, best_gain


@kernel
def refine(
    edges: Rows,
    node_weights: Weights,
    clusters: Labels,
    count: int,
    resolution: float,
    state: RandomState,
) -> tuple[Labels, int]:
    """Build each cluster anew from single nodes, by random merges of well-connected parts."""
    nodes = len(clusters)
    parts, part_weights = np.arange(nodes, dtype=np.uint32), node_weights.copy()
    is_single = np.ones(nodes, np.bool_)
    cluster_weights = np.zeros(count)
    outward = np.zeros(nodes)  # the edges between a part and the rest of its cluster
    for node in range(nodes):
        cluster_weights[clusters[node]] += node_weights[node]
        outward[node] = _weight_within(edges, node, clusters)
    tally, gains = _new_tally(nodes), np.empty(nodes)

    # Cluster by cluster, since that keeps the parts in the processor's cache.
    for node in _grouped(_shuffled(nodes, state), clusters, count):
        weight, total = node_weights[node], cluster_weights[clusters[node]]
        if not is_single[node] or outward[node] < resolution * weight * (total - weight):
            continue
        found = _add_edges(edges, node, parts, tally, 0)
        for place in range(found):
            part = tally.clusters[place]
            size = part_weights[part]
            # A part bears the number of one of its nodes, which tells its cluster.
            is_open = (clusters[part] == clusters[node]) & (
                outward[part] >= resolution * size * (total - size)
            )
            gains[place] = tally.weights[part] - resolution * weight * size if is_open else -1
        chosen = _draw_merge(gains, found, state)
        if chosen >= 0:
            part = tally.clusters[chosen]
            parts[node], is_single[part] = part, False
            part_weights[part] += weight
            outward[part] += outward[node] - 2 * tally.weights[part]
        for place in range(found):
            tally.weights[tally.clusters[place]] = 0
    return parts, _renumber(parts)


@step
def _draw_merge(gains: Weights, found: int, state: RandomState) -> int:
    """Draw among the gains of 0 or more, with odds of exp(gain / θ). -1 is to stay single."""
    best = 0.0
    for place in range(found):
        best = max(best, gains[place])
    floor = max(0.0, best - NEGLIGIBLE)
    chosen, total = -1, np.exp(-best / RANDOMNESS) if floor == 0 else 0.0
    for place in range(found):
        if gains[place] >= floor:
            odds = np.exp((gains[place] - best) / RANDOMNESS)
            total += odds
            if _uniform(state) * total < odds:
                chosen = place
    return chosen


@kernel
def aggregate(
    edges: Rows, node_weights: Weights, clusters: Labels, parts: Labels, count: int
) -> tuple[Rows, Weights, Labels]:
    """The network in which each part is a node, with its node weights and clusters."""
    nodes = len(parts)
    starts = np.zeros(count + 1, np.uint32)
    columns, values = np.empty_like(edges.columns), np.empty_like(edges.values)
    part_weights, part_clusters = np.zeros(count), np.empty(count, np.uint32)
    tally, found, written = _new_tally(count), 0, 0
    members = _grouped(np.arange(nodes, dtype=np.uint32), parts, count)
    for index in range(nodes):
        node = members[index]
        part = parts[node]
        part_weights[part] += node_weights[node]
        found = _add_edges(edges, node, parts, tally, found)
        if index + 1 < nodes and parts[members[index + 1]] == part:
            continue
        for place in range(found):
            other = tally.clusters[place]
            if other != part:
                columns[written], values[written] = other, tally.weights[other]
                written += 1
            tally.weights[other] = 0
        starts[part + 1], part_clusters[part], found = written, clusters[node], 0
    return Rows(starts, columns[:written], values[:written]), part_weights, part_clusters


@kernel
def _connected_parts(edges: Rows, clusters: Labels) -> Labels:
    """Split clusters that are in pieces, as nodes of weight 0 can leave them. Q cannot fall."""
    nodes = len(clusters)
    pieces, stack = np.full(nodes, nodes, np.uint32), np.empty(nodes, np.uint32)
    for first in range(nodes):
        if pieces[first] < nodes:
            continue
        pieces[first], stack[0], height = first, first, 1
        while height:
            height -= 1
            for edge in _edges_of(edges, stack[height]):
                neighbour = edges.columns[edge]
                if clusters[neighbour] == clusters[first] and pieces[neighbour] == nodes:
                    pieces[neighbour], stack[height] = first, neighbour
                    height += 1
    return pieces


@step
def _edges_of(edges: Rows, node: int) -> range:
    return range(np.uint64(edges.starts[node]), np.uint64(edges.starts[node + 1]))


@step
def _new_tally(clusters: int) -> Tally:
    return Tally(np.zeros(clusters), np.empty(clusters + 1, np.uint32))


@step
def _add_edges(edges: Rows, node: int, labels: Labels, tally: Tally, found: int) -> int:
    """Tally a node's edges by the label at their other end; return the number of labels found."""
    for edge in _edges_of(edges, node):
        label = labels[edges.columns[edge]]
        # Always written, but kept only if new: this branch would be mispredicted half the time.
        tally.clusters[np.uint64(found)] = label
        found += tally.weights[label] == 0
        tally.weights[label] += edges.values[edge]
    return found


@step
def _weight_within(edges: Rows, node: int, clusters: Labels) -> float:
    total, own = 0.0, clusters[node]
    for edge in _edges_of(edges, node):
        total += edges.values[edge] * (clusters[edges.columns[edge]] == own)
    return total


@step
def _wrapped(place: int, length: int) -> int:
    return place - length if place >= length else place


@kernel
def _renumber(labels: Labels) -> int:
    """Number the labels from 0 without gaps, in place, and return how many there are."""
    numbers, count = np.full(len(labels), -1, np.int32), 0
    for node in range(len(labels)):
        if numbers[labels[node]] < 0:
            numbers[labels[node]] = count
            count += 1
        labels[node] = numbers[labels[node]]
    return count


@kernel
def _grouped(nodes: Labels, labels: Labels, count: int) -> Labels:
    """The nodes in the order of their labels, by a stable counting sort."""
    places = np.zeros(count + 1, np.uint32)
    for label in labels:
        places[label + 1] += 1
    for label in range(count):
        places[label + 1] += places[label]
    grouped = np.empty_like(nodes)
    for node in nodes:
        grouped[places[labels[node]]] = node
        places[labels[node]] += 1
    return grouped


@kernel
def _shuffled(count: int, state: RandomState) -> Labels:
    order = np.zeros(count, np.uint32)
    for place in range(count):
        other = int(_uniform(state) * (place + 1))
        order[place] = order[other]
        order[other] = place
    return order


@step
def _uniform(state: RandomState) -> float:
    """A draw from [0, 1), by SplitMix64: its stream cannot change with a library's version."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53
