"""Each stage beside its peers. A peer is never charged for converting its input."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import bm25s
import igraph
import numpy as np
import polars as pl
import pubmed_parser
import wosfile
from rank_bm25 import BM25Okapi
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from benchmarks.inputs import Inputs
from benchmarks.timing import Row, Timing, timed
from scifields import bm25_neighbours, cluster, matrices
from scifields.clustering.optimisers import OPTIMISERS, as_igraph, quality
from scifields.matrices import Matrix
from scifields.records import pubmed, wos
from scifields.records.files import File
from scifields.relatedness import bm25
from scifields.relatedness.citations import Citations
from scifields.relatedness.top_k import top_k, top_k_product
from scifields.terms import linear_tagger, spacy_tagger
from scifields.terms.matrix import count_matrix
from scifields.terms.phrases import BLOCK_SIZE, tagger_named, terms_of
from scifields.terms.words import split_words

K = 20
POSTINGS_TIMED = 2e9


def reading(inputs: Inputs) -> Iterator[Row]:
    path = inputs.pubmed_files[-1]
    ours = timed(lambda: pl.concat(batch.records for batch in pubmed.read(File(path))))
    theirs = timed(lambda: list(pubmed_parser.parse_medline_xml(str(path), reference_list=True)))
    pmids = ours.result.filter(~pl.col("deleted"))["pmid"]
    is_same = pmids.to_list() == [int(row["pmid"]) for row in theirs.result if not row["delete"]]
    agreement = "same PMIDs" if is_same else "OTHER PMIDs"
    yield Row(
        "PubMed XML", f"{len(pmids):,} real records", ours, "pubmed_parser", theirs, agreement
    )


def reading_wos(inputs: Inputs) -> Iterator[Row]:
    files = [file for file in inputs.real_files if wos.recognise_text(file)]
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


def tagging(inputs: Inputs) -> Iterator[Row]:
    texts, sample = inputs.abstracts, inputs.abstracts[:1000]
    ours = timed(partial(_terms, texts))
    # spaCy is charged for its tokeniser and tagger alone, not for cutting phrases.
    pipeline, spaced = spacy_tagger.load("en_core_web_sm"), split_words(sample).texts.list.join(" ")
    theirs = timed(
        lambda: list(pipeline.pipe(spaced, batch_size=spacy_tagger.BATCH_SIZE)),
        len(sample) / len(texts),
    )
    found = Counter(ours.result.filter(pl.col("text") < len(sample)).iter_rows())
    expected = Counter(terms_of(sample, tagger_named("spacy", "en_core_web_sm")).iter_rows())
    f1 = 2 * (found & expected).total() / (found.total() + expected.total())
    yield Row(
        "text to terms", f"{len(texts):,} real abstracts", ours, "spaCy", theirs, f"F1 {f1:.3f}"
    )


def text_neighbours(inputs: Inputs) -> Iterator[Row]:
    terms = _terms(inputs.abstracts).group_by("term", publication="text").len("count")
    counts = count_matrix(terms.lazy(), len(inputs.abstracts))
    ours = timed(lambda: bm25_neighbours(counts, K, threads=1))
    row = partial(Row, "BM25 top 20", f"{counts.shape[0]:,} real abstracts", ours)
    corpus, queries = bm25.token_lists(counts)

    index = bm25s.BM25(k1=bm25.K1, b=bm25.B, method="robertson", backend="numba")
    vocabulary = {str(term): term for term in range(counts.shape[1])}
    index.index(bm25s.tokenization.Tokenized(corpus, vocabulary), show_progress=False)
    words = [list(map(str, query)) for query in queries]
    theirs = timed(lambda: index.retrieve(words, k=K + 1, n_threads=1, show_progress=False))
    documents, scores = theirs.result
    rows = np.repeat(np.arange(len(scores)), K + 1)
    # bm25s leaves out the constant factor k1 + 1.
    found = matrices.from_entries(
        rows, documents.ravel(), scores.ravel() * (bm25.K1 + 1), ours.result.shape
    )
    yield row("bm25s (Numba), search only", theirs, _agreement(ours.result, found))

    theirs = _sparse_dot_topn(*bm25.bm25_factors(counts))
    yield row("sparse_dot_topn", theirs, _agreement(ours.result, theirs.result))

    okapi, few = BM25Okapi(corpus, k1=bm25.K1, b=bm25.B, epsilon=0), 10
    theirs = timed(lambda: list(map(okapi.get_scores, queries[:few])), few / len(queries))
    yield row("rank-bm25", theirs, _agreement(ours.result, Matrix(np.float32(theirs.result))))


def other_neighbours(inputs: Inputs) -> Iterator[Row]:
    citations = Citations.load(inputs.synthetic("study/citations"))
    vectors = matrices.load(inputs.synthetic("study/vectors/mesh"))
    for name, features in [
        ("BC", citations.references),
        ("CC", citations.citers),
        ("MeSH", vectors),
    ]:
        ours = timed(partial(top_k_product, features, features, K))
        theirs = _sparse_dot_topn(features, features)
        size, agreement = f"{features.shape[0]:,} synthetic", _agreement(ours.result, theirs.result)
        yield Row(f"{name} top 20", size, ours, "sparse_dot_topn", theirs, agreement)


def clustering(inputs: Inputs) -> Iterator[Row]:
    for name in ("DC", "BM25"):
        network = matrices.load(inputs.synthetic(f"study/networks/{name}") / name)
        yield from _leiden(name, network, resolution=100 / network.shape[0])


def _leiden(name: str, network: Matrix, resolution: float) -> Iterator[Row]:
    weights, graph = np.ones(network.shape[0]), as_igraph(network)
    ours = timed(lambda: cluster(network, resolution))
    igraph.set_random_number_generator(None)  # its own generator is faster than Python's
    peers = {
        "igraph": timed(
            lambda: graph.community_leiden("CPM", "weight", resolution, n_iterations=10).membership
        ),
        "leidenalg, 2 iterations, one run": timed(
            partial(OPTIMISERS["leidenalg"](network, weights), resolution, 2, 0), repeats=1
        ),
    }
    size = f"synthetic {name}: {network.shape[0]:,} nodes, {network.nnz // 2:,} edges"
    for peer, theirs in peers.items():
        own, other = (
            quality(network, np.array(run.result), resolution, weights) for run in (ours, theirs)
        )
        yield Row(
            "Leiden, 10 iterations", size, ours, peer, theirs, f"Q {own / other:.2%} of the peer's"
        )


def _terms(texts: pl.Series) -> pl.DataFrame:
    return pl.concat(
        terms_of(texts[start : start + BLOCK_SIZE], linear_tagger.tag).with_columns(
            pl.col("text") + start
        )
        for start in range(0, len(texts), BLOCK_SIZE)
    )


def _sparse_dot_topn(queries: Matrix, documents: Matrix) -> Timing:
    """Like scifields, it has to index the documents first. A long search is timed on a sample."""
    indexing = timed(lambda: sparse.csr_matrix(documents.T))
    postings = np.diff(indexing.result.indptr)[queries.indices].sum()
    sample = sparse.csr_matrix(queries[: int(queries.shape[0] * min(1, POSTINGS_TIMED / postings))])
    search = timed(
        lambda: Matrix(sp_matmul_topn(sample, indexing.result, top_n=K + 1)),
        sample.shape[0] / queries.shape[0],
    )
    return search._replace(seconds=search.seconds + indexing.seconds)


def _agreement(ours: Matrix, candidates: Matrix) -> str:
    """Compare each row's sorted values, since peers break ties their own way."""
    own, other = (
        _sorted_rows(matrix) for matrix in (ours[: candidates.shape[0]], top_k(candidates, K))
    )
    return f"{np.isclose(own, other, rtol=1e-5, atol=0).all(axis=1).mean():.2%} of rows"


def _sorted_rows(matrix: Matrix) -> np.ndarray:
    values = np.zeros((matrix.shape[0], K))
    values[np.arange(K) < np.diff(matrix.indptr)[:, None]] = matrix.data
    return np.sort(values)


STAGES: dict[str, Callable[[Inputs], Iterator[Row]]] = {
    "pubmed": reading,
    "wos": reading_wos,
    "tagging": tagging,
    "bm25": text_neighbours,
    "neighbours": other_neighbours,
    "leiden": clustering,
}
