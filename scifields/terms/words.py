"""Split text into words, keeping hyphenated words and chemical names whole."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

_LETTERS = r"[\p{L}\p{N}\p{M}]+"
_LOCANTS = r"(?:[0-9]+|[NOS])'*(?:[,.](?:[0-9]+|[NOS])'*)+"  # 1,25 and N,N' but also 0.05
_ATOM = rf"(?:{_LOCANTS}(?:{_LETTERS})?|{_LETTERS})"
_BRACKET = r"(?:\((?:[^\s()]|\([^\s()]+\))+\)|\[[^\s\[\]]+\])"
_JOINT = rf"(?:(?:'+|\++)?-|\+/|-?{_BRACKET}[-/]?)"  # 5'-end, Na+/K+-ATPase, benzo[a]pyrene
_CHARGE = r"(?:\++|\((?:[0-9]?[+-]|[IV]{1,3}|[0-9])\))"  # CD4+, Ca(2+), Fe(III)
WORD = "|".join(
    [
        rf"[Pp]oly{_BRACKET}(?:-?{_ATOM})*",
        r"(?:\p{L}\.){2,}",  # e.g. and U.S.
        rf"(?:{_BRACKET}-|\[[0-9][^\s\[\]]*\])?{_ATOM}(?:{_JOINT}{_ATOM})*{_CHARGE}?",
        r"'s(?-u:\b)",
        r"\S",
    ]
)
PLAIN_MARKS = {
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("®™\u00ad\u200b", ""),
}


Integers = NDArray[np.integer]


@dataclass
class Words:
    """The words of many texts in one sequence. Each distinct word is spelt out only once."""

    vocabulary: pl.Series
    ids: Integers
    lengths: Integers  # of the texts

    @classmethod
    def of(cls, texts: pl.Series) -> Words:
        """`texts` has a list of words for each text."""
        sequence = texts.explode(empty_as_null=False)
        vocabulary = sequence.unique()
        ids = sequence.cast(pl.Enum(vocabulary)).to_physical().cast(pl.Int32)
        return cls(vocabulary, ids.to_numpy(), texts.list.len().cast(pl.Int64).to_numpy())

    @cached_property
    def text_of(self) -> Integers:
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    @property
    def texts(self) -> pl.Series:
        """The list of words of each text."""
        spelt = self.vocabulary.gather(self.ids)
        spans = zip(self.lengths.cumsum() - self.lengths, self.lengths, strict=True)
        return pl.Series([spelt.slice(*span) for span in spans], dtype=pl.List(pl.String))


def spanned(starts: Integers, stops: Integers) -> Integers:
    """The numbers of these ranges, one range after the other."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(stops - lengths.cumsum(), lengths)


def split_words(texts: pl.Series) -> Words:
    # A phrase does not run on into the next paragraph.
    text = texts.fill_null("").str.replace_all(r"[.]?[ \r]*\n\s*\n", " . ")
    # Old records are all in capitals, where every word would pass for an acronym.
    capitals = np.flatnonzero(~text.str.contains(r"\p{Ll}"))
    shouted = capitals[text[capitals].str.contains(r"\p{Lu}{5}.*\s|\s.*\p{Lu}{5}").to_numpy()]
    text = text.scatter(shouted, text[shouted].str.to_lowercase())
    # No word holds a space, so the costly steps need see each spaced chunk only once.
    chunks = Words.of(text.str.split(" "))
    plain = chunks.vocabulary.str.replace_many(PLAIN_MARKS).str.normalize("NFKC")
    words = Words.of(plain.str.extract_all(WORD))
    lengths, stops = words.lengths[chunks.ids], words.lengths.cumsum()[chunks.ids]
    before = np.append(0, lengths.cumsum())[np.append(0, chunks.lengths.cumsum())]
    return Words(words.vocabulary, words.ids[spanned(stops - lengths, stops)], np.diff(before))
