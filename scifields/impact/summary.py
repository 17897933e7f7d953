"""The impact in plain words."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from scifields.impact.comparison import LEAD
from scifields.results import bullets, listing

NAMED, LISTED = 3, 10
IN_CORPUS = "relative to this corpus"


def context_of(facts: Mapping[str, Any]) -> dict[str, str]:
    """What every table and figure has to say."""
    baselines = facts["baselines"]
    return {
        "reference": f"relative to the baselines in {baselines}" if baselines else IN_CORPUS,
        "citation_source": "; ".join(facts["sources"]),
        "counting": facts["counting"],
    }


def caption_of(facts: Mapping[str, Any]) -> str:
    context = context_of(facts)
    first, last = facts["years"]
    return (
        f"Scores are {context['reference']}: {facts['scored']:,} publications of "
        f"{first}{f'–{last}' * (last > first)}. Fields: {facts['fields']}. "
        f"Citation source: {context['citation_source']}. Counting: {context['counting']}."
    )


def findings(ranking: pl.DataFrame, few: Mapping[str, list[str]], is_ranked: bool) -> Iterator[str]:
    for kind, names in few.items():
        if len(names) == 1:
            yield (
                f"{names[0]} is on 90% or more of this corpus, and so gets no score. To judge it, "
                "use baselines from a larger corpus (impact.baselines)."
            )
        else:
            yield (
                f"By {kind}, {listing(names)} make up nearly all of this corpus, so they are "
                "compared only with each other."
            )
    for (kind,), units in ranking.group_by("unit_type", maintain_order=True):
        above, below = (units.filter(verdict=verdict) for verdict in ("above", "below"))
        surest = above.sort("lower", descending=True, maintain_order=True).head(NAMED)
        named = [f"{unit} ({value:.1%})" for unit, value in surest.select("unit", LEAD).rows()]
        clearest = f" The clearest: {listing(named)}." if named else ""
        yield (
            f"By {kind}, {len(above):,} of {len(units):,} have clearly more than the expected 10% "
            f"of their publications among the most cited tenth, and {len(below):,} clearly less."
        ) + clearest
    if not is_ranked:
        yield "No unit is ranked: that needs the bootstrap among impact.methods."
    elif ranking.is_empty() and not few:
        yield "No unit is ranked: none was found, or none has enough publications."


def cautions(facts: Mapping[str, Any], ranking: pl.DataFrame) -> Iterator[str]:
    if facts["excluded"]:
        yield f"Not scored: {facts['excluded']}."
    yield (
        f"Citations are taken to be complete up to {facts['complete']}. "
        "If that is wrong, set impact.exported to the year of the export."
    )
    if facts["median_set"] is not None:
        yield (
            f"The median publication has a reference set of {facts['median_set']:,.0f}, and "
            f"{facts['in_small_sets']:.0%} have one under 10. "
            "Small sets pull scores to the average."
        )
    for kind, share in facts["without_unit"].items():
        if share >= 0.005:
            yield f"{share:.0%} of the scored publications have no {kind}."
    dominated = ranking.drop_nulls("dominated_by").sort(
        "full_count", descending=True, maintain_order=True
    )
    if len(dominated):
        named = [
            f"{unit} ({id_})"
            for unit, id_ in dominated.select("unit", "dominated_by")[:NAMED].rows()
        ]
        more = [f"{len(dominated) - NAMED:,} more in impact/ranking.csv"] * (len(dominated) > NAMED)
        yield f"One publication dominates the MNCS of {listing(named + more)}."
    yield (
        "Compare units by the bootstrap's intervals. The jackknife's stability intervals are "
        "narrower, and show only how much a value depends on some of its publications."
    )


def largest(ranking: pl.DataFrame, count: int) -> pl.DataFrame:
    """Of each type, in the order of the ranking."""
    return ranking.filter(
        pl.col("publications").rank("ordinal", descending=True).over("unit_type") <= count
    )


def summarise(ranking: pl.DataFrame, caption: str, notes: list[str]) -> str:
    paragraphs = []
    for (kind,), units in largest(ranking, LISTED).group_by("unit_type", maintain_order=True):
        lines = [
            f"Impact of the largest, by {kind}",
            "publications  PP(top 10%)    95% interval   MNCS",
        ]
        for row in units.iter_rows(named=True):
            interval = f"{row['lower']:.1%} to {row['upper']:.1%}"
            lines.append(
                f"{row['publications']:>12,.0f}{row[LEAD]:>13.1%}{interval:>16}"
                f"{row['mncs']:>7.2f}  {row['unit']}"
            )
        paragraphs.append("\n".join(lines))
    return "\n\n".join([*paragraphs, bullets([caption, *notes])]) + "\n"
