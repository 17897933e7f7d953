import pytest
import yaml

from docs.generate import GENERATED
from scifields.config import Config
from scifields.errors import UserError
from scifields.workflow.settings import load
from tests.support import ROOT


def test_the_default_file_spells_out_every_default():
    written = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    assert written == Config().model_dump(mode="json")


@pytest.mark.parametrize("name", GENERATED)
def test_the_generated_files_are_current(name):
    assert (ROOT / name).read_text() == GENERATED[name](), "Run `make docs`."


def test_the_papers_file_has_the_papers_settings():
    study = load(ROOT / "config/paper.yaml").study
    assert (study.years, study.types, study.later_citers) == (
        (2013, 2017),
        ["article", "review"],
        False,
    )
    assert study.resolutions == pytest.approx(
        [factor * 10**power for power in (-6, -5, -4, -3) for factor in (1, 2, 5)][:11]
    )


def test_assignments_overlay_the_file():
    config = load(ROOT / "config/reference.yaml", ["text.tagger=builtin", "study.types=null"])
    assert (config.text.tagger, config.text.bm25, config.study.types) == (
        "builtin",
        "rank_bm25",
        None,
    )


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("years", "2013-2017", (2013, 2017)),
        ("years", "2020", (2020, 2020)),
        ("types", "Review", ["review"]),
        ("measures", "[dc, dc-bm25-7.50, DC, MeSH]", ["DC", "DC-BM25-7.5"]),
        ("resolutions", "[2e-3, 1e-4]", [1e-4, 2e-3]),
    ],
)
def test_values_may_be_typed_as_people_type_them(key, text, value):
    assert getattr(load(None, [f"study.{key}={text}"]).study, key) == value


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("study.resolution=auto", "no setting study.resolution. Did you mean study.resolutions?"),
        ("stuyd.years=2020", "Did you mean study.years?"),
        ("tagger=spacy", "Did you mean text.tagger?"),
        ("study.measures=[BM52]", "no measure 'BM52'. Did you mean BM25?"),
        ("study.years=[2017, 2013]", "the first and the last year"),
        ("study.resolutions=[0.1]", "two resolutions or more"),
        ("study.resolutions=[0.1, -1]", "study.resolutions cannot be -1"),
        ("text.tagger=nltk", "text.tagger cannot be 'nltk'. It should be 'builtin' or 'spacy'."),
        ("study=3", "It is a section"),
        ("seed", "KEY=VALUE"),
        ("study.types=[a", "not valid YAML"),
    ],
)
def test_a_bad_setting_is_named_with_its_remedy(assignment, message):
    with pytest.raises(UserError) as error:
        load(None, [assignment])
    assert message in str(error.value)
