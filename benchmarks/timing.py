"""How contenders are timed, and a row of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import Any, NamedTuple

import psutil

from scifields.layout import PIPELINE

REPEATS = 3
SAMPLED_EVERY = 0.05  # seconds
HEADER = (
    "| stage | input | scifields (s) | peer | peer (s) | ratio | agreement |\n"
    "|---|---|--:|---|--:|--:|---|"
)


class Timing(NamedTuple):
    seconds: float
    result: Any
    share: float = 1  # of the input that was timed; the seconds are scaled up from it


class Row(NamedTuple):
    stage: str
    input: str
    ours: Timing
    peer: str
    theirs: Timing
    agreement: str

    def __str__(self) -> str:
        share = self.theirs.share
        peer = self.peer + (f", scaled from {share:.2%} of the work" if share < 1 else "")
        ratio = self.theirs.seconds / self.ours.seconds
        own, other = (
            f"{run.seconds:,.{2 + (run.seconds < 1)}f}" for run in (self.ours, self.theirs)
        )
        cells = self.stage, self.input, own, peer, other, f"{ratio:,.{1 + (ratio < 3)}f}"
        return f"| {' | '.join(cells)} | {self.agreement} |"


def timed(work: Callable[[], Any], share: float = 1, repeats: int = REPEATS) -> Timing:
    timing = timed_with_seeds(lambda seed: work(), repeats)
    return Timing(timing.seconds / share, timing.result[-1], share)


def timed_with_seeds(work: Callable[[int], Any], repeats: int = REPEATS) -> Timing:
    """The median wall time, and all results. Of three runs, it leaves out the one that compiles."""
    seconds, results = [], []
    for seed in range(repeats):
        start = time.perf_counter()
        results.append(work(seed))
        seconds.append(time.perf_counter() - start)
    return Timing(median(seconds), results)


def run_module(module: str, *arguments: object) -> None:
    """As a command, on two cores."""
    subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        env={**os.environ, "POLARS_MAX_THREADS": "2", "PYTHONPATH": str(PIPELINE)},
        check=True,
        capture_output=True,
    )


def cost_of_module(module: str, *arguments: object) -> dict[str, float]:
    """The wall time, and the most MiB that all its processes were seen to hold at once."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(SAMPLED_EVERY)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    return {"s": time.perf_counter() - start, "max_rss": peak / 2**20}
