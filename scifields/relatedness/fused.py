"""FUSED: one vector for each publication, from its words and its citation links."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from scifields import matrices
from scifields.matrices import Matrix, to_unit_length, with_values
from scifields.relatedness.citations import Citations

# Of each cosine in their sum.
WEIGHTS = {"words": 2, "pairs": 1, "links": 2}
CITER_WEIGHT = 0.5
LAST = np.int32(2**31 - 1)  # after any feature


def fused_vectors(blocks: Sequence[Path], citations: Citations) -> Matrix:
    """`blocks` are the folders of word counts. Features of one publication alone are left out."""
    references, citers = citations
    itself = sparse.eye_array(*references.shape, format="csr", dtype=np.float32)
    (links,) = _shared_tfidf([references + itself + np.float32(CITER_WEIGHT) * citers], "links")
    publications = [np.load(block / "publications.npy") for block in blocks]
    of_text = (
        _shared_tfidf([matrices.load(block / kind).sqrt() for block in blocks], kind)
        for kind in ("words", "pairs")
    )
    parts = [
        sparse.hstack([words, pairs, links[rows]], format="csr")
        for words, pairs, rows in zip(*of_text, publications, strict=True)
    ]
    vectors = sparse.vstack(parts, format="csr")
    del parts, links, of_text
    return vectors[np.argsort(np.concatenate(publications))]


def _shared_tfidf(blocks: list[Matrix], kind: str) -> Iterator[Matrix]:
    """Blocks of TF-IDF vectors, whose products are cosines times the weight of their kind."""
    count = sum(block.shape[0] for block in blocks)
    features, holders = np.unique(
        np.concatenate([block.indices for block in blocks]), return_counts=True
    )
    # The last place stands for each feature that is not shared.
    is_shared = holders > 1
    features, holders = np.append(features[is_shared], LAST), np.append(holders[is_shared], 1)
    idf = np.log(count / holders).astype(np.float32)
    while blocks:
        block = blocks.pop(0)  # so that its memory is freed
        places = np.searchsorted(features, block.indices).astype(np.int32)
        places[features[places] != block.indices] = len(features) - 1
        values = to_unit_length(with_values(block, block.data * idf[places])).data
        values *= np.float32(WEIGHTS[kind] ** 0.5)
        yield Matrix((values, places, block.indptr), (block.shape[0], len(idf)))[:, :-1]
