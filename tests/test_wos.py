import io
from datetime import date

import polars as pl
import pytest

from scifields.errors import UserError
from scifields.records import files
from tests.support import corpus_of, ut, wos_fields, wos_text

FULL = wos_fields(
    1,
    AU=["van Eck, NJ", "Waltman, L"],
    TI='A "quoted" title',
    SO="SCIENTOMETRICS",
    DT="Article; Proceedings Paper",
    DE="maps; Größe",
    AB="We map science. (C) 2015 Elsevier Ltd. All rights reserved.",
    C1=[
        "[van Eck, NJ; Waltman, L] Leiden Univ, Leiden, Netherlands.",
        "Univ Pompeu, Palau 4, Spain.",
    ],
    C3="University of London; University College London; University of London",
    CR=[
        "Li Y, 2001, NATURE, V1, P2, DOI 10.1000/a;2-x",
        "Wu Z, 2002, NATURE, V3, P4, DOI 10.1000/b",
    ],
    TC="12",
    Z9="15",
    WC="Ecology; Zoology",
    PM="77",
    DI="10.1000/ONE",
    DA="2024-12-02",
)
EXCEL_NAMES = {
    **{"PT": "Publication Type", "AU": "Authors", "TI": "Article Title", "SO": "Source Title"},
    **{"DT": "Document Type", "DE": "Author Keywords", "AB": "Abstract", "C1": "Addresses"},
    **{"C3": "Affiliations", "CR": "Cited References", "TC": "Times Cited, WoS Core"},
    **{"Z9": "Times Cited, All Databases", "WC": "WoS Categories", "PM": "Pubmed Id", "DI": "DOI"},
    **{"DA": "Date of Export", "PY": "Publication Year", "UT": "UT (Unique WOS ID)"},
}
XML = """<?xml version="1.0"?><records xmlns="http://clarivate.com/schema/wok5.30/public/FullRecord">
<REC r_id_disclaimer="x"><UID>WOS:000000000000001</UID><static_data><summary>
<pub_info pubyear="2015"/><titles><title type="source">SCIENTOMETRICS</title>
<title type="item">A "quoted" title</title></titles>
<names><name role="author"><wos_standard>van Eck, NJ</wos_standard></name></names>
<doctypes><doctype>Article</doctype><doctype>Proceedings Paper</doctype></doctypes></summary>
<fullrecord_metadata><abstracts><abstract><abstract_text><p>We map science.</p></abstract_text>
</abstract></abstracts><keywords><keyword>maps</keyword></keywords><references>
<reference><uid>WOS:000000000000009</uid><citedAuthor>Li, Y</citedAuthor></reference>
<reference><uid>000000000000001.2</uid><doi>10.1000/b</doi></reference>
<reference><uid>WOS:000000000000001.3</uid><citedAuthor>Wu, Z</citedAuthor><year>2002</year>
<page>4</page><volume>3</volume></reference></references></fullrecord_metadata></static_data>
<dynamic_data><citation_related><tc_list><silo_tc coll_id="WOS" local_count="12"/></tc_list>
</citation_related><cluster_related><identifiers><identifier type="pmid" value="MEDLINE:77"/>
<identifier type="doi" value="10.1000/ONE"/></identifiers></cluster_related></dynamic_data></REC>
</records>"""


def cells(record):
    return {
        tag: "; ".join(value) if isinstance(value, list) else value for tag, value in record.items()
    }


def tab_delimited(record):
    return "\t".join(record) + "\n" + "\t".join(cells(record).values()) + "\t\n"


def workbook(record):
    stream = io.BytesIO()
    pl.DataFrame([cells(record)]).rename(EXCEL_NAMES).cast({"Publication Year": int}).write_excel(
        stream
    )
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    return lambda *contents: corpus_of(tmp_path, *contents).publications.row(0, named=True)


def test_plain_text_gives_every_field(read):
    expected = {
        "id": ut(1),
        "pmid": "77",
        "doi": "10.1000/one",
        "title": 'A "quoted" title',
        "abstract": "We map science.",
        "type": "article",
        "first_author": "van Eck, NJ",
        "journal": "SCIENTOMETRICS",
        "keywords": ["maps", "Größe"],
        "categories": ["Ecology", "Zoology"],
        "addresses": ["Leiden Univ, Leiden, Netherlands", "Univ Pompeu, Palau 4, Spain"],
        "institutions": ["University of London", "University College London"],
        "citations": 12,  # TC, and not Z9
        "citations_source": "Web of Science",
        "exported": date(2024, 12, 2),
    }
    row = read(wos_text(FULL))
    assert {name: row[name] for name in expected} == expected


