"""`scifields fields`, as users type it."""

import json
import shutil

import polars as pl
import pytest

from scifields.errors import UserError
from scifields.fields.stored import Stored
from tests.support import ROOT, article, command, pubmed, settings, succeed, topical_table

TOPICS = {"Glacier", "Orchid", "Quasar", "Violin"}
LEVELS = settings(fields__counts=[4, 12])
ODD = pl.DataFrame(
    {
        "id": ["only links", "only a title", "nothing", "alone"],
        "title": [None, "The orchid and the orcamite", None, "Zebras"],
        "references": ["p0;p12;p24;p36;p48", None, None, None],
    }
)
FORMAT_1 = ROOT / "tests/formats/1"


def table(results, name):
    return pl.read_csv(results / f"fields/{name}.csv", infer_schema_length=None)


def fields_of(folder, records, *options, out="results"):
    records.write_csv(folder / "in.csv")
    return succeed("fields", "in.csv", "--out", out, *options, cwd=folder)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fields")
    pl.concat([topical_table(240), ODD], how="diagonal").write_csv(folder / "in.csv")
    run = succeed("run", "in.csv", *LEVELS, cwd=folder)
    assert "Left out: the study. The corpus is too small to study" in run.stdout
    return folder / "results"


def test_the_topics_are_found_and_labelled(results):
    placed, fields = table(results, "assignments"), table(results, "fields")
    planted = placed.filter(pl.col("id").str.starts_with("p"))
    number = pl.col("id").str.slice(1).cast(int)
    assert len(planted.select("level_1", number % 4).unique()) == 4
    assert len(planted.select("level_2", number % 12).unique()) == 12
    assert {label.split()[0].strip(",") for label in fields.filter(level=1)["label"]} == TOPICS
    assert fields["label"].is_unique().all()
    assert set(fields.filter(level=2).select("parent", "field").rows()) == set(
        planted.select("level_1", "level_2").rows()
    )
    assert fields["stability"].min() > 0.9
    assert fields.filter(level=1)["journals"].sort().to_list() == [f"Journal {n}" for n in range(4)]


def test_every_publication_has_a_field_or_a_reason(results):
    placed = table(results, "assignments").rows_by_key("id", named=True, unique=True)
    assert len(placed) == 244
    assert {name: placed[name]["basis"] for name in ["p0", *ODD["id"]]} == {
        "p0": "text and citations",
        "only links": "citations",
        "only a title": "similar publications",
        "nothing": "not placed: no title, abstract or citation link",
        "alone": "not placed: no word or link in common with the rest",
    }
    assert placed["only links"]["level_2"] == placed["p0"]["level_2"]
    assert placed["only a title"]["level_2"] == placed["p1"]["level_2"]


def test_the_tables_agree_with_each_other(results):
    fields, examples = table(results, "fields"), table(results, "examples")
    sizes = dict(table(results, "years").group_by("field").agg(pl.sum("publications")).rows())
    assert sizes == dict(fields.select("field", "size").rows())
    placed = table(results, "assignments").join(topical_table(240), "id")
    most = dict(placed.group_by("level_2").agg(pl.max("citations")).rows())
    best = examples.filter(kind="most cited", rank=1)
    assert most.items() < dict(best.select("field", "citations").rows()).items()
    assert (results / "fields/assignments.csv").read_bytes().startswith("\ufeffid,".encode())


def test_the_map_has_what_vosviewer_needs(results):
    items = pl.read_csv(results / "fields/vosviewer_map.txt", separator="\t")
    links = pl.read_csv(results / "fields/vosviewer_network.txt", separator="\t", has_header=False)
    assert items["id"].to_list() == list(range(1, 13))
    assert items["cluster"].unique_counts().to_list() == [3] * 4
    assert items["weight<Publications>"].sum() == 242
    assert set(links[:, 0]) | set(links[:, 1]) == set(items["id"])


@pytest.mark.slow
def test_edits_survive_a_rerun_with_more_records_and_an_update(results, tmp_path):
    shutil.copytree(results, tmp_path / "results")
    placed = table(results, "assignments").rows_by_key("id", named=True, unique=True)
    top, one, other = placed["p0"]["level_1"], placed["p1"]["level_2"], placed["p2"]["level_2"]
    (tmp_path / "edits.csv").write_text(f"field,label,merge_into\n{top},Ice,\n{one},,{other}\n")
    runs = {
        "results": (264, settings(fields__edits="edits.csv")),
        "update": (300, settings(fields__previous="results")),
    }
    for out, (count, options) in runs.items():
        fields_of(tmp_path, topical_table(count), *LEVELS, *options, out=out)
        now = table(tmp_path / out, "assignments").rows_by_key("id", named=True, unique=True)
        assert now["p252"]["label_1"] == "Ice"
        for key in ("level_1", "level_2", "label_2"):
            assert now["p253"][key] == now["p2"][key] == placed["p2"][key]
    assert set(table(tmp_path / "update", "changes")["change"]) == {"continued"}


