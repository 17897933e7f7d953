"""The random orders and noise of the Leiden kernels."""

import numpy as np
from numpy.typing import NDArray

from scifields.chance import RandomState, below
from scifields.kernels import kernel

RUN = 16
QUANTILES = 2**12


@kernel
def shuffled(count: int, state: RandomState) -> NDArray[np.uint32]:
    order = np.zeros(count, np.uint32)
    for place in range(count):
        other = below(place + 1, state)
        order[place] = order[other]
        order[other] = place
    return order


@kernel
def visiting_order(nodes: int, state: RandomState) -> NDArray[np.uint32]:
    """Short runs of consecutive nodes, whose edges memory delivers together, in a random order."""
    length = min(RUN, 1 + nodes // 2**12)
    order, filled, shift = np.empty(nodes, np.uint32), 0, below(length, state)
    for run in shuffled(nodes // length + 2, state):
        start = np.int64(run) * length - shift
        for node in range(max(start, 0), min(start + length, nodes)):
            order[filled] = node
            filled += 1
    return order


def gumbel_noise(state: RandomState) -> NDArray[np.float32]:
    """Quantiles in a random order. The largest x + noise is each x with odds of exp(x)."""
    return -np.log(-np.log((shuffled(QUANTILES, state) + 0.5) / QUANTILES)).astype(np.float32)
