"""A local stand-in for E-utilities and iCite, with their limits and their faults."""

import json
import re
import time
from datetime import date, timedelta
from urllib.parse import parse_qsl

from tests.support import article, pubmed


class Services:
    def __init__(self, count, search_limit=9_999):
        # A third were entered on one day, as happens when a back file is loaded.
        self.entered = {
            pmid: date(2020, 1, 1) + timedelta(pmid % 50 if pmid % 3 else 0)
            for pmid in range(1, count + 1)
        }
        self.search_limit, self.withheld = search_limit, set()
        self.faults = {"esearch.fcgi": [], "efetch.fcgi": [], "pubs": []}  # each is served once
        self.requests = []  # time, endpoint and fields

    def answer(self, path, body):
        endpoint, _, query = path.lstrip("/").partition("?")
        fields = dict(parse_qsl(query or body))
        self.requests.append((time.monotonic(), endpoint, fields))
        if self.faults[endpoint] and (fault := self.faults[endpoint].pop(0)):
            return fault
        return 200, getattr(self, endpoint.removesuffix(".fcgi"))(fields)

    def asked(self, endpoint):
        return [fields for _, name, fields in self.requests if name == endpoint]

    def esearch(self, fields):
        found = list(self.entered)
        if days := re.search(r"(\S+):(\S+)\[EDAT\]", fields["term"]):
            first, last = (date(*map(int, day.split("/"))) for day in days.groups())
            found = [pmid for pmid in found if first <= self.entered[pmid] <= last]
        if ids := re.search(r"(\d+):(\d+)\[UID\]", fields["term"]):
            found = [pmid for pmid in found if int(ids[1]) <= pmid <= int(ids[2])]
        listed = found[: min(int(fields["retmax"]), self.search_limit)]
        return json.dumps(
            {"esearchresult": {"count": str(len(found)), "idlist": list(map(str, listed))}}
        )

    def efetch(self, fields):
        pmids = map(int, fields["id"].split(","))
        return pubmed(*(article(pmid) for pmid in pmids if pmid not in self.withheld))

    def pubs(self, fields):
        pmids = list(map(int, fields["pmids"].split(",")))
        assert len(pmids) <= 200
        data = [
            {
                "pmid": pmid,
                "citation_count": 1,
                "citedPmids": [pmid - 1],
                "citedByPmids": [10**6 + pmid],
                "citedByPmidsByYear": [{str(10**6 + pmid): 2024}],
            }
            for pmid in pmids
            if pmid > 1  # iCite does not have every record
        ]
        return json.dumps({"meta": {}, "data": data})
