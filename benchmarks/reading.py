"""The readers beside their peers."""

from collections.abc import Iterator

import polars as pl
import pubmed_parser
import wosfile

from benchmarks.inputs import Inputs, files_in
from benchmarks.timing import Row, timed
from scifields.records import pubmed, wos
from scifields.records.files import File


def pubmed_xml(inputs: Inputs) -> Iterator[Row]:
    path = inputs.pubmed_files[-1]
    ours = timed(lambda: pl.concat(batch.records for batch in pubmed.read(File(path))))
    theirs = timed(lambda: list(pubmed_parser.parse_medline_xml(str(path), reference_list=True)))
    pmids = ours.result.filter(~pl.col("deleted"))["pmid"]
    is_same = pmids.to_list() == [int(row["pmid"]) for row in theirs.result if not row["delete"]]
    agreement = "same PMIDs" if is_same else "OTHER PMIDs"
    yield Row(
        "PubMed XML", f"{len(pmids):,} real records", ours, "pubmed_parser", theirs, agreement
    )


def wos_text(inputs: Inputs) -> Iterator[Row]:
    files = [file for path in inputs.records for file in files_in(path) if wos.recognise_text(file)]
    if not files:
        return

    def split(file: File) -> int:
        with file.open_text() as stream:
            return sum(1 for _ in wosfile.PlainTextReader(stream))

    ours = timed(lambda: sum(len(batch.records) for file in files for batch in wos.read_text(file)))
    theirs = timed(lambda: sum(map(split, files)))
    agreement = "same count" if ours.result == theirs.result else "OTHER count"
    size = f"{ours.result:,} real records"
    yield Row("Web of Science text", size, ours, "wosfile, splitting only", theirs, agreement)
