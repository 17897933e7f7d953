"""The registry of relatedness measures. Each is a recipe that combines stored components."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from scifields.errors import UserError, suggestion

if TYPE_CHECKING:  # the settings are checked against this registry, which must be quick to import
    from scifields.matrices import Matrix
    from scifields.relatedness.components import Components


class Kind(StrEnum):
    """The paper's types of measure."""

    DIRECT = "Direct citation"
    INDIRECT = "Indirect citation"
    ENHANCED_BY_INDIRECT = "DC enhanced by indirect citation"
    TEXT = "Text"
    ENHANCED_BY_TEXT = "DC enhanced by text"
    CRITERION = "Criterion"


class Measure(NamedTuple):
    name: str
    kind: Kind
    sources: tuple[str, ...]  # the groups of components that it reads; the last names its family
    relatedness: Callable[["Components"], "Matrix"]

    @property
    def family(self) -> str:
        return self.sources[-1]


def _plain(name: str, kind: Kind, source: str) -> Measure:
    return Measure(name, kind, (source,), lambda components: components.matrix(name))


def _hybrid(component: str, alpha: float) -> Measure:
    kind, source = HYBRIDS[component]
    return Measure(
        f"DC-{component}-{alpha:g}",
        kind,
        ("links", source),
        lambda components: components.with_direct_citations(component, alpha),
    )


# The components that DC can be added to, with any weight.
HYBRIDS = {"BC-CC": (Kind.ENHANCED_BY_INDIRECT, "shared"), "BM25": (Kind.ENHANCED_BY_TEXT, "text")}
MESH = _plain("MeSH", Kind.CRITERION, "mesh")
KEYWORDS = _plain("Keywords", Kind.CRITERION, "keywords")
CRITERIA = (MESH.name, KEYWORDS.name)
MEASURES = (
    _plain("DC", Kind.DIRECT, "links"),
    _plain("BC", Kind.INDIRECT, "shared"),
    _plain("CC", Kind.INDIRECT, "shared"),
    _plain("EDC", Kind.ENHANCED_BY_INDIRECT, "links"),
    *(_hybrid("BC-CC", alpha) for alpha in (1, 5)),
    _plain("BM25", Kind.TEXT, "text"),
    *(_hybrid("BM25", alpha) for alpha in (25, 50, 100)),
)


def measure_named(name: str) -> Measure:
    """The measure with this name, in any letter case."""
    known = {measure.name.upper(): measure for measure in (*MEASURES, MESH, KEYWORDS)}
    if name.upper() in known:
        return known[name.upper()]
    hybrid = re.fullmatch(rf"DC-({'|'.join(HYBRIDS)})-(\d{{1,6}}(?:\.\d{{1,3}})?)", name.upper())
    if hybrid and float(hybrid[2]) > 0:
        return _hybrid(hybrid[1], float(hybrid[2]))
    names = (measure.name for measure in MEASURES)
    raise UserError(f"There is no measure {name!r}. {suggestion(name, names)}")
