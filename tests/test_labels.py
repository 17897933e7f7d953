"""Labels, edits and years."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from pytest import approx

from scifields.errors import UserError
from scifields.fields.candidates import find_candidates
from scifields.fields.edits import Edits
from scifields.fields.growth import Years, growth
from scifields.fields.labels import Term, label_siblings, relevance, sample_weights, top_terms
from scifields.records.field_edits import read_edits

SCHEMA = {"title": str, "abstract": str, "keywords": pl.List(str), "journal": str}


def terms_of(*fields):
    """Each field is a title and an abstract, which eight publications have."""
    rows = [{"title": title, "abstract": text} for title, text in fields for _ in range(8)]
    numbers = np.arange(len(rows), dtype="i4") // 8
    candidates = find_candidates(pl.DataFrame(rows, SCHEMA))
    (listed,) = top_terms([numbers], np.ones(len(rows)), candidates)
    return [[term.text for term in terms] for terms in listed]


def term(text, score):
    return Term(text, frozenset(text.lower().split()), 0.5, score)


def test_the_worked_example():
    assert relevance(40 / 100, 50 / 1000, 1 / 2) == approx(1.788854)


def test_terms_are_whole_specific_and_written_as_in_prose():
    ending = " The results of this study are from Elsevier Ltd and the cohort."
    first, second, third = terms_of(
        ("ANCIENT DNA FROM THE BRONZE AGE", f"We read ancient DNA from the Bronze Age.{ending}"),
        (
            "On Quality Of Life",
            "We rate the quality of life with Parkinson's disease in the cohort.",
        ),
        ("On β-Amyloid", "We weigh β-amyloid and mRNA in the cohort."),
    )
    assert set(first) == {"ancient DNA", "Bronze Age"}
    assert set(second) == {"quality of life", "Parkinson's disease"}
    assert set(third) == {"β-amyloid", "mRNA"}


@pytest.mark.parametrize("text", [None, "", "考古学研究", "…", "of"])
def test_text_without_terms_gives_none(text):
    assert terms_of((text, None), (text, text)) == [[], []]


def test_labels_differ_from_their_siblings_and_their_parent_and_repeat_nothing():
    terms = {
        "a": [term("Maya", 9), term("Mexico", 8), term("ancient Maya", 7), term("cenotes", 1)],
        "b": [term("Maya", 5), term("mRNA", 4), term("glass", 3)],
        "c": [term("X-ray fluorescence", 5), term("XRF", 4), term("pottery", 3), term("jade", 3)],
        "d": [term("glass", 1)],
        "e": [],
    }
    assert label_siblings(terms, {"d": "Glass"}, "Maya and Mexico") == {
        "a": "Maya and cenotes",
        "b": "mRNA",
        "c": "X-ray fluorescence, pottery and jade",
        "d": "Glass",
    }


def test_a_sample_stands_for_its_field():
    fields = np.repeat([0, 1, -1], [250, 30, 5])
    weights = sample_weights(fields)
    assert np.count_nonzero(weights) == 130
    assert np.bincount(fields + 1, weights) == approx([0, 250, 30])


def edits(tmp_path, text):
    (tmp_path / "edits.csv").write_text(text)
    return Edits(read_edits(tmp_path / "edits.csv"), "edits.csv")


MEMBERS = pl.DataFrame(
    {
        "level_1": ["L1-a", "L1-a", "L1-b", "L1-c", None],
        "level_2": ["L2-a", "L2-b", "L2-c", "L2-d", None],
    }
)


def test_merges_follow_chains_and_keep_the_levels_nested(tmp_path):
    table = "My edits\n\nField;Label;Merge into\nl2-A;;L2-c\nL2-c;;L2-d\nL1-c;'=Mine;L1-a\nL2-b;;\n"
    mine = edits(tmp_path, table)
    assert mine.labels == {"L1-c": "=Mine"}
    moved, kept = ("L1-a", "L2-d"), ("L1-a", "L2-b")
    assert mine.merge(MEMBERS).rows() == [moved, kept, moved, moved, (None, None)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("L2-a,,L1-a", "row 2: only fields of one level"),
        ("L2-a,,L2-b\nL2-b,,L2-a", "row 2: .* in a circle"),
        ("L2-a,One,\nL2-a,Two,", "row 3: an earlier row"),
        (",One,", "row 2: the field is missing"),
        ("L2-a,,\nL2-f,One,", "row 3: there is no field L2-f"),
    ],
)
def test_a_faulty_edit_names_its_row(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        mine = edits(tmp_path, f"field,label,merge_into\n{rows}\n")
        mine.check({*MEMBERS["level_1"], *MEMBERS["level_2"]}, [])
        mine.merge(MEMBERS)


@pytest.mark.parametrize(
    ("counts", "exported", "last_complete"),
    [
        ([10, 20, 30], date(2022, 6, 1), 2021),
        ([10, 20, 30], date(2025, 6, 1), 2022),
        ([10, 20, 30], None, 2021),
        ([10, 20, 1], None, 2020),
    ],
)
def test_the_year_of_the_export_or_else_the_last_is_incomplete(counts, exported, last_complete):
    years = pl.DataFrame({"year": np.repeat([2020, 2021, 2022], counts)})
    table = years.with_columns(exported=pl.lit(exported, pl.Date))
    assert Years.of(table) == (2020, 2022, last_complete)
    expected = {2020: None, 2021: 1, 2022: 0.5}[last_complete]
    assert table.select(growth(Years.of(table))).item() == expected
