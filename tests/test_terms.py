from itertools import groupby

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scifields import UserError, noun_phrases
from scifields.terms import linear_tagger
from scifields.terms.classes import ADJECTIVE, NOUN, OTHER, PLURAL, classes_from_tokens
from scifields.terms.counts import write_term_counts
from scifields.terms.matrix import scan_term_counts
from scifields.terms.phrases import phrase_spans
from scifields.terms.singular import singular
from scifields.terms.words import split_words
from training.treebanks import phrase_f1, read_sentences, spacy_on_gold_tokens, split_articles

NAMES = [
    "IL-2",
    "TNF-α",
    "β-catenin",
    "5-fluorouracil",
    "N,N-dimethylformamide",
    "1,25-dihydroxyvitamin",
    "2,3,7,8-tetrachlorodibenzo-p-dioxin",
    "benzo[a]pyrene",
    "poly(ADP-ribose)",
    "(R)-ketamine",
    "Na+/K+-ATPase",
    "5'-nucleotidase",
    "Ca(2+)",
    "25(OH)D",
]
PLURALS = """
studies:study diseases:disease doses:dose diagnoses:diagnosis hypotheses:hypothesis
responses:response processes:process approaches:approach headaches:headache indices:index
matrices:matrix bacteria:bacterium criteria:criterion nuclei:nucleus larvae:larva women:woman
children:child leaves:leaf nerves:nerve calories:calorie biases:bias ICUs:icu species:species
AIDS:aids genomics:genomics topics:topic status:status data:data specimen:specimen slices:slice
devices:device knockout-mice:knockout-mouse
"""


@pytest.fixture(params=["builtin", "spacy"])
def tagger(request):
    if request.param == "spacy":
        request.getfixturevalue("spacy_model")
    return request.param


def test_a_term_is_a_longest_run_of_adjectives_and_nouns_that_ends_in_a_noun(tagger):
    text = "We studied the long-term effects of severe kidney diseases, which are common."
    assert noun_phrases([text], tagger) == [["long-term effect", "severe kidney disease"]]


def test_plural_and_singular_are_one_term(tagger):
    texts = ["The analyses of viruses in mice with diabetes.", "An analysis of a virus in a mouse."]
    expected = ["analysis", "virus", "mouse"]
    assert noun_phrases(texts, tagger) == [[*expected, "diabetes"], expected]


def test_hyphenated_words_chemical_names_and_greek_letters_stay_whole(tagger):
    found = noun_phrases([f"We measured the {name} levels in blood." for name in NAMES], tagger)
    assert found == [[f"{name.lower()} level", "blood"] for name in NAMES]


def test_a_hyphenated_participle_stays_in_its_term(tagger):
    assert noun_phrases(["This is virus-induced asthma."], tagger) == [["virus-induced asthma"]]


def test_typography_and_capitals_do_not_change_a_term():
    texts = ["Long-term effects of Ca2+", "Long‐Term Effects of Ca²⁺", "LONG–TERM EFFECTS OF CA2+"]
    assert noun_phrases(texts) == [["long-term effect", "ca2+"]] * 3


def test_a_phrase_runs_over_a_wrapped_line_but_not_into_the_next_paragraph():
    assert noun_phrases(["heart\nfailure\n\nkidney disease"]) == [
        ["heart failure", "kidney disease"]
    ]


def test_texts_without_terms_keep_their_place():
    assert noun_phrases(["", None, float("nan"), "95%", "cells"]) == [[], [], [], [], ["cell"]]
    assert noun_phrases([]) == []


def test_one_text_outside_a_list_is_refused():
    with pytest.raises(UserError, match="list of texts"):
        noun_phrases("cells")


def test_a_missing_spacy_model_says_how_to_get_it():
    with pytest.raises(UserError, match="spacy download"):
        noun_phrases(["cells"], "spacy", "no_such_model")


@pytest.mark.parametrize("pair", PLURALS.split())
def test_singular(pair):
    word, expected = pair.split(":")
    assert pl.select(singular(pl.lit(word), tagged_plural=True)).item() == expected


@given(
    st.lists(st.lists(st.sampled_from([OTHER, ADJECTIVE, NOUN, PLURAL]), max_size=8), min_size=1)
)
def test_spans_are_those_of_a_plain_search(texts):
    flat = [(place, class_) for place, text in enumerate(texts) for class_ in text]
    expected = []
    for (_, in_run), run in groupby(enumerate(flat), lambda x: (x[1][0], x[1][1] != OTHER)):
        run = list(run)
        if in_run and (nouns := [at for at, (_, class_) in run if class_ >= NOUN]):
            expected.append((run[0][0], nouns[-1]))
    text_of, classes = np.array(flat, int).reshape(-1, 2).T
    assert list(zip(*phrase_spans(classes, text_of), strict=True)) == expected


@given(st.lists(st.text(max_size=30), max_size=4))
def test_a_texts_terms_do_not_depend_on_the_other_texts(texts):
    assert noun_phrases(texts) == [noun_phrases([text])[0] for text in texts]


def test_treebank_tokens_give_whole_words_their_classes():
    words = split_words(pl.Series(["IL-2 up-regulates drug-induced T-cells"]))
    tagged = "IL/NN -/HYPH 2/CD up/RB -/HYPH regulates/VBZ drug/NN -/HYPH induced/VBN T-cells/NNS"
    tokens, tags = map(pl.Series, zip(*(pair.split("/") for pair in tagged.split()), strict=True))
    assert classes_from_tokens(words, tokens, tags).tolist() == [NOUN, OTHER, ADJECTIVE, PLURAL]


def test_title_and_abstract_are_counted_together_but_cut_apart(tmp_path):
    texts = {"title": ["Tumours", "Mice", "Genes"], "abstract": ["Tumours", "Rats", "Cells"]}
    pl.DataFrame({"id": ["a", "left out", "b"], **texts}).write_parquet(tmp_path / "texts")
    pl.DataFrame({"id": ["b", "a"], "publication": [1, 0]}).write_parquet(tmp_path / "selected")
    folders = [tmp_path / str(shard) for shard in range(3)]
    for shard, folder in enumerate(folders):
        write_term_counts(
            tmp_path / "texts", tmp_path / "selected", folder, "builtin", "", shard, 3
        )
    counts = scan_term_counts(folders).collect()
    assert sorted(counts.rows()) == [(0, "tumour", 2), (1, "cell", 1), (1, "gene", 1)]


def test_the_tagger_finds_the_phrases_of_articles_that_it_was_not_trained_on(data):
    _, held_out = split_articles(data / "tagged/craft")
    assert phrase_f1(read_sentences(held_out), linear_tagger.tag) >= 0.95


def test_the_tagger_is_near_spacy_outside_biomedicine(data, spacy_model):
    sentences = read_sentences(sorted((data / "tagged/gum-academic").glob("*.gz")))
    ours, theirs = (phrase_f1(sentences, tag) for tag in (linear_tagger.tag, spacy_on_gold_tokens))
    assert ours >= theirs - 0.02
