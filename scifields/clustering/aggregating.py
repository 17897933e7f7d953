"""Leiden's third step: the network in which each part is a node."""

import numpy as np
from numpy.typing import NDArray

from scifields.clustering.networks import (
    Labels,
    Network,
    Weights,
    fetch_edges,
    number_by_label,
    totals,
)
from scifields.kernels import entries_of, kernel
from scifields.matrices import Rows


def aggregate(network: Network, parts: Labels, count: int) -> Network:
    entries = len(network.edges.columns)
    # Memory that is never written costs nothing. The spare place takes what is not kept.
    edges = Rows(
        np.zeros(count + 1, np.uint32),
        np.empty(entries + 1, np.uint32),
        np.empty(entries + 1, np.float32),
    )
    weights = _add_up(network, parts, edges, np.zeros(count, np.float32))
    filled = edges.starts[-1]
    return Network(Rows(edges.starts, edges.columns[:filled], edges.values[:filled]), weights)


@kernel
def _add_up(network: Network, parts: Labels, merged: Rows, tally: NDArray[np.float32]) -> Weights:
    edges, count = network.edges, len(tally)
    places, members = np.empty_like(parts), np.empty_like(parts)
    firsts = number_by_label(parts, count, places)
    for node in range(len(parts)):
        members[places[node]] = node
    written = np.uint64(0)
    for part in range(count):
        start = written
        tally[part] = 1  # as if it had been found already, since loops are left out
        for place in range(firsts[part], firsts[part + 1]):
            fetch_edges(edges, members, place)
            for edge in entries_of(edges, members[place]):
                other = parts[edges.columns[edge]]
                # Always written, but kept only if new: a branch would often be mispredicted.
                merged.columns[written] = other
                written += np.uint64(tally[other] == 0)
                tally[other] += edges.values[edge]
        for edge in range(start, written):
            other = merged.columns[edge]
            merged.values[edge], tally[other] = tally[other], 0
        merged.starts[part + 1], tally[part] = written, 0
    return totals(parts, network.weights, count)[0]


@kernel
def of_parts(clusters: Labels, parts: Labels, count: int) -> Labels:
    """The cluster of each part."""
    by_part = np.empty(count, np.uint32)
    for node in range(len(parts)):
        by_part[parts[node]] = clusters[node]
    return by_part
