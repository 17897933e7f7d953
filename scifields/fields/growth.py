"""Which years are complete, and how fields have grown in the last of them."""

from typing import NamedTuple

import polars as pl

LONGEST_WINDOW = 5  # years
FEWEST_BEFORE = 10  # publications, below which a rate of growth is noise
AHEAD_OF_PRINT = 0.2  # a last year with less than this share of the one before has hardly begun


class Years(NamedTuple):
    first: int
    last: int
    last_complete: int

    @classmethod
    def of(cls, publications: pl.DataFrame) -> Years | None:
        counts = dict(publications["year"].drop_nulls().value_counts().rows())
        return cls.counted(counts, publications["exported"].dt.year().max())

    @classmethod
    def counted(cls, counts: dict[int, int], exported: object = None) -> Years | None:
        """Without a year of export, nothing shows that the last year is over."""
        if not counts:
            return None
        last = max(counts)
        if isinstance(exported, int):
            return cls(min(counts), last, min(last, exported - 1))
        has_hardly_begun = counts[last] < AHEAD_OF_PRINT * counts.get(last - 1, 0)
        return cls(min(counts), last, last - 1 - has_hardly_begun)

    @property
    def windows(self) -> tuple[range, range] | None:
        """The last complete years, and as many before them."""
        length = min(LONGEST_WINDOW, (self.last_complete - self.first + 1) // 2)
        middle = self.last_complete + 1 - length
        before, recent = range(middle - length, middle), range(middle, middle + length)
        return (before, recent) if length > 0 else None


def growth(years: Years | None) -> pl.Expr:
    """Over a field's publications: those of the recent window over those before, less 1."""
    if not (years and years.windows):
        return pl.lit(None, pl.Float64)
    before, recent = (pl.col("year").is_between(w[0], w[-1]).sum() for w in years.windows)
    return pl.when(before >= FEWEST_BEFORE).then((recent / before - 1).round(3))


def period(window: range) -> str:
    return f"{window[0]}–{window[-1]}" if len(window) > 1 else str(window[0])
