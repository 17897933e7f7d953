"""The Snakefile on its own: what runs, and what runs again."""

import re
import shutil

import pytest
import yaml

from tests.support import ROOT, command, succeed

RESULTS = "my résults [1]"
AFTER_THE_SCORES = {
    "fit_curves",
    "cluster_at_one_granularity/all",
    "compare_solutions",
    "draw_figures",
    "summarise",
    "write_report",
    "record_run",
}


def snakemake(folder, *arguments, run=succeed, **config):
    """Run the demo, and return the logs of the jobs that ran, such as normalise/study.text."""
    (folder / "mine.yaml").write_text(
        yaml.safe_dump({"demo": {"publications": 400}, "results": RESULTS, **config})
    )
    options = ["--snakefile", ROOT / "Snakefile", "--configfile", "mine.yaml", "--cores", 2]
    before = logs(folder)
    finished = run(*options, *arguments, module="snakemake", cwd=folder)
    return finished, {name for name, time in logs(folder).items() if before.get(name) != time}


def logs(folder):
    root = folder / RESULTS / "logs"
    return {str(log.relative_to(root))[:-4]: log.stat().st_mtime_ns for log in root.rglob("*.log")}


def from_clusters_on(batch, *measures):
    steps = {f"cluster/study.{batch}.1-of-1", f"measure_accuracy/{batch}", *AFTER_THE_SCORES}
    return steps | {f"publish_clusters/{measure}" for measure in measures}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run, _ = snakemake(folder)
    assert re.search("Relative accuracy.*synthetic", run.stderr, re.DOTALL)
    return folder


@pytest.fixture
def demo(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "demo")


def test_a_second_run_does_nothing(demo):
    run, jobs = snakemake(demo)
    assert jobs == set()
    assert "Nothing to be done" in run.stderr


@pytest.mark.slow
def test_a_setting_of_bm25_reruns_only_the_text_measures(demo):
    _, jobs = snakemake(demo, text={"k1": 1.2})
    measures = ["BM25", "DC-BM25-25", "DC-BM25-50", "DC-BM25-100"]
    searches = {"find_bm25_neighbours/study.1-of-1", "normalise/study.text"}
    assert jobs == searches | from_clusters_on("text", *measures)


@pytest.mark.slow
def test_forcing_a_rule_reruns_only_what_follows_from_it(demo):
    assert snakemake(demo, "--forcerun", "fit_curves")[1] == AFTER_THE_SCORES


@pytest.mark.slow
def test_other_measures_rerun_only_their_family_and_leave_no_stale_clusters(demo):
    clusters = demo / RESULTS / "study/clusters"
    (clusters / "mine.parquet").touch()
    _, jobs = snakemake(demo, study={"measures": ["DC", "EDC", "DC-BM25-10"]})
    assert jobs == {"plan", "normalise/study.text"} | from_clusters_on("text", "DC-BM25-10")
    assert {file.stem for file in clusters.iterdir()} == {"DC", "EDC", "DC-BM25-10", "MeSH", "mine"}


def test_a_misspelt_key_is_one_line(tmp_path):
    run, _ = snakemake(tmp_path, run=command, shard=2)
    assert run.returncode != 0
    assert run.stderr.splitlines()[-1] == "error: There is no setting shard. Did you mean shards?"
    assert "Traceback" not in run.stderr


def test_the_report_shows_the_figures_with_their_captions(demo):
    snakemake(demo, "--report", "report.html")
    page = (demo / "report.html").read_text()
    for caption in set((ROOT / "rules/captions").glob("[!i]*")):  # the demo has no impact
        assert caption.read_text()[-35:].strip() in page
    assert page.count("data:image/png") >= 4


@pytest.mark.slow
def test_one_batch_of_clusters_can_be_asked_for_in_a_new_folder(tmp_path):
    target = f"{RESULTS}/work/study/clusters/links/1-of-1"
    _, jobs = snakemake(tmp_path, "--", target)
    assert {job for job in jobs if job.startswith("cluster/")} == {"cluster/study.links.1-of-1"}
