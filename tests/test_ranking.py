import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from scifields.study.agreement import agreement_table
from scifields.study.curves import Curve, rank, sample_curves
from scifields.study.figures import write_figures
from scifields.study.uncertainty import with_intervals

EXAMPLE = {
    "DC": Curve.through([0.001, 0.01, 0.1], [0.6, 0.4, 0.1]),
    "BC": Curve.through([0.002, 0.02, 0.2], [0.5, 0.25, 0.05]),
}


def test_worked_example_of_a_curve():
    assert EXAMPLE["DC"].at([0.005, 0.05]) == approx([0.494214, 0.185259], abs=1e-6)


def test_worked_example_of_relative_accuracy():
    best = rank(EXAMPLE, max_granularity=1).table.row(0)
    assert best[0] == "DC"
    assert best[1:] == approx((1.021407, 1.053818, 0.002, 0.1), abs=1e-6)


def test_the_range_ends_at_the_largest_granularity_allowed():
    assert rank(EXAMPLE, 0.05).table["granularity_to"].to_list() == [0.05, 0.05]


def test_a_curve_is_never_extrapolated():
    assert np.isnan(EXAMPLE["DC"].at([0.0009, 0.11])).all()


def test_points_of_equal_granularity_merge():
    assert Curve.through([0.1, 0.01, 0.1], [0.2, 0.9, 0.4]).at(0.1) == approx(0.3)


def test_the_criterion_changes_neither_the_range_nor_the_mean():
    criterion = {"MeSH": Curve.through([0.01, 0.03], [1, 0.9])}
    assert rank(EXAMPLE | criterion, 0.05).table.equals(rank(EXAMPLE, 0.05).table)


@pytest.mark.parametrize(("start", "is_ranked"), [(0.025, True), (0.026, False), (0.3, False)])
def test_a_curve_that_starts_too_late_is_left_out_with_its_reason(start, is_ranked):
    table, left_out = rank(EXAMPLE | {"CC": Curve.through([start, 0.5], [0.2, 0.1])}, 0.05)
    assert ("CC" in table["measure"]) == is_ranked
    assert left_out["measure"].to_list() == ([] if is_ranked else ["CC"])
    assert all(f"starts at granularity {start}" in reason for reason in left_out["reason"])


@given(st.integers(0, 2**16), st.integers(1, 6))
def test_relative_accuracies_average_exactly_1(seed, count):
    random = np.random.default_rng(seed)
    grids = np.geomspace(1e-3, 0.1, 5) * random.uniform(0.5, 2, (count, 5))
    curves = {str(n): Curve.through(grid, random.random(5)) for n, grid in enumerate(grids)}
    table = rank(curves, 0.05).table
    assert table.select("^relative.*$").mean().row(0) == approx((1, 1), abs=1e-12)
    assert table["relative_accuracy"].is_sorted(descending=True)


def test_figures_are_drawn_even_when_nothing_can_be_ranked(tmp_path):
    curves = {name: Curve.through([0.5], [0.1]) for name in ("DC", "DC-BM25-7", "MeSH")}
    ranking = with_intervals(rank(curves, 0.05).table, pl.DataFrame(), {}, seed=0)
    assert ranking.is_empty()
    paths = [tmp_path / "text_measures.png", tmp_path / "relative_accuracy.pdf"]
    points = sample_curves(curves)
    write_figures(pl.DataFrame(points), points, ranking, agreement_table({}), paths)
    assert [path.read_bytes()[1:4] for path in paths] == [b"PNG", b"PDF"]
