"""How often each term occurs in each publication."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from scifields.parallel import even_blocks, share_of, threaded_map
from scifields.terms.phrases import BLOCK_SIZE, tagger_named, terms_of, usable_threads


def write_term_counts(
    texts: Path,
    selected: Path,
    folder: Path,
    tagger: str,
    spacy_model: str,
    shard: int = 0,
    shards: int = 1,
    threads: int = 1,
) -> None:
    """Count the terms in this shard's share of the selected publications."""
    tag = tagger_named(tagger, spacy_model)
    folder.mkdir(parents=True, exist_ok=True)

    def write(some: pl.DataFrame, name: str) -> None:
        terms = terms_of(pl.concat([some["title"], some["abstract"]]), tag)
        publication = some["publication"].gather(terms["text"] % len(some))
        counts = terms.group_by(publication, "term").len("count")
        counts.write_parquet(folder / f"{name}.parquet", compression="lz4")

    for_each_block(write, texts, selected, shard, shards, usable_threads(tagger, threads))


def for_each_block(
    write: Callable[[pl.DataFrame, str], None],
    texts: Path,
    selected: Path,
    shard: int,
    shards: int,
    threads: int,
) -> None:
    """Pass on each block of a shard's share of a table of `id, title, abstract`, and its name.

    Only the ids in the table `selected` count, and it gives each its `publication`.
    """
    table = pl.scan_parquet(texts, glob=False)
    ids, numbers = table.select("id"), pl.scan_parquet(selected, glob=False)
    publications = ids.join(numbers, "id", "left", maintain_order="left").collect()["publication"]

    def load(block: range) -> None:
        some = table.select("title", "abstract").slice(block.start, len(block)).collect()
        some = some.with_columns(publications[block.start : block.stop]).drop_nulls("publication")
        write(some, f"{block.start:010}")

    rows = share_of(len(publications), shard, shards)
    list(threaded_map(load, even_blocks(rows, BLOCK_SIZE, threads), threads))
