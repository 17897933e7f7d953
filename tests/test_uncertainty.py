"""Intervals, ties, and the agreement between solutions."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from scifields.clustering.optimisers import Runs
from scifields.clustering.sweep import sweep
from scifields.matrices import Matrix
from scifields.planning.study import fitting_resolutions
from scifields.relatedness.network import normalise, symmetrise
from scifields.relatedness.top_k import top_k
from scifields.study.agreement import agreement, agreement_table, matching_resolutions
from scifields.study.curves import curves_of, rank
from scifields.study.evaluation import first_run, read_parts, read_solutions, write_scores
from scifields.study.uncertainty import margin_of_error, with_intervals

COUNT = 600


def noisy_neighbours(places, noise, random):
    seen = places + random.normal(0, noise, places.shape)
    closeness = 1 / (1 + np.linalg.norm(seen[:, None] - seen, axis=2))
    return normalise(top_k(Matrix(closeness.astype(np.float32)), 20))


def ranking_of(folder, networks, criterion, runs):
    """Each network has seeds of its own."""
    resolutions = fitting_resolutions(COUNT, 0.05)
    for place, (name, network) in enumerate(networks.items()):
        sweeps = [Runs(resolutions, seed=10 * place + run) for run in range(runs)]
        np.save(folder / f"{name}.npy", [sweep(symmetrise(network), COUNT, one) for one in sweeps])
    ids = pl.select(id=pl.int_range(COUNT))
    write_scores(networks, [folder], resolutions, ids, criterion, folder / "scores")
    solutions = read_solutions([folder / "scores"], list(networks))
    ranking = rank(curves_of(first_run(solutions)), 0.05).table
    return with_intervals(ranking, solutions, read_parts([folder / "scores"]), seed=0)


@pytest.mark.parametrize("runs", [1, 2, 5])
def test_two_copies_of_a_measure_with_other_seeds_are_tied_and_a_worse_one_is_not(tmp_path, runs):
    random = np.random.default_rng(0)
    places = random.random((COUNT, 3))
    criterion, good, worse = (noisy_neighbours(places, noise, random) for noise in (0, 0.07, 0.14))
    ranking = ranking_of(tmp_path, {"one": good, "copy": good, "worse": worse}, criterion, runs)
    assert ranking["relative_accuracy"].n_unique() == 3
    ties = dict(ranking.select("measure", "tied_with").rows())
    assert ties == {"one": "copy", "copy": "one", "worse": None}
    assert ranking.select(pl.col("relative_accuracy").is_between("lower", "upper").all()).item()


def test_intervals_cover_the_true_value_95_times_in_100():
    """Synthetic flat curves whose accuracies are 0.6 and 0.4, but for samples and seeds."""
    random, covered = np.random.default_rng(0), []
    for seed in range(150):
        terms = random.normal([[0.6], [0.4]], 0.1, (2, 100))
        luck = random.normal(0, 0.01, (5, 2))
        rows = [
            (name, repeat, granularity, granularity, terms[at].mean() + luck[repeat, at])
            for at, name in enumerate("ab")
            for repeat in range(5)
            for granularity in (0.01, 0.05)
        ]
        names = ["measure", "repeat", "resolution", "granularity", "accuracy"]
        solutions = pl.DataFrame(rows, names, orient="row")
        parts = {
            name: np.tile(terms[at] + luck[0, at], (2, 1)) / 100 for at, name in enumerate("ab")
        }
        ranking = rank(curves_of(first_run(solutions)), 0.05).table
        best = with_intervals(ranking, solutions, parts, seed).row(0, named=True)
        covered.append(best["lower"] < 1.2 < best["upper"])
    assert 0.9 < np.mean(covered) < 0.99


def test_the_margin_is_that_of_welchs_test():
    random = np.random.default_rng(0)
    many, few = random.normal(0, 1, 500), random.normal(0, 2, 4)
    # Welch's test is of means, whose variances are those of the draws over their number.
    welch = stats.ttest_ind(many * 500**0.5, few * 4**0.5, equal_var=False).confidence_interval()
    assert margin_of_error(many, few) == approx((welch.high - welch.low) / 2)


@given(st.integers(0, 2**16), st.integers(2, 3000), st.integers(1, 60), st.floats(0, 1))
def test_agreement_equals_scikit_learn(seed, count, clusters, changed):
    random = np.random.default_rng(seed)
    one, other = (clusters * random.random((2, count)) ** 3).astype(np.int32)
    other = np.where(random.random(count) < changed, other, one)
    expected = adjusted_mutual_info_score(one, other), adjusted_rand_score(one, other)
    assert agreement(one, other) == approx(expected, abs=1e-8)


def test_a_measure_is_compared_with_itself_under_another_seed():
    solutions = {"a": np.array([[0, 0, 1, 1], [0, 1, 0, 1]]), "b": np.array([[1, 1, 0, 0]])}
    assert agreement_table(solutions).rows() == [
        ("a", "a", approx(-0.5), approx(-0.5), 0.5, 0.5),
        ("a", "b", 1, 1, 0.5, 0.5),
    ]


def test_resolutions_are_matched_to_the_middle_of_the_range():
    points = {"measure": "a", "resolution": [1e-4, 1e-2], "granularity": [1e-3, 1e-1]}
    ranking = pl.DataFrame({"measure": ["a"], "granularity_from": 0.01, "granularity_to": 0.04})
    assert matching_resolutions(pl.DataFrame(points), ranking) == {"a": 0.002}
