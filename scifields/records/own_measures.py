"""Read a user's own measure: a table of weighted pairs, or of vectors."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.errors import UserError
from scifields.records.files import File
from scifields.records.tables import ROW, Header, find_header, numbers_in, read_table

ENDS = [("source", "target"), ("id1", "id2"), ("id_1", "id_2"), ("from", "to"), ("citing", "cited")]
WEIGHTS = ["weight", "relatedness", "similarity", "cosine", "score", "strength", "value"]
IDS = ["id", "pmid", "doi"]
LISTS = ["vector", "embedding", "embeddings"]
NUMBERED = re.compile(r"(\D*)\d+")  # as in 0, V1 or dim_2


class Pairs(NamedTuple):
    sources: pl.Series
    targets: pl.Series
    weights: NDArray[np.float32]


class Vectors(NamedTuple):
    names: pl.Series
    batches: list[NDArray[np.float32]]  # not stacked, which would take their memory twice


def read_own_measure(path: Path) -> Pairs | Vectors:
    for file in File(path).contents():
        if header := find_header(file, _ends_among):
            return _pairs(file, header)
        if header := find_header(file, _holds_vectors):
            return _vectors(file, header)
    raise UserError(
        f"{path} is no table of pairs or vectors. Give it the columns source, target and weight; "
        "or id and vector; or id and a numbered column for each dimension."
    )


def _pairs(file: File, header: Header) -> Pairs:
    source, target = next(ends for ends in ENDS if set(ends) <= set(header.columns))
    weight = _first(WEIGHTS, header)
    others = [name for name in header.columns if name not in (source, target, "")]
    if others and not weight:
        raise UserError(f"{file} has no column weight. If that is {others[0]}, rename it.")
    sources, targets, weights = [], [], []
    for rows in _batches(file, header, source, target):
        sources.append(rows[source])
        targets.append(rows[target])
        weights.append(numbers_in(file, rows.select(ROW, text=weight or pl.lit("1"))))
    return Pairs(pl.concat(sources), pl.concat(targets), np.concatenate(weights))


def _vectors(file: File, header: Header) -> Vectors:
    name = str(_first(IDS, header))
    names: list[pl.Series] = []
    batches: list[NDArray[np.float32]] = []
    for batch in _batches(file, header, name):
        rows = batch.select(ROW, name, text=_cells(header))
        rows = rows.filter(pl.col("text").list.drop_nulls().list.len() > 0)  # these have no vector
        if rows.is_empty():
            continue
        lengths = rows["text"].list.len()
        width = batches[0].shape[1] if batches else lengths[0]
        if odd := (lengths != width).arg_true().to_list():
            raise UserError(
                f"{file}, row {rows[ROW][odd[0]]:,}: the vector has {lengths[odd[0]]} numbers, "
                f"and the first has {width}. Write all vectors with one model, and in full."
            )
        names.append(rows[name])
        cells = rows.select(ROW, "text").explode("text", empty_as_null=False)
        batches.append(numbers_in(file, cells).reshape(-1, width))
    if not batches:
        raise UserError(f"{file} has ids but no vectors. Write it again.")
    return Vectors(pl.concat(names), batches)


def _cells(header: Header) -> pl.Expr:
    """Each row's vector, as a list of texts."""
    if listed := _first(LISTS, header):
        text = pl.col(listed).str.strip_chars("[]()")
        # Between semicolons, a comma is a decimal mark.
        spaced = (
            pl.when(text.str.contains(";")).then(text).otherwise(text.str.replace_all(",", " "))
        )
        return spaced.str.extract_all(r"[^\s;]+")
    numbered = pl.DataFrame({"name": _numbered(set(header.columns))}).sort("name")
    stem = pl.col("name").str.extract(NUMBERED.pattern)
    return pl.concat_list(*numbered.filter(stem == stem.mode().min())["name"])


def _batches(file: File, header: Header, *ids: str) -> Iterator[pl.DataFrame]:
    count = 0
    for rows in read_table(file, header):
        if nameless := rows.filter(pl.any_horizontal(pl.col(*ids).is_null()))[ROW].to_list():
            raise UserError(f"{file}, row {nameless[0]:,}: an id is missing. Fill it in.")
        count += len(rows)
        yield rows
    if not count:
        raise UserError(f"{file} has a header but no rows. Write it again.")


def _first(spellings: list[str], header: Header) -> str | None:
    return next((name for name in spellings if name in header.columns), None)


def _ends_among(columns: set[str]) -> bool:
    return any(columns.issuperset(ends) for ends in ENDS)


def _holds_vectors(columns: set[str]) -> bool:
    has_numbers = not columns.isdisjoint(LISTS) or len(_numbered(columns)) > 1
    return has_numbers and not columns.isdisjoint(IDS)


def _numbered(columns: set[str]) -> list[str]:
    return list(filter(NUMBERED.fullmatch, columns))
