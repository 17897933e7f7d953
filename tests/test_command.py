"""The command, as users type it."""

import gzip
import random
import re

import polars as pl
import pytest
from filelock import FileLock
from pytest import approx

from scifields.synthetic.pubmed_xml import write_synthetic_corpus
from tests.same_results import assert_same_results
from tests.support import article, command, pubmed, settings, succeed

MEASURES = 11
OFFLINE = settings(mesh_tree="none")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A finished study of a small synthetic corpus, in folders with awkward names."""
    folder = tmp_path_factory.mktemp("study") / "données [1] {a}"
    folder.mkdir()
    write_synthetic_corpus(folder / "records (1).xml.gz", 500)
    results = folder / "results"
    return results, succeed("study", folder, "--out", results, "--cores", 2, *OFFLINE)


def test_a_run_shows_progress_and_ends_with_the_ranking_and_the_folder(study):
    results, run = study
    best = pl.read_csv(results / "study/ranking.csv", glob=False)["measure"][0]
    assert "Clustering: " in run.stderr
    assert re.search(rf"1  {best} .*mean kept BM25.*The results are in ", run.stdout, re.DOTALL)


def test_the_tables_agree_with_each_other(study):
    def table(name):
        read = pl.read_csv if name.endswith("csv") else pl.read_parquet
        return read(study[0] / name, glob=False)

    clusters, solutions = table("study/clusters/EDC.parquet"), table("study/solutions.csv")
    assert len(solutions) == 11 * (MEASURES + 1)
    assert len(clusters) == table("study/funnel.csv")["publications"][-1]
    accounted = pl.concat([clusters["id"], table("study/excluded.csv")["id"]])
    assert accounted.sort().equals(table("corpus/publications.parquet")["id"])
    for row in solutions.filter(measure="EDC").iter_rows(named=True):
        sizes = clusters[str(row["resolution"])].unique_counts()
        assert row["granularity"] == approx(sizes.sum() / sizes.pow(2).sum())
        assert row["clusters"] == len(sizes)
    assert table("study/ranking.csv")["relative_accuracy"].mean() == approx(1)
    assert solutions.group_by("measure").agg(pl.max("granularity"))["granularity"].min() > 0.05
    assert len(list((study[0] / "figures").iterdir())) == 10
    agreement = table("study/agreement.csv")
    assert len(agreement) == MEASURES * (MEASURES + 1) / 2
    assert agreement["granularity"].max() < 1.3 * agreement["granularity"].min()


def test_a_second_run_does_nothing_and_does_not_read_its_own_results(study):
    results, first = study
    second = succeed("study", results.parent, "--out", results, "--cores", 1, *OFFLINE)
    assert (second.stdout, second.stderr.strip()) == (first.stdout, "")


@pytest.mark.slow
def test_results_do_not_depend_on_cores_shards_or_the_order_of_records(study, tmp_path):
    text = gzip.decompress((study[0].parent / "records (1).xml.gz").read_bytes()).decode()
    records = re.findall("<PubmedArticle>.*", text)
    random.Random(0).shuffle(records)
    for part in range(3):
        (tmp_path / f"{part}.xml").write_text(pubmed(*records[part::3]))
    succeed("run", study[0].parent, "--out", tmp_path / ".whole", *OFFLINE)
    succeed("run", tmp_path, "--out", tmp_path / "out", "--cores", 1, *OFFLINE, *settings(shards=2))
    assert_same_results(tmp_path / ".whole", tmp_path / "out")


def test_corpus_stops_after_the_corpus_and_applies_files_by_name(tmp_path):
    for name, title in [("b/1.xml", "Old"), ("a/2.xml", "New")]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(pubmed(article(1, title=title)))
    succeed("corpus", "a", "b", cwd=tmp_path)
    assert (
        pl.read_parquet(tmp_path / "results/corpus/publications.parquet")["title"].item() == "New"
    )
    assert not (tmp_path / "results/study").exists()


def assert_one_message(run, message):
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    assert run.stderr.count("error: ") == 1
    assert re.fullmatch(f"error: .*{message}.*", run.stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "input.xml is empty"),
        (pubmed(article(1))[:-50], [], "input.xml.*cut short"),
        ("Dear reader", [], "input.xml is in no known format"),
        (pubmed(article(1)), [], "too small to study"),
        (pubmed(article(1)), ["--set", "sede=1"], "Did you mean seed"),
        (pubmed(article(1)), ["--set", "mesh_tree=lost.xml"], "lost.xml is no file"),
        (pubmed(article(1)), ["missing"], "missing does not exist"),
    ],
    ids=["empty", "cut", "unknown", "small", "key", "tree", "path"],
)
def test_bad_input_gets_one_clear_message(tmp_path, content, options, message):
    (tmp_path / "input.xml").write_text(content)
    assert_one_message(command("study", "input.xml", *OFFLINE, *options, cwd=tmp_path), message)


def test_no_input_is_not_taken_for_the_demo(tmp_path):
    assert_one_message(command("study", cwd=tmp_path), "No input was given")


@pytest.mark.slow
def test_a_tree_that_cannot_be_downloaded_stops_the_study(study, tmp_path, server, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    options = settings(mesh_server=server.url, mesh_year=1999)
    run = command("study", study[0].parent / "records (1).xml.gz", *options, cwd=tmp_path)
    assert_one_message(run, "status 404.*to a file.*to none")


def test_two_runs_on_one_folder_refuse_each_other(tmp_path):
    with FileLock(tmp_path / "work/run.lock"):
        assert_one_message(command("demo", "--out", tmp_path), "Another run")


@pytest.mark.slow
def test_strays_in_a_folder_are_listed_and_unknown_data_stops_the_run(tmp_path):
    strays = ["README.md", ".DS_Store", "notes.txt", "old/corpus/dropped.csv"]
    for name in strays:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text("What I searched for, and why.")
    (tmp_path / "in/records.dat").write_text(pubmed(article(1)))
    assert "skipped: not data" in succeed("corpus", "in", cwd=tmp_path).stdout
    files = pl.read_csv(tmp_path / "results/corpus/files.csv")
    names = files.select(pl.col("file").str.extract("[^/]*$", 0), "format")
    assert dict(names.rows()) == {"records.dat": "PubMed XML", "old": None} | dict.fromkeys(
        strays[:3]
    )
    (tmp_path / "in/export.txt").write_text("TY  - JOUR\nTI  - A title\nER  - \n")
    assert_one_message(command("corpus", "in", cwd=tmp_path), "export.txt is in no known format")
