"""Terms: longest runs of nouns and adjectives that end in a noun, made singular."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.errors import UserError, suggestion
from scifields.parallel import available_cores, even_blocks, threaded_map
from scifields.terms import linear_tagger, spacy_tagger
from scifields.terms.classes import NOUN, OTHER, PLURAL, Classes, Tagger
from scifields.terms.singular import singular
from scifields.terms.words import Words, spanned, split_words

BLOCK_SIZE = 10_000


def noun_phrases(
    texts: Iterable[str | None], tagger: str = "builtin", spacy_model: str = "en_core_web_sm"
) -> list[list[str]]:
    """The terms of each text, in order and with repeats, in lower case and singular.

    >>> noun_phrases(["Long-term effects of IL-2 in aged mice"])
    [['long-term effect', 'il-2', 'aged mouse']]
    """
    if isinstance(texts, str):
        raise UserError("noun_phrases takes a list of texts; put the one text in a list.")
    # A missing value from pandas is a float.
    column = pl.Series([text if isinstance(text, str) else None for text in texts], dtype=pl.String)
    tag = tagger_named(tagger, spacy_model)

    def terms_by_text(block: range) -> list[list[str]]:
        found = terms_of(column[block.start : block.stop], tag)
        by_text = dict(found.group_by("text").agg("term").iter_rows())
        return [by_text.get(text, []) for text in range(len(block))]

    threads = usable_threads(tagger, available_cores())
    parts = threaded_map(
        terms_by_text, even_blocks(range(len(column)), BLOCK_SIZE, threads), threads
    )
    return [terms for part in parts for terms in part]


def tagger_named(name: str, spacy_model: str) -> Tagger:
    taggers: dict[str, Tagger] = {
        "builtin": linear_tagger.tag,
        "spacy": partial(spacy_tagger.tag, model=spacy_model),
    }
    if name not in taggers:
        raise UserError(f"There is no tagger {name!r}. {suggestion(name, taggers)}")
    return taggers[name]


def usable_threads(tagger: str, threads: int) -> int:
    """A spaCy pipeline holds the GIL, and is not safe to share between threads."""
    return threads if tagger == "builtin" else 1


def terms_of(texts: pl.Series, tag: Tagger) -> pl.DataFrame:
    """A row (`text`, `term`) for each occurrence of a term, in the order of the texts."""
    words = split_words(texts)
    classes = classes_of(words, tag)
    first, last = phrase_spans(classes, words.text_of)
    return pl.DataFrame({"text": words.text_of[first], "term": _spell(words, classes, first, last)})


def classes_of(words: Words, tag: Tagger) -> Classes:
    # Treebanks call "%" a noun, but it says nothing about a subject.
    has_letter = words.vocabulary.str.contains(r"\p{L}").to_numpy()
    return np.where(has_letter[words.ids], tag(words), OTHER)


def phrase_spans(
    classes: Classes, text_of: NDArray[np.integer]
) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """The first and last word of each phrase."""
    in_run = classes != OTHER
    continues = np.append(in_run[:-1] & in_run[1:] & (text_of[:-1] == text_of[1:]), False)
    run_starts = np.flatnonzero(in_run & ~np.roll(continues, 1))
    run_ends = np.flatnonzero(in_run & ~continues)
    latest_noun = np.maximum.accumulate(np.where(classes >= NOUN, np.arange(len(classes)), -1))
    heads = latest_noun[run_ends]
    has_noun = heads >= run_starts
    return run_starts[has_noun], heads[has_noun]


def _spell(
    words: Words, classes: Classes, first: NDArray[np.integer], last: NDArray[np.integer]
) -> pl.Series:
    ends, positions = (last - first + 1).cumsum(), spanned(first, last + 1)
    spellings, chosen = words.vocabulary.str.to_lowercase() + " ", words.ids[positions]
    for class_ in (NOUN, PLURAL):
        is_chosen = classes[last] == class_
        forms, form_of = _singulars(words, last[is_chosen], class_ == PLURAL)
        chosen[ends[is_chosen] - 1] = len(spellings) + form_of
        spellings = pl.concat([spellings, forms + "\n"])
    return joined(spellings.gather(chosen))


def joined(words: pl.Series) -> pl.Series:
    """The phrases of words that end in a space, or in a line break where a phrase ends."""
    # One long text with a phrase on each line is far quicker than a join for each phrase.
    return words.str.join().str.split("\n").explode(empty_as_null=False)[:-1]


def _singulars(
    words: Words, heads: NDArray[np.integer], tagged_plural: bool
) -> tuple[pl.Series, NDArray[np.integer]]:
    """The singular of each distinct head, and which of them each head has."""
    is_head = np.bincount(words.ids[heads], minlength=len(words.vocabulary)) > 0
    distinct = words.vocabulary.filter(is_head).to_frame().lazy()
    forms = distinct.select(singular(pl.first(), tagged_plural)).collect().to_series()
    return forms, (is_head.cumsum() - 1)[words.ids[heads]]
