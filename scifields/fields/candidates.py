"""The terms that could label a field, where they occur, and how they are usually written."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.hashing import Hashes, hashes_of
from scifields.matrices import Matrix, from_entries
from scifields.parallel import even_blocks, threaded_map
from scifields.records.cleaning import folded
from scifields.terms.linear_tagger import tag
from scifields.terms.phrases import classes_of, joined, phrase_spans
from scifields.terms.singular import singular
from scifields.terms.words import Words, spanned, split_words

BLOCK_SIZE = 5_000
LONGEST = 4  # words
# How much it says of a publication's subject that a term stands there.
# The names of journals bring no terms of their own.
PLACES = {"title": 1, "keywords": 1, "abstract": 0.25, "journal": 0.4}
# Of a term's occurrences. One that is nearly always part of a longer phrase is no term.
FEWEST_ALONE = 0.12
KEYWORD_SHARE = 0.03  # from which a term counts as a keyword
ENGLISH, TELLING_LENGTH = ["the", "of", "and", "for", "with", "to", "from", "on"], 12  # words
BRITISH = {"ae": "e", "oe": "e", "our": "or", "isation": "ization", "ised": "ized", "ll": "l"}


class Candidates(NamedTuple):
    terms: pl.DataFrame  # text, is_keyword
    weights: Matrix  # by publication and term


class _Block(NamedTuple):
    sums: Hashes  # of the hashes of the words before each, so that a difference is a phrase's key
    text_of: NDArray[np.integer]
    texts: pl.DataFrame  # publication, place, weight
    phrases: pl.DataFrame  # key, text, and how often it stands: alone, in_prose, as_keyword
    words: pl.DataFrame  # word, and its count in abstracts


def find_candidates(texts: pl.DataFrame, threads: int = 1) -> Candidates:
    """Whole noun phrases and keywords, counted also where they stand within a longer phrase."""
    numbered = texts.with_row_index("publication")
    parts = [numbered[at.start : at.stop] for at in even_blocks(range(len(texts)), BLOCK_SIZE, 2)]
    blocks = list(threaded_map(_read, parts, threads))
    terms = _usual_spellings(blocks).with_row_index("column")
    keys = terms.select("key", "column")
    found = pl.concat(threaded_map(lambda block: _occurrences(block, keys), blocks, threads))
    is_journal, columns = (found["place"] == "journal").to_numpy(), found["column"].to_numpy()
    in_journals, occurrences = (
        np.bincount(columns[rows], minlength=len(terms)) for rows in (is_journal, ~is_journal)
    )
    # A journal's name backs up a term that authors use, and cannot outweigh them.
    backing = np.minimum(occurrences / in_journals.clip(1), 1)[columns]
    found = found.with_columns(pl.col("weight") * np.where(is_journal, backing, 1))
    is_term = terms["alone"] >= pl.Series(FEWEST_ALONE * occurrences)
    table = terms.select(
        "text", is_keyword=terms["as_keyword"] > pl.Series(1 + KEYWORD_SHARE * occurrences)
    )
    rows, places, weights = found.group_by("publication", "column").agg(pl.max("weight"))
    matrix = from_entries(rows, places, weights, (len(texts), len(terms)))
    return Candidates(table.filter(is_term), matrix[:, is_term.arg_true().to_numpy()])


def _usual_spellings(blocks: list[_Block]) -> pl.DataFrame:
    """A row for each phrase that occurs twice, as abstracts write it or else its words."""
    text, word = pl.col("text"), pl.element()
    # A subject reads better in the plural, and a hyphen helps a phrase to be found.
    bias = (1 + text.str.ends_with("s") / 2) / (1 + 2 * text.str.contains("-"))
    evidence = (30 * pl.col("in_prose") + 4 * pl.col("as_keyword") + pl.col("alone")) * bias
    words = pl.concat(block.words for block in blocks).group_by("word").sum().sort("count", "word")
    usual = words.group_by(lower=pl.col("word").str.to_lowercase()).last()
    cased = word.str.to_lowercase().replace_strict(usual["lower"], usual["word"], default=word)
    starts_name = cased.shift(-1).str.contains(r"^\p{Lu}\p{Ll}")  # as in "Early Dynastic"
    cased = pl.when(starts_name & word.str.contains(r"^\p{Lu}")).then(word).otherwise(cased)
    plain = text.str.split(" ").list.eval(cased).list.join(" ")
    return (
        pl.concat(block.phrases for block in blocks)
        .lazy()
        .filter(pl.sum("alone").over("key") > 1)
        .group_by("key", "text")
        .sum()
        .sort(evidence, text, descending=True)
        .group_by("key")
        .agg(pl.first("text", "in_prose"), pl.sum("alone", "as_keyword"))
        .with_columns(pl.when(in_prose=0).then(plain).otherwise(text).str.replace(" 's", "'s"))
        .sort("text", "key")
        .collect()
    )


def stems(term: pl.Expr) -> pl.Expr:
    """A list of its words. Case, hyphens, the plural and British spelling make no difference."""
    words = term.str.extract_all(r"[\p{L}\p{N}\p{M}]+|\+")
    return words.list.eval(folded(singular(pl.element(), True)).str.replace_many(BRITISH))


def _read(publications: pl.DataFrame) -> _Block:
    listed = publications.explode("keywords", empty_as_null=False, keep_nulls=False)
    texts = pl.concat(
        (listed if place == "keywords" else publications)
        .select(
            "publication",
            text=place,
            place=pl.lit(place, pl.Enum(list(PLACES))),
            weight=pl.lit(weight, pl.Float32),
        )
        .drop_nulls()
        for place, weight in PLACES.items()
    )
    words = split_words(texts["text"])
    sums: Hashes = np.append(np.uint64(0), _word_hashes(words.vocabulary)[words.ids].cumsum())
    is_abstract, is_keyword = ((texts["place"] == at).to_numpy() for at in ("abstract", "keywords"))
    first, last = _spans(words, is_abstract | (texts["place"] == "title").to_numpy(), is_keyword)
    # Titles, keywords and the first word of a sentence are capitalised whatever the word.
    opens = words.vocabulary.is_in([".", ":", "?", "!"]).to_numpy()[words.ids[first - 1]]
    opens |= words.text_of[first - 1] != words.text_of[first]
    spelt = words.ids[spanned(first, last + 1)]
    spelt[(last - first + 1).cumsum() - 1] += len(words.vocabulary)
    phrases = pl.DataFrame(
        {
            "key": sums[last + 1] - sums[first],
            "text": joined(pl.concat([words.vocabulary + " ", words.vocabulary + "\n"])[spelt]),
            "in_prose": is_abstract[words.text_of[first]] & ~opens,
            "as_keyword": is_keyword[words.text_of[first]],
        }
    )
    counted = phrases.group_by("key", "text").agg(pl.all().sum(), alone=pl.len())
    weights = texts.drop("text")
    used = words.vocabulary.alias("word")[words.ids[is_abstract[words.text_of]]].value_counts()
    return _Block(sums, words.text_of, weights, counted, used)


def _word_hashes(vocabulary: pl.Series) -> Hashes:
    """The sum over a word's parts, so that a hyphen is as good as a space. Marks have their own."""
    parts = vocabulary.to_frame().select(stems(pl.first())).to_series()
    ends = parts.list.len().clip(1).cum_sum().to_numpy()
    flat = parts.explode(empty_as_null=True).fill_null(".")
    return np.diff(np.append(np.uint64(0), hashes_of(flat).cumsum()[ends - 1]))


