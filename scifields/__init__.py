"""Find the research fields in publications, and the measure that clusters them best."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scifields.clustering.optimisers import cluster
    from scifields.errors import UserError
    from scifields.impact.interval import stability_interval
    from scifields.relatedness.bm25 import bm25_neighbours
    from scifields.terms.phrases import noun_phrases

__all__ = ["UserError", "bm25_neighbours", "cluster", "noun_phrases", "stability_interval"]

# Imported on first use, so that the command and each job load only what they need.
_HOMES = {
    "UserError": "scifields.errors",
    "bm25_neighbours": "scifields.relatedness.bm25",
    "cluster": "scifields.clustering.optimisers",
    "noun_phrases": "scifields.terms.phrases",
    "stability_interval": "scifields.impact.interval",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'scifields' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
