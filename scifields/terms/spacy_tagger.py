"""spaCy as the tagger."""

from functools import cache
from typing import Any

import polars as pl

from scifields.errors import UserError
from scifields.extras import reference_library
from scifields.terms.classes import Classes, classes_from_tokens
from scifields.terms.words import Words

BATCH_SIZE = 32  # larger batches fall out of the processor's cache


def tag(words: Words, model: str) -> Classes:
    tagged = tagged_tokens(words, model).explode("token", "tag", empty_as_null=False)
    return classes_from_tokens(words, tagged["token"], tagged["tag"])


def tagged_tokens(words: Words, model: str) -> pl.DataFrame:
    """For each text, the lists of spaCy's own tokens and of their Penn tags."""
    documents = load(model).pipe(words.texts.list.join(" "), batch_size=BATCH_SIZE)
    return pl.DataFrame(
        [([token.text for token in doc], [token.tag_ for token in doc]) for doc in documents],
        schema={"token": pl.List(pl.String), "tag": pl.List(pl.String)},
        orient="row",
    )


@cache
def load(model: str) -> Any:  # noqa: ANN401
    unused = ["parser", "senter", "ner", "lemmatizer", "attribute_ruler"]
    try:
        return reference_library("spacy").load(model, exclude=unused)
    except OSError as error:
        raise UserError(
            f"spaCy cannot find its model {model}. Run `python -m spacy download en_core_web_sm`, "
            "or set text.spacy_model to the folder of a model."
        ) from error