@pytest.mark.parametrize(
    "content",
    [
        wos_text(FULL | {"TI": ['A "quoted"', "title"]}).replace("\n", "\r\n").encode("utf-8-sig"),
        wos_text(FULL).split("VR 1.0\n")[1].removesuffix("\n\nEF"),
        tab_delimited(FULL).encode("utf-8-sig"),
        tab_delimited(FULL).encode("utf-16"),
        tab_delimited(FULL | {"TI": '"A ""quoted"" title"'}),
        pl.DataFrame([cells(FULL)]).write_csv(),
        workbook(FULL),
    ],
    ids=["wrapped", "bare", "tab", "tab-utf-16", "tab-saved-again", "csv", "excel"],
)
def test_every_form_gives_the_same_corpus(tmp_path, content):
    found, expected = corpus_of(tmp_path, content), corpus_of(tmp_path, wos_text(FULL))
    assert found.publications.equals(expected.publications)
    assert found.links == [(ut(1), "doi:10.1000/a;2-x"), (ut(1), "doi:10.1000/b")]


def test_xml_gives_the_same_fields_and_links_by_uid(tmp_path, read):
    names = ["id", "pmid", "doi", "title", "abstract", "year", "type", "first_author", "citations"]
    assert [read(XML)[name] for name in names] == [read(wos_text(FULL))[name] for name in names]
    cited = {cited for _, cited in corpus_of(tmp_path, XML).links}
    assert cited == {ut(9), "doi:10.1000/b", "ref:wu|z|2002|3|4"}


def test_quotes_in_a_tab_delimited_export_are_not_special(read):
    assert read(tab_delimited(FULL | {"TI": '"Open at one end'}))["title"] == '"Open at one end'


@pytest.mark.parametrize("save", [wos_text, tab_delimited])
def test_downloads_may_overlap_and_be_concatenated_header_and_all(tmp_path, save):
    parts = [save(wos_fields(number)) for number in (1, 2, 2)]
    corpus = corpus_of(tmp_path, "\ufeff" + "\ufeff".join(parts), save(wos_fields(1)))
    assert corpus.publications["id"].to_list() == [ut(1), ut(2)]
    assert corpus.dropped["reason"].to_list() == ["merged with another record of this work"] * 2


@pytest.mark.parametrize(("years", "older"), [((2020, 2025), 1), ((2025, 2020), 2)])
def test_of_two_copies_the_older_is_listed_as_merged(tmp_path, years, older):
    copies = (wos_fields(1, DA=f"{year}-06-01") for year in years)
    assert corpus_of(tmp_path, wos_text(*copies)).dropped["record"].to_list() == [older]


def test_a_later_export_gives_the_count_and_an_earlier_one_keeps_its_references(tmp_path):
    later = wos_fields(1, TC="20", DA="2025-06-01")
    corpus = corpus_of(tmp_path, wos_text(later), wos_text(FULL))
    assert corpus.publications.select("citations", "exported").rows() == [(20, date(2025, 6, 1))]
    assert len(corpus.links) == 2


def test_an_early_access_record_takes_its_year_from_that_date(read):
    row = read(wos_text(wos_fields(1, PY=None, EA="DEC 2023", DT="Review; Early Access")))
    assert (row["year"], row["type"]) == (2023, "review")


def test_an_old_record_has_its_reprint_address(read):
    row = read(
        wos_text(wos_fields(1, RP="Li, Y; Wu, Z (corresponding author), UNIV CALIF,LA JOLLA,CA."))
    )
    assert row["addresses"] == ["UNIV CALIF,LA JOLLA,CA"]


def test_an_export_without_references_says_what_to_choose(tmp_path):
    account = " ".join(corpus_of(tmp_path, wos_text(wos_fields(1))).account.split())
    assert "file0: no references" in account
    assert "Full Record and Cited References" in account


@pytest.mark.parametrize(
    "content",
    [
        wos_text(wos_fields(2), FULL)[:-60],
        wos_text(FULL)[:-60] + "\n" + wos_text(wos_fields(2)),
        tab_delimited(FULL)[:-120],
        XML[:-200],
    ],
    ids=["text", "text-in-the-middle", "tab", "xml"],
)
def test_a_download_that_was_cut_short_is_refused(tmp_path, content):
    with pytest.raises(UserError, match=r"file0 breaks off at line \d+.*Export it again"):
        corpus_of(tmp_path, content)


def test_records_may_straddle_chunks(tmp_path, monkeypatch):
    text = wos_text(*(FULL | {"UT": ut(number)} for number in range(1, 6)))
    whole = corpus_of(tmp_path, text)
    monkeypatch.setattr(files, "CHUNK_SIZE", 700)
    assert corpus_of(tmp_path, text).publications.equals(whole.publications)


def test_references_that_lost_the_space_between_them_are_still_apart(tmp_path):
    assert len(corpus_of(tmp_path, tab_delimited(FULL | {"CR": ";".join(FULL["CR"])})).links) == 2


def test_a_record_of_the_medline_collection_merges_by_its_pmid(tmp_path):
    assert (
        len(corpus_of(tmp_path, wos_text(FULL, wos_fields(2) | {"UT": "MEDLINE:77"})).publications)
        == 1
    )


def test_a_record_without_its_first_line_is_refused(tmp_path):
    with pytest.raises(UserError, match="breaks off"):
        corpus_of(tmp_path, wos_text(FULL, wos_fields(2, PT=None)))
