from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scifields.matrices import Matrix, from_entries
from scifields.relatedness import top_k as search
from scifields.relatedness.top_k import product_at, top_k, top_k_product


def dense_top_k(product, k):
    """The definition: the k largest positive values, ties to the first that follow the row."""
    count = len(product)
    kept = np.zeros_like(product)
    for row in range(count):
        following = (row + np.arange(1, count)) % count
        best = following[np.argsort(-product[row, following], kind="stable")[:k]]
        kept[row, best] = product[row, best]
    return kept


@st.composite
def factors(draw, whole=True):
    """Two matrices, from very sparse to dense. Whole numbers give exact sums and many ties."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    shape = draw(st.sampled_from([1, 2, 7, 65, 300])), draw(st.integers(1, 60))
    density = draw(st.sampled_from([0.005, 0.03, 0.2, 0.9])) * random.pareto(2, shape[1])
    values = random.integers(1, 4, (2, *shape)) if whole else random.random((2, *shape))
    return (values * (random.random((2, *shape)) < density)).astype(np.float32)


@given(factors(), st.sampled_from([1, 3, 20, 500]), st.integers(1, 2))
def test_the_kernel_equals_a_dense_product_ties_included(pair, k, threads):
    queries, documents = pair
    found = top_k_product(Matrix(queries), Matrix(documents), k, threads=threads)
    np.testing.assert_array_equal(found.toarray(), dense_top_k(queries @ documents.T, k))


def pruned(*arguments, scoring_cost=1, **options):
    """The search as a large corpus gets it. Also returns how many rows pruning settled."""
    settled, prune_rows = [], search.prune_rows

    def counting(*arguments):
        prune_rows(*arguments)
        settled.append((arguments[-2] >= 0).sum())

    with patch.multiple(
        search,
        MANY_DOCUMENTS=0,
        MANY_POSTINGS=0,
        FLOOR_POSTINGS=50,
        SCORING_COST=scoring_cost,
        prune_rows=counting,
    ):
        return top_k_product(*arguments, **options), sum(settled)


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("spread", [0, 1, 6])
@pytest.mark.parametrize(("k", "scoring_cost"), [(1, 1), (20, 1), (3, 40)])
def test_pruning_gives_what_summing_does_to_the_bit(whole, spread, k, scoring_cost):
    random, shape = np.random.default_rng(k), (2, 601, 400)
    values = random.integers(1, 4, shape) if whole else random.random(shape)
    queries, documents = values * (random.random(shape) < 3 / np.arange(3, 403))
    # Features of very different weights are the hard case for bounds of 16 bits.
    scales = 10 ** random.uniform(-spread, spread, 400)
    pair = Matrix(np.float32(queries * scales)), Matrix(np.float32(documents))
    found, settled = pruned(*pair, k, scoring_cost=scoring_cost)
    assert settled > 20 and (found != top_k_product(*pair, k)).nnz == 0


def test_pruning_is_exact_over_many_tiles_and_for_hubs():
    random, count = np.random.default_rng(0), 40_000
    rows = np.repeat(np.arange(count), 30)
    columns = (5 * 10_000 ** random.random(len(rows))).astype(int)
    documents = from_entries(rows, columns, 1, (count, 50_001)).tolil()
    documents[::10, 0] = documents[:, 1] = 1  # a classic, and a feature of all
    documents[100, 5:5005] = 1  # a review
    documents = Matrix(documents)[np.r_[np.zeros(1000, int), 1:count]]  # and copies
    block = slice(900, 1400)
    found, settled = pruned(documents[block], documents, 20, first_row=900, threads=2)
    expected = top_k(documents[block] @ documents.T, 20, first_row=900)
    assert settled > 400 and (found != expected).nnz == 0


@given(factors(whole=False))
def test_real_values_agree_with_a_dense_product(pair):
    found = top_k_product(*map(Matrix, pair), 5).toarray()
    expected = dense_top_k(pair[0].astype(float) @ pair[1].T, 5)
    np.testing.assert_allclose(np.sort(found), np.sort(expected), rtol=1e-5)


@given(factors(), st.floats(0, 1))
def test_a_block_of_rows_gives_those_rows(pair, share):
    queries, documents = map(Matrix, pair)
    first = int(share * queries.shape[0])
    block = top_k_product(queries[first:], documents, 3, first_row=first)
    np.testing.assert_array_equal(
        block.toarray(), top_k_product(queries, documents, 3).toarray()[first:]
    )


@given(factors(whole=False))
def test_values_at_given_pairs_are_the_searchs_to_the_bit(pair):
    queries, documents = map(Matrix, pair)
    found = top_k_product(queries, documents, 5)
    np.testing.assert_array_equal(product_at(queries, documents, found, threads=2).data, found.data)


@pytest.mark.parametrize("count", [30, 3000])
def test_no_publication_wins_all_ties(count):
    alike = Matrix(np.ones((count, 1), np.float32))
    assert set(np.bincount(top_k_product(alike, alike, 4, threads=2).indices)) == {4}


def test_an_existing_matrix_is_cut_without_its_diagonal():
    matrix = Matrix(np.array([[9, 1, 2], [3, 9, 3], [0, 0, 9]], np.float32))
    assert top_k(matrix, 1).toarray().tolist() == [[0, 0, 2], [0, 0, 3], [0, 0, 0]]
