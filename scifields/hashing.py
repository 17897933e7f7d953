"""Hashes of texts that stay the same. That of Polars changes with its version."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hashes_of(words: pl.Series) -> Hashes:
    """A polynomial in each word's bytes."""
    lengths = words.str.len_bytes().to_numpy().astype(int)
    letters = np.frombuffer(words.str.join().item().encode(), np.uint8)
    starts = lengths.cumsum() - lengths
    powers = np.full(lengths.max(initial=0), MULTIPLIER).cumprod()
    sums = np.add.reduceat(
        letters * powers[np.arange(len(letters)) - starts.repeat(lengths)], starts
    )
    return (sums ^ (sums >> np.uint64(29))) * MULTIPLIER
