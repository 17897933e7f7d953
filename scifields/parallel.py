"""Threads for work that releases the GIL: the kernels, lxml and Polars."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait


def available_cores() -> int:
    """The cores that this process may use, which on a cluster is fewer than the node has."""
    return os.process_cpu_count() or 1


def threaded_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map` on threads. It reads only a few items ahead, to bound memory."""
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(function, items, buffersize=2 * threads)


def last_of_each[Result](runs: Sequence[Iterator[Result]], threads: int) -> list[Result]:
    """Exhaust the runs on threads. They take turns step by step, so that no thread ends idle."""
    results: dict[int, Result] = {}
    with ThreadPoolExecutor(threads) as pool:
        steps = {pool.submit(next, run, None): at for at, run in enumerate(runs)}
        while steps:
            for step in wait(steps, return_when=FIRST_COMPLETED).done:
                at, result = steps.pop(step), step.result()
                if result is not None:
                    results[at], steps[pool.submit(next, runs[at], None)] = result, at
    return [results[at] for at in range(len(runs))]


def blocks(span: range, size: int) -> list[range]:
    """Cut a range into consecutive pieces of at most `size`."""
    return [span[start : start + size] for start in range(0, len(span), size)]


def even_blocks(span: range, size: int, threads: int) -> list[range]:
    """Like `blocks`, but equal and as many for each thread, so that none ends idle."""
    rounds = math.ceil(len(span) / (size * threads))
    return blocks(span, math.ceil(len(span) / (rounds * threads))) if span else []


def share_of(count: int, shard: int, shards: int) -> range:
    """The consecutive part of `count` items that falls to one of several jobs."""
    return range(count * shard // shards, count * (shard + 1) // shards)
