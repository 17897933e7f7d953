import numpy as np
import polars as pl
import pytest
from pytest import approx

from scifields.errors import UserError
from scifields.records.mesh_tree import TREE
from scifields.relatedness.keywords import describe_keywords, keyword_vectors, weighted_keywords
from scifields.relatedness.mesh import CHECK_TAGS, describe_tree, information_content, unit_vectors
from scifields.relatedness.network import normalise
from scifields.relatedness.top_k import top_k_product
from scifields.study.evaluation import accuracy_terms, granularity

EXAMPLE = ["B*/q1 D", "B/q1/q2 C", "A C*/q2", "B D*/q1"]
PLACES = [("A", "A01"), ("B", "A01.1"), ("C", "A01.2"), ("D", "B01")]


def headings_of(publications):
    """Each publication is text such as "B*/q1 D", where * marks what is major."""
    rows = []
    for number, text in enumerate(publications):
        for descriptor, *subheadings in (heading.split("/") for heading in text.split()):
            ui = descriptor.strip("*")
            rows.append((str(number), ui, f"Name {ui}", None, "*" in descriptor))
            rows += [(str(number), ui, f"Name {ui}", s.strip("*"), "*" in s) for s in subheadings]
    schema = dict.fromkeys(["id", "descriptor", "name", "subheading"], pl.String)
    return pl.LazyFrame(rows, schema | {"major": pl.Boolean}, orient="row")


def tree_of(places, by_name=False):
    rows = [(None, f"NAME {ui}", at) if by_name else (ui, None, at) for ui, at in places]
    return pl.DataFrame(rows, TREE, orient="row")


def information(publications, tree):
    table = information_content(headings_of(publications), tree)
    return dict(table.select("descriptor", "information").rows())


def cosines(publications, focal=4):
    headings = headings_of(publications)
    numbers = pl.DataFrame({"id": list(map(str, range(focal)))}).with_row_index("publication")
    tree = tree_of([*PLACES, ("D006801", "A01.3")])
    vectors = unit_vectors(headings, information_content(headings, tree), numbers)
    return top_k_product(vectors, vectors, 20)


@pytest.mark.parametrize("by_name", [False, True])
def test_worked_example_of_information_content(by_name):
    expected = {"A": 1.115477, "B": 2.115477, "C": 2.700440, "D": 2.700440}
    assert information(EXAMPLE, tree_of(PLACES, by_name)) == approx(expected, abs=1e-6)


def test_worked_example_of_cosines():
    found = [cosines(EXAMPLE)[pair] for pair in [(0, 1), (0, 3), (1, 2), (1, 3)]]
    assert found == approx([0.523986, 0.781276, 0.701309, 0.204913], abs=1e-6)


@pytest.mark.parametrize(
    ("clusters", "expected"), [([0, 1, 1, 0], (0.720283, 0.5)), ([0, 0, 1, 0], (0.627411, 0.4))]
)
def test_worked_example_of_accuracy_and_granularity(clusters, expected):
    accuracy = accuracy_terms(normalise(cosines(EXAMPLE)), np.array(clusters)).mean()
    assert (accuracy, granularity(np.array(clusters))) == approx(expected, abs=1e-6)


def test_a_major_subheading_makes_its_descriptor_major():
    moved = [text.replace("*/q1", "/q1*") for text in EXAMPLE]
    assert (cosines(moved) != cosines(EXAMPLE)).nnz == 0


def test_check_tags_and_their_subheadings_count_nowhere():
    assert len(set(CHECK_TAGS)) == 30
    assert (cosines([f"{text} D006801*/q1" for text in EXAMPLE]) != cosines(EXAMPLE)).nnz == 0


def test_check_tags_have_the_names_that_nlm_gives_them(data):
    tree = pl.read_csv(data / "mesh/descriptors.tsv.gz", separator="\t", quote_char=None)
    names = dict(tree.select("ui", pl.col("name").str.to_lowercase()).rows())
    assert {ui: names[ui] for ui in CHECK_TAGS} == CHECK_TAGS


def test_keywords_give_the_cosine_of_their_idf_whatever_their_spelling():
    lists = [
        ["Stone tools", "Flint"],
        ["stone-tool", "GIS", "Stone Tool"],
        ["gis"],
        ["flint", "GIS"],
        None,
    ]
    corpus = pl.DataFrame(
        {"id": list("abcde"), "keywords": lists, "title": "On stone tools", "abstract": "."}
    )
    keywords = weighted_keywords(corpus.lazy())
    vectors = keyword_vectors(keywords, corpus[:2].with_row_index("publication"))
    rare, common = np.log(4 / 2), np.log(4 / 3)
    assert (vectors @ vectors.T)[0, 1] == approx(
        rare**2 / np.hypot(rare, rare) / np.hypot(rare, common)
    )
    assert "50% of them stand verbatim" in describe_keywords(keywords, corpus[:1].lazy())


def test_a_publication_with_only_check_tags_has_an_empty_row_that_counts():
    criterion = normalise(cosines([*EXAMPLE, "D006801"], focal=5))
    assert accuracy_terms(criterion, np.zeros(5, int)).mean() == approx(4 / 5)


def test_records_that_are_not_focal_count_in_the_frequencies():
    assert cosines([*EXAMPLE, "D", "D"])[0, 3] != approx(cosines(EXAMPLE)[0, 3])


def test_a_descendant_counts_once_at_any_depth_and_a_longer_number_is_no_descendant():
    tree = tree_of([("A", "A01.1"), ("B", "A01.1.5.7"), ("B", "A01.1.9"), ("C", "A01.12")])
    assert information(["A", "B", "C", "E"], tree) == approx(
        {"A": np.log2(5 / 2), "B": np.log2(5), "C": np.log2(5), "E": np.log2(5)}
    )


def test_without_a_tree_weights_are_from_frequency_alone():
    assert information(["A B", "A", "A"], tree_of([])) == approx({"A": np.log2(4 / 3), "B": 2})


def test_a_tree_that_fits_no_descriptor_is_refused():
    with pytest.raises(UserError, match="has none of the descriptors"):
        describe_tree("other.tsv", information_content(headings_of(["X"]), tree_of(PLACES)))
