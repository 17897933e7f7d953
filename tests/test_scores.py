"""Scores, eligibility and units, against values worked out by hand."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from scifields.impact.comparison import ranking
from scifields.impact.countries import countries_of, country_named
from scifields.impact.eligibility import Conditions, counted
from scifields.impact.indicators import Settings, indicators
from scifields.impact.institutions import institutions_of, told_apart
from scifields.impact.population import fields_by, score, scores_by_publication
from scifields.impact.units import unit_weights
from tests.support import corpus_of

NO_REASON = {"reason": pl.lit(None, pl.String), "complete": 0}


def scored(rows, tops=(10,), given=None, source="table"):
    """Each row is a publication's citations and its fields, one letter each."""
    table = pl.DataFrame(rows, ["citations", "field"], orient="row").with_columns(
        id=pl.int_range(pl.len()).cast(pl.String).str.zfill(4),
        year=2000,
        type=pl.lit("article"),
        source=source if isinstance(source, pl.Series) else pl.lit(source),
        **NO_REASON,
    )
    fields = table.select("id", pl.col("field").str.split("")).explode("field", empty_as_null=False)
    found = score(table.drop("field"), fields, list(tops), given)
    return scores_by_publication(found.rows, list(tops)), found


def test_ties_at_the_threshold_share_the_top():
    scores, _ = scored([(0, "X")] * 90 + [(10, "X")] * 10 + [(20, "X")] * 5)
    assert scores["top10"].to_list() == approx([0] * 90 + [0.55] * 10 + [1] * 5)


def test_a_publication_in_two_fields_is_half_in_each():
    scores, found = scored([(2, "X"), (3, "X"), (8, "Y"), (6, "Z"), (5, "XY")])
    assert found.baselines["expected"].to_list() == approx([3, 7, 6])
    assert scores["ncs"][-1] == approx(5 / 4.2)
    assert scores["ncs"].mean() == approx(1)


FIELDS = st.sets(st.sampled_from("WXYZ"), min_size=1).map(sorted).map("".join)


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0, 0, 1, 1, 2, 7, 900]), FIELDS), min_size=1, max_size=60
    )
)
def test_the_whole_population_is_exactly_average_also_against_its_own_baselines(rows):
    scores, found = scored(rows, [10, 1, 50])
    assert scores.select("ncs", "top10", "top1", "top50").mean().row(0) == approx(
        (1, 0.1, 0.01, 0.5)
    )
    assert scores["top10"].is_between(0, 1 + 1e-9).all()
    assert scored(rows, [10, 1, 50], found.baselines)[0].equals(scores)


def test_counts_of_two_databases_never_share_a_reference_set():
    scores, _ = scored([(1, "X"), (3, "X"), (10, "X"), (30, "X")], source=pl.Series(list("aabb")))
    assert scores["ncs"].to_list() == [0.5, 1.5, 0.5, 1.5]


def test_a_publication_needs_a_baseline_in_each_of_its_fields():
    given = scored([(2, "X"), (6, "X")])[1].baselines.with_columns(field=pl.lit("x"))
    scores, found = scored([(8, "X"), (1, "XY")], given=given)
    assert scores.select("ncs", "top10").rows() == [(2, 1)]
    assert found.excluded.rows() == [("0001", "no baseline for its field, year, type and source")]


def reasons(source, exported=None, links=(), **conditions):
    rows = [(2015, "article", 0), (None, "review", 1), (2015, None, None), (2015, "letter", 1)]
    rows += [(year, None, 4) for year in (2018, 2019, 2020)]
    corpus = pl.LazyFrame(rows, ["year", "type", "citations"], orient="row").with_columns(
        id=pl.int_range(7).cast(pl.String),
        citations_source=pl.lit(source),
        exported=pl.lit(exported, pl.Date),
    )
    cites = pl.LazyFrame(list(links), {"cited": str, "year": int}, orient="row")
    return counted(corpus, cites, Conditions(2027, ["article", "review"], **conditions))


@pytest.mark.parametrize(
    ("source", "exported", "conditions", "recent"),
    [
        ("Web of Science", date(2021, 12, 31), {}, 1),
        ("Scopus", None, {}, 2),
        ("Scopus", None, {"years": (2015, 2020)}, 2),
        ("table", None, {}, 0),
    ],
)
def test_what_is_missing_or_recent_is_left_out(source, exported, conditions, recent):
    assert reasons(source, exported, **conditions)["reason"].to_list() == [
        *(None, "no year", "no citation count", "not of a type that is scored"),
        *[None] * (3 - recent),
        *["too recent for a full year of citations"] * recent,
    ]


def test_citations_in_the_input_count_within_the_window():
    links = [("0", 2016), ("0", 2017), ("0", 2018), ("0", None), ("4", 2019), ("4", 2020)]
    table = reasons("Scopus", links=links, citations="corpus", window=2)
    assert table["citations"].to_list() == [2, 0, 0, 0, 2, 0, 0]
    assert table["reason"][4] == "too recent for 2 full years of citations"
    assert reasons("Scopus", links=links, citations="corpus")["citations"][0] == 4


