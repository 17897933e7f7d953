"""The words of titles and abstracts, and the pairs of adjacent words, as hashed features.

With hashes, blocks and shards need no common vocabulary.
"""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields import matrices
from scifields.hashing import MULTIPLIER, Hashes, hashes_of
from scifields.matrices import Matrix, from_entries
from scifields.terms.singular import singular
from scifields.terms.words import Words

TITLE_WEIGHT = 5
FEATURES = 2**31 - 1
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"  # each of these characters counts as a word
TOKEN = rf"{UNSPACED}|[\p{{L}}\p{{N}}\p{{M}}--{UNSPACED}]+|[.,;:()]"  # no pair spans these marks
STOP_WORDS = """a after also among an and are as at based be been before being between both but by
    can during each for from had has have in into is it its may more most no not of on or other our
    such than that the their then there these they this those to use used using was we were which
    who with"""


def write_word_counts(texts: pl.DataFrame, folder: Path) -> None:
    """`texts` has `publication, title, abstract`."""
    for kind, counts in count_words(texts["title"], texts["abstract"]).items():
        matrices.save(counts, folder / kind)
    np.save(folder / "publications.npy", texts["publication"].to_numpy())


def count_words(titles: pl.Series, abstracts: pl.Series) -> dict[str, Matrix]:
    """The counts of `words` and of `pairs`, with a row for each publication."""
    texts = pl.concat([titles, abstracts]).fill_null("").str.normalize("NFKC").str.to_lowercase()
    words = Words.of(texts.str.extract_all(TOKEN))
    word = pl.first()
    forms, is_content = words.vocabulary.to_frame().select(
        form=singular(word, tagged_plural=True),
        is_content=word.str.contains(r"\p{L}") & ~word.is_in(STOP_WORDS.split()),
    )
    hashes, is_kept = hashes_of(forms)[words.ids], is_content.to_numpy()[words.ids]
    singles = np.flatnonzero(is_kept)
    firsts = np.flatnonzero(is_kept[:-1] & is_kept[1:] & (np.diff(words.text_of) == 0))

    def counted(places: NDArray[np.intp], features: Hashes) -> Matrix:
        is_abstract, rows = np.divmod(words.text_of[places], max(len(titles), 1))
        weights = np.where(is_abstract, 1, TITLE_WEIGHT)
        return from_entries(rows, features % FEATURES, weights, (len(titles), FEATURES))

    return {
        "words": counted(singles, hashes[singles]),
        "pairs": counted(firsts, hashes[firsts] * MULTIPLIER + hashes[firsts + 1]),
    }
