"""The stock libraries, behind scifields's own types."""

from collections.abc import Callable
from typing import Any

import igraph
import leidenalg
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from scifields.config import Clustering, Relatedness
from scifields.matrices import Matrix, from_entries
from scifields.relatedness import bm25

K, ITERATIONS = Relatedness().neighbours, Clustering().iterations


def postings_of(documents: Matrix) -> sparse.csr_matrix:
    return sparse.csr_matrix(documents.T)


def sparse_dot_topn(queries: Matrix, postings: sparse.csr_matrix, k: int, threads: int) -> Matrix:
    return Matrix(sp_matmul_topn(sparse.csr_matrix(queries), postings, k, n_threads=threads))


def bm25s_search(counts: Matrix, rows: int, threads: int) -> Callable[[], Matrix]:
    """Index all publications. What is returned finds the top K + 1 of the first rows."""
    import bm25s  # loads slowly, and the workers of the stock study do not need it

    corpus, queries = bm25.token_lists(counts)
    index = bm25s.BM25(k1=bm25.K1, b=bm25.B, method="robertson", backend="numba")
    vocabulary = {str(term): term for term in range(counts.shape[1])}
    index.index(bm25s.tokenization.Tokenized(corpus, vocabulary), show_progress=False)
    words = [list(map(str, query)) for query in queries[:rows]]
    shape = rows, len(corpus)

    def search() -> Matrix:
        found, scores = index.retrieve(words, k=K + 1, n_threads=threads, show_progress=False)
        values = scores.ravel() * (bm25.K1 + 1)  # bm25s leaves out this constant factor
        return from_entries(np.arange(rows).repeat(K + 1), found.ravel(), values, shape)

    return search


def igraph_leiden(graph: Any, resolution: float, node_weights: list[float]) -> NDArray:  # noqa: ANN401
    igraph.set_random_number_generator(None)  # its own generator is faster than Python's
    found = graph.community_leiden(
        "CPM", "weight", resolution, n_iterations=ITERATIONS, node_weights=node_weights
    )
    return np.array(found.membership)


def leidenalg_leiden(graph: Any, resolution: float, node_weights: list[float]) -> NDArray:  # noqa: ANN401
    partition = leidenalg.CPMVertexPartition(
        graph, weights="weight", node_sizes=node_weights, resolution_parameter=resolution
    )
    leidenalg.Optimiser().optimise_partition(partition, ITERATIONS)
    return np.array(partition.membership)
