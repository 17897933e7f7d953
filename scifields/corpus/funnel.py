"""The study's funnel: which publications are focal, and why each other one is not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

NO_LINK = "no citation link with another publication that got this far"


class Criteria(NamedTuple):
    years: tuple[int, int] | None = None
    types: Sequence[str] | None = None
    medline_only: bool = False
    later_citers: bool = True


class Step(NamedTuple):
    name: str
    reason: str  # why a publication that fails it is left out
    passes: pl.Expr


def run_funnel(
    publications: pl.LazyFrame, citations: pl.LazyFrame, headings: pl.LazyFrame, criteria: Criteria
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The table `step, publications`; and `id, reason`, with no reason for a focal publication."""
    has_text = pl.col("title").is_not_null() & pl.col("abstract").is_not_null()
    left = publications.select("id", "year", "type", "medline", has_text=has_text).collect(
        engine="streaming"
    )
    counts, verdicts = [("records read", len(left))], []

    def apply(step: Step) -> pl.DataFrame:
        passes = step.passes.fill_null(False)
        verdicts.append(left.filter(~passes).select("id", reason=pl.lit(step.reason)))
        counts.append((step.name, len(left) - len(verdicts[-1])))
        return left.filter(passes)

    for step in _conditions(criteria):
        left = apply(step)
    # Once, as in the paper: a publication stays even if its only partner then lacks MeSH.
    left = apply(Step("with a citation link", NO_LINK, _is_among(_linked(citations, left))))
    left = apply(Step("with MeSH", "no MeSH headings", _is_among(headings)))
    verdicts.append(left.select("id", reason=pl.lit(None, pl.String)))
    return pl.DataFrame(counts, ["step", "publications"], orient="row"), pl.concat(verdicts)


def _conditions(criteria: Criteria) -> Iterator[Step]:
    if criteria.medline_only:
        yield Step("in MEDLINE", "not a MEDLINE record", pl.col("medline"))
    if criteria.years:
        period = "{} to {}".format(*criteria.years)
        in_period = pl.col("year").is_between(*criteria.years)
        yield Step(f"published in {period}", f"not published in {period}", in_period)
    if criteria.types is not None:
        types = " or ".join(criteria.types)
        yield Step(f"of type {types}", f"not of type {types}", pl.col("type").is_in(criteria.types))
    yield Step("with title and abstract", "no title or no abstract", pl.col("has_text"))


def _linked(citations: pl.LazyFrame, candidates: pl.DataFrame) -> pl.LazyFrame:
    ids = candidates.lazy().select("id")
    for end in ("cited", "citing"):
        citations = citations.join(ids, left_on=end, right_on="id", how="semi")
    return citations.unpivot(["citing", "cited"], value_name="id")


def _is_among(table: pl.LazyFrame) -> pl.Expr:
    ids = table.select("id").unique().collect(engine="streaming")["id"]
    return pl.col("id").is_in(ids.implode())
