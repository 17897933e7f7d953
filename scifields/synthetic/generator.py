"""Draw synthetic publications around planted topics.

Topics nest in areas, and areas in fields. Each of these has its own pool of terms, of works
to cite and of headings, in which a few items are common and most are rare. A publication
draws from the pools of its topic, its area, its field and all of science.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.parallel import blocks
from scifields.synthetic import lexicon
from scifields.synthetic.subjects import subject_tree

Integers = NDArray[np.int64]

BLOCK_SIZE = 10_000
FIRST_YEAR, YEARS = 2013, 5
# Far above any real PMID.
FIRST_PMID, FIRST_OUTSIDE_PMID, OUTSIDE_WORKS = 900_000_001, 2_000_000_000, 10**9
TOPIC_SIZE, TOPICS_IN_AREA = 50, 4
HEADINGS, MEDIAN_REFERENCES = 10, 30
INSIDE_SHARE = 0.12  # of references, the share that cite a publication of the corpus
STRAYING = 0.25  # the share of draws that are made from a second topic in the same field
FLAW_SHARE = 0.02  # each, of editorials, records without an abstract, and records without MeSH

TOPIC, AREA, FIELD, SCIENCE = SCOPES = range(4)


class Pools(NamedTuple):
    """For each scope, the share of the draws and the size of a pool."""

    shares: Sequence[float]
    sizes: Sequence[int]


TERMS = Pools((0.14, 0.14, 0.42, 0.30), (400, 2_000, 200_000, len(lexicon.COMMON_TERMS)))
WORKS = Pools((0.32, 0.23, 0.25, 0.20), (3_000, 20_000, 10**7, 10**9))
DESCRIPTORS = Pools((0.35, 0.2, 0.2, 0.25), (12, 30, 400, len(lexicon.METHODS)))


class Block(NamedTuple):
    publications: pl.DataFrame  # pmid, topic, year, type, title, abstract
    references: pl.DataFrame  # pmid, cited
    headings: pl.DataFrame  # pmid, ui, name, subheading, major


class Draws(NamedTuple):
    scope: Integers
    field: Integers
    rank: Integers  # from 0, for the commonest item of its pool
    item: Integers  # the same arbitrary number whenever the same item is drawn


class Generator:
    def __init__(self, publications: int, seed: int = 0) -> None:
        self.seed = seed
        self.random = np.random.default_rng(seed)
        self.topics_in_field = max(1, publications // TOPIC_SIZE // len(lexicon.FIELDS))
        popularity = self.random.lognormal(0, 0.6, self.topics_in_field * len(lexicon.FIELDS))
        self.topics = self.random.choice(
            len(popularity), publications, p=popularity / popularity.sum()
        )
        # For each scope, the publications by group and then in time, to find earlier ones.
        groups = self._groups(self.topics)
        self.timelines = groups.argsort(axis=1, kind="stable")
        self.places = self.timelines.argsort(axis=1)
        self.group_starts = np.array([np.searchsorted(np.sort(group), group) for group in groups])

    def blocks(self) -> Iterator[Block]:
        for block in blocks(range(len(self.topics)), BLOCK_SIZE):
            self.random = np.random.default_rng([self.seed, block.start + 1])
            rows = np.arange(block.start, block.stop)
            yield Block(self._publications(rows), self._references(rows), self._headings(rows))

    def _groups(self, topics: Integers) -> Integers:
        """The topic, area, field and science that hold each topic."""
        field, place = np.divmod(topics, self.topics_in_field)
        return np.array([topics, topics - place % TOPICS_IN_AREA, field, np.zeros_like(topics)])

    def _draw(self, rows: Integers, pools: Pools) -> Draws:
        topics = self.topics[rows]
        field = topics // self.topics_in_field
        second = field * self.topics_in_field + _scramble(rows) % self.topics_in_field
        topics = np.where(self.random.random(len(rows)) < STRAYING, second, topics)
        scope = self.random.choice(len(SCOPES), len(rows), p=pools.shares)
        # Zipf's law, with its head flattened as in real frequencies.
        growth = (np.take(pools.sizes, scope) / 3 + 1) ** self.random.random(len(rows))
        rank = (3 * growth - 3).astype(np.int64)
        pool = self._groups(topics)[scope, np.arange(len(rows))] * len(SCOPES) + scope
        return Draws(scope, field, rank, _scramble(_scramble(pool + self.seed * 2**24) + rank))

    def _terms(self, rows: Integers) -> pl.Series:
        draws = self._draw(rows, TERMS)
        subjects = [subject for some in lexicon.FIELDS.values() for subject in some]
        each = len(subjects) // len(lexicon.FIELDS)
        choices = (draws.item >> shift for shift in range(0, 64, 7))
        subject = _pick(subjects, draws.field * each + next(choices) % each)
        aspect, adjective, role = (
            _pick(words, next(choices))
            for words in (lexicon.ASPECTS, lexicon.ADJECTIVES, lexicon.MOLECULE_ROLES)
        )
        letters = [_pick("BCDFGKLMNPRTVX", next(choices)) for _ in range(3)]
        molecule = pl.concat_str(*letters, pl.lit("-"), pl.Series(next(choices) % 40 + 1))
        form = pl.Series(draws.item % 11)
        return pl.select(
            pl.when(pl.Series(draws.scope == SCIENCE))
            .then(_pick(lexicon.COMMON_TERMS, draws.rank))
            .when(pl.Series((draws.scope == FIELD) & (draws.rank < each)))
            .then(subject)
            .when(form < 2)
            .then(subject + " " + aspect)
            .when(form < 4)
            .then(adjective + " " + subject)
            .when(form < 9)
            .then(adjective + " " + subject + " " + aspect)
            .otherwise(molecule + " " + role)
        ).to_series()

    def _fill(self, templates: list[str], chosen: Integers, rows: Integers) -> pl.Series:
        pieces = zip(*(template.split("{}") for template in templates), strict=True)
        text = _pick(next(pieces), chosen)
        for piece in pieces:
            text = text + self._terms(rows) + _pick(piece, chosen)
        return text

    def _publications(self, rows: Integers) -> pl.DataFrame:
        count = len(rows)
        # Some of the sentences, in the order in which an abstract would have them.
        owners, chosen = np.nonzero(self.random.random((count, len(lexicon.SENTENCES))) < 0.8)
        sentences = pl.DataFrame(
            {"row": rows[owners], "abstract": self._fill(lexicon.SENTENCES, chosen, rows[owners])}
        )
        abstracts = sentences.group_by("row").agg(pl.col("abstract").str.join(" "))
        types = ["Journal Article", "Review", "Editorial"]
        table = pl.DataFrame(
            {
                "row": rows,
                "pmid": rows + FIRST_PMID,
                "topic": self.topics[rows],
                "year": FIRST_YEAR + rows * YEARS // len(self.topics),
                "type": _pick(
                    types, self.random.choice(3, count, p=[0.9, 0.1 - FLAW_SHARE, FLAW_SHARE])
                ),
                "title": self._fill(lexicon.TITLES, self.random.integers(2**30, size=count), rows),
            }
        )
        kept = abstracts.filter(pl.col("row").is_in(pl.Series(self._most_of(rows)).implode()))
        return table.join(kept, on="row", how="left", maintain_order="left").drop("row")

    def _references(self, rows: Integers) -> pl.DataFrame:
        citing = np.repeat(
            rows, self.random.lognormal(np.log(MEDIAN_REFERENCES), 0.6, len(rows)).astype(int)
        )
        draws = self._draw(citing, WORKS)
        start, own = self.group_starts[draws.scope, citing], self.places[draws.scope, citing]
        # Squaring favours a group's first publications, which become its classics.
        earlier = start + ((own - start) * self.random.random(len(citing)) ** 2).astype(int)
        is_inside = (own > start) & (self.random.random(len(citing)) < INSIDE_SHARE)
        cited = np.where(
            is_inside,
            FIRST_PMID + self.timelines[draws.scope, earlier],
            FIRST_OUTSIDE_PMID + draws.item % OUTSIDE_WORKS,
        )
        return pl.DataFrame({"pmid": citing + FIRST_PMID, "cited": cited}).unique(
            maintain_order=True
        )

    def _headings(self, rows: Integers) -> pl.DataFrame:
        indexed = np.repeat(self._most_of(rows), HEADINGS)
        draws, tree = self._draw(indexed, DESCRIPTORS), subject_tree()
        methods = len(tree) - len(lexicon.METHODS)
        each = methods // len(lexicon.FIELDS)
        place = np.where(
            draws.scope == SCIENCE, methods + draws.rank, draws.field * each + draws.item % each
        )
        is_qualified = (draws.scope != SCIENCE) & (self.random.random(len(indexed)) < 0.5)
        subheading = _pick(
            lexicon.SUBHEADINGS, draws.item // each + self.random.integers(2, size=len(indexed))
        )
        return (
            tree[place]
            .select(
                pl.Series("pmid", indexed + FIRST_PMID),
                "ui",
                "name",
                subheading=pl.when(pl.Series(is_qualified)).then(subheading),
                major=(draws.scope <= AREA) & (self.random.random(len(indexed)) < 0.5),
            )
            .unique(["pmid", "ui"], keep="first", maintain_order=True)
        )

    def _most_of(self, rows: Integers) -> Integers:
        return rows[self.random.random(len(rows)) >= FLAW_SHARE]


def _pick(words: Sequence[str], choices: Integers) -> pl.Series:
    return pl.Series(list(words)).gather(choices % len(words))


def _scramble(numbers: Integers) -> Integers:
    """Numbers of 63 bits that look unrelated to those given."""
    mixed = numbers.astype(np.uint64) + np.uint64(1)
    for _ in range(3):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return (mixed >> np.uint64(1)).astype(np.int64)
