"""What jobs ask for, how a local run shares its memory, and runs that cannot fit."""

import re

import pytest

from scifields.records.files import File
from scifields.records.forecast import Forecast
from scifields.synthetic.pubmed_xml import write_synthetic_corpus
from tests.support import command, settings, succeed


def sized(path, size):
    path.write_bytes(bytes(size - 1))  # the forecast adds a byte, so that no size is 0
    return File(path)


def test_the_forecast_scales_each_format_by_its_own_files(tmp_path):
    xml = [sized(tmp_path / f"{name}.xml", size) for name, size in [("a", 100), ("b", 300)]]
    text = [sized(tmp_path / f"{name}.txt", size) for name, size in [("c", 10), ("d", 10)]]
    forecast = Forecast([*(("xml", file) for file in xml), *(("text", file) for file in text)])
    assert forecast.after(xml[0], 2, 20) == [8, 80]
    assert forecast.after(xml[0], 3, 30) == [20, 200]
    assert forecast.after(xml[1], 1, 0) == [6, 50]
    assert forecast.after(text[0], 7, 1) == [6 + 14, 50 + 2]


def test_a_demo_that_cannot_fit_is_refused_before_any_job(tmp_path):
    run = command("demo", "--out", tmp_path, *settings(demo__publications=3_000_000, memory=12))
    (message,) = run.stderr.splitlines()
    assert re.search(r"about 3,000,000 records needs about 1[5-7]\.\d GiB .* has 12\.0", message)
    assert run.returncode == 1


@pytest.mark.slow
def test_files_that_cannot_fit_are_refused_once_the_first_is_read(tmp_path):
    write_synthetic_corpus(tmp_path / "first.gz", 2_000)
    (tmp_path / "in").mkdir()
    for number in range(500):
        (tmp_path / f"in/{number}.xml.gz").hardlink_to(tmp_path / "first.gz")
    run = command("study", tmp_path / "in", "--out", tmp_path / "out", *settings(memory=2))
    assert re.search(r"about [\d,]{7,9} records needs about", run.stderr.splitlines()[-1])
    assert not (tmp_path / "out/corpus/publications.parquet").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("memory", "most_at_once"), [(0.35, 1), (8, 2)])
def test_jobs_run_side_by_side_only_if_both_fit(tmp_path, memory, most_at_once):
    chosen = settings(demo__publications=400, study__measures="[DC, BC]", memory=memory)
    succeed("demo", "--out", tmp_path, "--cores", 2, *chosen)
    log = (tmp_path / "logs/snakemake.log").read_text()
    running, most = set(), 0
    for started, finished in re.findall(r"^Job (\d+): [FBC]|^Finished jobid: (\d+)", log, re.M):
        running = running - {finished} | {started} - {""}
        most = max(most, len(running))
    assert most == most_at_once
