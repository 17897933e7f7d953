"""Web of Science XML, as institutions license it."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from scifields.parallel import threaded_map
from scifields.records import wos
from scifields.records.cleaning import clean_text
from scifields.records.files import Chunk, File, after_last
from scifields.records.flat_xml import PARAGRAPH, flatten, parse_records
from scifields.records.schema import Batch
from scifields.records.tables import pick

STYLESHEET = Path(__file__).with_suffix(".xsl")
# The tags of the plain exports.
RECORD_CELLS = (
    *("kind", "ut", "pm", "di", "ar", "ti", "so", "j9", "au", "py", "ea", "vl", "bp", "tc"),
    *("dt", "de", "wc", "c1", "rp", "c3", "ab"),
)


def recognise(file: File) -> bool:
    return file.head.startswith("<") and re.search(r"<REC\b[^>]*>\s*<UID>", file.head) is not None


def read(file: File, threads: int = 1) -> Iterator[Batch]:
    chunks = file.chunks(lambda text: after_last(text, "</REC>"))
    return threaded_map(partial(_parse, file), chunks, threads)


def _parse(file: File, chunk: Chunk) -> Batch:
    # The namespace differs between deliveries, and the stylesheet can match only one.
    plain = chunk._replace(text=re.sub(r' xmlns="[^"]*"', "", chunk.text))
    lines = flatten(parse_records(file, plain, "records"), STYLESHEET, RECORD_CELLS)
    is_record = pl.col("kind") == "REC"
    lines = lines.with_columns(record=is_record.cum_sum())
    fields = lines.filter(is_record).with_columns(
        clean_text(pl.col("ab").str.replace_all(PARAGRAPH, "\n\n"))
    )
    references = lines.filter(~is_record).select(
        "record",
        # A uid with a dot is the citing record's with a serial number, and names no work.
        name=pl.when(pl.nth(1).str.contains(r"^[A-Z]+:[^.]+$")).then(pl.nth(1)),
        wos_text=pl.nth(2)
        .str.replace_all(r", (?:V|P|DOI)?(?:,|$)", ",")
        .str.replace_all(r", (?:V|P|DOI)?(?:,|$)", ",")
        .str.strip_chars(", "),
    )
    return wos.tables(pick(fields, wos.COLUMNS))._replace(
        references=Batch.of(references=references).references
    )
