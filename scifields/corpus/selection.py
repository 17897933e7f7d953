"""Number the focal publications, and store their text and citations under those numbers."""

from hashlib import blake2b
from pathlib import Path

import numpy as np
import polars as pl

from scifields.corpus.funnel import Funnel, Needs
from scifields.corpus.ids import UNIDENTIFIED
from scifields.matrices import Matrix, from_entries
from scifields.relatedness.citations import Citations
from scifields.results import write_csv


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
    texts = sieve.corpus.select("id", "title", "abstract", "machine_indexed")
    texts.join(focal.lazy(), on="id").sort("publication").sink_parquet(
        publications, compression="lz4", row_group_size=5_000
    )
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
    """The links of the focal publications. Other works follow them, in the order of their ids."""
    numbers = focal.alias("id").to_frame().with_row_index("publication").lazy()
    sides = [
        links.join(numbers, left_on=own, right_on="id").select("publication", id=other)
        for own, other in [("citing", "cited"), ("cited", "citing")]
    ]
    others = pl.concat(sides).select("id").unique().join(numbers, on="id", how="anti").sort("id")
    works = pl.concat([numbers.select("id"), others]).collect(engine="streaming")

    def as_matrix(side: pl.LazyFrame) -> Matrix:
        entries = side.join(works.with_row_index("work").lazy(), on="id")
        rows, columns = entries.select("publication", "work").collect(engine="streaming")
        return from_entries(rows, columns, 1, (len(focal), len(works)))

    return Citations(*map(as_matrix, sides))
