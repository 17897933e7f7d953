"""The terms that could label a field, where they occur, and how they are usually written."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.matrices import Matrix, from_entries
from scifields.parallel import even_blocks, threaded_map
from scifields.records.cleaning import folded
from scifields.terms.linear_tagger import tag
from scifields.terms.phrases import classes_of, joined, phrase_spans
from scifields.terms.singular import singular
from scifields.terms.word_features import Hashes, hashes_of
from scifields.terms.words import Words, spanned, split_words

BLOCK_SIZE = 5_000
LONGEST = 4  # words
# How much it says of a publication's subject that a term stands there.
PLACES = {"title": 1, "keywords": 1, "abstract": 0.25}
# Of a term's occurrences. One that is nearly always part of a longer phrase is no term.
FEWEST_ALONE = 0.12
BRITISH = {"ae": "e", "oe": "e", "our": "or", "isation": "ization", "ised": "ized", "ll": "l"}


class Candidates(NamedTuple):
    terms: pl.Series
    weights: Matrix  # by publication and term


class _Block(NamedTuple):
    sums: Hashes  # of the hashes of the words before each, so that a difference is a phrase's key
    text_of: NDArray[np.integer]
    texts: pl.DataFrame  # publication, weight
    phrases: pl.DataFrame  # key, term, count, evidence


def find_candidates(texts: pl.DataFrame, threads: int = 1) -> Candidates:
    """Whole noun phrases and keywords, counted also where they stand within a longer phrase."""
    numbered = texts.with_row_index("publication")
    parts = [numbered[at.start : at.stop] for at in even_blocks(range(len(texts)), BLOCK_SIZE, 2)]
    blocks = list(threaded_map(_read, parts, threads))
    terms = (
        pl.concat(block.phrases for block in blocks)
        .group_by("key", "term")
        .sum()
        .sort("evidence", "term", descending=True)
        .group_by("key")
        .agg(pl.first("term"), alone=pl.sum("count"))
        .filter(pl.col("alone") > 1)
        .sort("term", "key")
        .with_row_index("column")
    )
    found = pl.concat(threaded_map(lambda block: _occurrences(block, terms), blocks, threads))
    occurrences = np.bincount(found["column"], minlength=len(terms))
    is_term = terms["alone"].to_numpy() >= FEWEST_ALONE * occurrences
    rows, columns, weights = found.group_by("publication", "column").max()
    matrix = from_entries(rows, columns, weights, (len(texts), len(terms)))
    return Candidates(terms["term"].filter(is_term), matrix[:, np.flatnonzero(is_term)])


def stems(term: pl.Expr) -> pl.Expr:
    """A list of its words. Case, hyphens, the plural and British spelling make no difference."""
    words = term.str.extract_all(r"[\p{L}\p{N}\p{M}]+|\+")
    return words.list.eval(folded(singular(pl.element(), True)).str.replace_many(BRITISH))


def _read(publications: pl.DataFrame) -> _Block:
    listed = publications.explode("keywords", empty_as_null=False, keep_nulls=False)
    texts = pl.concat(
        (listed if place == "keywords" else publications)
        .select("publication", text=place, place=pl.lit(place), weight=pl.lit(weight, pl.Float32))
        .drop_nulls()
        for place, weight in PLACES.items()
    )
    words = split_words(texts["text"])
    sums = np.append(np.uint64(0), _word_hashes(words.vocabulary)[words.ids].cumsum())
    first, last = _spans(words, (texts["place"] == "keywords").to_numpy())
    # Titles, keywords and the first word of a sentence are capitalised whatever the word.
    opens = words.vocabulary.is_in([".", ":", "?", "!"]).to_numpy()[words.ids[first - 1]]
    opens |= words.text_of[first - 1] != words.text_of[first]
    is_prose = (texts["place"] == "abstract").to_numpy()[words.text_of[first]] & ~opens
    spelt = (words.vocabulary + " ").gather(words.ids[spanned(first, last + 1)])
    ends = (last - first + 1).cumsum() - 1
    phrases = pl.DataFrame(
        {
            "key": sums[last + 1] - sums[first],
            "term": joined(spelt.scatter(ends, words.vocabulary.gather(words.ids[last]) + "\n")),
            "evidence": np.where(is_prose, 100, 1),
        }
    )
    counted = phrases.group_by("key", "term").agg(pl.sum("evidence"), count=pl.len())
    return _Block(sums, words.text_of, texts.select("publication", "weight"), counted)


def _word_hashes(vocabulary: pl.Series) -> Hashes:
    """The sum over a word's parts, so that a hyphen is as good as a space. Marks have their own."""
    parts = vocabulary.to_frame().select(stems(pl.first())).to_series()
    ends = parts.list.len().clip(1).cum_sum().to_numpy()
    flat = parts.explode(empty_as_null=True).fill_null(".")
    return np.diff(np.append(np.uint64(0), hashes_of(flat).cumsum()[ends - 1]))


def _spans(words: Words, is_keyword: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    """The first and last word of each noun phrase, each "… of …", and each keyword."""
    first, last = phrase_spans(classes_of(words, tag) * ~is_keyword[words.text_of], words.text_of)
    is_of = (words.vocabulary == "of").to_numpy()[words.ids[last[:-1] + 1]]
    is_of &= (first[1:] == last[:-1] + 2) & (words.text_of[first[1:]] == words.text_of[last[:-1]])
    marks = words.vocabulary.str.contains(r"^[^\p{L}\p{N}]").to_numpy()[words.ids]
    is_plain = is_keyword & (np.bincount(words.text_of, marks, len(is_keyword)) == 0)
    stops = words.lengths.cumsum()
    first = np.concatenate([first, first[:-1][is_of], (stops - words.lengths)[is_plain]])
    last = np.concatenate([last, last[1:][is_of], stops[is_plain] - 1])
    is_short = (first <= last) & (last - first < LONGEST)
    return first[is_short], last[is_short]


def _occurrences(block: _Block, terms: pl.DataFrame) -> pl.DataFrame:
    """`publication, column, weight` for each run of words that spells a term."""
    runs = pl.concat(
        pl.LazyFrame(
            {
                "key": block.sums[length:] - block.sums[:-length],
                "text": block.text_of[length - 1 :],
                "first": block.text_of[: max(len(block.text_of) - length + 1, 0)],
            }
        )
        for length in range(1, LONGEST + 1)
    )
    found = runs.filter(pl.col("text") == pl.col("first")).join(terms.lazy(), "key")
    texts, columns = found.select("text", "column").collect()
    return block.texts[texts].select("publication", columns, "weight")
