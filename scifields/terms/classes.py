"""The four classes of word that noun phrases need, and how treebank tags map to them."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.terms.words import Words

OTHER, ADJECTIVE, NOUN, PLURAL = CLASSES = range(4)
PENN_CLASSES = {
    **dict.fromkeys(["JJ", "JJR", "JJS"], ADJECTIVE),
    **dict.fromkeys(["NN", "NNP"], NOUN),
    **dict.fromkeys(["NNS", "NNPS"], PLURAL),
}

Classes = NDArray[np.int8]
Tagger = Callable[[Words], Classes]


def classes_of_tags(tags: pl.Series) -> Classes:
    return tags.replace_strict(PENN_CLASSES, default=OTHER, return_dtype=pl.Int8).to_numpy()


def classes_from_tokens(words: Words, tokens: pl.Series, tags: pl.Series) -> Classes:
    """Class each word from the Penn tags of treebank tokens that spell the same characters.

    Treebanks split at hyphens. A word takes the class of its last token ("long-term"). Failing
    that, one that ends in a participle is an adjective ("virus-induced"), and one that ends
    in a number or a particle is a noun ("IL-2", "follow-up").
    """
    spelt = words.vocabulary.gather(words.ids)
    word_ends = spelt.str.len_chars().to_numpy().cumsum()
    last = np.searchsorted(tokens.str.len_chars().to_numpy().cumsum(), word_ends)
    table = pl.DataFrame(
        {"word": spelt, "tag": tags.gather(last), "last": classes_of_tags(tags)[last]}
    )
    word, tag = pl.col("word"), pl.col("tag")
    is_compound = word.str.contains(r"\p{L}.*[-+)\]]|-.*\p{L}")
    class_ = (
        pl.when((pl.col("last") != OTHER) | ~is_compound)
        .then("last")
        .when(tag.is_in(["VBN", "VBG", "VBD"]))
        .then(ADJECTIVE)
        .when(~tag.str.starts_with("V") & ~word.str.ends_with("ly"))
        .then(NOUN)
        .otherwise(OTHER)
    )
    return table.select(class_.cast(pl.Int8)).to_series().to_numpy()
