"""The study's funnel: which publications are focal, and why each other one is not."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import polars as pl


class Criteria(NamedTuple):
    """The settings of the selection."""

    years: tuple[int, int] | None = None
    types: Sequence[str] | None = None
    funnel: str = "standard"
    later_citers: bool = True
    outside_works: str = "all"


class Needs(NamedTuple):
    """What the planned measures and criterion need of a publication."""

    text: bool = True
    links: bool = True
    criterion: str = "MeSH"


class Condition(NamedTuple):
    step: str
    reason: str  # why a publication that fails it is left out
    passes: pl.Expr | None  # None is the condition of a citation link


class Outcome(NamedTuple):
    counts: pl.DataFrame  # step, publications
    verdicts: pl.DataFrame  # id, and a reason unless the publication is focal


class Funnel:
    def __init__(
        self,
        publications: pl.LazyFrame,
        citations: pl.LazyFrame,
        headings: pl.LazyFrame,
        criteria: Criteria,
    ) -> None:
        self.corpus, self.citations, self.criteria = publications, citations, criteria
        self.publications = (
            publications.select(
                *("id", "year", "print_year", "type", "medline"),
                in_wos=pl.col("wos").is_not_null(),
                has_text=pl.col("title").is_not_null() & pl.col("abstract").is_not_null(),
                has_keywords=pl.col("keywords").is_not_null(),
            )
            .join(headings.select("id", has_mesh=True).unique(), on="id", how="left")
            .with_row_index("number")
            .collect(engine="streaming")
        )

    @classmethod
    def of(cls, publications: Path, citations: Path, headings: Path, criteria: Criteria) -> Funnel:
        scan = partial(pl.scan_parquet, glob=False)
        return cls(scan(publications), scan(citations), scan(headings), criteria)

    def run(self, needs: Needs) -> Outcome:
        left, verdicts = self.publications, []
        is_papers = self.criteria.funnel == "paper"
        counts = {} if is_papers else {"records read": len(left)}
        for step, reason, passes in self._papers(needs) if is_papers else self._standard(needs):
            passes = (self._has_link(left) if passes is None else passes).fill_null(False)
            verdicts.append(left.filter(~passes).select("id", reason=pl.lit(reason)))
            left = left.filter(passes)
            counts[step] = len(left)
        verdicts.append(left.select("id", reason=pl.lit(None, pl.String)))
        table = pl.DataFrame({"step": list(counts), "publications": list(counts.values())})
        return Outcome(table, pl.concat(verdicts))

    def _standard(self, needs: Needs) -> Iterator[Condition]:
        if self.criteria.years:
            yield self._in_period("published", "year")
        if self.criteria.types is not None:
            types = " or ".join(self.criteria.types)
            # An export without types is no reason to study nothing.
            is_of_type = pl.col("type").is_in(self.criteria.types).fill_null(True)
            yield Condition(f"of type {types}", f"not of type {types}", is_of_type)
        if needs.text:
            yield Condition(
                "with title and abstract", "no title or no abstract", pl.col("has_text")
            )
        if needs.links:
            # Once, as in the paper: a publication stays even if its only partner then drops out.
            reason = "no citation link with another publication that got this far"
            yield Condition("with a citation link", reason, None)
        if needs.criterion == "MeSH":
            yield Condition("with MeSH", "no MeSH headings", pl.col("has_mesh"))
        else:
            yield Condition("with author keywords", "no author keywords", pl.col("has_keywords"))

    def _papers(self, needs: Needs) -> Iterator[Condition]:
        """The paper's five steps. Its fourth holds all standard conditions but the last."""
        yield Condition("MEDLINE records", "not a MEDLINE record", pl.col("medline"))
        yield self._in_period("printed", "print_year")
        if self.publications["in_wos"].any():
            yield Condition("matched to Web of Science", "not in Web of Science", pl.col("in_wos"))
        else:
            yield Condition("matched to Web of Science (none given, so all pass)", "", pl.lit(True))
        *conditions, indexed = self._standard(needs)
        step = ", ".join(condition.step for condition in conditions)
        yield from (condition._replace(step=step) for condition in conditions)
        yield indexed

    def _in_period(self, verb: str, column: str) -> Condition:
        if not self.criteria.years:
            return Condition(f"{verb} in any year", "", pl.lit(True))
        step = "{} in {} to {}".format(verb, *self.criteria.years)
        return Condition(step, f"not {step}", pl.col(column).is_between(*self.criteria.years))

    def _has_link(self, candidates: pl.DataFrame) -> pl.Expr:
        among = self._links.filter(
            pl.all_horizontal(pl.all().is_in(candidates["number"].implode()))
        )
        return pl.col("number").is_in(pl.concat(among.get_columns()).unique().implode())

    @cached_property
    def _links(self) -> pl.DataFrame:
        """The citations between publications of the corpus, by their numbers."""
        links, numbers = self.citations.select("citing", "cited"), self.publications.lazy()
        for end in ("cited", "citing"):
            named = numbers.select(pl.col("id").alias(end), pl.col("number").alias(f"{end}_number"))
            links = links.join(named, on=end).drop(end)
        return links.collect(engine="streaming")
