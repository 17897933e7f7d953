"""config/paper.yaml on a synthetic pair of PubMed and Web of Science files."""

import polars as pl
import pytest

from scifields.corpus.citations import Citations
from scifields.synthetic.generator import generate
from scifields.synthetic.pools import Science
from tests.support import ROOT, article, pubmed, settings, succeed, ut, wos_fields, wos_text

pytestmark = pytest.mark.slow

SOUND = 200
PERIOD = "2013 to 2017"
# The reason for which each record is planted, and how it differs in PubMed and in Web of Science.
PLANTED = [
    ("not a MEDLINE record", {"attributes": 'Status="Publisher"'}, {}),
    (f"not printed in {PERIOD}", {"date": "<Year>2012</Year>"}, {}),
    ("not in Web of Science", {}, None),
    (f"not published in {PERIOD}", {}, {"PY": "2018"}),
    ("not of type article or review", {}, {"DT": "Letter"}),
    ("no title or no abstract", {}, {"AB": None}),
    ("no citation link with another publication that got this far", {}, {"CR": None}),
    ("no MeSH headings", {"headings": ""}, {}),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    block = generate(Science(2 * SOUND), range(2 * SOUND))
    abstracts = block.publications["abstract"].drop_nulls()
    heading = '<MeshHeading><DescriptorName UI="D{0}">Topic {0}</DescriptorName></MeshHeading>'
    medline, wos = [], []
    for number, (_, in_pubmed, in_wos) in enumerate([(None, {}, {})] * SOUND + PLANTED, 1):
        # PubMed's own type and references would change the outcome, were they used.
        usual = {"headings": heading.format(number % 9), "references": [2], "types": ["Letter"]}
        medline.append(article(number, **usual | in_pubmed))
        references = [
            f"Smith J, 2015, J, V1, P{number % SOUND + 1}",
            "Li Y, 1990, NATURE, V1, P2, DOI 10.1000/classic",
            "Wu Z, 1980, SOME BOOK",
        ]
        if in_wos is not None:
            fields = {
                "PM": number,
                "AB": abstracts[number],
                "VL": 1,
                "BP": number,
                "CR": references,
            }
            wos.append(wos_fields(number, **fields | in_wos))
    (folder / "pubmed.xml").write_text(pubmed(*medline))
    (folder / "savedrecs.txt").write_text(wos_text(*wos))
    options = settings(mesh_tree="none", study__resolutions="auto", study__measures="[EDC]")
    succeed("study", ".", "--config", ROOT / "config/paper.yaml", *options, cwd=folder)
    return folder / "results"


def test_the_funnel_has_the_papers_five_steps(results):
    counts = pl.read_csv(results / "study/funnel.csv")["publications"]
    assert (counts - SOUND).to_list() == [7, 6, 5, 1, 0]


def test_each_planted_record_is_dropped_for_its_reason(results):
    expected = {
        f"pmid:{number}" if in_wos is None else ut(number): reason
        for number, (reason, _, in_wos) in enumerate(PLANTED, SOUND + 1)
    }
    assert dict(pl.read_csv(results / "study/excluded.csv").rows()) == expected


def test_outside_works_need_an_id_and_citers_cannot_be_later(results):
    citations = Citations.load(results / "work/study/citations")
    assert citations.references.nnz == 2 * SOUND  # a neighbour and the classic, but not the book
    # Of the planted records, one is not in Web of Science, one cites nothing and one is later.
    assert citations.citers.nnz == SOUND + len(PLANTED) - 3
