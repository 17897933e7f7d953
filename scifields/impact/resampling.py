"""Replicates of a weighted mean of fixed scores, and the 95% intervals that they give."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.chance import GOLDEN, RandomState, below, binomial, fill_with_bits, scrambled
from scifields.kernels import kernel, step
from scifields.parallel import threaded_map

Values = NDArray[np.float64]
Places = NDArray[np.uint32]

METHODS = BOOTSTRAP, SUBSAMPLE, JACKKNIFE = range(3)
CODES = dict(zip(("bootstrap", "subsample", "jackknife"), METHODS, strict=True))
TAIL = 0.025
CHUNK = 2048  # draws, which are made apart from their use so that the processor makes many at once
BLOCK_BITS, DRAWS_IN_WORD = 12, 5
BLOCK = 2**BLOCK_BITS  # scores
HALF, LOW = np.uint64(32), np.uint64(2**32 - 1)
TASK = 200_000  # scores, with a few more for each group


class Scheme(NamedTuple):
    method: int
    replicates: int
    share: float  # that is left out; 0 is one publication


class Groups(NamedTuple):
    """Ranges of the scores. Each has a seed of its own, so no other group affects it."""

    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    seeds: NDArray[np.uint64]


def intervals(
    scores: Values, weights: Values, groups: Groups, scheme: Scheme, threads: int = 1
) -> Values:
    """The lower and upper bound, by group and row of `scores`."""
    terms = np.ascontiguousarray(np.vstack([scores * weights, weights]))
    tasks = (groups.stops - groups.starts + 100).cumsum() // TASK
    cuts = np.flatnonzero(np.diff(tasks)) + 1
    parts = map(Groups, *(np.split(np.array(column), cuts) for column in groups), strict=True)
    return np.concatenate(
        list(threaded_map(lambda some: _bounds(terms, some, scheme), parts, threads))
    )


@kernel
def _bounds(terms: Values, groups: Groups, scheme: Scheme) -> Values:
    bounds = np.empty((len(groups.seeds), len(terms) - 1, 2))
    for group in range(len(bounds)):
        state = groups.seeds[group : group + 1].copy()
        means = replicate_means(terms, groups.starts[group], groups.stops[group], scheme, state)
        for row in range(len(means)):
            bounds[group, row, 0], bounds[group, row, 1] = percentiles(means[row])
    return bounds


@step
def percentiles(replicates: Values) -> tuple[float, float]:
    """The 2.5th and the 97.5th, interpolated as by NumPy. Only the two tails are sorted."""
    place = TAIL * (len(replicates) - 1)
    kept, beyond = min(int(place) + 2, len(replicates)), place - int(place)
    low, high = _least(replicates, 1.0, kept), _least(replicates, -1.0, kept)
    inner = int(place)
    return (
        low[inner] + beyond * (low[-1] - low[inner]),
        -high[inner] - beyond * (high[-1] - high[inner]),
    )


@step
def _least(values: Values, sign: float, count: int) -> Values:
    if count > CHUNK // 4:
        return np.sort(sign * values)[:count]
    least = np.full(count, np.inf)
    for value in values:
        if sign * value < least[-1]:
            place = count - 1
            while place > 0 and least[place - 1] > sign * value:
                least[place] = least[place - 1]
                place -= 1
            least[place] = sign * value
    return least


@kernel
def replicate_means(
    terms: Values, start: int, stop: int, scheme: Scheme, state: RandomState
) -> Values:
    """`terms` has a row of weight · score for each indicator, and last the weights."""
    weights = terms[-1, start:stop]
    is_even = weights.min() == weights.max()
    rows = np.ascontiguousarray(terms[: len(terms) - is_even, start:stop])
    if scheme.method == BOOTSTRAP:
        sums, sizes = _draw(rows, scheme.replicates, state)
    else:
        sums, sizes = _leave_out(rows, scheme, state)
    totals = sizes * weights[0] if is_even else sums[-1]
    means = np.empty((len(terms) - 1, len(sizes)))
    for row in range(len(means)):
        for replicate in range(len(sizes)):
            means[row, replicate] = sums[row, replicate] / totals[replicate]
    return means


@step
def _draw(rows: Values, replicates: int, state: RandomState) -> tuple[Values, Values]:
    """The sums of n draws with replacement, and their numbers.

    The draws are first dealt to blocks of the scores, each of which fits the fastest cache.
    """
    count = rows.shape[1]
    sums, places = np.zeros((len(rows), replicates)), np.empty(CHUNK, np.uint32)
    dealt = np.empty(math.ceil(count / BLOCK), np.int64)
    bits = np.empty(count // DRAWS_IN_WORD, np.uint64)
    for replicate in range(replicates):
        _deal(dealt, count, state)
        for block in range(len(dealt)):
            start, left = block * BLOCK, dealt[block]
            if start + BLOCK <= count:
                words, left = bits[: left // DRAWS_IN_WORD], left % DRAWS_IN_WORD
                fill_with_bits(words, state)
                for row in range(len(rows)):
                    sums[row, replicate] += _sum_in_block(rows[row, start:], words)
            for first in range(0, left, CHUNK):
                size = min(CHUNK, left - first)
                fill_with_draws(places, size, min(BLOCK, count - start), state)
                for row in range(len(rows)):
                    sums[row, replicate] += _sum_at(rows[row, start:], places, 0, size)
    return sums, np.full(replicates, float(count))


@step
def _sum_in_block(values: Values, words: NDArray[np.uint64]) -> float:
    """In a full block, random bits are places as they stand."""
    total = 0.0
    for word in words:
        part = values[word & np.uint64(BLOCK - 1)]
        for draw in range(1, DRAWS_IN_WORD):
            part += values[(word >> np.uint64(draw * BLOCK_BITS)) & np.uint64(BLOCK - 1)]
        total += part
    return total


@step
def _deal(dealt: NDArray[np.int64], count: int, state: RandomState) -> None:
    """How many of `count` draws fall in each block: a multinomial draw, by halving."""
    dealt[0], half = count, 1
    while 2 * half < len(dealt):
        half *= 2
    while half:
        for block in range(0, len(dealt) - half, 2 * half):
            both = min(2 * half * BLOCK, count - block * BLOCK)
            in_first = binomial(dealt[block], half * BLOCK / both, state)
            dealt[block], dealt[block + half] = in_first, dealt[block] - in_first
        half //= 2


@step
def fill_with_draws(places: Places, size: int, count: int, state: RandomState) -> None:
    """At least `size` draws below `count`: two from each 64 random bits."""
    pairs, base, limit = np.uint64((size + 1) // 2), state[0], np.uint64(count)
    both = places.view(np.uint64)
    for pair in range(pairs):
        bits = scrambled(base + (np.uint64(pair) + np.uint64(1)) * GOLDEN)
        both[pair] = ((bits >> HALF) * limit >> HALF) | ((bits & LOW) * limit & ~LOW)
    state[0] = base + pairs * GOLDEN


@step
def _leave_out(rows: Values, scheme: Scheme, state: RandomState) -> tuple[Values, Values]:
    """The sums and numbers of what is kept. Only what is left out has to be added up."""
    count = rows.shape[1]
    if scheme.method == JACKKNIFE:
        parts = count if scheme.share * count < 1 else max(2, round(1 / scheme.share))
        # One round of delete-one has every replicate that there is.
        rounds, shuffled = (1 if parts == count else math.ceil(scheme.replicates / parts)), count
    else:
        parts, rounds = 1, scheme.replicates
        shuffled = min(max(count - round((1 - scheme.share) * count), 1), count - 1)
    order = np.arange(count, dtype=np.uint32)
    totals = [_sum_at(rows[row], order, 0, count) for row in range(len(rows))]
    sums, sizes = np.empty((len(rows), rounds * parts)), np.empty(rounds * parts)
    for round_ in range(rounds):
        for place in range(shuffled):
            here, other = np.uint64(place), np.uint64(place + below(count - place, state))
            order[here], order[other] = order[other], order[here]
        for part in range(parts):
            first, last = part * shuffled // parts, (part + 1) * shuffled // parts
            sizes[round_ * parts + part] = count - (last - first)
            for row in range(len(rows)):
                left_out = _sum_at(rows[row], order, first, last)
                sums[row, round_ * parts + part] = totals[row] - left_out
    return sums, sizes


@step
def _sum_at(values: Values, places: Places, first: int, last: int) -> float:
    """In four sums, since each addition would otherwise wait for the one before."""
    one = np.uint64(1)
    a = b = c = d = 0.0
    whole = last - (last - first) % 4
    for place in range(first, whole, 4):
        here = np.uint64(place)
        a += values[places[here]]
        b += values[places[here + one]]
        c += values[places[here + one + one]]
        d += values[places[here + one + one + one]]
    for place in range(whole, last):
        a += values[places[place]]
    return (a + b) + (c + d)
