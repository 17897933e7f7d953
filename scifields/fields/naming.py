"""Turn numbered clusters into fields with ids and labels, as the user has edited them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from scifields.fields.candidates import PLACES, find_candidates
from scifields.fields.cohesion import stability
from scifields.fields.edits import Edits
from scifields.fields.identity import changes, field_ids
from scifields.fields.labels import LISTED, label_siblings, sample_weights, top_terms
from scifields.fields.levels import levels_in
from scifields.fields.placing import Found
from scifields.fields.stored import Stored, numbered
from scifields.hashing import hashes_of

CHANGES = "level field label change size previous_size kept counterpart"


class Named(NamedTuple):
    stored: Stored
    fields: pl.DataFrame  # level, field, parent, size, label, terms, stability
    changes: pl.DataFrame


def name_fields(
    found: Found,
    ids: pl.Series,
    corpus: pl.LazyFrame,
    settings: dict[str, Any],
    edits: Edits | None = None,
    previous: Stored | None = None,
    threads: int = 1,
) -> Named:
    """`ids` are the publications', in the order of `found`. Without `edits`, the earlier hold."""
    earlier = previous.for_corpus(ids, corpus) if previous else pl.DataFrame()
    inherited = Edits(previous.edits if previous else [], "fields.previous")
    edits, labels = edits or inherited, dict(previous.labels) if previous else {}
    taken, hashes = {*labels, *inherited.named}, hashes_of(ids)
    unedited = pl.DataFrame(
        field_ids(at, fields, hashes, earlier.get_column(f"found_{at}", default=None), taken).alias(
            f"level_{at}"
        )
        for at, fields in enumerate(found.fields, 1)
    )
    present = {field for level in unedited for field in level.unique()}
    edits.check(present, taken)
    members = edits.merge(unedited)

    fields = pl.concat(_described(members, found, ids, corpus, labels, edits.labels, threads))
    table = ids.to_frame("id").hstack(members).hstack(unedited.rename(lambda c: f"found{c[5:]}"))
    labels = {field: label for field, label in sorted(labels.items()) if field in present}
    stored = Stored(
        table.sort("id"), levels_in(found.levels), settings, labels, list(map(dict, edits.rows))
    )
    if not previous:
        return Named(stored, fields, pl.DataFrame(schema=CHANGES.split()))
    names = previous.labels | inherited.labels | dict(fields.select("field", "label").rows())
    return Named(stored, fields, _changes(members, earlier, previous.members, names))


def _described(
    members: pl.DataFrame,
    found: Found,
    ids: pl.Series,
    corpus: pl.LazyFrame,
    labels: dict[str, str],
    renamed: Mapping[str, str],
    threads: int,
) -> Iterator[pl.DataFrame]:
    """A table for each level. The fields that lack a label get one in `labels`."""
    numbers, names = zip(*map(numbered, members), strict=True)
    weights = sample_weights(numbers[-1])
    (sample,) = np.nonzero(weights)
    sampled = ids[sample].to_frame("id")
    # A semi join would hold all the texts in memory.
    texts = corpus.select("id", *PLACES).filter(pl.col("id").is_in(sampled["id"].implode()))
    in_order = sampled.join(texts.collect(engine="streaming"), "id", maintain_order="left")
    candidates = find_candidates(in_order, threads)
    terms_by_level = top_terms([level[sample] for level in numbers], weights[sample], candidates)
    for at, listed in enumerate(terms_by_level):
        terms = dict(zip(names[at], listed, strict=True))
        parent = members[:, at - 1] if at else pl.lit(None, pl.String)
        table = (
            members.select(field=members[:, at], parent=parent)
            .drop_nulls("field")
            .group_by("field", "parent")
            .len("size")
            .sort("field")
        )
        for (above,), siblings in table.group_by("parent", maintain_order=True):
            known = {field: labels[field] for field in siblings["field"] if field in labels}
            own = {field: terms[field] for field in siblings["field"]}
            labels |= {field: f"Field {field}" for field in own}
            labels |= label_siblings(own, known, renamed.get(above) or labels.get(above, ""))
        yield table.select(
            pl.lit(at + 1).alias("level"),
            pl.all(),
            label=pl.col("field").replace_strict(labels | dict(renamed)),
            terms=pl.Series(["; ".join(term.text for term in own[:LISTED]) for own in listed]),
            stability=stability(numbers[at], found.repeats[:, at]).round(2),
        )


def _changes(
    members: pl.DataFrame, earlier: pl.DataFrame, whole: pl.DataFrame, labels: Mapping[str, str]
) -> pl.DataFrame:
    """`earlier` has the previous fields of today's publications, and `whole` of all."""

    def level_of(table: pl.DataFrame, at: int) -> pl.Series:
        absent = pl.repeat(None, len(table), dtype=pl.String, eager=True)
        return table.get_column(f"level_{at}", default=absent).alias("field")

    depths: Sequence[int] = members.width, whole.width // 2
    tables = [
        changes(
            level_of(members, at),
            level_of(earlier, at),
            level_of(whole, at).drop_nulls().value_counts(name="previous_size"),
        ).with_columns(level=at, label=pl.col("field").replace_strict(labels, default=None))
        for at in range(1, max(depths) + 1)
    ]
    return pl.concat(tables).select(CHANGES.split()).sort("level", "change", "field")
