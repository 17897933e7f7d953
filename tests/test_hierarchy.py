"""Levels, merging, placing and stability, on networks whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from scifields.fields.cohesion import stability, ties_to_own_field
from scifields.fields.finding import find_fields
from scifields.fields.grouping import NONE, merge_small
from scifields.fields.hierarchy import Builder
from scifields.fields.levels import Level, levels_for
from scifields.fields.placing import WAYS, place
from scifields.matrices import Matrix

AUTO = {"counts": None, "sizes": None}


def network(count, edges, directed=False):
    dense = np.zeros((count, count), "f4")
    for one, other, weight in edges:
        dense[one, other] = weight
    return Matrix(dense if directed else dense + dense.T)


def planted(seed=0):
    """Three groups of four cliques of ten, with weak edges in a group and weaker ones between."""
    nodes, random = np.arange(120), np.random.default_rng(seed)
    alike = [nodes[:, None] // size == nodes // size for size in (10, 40)]
    dense = np.triu(
        np.select(alike, [0.1, 0.003], 0.0001) * random.uniform(0.5, 1.5, (120, 120)), 1
    )
    return Matrix((dense + dense.T).astype("f4"))


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels) - {NONE}}


@pytest.mark.parametrize(
    ("publications", "wish", "expected"),
    [
        (10, {}, [2]),
        (17_000, {}, [15, 104]),  # CWTS has 98 at its finest
        (3_000_000, {}, [20, 82, 337, 1386]),
        (1_000, {"sizes": [20, 250]}, [4, 50]),
        (100, {"counts": [900, 3, 3]}, [3, 50]),
    ],
)
def test_the_levels_follow_from_the_corpus_or_the_wish(publications, wish, expected):
    assert [level.fields for level in levels_for(publications, **wish)] == expected


def test_the_lightest_goes_first_to_the_most_edge_weight_for_the_weight():
    # 0 has 3/30 to node 2 and 2/4 to node 1. Together those two are heavy enough; 3 has no edge.
    edges = network(4, [(0, 2, 3), (0, 1, 2), (1, 2, 50)])
    weights = np.array([1.0, 4, 30, 1])
    assert merge_small(edges, weights, 5).tolist() == [1, 1, 2, 3]
    assert merge_small(edges, weights, 6).tolist() == [2, 2, 2, 3]
    assert merge_small(edges, weights, 2, most=1).tolist() == [2, 2, 2, 3]


@pytest.mark.parametrize("optimiser", ["builtin", "igraph", "leidenalg"])
def test_planted_levels_are_found_and_continued(optimiser):
    builder, nodes = Builder(optimiser), np.arange(120)
    fields, levels = builder.hierarchy(planted(), 120, [Level(3, True), Level(12, True)])
    assert list(map(groups, fields)) == [groups(nodes // 40), groups(nodes // 10)]
    earlier = np.where(nodes % 7, fields, NONE)
    again, _ = builder.hierarchy(planted(1), 120, levels, earlier)
    assert list(map(groups, again)) == list(map(groups, fields))


@pytest.mark.parametrize("optimiser", ["builtin", "igraph", "leidenalg"])
def test_an_update_keeps_whichever_of_two_equal_groupings_it_starts_from(optimiser):
    ring = network(12, [(node, (node + 1) % 12, 1) for node in range(12)])
    for shift in range(3):
        start = (np.arange(12, dtype="i4")[np.newaxis] + shift) % 12 // 3
        fields, _ = Builder(optimiser, 2).hierarchy(ring, 12, [Level(4, False, 2.9)], start)
        assert groups(fields[0]) == groups(start[0])


@given(st.integers(0, 999), st.integers(10, 90), st.floats(0.03, 0.3), st.booleans())
def test_levels_nest_and_every_tied_publication_is_placed(seed, count, density, is_wished):
    random = np.random.default_rng(seed)
    dense = np.triu(random.random((count, count)) < density, 1).astype("f4")
    dense[:4, :4] = np.triu(np.ones((4, 4)), 1)
    edges, none = Matrix(dense + dense.T), Matrix((count, count), dtype="f4")
    evidence = dict(zip(WAYS, [edges, none, none, edges], strict=True))
    has_abstract = (random.random(count) < 0.8) | (np.arange(count) < 4)
    wish = AUTO | {"counts": [2, 5]} if is_wished else AUTO | {"sizes": [4, 12]}
    found = find_fields(evidence, has_abstract, wish, Builder(iterations=2))
    coarse, fine = found.fields[[0, -1]]
    assert all(any(one <= other for other in groups(coarse)) for one in groups(fine))
    assert ((fine == NONE) == (found.ways == NONE)).all()
    assert not edges[fine == NONE][:, fine != NONE].nnz
    assert np.bincount(fine[fine != NONE]).min() >= 2


def test_the_rest_follow_their_references_then_their_citers_then_their_neighbours():
    fields = np.array([[0, 0, 0] + [NONE] * 5, [0, 1, 1] + [NONE] * 5], "i4")
    cites = network(8, [(3, 0, 1), (3, 1, 1), (3, 2, 1), (0, 3, 1), (0, 4, 1)], directed=True)
    neighbours = network(8, [(4, 1, 9), (5, 0, 3), (5, 1, 1), (6, 5, 1)])
    evidence = dict(
        zip(WAYS, [network(8, [(1, 2, 1)]), cites, cites.T.tocsr(), neighbours], strict=True)
    )
    placed, ways = place(fields, evidence)
    assert placed.tolist() == [[0] * 7 + [NONE], [0, 1, 1, 1, 0, 0, 0, NONE]]
    assert ways.tolist() == [0, 0, 0, 1, 2, 3, 3, NONE]
    assert ties_to_own_field(placed[1], ways, evidence)[1] == approx([0, 1, 1, 2 / 3, 1, 0.8, 1, 0])


def test_an_outside_work_stands_for_the_publications_beyond_it():
    edges = network(4, [(0, 3, 1), (1, 3, 1), (2, 3, 2)])
    _, firmness = ties_to_own_field(np.array([0, 0, 1]), np.zeros(3, "i1"), {WAYS[0]: edges})
    assert firmness == approx([0.5, 0.5, 0.5])


def test_stability_is_the_mean_jaccard_index_of_the_best_matches():
    fields = np.array([0, 0, 0, 1, 1, NONE])
    repeats = np.array([[1, 1, 1, 0, 0, NONE], [0, 0, 1, 1, 1, 1]])
    assert stability(fields, repeats) == approx([(1 + 2 / 3) / 2, (1 + 2 / 4) / 2])
