"""The planted topics, and draws from the pools of a topic and of all that holds it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.synthetic.lexicon import FIELDS

Integers = NDArray[np.int64]

STRAYING = 0.35  # the share of draws that are made from a second topic, nearby or anywhere
# An area is 4, 16, 64, ... topics, so that there is structure at every size, as in science.
TOPIC, AREA, FIELD, SCIENCE = SCOPES = range(4)


class Pools(NamedTuple):
    """For each scope: its share of the draws, and the size and flatness of a pool.

    The frequency of an item is as 1 / (its rank + the flatness).
    """

    shares: Sequence[float]
    sizes: Sequence[int]
    flatness: Sequence[float]


class Draws(NamedTuple):
    scope: Integers
    field: Integers
    first_topic: Integers  # of those that share the pool
    end_topic: Integers
    rank: Integers  # from 0, for the commonest item of its pool
    item: Integers  # the same arbitrary number whenever the same item is drawn


class Science:
    """Gives each publication a topic, and a pull on citations."""

    def __init__(self, publications: int, seed: int = 0) -> None:
        self.seed, random = seed, np.random.default_rng(seed)
        # A larger corpus has both more topics and more of each: 50 at 20,000 publications.
        topic_size = 4.2 * publications**0.25
        self.topics_in_field = max(1, int(publications / topic_size / len(FIELDS)))
        self.area_levels = max(1, (self.topics_in_field - 1).bit_length() // 2 - 1)
        popularity = random.lognormal(0, 0.6, self.topics_in_field * len(FIELDS))
        self.topics = random.choice(len(popularity), publications, p=popularity / popularity.sum())
        self.by_topic = self.topics.argsort(kind="stable")
        self.pull_before = np.append(0, random.lognormal(0, 1.2, publications).cumsum())
        starts = np.searchsorted(self.topics[self.by_topic], np.arange(len(popularity) + 1))
        self.pull_before_topic = self.pull_before[starts]

    def draw(self, rows: Integers, pools: Pools, random: np.random.Generator) -> Draws:
        count, each = len(rows), self.topics_in_field
        own, chance = self.topics[rows], _scramble(rows)
        reach = np.where(rows % 3, each * len(FIELDS), 4 << 2 * (chance % self.area_levels))
        second = (own + 1 + _scramble(chance) % reach) % (each * len(FIELDS))
        field, place = np.divmod(np.where(random.random(count) < STRAYING, second, own), each)
        scope = random.choice(len(SCOPES), count, p=pools.shares)
        area = 4 << 2 * random.integers(self.area_levels, size=count)
        width = np.choose(scope, [1, area, each, each * len(FIELDS)])
        first = np.where(scope == SCIENCE, 0, field * each + place - place % width)
        end = np.where(scope == SCIENCE, width, np.minimum(first + width, (field + 1) * each))

        flatness = np.take(pools.flatness, scope)
        growth = (np.take(pools.sizes, scope) / flatness + 1) ** random.random(count)
        rank = (flatness * (growth - 1)).astype(np.int64)
        pool = _scramble(_scramble(first + self.seed * 2**32) + width * len(SCOPES) + scope)
        return Draws(scope, field, first, end, rank, _scramble(pool + rank))

    def publications_in_scope(self, draws: Draws, random: np.random.Generator) -> Integers:
        """For each draw a publication of the topics that share its pool, by their pull."""
        low, high = (
            self.pull_before_topic[topic] for topic in (draws.first_topic, draws.end_topic)
        )
        places = np.searchsorted(self.pull_before, random.uniform(low, high), "right") - 1
        return self.by_topic.take(places, mode="clip")


def _scramble(numbers: Integers) -> Integers:
    """Numbers of 63 bits that look unrelated to those given."""
    mixed = numbers.astype(np.uint64) + np.uint64(1)
    for _ in range(3):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return (mixed >> np.uint64(1)).astype(np.int64)
