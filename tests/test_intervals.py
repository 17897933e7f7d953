"""Resampling, against theory, NumPy and SciPy; and the simulations, against the paper."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from scifields import UserError, stability_interval
from scifields.chance import seeded
from scifields.impact.full_bootstrap import full_intervals
from scifields.impact.resampling import CODES, Groups, Scheme, intervals, replicate_means
from scifields.impact.scores import Population
from scifields.impact.simulation import true_top_mean
from tests.support import settings, succeed

SCORES = np.random.default_rng(0).lognormal(0, 0.7, 3001)


def shares(count, method, replicates, share, seed=0):
    """The share of each publication in each replicate."""
    terms = np.vstack([np.eye(count), np.ones(count)])
    return replicate_means(
        terms, 0, count, Scheme(CODES[method], replicates, share), seeded(seed)
    ).T


@given(st.integers(2, 70), st.sampled_from([0.0, 0.03, 0.1, 0.25, 0.5]), st.integers(0, 99))
def test_each_round_of_the_jackknife_leaves_out_every_publication_once(count, share, seed):
    parts = min(round(1 / share), count) if share else count
    is_out = shares(count, "jackknife", 100, share, seed).reshape(-1, parts, count) == 0
    assert (is_out.sum(axis=1) == 1).all()
    assert np.ptp(is_out.sum(axis=2)) <= 1
    assert len(is_out) == (1 if parts == count else -(-100 // parts))


def test_a_subsample_keeps_nine_tenths_each_as_often():
    is_kept = shares(37, "subsample", 4000, 0.1) > 0
    assert (is_kept.sum(axis=1) == 33).all()
    assert is_kept.mean(axis=0) == approx(33 / 37, abs=0.02)


def test_the_bootstrap_draws_n_times_evenly_and_independently():
    times = shares(7, "bootstrap", 20_000, 0.1) * 7
    assert times.sum(axis=1) == approx(7)
    assert times.mean(axis=0) == approx(1, abs=0.03)
    assert np.cov(times.T) == approx(np.eye(7) - 1 / 7, abs=0.04)


@pytest.mark.parametrize("count", [4097, 8192, 21_000])
def test_the_bootstrap_of_a_large_unit_is_multinomial_across_its_blocks(count):
    part = np.arange(count) * 9 // count
    terms, scheme = np.vstack([part == np.c_[:9], np.ones(count)]), Scheme(0, 6000, 0.1)
    times = replicate_means(terms, 0, count, scheme, seeded(0))
    chances = np.bincount(part) / count
    assert times.sum(axis=0) == approx(1)
    assert times.mean(axis=1) == approx(chances, abs=4 * (0.1 / count / 6000) ** 0.5)
    assert count * np.cov(times) == approx(np.diag(chances) - np.outer(chances, chances), abs=0.007)


@pytest.mark.parametrize("replicates", [2, 41, 1000, 30_000])
def test_the_bounds_are_numpys_percentiles_of_the_replicates(replicates):
    scores, scheme = SCORES[:50], Scheme(CODES["bootstrap"], replicates, 0.1)
    means = replicate_means(np.vstack([scores, np.ones(50)]), 0, 50, scheme, seeded(3))
    found = stability_interval(scores, "bootstrap", replicates, seed=3)
    assert found == approx(np.percentile(means, [2.5, 97.5]), rel=1e-12)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_bootstrap_is_scipys_and_the_others_are_a_third_as_wide(is_weighted):
    weights = 1 / (1 + (SCORES > 1) * is_weighted * np.arange(len(SCORES)) % 4)

    def mean(scores, weights, axis):
        return np.average(scores, axis, weights)

    options = {"paired": True, "n_resamples": 3000, "method": "percentile", "batch": 200, "rng": 0}
    expected = np.array(stats.bootstrap((SCORES, weights), mean, **options).confidence_interval)
    middle, width = mean(SCORES, weights, 0), np.ptp(expected)
    for method, scale in {"bootstrap": 1, "subsample": 1 / 3, "jackknife": 1 / 3}.items():
        found = stability_interval(SCORES, method, 4000, weights)
        assert found == approx(middle + scale * (expected - middle), abs=0.05 * scale * width)


def test_delete_one_is_exact():
    means = [np.delete(SCORES[:30], place).mean() for place in range(30)]
    assert stability_interval(SCORES[:30], share=0) == approx(np.percentile(means, [2.5, 97.5]))


def test_a_groups_bounds_depend_only_on_its_own_scores_and_seed():
    scores, scheme = np.tile(SCORES, 150), Scheme(CODES["jackknife"], 100, 0.1)
    starts = np.arange(150) * len(SCORES)
    groups = Groups(starts, starts + len(SCORES), np.repeat(seeded(0), 150))
    bounds = intervals(scores, np.ones_like(scores), groups, scheme, threads=2)[:, 0]
    assert set(map(tuple, bounds)) == {stability_interval(SCORES, replicates=100)}
    assert stability_interval(SCORES, seed=1) != stability_interval(SCORES)


def test_the_full_bootstrap_works_out_the_baselines_anew():
    random = np.random.default_rng(0)
    citations, is_unit = (
        np.sort(random.permutation(900)[:300]).astype(float),
        random.random(300) < 0.6,
    )
    population = Population(
        np.arange(300, dtype="u4"), np.zeros(300, "u4"), citations, np.ones(300)
    )
    members = np.concatenate([np.flatnonzero(is_unit), np.arange(300)]).astype("u4")
    groups = Groups(
        np.array([0, is_unit.sum()]), np.array([is_unit.sum(), len(members)]), np.zeros(2, "u8")
    )
    unit, whole = full_intervals(population, [10], members, np.ones(len(members)), groups, 4000, 0)
    assert whole == approx(np.array([[1, 1], [0.1, 0.1]]))
    drawn = np.sort(random.integers(300, size=(4000, 300)))
    counts, own = citations[drawn], is_unit[drawn]
    replicates = [np.average(counts, 1, own) / counts.mean(1), own[:, -30:].sum(1) / own.sum(1)]
    assert unit == approx(np.percentile(replicates, [2.5, 97.5], axis=1).T, abs=0.005)


@pytest.mark.parametrize(
    "arguments",
    [([1],), ([1, None],), (["a", "b"],), ([1, 2], "jacknife"), ([1, 2], "bootstrap", 9, [1, 0])],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(UserError):
        stability_interval(*arguments)


def test_the_truth_is_that_of_whole_samples():
    samples = np.sort(np.random.default_rng(0).standard_normal((20_000, 100)))
    assert true_top_mean(100, 20_000, 0) == approx(samples[:, -10:].mean(), abs=0.006)


@pytest.mark.slow
def test_the_simulations_give_the_papers_coverage_and_the_exact_bounds(tmp_path):
    assert (
        "Simulation 2"
        in succeed("simulate", "--out", tmp_path, *settings(simulation__quick=True)).stdout
    )
    first, second = (pl.read_csv(tmp_path / f"simulation/simulation_{n}.csv") for n in (1, 2))
    assert first.filter(n=500)["coverage"].to_list() == approx([0.8, 0.943], abs=0.03)
    exact = {500: (0.074, 0.128, 0.091111, 0.108889), 1000: (0.082, 0.119, 0.093333, 0.105556)}
    for size, method, *bounds in (
        second.filter(replicates=1000).select("n", "method", "lower", "upper").rows()
    ):
        assert bounds == approx(
            exact[size][:2] if method == "bootstrap" else exact[size][2:], abs=1 / size
        )
    assert len(second) == 2 * 3 * 3
    assert len(list(tmp_path.glob("simulation/*.png"))) == 2
