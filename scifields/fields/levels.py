"""How many levels the hierarchy has, and how many fields each of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_ON_TOP = 20
BRANCHING = 4  # about so many fields share a parent
SMALLEST_SHARE = 0.2  # of a level's mean size
LEEWAY = 1.25  # in a number of fields that nobody asked for


class Level(NamedTuple):
    fields: int
    is_exact: bool = False
    # γ times the number of publications, which gives the same fields in a corpus that has grown.
    scale: float | None = None

    def smallest(self, publications: float) -> float:
        return max(2, SMALLEST_SHARE * publications / self.fields)

    def accepts(self, count: int) -> bool:
        """Too many are made exact by merging."""
        fewest = self.fields if self.is_exact else self.fields / LEEWAY
        return fewest <= count <= self.fields * LEEWAY


def levels_for(
    publications: int, counts: Sequence[int] | None = None, sizes: Sequence[int] | None = None
) -> list[Level]:
    """From the coarsest. By default the finest has about as many fields as CWTS would make."""
    if counts:
        wanted = list(counts)
    elif sizes:
        wanted = [round(publications / size) for size in sizes]
    else:
        top, finest = min(1.3 * publications**0.25, MOST_ON_TOP), 0.8 * publications**0.5
        depth = 1 + round(math.log(max(finest / top, 1), BRANCHING))
        wanted = np.geomspace(top, finest, depth).round().astype(int).tolist()
    possible = {max(1, min(count, publications // 2)) for count in wanted}
    return [Level(count, is_exact=bool(counts)) for count in sorted(possible)]


def levels_in(rows: NDArray[np.float64]) -> list[Level]:
    """From an array with a row of values for each."""
    return [Level(int(fields), bool(is_exact), scale) for fields, is_exact, scale in rows.tolist()]
