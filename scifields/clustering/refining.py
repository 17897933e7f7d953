"""Leiden's second step: build each cluster anew from single nodes, by random merges of parts."""

import numpy as np
from numpy.typing import NDArray

from scifields.chance import RandomState, below
from scifields.clustering.chance import QUANTILES, visiting_order
from scifields.clustering.networks import (
    Labels,
    Network,
    Weights,
    fetch_edges,
    number_by_label,
    renumber,
    totals,
)
from scifields.kernels import entries_of, kernel, step

RANDOMNESS = 0.01  # θ of the paper
# The columns of a table with a row for each part, which then takes one read of memory: its weight,
# its edges to the rest of its cluster, its edges to the node at hand, and whether any joined it.
WEIGHT, OUTWARD, TALLY, HAS_GROWN = range(4)


def refine(
    network: Network,
    clusters: Labels,
    inner: Weights,
    resolution: float,
    state: RandomState,
    noise: NDArray[np.float32],
) -> tuple[Labels, int]:
    """The part of each node, and their number. `inner` is a node's edge weight in its cluster."""
    parts, table = np.empty_like(clusters), np.zeros((len(clusters), 4))
    _merge_nodes(network, clusters, inner, resolution, state, noise, parts, table)
    return parts, renumber(parts)


@kernel
def _merge_nodes(
    network: Network,
    clusters: Labels,
    inner: Weights,
    resolution: float,
    state: RandomState,
    noise: NDArray[np.float32],
    parts: Labels,
    table: NDArray[np.float64],
) -> None:
    (edges, node_weights), nodes, count = network, len(clusters), clusters.max() + 1
    cluster_weights, sizes = totals(clusters, node_weights, count)
    # A cluster's parts have consecutive numbers, so a number alone tells if it is one of them.
    firsts = number_by_label(clusters, count, parts)
    for node in range(nodes):
        table[parts[node], WEIGHT], table[parts[node], OUTWARD] = node_weights[node], inner[node]
    near, near_weights = np.empty(nodes, np.uint32), np.empty(nodes, np.float32)
    order = visiting_order(nodes, state)

    for place, node in enumerate(order):
        fetch_edges(edges, order, place)
        own, cluster, weight = parts[node], clusters[node], node_weights[node]
        total = cluster_weights[cluster]
        if table[own, HAS_GROWN] or not _is_well_connected(table, own, total, resolution):
            continue
        first, size, found = firsts[cluster], sizes[cluster], np.uint64(0)
        for edge in entries_of(edges, node):
            # Always written, but kept only if within: a branch would often be mispredicted.
            near[found] = part = parts[edges.columns[edge]]
            near_weights[found] = edges.values[edge]
            found += np.uint64(np.uint32(part - first) < size)

        # With this noise, each part that gains wins with odds of exp(gain / θ).
        draw = below(QUANTILES, state)
        best = _bid(0.0, own, noise, draw)
        for index in range(found):
            part = near[index]
            table[part, TALLY] += near_weights[index]
            gain = table[part, TALLY] - resolution * weight * table[part, WEIGHT]
            is_open = (gain >= 0) & _is_well_connected(table, part, total, resolution)
            best = max(best, _bid(gain, part, noise, draw) * is_open)
        chosen = np.uint32(best)
        if chosen != own:
            parts[node], table[chosen, HAS_GROWN] = chosen, True
            table[chosen, WEIGHT] += weight
            table[chosen, OUTWARD] += table[own, OUTWARD] - 2 * table[chosen, TALLY]
        for index in range(found):
            table[near[index], TALLY] = 0


@step
def _is_well_connected(table: NDArray, part: int, cluster_weight: float, resolution: float) -> bool:
    weight = table[part, WEIGHT]
    return table[part, OUTWARD] >= resolution * weight * (cluster_weight - weight)


@step
def _bid(gain: float, part: int, noise: NDArray[np.float32], draw: int) -> np.int64:
    """The bits of a positive score, which order as it does, and below them the part."""
    score = np.float32(1 + gain + RANDOMNESS * noise[np.uint64(draw + part) % np.uint64(QUANTILES)])
    return np.int64(np.float32(score).view(np.int32)) << 32 | part
