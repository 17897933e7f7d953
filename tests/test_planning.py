import polars as pl
import pytest

from scifields.corpus.funnel import Criteria, Funnel
from scifields.errors import UserError
from scifields.planning.study import fitting_resolutions, make_plan

MEASURES = ["DC", "EDC", "BM25", "DC-BM25-50"]


def plan(count=300, abstracts=None, linked=None, mesh=None, keywords=0, criterion="auto", shards=1):
    """Each number says how many of the first publications have that."""
    number = pl.int_range(count)
    publications = pl.select(
        id=number.cast(pl.String),
        title=pl.lit("Title"),
        abstract=pl.when(number < (count if abstracts is None else abstracts)).then(pl.lit("Text")),
        keywords=pl.when(number < keywords).then(pl.lit(["word"])),
        **dict.fromkeys(["year", "print_year", "medline", "wos"], pl.lit(None)),
        type=pl.lit(None, pl.String),  # an unknown type passes
    )
    citations = publications[:linked].select(citing="id", cited=pl.col("id").shift())
    tables = publications, citations, publications[:mesh]
    funnel = Funnel(*(table.lazy() for table in tables), Criteria(types=["article"]))
    return make_plan(funnel, MEASURES, criterion, "auto", 0.05, shards)


@pytest.mark.parametrize("publications", [100, 3_000, 3_000_000])
def test_auto_gives_11_resolutions_that_follow_the_corpus(publications):
    resolutions = fitting_resolutions(publications, 0.05)
    assert len(set(resolutions)) == 11
    assert resolutions[0] * publications < 1.1


def test_a_family_shares_a_job_only_while_the_corpus_is_small():
    assert list(plan().batches.values()) == [["DC", "EDC"], ["BM25", "DC-BM25-50"], ["MeSH"]]
    assert list(plan(30_000).batches.values()) == [[name] for name in [*MEASURES, "MeSH"]]


@pytest.mark.parametrize(
    ("mesh", "keywords", "criterion"),
    [(150, 300, "MeSH"), (149, 300, "Keywords"), (99, 100, "Keywords"), (100, 0, "MeSH")],
)
def test_auto_takes_mesh_where_enough_publications_have_it(mesh, keywords, criterion):
    assert plan(mesh=mesh, keywords=keywords).criterion == criterion


def test_a_criterion_that_is_asked_for_holds():
    assert plan(keywords=120, criterion="keywords")[:2] == (
        120,
        {"text": True, "links": True, "criterion": "Keywords"},
    )


def test_without_references_only_text_is_studied():
    found = plan(linked=0)
    assert (list(found.batch_of), found.publications) == (["BM25", "MeSH"], 300)
    assert list(found.unsupported) == ["DC", "EDC", "DC-BM25-50"]
    assert "cite each other" in found.unsupported["DC"]


def test_without_abstracts_only_citations_are_studied():
    found = plan(abstracts=20)
    assert (list(found.batch_of), found.publications) == (["DC", "EDC", "MeSH"], 300)
    assert "abstract" in found.unsupported["BM25"]


def test_a_corpus_that_the_funnel_empties_is_told_where():
    with pytest.raises(UserError, match="300 with a citation link; 3 with MeSH"):
        plan(mesh=3)


def test_a_fine_split_has_a_job_for_each_measure_and_resolution():
    found = plan(shards=50)
    assert (len(found.batches), len(found.sweep_shards)) == (len(MEASURES) + 1, 11)
