"""FUSED: one vector for each publication, from its words and its citation links."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.matrices import Matrix, to_unit_length, with_values
from scifields.parallel import threaded_map

# Of each cosine in their sum.
WEIGHTS = {"words": 2, "pairs": 1, "links": 2}
CITER_WEIGHT = 0.5
LAST = np.int32(2**31 - 1)  # after any feature


def fused_vectors(blocks: Sequence[Path], citations: Citations, threads: int = 1) -> Matrix:
    """`blocks` are the folders of word counts. Features of one publication alone are left out."""
    publications = [np.load(block / "publications.npy") for block in blocks]
    links = _link_vectors(citations)
    of_text = [
        _Weigher(kind, (matrices.load(block / kind) for block in blocks), links.shape[0])
        for kind in ("words", "pairs")
    ]

    def fuse(at: int) -> Matrix:
        parts = [weigh(matrices.load(blocks[at] / weigh.kind).sqrt()) for weigh in of_text]
        return sparse.hstack([*parts, links[publications[at]]], format="csr")

    vectors = sparse.vstack(list(threaded_map(fuse, range(len(blocks)), threads)), format="csr")
    return vectors[np.argsort(np.concatenate(publications))]


def _link_vectors(citations: Citations) -> Matrix:
    references, citers = citations
    itself = sparse.eye_array(*references.shape, format="csr", dtype=np.float32)
    links = references + itself + np.float32(CITER_WEIGHT) * citers
    return _Weigher("links", [links], links.shape[0])(links)


class _Weigher:
    """Makes TF-IDF vectors, whose products are cosines times the weight of their kind."""

    def __init__(self, kind: str, blocks: Iterable[Matrix], publications: int) -> None:
        held = np.concatenate([block.indices.astype(np.int32) for block in blocks])
        features, holders = np.unique(held, return_counts=True)
        is_shared = holders > 1
        # The last place stands for each feature that is not shared.
        self.kind, self.features = kind, np.append(features[is_shared], LAST)
        self.idf = np.log(publications / np.append(holders[is_shared], 1)).astype(np.float32)

    def __call__(self, block: Matrix) -> Matrix:
        # Searching in ascending order keeps within the cache.
        own, own_places = np.unique(block.indices, return_inverse=True)
        places = np.searchsorted(self.features, own).astype(np.int32)
        places[self.features[places] != own] = len(self.features) - 1
        values = to_unit_length(with_values(block, block.data * self.idf[places][own_places])).data
        values *= np.float32(WEIGHTS[self.kind] ** 0.5)
        shape = block.shape[0], len(self.idf)
        return Matrix((values, places[own_places], block.indptr), shape)[:, :-1]
