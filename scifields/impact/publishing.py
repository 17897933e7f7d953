"""Write the folder of impact, in its two steps: the scores, and the indicators."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from scifields.impact import comparison, summary
from scifields.impact.eligibility import tally
from scifields.impact.indicators import ALL_YEARS, UNIT, Settings, blocks_of, indicators
from scifields.impact.population import Scored, scores_by_publication
from scifields.impact.scores import SET, Population, score_columns
from scifields.results import write_csv

SMALL_SET = 10
SHOWN, TRENDS = 30, 4  # units of each type in the ranking's figure, and in that of the years
DIGITS = 12  # significant ones, so that the order in which threads add makes no difference
ONLY_EACH_OTHER = (
    "a few units make up nearly all of this corpus, and are compared only with each other"
)


class ScoreFiles(NamedTuple):
    scores: Path
    excluded: Path
    baselines: Path
    scored: Path  # a folder for the next steps


class IndicatorFiles(NamedTuple):
    indicators: Path
    ranking: Path
    fields_by_unit: Path
    weights: Path
    summary: Path
    findings: Path  # a folder for the figures and the report


def write_scores(
    scored: Scored,
    publications: pl.DataFrame,
    tops: list[float],
    facts: dict[str, Any],
    files: ScoreFiles,
) -> None:
    scores = scores_by_publication(scored.rows, tops)
    sizes = scored.baselines["publications"].gather(scored.rows["set"]).cast(pl.Float64)
    facts = facts | {
        "scored": len(scores),
        "years": [scores["year"].min(), scores["year"].max()],
        "sources": scores["source"].unique().sort().to_list(),
        "complete": publications["complete"].max(),
        "excluded": tally(scored.excluded["reason"]),
        "median_set": sizes.median(),
        "in_small_sets": (sizes < SMALL_SET).mean(),
    }
    reference = pl.lit(summary.context_of(facts | {"counting": ""})["reference"]).alias("reference")
    _write(
        scores.drop("publication").with_columns(reference).rename({"source": "citation_source"}),
        files.scores,
    )
    _write(scored.excluded, files.excluded)
    _write(scored.baselines.with_columns(reference), files.baselines)
    files.scored.mkdir()
    scores.select("id", "year", *score_columns(tops)).write_parquet(files.scored / "scores.parquet")
    scored.rows.drop("id", *SET[1:]).write_parquet(files.scored / "rows.parquet")
    (files.scored / "facts.json").write_text(json.dumps(facts))


def write_indicators(
    scored: Path, units: Path, wishes: Mapping[str, Any], files: IndicatorFiles, threads: int = 1
) -> None:
    """`wishes` are the settings of the intervals, with `counting`."""

    def read(path: Path) -> pl.DataFrame:
        return pl.read_parquet(path, glob=False)

    facts = json.loads((scored / "facts.json").read_text()) | wishes
    scores, weights = read(scored / "scores.parquet"), read(units / "weights.parquet")
    rows = pl.scan_parquet(scored / "rows.parquet", glob=False)
    context = {name: pl.lit(text) for name, text in summary.context_of(facts).items()}
    _write(
        weights.lazy().drop("publication").with_columns(counting=context["counting"]), files.weights
    )
    without_unit = weights.group_by("unit_type").agg(
        1 - pl.col("publication").filter(pl.col("unit").is_not_null()).n_unique() / len(scores)
    )
    weights = weights.drop("id").drop_nulls("unit")
    settings = Settings(
        **{name: wishes[name] for name in ("tops", "methods", "replicates", "minimum", "seed")},
        share=0.0 if wishes["share"] == "one" else wishes["share"],
        blocks=blocks_of(scores["year"], wishes["blocks"]),
        is_relative=not facts["baselines"],
    )
    few = comparison.few_that_cover_all(weights, len(scores)) if settings.is_relative else {}
    weights = weights.join(read(units / "chosen.parquet"), UNIT, "semi")
    population = Population.of(rows.collect()) if "full-bootstrap" in settings.methods else None
    note = pl.when(pl.col("unit_type").is_in(list(few))).then(pl.lit(ONLY_EACH_OTHER))

    def publish(table: pl.DataFrame, path: Path) -> None:
        _write(table.lazy().with_columns(**context, note=note), path)

    table = indicators(scores, weights, population, settings, threads)
    publish(table, files.indicators)
    trends, overall = _trends(table), table.filter(period=ALL_YEARS)
    del table, scores  # with many units, the yearly rows are most of the memory
    ranking = comparison.ranking(overall)
    publish(ranking, files.ranking)
    by_field = comparison.fields_by_unit(rows, weights, overall, settings)
    label = pl.col("field").replace(facts.pop("labels")).alias("label")
    publish(by_field.insert_column(3, label), files.fields_by_unit)

    is_ranked = not set(settings.methods).isdisjoint(comparison.FOR_RANKING)
    facts["without_unit"] = dict(without_unit.sort("unit_type").rows())
    facts["caption"] = summary.caption_of(facts)
    facts["findings"] = list(summary.findings(ranking, few, is_ranked))
    facts["cautions"] = list(summary.cautions(facts, ranking))
    facts["few"] = list(few)
    files.summary.write_text(
        summary.summarise(ranking, facts["caption"], facts["findings"] + facts["cautions"]), "utf-8"
    )
    files.findings.mkdir()
    (files.findings / "facts.json").write_text(json.dumps(facts))
    summary.largest(ranking, SHOWN).write_parquet(files.findings / "ranking.parquet")
    trends.write_parquet(files.findings / "trends.parquet")


def _trends(table: pl.DataFrame) -> pl.DataFrame:
    """The yearly rows of the largest units that have a score."""
    sizes = (
        table.filter(period=ALL_YEARS)
        .drop_nulls("value")
        .select(*UNIT, "publications")
        .unique(maintain_order=True)
    )
    yearly = table.join(summary.largest(sizes, TRENDS), UNIT, "semi", maintain_order="left")
    year = pl.col("period").cast(pl.String).cast(pl.Int32, strict=False)
    return yearly.with_columns(year=year).drop_nulls(["year", "lower"])


def _write(table: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    write_csv(
        table.lazy().with_columns(pl.col(pl.Float64).round_sig_figs(DIGITS)), path, include_bom=True
    )
