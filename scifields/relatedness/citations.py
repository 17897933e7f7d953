"""Relatedness from citations: DC, EDC, BC and CC."""

import numpy as np
from scipy import sparse

from scifields.corpus.citations import Citations
from scifields.matrices import Matrix


def direct_links(citations: Citations) -> Matrix:
    """DC: 1 where either publication cites the other."""
    focal = citations.references.shape[0]
    return citations.references[:, :focal].maximum(citations.citers[:, :focal])


def extended_links(citations: Citations) -> Matrix:
    """EDC: DC, and a column for each other work that is linked with two focal publications."""
    links = citations.references.maximum(citations.citers)
    focal, works = links.shape
    is_kept = np.bincount(links.indices, minlength=works) >= 2
    is_kept[:focal] = True
    return links[:, np.flatnonzero(is_kept)]


def shared_features(citations: Citations) -> dict[str, Matrix]:
    """For each component, the matrix whose product with its own transpose gives it."""
    return {"BC": citations.references, "CC": citations.citers, "BC-CC": sparse.hstack(citations)}
