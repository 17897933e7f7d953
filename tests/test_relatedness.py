"""The worked examples of the method, and each measure against its definition."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from rank_bm25 import BM25Okapi
from sklearn.metrics.pairwise import cosine_similarity

from scifields import UserError, bm25_neighbours, matrices
from scifields.corpus.selection import number_citations
from scifields.matrices import Matrix
from scifields.relatedness.citations import direct_links, extended_links
from scifields.relatedness.components import Components
from scifields.relatedness.measures import MEASURES, SIDE_VARIANTS, SOURCE_OF, measure_named
from scifields.relatedness.network import normalise, symmetrise
from scifields.relatedness.search import Search, search_shared_citations, search_text
from scifields.relatedness.tfidf import tfidf_vectors
from scifields.relatedness.top_k import product_at
from tests.test_top_k import dense_top_k

PAIRS = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
X, Y = 4, 5


def components_of(folder, links, focal, counts, k=20, backend="builtin", shards=1):
    table = pl.LazyFrame(links, {"citing": pl.String, "cited": pl.String}, orient="row")
    citations = number_citations(table, pl.Series(focal))
    matrices.save(direct_links(citations), folder / "DC/0")
    matrices.save(extended_links(citations), folder / "EDC/0")
    vectors = tfidf_vectors(Matrix(counts.astype(np.float32)))
    cosines = product_at(vectors, vectors, direct_links(citations))
    matrices.save(cosines, folder / "TFIDF-on-links/0")
    for shard in range(shards):
        search = Search({name: folder / name / str(shard) for name in SOURCE_OF}, k, shard, shards)
        search_shared_citations(search, citations)
        search_text(search, Matrix(counts.astype(np.float32)), citations, backend, 2, 0.75)
    return Components(sorted(folder.glob("*/*")), k)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    links = [tuple(link) for link in ["10", "20", "21", "32", "0X", "1X", "3X", "2Y", "3Y", "3Z"]]
    components = components_of(tmp_path_factory.mktemp("example"), links, list("0123"), np.eye(4))
    return lambda name: measure_named(name).relatedness(components)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("DC", [1, 1, 0, 1, 0, 1]),
        ("BC", [1, 0, 1, 1, 1, 1]),
        ("CC", [1, 0, 0, 0, 0, 0]),
        ("DC-BC-CC-5", [7, 5, 1, 6, 1, 6]),
    ],
)
def test_worked_example_of_raw_relatedness(example, name, values):
    matrix = example(name).toarray()
    assert [matrix[pair] for pair in PAIRS] == values
    assert (matrix == matrix.T).all()
    assert not matrix.diagonal().any()


def test_worked_example_of_the_dc_network(example):
    network = symmetrise(normalise(example("DC")))
    assert [network[pair] for pair in PAIRS] == approx([1, 5 / 6, 0, 5 / 6, 0, 4 / 3])


def test_worked_example_of_the_edc_network(example):
    network = symmetrise(normalise(example("EDC"))).toarray()
    assert [network[pair] for pair in PAIRS] == approx([2 / 3, 7 / 12, 0, 7 / 12, 0, 7 / 12])
    assert network.shape == (6, 6)  # Z is not added
    assert network[X] == approx([1 / 3, 1 / 3, 0, 1 / 3, 0, 0])
    assert network[Y] == approx([0, 0, 1 / 4, 1 / 3, 0, 0])


def test_edge_weights_add_up_to_the_number_of_rows_that_are_not_empty(example):
    assert symmetrise(normalise(example("CC"))).sum() / 2 == approx(2)


def test_worked_example_of_bm25():
    counts = [(2, 1, 0), (1, 3, 0), (0, 1, 1), (0, 0, 2), *[(0, 0, 1)] * 3]
    found = bm25_neighbours(Matrix(counts))
    assert [
        found[pair] for pair in [(0, 1), (1, 0), (0, 2), (1, 2), (2, 0), (2, 1), (2, 3)]
    ] == approx([0.873612, 1.196998, 0.251314, 0.251314, 0.201052, 0.347974, 0], abs=1e-6)


def random_counts(random, count):
    counts = random.poisson(2 / np.arange(1, 31), (count, 30))
    counts[0, 0] = 1  # rank-bm25 cannot index an empty corpus
    return counts


def okapi(counts):
    terms = np.arange(counts.shape[1])
    index = BM25Okapi([np.repeat(terms, row).tolist() for row in counts], k1=2, epsilon=0)
    return np.array([index.get_scores(terms[row > 0].tolist()) for row in counts])


@given(st.integers(0, 2**16), st.integers(1, 40), st.sampled_from([1, 5, 50]))
def test_bm25_equals_rank_bm25(seed, count, k):
    counts = random_counts(np.random.default_rng(seed), count)
    found, expected = bm25_neighbours(counts, k).toarray(), okapi(counts)
    np.testing.assert_allclose(found[found > 0], expected[found > 0], rtol=1e-5)
    np.testing.assert_allclose(np.sort(found), np.sort(dense_top_k(expected, k)), rtol=1e-5)


@pytest.mark.parametrize(
    ("counts", "k"), [([[1, -1]], 1), ([[np.nan]], 1), ([1, 2], 1), ("text", 1), ([[1]], 0)]
)
def test_bm25_refuses_what_is_no_table_of_counts(counts, k):
    with pytest.raises(UserError):
        bm25_neighbours(counts, k)


def test_bm25_of_publications_without_terms_is_empty():
    assert bm25_neighbours(np.zeros((3, 2))).nnz == 0


@pytest.mark.parametrize(
    ("seed", "backend", "shards"), [(0, "builtin", 1), (1, "builtin", 3), (2, "rank_bm25", 2)]
)
def test_every_measure_equals_the_cut_of_its_uncut_definition(tmp_path, seed, backend, shards):
    random, focal, k = np.random.default_rng(seed), 60, 4
    cites = (random.random((100, 100)) < 0.04) & ~np.eye(100, dtype=bool)
    counts, ids = random_counts(random, focal), [f"{work:03}" for work in range(100)]
    links = [(ids[citing], ids[cited]) for citing, cited in np.argwhere(cites)]
    components = components_of(tmp_path, links, ids[:focal], counts, k, backend, shards)

    cites = cites.astype(float)
    linked = np.maximum(cites, cites.T)[:focal]
    dc, bm25 = linked[:, :focal], okapi(counts)
    bc, cc = cites[:focal] @ cites[:focal].T, cites[:, :focal].T @ cites[:, :focal]
    tfidf = counts * np.log(focal / np.count_nonzero(counts, axis=0).clip(1))
    uncut = {
        **{"DC-TFIDF": dc * cosine_similarity(tfidf), "DC-BM25-links": dc * bm25},
        **{"BC": bc, "CC": cc, "BM25": bm25},
        **{f"DC-BC-CC-{alpha}": alpha * dc + bc + cc for alpha in (0.5, 1, 5)},
        **{f"DC-BM25-{alpha}": alpha * dc + bm25 for alpha in (1, 25, 50, 100)},
    }
    expected = {name: dense_top_k(matrix, k) for name, matrix in uncut.items()}
    added = linked[:, focal:][:, linked[:, focal:].sum(axis=0) >= 2]
    expected |= {"DC": dc, "EDC": np.hstack([dc, added])}
    halves = [expected["EDC"], np.hstack([expected["BM25"], 0 * added])]
    expected["EDC-BM25"] = sum(half / half.sum(1, keepdims=True).clip(1e-9) for half in halves) / 2
    assert {measure.name for measure in (*MEASURES, *SIDE_VARIANTS)} <= set(expected)
    for name, matrix in expected.items():
        found = measure_named(name).relatedness(components).toarray()
        if "BM25" in name:  # rounding may order two all but equal values either way
            found, matrix = np.sort(found), np.sort(matrix)
        if name == "EDC":  # the order of the added works means nothing
            found, matrix = (
                np.hstack([m[:, :focal], m[:, focal + np.lexsort(m[:, focal:])]])
                for m in (found, matrix)
            )
        np.testing.assert_allclose(found, matrix, rtol=1e-5, err_msg=name)
