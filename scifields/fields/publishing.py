"""Write the folder of fields."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.fields import tables
from scifields.fields.edits import Edits
from scifields.fields.growth import Years, period
from scifields.fields.placing import WAYS
from scifields.fields.stored import Stored
from scifields.fields.summary import findings, summarise
from scifields.fields.vosviewer import write_map
from scifields.matrices import Matrix
from scifields.results import write_csv


class Folder(NamedTuple):
    assignments: Path
    fields: Path
    years: Path
    examples: Path
    map: Path
    network: Path
    summary: Path
    for_report: Path


def write_fields(
    stored: Stored,
    fields: pl.DataFrame,
    changes: pl.DataFrame,
    ids: pl.Series,
    corpus: pl.LazyFrame,
    ways: NDArray[np.int8],
    evidence: Mapping[str, Matrix],
    folder: Folder,
) -> None:
    """`ways` and `evidence` are in the order of `ids`."""
    members = stored.for_corpus(ids, corpus).select("id", tables.LEVELS)
    measure = stored.settings["measure"]
    publications = tables.placed_publications(members, corpus, ways, evidence, measure)
    fields, years = tables.described(fields, publications), tables.sizes_by_year(publications)
    for path, table in {
        folder.assignments: tables.assignments(publications, fields),
        folder.fields: fields,
        folder.years: years,
        folder.examples: tables.examples(publications),
    }.items():
        write_csv(table, path, include_bom=True)  # without that, Excel garbles accents
    write_map(members.drop("id"), fields, evidence[WAYS[0]], folder.map, folder.network)

    found = stored.members.select("^found_.*$")
    present = {field for level in found for field in level.unique()}
    lapsed = sorted(Edits(stored.edits, "").named - present)
    if changes["size"].equals(changes["kept"]) and changes["kept"].equals(changes["previous_size"]):
        changes = changes.clear()  # the same corpus again is no update
    sentences = findings(fields, publications, changes, lapsed)
    folder.summary.write_text(summarise(fields, sentences), "utf-8")

    folder.for_report.mkdir()
    shown = publications.select(
        tables.LEVELS, *tables.IDS, "title", "year", "citations", "centrality", "has_abstract"
    )
    for name, table in {"fields": fields, "years": years, "publications": shown}.items():
        table.write_parquet(folder.for_report / f"{name}.parquet", compression="lz4")
    span, placed = Years.of(publications), np.count_nonzero(ways == 0)
    facts = {
        "findings": sentences,
        "publications": len(publications),
        "years": span and span._asdict(),
        "windows": span and span.windows and list(map(period, span.windows)),
        "measure": measure,
        "resolutions": [(level.scale or 0) / placed for level in stored.levels],
        "counts": [level.drop_nulls().n_unique() for level in found],
        "is_edited": bool(stored.edits),
        "is_update": not changes.is_empty(),
    }
    (folder.for_report / "facts.json").write_text(json.dumps(facts))
