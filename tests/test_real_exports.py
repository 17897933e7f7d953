"""Real exports against the counts that were published with them, and linking against DOIs."""

import polars as pl
import pytest

from scifields.corpus.descriptions import parse_wos
from scifields.corpus.ids import look_up
from scifields.corpus.links import cited_works
from scifields.errors import UserError
from scifields.records.store import scan, store_records
from tests.support import corpus_of, succeed

# Files; records; distinct works; and at least so many links among them.
COUNTS = [
    ("corpora/archaeology/*", 27_500, 27_500, 67_010),
    ("corpora/chemical-space/*", 4_861, 4_861, 12_371),
    ("corpora/chatgpt/*", 1_716, 1_716, 3_900),
    ("corpora/tinyml/*", 1_447, 1_447, 1_200),
    ("formats/pubmed-xml/sbalci-efetch/easy*", 268, 268, 0),
    ("formats/medline/biopython/*", 6, 6, 0),
    ("formats/medline/metaknowledge/*", 175, 175, 0),
    ("formats/icite/*/*", 356, 356, 0),
    ("formats/openalex-json/openalexpro-api-pages/json_chunk_1*", 49, 49, 0),
    ("formats/openalex-json/openalexpro-api-pages/results*", 2, 2, 0),
    ("formats/openalex-csv/biblium/*", 613, 613, 0),
    ("formats/openalex-csv/bibliometrix/*", 8, 8, 0),
    ("formats/wos-plain/bibliometrix/*", 8, 8, 5),
    ("formats/wos-plain/biblium/*", 500, 500, 386),
    ("formats/wos-plain/refsplitr/*", 59, 59, 0),
    ("formats/wos-plain/wosfile/*", 50, 50, 6),
    ("formats/wos-tab/wosfile/*", 100, 50, 6),
    ("formats/wos-tab/hope-utf16-2020/*", 500, 500, 0),
    ("formats/wos-tab/scientopy-2026/*", 71, 71, 0),
    ("formats/wos-tab/fast5k-2019/*", 43, 42, 0),
    ("formats/wos-excel/*/*", 20, 10, 0),
    ("formats/wos-xml/*/*", 50, 50, 0),
    ("formats/scopus-csv/bibliometrix/*", 8, 8, 0),
    ("formats/scopus-csv/biblium/*", 200, 200, 0),
    ("formats/scopus-csv/metaknowledge-old/*", 220, 220, 10),
    ("formats/scopus-csv/tethne-old/*", 20, 20, 0),
    ("formats/paired/dse-citan-wos-scopus/wos*", 146, 146, 147),
    ("formats/paired/dse-citan-wos-scopus/scopus*", 318, 318, 0),
    ("formats/paired/gut-bioinfo-wos-pubmed/pubmed*", 140, 140, 0),
    ("formats/paired/gut-bioinfo-wos-pubmed/saved*", 95, 95, 3),
    ("formats/paired/tobler-wos-scopus-lens/saved*", 148, 81, 64),
    ("formats/paired/tobler-wos-scopus-lens/scopus*", 81, 81, 0),
]


@pytest.mark.parametrize(("pattern", "records", "works", "links"), COUNTS)
@pytest.mark.slow
def test_counts(data, tmp_path, pattern, records, works, links):
    corpus = corpus_of(tmp_path, files=sorted(data.glob(pattern)))
    assert (corpus.files["records"].sum(), len(corpus.publications)) == (records, works)
    assert corpus.citations["cited"].is_in(corpus.publications["id"].implode()).sum() >= links


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("PathologyTurkey.xml", "breaks off at line 64,965"),
        ("json_chunk_4_results_page_1.json", "damaged"),
        ("lens-export.csv", "no known format"),
    ],
)
def test_real_files_that_are_damaged_or_unknown_are_refused(data, tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        corpus_of(tmp_path, files=list(data.rglob(name)))


@pytest.mark.parametrize("corpus", ["archaeology", "chemical-space"])
@pytest.mark.slow
def test_references_without_their_dois_find_the_same_records(data, tmp_path, corpus):
    store_records(sorted((data / "corpora" / corpus).iterdir()), tmp_path)
    records = scan([tmp_path], "records").collect().with_columns(id="wos")
    references = scan([tmp_path], "references").group_by(pl.exclude("record")).len().collect()
    by_doi = pl.coalesce(look_up(records, "doi"), look_up(records, "doi", at=pl.col("other_doi")))
    stripped = references.with_columns(pl.col("wos_text").str.replace("(^|, )DOI .*", ""))
    links = references.with_columns(
        truth=parse_wos(references["wos_text"]).select(by_doi).to_series(),
        found=cited_works(stripped, records),
    ).drop_nulls("truth")
    inside = links.filter(pl.col("found").is_in(records["id"].implode()))
    right = inside.filter(pl.col("found") == pl.col("truth"))["len"].sum()
    assert right >= 0.96 * links["len"].sum()
    assert inside["len"].sum() - right <= 0.001 * links["len"].sum()


def test_scopus_finds_the_links_that_web_of_science_has(data, tmp_path):
    scopus, wos = sorted((data / "formats/paired/dse-citan-wos-scopus").iterdir())
    alone = [corpus_of(tmp_path, files=[file]) for file in (scopus, wos)]
    shared = set.intersection(*(set(one.publications["doi"].drop_nulls()) for one in alone))
    both = corpus_of(tmp_path, files=[scopus, wos]).publications.drop_nulls(["wos", "scopus"])
    assert len(shared) == len(shared & set(both["doi"])) == 127

    def among_shared(corpus):
        doi = dict(
            corpus.publications.filter(pl.col("doi").is_in(shared)).select("id", "doi").rows()
        )
        return {(doi[a], doi[b]) for a, b in corpus.links if a in doi and b in doi}

    by_title, by_doi = map(among_shared, alone)
    assert len(by_doi) == 131
    assert len(by_title & by_doi) >= 0.95 * 131


def test_medline_and_web_of_science_are_matched_by_pmid(data, tmp_path):
    files = sorted((data / "formats/paired/gut-bioinfo-wos-pubmed").iterdir())
    medline, wos = (set(corpus_of(tmp_path, files=[file]).publications["pmid"]) for file in files)
    corpus = corpus_of(tmp_path, files=files, wos_alone=True)
    assert set(corpus.publications.drop_nulls(["wos", "medline"])["pmid"]) == medline & wos
    assert corpus.headings["id"].str.starts_with("WOS:").any()


@pytest.mark.slow
def test_a_scopus_export_is_studied_with_no_settings(data, tmp_path):
    run = succeed("study", data / "corpora/chatgpt", "--out", tmp_path)
    assert "The criterion is author keywords" in run.stdout
    assert (tmp_path / "study/clusters/Keywords.parquet").exists()
    assert len(pl.read_csv(tmp_path / "study/ranking.csv")) == 11
