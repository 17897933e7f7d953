"""How contenders are timed, and a row of the table."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

REPEATS = 3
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
        return (
            f"| {self.stage} | {self.input} | {self.ours.seconds:,.2f} | {peer} | "
            f"{self.theirs.seconds:,.2f} | {ratio:,.1f} | {self.agreement} |"
        )


def timed(work: Callable[[], Any], share: float = 1, repeats: int = REPEATS) -> Timing:
    """The median wall time. Of three runs, that leaves out the one that compiles or loads."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return Timing(median(seconds) / share, result, share)