@pytest.mark.parametrize(("count", "expected"), [(240, "level 2"), (120, "level 1"), (40, "none")])
def test_the_finest_level_with_large_enough_sets_is_taken(count, expected):
    number = pl.int_range(count)
    members = pl.select(
        id=number, level_1=number % 2, level_2=number % 8, level_3=number % 16
    ).cast(pl.String)
    eligible = members.select("id", year=1, type=1, source=1)
    assert fields_by("scifields", eligible, None, None, members.lazy())[1].startswith(expected)


ADDRESSES = [
    (
        "Stanford Univ, Dept Anthropol, Stanford, CA 94305 USA",
        True,
        "Stanford Univ",
        "United States",
    ),
    ("UNIV ARIZONA,TUCSON,AZ 85721", True, "UNIV ARIZONA", "United States"),
    ("UCL, Inst Archaeol, London WC1H 0PY, England", True, "UCL", "United Kingdom"),
    ("Univ Barcelona, Carrer Palau 7, Barcelona, Spain", True, "Univ Barcelona", "Spain"),
    ("Chinese Acad Sci, IVPP, Beijing, Peoples R China", True, "Chinese Acad Sci", "China"),
    ("Dept Archaeol, Ankara, Turkiye", True, None, "Türkiye"),
    ("Georgian Natl Museum, Tbilisi, Georgia", True, "Georgian Natl Museum", "Georgia"),
    (
        "Department of Physics, University of Bologna, Bologna, Italy",
        False,
        "University of Bologna",
        "Italy",
    ),
    ("Institute for AI, ETH Zurich, Switzerland", False, "ETH Zurich", "Switzerland"),
    ("AI Group, Arm Ltd., Cambridge, U.K.", False, "Arm Ltd", "United Kingdom"),
    (
        "School of Law, University of California, Davis, CA, United States",
        False,
        "University of California, Davis",
        "United States",
    ),
    ("Yonsei University, Seoul, Korea, Republic of", False, "Yonsei University", "South Korea"),
    (
        "Emory University, Atlanta, Georgia. Electronic address: a@b.org.",
        False,
        "Emory University",
        "United States",
    ),
    ("Rutgers University, Newark, New Jersey", False, "Rutgers University", "United States"),
    ("Center for Robots - ETH Zurich, Zurich, Switzerland", False, "ETH Zurich", "Switzerland"),
    ("Chipmakers, Milan, Italy", False, "Chipmakers", "Italy"),
    ("Smart Sensing, Chipmakers, Milan, Italy", False, "Chipmakers", "Italy"),
    ("Department of Surgery, Somewhere", False, None, None),
]


def test_addresses_give_their_institution_and_country():
    addresses, leads, institutions, countries = map(list, zip(*ADDRESSES, strict=True))
    assert countries_of(pl.Series(addresses)).to_list() == countries
    assert institutions_of(pl.Series(addresses), pl.Series(leads)).to_list() == institutions


def test_names_and_codes_give_one_country():
    names = pl.DataFrame({"name": ["nz", "NZL", "new zealand", "Côte d'Ivoire", "NA", "Atlantis"]})
    found = names.select(country_named(pl.col("name"))).to_series().to_list()
    assert found == [*["New Zealand"] * 3, "Côte d'Ivoire", "Namibia", None]


@pytest.mark.parametrize(
    ("column", "units"),
    [
        ("country", [*["United Kingdom"] * 3, "China", "Atlantis"]),
        ("region", ["England", "England", "Scotland", "CN", "Atlantis"]),
    ],
)
def test_a_users_countries_get_standard_names_and_regions_keep_theirs(tmp_path, column, units):
    table = f"id,{column}\na,England\nb,ENGLAND\nc,Scotland\nd,CN\ne,Atlantis\n"
    corpus = corpus_of(tmp_path, table)
    tables = corpus.publications.lazy(), corpus.attributes.lazy()
    weights = unit_weights(corpus.publications["id"], *tables, None, "field", "fractional", None)
    assert weights["unit"].to_list() == units


def test_spellings_are_joined_and_namesakes_kept_apart():
    names = ["UNIV OXFORD", "University of Oxford", "Acad Sci", "Academy of Sciences", None]
    table = pl.DataFrame({"institution": names, "country": ["UK", "UK", "Cuba", "Iran", "UK"]})
    assert told_apart(table).to_list() == [
        *["University of Oxford"] * 2,
        "Acad Sci (Cuba)",
        "Acad Sci (Iran)",
        None,
    ]


def test_few_small_units_are_called_above_or_below_average_by_chance():
    random, count = np.random.default_rng(0), 25 * 600
    top = random.choice([0, 0.25, 1], count, p=[0.84, 0.08, 0.08])
    scores = pl.DataFrame({"id": np.arange(count), "year": 2020, "ncs": 10 * top, "top10": top})
    weights = scores.select(
        publication="id", unit_type=pl.lit("unit"), unit=(pl.col("id") // 25).cast(str), weight=1.0
    )
    settings = Settings([10], ["bootstrap"], 500, 0.1, 20, [], 0, is_relative=True)
    units = ranking(indicators(scores, weights, None, settings))
    assert (units["upper"] < 0.1).mean() > 0.08
    assert units["verdict"].is_in(["above", "below"]).mean() < 0.05
