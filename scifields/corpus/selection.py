"""Number the focal publications, and store their citations under those numbers."""

from hashlib import blake2b
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.corpus.citations import Citations
from scifields.corpus.funnel import Funnel, Needs
from scifields.corpus.ids import UNIDENTIFIED
from scifields.matrices import Matrix, from_entries
from scifields.parallel import blocks
from scifields.results import write_csv

BLOCK_SIZE = 2**18


def write_selection(
    sieve: Funnel,
    needs: Needs,
    seed: int,
    *,
    publications: Path,
    citations: Path,
    funnel: Path,
    excluded: Path,
) -> None:
    counts, verdicts = sieve.run(needs)
    write_csv(counts, funnel)
    write_csv(verdicts.drop_nulls("reason").sort("id"), excluded)

    focal = in_seeded_order(verdicts.filter(pl.col("reason").is_null())["id"], seed)
    indexing = sieve.corpus.select("id", "machine_indexed")
    focal.lazy().join(indexing, on="id").sort("publication").sink_parquet(publications)
    links, criteria = sieve.citations, sieve.criteria
    if criteria.years and not criteria.later_citers:
        # A citer of unknown year may well be later.
        links = links.filter(pl.col("year") <= criteria.years[1])
    if criteria.outside_works == "with_id":
        links = links.filter(~pl.col("cited").str.starts_with(UNIDENTIFIED))
    number_citations(links, focal["id"]).save(citations)


def in_seeded_order(ids: pl.Series, seed: int) -> pl.DataFrame:
    """`publication, id`, numbered by a hash that no order of input or library version changes."""
    digests = b"".join(blake2b(f"{seed}:{id_}".encode(), digest_size=8).digest() for id_ in ids)
    table = pl.DataFrame({"id": ids, "hash": np.frombuffer(digests, "<u8")})
    return table.sort("hash", "id").select("id").with_row_index("publication")


def number_citations(links: pl.LazyFrame, focal: pl.Series) -> Citations:
    """The links of the focal publications. Other works follow them, as the links name them."""
    citing, cited = _numbered(links, focal)
    highest = int(max(citing.max(initial=0), cited.max(initial=0)))
    shape = len(focal), max(len(focal), highest + 1)

    def as_matrix(own: NDArray[np.int32], other: NDArray[np.int32]) -> Matrix:
        is_focal = own < len(focal)
        return from_entries(own[is_focal], other[is_focal], 1, shape)

    return Citations(as_matrix(citing, cited), as_matrix(cited, citing))


def _numbered(links: pl.LazyFrame, focal: pl.Series) -> list[NDArray[np.int32]]:
    """The two ends of each link that touches a focal publication."""
    # Categories hash each id once, but threads decide their codes, so those are renumbered.
    coded = pl.Categorical(pl.Categories.random())
    own = focal.cast(coded)
    ends = links.select(pl.col("citing", "cited").cast(coded).to_physical())
    citing, cited = (end.to_numpy() for end in ends.collect(engine="streaming"))
    own_codes = own.to_physical().to_numpy()
    codes = 1 + max(column.max(initial=0) for column in (own_codes, citing, cited))
    is_focal = np.bincount(own_codes, minlength=codes) > 0
    is_kept = is_focal[citing] | is_focal[cited]
    columns = own_codes, citing[is_kept], cited[is_kept]
    del citing, cited

    numbers, count = np.full(codes, -1, np.int32), 0
    for column in columns:
        for block in blocks(range(len(column)), BLOCK_SIZE):
            some = column[block.start : block.stop]
            new = pl.Series(some[numbers[some] < 0]).unique(maintain_order=True).to_numpy()
            numbers[new] = np.arange(count, count := count + len(new))
    return [numbers[column] for column in columns[1:]]
