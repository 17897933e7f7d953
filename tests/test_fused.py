"""FUSED against its definition, and the measures' independence of the criterion."""

import re
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from scifields.corpus.selection import number_citations
from scifields.matrices import Matrix
from scifields.relatedness import top_k
from scifields.relatedness.fused import fused_vectors
from scifields.relatedness.measures import CRITERIA, FUSED, MEASURES, SIDE_VARIANTS
from scifields.terms.word_features import count_words, write_word_counts
from tests.support import article, pubmed, settings, succeed
from tests.test_top_k import dense_top_k

WORDS = [f"w{number}" for number in range(40)]


def cosines(counts):
    vectors = DictVectorizer(sparse=False).fit_transform(counts)
    return cosine_similarity(vectors * np.log(len(counts) / np.count_nonzero(vectors, axis=0)))


def by_hand(title, abstract, features_of):
    counts = {}
    for text, weight in [(title, 5), (abstract, 1)]:
        for run in re.split(r"\bthe\b|,", text or ""):
            for feature in features_of(run.split()):
                counts[str(feature)] = counts.get(str(feature), 0) + weight
    return {feature: count**0.5 for feature, count in counts.items()}


@pytest.mark.parametrize("seed", range(3))
def test_the_vectors_give_the_weighted_sum_of_three_cosines(tmp_path, seed):
    random, count = np.random.default_rng(seed), 30
    titles, abstracts = (
        [None, *(" ".join(random.choice([*WORDS, "the", ","], size)) for _ in range(count - 1))]
        for size in (4, 30)
    )
    cites = (random.random((50, 50)) < 0.08) & ~np.eye(50, dtype=bool)
    cites[1] = cites[:, 1] = False  # the first has no text, and the second no links
    links = pl.LazyFrame(np.argwhere(cites), ["citing", "cited"], orient="row").cast(pl.String)
    citations = number_citations(links, pl.int_range(count, eager=True).cast(pl.String))
    texts = pl.DataFrame({"title": titles, "abstract": abstracts}).with_row_index("publication")
    for name, block in {"0": texts[1::2], "1": texts[:0], "2": texts[::2]}.items():
        write_word_counts(block, tmp_path / name)
    vectors = fused_vectors(sorted(tmp_path.iterdir()), citations)

    linked = (cites + np.eye(50) + cites.T / 2)[:count]
    expected = 2 * cosines([{str(at): v for at, v in enumerate(row) if v} for row in linked])
    for weight, features_of in [(2, list), (1, pairwise)]:
        both = zip(titles, abstracts, strict=True)
        expected += weight * cosines([by_hand(*text, features_of) for text in both])
    is_pair = ~np.eye(count, dtype=bool)
    found = (vectors @ vectors.T).toarray() * is_pair
    np.testing.assert_allclose(found, expected * is_pair, atol=1e-5)
    assert found[:2].any(axis=1).all()


def test_case_plural_numbers_and_stop_words_make_no_feature():
    counts = count_words(pl.Series(["Aged MICE in 2015", "aged mouse"]), pl.Series(["", ""]))
    for kind, size in {"words": 2, "pairs": 1}.items():
        assert counts[kind].indices[:size].tolist() == counts[kind].indices[size:].tolist()
        assert counts[kind].data.tolist() == [5] * 2 * size


def test_the_shortlist_is_exact_if_all_postings_fit_and_has_true_values_if_not(monkeypatch):
    random = np.random.default_rng(0)
    vectors = Matrix((random.random((80, 60)) * (random.random((80, 60)) < 0.2)).astype("f4"))
    products = (vectors @ vectors.T).toarray()
    whole = top_k.top_k_of_shortlist(vectors, vectors, 5).toarray()
    np.testing.assert_allclose(whole, dense_top_k(products, 5), rtol=1e-5)
    monkeypatch.setattr(top_k, "SHORTLIST_POSTINGS", 60)
    short = top_k.top_k_of_shortlist(vectors[40:], vectors, 5, first_row=40).toarray()
    np.testing.assert_allclose(short, products[40:] * (short > 0), rtol=1e-5)
    assert 0.5 * whole[40:].sum() < short.sum() < whole[40:].sum()


@pytest.mark.slow
def test_other_headings_and_keywords_change_no_network(tmp_path):
    def networks(seed):
        same, other = np.random.default_rng(0), np.random.default_rng(seed)
        records = [
            article(
                pmid,
                title=" and ".join(same.choice(WORDS, 3)),
                abstract=f"<AbstractText>A {', the '.join(same.choice(WORDS, 9))}.</AbstractText>",
                references=same.integers(1, 200, 6).tolist(),
                headings=f'<MeshHeading><DescriptorName UI="D{other.integers(9)}">'
                f"{other.choice(WORDS)}</DescriptorName></MeshHeading>",
                in_citation=f"<KeywordList><Keyword>{other.choice(WORDS)}</Keyword></KeywordList>",
            )
            for pmid in range(1, 150)
        ]
        (tmp_path / "in.xml").write_text(pubmed(*records))
        chosen = settings(mesh_tree="none", study__measures=names, study__repeats=0)
        succeed("study", "in.xml", *chosen, cwd=tmp_path)
        return {
            folder.name: [file.read_bytes() for file in sorted(folder.iterdir())]
            for folder in tmp_path.glob("results/work/study/networks/*/*/")
        }

    names = [measure.name for measure in (*MEASURES, FUSED, *SIDE_VARIANTS)]
    one, other = networks(1), networks(2)
    assert {name for name in one if one[name] == other[name]} == set(names)
    assert set(one) - set(names) == {CRITERIA[0]}


def test_text_without_spaces_is_taken_character_by_character():
    counts = count_words(pl.Series(["考古学研究", "DNA考古"]), pl.Series(["", ""]))
    shared = {kind: len(set(m[[0]].indices) & set(m[[1]].indices)) for kind, m in counts.items()}
    assert shared == {"words": 2, "pairs": 1}
