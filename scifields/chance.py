"""Random draws for kernels, by SplitMix64. No library's version can change their stream."""

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, ones_in, step

RandomState = NDArray[np.uint64]

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # what each draw adds to the state
ONE = np.uint64(1)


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


@step
def scrambled(state: np.uint64) -> np.uint64:
    """With the last step, which only the low bits need."""
    bits = mixed(state)
    return bits ^ (bits >> np.uint64(31))


@step
def fill_with_bits(words: NDArray[np.uint64], state: RandomState) -> None:
    base = state[0]
    for word in range(len(words)):
        words[word] = scrambled(base + (np.uint64(word) + ONE) * GOLDEN)
    state[0] = base + np.uint64(len(words)) * GOLDEN


@step
def binomial(trials: Integer, chance: float, state: RandomState) -> Integer:
    """Compare each trial's uniform number with `chance`, a binary digit at a time.

    Each digit decides the trials in which it differs, which a fair coin says.
    """
    successes = 0
    while trials and chance:
        decided, chance = _heads(trials, state), 2 * chance
        if chance >= 1:
            successes, chance = successes + decided, chance - 1
        trials -= decided
    return successes


@step
def _heads(tosses: Integer, state: RandomState) -> Integer:
    words, spare = np.uint64(tosses // 64), np.uint64(tosses % 64)
    heads = ones_in(scrambled(state[0] + (words + ONE) * GOLDEN) & ((ONE << spare) - ONE))
    for word in range(words):
        heads += ones_in(scrambled(state[0] + (np.uint64(word) + ONE) * GOLDEN))
    state[0] += (words + ONE) * GOLDEN
    return np.int64(heads)
