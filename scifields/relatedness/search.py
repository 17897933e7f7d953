"""Search each publication's neighbours, and store them as components."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.matrices import Matrix
from scifields.parallel import share_of
from scifields.relatedness import bm25
from scifields.relatedness.citations import direct_links, shared_features
from scifields.relatedness.dense import nearest_by_cosine
from scifields.relatedness.measures import HYBRIDS, ON_LINKS
from scifields.relatedness.top_k import product_at, top_k, top_k_of_shortlist, top_k_product


class Search(NamedTuple):
    """One job: where it writes, how many neighbours it keeps, and its share of the rows."""

    folders: Mapping[str, Path]  # of its components
    k: int
    shard: int = 0
    shards: int = 1
    threads: int = 1

    def rows(self, matrix: Matrix) -> range:
        return share_of(matrix.shape[0], self.shard, self.shards)

    def store(
        self, name: str, queries: Matrix, documents: Matrix, links: Matrix | None = None
    ) -> None:
        """Store the top k of a product and, for hybrids, its values on the citation links."""
        rows = self.rows(queries)
        queries = _block(queries, rows)
        top = top_k_product(queries, documents, self.k, rows.start, self.threads)
        matrices.save(top, self.folders[name])
        if links is not None:
            on_links = product_at(queries, documents, _block(links, rows), self.threads)
            matrices.save(on_links, self.folders[ON_LINKS.format(name)])


def search_shared_citations(search: Search, citations: Citations) -> None:
    for name, features in shared_features(citations).items():
        search.store(name, features, features, direct_links(citations) if name in HYBRIDS else None)


def search_text(
    search: Search, counts: Matrix, citations: Citations, backend: str, k1: float, b: float
) -> None:
    links = direct_links(citations)
    if backend == "builtin":
        search.store("BM25", *bm25.bm25_factors(counts, k1, b), links)
        return
    parts = [
        (top_k(scores, search.k, rows.start), scores * _block(links, rows))
        for rows, scores in bm25.rank_bm25_rows(counts, search.rows(counts), k1, b)
    ]
    for name, some in zip(["BM25", ON_LINKS.format("BM25")], zip(*parts, strict=True), strict=True):
        matrices.save(sparse.vstack(some), search.folders[name])


def search_fused(search: Search, vectors: Matrix) -> None:
    rows = search.rows(vectors)
    top = top_k_of_shortlist(_block(vectors, rows), vectors, search.k, rows.start, search.threads)
    matrices.save(top.power(2), *search.folders.values())


def search_own_measure(search: Search, table: Path) -> None:
    if (table / "pairs").exists():
        pairs = matrices.load(table / "pairs")
        rows = search.rows(pairs)
        top = top_k(_block(pairs, rows), search.k, rows.start, search.threads)
    else:
        vectors = np.load(table / "vectors.npy", mmap_mode="r")
        top = nearest_by_cosine(vectors, search.rows(vectors), search.k)
    matrices.save(top, *search.folders.values())


def _block(matrix: Matrix, rows: range) -> Matrix:
    return matrix if len(rows) == matrix.shape[0] else matrix[rows.start : rows.stop]
