"""The random draws of the Leiden kernels. No library's version can change their stream."""

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, kernel, step

RandomState = NDArray[np.uint64]

RUN = 16
QUANTILES = 2**12


def seeded(seed: int) -> RandomState:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64).astype(np.uint64)


@step
def below(limit: int, state: RandomState) -> Integer:
    """A draw from 0 to `limit` - 1, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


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
