import pytest

from tests.support import corpus_of, scopus_csv

TITLE = "Maps, models and measures of science: a review"
CITED = 1, {"Authors": "van Eck N.J.; Li Y.", "Title": TITLE, "Year": "2018"}
OUTSIDE = "Wu Z., Another work that is not in the corpus, Nature, 3, pp. 4-5, (2002)"


def cited_by(tmp_path, references, *records):
    corpus = corpus_of(tmp_path, scopus_csv(CITED, (9, {"References": references}), *records))
    return [cited for _, cited in corpus.links]


@pytest.mark.parametrize(
    "reference",
    [
        f"van Eck, N.J., Li, Y., {TITLE} (2018) Scientometrics, 51 (4), pp. 1-37",
        f"van Eck N.J., Li Y., {TITLE}, Scientometrics, 51, 4, pp. 1-37, (2018)",
        f"van Eck N.J.; Li Y., {TITLE.upper()}, Scientometrics, (2018)",
        f"van Eck NJ, Li Y, {TITLE}, Scientometrics, (2018)",
        f"van Eck, Nees Jan, {TITLE}, Scientometrics, (2018)",
        f"van Eck, Nees Jan; Li, Yan, {TITLE}, Scientometrics, (2017)",
        f"{TITLE.replace(',', '').title()}, (2018)",
    ],
)
def test_each_style_links_by_title_and_year(tmp_path, reference):
    cited = cited_by(tmp_path, f"undefined, (2024); {reference}; undefined; {OUTSIDE}")
    assert cited == ["2-s2.0-1", "ref:|2002|anotherworkthatisnotinthecorpus"]


@pytest.mark.parametrize(
    "reference",
    [
        f"van Eck N.J., {TITLE}, (2011)",
        f"Other A., {TITLE}, (2017)",
        f"van Eck N.J., {TITLE} revisited, (2018)",
        f"van Eck N.J., Erratum to: {TITLE}, (2018)",
    ],
)
def test_another_year_or_a_longer_title_is_another_work(tmp_path, reference):
    assert "2-s2.0-1" not in cited_by(tmp_path, reference)


def test_a_short_title_needs_its_author_and_twins_stay_unlinked(tmp_path):
    editorials = [
        (n, {"Title": "Editorial", "Authors": name})
        for n, name in enumerate(["Li Y.", "Wu Z.", "Wu Z."], 2)
    ]
    cited = cited_by(
        tmp_path,
        "; ".join(f"{name}, Editorial, (2015)" for name in ["Li Y.", "Wu Z.", "Ng A."]),
        *editorials,
    )
    assert [id_ for id_ in cited if id_.startswith("2-s2.0")] == ["2-s2.0-2"]


def test_a_semicolon_in_a_title_does_not_end_the_reference(tmp_path):
    title = "Tools threaten open science; here are our rules"
    assert cited_by(tmp_path, f"Li Y., {title}, Nature, (2015)", (2, {"Title": title})) == [
        "2-s2.0-2"
    ]


def test_the_name_of_a_conference_is_no_work(tmp_path):
    assert cited_by(tmp_path, "International Conference on Pattern Recognition, (2024)") == []


def test_a_blank_count_is_zero_but_a_missing_column_is_not(tmp_path):
    text = scopus_csv((1, {"Cited_by": ""}), (2, {"Cited_by": "0.0"}), (3, {"Cited_by": "16.0"}))
    assert corpus_of(tmp_path, text).publications["citations"].to_list() == [0, 0, 16]
    assert (
        corpus_of(tmp_path, text.replace("Cited by", "Other")).publications["citations"].count()
        == 0
    )


def test_placeholders_and_copyright_lines_are_no_abstract(tmp_path):
    abstracts = [
        "[No abstract available]",
        "We test (C) and (D). © 2022 Elsevier B.V., All rights reserved.",
    ]
    text = scopus_csv(*((n, {"Abstract": text}) for n, text in enumerate(abstracts)))
    assert corpus_of(tmp_path, text).publications["abstract"].to_list() == [
        None,
        "We test (C) and (D).",
    ]


def test_authors_and_addresses_are_kept(tmp_path):
    addresses = ["Department of Law, University of Rome, Italy", "NCI, United States"]
    text = scopus_csv(
        (1, {"Authors": "Möller K., Anttila M.", "Affiliations": "; ".join(addresses)})
    )
    assert corpus_of(tmp_path, text).publications.select("first_author", "addresses").rows() == [
        ("Möller, K.", addresses)
    ]


def test_a_cell_may_pass_128_kb_and_one_that_excel_cut_loses_only_its_stump(tmp_path):
    references = "; ".join(
        f"Wu Z., The long title of work number {n}, Nature, (2002)" for n in range(3000)
    )
    assert len(cited_by(tmp_path, references)) == 3000
    corpus = corpus_of(tmp_path, scopus_csv((1, {"References": references[:32_767]})))
    assert len(corpus.links) == references[:32_767].count("(2002)")
    assert "cut short by a spreadsheet" in corpus.account


def test_an_export_without_eids_or_references_is_read_and_says_which_box_to_tick(tmp_path):
    corpus = corpus_of(
        tmp_path, scopus_csv((1, {"DOI": "10.1000/a"}), (2, {})).replace("EID", "Other")
    )
    assert len(corpus.publications) == 2
    assert '"Include references"' in " ".join(corpus.account.split())


@pytest.mark.parametrize(
    "abstract",
    [
        "© 2015 Elsevier B.V. All rights reserved. We used MATLAB © to fit it.",
        "We used MATLAB © to fit it. Copyright © The Author(s) 2015.",
        "We used MATLAB © to fit it.© 2015 Elsevier",
    ],
)
def test_only_the_copyright_notice_is_cut_from_an_abstract(tmp_path, abstract):
    corpus = corpus_of(tmp_path, scopus_csv((1, {"Abstract": abstract})))
    assert corpus.publications["abstract"].item() == "We used MATLAB © to fit it."


@pytest.mark.parametrize("journal", ["Phys. Rev. B", "Angewandte Chemie International Edition"])
def test_references_without_titles_to_one_journal_are_different_works(tmp_path, journal):
    both = f"Wang Y., {journal}, 91, pp. 10-12, (2015); Wang Q., {journal}, 92, pp. 77-80, (2015)"
    assert len(cited_by(tmp_path, both)) == 2


def test_a_column_id_that_the_user_added_leaves_it_an_export(tmp_path):
    corpus = corpus_of(tmp_path, scopus_csv((1, {"id": "mine"})))
    assert corpus.files["format"].item() == "Scopus CSV"
