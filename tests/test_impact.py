"""`scifields impact`, as users type it."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

from tests.support import command, settings, succeed, wos_fields, wos_text

FORMULA = "=Small $\\frac$ <b>"


def records(count=900):
    """Synthetic. North is cited twice as often, and the first publication is a freak."""
    random = np.random.default_rng(0)
    unit = np.resize(["North", "South", "north; South", "East", "West", "Mid"], count).astype(
        object
    )
    unit[-30:], unit[-3:] = "Uncited", FORMULA
    citations = (random.lognormal(2, 0.8, count) * np.where(unit == "North", 2, 1)).astype(int)
    citations[unit == "Uncited"], citations[3] = 0, 20_000
    years, fields = random.integers(2010, 2014, count), random.choice(["Law", "law", "Art"], count)
    table = {
        "id": [f"p{n:03}" for n in range(count)],
        "year": years,
        "type": "Article",
        "field": fields,
    }
    return pl.DataFrame(table | {"citations": citations, "unit": unit.tolist()})


def impact_of(folder, table, *options, out="results"):
    table.write_csv(folder / "in.csv")
    return succeed("impact", "in.csv", "--out", out, *options, cwd=folder)


def read(results, name):
    return pl.read_csv(results / f"impact/{name}.csv", infer_schema_length=None)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("impact")
    gaps = pl.DataFrame(
        {
            "id": ["count", "field", "year"],
            "year": [2010, 2010, None],
            "citations": [None, 1, 1],
            "field": ["Art", None, "Art"],
        }
    )
    options = settings(
        impact__methods="[jackknife, bootstrap, subsample, full-bootstrap]",
        impact__blocks=2,
        impact__tops=1,
    )
    run = impact_of(folder, pl.concat([records(), gaps], how="diagonal"), *options)
    assert "relative to this corpus" in run.stdout
    return folder / "results"


def test_every_publication_is_scored_or_listed(results):
    citations = pl.col("citations")
    expected = records().select(
        citations / citations.mean().over("year", pl.col("field").str.to_lowercase())
    )
    assert read(results, "scores")["ncs"].to_list() == approx(expected.to_series().to_list())
    assert read(results, "excluded").rows() == [
        ("count", "no citation count"),
        ("field", "no field"),
        ("year", "no year"),
    ]


def test_the_indicators_are_the_weighted_means_of_the_audit_table(results):
    weights, table = (
        read(results, "weights").join(read(results, "scores"), "id"),
        read(results, "indicators"),
    )
    assert weights.filter(id="p002").select("unit", "weight").rows() == [
        ("North", 0.5),
        ("South", 0.5),
    ]
    periods = {"all": (2010, 2013), "2011": (2011, 2011), "2012–2013": (2012, 2013)}
    for period, years in periods.items():
        own = weights.filter(pl.col("year").is_between(*years), unit="North")
        for indicator, score in {"mncs": "ncs", "pp_top10": "top10", "pp_top1": "top1"}.items():
            rows = table.filter(unit="North", period=period, indicator=indicator)
            assert rows["value"].to_list() == approx(
                [np.average(own[score], weights=own["weight"])] * 4
            )
            assert rows["publications"][0] == own["weight"].sum()
    by_field = read(results, "fields_by_unit").group_by("unit").agg(pl.sum("publications"))
    assert set(by_field.rows()) == set(
        table.filter(period="all").select("unit", "publications").rows()
    )


def test_only_the_bootstrap_ranks_and_odd_units_get_a_reason(results):
    table, ranking = read(results, "indicators").filter(period="all"), read(results, "ranking")
    assert dict(table.select("method", "interval").rows()) == {
        "jackknife": "stability", "subsample": "stability",
        "bootstrap": "confidence", "full-bootstrap": "confidence",
    }  # fmt: skip
    assert set(
        table.filter(pl.col("lower").is_null(), indicator="pp_top10")
        .select("unit", "reason")
        .rows()
    ) == {
        (f"'{FORMULA}", "fewer than 20 publications"),
        ("Uncited", "all its scores are equal"),
    }
    assert ranking.select("unit", "verdict", "best_rank", "method").row(0) == (
        "North",
        "above",
        1,
        "bootstrap",
    )
    for row in ranking.iter_rows(named=True):
        assert row["best_rank"] == 1 + (ranking["lower"] > row["upper"]).sum()
        assert row["worst_rank"] == len(ranking) - (ranking["upper"] < row["lower"]).sum()
    assert ranking.drop_nulls("dominated_by").select("unit", "dominated_by").rows() == [
        ("East", "p003")
    ]
    assert table.select("reference", "citation_source", "counting").unique().rows() == [
        ("relative to this corpus", "table", "fractional")
    ]
    assert "Citation impact" in (results / "report.html").read_text()


@pytest.mark.slow
def test_a_units_own_file_gets_no_score_until_it_has_baselines(results, tmp_path):
    own = records().filter(pl.col("unit").str.contains("orth"))
    assert "North is on 90% or more" in impact_of(tmp_path, own).stdout
    assert read(tmp_path / "results", "indicators").filter(unit="North")["value"].count() == 0

    (tmp_path / "aliases.csv").write_text(f"Alias;Unit\nNORTH;{FORMULA}\n")
    options = {
        "baselines": results / "impact/baselines.csv",
        "aliases": "aliases.csv",
        "counting": "full",
        "only": f"['{FORMULA}']",
    }
    impact_of(
        tmp_path, own, *settings(**{f"impact__{key}": value for key, value in options.items()})
    )
    expected = read(results, "scores").join(own, "id")
    (row,) = read(tmp_path / "results", "ranking").iter_rows(named=True)
    assert (row["mncs"], row["pp_top10"]) == approx(expected.select("ncs", "top10").mean().row(0))
    assert row["reference"] == "relative to the baselines in baselines.csv"
    assert "$ &lt;b&gt;" in (tmp_path / "results/report.html").read_text()


@pytest.mark.slow
def test_addresses_share_a_publication_and_a_few_units_are_told_so(tmp_path):
    places = [
        "Univ Oslo, Dept A, Oslo, Norway.",
        "Univ Oslo, Dept B, Oslo, Norway.",
        "Lund Univ, Lund, Sweden.",
    ]
    fields = {"WC": "Law; Art", "DA": "2020-01-01", "C3": "Some Parent"}
    works = [
        wos_fields(n, C1=places[[0, 0, 2, 1][n % 4] : [3, 1, 3, 2][n % 4]], TC=str(n), **fields)
        for n in range(1, 81)
    ]
    (tmp_path / "in.txt").write_text(wos_text(*works))
    run = succeed("impact", "in.txt", *settings(impact__field="categories"), cwd=tmp_path)
    assert "compared only with each other" in " ".join(run.stdout.split())
    shares = read(tmp_path / "results", "weights").filter(pl.col("id").str.ends_with("04"))
    assert dict(shares.select("unit", "weight").rows()) == approx(
        {"Norway": 2 / 3, "Sweden": 1 / 3, "Univ Oslo": 2 / 3, "Lund Univ": 1 / 3}
    )


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        ("-1", {}, "row 3: citations is '-1'"),
        ("many", {}, "row 3: citations is 'many'"),
        ("1", {"impact__units": "unti"}, "no values in a column unti. Did you mean unit?"),
        ("1", {"impact__years": 1999}, "No publication can be scored: 2 (outside impact.years)"),
        ("1", {"impact__window": 2}, "Set impact.citations to corpus"),
    ],
)
def test_bad_input_gets_one_clear_message(tmp_path, count, options, message):
    (tmp_path / "in.csv").write_text(
        f"id,year,field,citations,unit\na,2010,X,1,A\nb,2010,X,{count},B\n"
    )
    run = command("impact", "in.csv", *settings(**options), cwd=tmp_path)
    assert run.returncode == 1
    assert message in run.stderr.splitlines()[-1]


@pytest.mark.slow
def test_the_order_of_rows_and_the_cores_change_nothing(tmp_path):
    table = records(3000)
    impact_of(tmp_path, table, "--cores", 1, out="one")
    impact_of(tmp_path, table.reverse(), "--cores", 2, out="other")
    for file in (tmp_path / "one/impact").iterdir():
        assert file.read_bytes() == (tmp_path / "other/impact" / file.name).read_bytes(), file.name


@pytest.mark.slow
def test_without_units_there_are_still_scores(tmp_path):
    assert "No unit is ranked" in impact_of(tmp_path, records().drop("unit")).stdout
    assert len(read(tmp_path / "results", "scores")) == 900
