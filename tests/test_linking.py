"""Records and references that have no id in common."""

import polars as pl
import pytest

from scifields.corpus import parts
from tests.support import article, corpus_of, pubmed, scopus_csv, ut, wos_fields, wos_text

PAGED = wos_fields(1, AU=["van Eck, NJ"], J9="J INF", VL="7", BP="12", DI="10.1000/one")
NUMBERED = wos_fields(2, AU=["Müller, AB"], J9="PLOS ONE", VL="9", AR="e0123")
TITLE = "Maps, models and measures of science"


def cited(tmp_path, *references, records=(PAGED, NUMBERED)):
    """What each reference is linked to, when each stands in a record of its own."""
    citing = [wos_fields(100 + place, CR=[text]) for place, text in enumerate(references)]
    links = dict(corpus_of(tmp_path, wos_text(*records, *citing)).links)
    return [links.get(record["UT"]) for record in citing]


def test_every_spelling_of_a_reference_finds_its_record(tmp_path):
    paged = [
        "van Eck NJ, 2015, J INF, V7, P12",
        "VANECK N, 2015, J INFORMETR, V7, P12",
        "van Eck, N. J., 2015, J INF, V7, P12",
        "Van Eck Nees Jan, 2015, Journal, of Informetrics, V7, P12",
        "[Anonymous], 2015, DOI DOI 10.1000/ONE",
        "Other A, 1999, DOI [10.1000/typo, DOI 10.1000/one]",
    ]
    numbered = [
        "Muller AB, 2015, PLOS ONE, V9",
        "Müller A., 2015, PLOS ONE, V9, pe0123",
        "Muller AB, 2015, PLOS ONE, V9, ARTN e0123",
    ]
    assert cited(tmp_path, *paged, *numbered) == [ut(1)] * len(paged) + [ut(2)] * len(numbered)


def test_a_reference_to_a_neighbouring_work_is_not_linked_to_the_record(tmp_path):
    found = cited(
        tmp_path,
        "van Eck NJ, 2015, J INF, V7, P13",
        "van Eck NJ, 2015, J INF, V7",
        "Li Y, 2015, J INF, V7, P12",
        "van Eck NJ, 2015, J INF, V7, P12, DOI 10.1000/two",
        "Muller AC, 2015, PLOS ONE, V9",
        "Muller AB, 2015, PLOS MED, V9",
    )
    assert not {ut(1), ut(2)} & set(found)


def test_a_reference_that_fits_two_records_stays_unlinked(tmp_path):
    twins = [NUMBERED, NUMBERED | {"UT": ut(3), "AR": "e9"}]
    assert cited(tmp_path, "Muller AB, 2015, PLOS ONE, V9", records=twins) == [None]


def test_references_to_one_outside_work_get_one_id(tmp_path):
    article = ["Li Y, 2001, NATURE, V1, P2, DOI 10.1000/a,b;2-x", "LI YT, 2001, Nature, V1, P2"]
    book = ["Semenov S.A., 1964, PREHISTORIC TECHNOLO", "SEMENOV S, 1964, Prehistoric Technology"]
    found = cited(tmp_path, *article, *book, "Semenov S.A., 1964, OTHER BOOK")
    assert found[:2] == ["doi:10.1000/a,b;2-x"] * 2
    assert found[2] == found[3] != found[4]
    assert all(found)


def test_vague_and_ambiguous_references_stay_unlinked(tmp_path):
    known = [f"Li Y, 2020, SCI REP, V10, DOI 10.1000/{name}" for name in "ab"]
    assert cited(tmp_path, *known, "Li Y, 2020, SCI REP, V10", "[Anonymous], 2020, NATURE")[2:] == [
        None,
        None,
    ]


def test_two_databases_agree_on_an_outside_work(tmp_path):
    corpus = corpus_of(
        tmp_path,
        wos_text(wos_fields(1, CR=["Li Y, 2001, NATURE, V1, P2, DOI 10.1000/a"])),
        scopus_csv((2, {"References": f"Li Y., {TITLE}, Nature, 1, pp. 2-3, (2001)"})),
        scopus_csv((3, {"References": f"Li Y., {TITLE}, (2001)"})),
    )
    assert corpus.citations["cited"].to_list() == ["doi:10.1000/a"] * 3


