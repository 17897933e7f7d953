"""Find the best of a row of a product by bounding all of it, and scoring only what can enter.

A few common features hold most postings. Their ceilings are dense rows of bytes, which the
processor adds up many at a time. Every rounding is upwards, so no document that belongs in the
result is passed over.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, entries_of, kernel, prefetch, step
from scifields.matrices import Rows
from scifields.relatedness.ceilings import LEVEL_BITS, LEVELS, Ceilings
from scifields.relatedness.ranking import Keys, key_of, offer, value_of
from scifields.relatedness.summing import any_above, dot, fetch_row

Bounds = NDArray[np.uint16]

HIGHEST = 2**16 - 1  # bound
MOST_COMMON = 512  # so many features of one row fit a bound, with as much room for their weights
TILE = 2**13  # groups; their bounds stay in the processor's fastest cache
STRETCH, SHORT_STRETCH = 1024, 128
SLOTS = 2**12
SLACK = 0.999  # for the rounding of sums in 32 bits


class Plan(NamedTuple):
    """A block of rows, laid out so that a tile needs no look-up in the large tables."""

    units: NDArray[np.float64]  # of each row's bounds
    common: Rows  # places of dense rows, and their weights in that unit
    rare: Rows  # each feature's next place in the sparse ceilings, and its weight
    ends: NDArray[np.uint32]  # of those features


@kernel
def prune_rows(
    queries: Rows,
    rows: NDArray,
    documents: Rows,
    ceilings: Ceilings,
    first_row: int,
    allowances: NDArray[np.int64],
    best: Keys,
) -> None:
    """Fill `best` for these `rows`, where it starts as keys just below their k-th.

    Gives up on a row that would score more documents than its allowance, which it leaves negative.
    """
    plan, count = _plan(queries, rows, ceilings, allowances, best), ceilings.dense.shape[1]
    tile, slots = np.empty(TILE, np.uint16), np.zeros(SLOTS, np.float32)
    groups = np.empty(TILE, np.uint32)
    # Tile by tile, so that all rows use its ceilings while they are in the cache.
    for first in range(0, count, TILE):
        bounds = tile[: min(TILE, count - first)]
        for at, row in enumerate(rows):
            if allowances[at] < 0:
                continue
            for entry in entries_of(plan.rare, at):
                for line in range(3):
                    prefetch(ceilings.sparse, plan.rare.columns[entry] + 16 * line)
            _bound_common(plan.common, at, ceilings.dense, first, bounds)
            _bound_rare(plan, at, ceilings.sparse, first, bounds)
            floor = np.uint16(min(value_of(best[row, -1]) * SLACK / plan.units[at], HIGHEST - 1))
            found = _groups_above(bounds, floor, first, groups)
            allowances[at] -= found * ceilings.group_size
            if found and allowances[at] >= 0:
                own = first_row + row
                _score(
                    queries,
                    row,
                    documents,
                    groups[:found],
                    ceilings.group_size,
                    own,
                    slots,
                    best[row],
                )


@kernel
def _plan(
    queries: Rows, rows: NDArray, ceilings: Ceilings, allowances: NDArray, best: Keys
) -> Plan:
    common, rare = _like(queries, len(rows)), _like(queries, len(rows))
    units, ends, commons, rares = np.empty(len(rows)), np.empty_like(queries.columns), 0, 0
    for at, row in enumerate(rows):
        for entry in entries_of(queries, row):
            feature = queries.columns[entry]
            place, weight = (
                ceilings.places[feature],
                queries.values[entry] * ceilings.units[feature],
            )
            if place >= 0:
                common.columns[commons], common.values[commons] = place, weight
                commons += 1
            else:
                rare.columns[rares], ends[rares] = ceilings.starts[feature : feature + 2]
                rare.values[rares] = weight
                rares += 1
        common.starts[at + 1], rare.starts[at + 1] = commons, rares
        weights, floor = common.values[common.starts[at] : commons], value_of(best[row, -1])
        if len(weights) > MOST_COMMON or floor == 0:
            allowances[at] = -1
            continue
        # Rounded up, the weights of the common features still cannot overflow a bound.
        room = HIGHEST // LEVELS - len(weights) - 1
        units[at] = max(weights.sum() / room, 2 * floor / HIGHEST)
        for some in (weights, rare.values[rare.starts[at] : rares]):
            some[:] = np.minimum(np.ceil(some / units[at]), HIGHEST)
    return Plan(units, common, rare, ends)


@step
def _like(matrix: Rows, rows: int) -> Rows:
    return Rows(
        np.zeros(rows + 1, np.uint32), np.empty_like(matrix.columns), np.empty_like(matrix.values)
    )


@step
def _bound_common(common: Rows, at: int, dense: NDArray, first: int, bounds: Bounds) -> None:
    """Four rows at a time, and narrowed at each step, or the compiler would work in 64 bits."""
    bounds[:] = 0
    end, short = np.int64(common.starts[at + 1]), np.uint16
    for entry in range(np.int64(common.starts[at]), end, 4):
        a, u = _dense_row(common, entry, end, dense, first)
        b, v = _dense_row(common, entry + 1, end, dense, first)
        c, w = _dense_row(common, entry + 2, end, dense, first)
        d, x = _dense_row(common, entry + 3, end, dense, first)
        for group in range(len(bounds)):
            pair = short(short(u * a[group]) + short(v * b[group]))
            other_pair = short(short(w * c[group]) + short(x * d[group]))
            bounds[group] += short(pair + other_pair)


@step
def _dense_row(
    common: Rows, entry: int, end: Integer, dense: NDArray, first: int
) -> tuple[NDArray[np.uint8], np.uint16]:
    """Levels and their weight. Past the end it is the last row again, with no weight."""
    place = min(entry, end - 1)
    return dense[common.columns[place], first:], np.uint16(common.values[place] * (entry < end))


@step
def _bound_rare(
    plan: Plan, at: int, sparse: NDArray[np.uint32], first: int, bounds: Bounds
) -> None:
    beyond = np.uint32(first + len(bounds) << LEVEL_BITS)
    for entry in entries_of(plan.rare, at):
        place, end = np.uint64(plan.rare.columns[entry]), plan.ends[entry]
        weight = np.int64(plan.rare.values[entry])
        while place < end and sparse[place] < beyond:
            group, level = (sparse[place] >> LEVEL_BITS) % np.uint32(TILE), sparse[place] & LEVELS
            bounds[np.uint64(group)] = min(bounds[np.uint64(group)] + weight * level, HIGHEST)
            place += np.uint64(1)
        plan.rare.columns[entry] = place


@step
def _groups_above(bounds: Bounds, floor: np.uint16, first: int, groups: NDArray[np.uint32]) -> int:
    found = 0
    for start in range(0, len(bounds), STRETCH):
        stop = min(start + STRETCH, len(bounds))
        if not any_above(bounds, start, stop, floor):
            continue
        for near in range(start, stop, SHORT_STRETCH):
            end = min(near + SHORT_STRETCH, stop)
            if not any_above(bounds, near, end, floor):
                continue
            for group in range(np.uint64(near), np.uint64(end)):
                groups[np.uint64(found)] = first + np.int64(group)
                found += bounds[group] > floor
    return found


@step
def _score(
    queries: Rows,
    row: int,
    documents: Rows,
    groups: NDArray[np.uint32],
    size: int,
    own: int,
    slots: NDArray[np.float32],
    best: Keys,
) -> None:
    """Offer the documents of these groups. A quick sum over hashed features rules out most."""
    count = len(documents.starts) - 1
    for group in groups:
        prefetch(documents.starts, group * size)
    for entry in entries_of(queries, row):
        slots[queries.columns[entry] % SLOTS] += queries.values[entry]
    for group in groups:
        for document in range(group * size, min((group + 1) * size, count)):
            fetch_row(documents, document)
    for group in groups:
        for document in range(group * size, min((group + 1) * size, count)):
            if _at_most(slots, documents, document) >= value_of(best[-1]) and document != own:
                offer(key_of(dot(queries, row, documents, document), document, own, count), best)
    for entry in entries_of(queries, row):
        slots[queries.columns[entry] % SLOTS] = 0


@step
def _at_most(slots: NDArray[np.float32], documents: Rows, document: int) -> np.float32:
    total = np.float32(0)
    for entry in entries_of(documents, document):
        total += slots[documents.columns[entry] % np.uint32(SLOTS)] * documents.values[entry]
    return total
