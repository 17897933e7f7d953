"""PubMed, through NCBI's E-utilities."""

import json
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from isal import igzip

from scifields.errors import UserError
from scifields.fetch.service import Service, UnsoundAnswerError
from scifields.records import pubmed
from scifields.records.files import File

SEARCH_LIMIT = 9_999  # one search lists no more, however it is paged
FIRST_DAY = date(1700, 1, 1)
LAST_PMID = 99_999_999


class PubMed:
    def __init__(self, url: str, key: str | None = None, email: str | None = None) -> None:
        self.service = Service("PubMed", url, 10 if key else 3, key)
        # Sent in the body of a POST, so that the key is in no URL.
        self.fields = {"db": "pubmed", "tool": "scifields", "email": email, "api_key": key}

    def search(self, query: str) -> list[int]:
        """All PMIDs that the query finds."""
        count, pmids = self._search(query)
        if count > SEARCH_LIMIT:
            pmids = self._by_day(query, FIRST_DAY, date.today() + timedelta(days=2))
            count, _ = self._search(query)  # again, since PubMed may have grown meanwhile
        if len(pmids) != count:
            raise UserError(
                f"PubMed counts {count:,} records, but its searches list {len(pmids):,}. "
                "It may be updating: run the command again."
            )
        return sorted(pmids)

    def download(self, pmids: Sequence[int], path: Path) -> set[int]:
        """Write the records as gzipped XML, and return the PMIDs that PubMed did not send."""

        def save(content: bytes) -> set[int]:
            path.write_bytes(igzip.compress(content))
            try:
                batches = list(pubmed.read(File(path)))
            except UserError as error:
                raise UnsoundAnswerError("an error or broken XML in place of records") from error
            return set(pmids) - {pmid for batch in batches for pmid in batch.records["pmid"]}

        fields = {**self.fields, "retmode": "xml", "id": ",".join(map(str, pmids))}
        return self.service.ask("POST", "efetch.fcgi", fields, save)

    def _by_day(self, query: str, first: date, last: date) -> set[int]:
        """By entry date, since one publication date can hold 200,000 records."""
        within = f"({query}) AND {first:%Y/%m/%d}:{last:%Y/%m/%d}[EDAT]"
        count, pmids = self._search(within)
        if count <= SEARCH_LIMIT:
            return pmids
        if first == last:
            return self._by_pmid(within, 1, LAST_PMID)
        middle = first + (last - first) // 2
        return self._by_day(query, first, middle) | self._by_day(query, middle + timedelta(1), last)

    def _by_pmid(self, query: str, first: int, last: int) -> set[int]:
        """For the days on which whole back files were loaded."""
        count, pmids = self._search(f"{query} AND {first}:{last}[UID]")
        if count <= SEARCH_LIMIT or first == last:
            return pmids
        middle = (first + last) // 2
        return self._by_pmid(query, first, middle) | self._by_pmid(query, middle + 1, last)

    def _search(self, term: str) -> tuple[int, set[int]]:
        fields = {**self.fields, "retmode": "json", "retmax": SEARCH_LIMIT, "term": term}
        return self.service.ask("POST", "esearch.fcgi", fields, _read_search)


def _read_search(content: bytes) -> tuple[int, set[int]]:
    try:
        result = json.loads(content, strict=False)["esearchresult"]
        if "ERROR" in result:
            raise UnsoundAnswerError(result["ERROR"])
        count, pmids = int(result["count"]), set(map(int, result["idlist"]))
    except (ValueError, KeyError, TypeError) as error:
        raise UnsoundAnswerError(f"no search result: {content.decode(errors='replace')}") from error
    if len(pmids) < count <= SEARCH_LIMIT:
        raise UnsoundAnswerError(f"a list of {len(pmids):,} for a count of {count:,}")
    return count, pmids
