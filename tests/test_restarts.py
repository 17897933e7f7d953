"""Runs that are killed, fail or meet other files, and what the same command then does."""

import hashlib
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import time

import polars as pl
import pytest

from tests.same_results import assert_same_results
from tests.support import ROOT, article, command, pubmed, settings, succeed

pytestmark = pytest.mark.slow

SMALL = settings(demo__publications=400, study__measures="[DC, DC-BM25-50]")


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "scifields", "demo", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )


def finished_jobs(results):
    """The rule of each job that the last run saw through."""
    text = (results / "logs/snakemake.log").read_text()
    return re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", text)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    results = tmp_path_factory.mktemp("unbroken")
    succeed("demo", "--out", results, *SMALL)
    return results


@pytest.fixture
def copy(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "copy")


def test_killed_at_ten_seeded_moments_it_gives_the_same_results_and_redoes_nothing(tmp_path):
    succeed("demo", "--out", tmp_path / "unbroken")
    seeded, results, done = random.Random(0), tmp_path / "killed", []
    ways = [
        (os.killpg, signal.SIGKILL),
        (os.kill, signal.SIGKILL),
        (os.killpg, signal.SIGINT),
        (os.kill, signal.SIGTERM),
    ]
    for attempt in range(10):
        with start("--out", results) as run:
            for _ in range(seeded.randint(1, 3)):
                run.stderr.readline()  # a step has started
            time.sleep(seeded.uniform(0, 0.6))
            send, sign = ways[attempt % len(ways)]
            send(run.pid, sign)
            assert run.wait() != 0
        done += finished_jobs(results)
    succeed("demo", "--out", results)
    assert_same_results(tmp_path / "unbroken", results)
    redone = done + finished_jobs(results)
    once = finished_jobs(tmp_path / "unbroken")
    assert done
    assert all(redone.count(rule) <= once.count(rule) for rule in redone)


def test_ctrl_c_says_how_to_go_on_and_the_same_command_does(unbroken, tmp_path):
    with start("--out", tmp_path, *SMALL) as run:
        next(line for line in run.stderr if "Planning" in line)
        os.killpg(run.pid, signal.SIGINT)
        assert run.stderr.read().strip().endswith("The same command carries on from there.")
    assert not (tmp_path / "run.json").exists()
    assert "Reading the records" not in succeed("demo", "--out", tmp_path, *SMALL).stderr
    assert_same_results(unbroken, tmp_path)


def test_a_failed_write_leaves_no_partial_or_stale_result(unbroken, copy):
    def small_files():  # writing fails as on a full disk, in the middle of a file
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    with start("--out", copy, *SMALL, "--set", "seed=1", preexec_fn=small_files) as run:
        assert "File too large" in run.stderr.read().splitlines()[-1]
    left = [
        file
        for folder in ("demo", "corpus", "study", "figures", "fields")
        for file in (copy / folder).rglob("*.*")
    ]
    assert left == []
    assert not (copy / "run.json").exists()
    succeed("demo", "--out", copy, *SMALL)
    assert_same_results(unbroken, copy)


def test_a_new_corpus_withdraws_the_study_of_the_old_one_but_no_file_of_the_users(copy, tmp_path):
    mine = [copy / name for name in ("notes.txt", "figures/mine.png", "study/clusters/BC.parquet")]
    for file in mine:
        file.write_text("mine")
    (tmp_path / "new.xml").write_text(pubmed(article(1)))
    succeed("corpus", tmp_path / "new.xml", "--out", copy)
    assert {*copy.glob("study/**/*.*"), *copy.glob("fi*/*"), *copy.glob("*.html")} == set(mine[1:])
    assert [file.read_text() for file in mine] == ["mine"] * 3
    record = json.loads((copy / "run.json").read_text())
    digest = hashlib.sha256((tmp_path / "new.xml").read_bytes()).hexdigest()
    assert (record["parts"], record["inputs"]) == (
        ["corpus"],
        [{"path": str(tmp_path / "new.xml"), "sha256": digest}],
    )


def test_a_file_of_the_users_that_is_in_the_way_stops_the_run(tmp_path):
    (tmp_path / "run.json").write_text("mine")
    for _ in range(2):
        assert (
            "run.json is in the way" in command("demo", "--out", tmp_path).stderr.splitlines()[-1]
        )
    assert (tmp_path / "run.json").read_text() == "mine"


