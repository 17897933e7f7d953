"""Split text into words, keeping hyphenated words and chemical names whole."""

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


class Words:
    """The words of many texts in one sequence. Each distinct word is spelt out only once."""

    def __init__(self, texts: pl.Series) -> None:
        """`texts` has a list of words for each text."""
        sequence = texts.explode(empty_as_null=False)
        self.vocabulary = sequence.unique()
        self.ids: NDArray[np.integer] = (
            sequence.cast(pl.Enum(self.vocabulary)).to_physical().cast(pl.Int32).to_numpy()
        )
        self.lengths: NDArray[np.integer] = texts.list.len().cast(pl.Int64).to_numpy()
        self.text_of = np.repeat(np.arange(len(texts), dtype=np.int32), self.lengths)
        self.texts = texts


def split_words(texts: pl.Series) -> Words:
    text = pl.first().fill_null("").str.replace_many(PLAIN_MARKS).str.normalize("NFKC")
    # A phrase does not run on into the next paragraph.
    text = text.str.replace_all(r"[.]?[ \r]*\n\s*\n", " . ")
    # Old records are all in capitals, where every word would pass for an acronym.
    shouted = ~text.str.contains(r"\p{Ll}") & text.str.contains(r"\p{Lu}{5}.* | .*\p{Lu}{5}")
    text = pl.when(shouted).then(text.str.to_lowercase()).otherwise(text)
    return Words(texts.to_frame().select(text.str.extract_all(WORD)).to_series())
