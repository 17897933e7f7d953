"""Citations between PubMed records, from the NIH's iCite."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import polars as pl

from scifields.fetch.service import Service, UnsoundAnswerError

REQUESTS_A_SECOND = 3  # iCite states no limit, so it gets PubMed's


class Publication(msgspec.Struct):
    """The lists have two sets of names, of which an answer has either or both."""

    pmid: int
    citation_count: int | None = None
    references: list[int] | None = None
    cited_by: list[int] | None = None
    cited_pmids: list[int] | None = msgspec.field(default=None, name="citedPmids")
    citing_pmids: list[int] | None = msgspec.field(default=None, name="citedByPmids")
    years: list[dict[int, int | None]] | None = msgspec.field(
        default=None, name="citedByPmidsByYear"
    )


class Page(msgspec.Struct):
    data: list[Publication]


class ICite:
    def __init__(self, url: str) -> None:
        self.service = Service("iCite", url, REQUESTS_A_SECOND)

    def download(self, pmids: Sequence[int], path: Path) -> None:
        """Write a table like iCite's own metadata. It lacks the newest records."""
        fields = {"pmids": ",".join(map(str, pmids)), "legacy": "false"}
        rows = map(_row, self.service.ask("GET", "pubs", fields, _read_page))
        lists = dict.fromkeys(["references", "cited_by", "cited_by_years"], pl.String)
        schema = {"pmid": pl.Int64, "citation_count": pl.Int64, **lists}
        pl.DataFrame(list(rows), schema, orient="row").write_csv(path)


def _read_page(content: bytes) -> list[Publication]:
    try:
        return msgspec.json.decode(content, type=Page, strict=False).data
    except msgspec.DecodeError as error:
        raise UnsoundAnswerError(f"no list of publications: {error}") from error


def _row(one: Publication) -> tuple[object, ...]:
    known = {pmid: year for pair in one.years or [] for pmid, year in pair.items()}
    citers = one.citing_pmids or one.cited_by or list(known)
    lists = (
        one.cited_pmids or one.references or [],
        citers,
        [known.get(pmid) or 0 for pmid in citers],
    )
    return one.pmid, one.citation_count, *(" ".join(map(str, items)) for items in lists)
