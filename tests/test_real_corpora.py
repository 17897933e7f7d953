"""The study of real corpora, against an independent script on spaCy, SciPy and igraph."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

from scifields.study.curves import curves_of
from tests.support import ROOT, settings, succeed

pytestmark = pytest.mark.slow

CORPORA = ["long-covid", "five-reviews"]
FUNNELS = [(6530, 5602, 4635, 2871), (3700, 3480, 2264, 1922)]
ACCURACY_AT_ONE_PERCENT = {
    "MeSH": (0.593, 0.731),
    "DC-BM25-25": (0.202, 0.574),
    "DC-BM25-50": (0.205, 0.568),
    "DC-BM25-100": (0.198, 0.571),
    "BM25": (0.171, 0.544),
    "EDC": (0.167, 0.551),
    "DC-BC-CC-5": (0.154, 0.546),
    "DC-BC-CC-1": (0.135, 0.532),
    "BC": (0.126, 0.491),
    "DC": (0.123, 0.456),
    "CC": (0.077, 0.284),
}


def assert_agreement(data, results, corpus, *options):
    same_settings = settings(
        mesh_tree=data / "mesh/descriptors.tsv.gz",
        study__types="null",
        study__repeats=0,
        study__measures=list(ACCURACY_AT_ONE_PERCENT),
        study__resolutions=np.geomspace(2e-4, 5e-2, 11).tolist(),
    )
    succeed("study", data / "corpora" / corpus, "--out", results, *same_settings, *options)
    place = CORPORA.index(corpus)
    funnel = pl.read_csv(results / "study/funnel.csv")["publications"].to_list()
    assert funnel == approx(FUNNELS[place], rel=0.01)
    curves = curves_of(pl.read_csv(results / "study/solutions.csv"))
    assert {measure: float(curve.at(0.01)) for measure, curve in curves.items()} == approx(
        {measure: values[place] for measure, values in ACCURACY_AT_ONE_PERCENT.items()}, abs=0.025
    )


@pytest.mark.parametrize("corpus", CORPORA)
def test_the_fast_path_agrees(data, tmp_path, corpus):
    assert_agreement(data, tmp_path, corpus)


def test_the_stock_libraries_agree(data, tmp_path, spacy_model):
    assert_agreement(data, tmp_path, "five-reviews", "--config", ROOT / "config/reference.yaml")


@pytest.mark.parametrize("corpus", [*CORPORA, "archaeology", "chemical-space", "chatgpt", "tinyml"])
def test_a_run_places_nearly_all_in_nested_fields(data, tmp_path, corpus):
    tree = settings(mesh_tree=data / "mesh/descriptors.tsv.gz")
    succeed("run", data / "corpora" / corpus, "--out", tmp_path, *tree)
    placed = pl.read_csv(tmp_path / "fields/assignments.csv", infer_schema=False)
    assert placed["level_1"].count() > 0.99 * len(placed)
    levels = placed.select(r"^level_\d$").unique()
    assert levels[:, -1].is_unique().all()
    labels = pl.read_csv(tmp_path / "fields/fields.csv")
    assert labels.select("parent", "label").is_unique().all()
    assert labels.join(labels, left_on=["parent", "label"], right_on=["field", "label"]).is_empty()
    assert (tmp_path / "report.html").stat().st_size < 15e6


def test_the_main_fields_recover_the_five_reviews(data, tmp_path):
    folder = data / "corpora/five-reviews"
    succeed("fields", folder, "--out", tmp_path)
    sources = pl.concat(
        pl.read_ndjson(file, schema={"id": pl.String}).select(
            openalex=pl.col("id").str.extract(r"W\d+", 0), file=pl.lit(file.name)
        )
        for file in folder.iterdir()
    )
    placed = pl.read_csv(tmp_path / "fields/assignments.csv").join(sources, "openalex")
    largest = (
        placed.drop_nulls("level_1").group_by("level_1", "file").len().group_by("level_1").max()
    )
    assert len(largest) <= 15
    assert largest["len"].sum() >= 0.95 * len(placed) == 0.95 * 3700
