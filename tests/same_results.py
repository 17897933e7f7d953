"""Check that two results folders hold the same results: python same_results.py ONE OTHER."""

import sys
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

PATTERNS = [
    "corpus/*.parquet",
    "study/*.*",
    "study/clusters/*",
    "figures/*",
    "fields/*",
    "impact/*",
]


def assert_same_results(one, other, same_libraries=True):
    """Other versions of the libraries draw other pixels, and may round a last digit otherwise."""
    names = [
        {file.relative_to(folder) for pattern in PATTERNS for file in folder.glob(pattern)}
        for folder in (one, other)
    ]
    assert names[0] == names[1]
    assert Path("study/ranking.csv") in names[0]
    for name in sorted(names[0]):
        if name.suffix == ".parquet":
            assert_frame_equal(*(pl.read_parquet(at / name, glob=False) for at in (one, other)))
        elif same_libraries:
            assert (one / name).read_bytes() == (other / name).read_bytes(), name
        elif name.suffix == ".csv":
            assert_frame_equal(*(pl.read_csv(at / name, glob=False) for at in (one, other)))


if __name__ == "__main__":
    assert_same_results(*map(Path, sys.argv[1:]))
