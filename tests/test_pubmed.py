import gzip

import pytest

from scifields.errors import UserError
from scifields.records import files as reader
from tests.support import article, corpus_of, pubmed, reference


@pytest.fixture
def read(tmp_path):
    """The one publication in these records."""

    def read(*records):
        (row,) = corpus_of(tmp_path, pubmed(*records)).publications.to_dicts()
        return row

    return read


def deletion(pmid, version=1):
    return f'<DeleteCitation><PMID Version="{version}">{pmid}</PMID></DeleteCitation>'


def test_reference_lists_can_repeat_and_nest(tmp_path):
    inner = f"<ReferenceList>{reference(4)}</ReferenceList>"
    nested = f"<ReferenceList>{reference(3)}{inner}</ReferenceList>"
    corpus = corpus_of(tmp_path, pubmed(article(1, references=[2], in_data=nested)))
    assert corpus.citations["cited"].to_list() == ["pmid:2", "pmid:3", "pmid:4"]


def test_an_id_without_a_type_is_a_pmid(tmp_path):
    xml = pubmed(article(1, references=[2])).replace(' IdType="pubmed">2', ">2")
    assert corpus_of(tmp_path, xml).links == [("pmid:1", "pmid:2")]


def test_ids_of_references_and_comments_are_not_the_records_own(read):
    comment = (
        '<CommentsCorrectionsList><CommentsCorrections RefType="CommentIn"><PMID>9</PMID>'
        "</CommentsCorrections></CommentsCorrectionsList>"
    )
    row = read(article(1, references=[(2, "10.1000/other")], in_citation=comment))
    assert (row["id"], row["pmid"], row["doi"]) == ("pmid:1", "1", None)


def test_a_doi_can_come_from_a_valid_location(read):
    locations = (
        '<ELocationID EIdType="doi" ValidYN="N">10.1000/wrong</ELocationID>'
        '<ELocationID EIdType="doi">10.1000/Right</ELocationID>'
    )
    assert read(article(1, in_article=locations))["doi"] == "10.1000/right"


def test_text_after_inline_markup_is_kept(read):
    math = '<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"><mml:mi>x</mml:mi></mml:math>'
    row = read(article(1, title=f'"CO<sub>2</sub>" in <i>E. coli</i>\n\tat {math} &amp; more'))
    assert row["title"] == '"CO2" in E. coli at x & more'


def test_all_parts_of_the_abstract_are_read_and_no_other_abstract(read):
    parts = '<AbstractText Label="AIM">One</AbstractText><AbstractText>Two.</AbstractText>'
    other = "<OtherAbstract><AbstractText>Drei.</AbstractText></OtherAbstract>"
    assert read(article(1, abstract=parts, in_citation=other))["abstract"] == "One\n\nTwo."
    assert read(article(1, abstract="", in_citation=other))["abstract"] is None


@pytest.mark.parametrize(("date", "year"), [("2016 Dec-2017 Jan", 2016), ("Winter 2015", 2015)])
def test_the_year_is_the_issues(read, date, year):
    online = "<ArticleDate><Year>2011</Year></ArticleDate>"
    row = read(article(1, date=f"<MedlineDate>{date}</MedlineDate>", in_article=online))
    assert row["year"] == year


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Editorial", "editorial"),
        ("Retraction of Publication", "retraction"),
        ("Retracted Publication", "article"),
        ("Published Erratum", "erratum"),
        ("Systematic Review", "review"),
    ],
)
def test_a_records_own_type_outranks_journal_article(read, other, expected):
    assert read(article(1, types=["Journal Article", other]))["type"] == expected


def test_what_later_steps_need_is_kept(read):
    author = "<Author><LastName>{}</LastName><Initials>AB</Initials>{}</Author>"
    address = "<AffiliationInfo><Affiliation>Leiden; NL</Affiliation></AffiliationInfo>"
    # Before December 2013 only the first author has an affiliation.
    authors = (
        f"<AuthorList>{author.format('van Eck', address)}{author.format('Li', '')}</AuthorList>"
    )
    pages = "<Pagination><MedlinePgn>12-9</MedlinePgn></Pagination>"
    keywords = '<KeywordList Owner="{}"><Keyword>{}</Keyword></KeywordList>'
    lists = keywords.format("NOTNLM", "own") + keywords.format("NASA", "assigned")
    row = read(article(1, in_article=pages + authors, in_citation=lists))
    assert (row["first_author"], row["page"]) == ("van Eck, AB", "12")
    assert (row["addresses"], row["keywords"]) == (["Leiden; NL"], ["own"])


def test_status_and_indexing_method_are_read(read):
    row = read(article(1, attributes='Status="Publisher" IndexingMethod="Curated"'))
    assert (row["medline"], row["machine_indexed"]) == (False, True)


