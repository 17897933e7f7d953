"""The Leiden algorithm (Traag, Waltman and van Eck 2019) for the Constant Potts Model."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scifields.chance import RandomState, seeded
from scifields.clustering.aggregating import aggregate, of_parts
from scifields.clustering.chance import gumbel_noise
from scifields.clustering.moving import move_nodes
from scifields.clustering.networks import Labels, Network
from scifields.clustering.preparing import Prepared, prepare
from scifields.clustering.refining import refine
from scifields.kernels import entries_of, kernel
from scifields.matrices import Rows
from scifields.parallel import last_of_each

FEW_CLUSTERS = 5  # γ in units of the density of the network, which is about their number


def leiden(
    network: Network,
    resolutions: Sequence[float],
    iterations: int,
    seed: int,
    threads: int = 1,
    given: NDArray[np.int32] | None = None,
) -> list[Labels]:
    """The clusters at each resolution. No run depends on which others there are."""
    prepared = prepare(network, seed)

    def run(resolution: float) -> Iterator[Labels]:
        state = seeded(seed)
        clusters = (
            start(prepared, resolution, state) if given is None else prepared.renumbered(given)
        )
        for _ in range(iterations):
            yield (clusters := iterate(prepared.network, clusters, resolution, state))
        yield connected_parts(prepared.network.edges, clusters).take(prepared.numbers)

    return last_of_each(list(map(run, resolutions)), threads)


def start(prepared: Prepared, resolution: float, state: RandomState) -> Labels:
    """Clusters that are clearly finer than those sought, since Leiden rarely splits a large one.

    With a handful of clusters, one wrong merge costs much, so those are approached in two steps.
    """
    edges, weights = prepared.network
    if resolution * weights.sum() ** 2 >= FEW_CLUSTERS * edges.values.sum():
        return prepared.rough_clusters(2 * resolution)
    rough = prepared.rough_clusters(32 * resolution)
    return iterate(prepared.network, rough, 2 * resolution, state)


def iterate(network: Network, clusters: Labels, resolution: float, state: RandomState) -> Labels:
    """Move, refine and aggregate, until each cluster is a single node."""
    levels, noise = [], gumbel_noise(state)
    while True:
        count, inner = move_nodes(network, clusters, resolution, state)
        if count == len(clusters):
            break
        parts, part_count = refine(network, clusters, inner, resolution, state, noise)
        if part_count == len(clusters):  # nothing merged, so only the clusters can shrink it
            parts, part_count = clusters, count
        network = aggregate(network, parts, part_count)
        clusters = of_parts(clusters, parts, part_count)
        levels.append(parts)
    for parts in reversed(levels):
        clusters = clusters.take(parts)
    return clusters


@kernel
def connected_parts(edges: Rows, clusters: Labels) -> Labels:
    """Split clusters that are in pieces, as nodes of weight 0 can leave them. Q cannot fall."""
    nodes = len(clusters)
    pieces, stack = np.full(nodes, nodes, np.uint32), np.empty(nodes, np.uint32)
    for first in range(nodes):
        if pieces[first] < nodes:
            continue
        pieces[first], stack[0], height = first, first, 1
        while height:
            height -= 1
            for edge in entries_of(edges, stack[height]):
                neighbour = edges.columns[edge]
                if clusters[neighbour] == clusters[first] and pieces[neighbour] == nodes:
                    pieces[neighbour], stack[height] = first, neighbour
                    height += 1
    return pieces
