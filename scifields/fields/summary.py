"""The fields in plain words."""

from collections.abc import Iterator

import polars as pl

from scifields.fields.growth import Years, period
from scifields.fields.tables import NOT_PLACED
from scifields.results import bullets, listing

LISTED = 25
FIRM = 0.5  # the stability from which a field is said to hold together


def findings(
    fields: pl.DataFrame, publications: pl.DataFrame, changes: pl.DataFrame, lapsed: list[str]
) -> list[str]:
    sentences = [
        *_sizes(fields, publications),
        *_growth(fields, publications),
        *_firmness(fields, publications),
        *_changes(changes),
    ]
    if lapsed:
        sentences.append(f"The edits of {listing(lapsed)} no longer apply: those fields are gone.")
    return sentences


def summarise(fields: pl.DataFrame, sentences: list[str]) -> str:
    top = fields.filter(level=1)
    lines = [f"{size:>12,}  {label}" for size, label in top.select("size", "label").rows()[:LISTED]]
    more = [f"{'':>14}and {len(top) - LISTED:,} more"] * (len(top) > LISTED)
    return "\n".join(["Main fields", *lines, *more, "", bullets(sentences), ""])


def _sizes(fields: pl.DataFrame, publications: pl.DataFrame) -> Iterator[str]:
    counts = fields["level"].unique_counts().to_list()
    finer = f", which divide into {counts[-1]:,} specialties" if len(counts) > 1 else ""
    kind = "main field" if counts[0] == 1 else "main fields"
    yield f"The {len(publications):,} publications fall into {counts[0]:,} {kind}{finer}."
    size, label = fields.select("size", "label").row(0)
    yield f"The largest is “{label}”, with {size / len(publications):.0%} of them."


def _growth(fields: pl.DataFrame, publications: pl.DataFrame) -> Iterator[str]:
    years, rated = (
        Years.of(publications),
        fields.filter(level=1).drop_nulls("growth").sort("growth", "field"),
    )
    if not (years and years.windows) or len(rated) < 2:
        return
    before, recent = (int(publications["year"].is_in(list(one)).sum()) for one in years.windows)
    first, second = map(period, years.windows)
    yield f"From {first} to {second}, the number of publications {_moved(recent / before - 1)}."
    (slowest, least), (fastest, most) = rated.select("label", "growth")[[0, -1]].rows()
    yield (
        f"The strongest trend is in “{fastest}”, which {_moved(most)}. "
        f"The weakest is in “{slowest}”, which {_moved(least)}. "
        "Trends also follow the journals that a database adds or drops."
    )


def _moved(rate: float) -> str:
    if rate >= 1:
        return f"grew {rate + 1:.1f}-fold"
    return (
        f"{'grew' if rate > 0 else 'fell'} by {abs(rate):.0%}" if abs(rate) > 0.005 else "was level"
    )


def _firmness(fields: pl.DataFrame, publications: pl.DataFrame) -> Iterator[str]:
    top = fields.filter(level=1)
    if loose := (top["stability"] < FIRM).sum():
        yield (
            f"The borders of {loose} of the main fields depend much on chance. "
            "Read those as one of several ways to divide the subject."
        )
    reasons = publications["basis"].filter(publications["basis"].str.starts_with(NOT_PLACED))
    counts = reasons.str.strip_prefix(NOT_PLACED).value_counts().sort("basis").rows()
    for reason, count in counts:
        subject = "One publication has" if count == 1 else f"{count:,} publications have"
        yield f"{subject} {reason}, and so no field."
    if not counts:
        yield "Every publication has a field."


def _changes(changes: pl.DataFrame) -> Iterator[str]:
    for (level,), some in changes.group_by("level", maintain_order=True):
        continued, new, gone = ((some["change"] == c).sum() for c in ("continued", "new", "gone"))
        share = int(some["kept"].sum()) / (int(some["previous_size"].sum()) or 1)
        yield (
            f"Fields at level {level}: {continued:,} continued, {new:,} new and {gone:,} gone. "
            f"{share:.1%} of earlier publications keep their field."
        )
