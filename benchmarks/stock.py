"""The study on stock libraries, as one script that keeps two cores busy.

python -m benchmarks.stock PUBMED_XML_GZ MESH_TREE OUT

pubmed_parser reads, spaCy tags, bm25s and sparse_dot_topn search, and igraph clusters. The steps
in between, for which there is no library, are scifields's own.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from lxml.etree import _Element
from pubmed_parser import medline_parser
from scipy import sparse

from benchmarks import peers
from benchmarks.peers import K
from benchmarks.tagging import MODEL, counts_of
from scifields import matrices
from scifields.clustering.labels import by_size
from scifields.clustering.optimisers import as_igraph
from scifields.config import Study
from scifields.corpus.citations import Citations
from scifields.corpus.funnel import Criteria, Funnel, Needs
from scifields.corpus.selection import in_seeded_order, number_citations
from scifields.layout import FIGURES
from scifields.matrices import Matrix, for_each_entry, with_values
from scifields.parallel import blocks
from scifields.planning.study import fitting_resolutions
from scifields.records.mesh_download import obtain_mesh_tree
from scifields.records.schema import HEADINGS
from scifields.relatedness import bm25, measures, mesh
from scifields.relatedness.citations import direct_links, extended_links, shared_features
from scifields.relatedness.components import Components, write_networks
from scifields.relatedness.measures import HYBRIDS, MESH, ON_LINKS
from scifields.relatedness.network import normalise
from scifields.study.agreement import agreement_table, matching_resolutions
from scifields.study.curves import curves_of, rank, sample_curves
from scifields.study.evaluation import first_run, read_parts, read_solutions, write_scores
from scifields.study.uncertainty import with_intervals
from scifields.terms.phrases import tagger_named, terms_of

CORES = 2
MEASURES = [measure.name for measure in (*measures.MEASURES, MESH)]
FEW = 20_000  # below this, sparse_dot_topn is done before bm25s has compiled


class StockComponents(Components):
    def cut(self, relatedness: Matrix) -> Matrix:
        return cut(relatedness)


def study(path: str, mesh_tree: str, out: Path, pool: Executor) -> None:
    publications, links, headings = read(path)
    verdicts = Funnel(publications.lazy(), links, headings, Criteria()).run(Needs()).verdicts
    focal = in_seeded_order(verdicts.filter(pl.col("reason").is_null())["id"], seed=0)
    counts = count_terms(focal.join(publications, on="id", maintain_order="left"), pool)
    information = mesh.information_content(headings, obtain_mesh_tree(mesh_tree, None, "")[0])
    vectors = mesh.unit_vectors(headings, information, focal)
    for name, matrix in relate(number_citations(links, focal["id"]), counts, vectors):
        matrices.save(matrix, out / "components" / name / "whole")
    components = StockComponents(list(out.glob("components/*/*")), K)
    write_networks(MEASURES, components, out / "networks")

    max_granularity = Study().max_granularity
    resolutions = fitting_resolutions(len(focal), max_granularity)
    networks = sorted((out / "networks").iterdir(), key=lambda one: -matrices.load(one).nnz)
    list(pool.map(partial(sweep, len(focal), out), networks, repeat(resolutions)))
    criterion = normalise(components.matrix(MESH.name))
    write_scores(MEASURES, [out], resolutions, focal.select("id"), criterion, out / "scores")
    report(len(focal), max_granularity, out, pool)


def read(path: str) -> tuple[pl.DataFrame, pl.LazyFrame, pl.LazyFrame]:
    """The publications, their references and their headings."""
    with patch.object(medline_parser, "parse_mesh_terms", _headings):
        records = list(medline_parser.parse_medline_xml(path))
    texts = {"pmid": pl.String, "title": pl.String, "abstract": pl.String, "references": pl.String}
    table = pl.DataFrame(records, texts).select(pl.all().replace("", None)).rename({"pmid": "id"})
    table = table.unique("id", keep="last", maintain_order=True)
    links = table.select(citing="id", cited=pl.col("references").str.split(";"))
    links = links.explode("cited", empty_as_null=False).filter(pl.col("citing") != pl.col("cited"))
    rows = [(record["pmid"], *row) for record in records for row in record["mesh_terms"]]
    headings = pl.DataFrame(rows, {"id": pl.String, **HEADINGS}, orient="row")
    unused = dict.fromkeys(["year", "print_year", "type", "medline", "wos", "keywords"])
    return table.with_columns(**unused), links.unique(maintain_order=True).lazy(), headings.lazy()


def _headings(citation: _Element, parse_subs: bool) -> list[tuple[object, ...]]:
    """pubmed_parser's own function misses that a descriptor is major."""
    rows: list[tuple[object, ...]] = []
    for descriptor, *qualifiers in citation.iterfind("MeshHeadingList/MeshHeading"):
        is_major = any(part.get("MajorTopicYN") == "Y" for part in (descriptor, *qualifiers))
        for subheading in [qualifier.text for qualifier in qualifiers] or [None]:
            rows.append((descriptor.get("UI"), descriptor.text, subheading, is_major))
    return rows


