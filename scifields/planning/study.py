"""Decide the measures, the criterion and the resolutions that a corpus allows."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from scifields.corpus.funnel import Funnel, Needs
from scifields.errors import UserError
from scifields.planning.plan import Plan, shard_names
from scifields.relatedness.measures import KEYWORDS, MESH, measure_named

FEWEST_PUBLICATIONS, FEWEST_FOR_FIELDS = 100, 10
RESOLUTIONS = 11
REPEATS_IF_SMALL = 4


def plan_all(funnel: Funnel, measures: Sequence[str], **settings: Any) -> Plan:  # noqa: ANN401
    """The study's plan, which is empty if there can be none, and which parts are left out."""
    left_out = {}
    try:
        plan = make_plan(funnel, measures, **settings)
    except UserError as error:
        plan, left_out["study"] = Plan(0, Needs()._asdict(), {}, [], [], {}, []), str(error)
    if (count := _count_for_fields(funnel)) < FEWEST_FOR_FIELDS:
        left_out["fields"] = (
            f"The corpus is too small for fields: they need {FEWEST_FOR_FIELDS} publications with "
            f"a title, an abstract or a citation link, and it has {count}. Add such records."
        )
    return plan._replace(corpus=len(funnel.publications), left_out=left_out)


def _count_for_fields(funnel: Funnel) -> int:
    """The publications with text or a link, counted no further than is needed."""
    has_text = pl.any_horizontal(pl.col("title", "abstract").is_not_null())
    ids = funnel.corpus.filter(has_text).select("id").head(FEWEST_FOR_FIELDS).collect()
    if len(ids) < FEWEST_FOR_FIELDS:
        ends = pl.concat(funnel.citations.select(id=end) for end in ("citing", "cited"))
        linked = funnel.corpus.select("id").join(ends, "id", "semi")
        ids = pl.concat([ids, linked.collect(engine="streaming")])
    return ids.n_unique()


def make_plan(
    funnel: Funnel,
    measures: Sequence[str],
    criterion: str,
    resolutions: list[float] | str,
    max_granularity: float,
    shards: int = 1,
    repeats: int | str = "auto",
) -> Plan:
    needs, publications = _fullest_study(funnel, measures, criterion)
    unsupported = {name: reason for name in measures if (reason := _lack(name, needs))}
    if isinstance(resolutions, str):
        resolutions = fitting_resolutions(publications, max_granularity)
    studied = [name for name in [*measures, needs.criterion] if name not in unsupported]
    sweep_shards = shard_names(min(shards, len(resolutions)))
    plan = Plan(publications, needs._asdict(), unsupported, studied, resolutions, {}, sweep_shards)
    for name in studied:
        batch = name if plan.is_large or shards > 1 else measure_named(name).family
        plan.batches.setdefault(batch, []).append(name)
    if isinstance(repeats, str):
        repeats = 1 if plan.is_large else REPEATS_IF_SMALL
    return plan._replace(repeats=repeats)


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


def _fullest_study(funnel: Funnel, measures: Sequence[str], criterion: str) -> tuple[Needs, int]:
    """Ask for both text and links, unless too few publications have both."""
    candidates = (
        [MESH.name, KEYWORDS.name] if criterion == "auto" else [measure_named(criterion).name]
    )
    attempts = []
    for text, links in [(True, True), (True, False), (False, True)]:
        if all(_lack(name, Needs(text, links)) for name in measures):
            continue
        outcomes = [funnel.run(Needs(text, links, name)).counts for name in candidates]
        counts = [outcome["publications"][-1] for outcome in outcomes]
        attempts.append(outcomes[counts.index(max(counts))])
        # MeSH is the better criterion, and worth up to half of the publications.
        for name, count in zip(candidates, counts, strict=True):
            if count >= max(FEWEST_PUBLICATIONS, max(counts) / 2):
                return Needs(text, links, name), count
    steps = "; ".join(f"{count:,} {step}" for step, count in attempts[0].rows())
    raise UserError(
        f"The corpus is too small to study: it needs {FEWEST_PUBLICATIONS} publications, and has "
        f"{steps}. Add records with abstracts, references, and MeSH headings or author keywords, "
        "or widen study.years and study.types."
    )


def _lack(name: str, needs: Needs) -> str | None:
    measure = measure_named(name)
    few = f"fewer than {FEWEST_PUBLICATIONS} publications"
    if measure.needs_text and not needs.text:
        return f"{few} have a title and an abstract"
    if measure.needs_links and not needs.links:
        return f"{few} with an abstract cite each other"
    return None
