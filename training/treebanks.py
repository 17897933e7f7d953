"""Tagged text in CoNLL-U, and the noun-phrase F1 of a tagger on it."""

import gzip
from pathlib import Path

import numpy as np
import polars as pl

from scifields.terms import spacy_tagger
from scifields.terms.classes import Classes, Tagger, classes_of_tags
from scifields.terms.phrases import phrase_spans
from scifields.terms.words import Words

HELD_OUT_EVERY = 5


def split_articles(craft: Path) -> tuple[list[Path], list[Path]]:
    """CRAFT's articles for training, and every fifth, in the order of their names, for testing."""
    articles = sorted(craft.glob("*.conllu.gz"))
    held_out = articles[::HELD_OUT_EVERY]
    return [article for article in articles if article not in held_out], held_out


def read_sentences(files: list[Path]) -> pl.DataFrame:
    """For each sentence: its `text`, and the lists of its gold `token`s and Penn `tag`s."""
    lines = b"\n".join(gzip.decompress(file.read_bytes()) for file in files).decode().split("\n")
    line = pl.col("line")
    cells = line.str.split("\t")
    is_token = line.str.contains(r"^[0-9]+\t")
    return (
        pl.DataFrame({"line": lines})
        .group_by(line.str.starts_with("# text = ").cum_sum().alias("number"), maintain_order=True)
        .agg(
            text=line.first().str.strip_prefix("# text = "),
            token=cells.filter(is_token).list.get(1),
            tag=cells.filter(is_token).list.get(4),
        )
        .filter(pl.col("token").list.len() > 0)
        .drop("number")
    )


def phrase_f1(sentences: pl.DataFrame, tag: Tagger) -> float:
    """F1 of whole phrases, found on the gold tokens, against those of the gold tags."""
    words = Words.of(sentences["token"])
    gold, found = (
        set(zip(*phrase_spans(classes, words.text_of), strict=True))
        for classes in (classes_of_tags(sentences["tag"].explode()), tag(words))
    )
    return 2 * len(gold & found) / (len(gold) + len(found))


def spacy_on_gold_tokens(words: Words, model: str = "en_core_web_sm") -> Classes:
    from spacy.tokens import Doc

    pipeline = spacy_tagger.load(model)
    documents = pipeline.pipe(Doc(pipeline.vocab, tokens) for tokens in words.texts.to_list())
    tags = np.concatenate([document.to_array("TAG") for document in documents])
    names = {key: pipeline.vocab.strings[key] for key in np.unique(tags).tolist()}
    return classes_of_tags(pl.Series(tags).replace_strict(names))