def test_format_1_opens_and_an_update_lists_the_new_and_the_gone(tmp_path):
    """That folder has the fields of topical_table(240), with the glacier renamed."""
    records = topical_table(264, topics=("Glacier", "Orchid", "Quasar", "Walrus"))
    is_new = pl.col("title").str.contains("walrus")
    renamed = records.with_columns(
        pl.when(is_new)
        .then(pl.col("id", "references").str.replace_all("p", "w"))
        .otherwise(pl.col("id", "references"))
    )
    fields_of(tmp_path, renamed, *LEVELS, *settings(fields__previous=FORMAT_1))
    changes = table(tmp_path / "results", "changes").filter(level=1)
    word = pl.col("label").str.extract(r"\w+", 0)
    assert set(changes.select(word, "change", "size", "previous_size", "kept").rows()) == {
        ("Ice", "continued", 66, 60, 60),
        ("Orchid", "continued", 66, 60, 60),
        ("Quasar", "continued", 66, 60, 60),
        ("Violin", "gone", 0, 60, 0),
        ("Walrus", "new", 66, 0, 0),
    }


def test_a_damaged_or_later_file_is_refused(tmp_path):
    file = tmp_path / "hierarchy.parquet"
    pl.DataFrame({"id": ["a"]}).write_parquet(
        file, metadata={"scifields": '{"format_version": 99}'}
    )
    with pytest.raises(UserError, match="format 99, from a later"):
        Stored.load(file)
    file.write_text("id\na")
    with pytest.raises(UserError, match="is damaged"):
        Stored.load(file)


@pytest.mark.slow
def test_too_few_publications_stop_the_fields_but_not_a_run(tmp_path):
    (tmp_path / "in.xml").write_text(pubmed(article(1), article(2)))
    assert (
        "too small for fields" in command("fields", "in.xml", cwd=tmp_path).stderr.splitlines()[-1]
    )
    assert "Left out: the fields" in succeed("run", "in.xml", cwd=tmp_path).stdout
    assert json.loads((tmp_path / "results/run.json").read_text())["parts"] == ["corpus"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fields__previous": "."}, "has no fields/hierarchy.parquet"),
        ({"fields__measure": "fuzed"}, "Did you mean FUSED"),
        ({"fields__counts": 3, "fields__sizes": 9}, "either counts or sizes"),
    ],
)
def test_a_wrong_setting_is_refused_at_once(tmp_path, options, message):
    (tmp_path / "in.xml").touch()
    (line,) = command("fields", "in.xml", *settings(**options), cwd=tmp_path).stderr.splitlines()
    assert message in line


@pytest.mark.slow
def test_the_fields_and_the_report_outlive_a_study_that_fails(tmp_path, server, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    succeed("demo", "--out", "demo", *settings(demo__publications=400), cwd=tmp_path)
    records = "demo/demo/synthetic-pubmed.xml.gz"
    run = command("run", records, *settings(mesh_server=server.url, mesh_year=1999), cwd=tmp_path)
    assert run.returncode == 1
    assert "status 404" in run.stderr.splitlines()[-1]
    assert "All other results are ready" in run.stderr.splitlines()[-1]
    assert table(tmp_path / "results", "fields").equals(table(tmp_path / "demo", "fields"))
    assert (tmp_path / "results/report.html").exists()


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["best", "EDC", "DC-BM25-7", "mine"])
def test_any_measure_gives_fields_and_the_rest_are_placed(tmp_path, measure):
    records = topical_table(240).with_columns(keywords=pl.col("title").str.extract(r"\w+mite", 0))
    pairs = [(f"p{one}", f"p{one + step}") for one in range(100) for step in (12, 24)]
    pl.DataFrame(pairs, ["source", "target"], orient="row").write_csv(tmp_path / "pairs.csv")
    options = {"study__measures": "[CC, BM25]", "study__own_measures__mine": "pairs.csv"}
    options["study__max_granularity"] = 0.5  # the themes are so far apart that curves start late
    fields_of(tmp_path, records, *settings(fields__measure=measure, fields__counts=12, **options))
    placed = table(tmp_path / "results", "assignments")
    assert len(placed.select("level_1", pl.col("id").str.slice(1).cast(int) % 12).unique()) == 12
    assert placed["level_1"].n_unique() == 12
    if measure == "best":
        measure = pl.read_csv(tmp_path / "results/study/ranking.csv")["measure"][0]
    assert Stored.load(tmp_path / "results/fields/hierarchy.parquet").settings["measure"] == measure


@pytest.mark.slow
@pytest.mark.parametrize("columns", [["title"], ["references"], ["title", "year"]], ids="+".join)
def test_titles_or_links_alone_will_do(tmp_path, columns):
    records = topical_table(120).with_columns(year=2020).select("id", *columns)
    options = settings(fields__counts=4, fields__previous="results")
    fields_of(tmp_path, records, *options)
    placed = table(tmp_path / "results", "assignments")
    assert placed["level_1"].count() == 120
    assert (
        placed.select(pl.col("id").str.slice(1).cast(int).mod(4).n_unique().over("level_1"))[
            "id"
        ].max()
        == 1
    )
    fields_of(tmp_path, records.head(110), *options)
    assert set(table(tmp_path / "results", "changes")["change"]) == {"continued"}
