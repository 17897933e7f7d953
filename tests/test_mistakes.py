"""What users get wrong. Each gives a sound result or one clear message."""

import json
from random import Random

import polars as pl
import pytest

from tests.support import command, succeed, topical_table

TABLE = topical_table(240).with_columns(
    keywords=pl.col("title").str.extract(r"and the (\w+)"), unit=pl.col("journal")
)
LANGUAGES = {
    "German": (
        "Die {} und der {} werden über das {} mit einer {} untersucht.",
        ["Gletscher Eisschmelze Moräne Firn", "Geige Bogenführung Saite Klang"],
    ),
    "Chinese": (
        "本文研究了{}，{}，{}和{}。",
        ["冰川 融化 积雪 冻土", "提琴 音色 演奏 乐器"],
    ),
}


def run_on(folder, table):
    table.write_csv(folder / "in.csv")
    succeed("run", "in.csv", cwd=folder)
    record = json.loads((folder / "results/run.json").read_text())
    return record, pl.read_csv(folder / "results/fields/assignments.csv")


def purity(assignments, topics):
    topic = pl.col("id").str.slice(1).cast(int) % topics
    sizes = assignments.drop_nulls("level_1").group_by("level_1", topic).len()
    return sizes.group_by("level_1").agg(pl.max("len"))["len"].sum() / len(assignments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No input was given"),
        (["export"], "does not exist"),
        (["papers"], "holds no data"),
        (["papers", "--set", "impact.share=2"], "impact.share cannot be 2"),
    ],
)
def test_a_wrong_start_gets_one_line_and_writes_nothing(tmp_path, arguments, message):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/one.pdf").write_bytes(b"%PDF-1.7")
    run = command("run", *arguments, cwd=tmp_path)
    (line,) = run.stderr.splitlines()
    assert run.returncode == 1 and message in line
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_ten_records_get_fields_and_a_reason_for_no_study(tmp_path):
    record, assignments = run_on(tmp_path, TABLE[:10])
    assert "too small" in record["left_out"]["study"]
    assert assignments["level_1"].count() == 10


@pytest.mark.slow
@pytest.mark.parametrize(
    "table",
    [TABLE.with_columns(year=2015), TABLE.drop("references"), TABLE.drop("abstract")],
    ids=["one year", "no links", "no abstracts"],
)
def test_a_thin_corpus_gets_all_parts(tmp_path, table):
    record, assignments = run_on(tmp_path, table)
    assert record["parts"] == ["corpus", "study", "fields", "impact"]
    assert purity(assignments, 4) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_other_languages_get_fields_with_labels_from_their_subjects(tmp_path, language):
    (sentence, topics), random = LANGUAGES[language], Random(0)
    texts = [sentence.format(*random.choices(topics[n % 2].split(), k=4)) for n in range(200)]
    table = pl.DataFrame({"id": [f"p{n}" for n in range(100)], "title": texts[:100]})
    _, assignments = run_on(tmp_path, table.with_columns(abstract=pl.Series(texts[100:])))
    assert purity(assignments, 2) == 1
    for id_, label in assignments.select("id", "label_1").rows():
        assert any(word in label for word in topics[int(id_[1:]) % 2].split()), label


@pytest.mark.slow
def test_a_file_twice_and_results_inside_the_input_change_nothing(tmp_path):
    for name in ("in.csv", "in (1).csv"):
        TABLE.write_csv(tmp_path / name)
    for _ in range(2):
        run = succeed("impact", ".", "in.csv", cwd=tmp_path)
        assert "480  records in 2 files" in run.stdout
        assert len(pl.read_csv(tmp_path / "results/impact/scores.csv")) == len(TABLE)
