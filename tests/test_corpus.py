import polars as pl
import pytest

from scifields.corpus.citations import Citations
from scifields.corpus.funnel import Criteria, Funnel, Needs
from scifields.corpus.selection import in_seeded_order, write_selection
from scifields.results import write_csv
from tests.support import article, corpus_of, json_lines, pubmed, work


def test_references_link_by_pmid_or_doi_in_any_spelling(tmp_path):
    citing = article(1, references=[2, "https://doi.org/10.1000/THREE.", 2, 1])
    corpus = corpus_of(tmp_path, pubmed(citing, article(2), article(3, doi="10.1000/Three")))
    assert corpus.links == [("pmid:1", "pmid:2"), ("pmid:1", "pmid:3")]


def test_an_outside_work_cited_by_pmid_and_by_doi_is_one_work(tmp_path):
    lists = [[9], ["10.1000/nine"], [(9, "10.1000/nine")]]
    records = (article(pmid, references=cited) for pmid, cited in enumerate(lists, 1))
    assert corpus_of(tmp_path, pubmed(*records)).citations["cited"].to_list() == ["pmid:9"] * 3


def test_a_doi_that_two_records_have_links_to_neither(tmp_path):
    twins = (article(pmid, doi="10.1000/x") for pmid in (2, 3))
    corpus = corpus_of(tmp_path, pubmed(article(1, references=["10.1000/x"]), *twins))
    assert corpus.citations["cited"].to_list() == ["doi:10.1000/x"]
    assert len(corpus.publications) == 3


@pytest.mark.parametrize("shared", [{"pmid": 1}, {"doi": "https://doi.org/10.1000/A"}])
def test_two_sources_give_one_work_with_the_references_of_both(tmp_path, shared):
    corpus = corpus_of(
        tmp_path,
        json_lines(work(5, references=[7], cited_by_count=3, **shared), work(6, references=[5])),
        pubmed(article(1, title="From PubMed", doi="10.1000/a", references=[8])),
    )
    assert corpus.publications.select("id", "title", "citations").rows() == [
        ("openalex:W6", "Work 6", None),
        ("pmid:1", "From PubMed", 3),
    ]
    assert corpus.links == [
        ("openalex:W6", "pmid:1"),
        ("pmid:1", "openalex:W7"),
        ("pmid:1", "pmid:8"),
    ]


def test_missing_ids_match_nothing_and_different_ids_tell_works_apart(tmp_path):
    corpus = corpus_of(
        tmp_path,
        pubmed(article(1), article(2, doi="10.1000/b")),
        json_lines(work(5, doi=""), work(6, pmid=3, doi="10.1000/b"), work(7, 4), work(8, 4)),
    )
    assert len(corpus.publications) == 6


@pytest.fixture
def planted(tmp_path):
    """A corpus in which each step of the paper's funnel has one record to drop."""
    corpus = corpus_of(
        tmp_path,
        pubmed(
            article(1, references=[2]),
            article(2, headings=""),
            article(3, attributes='Status="In-Process"', references=[1]),
            article(4, date="<Year>2018</Year>", references=[1]),
            article(5, types=["Letter"], references=[1]),
            article(6, abstract="", references=[1]),
            article(7, references=[6, 99]),
        ),
    )
    return corpus.publications.lazy(), corpus.citations.lazy(), corpus.headings.lazy()


def test_each_step_of_the_funnel_drops_its_record_and_says_why(planted):
    counts, verdicts = Funnel(*planted, Criteria((2013, 2017), ["article"], "paper")).run(Needs())
    assert counts["publications"].to_list() == [6, 5, 5, 2, 1]
    assert dict(verdicts.rows()) == {
        "pmid:1": None,  # its only partner lacks MeSH, but the link condition is applied once
        "pmid:2": "no MeSH headings",
        "pmid:3": "not a MEDLINE record",
        "pmid:4": "not printed in 2013 to 2017",
        "pmid:5": "not of type article",
        "pmid:6": "no title or no abstract",
        "pmid:7": "no citation link with another publication that got this far",
    }


@pytest.mark.parametrize(("later_citers", "citers"), [(True, 4), (False, 3)])
def test_publications_that_are_left_out_still_cite(planted, tmp_path, later_citers, citers):
    paths = {name: tmp_path / name for name in ("publications", "citations", "funnel", "excluded")}
    funnel = Funnel(*planted, Criteria((2013, 2017), ["article"], "paper", later_citers))
    write_selection(funnel, Needs(), 0, **paths)
    assert Citations.load(paths["citations"]).citers.nnz == citers


def test_the_order_of_publications_depends_on_the_seed_and_not_on_the_input():
    ids = pl.Series([f"pmid:{number}" for number in range(50)])
    assert in_seeded_order(ids, 0).equals(in_seeded_order(ids.reverse(), 0))
    assert not in_seeded_order(ids, 0).equals(in_seeded_order(ids, 1))


def test_text_that_starts_like_a_formula_stays_text(tmp_path):
    write_csv(pl.DataFrame({"file": ["=1+1.xml", "a=b"], "n": [-1, 2]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "file,n\n'=1+1.xml,-1\na=b,2\n"