def test_a_major_flag_on_a_subheading_is_kept(tmp_path):
    heading = (
        '<MeshHeading><DescriptorName UI="D5" MajorTopicYN="N">Five</DescriptorName>'
        '<QualifierName UI="Q1" MajorTopicYN="Y">therapy</QualifierName></MeshHeading>'
    )
    headings = corpus_of(tmp_path, pubmed(article(1, headings=heading))).headings
    assert set(headings.select("descriptor", "subheading", "major").rows()) == {
        ("D5", None, False),
        ("D5", "therapy", True),
    }


def test_updates_replace_and_delete_and_each_dropped_record_has_its_reason(tmp_path):
    baseline = pubmed(article(1, title="Old", references=[8]), article(2), article(3))
    update = pubmed(article(1, title="New", references=[9]), deletion(2), deletion(3))
    corpus = corpus_of(tmp_path, baseline, update, pubmed(article(3, title="Back")))
    assert corpus.publications.select("pmid", "title").rows() == [("1", "New"), ("3", "Back")]
    assert corpus.links == [("pmid:1", "pmid:9")]
    assert corpus.dropped.select("record", "id", "reason").rows() == [
        (1, "pmid:1", "replaced by a later record with the same id"),
        (2, "pmid:2", "deleted by an update"),
        (3, "pmid:3", "replaced by a later record with the same id"),
    ]


def test_the_highest_version_that_is_not_deleted_holds(read):
    versions = [article(1, title=f"v{number}", version=number) for number in (3, 2, 1)]
    assert read(*versions)["title"] == "v3"
    assert read(*versions, deletion(1, version=3))["title"] == "v2"


def test_a_book_chapter_is_read(read):
    row = read(
        "<PubmedBookArticle><BookDocument><PMID>7</PMID><Book><BookTitle>Book</BookTitle>"
        "<PubDate><Year>2001</Year></PubDate></Book><ArticleTitle>Chapter</ArticleTitle>"
        "</BookDocument></PubmedBookArticle>"
    )
    assert (row["pmid"], row["title"], row["year"], row["type"]) == ("7", "Chapter", 2001, "book")


def test_the_dtd_is_never_fetched(tmp_path, server):
    doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{server.url}/pubmed.dtd">\n<PubmedArticleSet>'
    corpus = corpus_of(tmp_path, pubmed(article(1)).replace("<PubmedArticleSet>", doctype))
    assert (len(corpus.publications), server.asked) == (1, [])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: pubmed(article(1)) + text,
    ],
    ids=["gzip", "bom", "utf-16", "latin-1", "crlf", "concatenated"],
)
def test_however_a_file_is_saved_it_reads_the_same(tmp_path, save):
    text = pubmed(article(1, title="Größe à côté"), article(2))
    assert corpus_of(tmp_path, save(text)).publications.equals(
        corpus_of(tmp_path, text).publications
    )


@pytest.mark.parametrize("size", [7, 500, 2000])
def test_records_may_straddle_chunks(tmp_path, monkeypatch, size):
    text = pubmed(*(article(pmid, references=[pmid + 1]) for pmid in range(1, 9)), deletion(4))
    whole = corpus_of(tmp_path, text)
    monkeypatch.setattr(reader, "CHUNK_SIZE", size)
    chunked = corpus_of(tmp_path, text)
    assert chunked.publications.equals(whole.publications)
    assert chunked.citations.equals(whole.citations)


TWO = pubmed(article(1), article(2))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (gzip.compress(b" \n"), "is empty"),
        (pubmed(), "holds no publication"),
        (TWO[:-200], "cut short"),
        (TWO.replace("</PubmedArticleSet>", ""), "cut short"),
        (TWO + TWO[:200], "cut short"),
        (gzip.compress(TWO.encode())[:-20], "cut short"),
        (pubmed(article(1), article(2, title="R & D")), "line 14: the XML is damaged"),
        (pubmed(article(1), "<ERROR>Timeout</ERROR>"), "PubMed sent an error"),
        ("<html>Not found</html>", "starts with '<html>"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    with pytest.raises(UserError, match=f"file0.*{message}"):
        corpus_of(tmp_path, content)


@pytest.mark.parametrize(
    ("folder", "records", "abstracts"), [("biopython", 8, 7), ("pmparser", 86, 79)]
)
def test_real_files_give_their_counts(data, tmp_path, folder, records, abstracts):
    files = sorted((data / "formats/pubmed-xml" / folder).iterdir())
    publications = corpus_of(tmp_path, files=files).publications
    assert (len(publications), publications["abstract"].count()) == (records, abstracts)
