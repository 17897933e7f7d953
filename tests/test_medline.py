from tests.support import article, corpus_of, pubmed

RECORD = """PMID- 5
STAT- MEDLINE
DP  - 2016 Dec-2017 Jan
TI  - A title that is 
      wrapped.
PG  - 12-9
LID - S123 [pii]
LID - 10.1000/X [doi]
AB  - BACKGROUND: We asked. MAIN RESULTS: DNA answers.
FAU - van Eck, Nees J
AD  - Leiden
PT  - Journal Article
PT  - Review
MH  - Humans
MH  - *Pseudomonas aeruginosa/growth & development/*isolation & 
      purification
OT  - maps
SO  - J. 2016.
"""  # noqa: W291


def test_fields_are_read_over_their_continuation_lines(tmp_path):
    table = corpus_of(tmp_path, RECORD).publications
    assert table.select("id", "doi", "title", "abstract", "year", "type", "medline").rows() == [
        (
            "pmid:5",
            "10.1000/x",
            "A title that is wrapped.",
            "We asked.\n\nDNA answers.",
            2016,
            "review",
            True,
        )
    ]
    assert table.select("first_author", "page", "keywords").rows() == [
        ("van Eck, Nees J", "12", ["maps"])
    ]


def test_headings_take_the_uis_of_xml_records(tmp_path):
    heading = (
        '<MeshHeading><DescriptorName UI="D011550">'
        "Pseudomonas aeruginosa</DescriptorName>\n</MeshHeading>"
    )
    headings = corpus_of(tmp_path, RECORD, pubmed(article(1, headings=heading))).headings
    assert set(headings.filter(id="pmid:5").select("descriptor", "subheading", "major").rows()) == {
        ("humans", None, False),
        ("D011550", None, True),
        ("D011550", "growth & development", False),
        ("D011550", "isolation & purification", True),
    }


def test_text_does_not_replace_the_references_of_the_same_record_in_xml(tmp_path):
    corpus = corpus_of(tmp_path, pubmed(article(5, references=[6])), RECORD)
    assert (len(corpus.publications), corpus.links) == (1, [("pmid:5", "pmid:6")])


def test_a_last_record_without_its_source_is_reported(tmp_path):
    corpus = corpus_of(tmp_path, RECORD + "\n" + RECORD.replace("PMID- 5", "PMID- 6")[:80])
    assert "record 2: the file seems to break off" in corpus.account
    assert "break off" not in corpus_of(tmp_path, RECORD + "\n" + RECORD).account