def count_terms(publications: pl.DataFrame, pool: Executor) -> Matrix:
    texts = pl.concat([publications["title"], publications["abstract"]])
    spans = blocks(range(len(texts)), 256)
    tag = partial(terms_of, tag=tagger_named("spacy", MODEL))
    parts = pool.map(tag, (texts[span.start : span.stop] for span in spans))
    terms = pl.concat(
        part.with_columns((pl.col("text") + span.start) % len(publications))
        for span, part in zip(spans, parts, strict=True)
    )
    return counts_of(terms, len(publications))


def relate(citations: Citations, counts: Matrix, vectors: Matrix) -> Iterator[tuple[str, Matrix]]:
    links, focal = direct_links(citations), counts.shape[0]
    yield from {"DC": links, "EDC": extended_links(citations)}.items()
    features = {**shared_features(citations), MESH.name: vectors}
    factors = {name: (matrix, matrix) for name, matrix in features.items()}
    for name, (queries, documents) in {**factors, "BM25": bm25.bm25_factors(counts)}.items():
        if name == "BM25" and focal >= FEW:
            found = peers.bm25s_search(counts, focal, CORES)()
        else:
            found = peers.sparse_dot_topn(queries, peers.postings_of(documents), K + 1, CORES)
        found.data[for_each_entry(found, np.arange(focal)) == found.indices] = 0
        found.eliminate_zeros()
        yield name, cut(found)
        if name in HYBRIDS:
            products = queries[for_each_entry(links, np.arange(focal))] * documents[links.indices]
            yield ON_LINKS.format(name), with_values(links, products.sum(axis=1))


def cut(matrix: Matrix) -> Matrix:
    identity = sparse.identity(matrix.shape[1], np.float32, format="csr")
    return peers.sparse_dot_topn(matrix, identity, K, CORES).sorted_indices()


def sweep(focal: int, out: Path, network: Path, resolutions: list[float]) -> None:
    graph = as_igraph(matrices.load(network))
    weights = [1.0] * focal + [0.0] * (graph.vcount() - focal)
    solutions = (peers.igraph_leiden(graph, resolution, weights) for resolution in resolutions)
    np.save(out / f"{network.name}.npy", [[by_size(labels[:focal]) for labels in solutions]])


def report(focal: int, max_granularity: float, out: Path, pool: Executor) -> None:
    from scifields.study.figures import write_figures  # loads slowly, and workers do not need it

    all_runs = read_solutions([out / "scores"], MEASURES)
    solutions = first_run(all_runs)
    curves = curves_of(solutions)
    ranking = rank(curves, max_granularity).table
    ranking = with_intervals(ranking, all_runs, read_parts([out / "scores"]), seed=0)
    matched = matching_resolutions(solutions, ranking)
    networks = [out / "networks" / measure for measure in matched]
    list(pool.map(partial(sweep, focal, out), networks, ([one] for one in matched.values())))
    agreement = agreement_table({name: np.load(out / f"{name}.npy")[:, 0] for name in matched})
    paths = [out / f"{name}.{suffix}" for name in FIGURES for suffix in ("png", "pdf")]
    write_figures(solutions, sample_curves(curves), ranking, agreement, paths)
    solutions.write_csv(out / "solutions.csv")


if __name__ == "__main__":
    with ProcessPoolExecutor(CORES, get_context("spawn")) as workers:
        study(sys.argv[1], sys.argv[2], Path(sys.argv[3]), workers)
