"""Train the built-in tagger on CRAFT's gold tags and on spaCy's tags of abstracts.

python -m training.train_tagger CRAFT_FOLDER PUBMED_XML_FILE...
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import typer
from scipy import sparse
from sklearn.svm import LinearSVC

from scifields.records import pubmed
from scifields.records.files import File
from scifields.terms import linear_tagger, spacy_tagger
from scifields.terms.classes import Classes, classes_from_tokens, classes_of_tags
from scifields.terms.words import Words, split_words
from training.treebanks import phrase_f1, read_sentences, split_articles

ABSTRACTS = 9_000  # training on these takes about 12 GB
GOLD_WEIGHT = 3.0
REGULARISATION = 0.03
RAREST_FEATURE = 3
# Weights are stored as integers, so sums are exact and the file is small.
WEIGHT_SCALE = 40
SMALLEST_WEIGHT = 3


class Examples(NamedTuple):
    texts: pl.Series  # a list of words for each text
    classes: Classes
    weight: float


def main(craft: Path, records: list[Path], out: Path = linear_tagger.MODEL) -> None:
    training, held_out = split_articles(craft)
    model = fit([*gold_examples(read_sentences(training)), *machine_examples(records)])
    model.write_parquet(out, compression_level=19, statistics=False)
    f1 = phrase_f1(read_sentences(held_out), partial(linear_tagger.tag_with, model))
    print(f"{len(model):,} features; noun-phrase F1 on {len(held_out)} held-out articles: {f1:.4f}")


def gold_examples(sentences: pl.DataFrame) -> Iterator[Examples]:
    """Each sentence as the treebank splits it, and again as scifields does."""
    yield Examples(sentences["token"], classes_of_tags(sentences["tag"].explode()), GOLD_WEIGHT / 2)
    spelling = split_words(sentences["text"]).texts.list.join("")
    aligned = sentences.filter(pl.col("token").list.join("") == spelling)
    yield _as_words(split_words(aligned["text"]), aligned, GOLD_WEIGHT / 2)


def machine_examples(files: list[Path]) -> Iterator[Examples]:
    records = pl.concat(batch.records for file in files for batch in pubmed.read(File(file)))
    abstracts = split_words(
        records["abstract"].drop_nulls().unique(maintain_order=True)[:ABSTRACTS]
    )
    tagged = spacy_tagger.tagged_tokens(abstracts, "en_core_web_sm")
    yield _as_words(Words.of(abstracts.texts.gather_every(2)), tagged.gather_every(2), 1)
    others = tagged.gather_every(2, offset=1)
    yield Examples(others["token"], classes_of_tags(others["tag"].explode()), 1)

    # spaCy takes most words In Title Case for names. So it tags the titles that are in
    # sentence case, and the model learns those tags for both spellings.
    titles = records["title"].drop_nulls().unique().sort()
    titles = titles.filter(titles.str.count_matches(r" [A-Z][a-z]") <= 1)
    words = split_words(titles)
    plain = _as_words(words, spacy_tagger.tagged_tokens(words, "en_core_web_sm"), 1)
    word = pl.element()
    capitalised = pl.when(word.str.contains(r"^[a-z-]{4,}$")).then(word.str.to_titlecase())
    yield plain
    yield plain._replace(texts=plain.texts.list.eval(capitalised.otherwise(word)))


def _as_words(words: Words, tagged: pl.DataFrame, weight: float) -> Examples:
    tokens = tagged.explode("token", "tag", empty_as_null=False)
    return Examples(words.texts, classes_from_tokens(words, tokens["token"], tokens["tag"]), weight)


def fit(examples: list[Examples]) -> pl.DataFrame:
    words = Words.of(pl.concat(some.texts.alias("texts") for some in examples))
    names, spelling = _feature_matrix(words)
    design = sparse.hstack([spelling[ids] for ids in linear_tagger.windows(words)], format="csr")
    classifier = LinearSVC(
        C=REGULARISATION, fit_intercept=False, dual=True, tol=0.05, random_state=0
    )
    classifier.fit(
        design,
        np.concatenate([some.classes for some in examples]),
        np.concatenate([np.full(len(some.classes), some.weight) for some in examples]),
    )
    by_place = np.hsplit(classifier.coef_, linear_tagger.WINDOW)
    weights = np.rint(np.vstack(by_place).T * WEIGHT_SCALE).astype(np.int16)
    matters = np.abs(weights).max(axis=1) >= SMALLEST_WEIGHT
    return pl.DataFrame(weights).insert_column(0, names.alias("feature")).filter(matters)


def _feature_matrix(words: Words) -> tuple[pl.Series, sparse.csr_array]:
    """The names of the features that are common enough, and which of them each word has."""
    occurrences = np.append(np.bincount(words.ids), len(words.lengths))
    pairs = (
        linear_tagger.features(words.vocabulary)
        .with_columns(occurrences=occurrences)
        .with_row_index("row")
        .unpivot(index=["row", "occurrences"])
        .filter(pl.col("occurrences").sum().over("value") >= RAREST_FEATURE)
    )
    names = pairs["value"].unique().sort()
    columns = pairs["value"].rank("dense").cast(pl.Int32).to_numpy() - 1
    entries = (np.ones(len(pairs)), (pairs["row"].cast(pl.Int32).to_numpy(), columns))
    return names, sparse.csr_array(entries, shape=(len(occurrences), len(names)))


if __name__ == "__main__":
    typer.run(main)