@pytest.mark.parametrize("name", ["study/ranking.csv", "study/clusters/DC.parquet"])
def test_a_file_of_the_users_is_safe_in_a_folder_that_has_been_used(copy, tmp_path, name):
    (tmp_path / "new.xml").write_text(pubmed(article(1)))
    succeed("corpus", tmp_path / "new.xml", "--out", copy)
    (copy / name).write_text("mine")
    assert f"{name} is in the way" in command("demo", "--out", copy, *SMALL).stderr
    assert (copy / name).read_text() == "mine"


def test_a_folder_of_a_release_that_left_no_marks_is_taken_over(unbroken, copy):
    shutil.rmtree(copy / "work/written")
    (copy / "study/curves.csv").unlink()
    succeed("demo", "--out", copy, *SMALL)
    assert_same_results(unbroken, copy)
    assert (copy / "work/written/study/ranking.csv").exists()


@pytest.mark.parametrize("change", ["older file", "lost records"])
def test_a_change_that_times_do_not_show_still_reruns(tmp_path, change):
    file = tmp_path / "in.xml"
    file.write_text(pubmed(article(1), article(2)))
    (tmp_path / "list").write_text("1")
    succeed("corpus", file, cwd=tmp_path)
    if change == "older file":
        file.write_text(pubmed(article(2)))
        os.utime(file, (0, 0))
        succeed("corpus", file, cwd=tmp_path)
    else:
        shutil.rmtree(tmp_path / "results/.snakemake")
        os.utime(tmp_path / "list", (0, 0))
        succeed("corpus", file, *settings(corpus__exclude="list"), cwd=tmp_path)
    assert pl.read_parquet(tmp_path / "results/corpus/publications.parquet")["pmid"].to_list() == [
        "2"
    ]


def test_another_version_of_a_library_reruns_only_what_uses_it(copy, tmp_path, monkeypatch):
    (tmp_path / "matplotlib-99.dist-info").mkdir()
    (tmp_path / "matplotlib-99.dist-info/METADATA").write_text("Name: matplotlib\nVersion: 99\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    succeed("demo", "--out", copy, *SMALL)
    assert finished_jobs(copy) == ["draw_figures", "write_report", "record_run", "all"]
    assert json.loads((copy / "run.json").read_text())["versions"]["matplotlib"] == "99"


def test_a_deleted_result_is_made_again(unbroken, copy):
    (copy / "study/clusters/DC.parquet").unlink()
    succeed("demo", "--out", copy, *SMALL)
    assert_same_results(unbroken, copy)


def test_snakemake_and_the_command_refuse_each_other(tmp_path):
    with start("--out", tmp_path / "results") as run:
        run.stderr.readline()
        other = command(
            "--snakefile", ROOT / "Snakefile", "--cores", 1, module="snakemake", cwd=tmp_path
        )
        run.kill()
    assert other.returncode != 0
    assert "Another run is writing" in other.stderr


def test_each_job_has_a_log_and_a_record_of_its_time_and_memory(unbroken):
    logs = [log for log in (unbroken / "logs").rglob("*.log") if log.stem != "snakemake"]
    assert len(logs) == len(finished_jobs(unbroken)) - 1  # the target runs nothing
    for log in logs:
        assert {"s", "max_rss"} <= set(pl.read_csv(log.with_suffix(".tsv"), separator="\t").columns)
    assert pl.read_csv(unbroken / "logs/build_corpus.tsv", separator="\t")["max_rss"].item() > 20


def test_many_jobs_can_fill_an_empty_kernel_cache_and_none_needs_one(tmp_path):
    code = "import scifields; print(scifields.bm25_neighbours([[1], [1], [0], [0], [0]]).nnz)"
    (tmp_path / "file").touch()
    caches = [tmp_path] * 3 + [tmp_path / "file/impossible"]
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", code],
            env=os.environ | {"NUMBA_CACHE_DIR": str(cache)},
            stdout=subprocess.PIPE,
        )
        for cache in caches
    ]
    assert [job.communicate()[0] for job in jobs] == [b"2\n"] * 4
    compiled = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.nbc")}
    subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        check=True,
    )
    assert compiled
    assert compiled == {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.nbc")}


def test_without_snakemakes_records_the_plan_is_made_anew_too(copy):
    shutil.rmtree(copy / ".snakemake")
    larger = [*SMALL, "--set", "demo.publications=500"]
    succeed("demo", "--out", copy, *larger)
    planned = json.loads((copy / "work/plan.json").read_text())["publications"]
    assert planned == pl.read_csv(copy / "study/funnel.csv")["publications"][-1] > 400
    succeed("demo", "--out", copy, *larger)
    assert finished_jobs(copy) == []
