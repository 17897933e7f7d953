"""From text to terms, beside spaCy."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import polars as pl

from benchmarks.inputs import Inputs
from benchmarks.timing import Row, Timing, timed
from scifields.matrices import Matrix
from scifields.parallel import even_blocks, threaded_map
from scifields.terms import linear_tagger, spacy_tagger
from scifields.terms.matrix import count_matrix
from scifields.terms.phrases import BLOCK_SIZE, tagger_named, terms_of
from scifields.terms.words import split_words

MODEL = "en_core_web_sm"
SAMPLE = 1000


def real_abstracts(inputs: Inputs) -> Iterator[Row]:
    texts, sample = inputs.abstracts, inputs.abstracts[:SAMPLE]
    ours = timed(partial(terms_in, texts))
    theirs = time_spacy(texts)
    found = Counter(ours.result.filter(pl.col("text") < len(sample)).iter_rows())
    expected = Counter(terms_of(sample, tagger_named("spacy", MODEL)).iter_rows())
    f1 = 2 * (found & expected).total() / (found.total() + expected.total())
    yield Row(
        "text to terms", f"{len(texts):,} real abstracts", ours, "spaCy", theirs, f"F1 {f1:.3f}"
    )


def time_spacy(texts: pl.Series) -> Timing:
    """Scaled from the first texts. It is charged for its tokeniser and tagger alone."""
    pipeline, spaced = spacy_tagger.load(MODEL), split_words(texts[:SAMPLE]).texts.list.join(" ")
    return timed(
        lambda: list(pipeline.pipe(spaced, batch_size=spacy_tagger.BATCH_SIZE)),
        len(spaced) / len(texts),
    )


def terms_in(texts: pl.Series, threads: int = 1) -> pl.DataFrame:
    def of_block(block: range) -> pl.DataFrame:
        terms = terms_of(texts[block.start : block.stop], linear_tagger.tag)
        return terms.with_columns(pl.col("text") + block.start)

    parts = even_blocks(range(len(texts)), BLOCK_SIZE, threads)
    return pl.concat(threaded_map(of_block, parts, threads))


def counts_of(terms: pl.DataFrame, texts: int) -> Matrix:
    return count_matrix(terms.group_by("term", publication="text").len("count").lazy(), texts)
