"""Users' tables of pairs and of vectors."""

import io

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

from scifields import UserError, matrices
from scifields.relatedness import dense
from scifields.relatedness.own import store_own_measure
from scifields.synthetic.pubmed_xml import write_synthetic_corpus
from scifields.workflow.settings import validate
from tests.support import article, corpus_of, pubmed, settings, succeed, written
from tests.test_top_k import dense_top_k

FOCAL = pl.DataFrame({"id": ["pmid:1", "pmid:2", "pmid:3"]}).with_row_index("publication")
VECTORS = [[1, 0.5], [0, -2], [0, 0]]


def parquet(table):
    table.write_parquet(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def store(tmp_path):
    corpus = corpus_of(tmp_path, pubmed(*(article(n, doi=f"10.1000/a{n}") for n in range(1, 5))))

    def stored(content):
        (file,) = written(tmp_path, content)
        unmatched = store_own_measure(file, corpus.publications.lazy(), FOCAL, file.parent / "out")
        if (file.parent / "out/pairs").exists():
            return matrices.load(file.parent / "out/pairs").toarray().tolist(), unmatched.rows()
        return np.load(file.parent / "out/vectors.npy").tolist(), unmatched.rows()

    return stored


@pytest.mark.parametrize(
    "content",
    [
        "source,target,weight\npmid:1,pmid:2,0.5\npmid:3,pmid:2,2\n",
        "My measure\n\nID1;ID2;Similarity\n1;2;0,5\n\n2;3;2\n",
        "from\tto\tscore\nhttps://doi.org/10.1000/A1\t2\t5e-1\n2\t3\t1\n2\t3\t3\n1\t3\t-1\n",
        parquet(pl.DataFrame({"source": [1, 2, 1], "target": [2, 3, 4], "weight": [0.5, 2, 9]})),
    ],
    ids=["plain", "as typed", "repeated and negative", "not selected"],
)
def test_pairs_count_both_ways(store, content):
    assert store(content) == ([[0, 0.5, 0], [0.5, 0, 2], [0, 2, 0]], [])


def test_a_pair_that_is_given_both_ways_keeps_each_weight(store):
    found, unmatched = store("source,target,weight\n1,2,3\n2,1,4\n1,lost,5\n")
    assert found == [[0, 3, 0], [4, 0, 0], [0, 0, 0]]
    assert unmatched == [("lost", "in no record"), ("pmid:3", "not in the table")]


@pytest.mark.parametrize(
    "content",
    [
        ",id,year,0,1\n0,1,2015,1,0.5\n1,2,2016,0,-2\n",
        "PMID;V1;V2;author1\n2;0;-2;Li\n1;1;0,5;Ng\n3;;;\n",
        'doi,embedding\n10.1000/a1,"[1, 0.5]"\n10.1000/a2,[ 0. -2.]\n',
        parquet(pl.DataFrame({"id": ["1", "2"], "vector": VECTORS[:2]}, strict=False)),
        parquet(pl.DataFrame({"id": ["1", "2"], "vector": np.array(VECTORS[:2], "f4")})),
    ],
    ids=["pandas", "R", "printed", "list", "array"],
)
def test_vectors_are_read_as_people_save_them(store, content):
    assert store(content) == (VECTORS, [("pmid:3", "not in the table")])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,3\n", "no table of pairs or vectors"),
        ("source,target,weight\n", "no rows"),
        ("source,target,distance\n1,2,3\n", "no column weight. If that is distance"),
        ("source,target,weight\n1,2,3\n1,3,high\n", "row 3: 'high' is no number"),
        ("source,target,weight\n1,2,nan\n", "row 2: 'nan' is no number"),
        ("source;target;weight\n1;2;1,250\n", "thousands or decimals"),
        ("source,target,weight\n1,,3\n", "row 2: an id is missing"),
        ("id,0,1\n1,2,\n", "row 2: a number is missing"),
        ("id,vector\n1,1 2\n2,1 2 3\n", "row 3: the vector has 3 numbers"),
        ("id,vector\nx,1 2\n", "No id in .* it has x, and they have ids like pmid:1"),
    ],
)
def test_a_faulty_table_gets_its_cause(store, content, message):
    with pytest.raises(UserError, match=message):
        store(content)


@pytest.mark.parametrize("name", ["bm25", "DC-BM25-7", "BC-CC", "MeSH", "../x", "a.b", "=1"])
def test_a_name_is_plain_and_not_taken(name):
    with pytest.raises(UserError, match=r"study\.own_measures"):
        validate({"study": {"own_measures": {name: "file"}}})


@given(st.integers(0, 2**16), st.integers(1, 60), st.sampled_from([1, 5, 80]))
def test_the_nearest_vectors_equal_scikit_learns_in_any_tiles(seed, count, k):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(count, 8)).astype(np.float32) * (random.random((count, 1)) > 0.1)
    found = dense.nearest_by_cosine(vectors, range(count), k).toarray()
    expected = dense_top_k(cosine_similarity(vectors).clip(0), k)
    np.testing.assert_allclose(np.sort(found), np.sort(expected), atol=2e-6)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense, "DOCUMENTS", 7)
        later = dense.nearest_by_cosine(vectors, range(count // 2, count), k).toarray()
    assert np.array_equal(later, found[count // 2 :])


@pytest.mark.slow
def test_own_measures_are_ranked_with_the_rest_and_can_be_taken_out_again(tmp_path):
    def study(**more):
        chosen = settings(mesh_tree="none", study__measures="DC", **more)
        run = succeed("study", "in", *chosen, cwd=tmp_path)
        return run, pl.read_csv(tmp_path / "results/study/ranking.csv")

    (tmp_path / "in").mkdir()
    write_synthetic_corpus(tmp_path / "in/records.xml.gz", 300)
    succeed("corpus", "in", cwd=tmp_path)
    links = pl.read_parquet(tmp_path / "results/corpus/citations.parquet").drop("year")
    links.write_csv(tmp_path / "links.csv")
    ids = pl.read_parquet(tmp_path / "results/corpus/publications.parquet").select("pmid")
    noise = np.random.default_rng(0).normal(size=(len(ids), 8))
    ids.with_columns(vector=noise).write_parquet(tmp_path / "in/noise.parquet")

    own = "{Links: links.csv, noise-8: in/noise.parquet}"
    run, ranking = study(study__own_measures=own, relatedness__neighbours=300)
    assert ranking.select("measure", "tied_with").rows() == [
        *[("DC", "Links"), ("Links", "DC"), ("noise-8", None)]
    ]
    assert ranking["relative_accuracy"][0] == ranking["relative_accuracy"][1]
    assert "DC is first, but cannot be told apart from Links" in run.stdout
    assert "study/unmatched.csv" in run.stdout

    (tmp_path / "in/noise.parquet").unlink()
    assert study(relatedness__neighbours=300)[1]["measure"].to_list() == ["DC"]
    assert not (tmp_path / "results/study/clusters/Links.parquet").exists()
