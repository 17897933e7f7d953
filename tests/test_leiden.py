from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse.csgraph import connected_components

from scifields import UserError, cluster
from scifields.chance import seeded
from scifields.clustering.chance import gumbel_noise, visiting_order
from scifields.clustering.networks import Network
from scifields.clustering.optimisers import OPTIMISERS, Runs, quality
from scifields.clustering.preparing import prepare
from scifields.clustering.refining import refine
from scifields.clustering.sweep import sweep
from scifields.matrices import Matrix, rows_of

EVERY_OPTIMISER = pytest.mark.parametrize("optimiser", OPTIMISERS)


@st.composite
def problems(draw):
    """A network with planted groups and some nodes of weight 0, and a resolution."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    count = draw(st.integers(2, 150))
    groups = random.integers(count // 15 + 1, size=count)
    chance = np.where(groups[:, None] == groups, draw(st.sampled_from([0.1, 0.4])), 0.01)
    upper = np.triu((random.random((count, count)) < chance) * random.random((count, count)), 1)
    weights = random.choice(draw(st.sampled_from([[1.0], [0.0, 1.0], [0.0, 1.0, 3.0]])), count)
    network = Matrix((upper + upper.T).astype(np.float32))
    return network, draw(st.sampled_from([0.002, 0.02, 0.1])), weights


@EVERY_OPTIMISER
def test_two_nodes_joined_by_2_merge_at_1_99_and_split_at_2_01(optimiser):
    pair = Matrix([[0, 2], [2, 0]])
    assert cluster(pair, 1.99, optimiser=optimiser).tolist() == [0, 0]
    assert cluster(pair, 2.01, optimiser=optimiser).tolist() == [0, 1]


@EVERY_OPTIMISER
def test_node_weights_multiply_the_resolution(optimiser):
    pair = Matrix([[0, 6], [6, 0]])
    assert cluster(pair, 0.99, [2, 3], optimiser=optimiser).tolist() == [0, 0]
    assert cluster(pair, 1.01, [2, 3], optimiser=optimiser).tolist() == [0, 1]


@EVERY_OPTIMISER
def test_an_added_work_weighs_nothing_joins_publications_and_is_dropped(optimiser):
    star = Matrix(np.array([[0, 0, 1], [0, 0, 1], [1, 1, 0]], np.float32))
    together, apart = sweep(star, 2, Runs([0.9, 1.1]), optimiser)
    assert (together.tolist(), apart.tolist()) == ([0, 0], [0, 1])


@settings(max_examples=10)
@given(problems())
def test_quality_is_the_sum_over_pairs(problem):
    network, resolution, weights = problem
    labels, dense = np.arange(len(weights)) % 3, network.toarray().astype(float)
    pairs = [(i, j) for i, j in combinations(range(len(labels)), 2) if labels[i] == labels[j]]
    expected = sum(dense[i, j] - resolution * weights[i] * weights[j] for i, j in pairs)
    assert quality(network, labels, resolution, weights) == approx(expected)


@pytest.mark.parametrize("peer", ["igraph", "leidenalg"])
def test_quality_is_as_high_as_the_libraries(peer):
    totals = np.zeros(2)

    @settings(max_examples=200)
    @given(problems())
    def compare(problem):
        network, resolution, weights = problem
        ours, theirs = (
            quality(network, cluster(*problem, optimiser=name), resolution, weights)
            for name in ("builtin", peer)
        )
        totals[:] += ours, theirs
        assert ours >= 0.97 * theirs - 1e-6  # one small network can trap either

    compare()
    assert totals[0] >= 0.999 * totals[1]


@given(problems(), st.sampled_from([1, 10]))
def test_clusters_are_connected(problem, iterations):
    labels = cluster(*problem, iterations=iterations)
    within = problem[0].toarray() * (labels[:, None] == labels)
    assert connected_components(Matrix(within))[0] == labels.max() + 1


@given(problems())
def test_no_node_gains_by_moving_once_the_iterations_settle(problem):
    network, resolution, weights = problem
    labels = cluster(*problem, iterations=30)
    assume((labels == cluster(*problem, iterations=29)).all())
    members = np.eye(labels.max() + 2)[labels]  # the last cluster is empty
    others = members.T @ weights - members * weights[:, None]
    gains = network @ members - resolution * weights[:, None] * others
    assert (gains.max(axis=1) <= (gains * members).sum(axis=1) + 1e-4).all()


@given(problems())
def test_a_seed_repeats_and_clusters_are_numbered_from_the_largest(problem):
    labels = cluster(*problem, seed=3)
    assert (labels == cluster(*problem, seed=3)).all()
    assert (np.diff(np.bincount(labels)) <= 0).all()


@given(problems())
def test_a_sweep_gives_each_resolution_its_own_run_on_any_threads(problem):
    network, resolutions = problem[0], [0.002, 0.02, 0.1]
    together = sweep(network, network.shape[0], Runs(resolutions, threads=2))
    np.testing.assert_array_equal(together, [cluster(network, one) for one in resolutions])


@given(problems())
def test_preparing_keeps_the_weights_between_nodes(problem):
    network, _, weights = problem
    (edges, new_weights), numbers, _ = prepare(Network(rows_of(network), weights), 0)
    members = np.eye(len(new_weights))[numbers]
    expected = (members.T @ network @ members) * (1 - np.eye(len(new_weights)))
    found = Matrix((edges.values, edges.columns, edges.starts), expected.shape)
    np.testing.assert_allclose(found.toarray(), expected, rtol=1e-5)
    np.testing.assert_array_equal(new_weights, weights @ members)
    assert ((weights > 0) @ members <= 1).all()


@pytest.mark.parametrize("nodes", [0, 1, 5_000, 70_001])
def test_every_node_is_visited_once(nodes):
    np.testing.assert_array_equal(np.sort(visiting_order(nodes, seeded(1))), np.arange(nodes))


def test_a_merge_has_odds_of_exp_gain_over_theta():
    """Either node of a pair can join the other, with odds of exp(0.01 / θ) against 1."""
    pairs, state = 20_000, seeded(0)
    nodes = np.arange(2 * pairs, dtype=np.uint32)
    edges = Matrix((np.full(2 * pairs, 0.03, np.float32), (nodes, nodes ^ 1)))
    network, inner = Network(rows_of(edges), np.ones(2 * pairs)), np.full(2 * pairs, 0.03)
    _, parts = refine(network, nodes // 2, inner, 0.02, state, gumbel_noise(state))
    assert parts / pairs - 1 == approx(1 / (1 + np.e) ** 2, abs=0.01)


def test_loops_are_ignored_and_empty_networks_work():
    assert cluster([[50, 2], [2, 0]], 1.9).tolist() == [0, 0]
    assert cluster(np.zeros((3, 3)), 0.1).tolist() == [0, 1, 2]
    assert cluster(np.zeros((0, 0)), 0.1).tolist() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, 1], [0, 0]], 1), "symmetric"),
        (([[0, 1], [2, 0]], 1), "symmetric"),
        (([[0, 1, 1]], 1), "square"),
        (([[0, -1], [-1, 0]], 1), "negative"),
        (([[0]], 1, [1, 1]), "node_weights"),
        (([[0]], -1), "resolution"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(UserError, match=message):
        cluster(*arguments)