@pytest.mark.parametrize(
    ("ours", "theirs", "works"),
    [
        ({}, {}, 1),
        ({"DI": "10.1000/a"}, {}, 1),
        ({"DI": "10.1000/a"}, {"DOI": "10.1000/b"}, 2),
        ({}, {"Year": "2016"}, 2),
        ({}, {"Authors": "Li Y."}, 2),
        ({}, {"Document_Type": "Erratum"}, 2),
        ({"VL": "1", "BP": "2"}, {"Volume": "1", "Page_start": "90"}, 2),
        ({"TI": "Editorial"}, {"Title": "Editorial"}, 2),
        (
            {"TI": "Editorial", "VL": "1", "BP": "2"},
            {"Title": "Editorial", "Volume": "1", "Page_start": "2"},
            1,
        ),
        (
            {"PM": "5", "DI": "10.1000/a"},
            {"PubMed_ID": "5", "DOI": "10.1000/typo", "Title": "Other"},
            1,
        ),
    ],
)
def test_records_merge_by_title_year_and_author_unless_something_tells_them_apart(
    tmp_path, ours, theirs, works
):
    corpus = corpus_of(
        tmp_path,
        wos_text(wos_fields(1, **{"TI": TITLE.upper(), "AU": ["VANECK, NJ"]} | ours)),
        scopus_csv((2, {"Title": f"{TITLE}.", "Authors": "van Eck N.J."} | theirs)),
    )
    assert len(corpus.publications) == works


def test_each_field_comes_from_the_first_source_that_has_it(tmp_path):
    corpus = corpus_of(
        tmp_path,
        scopus_csv((2, {"DOI": "10.1000/one", "Abstract": "From Scopus.", "Cited_by": "9"})),
        wos_text(PAGED | {"TC": "4"}),
    )
    columns = pl.col("id", "scopus", "title", "abstract", "citations", "citations_source")
    assert corpus.publications.select(columns).rows() == [
        (ut(1), "2-s2.0-2", "Record 1", "From Scopus.", 4, "Web of Science")
    ]


def test_a_reference_with_a_doi_finds_a_record_that_has_none(tmp_path):
    reference = "van Eck NJ, 2015, J INF, V7, P12, DOI 10.1000/one"
    assert cited(tmp_path, reference, records=[PAGED | {"DI": ""}]) == [ut(1)]


def test_namesakes_on_the_same_page_of_other_journals_are_other_works(tmp_path):
    references = ["Wang Y, 2020, SOIL SCI, V3, P1, DOI 10.1000/a", "Wang Q, 2020, J LAW, V3, P1"]
    found = cited(tmp_path, *references, "van Eck Q, 2015, SOIL SCI, V7, P12")
    assert len({*found, ut(1)}) == 4


@pytest.mark.parametrize("size", [1, 3])
def test_the_corpus_is_the_same_when_it_is_built_in_parts(tmp_path, monkeypatch, size):
    contents = (
        wos_text(PAGED, NUMBERED, wos_fields(3, PM=12, CR=["van Eck NJ, 2015, J INF, V7, P12"])),
        pubmed(*(article(pmid, references=[pmid - 1, 99]) for pmid in range(10, 15))),
        "citing,cited\n5,10\n10,11\n77,14\n77,78\n10.1000/x,10.1000/one\n",
        "id,unit,team\nb,X;Y,1\npmid:12,Z,2\na,X,3\n",
    )
    whole = corpus_of(tmp_path, *contents)
    monkeypatch.setattr(parts, "PART_SIZE", size)
    in_parts = corpus_of(tmp_path, *contents)
    assert in_parts.publications.equals(whole.publications)
    assert in_parts.citations.equals(whole.citations) and len(whole.citations) > 10
    assert in_parts.attributes.equals(whole.attributes) and len(whole.attributes) == 7
