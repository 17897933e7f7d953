"""Spell drawn items as terms, and put terms into sentences."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
import polars as pl

from scifields.synthetic import lexicon
from scifields.synthetic.pools import FIELD, SCIENCE, Draws, Integers

PLAIN_RANKS = 6  # so many terms of each pool are of real words alone, to give readable labels


def pick(words: Sequence[str] | pl.Series, choices: Integers) -> pl.Series:
    return pl.Series(words).gather(choices % len(words))


def spell(draws: Draws) -> pl.Series:
    """A noun, mostly with an adjective before it or an aspect after it."""
    common, subjects = len(lexicon.COMMON_TERMS), len(lexicon.SUBJECTS)
    each = subjects // len(lexicon.FIELDS)
    is_common = (draws.scope == SCIENCE) & (draws.rank < common)
    is_subject = (draws.scope == FIELD) & (draws.rank < each)
    is_plain = (draws.scope != SCIENCE) & (draws.rank < PLAIN_RANKS)
    subject = common + draws.field * each + np.where(is_subject, draws.rank, draws.item % each)
    coined = common + subjects + draws.item % (len(_nouns()) - common - subjects)
    noun = np.select([is_common, is_subject | is_plain], [draws.rank, subject], coined)
    form = np.where(is_common | is_subject, -1, (draws.item >> 24) % 10)
    adjective = pick([f"{word} " for word in lexicon.ADJECTIVES], draws.item >> 32)
    aspect = pick([f" {word}" for word in lexicon.ASPECTS], draws.item >> 48)
    term = pl.concat_str(
        pl.when(pl.Series(form >= 3)).then(adjective),
        pick(_nouns(), noun),
        pl.when(pl.Series((form >= 0) & (form < 7))).then(aspect),
        ignore_nulls=True,
    )
    return pl.select(term).to_series()


def fill(
    owners: Integers, places: Integers, terms: pl.Series, random: np.random.Generator
) -> pl.DataFrame:
    """The `title` and `abstract` of each owner, from its terms at their places in its text."""
    size = lexicon.TERMS_IN_SENTENCE
    templates = [template.split("{}") for template in lexicon.TITLES + lexicon.SENTENCES]
    is_title, slot = places < size, places % size
    chance = random.integers(2**30, size=len(owners) // size).repeat(size)
    titles = len(lexicon.TITLES)
    chosen = np.where(is_title, chance % titles, titles + chance % len(lexicon.SENTENCES))
    before = [piece for pieces in templates for piece in pieces[:size]]
    after = [piece for pieces in templates for piece in [""] * (size - 1) + [f"{pieces[size]} "]]
    text = pick(before, chosen * size + slot) + terms + pick(after, chosen * size + slot)
    parts = (
        pl.DataFrame({"part": pl.Series(2 * owners + ~is_title).set_sorted(), "text": text})
        .group_by("part", maintain_order=True)
        .agg(pl.col("text").str.join())["text"]
        .str.strip_chars_end()
    )
    return pl.DataFrame({"title": parts[::2], "abstract": parts[1::2]})


@cache
def _nouns() -> pl.Series:
    """Real ones, and then as many coined ones as a block of real abstracts has rare words."""
    coined = map("".join, product(*[lexicon.SYLLABLES] * 3, lexicon.ENDINGS))
    return pl.Series([*lexicon.COMMON_TERMS, *lexicon.SUBJECTS, *coined])
