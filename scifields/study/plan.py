"""The plan: all that the workflow decides from the data."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scifields.errors import UserError
from scifields.relatedness.measures import CRITERION, measure_named

FEWEST_PUBLICATIONS = 100
# Below this, starting a job costs more than its work, so one job takes a family of measures.
LARGE_CORPUS = 20_000
RESOLUTIONS = 11


class Plan(NamedTuple):
    publications: int
    resolutions: list[float]
    batches: dict[str, list[str]]  # the measures that share a job

    @property
    def is_large(self) -> bool:
        return self.publications >= LARGE_CORPUS

    @property
    def batch_of(self) -> dict[str, str]:
        return {measure: batch for batch, some in self.batches.items() for measure in some}

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict(), indent=2))

    @classmethod
    def load(cls, path: Path | str) -> "Plan":
        return cls(**json.loads(Path(path).read_text()))


def make_plan(
    funnel: Sequence[tuple[str, int]],
    measures: Sequence[str],
    resolutions: list[float] | str,
    max_granularity: float,
) -> Plan:
    publications = funnel[-1][1]
    if publications < FEWEST_PUBLICATIONS:
        raise UserError(_too_small(funnel))
    if isinstance(resolutions, str):
        resolutions = fitting_resolutions(publications, max_granularity)
    plan = Plan(publications, resolutions, {})
    for name in [*measures, CRITERION.name]:
        plan.batches.setdefault(name if plan.is_large else measure_named(name).family, []).append(
            name
        )
    return plan


def fitting_resolutions(publications: int, max_granularity: float) -> list[float]:
    """From a few large clusters to just past `max_granularity`, evenly spaced on a log scale.

    Each publication brings an edge weight of 1, so a cluster of s that keeps a share f of its
    weight has density 2f/s, and holds together while that is above γ. A few large clusters keep
    about half; clusters of 20 keep about a third at most, even in a tightly knit corpus.
    """
    lowest, highest = 1 / publications, 0.75 * max_granularity
    ratio = max(highest / lowest, 10)
    grid = (highest / ratio ** (step / (RESOLUTIONS - 1)) for step in range(RESOLUTIONS))
    return sorted(float(f"{resolution:.2g}") for resolution in grid)


def _too_small(funnel: Sequence[tuple[str, int]]) -> str:
    problem = f"The corpus is too small to study: it needs {FEWEST_PUBLICATIONS} publications, and"
    for (_, before), (step, after) in pairwise(funnel):
        if after < FEWEST_PUBLICATIONS <= before:
            return (
                f"{problem} the step '{step}' leaves {after:,} of {before:,} "
                "(see study/funnel.csv). Add records that have references and MeSH headings, "
                "or widen study.years and study.types."
            )
    return f"{problem} the input has {funnel[0][1]}. Add more records."
