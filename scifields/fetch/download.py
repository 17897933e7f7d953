"""Fill a folder with all that a query finds, in steps that survive an interruption."""

import json
from collections.abc import Callable
from pathlib import Path

import polars as pl

from scifields.errors import UserError
from scifields.fetch.eutils import PubMed
from scifields.fetch.icite import ICite
from scifields.parallel import blocks

BATCH_SIZE = 200  # the most ids that either service advises in a request
TRIES_FOR_MISSING = 3
# Hidden until it is complete, so that no run takes half a download for a corpus.
WORKING_FOLDER = ".fetch"


def fetch(
    query: str, folder: Path, pubmed: PubMed, icite: ICite, on_step: Callable[[str], None]
) -> str:
    """Returns a sentence on what the folder holds."""
    working = folder / WORKING_FOLDER
    pmids = _pmids(query, working, pubmed)
    batches = [pmids[block.start : block.stop] for block in blocks(range(len(pmids)), BATCH_SIZE)]
    on_step(f"PubMed has {len(pmids):,} records for the query")
    missing: list[int] = []
    for number, batch in enumerate(batches, 1):
        records, citations = f"pubmed-{number:06}.xml.gz", f"icite-{number:06}.csv"
        if not any((place / records).exists() for place in (working, folder)):
            missing += _download_records(pubmed, batch, working / records)
        if not any((place / citations).exists() for place in (working, folder)):
            icite.download(batch, working / "incoming")
            (working / "incoming").replace(working / citations)
        on_step(f"Fetched {10 * (10 * number // len(batches))}%")
    for file in [*working.glob("pubmed-*"), *working.glob("icite-*")]:
        file.replace(folder / file.name)
    if missing:
        raise UserError(
            f"PubMed lists {len(missing):,} records that it does not send, such as PMID "
            f"{missing[0]}. All others are in {folder}. Run the command again to ask once more."
        )
    covered = pl.scan_csv(sorted(folder.glob("icite-*.csv")), infer_schema=False, glob=False)
    count = covered.select(pl.len()).collect().item()
    return f"{folder} holds {len(pmids):,} records, and iCite's citations for {count:,} of them."


def _pmids(query: str, working: Path, pubmed: PubMed) -> list[int]:
    """The search is made once, so that a resumed download has the same batches."""
    saved = working / "search.json"
    if not saved.exists():
        if not (pmids := pubmed.search(query)):
            raise UserError(f"PubMed finds nothing for {query!r}. Try the query on its website.")
        working.mkdir(parents=True, exist_ok=True)
        (working / "incoming").write_text(json.dumps({"query": query, "pmids": pmids}))
        (working / "incoming").replace(saved)
    search = json.loads(saved.read_text())
    if search["query"] != query:
        raise UserError(
            f"{working.parent} is for the query {search['query']!r}. Choose another --out."
        )
    return search["pmids"]


def _download_records(pubmed: PubMed, pmids: list[int], path: Path) -> list[int]:
    """Returns the PMIDs that stay missing. Then the file gets a name that counts as not done."""
    incoming, incomplete = (
        path.with_name("incoming"),
        path.with_name(path.name.replace(".", "-part.", 1)),
    )
    for _ in range(TRIES_FOR_MISSING):
        if not (missing := pubmed.download(pmids, incoming)):
            (path.parent.parent / incomplete.name).unlink(missing_ok=True)
            incomplete.unlink(missing_ok=True)
            break
    incoming.replace(incomplete if missing else path)
    return sorted(missing)
