"""The built-in tagger: a linear model on the spelling of a word and its four neighbours.

No feature spans two words, so the scores that a word gives each place of the window are
added up once for each distinct word. Tagging is then five table look-ups.
"""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.terms.classes import CLASSES, Classes
from scifields.terms.words import Words

MODEL = Path(__file__).with_name("tagger.parquet")
REACH = 2
WINDOW = 2 * REACH + 1


def tag(words: Words) -> Classes:
    return tag_with(_shipped_model(), words)


def tag_with(model: pl.DataFrame, words: Words) -> Classes:
    """`model` has a `feature` column, then a weight for each place of the window and class."""
    spelling = features(words.vocabulary)
    # A feature that the model lacks gets an added row of zeros.
    weights = np.pad(model.drop("feature").to_numpy(order="c"), [(0, 1), (0, 0)])
    rows = (
        spelling.unpivot(value_name="feature")
        .join(model.select("feature").with_row_index(), "feature", "left", maintain_order="left")
        .get_column("index")
        .fill_null(len(model))
        .to_numpy()
    )
    by_word = sum(weights.take(some, axis=0) for some in rows.reshape(spelling.width, -1))
    by_place = np.hsplit(np.asarray(by_word), WINDOW)
    scores = sum(
        np.ascontiguousarray(table).take(ids, axis=0)
        for table, ids in zip(by_place, windows(words), strict=True)
    )
    return np.reshape(scores, (-1, len(CLASSES))).argmax(axis=1).astype(np.int8)


def features(vocabulary: pl.Series) -> pl.DataFrame:
    """A row of features for each word, and a last row for the edge of a text."""
    word, lower, shape = pl.col("word"), pl.col("lower"), pl.col("shape")
    outline = word
    for characters, mark in [(r"\p{Lu}+", "A"), (r"[\p{L}--\p{Lu}]+", "a"), (r"\p{N}+", "0")]:
        outline = outline.str.replace_all(characters, mark)
    templates = {
        "word": lower,
        "shape": shape,
        "shape+end": shape.str.head(2) + lower.str.tail(2),
        "part": lower.str.extract(r"[^-]*$", 0),
        "length": word.str.len_chars().clip(upper_bound=8).cast(pl.String) + shape.str.head(2),
        **{f"start{size}": lower.str.head(size) for size in (2, 4)},
        **{f"end{size}": lower.str.tail(size) for size in (1, 2, 3, 4, 5)},
    }
    return (
        pl.DataFrame({"word": pl.concat([vocabulary, pl.Series([""])])})
        .with_columns(
            lower=word.str.to_lowercase().str.replace_all("[0-9]", "0"), shape=outline.str.tail(5)
        )
        .select(**{name: pl.lit(f"{name}=") + value for name, value in templates.items()})
    )


def windows(words: Words) -> list[NDArray[np.integer]]:
    """For each place of the window, the word that stands there, or the edge of the text."""
    positions = np.arange(len(words.ids)) + REACH * words.text_of
    padded = np.full(len(words.ids) + REACH * (len(words.lengths) + 1), len(words.vocabulary))
    padded[positions + REACH] = words.ids
    return [padded[place:].take(positions) for place in range(WINDOW)]


@cache
def _shipped_model() -> pl.DataFrame:
    return pl.read_parquet(MODEL, glob=False)
