"""Random draws for kernels, by SplitMix64. No library's version can change their stream."""

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, step

RandomState = NDArray[np.uint64]

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # what each draw adds to the state


def seeded(seed: int) -> RandomState:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64).astype(np.uint64)


@step
def mixed(state: np.uint64) -> np.uint64:
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)


@step
def below(limit: Integer, state: RandomState) -> Integer:
    """A draw from 0 to `limit` - 1."""
    state[0] += GOLDEN
    return np.int64((mixed(state[0]) >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))
