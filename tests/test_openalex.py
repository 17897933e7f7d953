import gzip
import json

import pytest

from scifields.errors import UserError
from tests.support import corpus_of, json_lines, work

INDEX = {"cats": [1, 3], "Big": [0], "eat": [2]}
WORKS = [
    work(
        1,
        pmid=11,
        references=[2, 9],
        doi="https://doi.org/10.1000/ABC",
        title="Größe of <i>cats</i> &amp; dogs, p<0.05 and n>3",
        abstract_inverted_index=INDEX,
        publication_year=2020,
        type="journal-article",
        cited_by_count=4,
    ),
    work(2, type="proceedings-article", abstract_inverted_index=None, mesh=None),
]


@pytest.mark.parametrize(
    "content",
    [
        json_lines(*WORKS),
        json_lines(*WORKS).replace("\n", "\r\n\r\n"),
        gzip.compress(json_lines(*WORKS).encode()),
        json.dumps(WORKS),
        json.dumps(WORKS, indent=2, ensure_ascii=False).encode("utf-16"),
        json.dumps(WORKS, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps({"meta": {"count": 2}, "results": WORKS}),
        json_lines(*({"meta": {}, "results": [one]} for one in WORKS)),
        "".join(json.dumps(one, indent=1) for one in WORKS),
    ],
    ids=["lines", "crlf", "gzip", "array", "utf-16", "bom", "page", "pages", "objects"],
)
def test_every_layout_gives_the_same_corpus(tmp_path, content):
    corpus = corpus_of(tmp_path, content)
    columns = ["id", "pmid", "doi", "title", "abstract", "year", "type", "citations"]
    title = "Größe of cats & dogs, p<0.05 and n>3"
    assert corpus.publications.select(columns).rows() == [
        ("openalex:W1", "11", "10.1000/abc", title, "Big cats eat cats", 2020, "article", 4),
        ("openalex:W2", None, None, "Work 2", None, None, "conference paper", None),
    ]
    assert corpus.citations["cited"].to_list() == ["openalex:W2", "openalex:W9"]


def test_a_snapshot_can_hold_the_index_as_text(tmp_path):
    wrapped = json.dumps({"IndexLength": 4, "InvertedIndex": INDEX})
    corpus = corpus_of(tmp_path, json_lines(work(1, abstract_inverted_index=wrapped)))
    assert corpus.publications["abstract"].item() == "Big cats eat cats"


def test_a_descriptor_is_repeated_for_each_subheading(tmp_path):
    mesh = [
        {"descriptor_ui": "D1", "qualifier_name": name, "is_major_topic": major}
        for name, major in [("", False), ("therapy", True)]
    ]
    headings = corpus_of(tmp_path, json_lines(work(1, mesh=mesh))).headings
    assert set(headings.select("subheading", "major").rows()) == {(None, False), ("therapy", True)}


def test_the_latest_update_of_a_work_holds_whatever_the_order(tmp_path):
    new = work(1, title="New", updated_date="2024-01-02")
    old = work(1, title="Old", updated_date="2023-12-31T23:00:00.1")
    assert corpus_of(tmp_path, json_lines(new, old)).publications["title"].item() == "New"


def test_a_work_without_an_id_is_listed(tmp_path):
    corpus = corpus_of(tmp_path, json_lines(work(1), {"type": "article"}))
    assert corpus.dropped.select("record", "reason").rows() == [
        (2, "has neither an id nor a title")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json_lines(*WORKS)[:-20], "record 2: the JSON is cut short"),
        (json.dumps(WORKS)[:-20], "record 2: the JSON is cut short"),
        (json_lines(work(1), work(2, publication_year="soon")), "record 2.*publication_year"),
    ],
    ids=["lines", "array", "year"],
)
def test_a_fault_is_placed(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        corpus_of(tmp_path, content)


def test_a_real_snapshot_part_gives_its_counts(data, tmp_path):
    part = data / "formats/openalex-json/omid-snapshot-excerpt/part_test.gz"
    corpus = corpus_of(tmp_path, files=[part])
    assert len(corpus.publications) == 29
    assert corpus.publications["abstract"].count() == 11
    assert corpus.citations["citing"].n_unique() == 7


def test_authors_and_their_places_are_kept(tmp_path):
    leiden = {"display_name": "Leiden University", "country_code": "NL"}
    authors = [
        {
            "author": {"display_name": name},
            "institutions": [leiden],
            "raw_affiliation_strings": ["CWTS"],
        }
        for name in ["Ada B. Lovelace", *["Other"] * 99]  # the API cuts the list at 100
    ]
    row = corpus_of(tmp_path, json_lines(work(1, authorships=authors))).publications.row(
        0, named=True
    )
    assert row["first_author"] == "Lovelace, Ada B."
    assert [row[name] for name in ("addresses", "institutions", "countries")] == [
        ["CWTS"],
        ["Leiden University"],
        ["NL"],
    ]


def test_csv_gives_what_json_gives(tmp_path):
    table = (
        "id,display_name,publication_year,type,cited_by_count,referenced_works,ids.pmid,"
        "mesh.descriptor_ui,mesh.qualifier_name,mesh.is_major_topic\n"
        "https://openalex.org/W1,Work 1,2020,article,4,https://openalex.org/W2|https://openalex.org/W3,"
        "https://pubmed.ncbi.nlm.nih.gov/11,D1|D1,None|therapy,False|True\n"
    )
    mesh = [
        {"descriptor_ui": "D1", "qualifier_name": name, "is_major_topic": bool(name)}
        for name in (None, "therapy")
    ]
    same = work(1, 11, [2, 3], publication_year=2020, type="article", cited_by_count=4, mesh=mesh)
    from_csv, from_json = corpus_of(tmp_path, table), corpus_of(tmp_path, json_lines(same))
    assert from_csv.publications.equals(from_json.publications)
    assert from_csv.links == from_json.links
    assert set(from_csv.headings.rows()) == set(from_json.headings.rows())
