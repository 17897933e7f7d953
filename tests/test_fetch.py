import json
from itertools import pairwise

import polars as pl
import pytest

from scifields.errors import UserError
from scifields.fetch import service
from scifields.fetch.download import fetch
from scifields.fetch.eutils import PubMed
from scifields.fetch.icite import ICite
from tests.services import Services
from tests.support import article, command, pubmed, settings, succeed

KEY = "secret0123"


@pytest.fixture
def services(server):
    services = Services(450)
    server.answer = services.answer
    return services


@pytest.fixture
def clients(server, monkeypatch):
    """Clients that do not wait."""
    monkeypatch.setattr(service.time, "sleep", lambda seconds: None)
    return PubMed(server.url, KEY), ICite(server.url)


@pytest.fixture
def run(clients, tmp_path):
    return lambda query="cats": fetch(query, tmp_path, *clients, lambda step: None)


def visible(folder):
    return sorted(file.name for file in folder.iterdir() if file.is_file())


def test_the_command_fills_a_folder_that_run_reads_within_the_rate_limit(
    server, services, tmp_path
):
    succeed(
        "fetch", "cats", *settings(fetch__eutils=server.url, fetch__icite=server.url), cwd=tmp_path
    )
    times = [time for time, endpoint, _ in services.requests if endpoint != "pubs"]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 1 / 3
    succeed("corpus", "records", cwd=tmp_path)
    publications = pl.read_parquet(tmp_path / "results/corpus/publications.parquet")
    citations = pl.read_parquet(tmp_path / "results/corpus/citations.parquet")
    assert (len(publications), publications["citations"].sum(), len(citations)) == (
        450,
        449,
        2 * 449,
    )
    assert citations.filter(citing="pmid:1000002").rows() == [("pmid:1000002", "pmid:2", 2024)]


def test_a_search_passes_the_limit_even_when_one_day_does(server, clients):
    server.answer = Services(33_000).answer
    assert clients[0].search("cats") == list(range(1, 33_001))


def test_a_search_that_lists_fewer_than_it_counts_is_refused(server, clients):
    services = Services(12_000)
    services.entered[7] = services.entered[7].replace(year=3000)
    server.answer = services.answer
    with pytest.raises(UserError, match="counts 12,000 records, but its searches list 11,999"):
        clients[0].search("cats")


def test_passing_faults_are_tried_again(services, run, tmp_path):
    short = json.dumps({"esearchresult": {"count": "450", "idlist": ["1"]}})
    failed = json.dumps({"esearchresult": {"ERROR": "Search Backend failed"}})
    services.faults["esearch.fcgi"] = [
        (429, "API rate limit exceeded"),
        (200, failed),
        (200, short),
    ]
    services.faults["efetch.fcgi"] = [
        (502, "Bad Gateway"),
        (200, "<eFetchResult><ERROR>Timeout</ERROR></eFetchResult>"),
        (200, pubmed(article(1))[:-80]),
        (200, pubmed(article(1))),
        (None, ""),  # the connection is dropped
    ]
    services.faults["pubs"] = [(503, ""), (200, "<html>Maintenance</html>")]
    assert "450 records, and iCite's citations for 449" in run()
    assert len(visible(tmp_path)) == 6
    assert not any(services.faults.values())


def test_an_interrupted_download_stays_hidden_and_resumes(services, run, tmp_path):
    services.faults["efetch.fcgi"] = [None, None, *[(500, "Down")] * 7]
    with pytest.raises(UserError, match=r"status 500.*again to resume"):
        run()
    assert visible(tmp_path) == []
    services.requests.clear()
    run()
    assert [endpoint for _, endpoint, _ in services.requests] == ["efetch.fcgi", "pubs"]
    assert len(visible(tmp_path)) == 6


def test_records_that_never_come_are_reported_and_asked_for_again(services, run, tmp_path):
    services.withheld = {5}
    with pytest.raises(UserError, match="1 records that it does not send, such as PMID 5"):
        run()
    assert "pubmed-000001-part.xml.gz" in visible(tmp_path)
    services.withheld = set()
    run()
    assert [name for name in visible(tmp_path) if "pubmed-000001" in name] == [
        "pubmed-000001.xml.gz"
    ]


def test_icites_older_field_names_are_read(services, run, tmp_path):
    page = {"data": [{"pmid": 1, "references": [2, 3], "cited_by": [4]}]}
    services.faults["pubs"] = [(200, json.dumps(page))]
    run()
    assert (tmp_path / "icite-000001.csv").read_text().splitlines()[1] == "1,,2 3,4,0"


def test_a_folder_belongs_to_one_query(services, run):
    run()
    with pytest.raises(UserError, match="is for the query 'cats'"):
        run("dogs")


def test_a_query_that_finds_nothing_says_so(services, run):
    services.entered = {}
    with pytest.raises(UserError, match="finds nothing"):
        run()


def test_the_key_is_sent_but_never_shown_or_stored(server, services, run, tmp_path, monkeypatch):
    run()
    assert services.asked("efetch.fcgi")[0]["api_key"] == KEY
    assert not any(KEY in path for path in server.asked)
    assert not any(
        KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*.*") if file.is_file()
    )
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    services.faults["esearch.fcgi"] = [
        (400, json.dumps({"error": "API key invalid", "api-key": KEY}))
    ]
    options = settings(fetch__eutils=server.url, fetch__icite=server.url)
    refused = command("fetch", "dogs", *options, cwd=tmp_path)
    assert "API key invalid" in refused.stderr
    assert KEY not in refused.stderr + refused.stdout