def _spans(words: Words, is_text: NDArray, is_keyword: NDArray) -> tuple[NDArray, NDArray]:
    """The first and last word of each noun phrase, two joined by "of" or "'s", and keyword."""
    # The tagger knows only English. In another language each word stands alone.
    is_foreign = is_text & _in_another_language(words)
    is_tagged = (is_text & ~is_foreign)[words.text_of]
    first, last = phrase_spans(classes_of(words, tag) * is_tagged, words.text_of)
    following = np.append(words.ids, 0)[last + 1]
    is_joined = words.vocabulary.is_in(["of", "'s"]).to_numpy()[following[:-1]]
    is_joined &= (first[1:] == last[:-1] + 2) & (np.diff(words.text_of[first]) == 0)
    is_whole = (words.vocabulary != "'").to_numpy()[following]  # "Hawai" is not
    marks = words.vocabulary.str.contains(r"^[^\p{L}\p{N}]").to_numpy()[words.ids]
    is_plain = is_keyword & (np.bincount(words.text_of, marks, len(is_keyword)) == 0)
    stops = words.lengths.cumsum()
    (single,) = np.nonzero(is_foreign[words.text_of] & ~marks)
    first = np.concatenate(
        [first[is_whole], first[:-1][is_joined], (stops - words.lengths)[is_plain], single]
    )
    last = np.concatenate([last[is_whole], last[1:][is_joined], stops[is_plain] - 1, single])
    is_short = (first <= last) & (last - first < LONGEST)
    return first[is_short], last[is_short]


def _in_another_language(words: Words) -> NDArray[np.bool_]:
    """For each text, whether it is long and has none of the commonest English words."""
    is_english = words.vocabulary.str.to_lowercase().is_in(ENGLISH).to_numpy()[words.ids]
    english = np.bincount(words.text_of[is_english], minlength=len(words.lengths))
    return (english == 0) & (words.lengths >= TELLING_LENGTH)


def _occurrences(block: _Block, terms: pl.DataFrame) -> pl.DataFrame:
    """`publication, place, weight, column` for each run of words that spells a term."""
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
    return block.texts[texts].with_columns(columns)
