"""Draw synthetic publications around planted topics.

Topics nest in ever larger areas, and those in fields. Each of these has its own pool of terms,
of works to cite and of headings, in which a few items are common and most are rare. The
constants are fitted to real corpora: `python -m benchmarks realism` shows the comparison.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.parallel import blocks
from scifields.synthetic import lexicon
from scifields.synthetic.pools import AREA, SCIENCE, Draws, Integers, Pools, Science
from scifields.synthetic.spelling import fill, pick, spell
from scifields.synthetic.subjects import subject_tree

BLOCK_SIZE = 10_000
FIRST_YEAR, YEARS = 2013, 5
FIRST_PMID, FIRST_OUTSIDE_PMID = 900_000_001, 2_000_000_000  # far above any real PMID
OUTSIDE_WORKS = 10**9
SENTENCES, HEADINGS, MEDIAN_REFERENCES = 22, 10, 36
REPEATING = 0.25  # the share of a text's terms that repeat one of its first
INSIDE_SHARE = 0.3  # of references, those that pick a publication, and cite it if it is earlier
FLAW_SHARE = 0.02  # each, of editorials, records without an abstract, and records without MeSH

TERMS = Pools((0.14, 0.11, 0.34, 0.41), (25, 150, 10**12, 10_000), (2, 2, 100, 10))
WORKS = Pools((0.34, 0.38, 0.22, 0.06), (400, 100_000, 10**7, 10**7), (2, 20, 300, 5))
DESCRIPTORS = Pools((0.26, 0.2, 0.18, 0.36), (4, 10, 300, 4_000), (1, 1, 2, 3))


class Block(NamedTuple):
    publications: pl.DataFrame  # pmid, topic, year, type, title, abstract
    references: pl.DataFrame  # pmid, cited
    headings: pl.DataFrame  # pmid, ui, name, subheading, major


def blocks_of(science: Science) -> list[range]:
    return blocks(range(len(science.topics)), BLOCK_SIZE)


def generate(science: Science, block: range) -> Block:
    """The same block, whichever others are generated."""
    random = np.random.default_rng([science.seed, block.start + 1])
    rows = np.arange(block.start, block.stop)
    return Block(*(part(science, rows, random) for part in (_publications, _references, _headings)))


def _publications(science: Science, rows: Integers, random: np.random.Generator) -> pl.DataFrame:
    sentences = random.normal(SENTENCES, SENTENCES / 3.4, len(rows)).clip(3).astype(int)
    # Each text starts with its title.
    lengths = lexicon.TERMS_IN_SENTENCE * (1 + sentences)
    owners, firsts = np.repeat(rows, lengths), np.repeat(lengths.cumsum() - lengths, lengths)
    places = np.arange(len(owners)) - firsts
    repeated = (places * random.random(len(owners)) ** 2).astype(int)
    drawn = firsts + np.where(random.random(len(owners)) < REPEATING, repeated, places)
    draws = Draws(*(column[drawn] for column in science.draw(owners, TERMS, random)))
    texts = fill(owners, places, spell(draws), random)
    types = random.choice(3, len(rows), p=[0.9, 0.1 - FLAW_SHARE, FLAW_SHARE])
    return texts.select(
        pl.Series("pmid", rows + FIRST_PMID),
        pl.Series("topic", science.topics[rows]),
        pl.Series("year", FIRST_YEAR + rows * YEARS // len(science.topics)),
        pick(["Journal Article", "Review", "Editorial"], types).alias("type"),
        "title",
        pl.when(pl.Series(_is_sound(rows, random))).then("abstract"),
    )


def _references(science: Science, rows: Integers, random: np.random.Generator) -> pl.DataFrame:
    lengths = random.lognormal(np.log(MEDIAN_REFERENCES), 0.7, len(rows))
    citing = np.repeat(rows, lengths.astype(int))
    draws = science.draw(citing, WORKS, random)
    picked = science.publications_in_scope(draws, random)
    is_inside = (picked < citing) & (random.random(len(citing)) < INSIDE_SHARE)
    outside = FIRST_OUTSIDE_PMID + draws.item % OUTSIDE_WORKS
    cited = np.where(is_inside, FIRST_PMID + picked, outside)
    return pl.DataFrame({"pmid": citing + FIRST_PMID, "cited": cited}).unique(maintain_order=True)


def _headings(science: Science, rows: Integers, random: np.random.Generator) -> pl.DataFrame:
    counts = (1 + random.negative_binomial(HEADINGS - 1, 0.5, len(rows))) * _is_sound(rows, random)
    indexed = np.repeat(rows, counts)
    draws, tree = science.draw(indexed, DESCRIPTORS, random), subject_tree()
    methods = len(tree) - len(lexicon.METHODS)
    each = methods // len(lexicon.FIELDS)
    is_method = (draws.scope == SCIENCE) & (draws.rank < len(lexicon.METHODS))
    field = np.where(draws.scope == SCIENCE, draws.item >> 32, draws.field) % len(lexicon.FIELDS)
    place = np.where(is_method, methods + draws.rank, field * each + draws.item % each)
    is_qualified = ~is_method & (random.random(len(indexed)) < 0.8)
    subheading = pick(lexicon.SUBHEADINGS, draws.item // each + random.geometric(0.5, len(indexed)))
    return (
        tree[place]
        .select(
            pl.Series("pmid", indexed + FIRST_PMID),
            "ui",
            "name",
            subheading=pl.when(pl.Series(is_qualified)).then(subheading),
            major=random.random(len(indexed))
            < np.where(draws.scope <= AREA, 0.5, 0.15) * ~is_method,
        )
        .unique(["pmid", "ui"], keep="first", maintain_order=True)
    )


def _is_sound(rows: Integers, random: np.random.Generator) -> NDArray[np.bool_]:
    return random.random(len(rows)) >= FLAW_SHARE
