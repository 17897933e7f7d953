"""The registry of relatedness measures. Each is a recipe that combines stored components."""

import re
from collections.abc import Callable, Collection, Iterable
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
    FUSED = "Words and citations, fused"
    OWN = "Your own"
    CRITERION = "Criterion"


ON_LINKS = "{}-on-links"
# The components that one job computes together.
SOURCES = {
    "links": ("DC", "EDC"),
    "shared": ("BC", "CC", "BC-CC", "BC-CC-on-links"),
    "text": ("BM25", "BM25-on-links"),
    "cosines": ("TFIDF-on-links",),
    "fused": ("FUSED",),
    "criterion": ("MeSH", "Keywords"),
}
SOURCE_OF = {component: source for source, some in SOURCES.items() for component in some}


class Measure(NamedTuple):
    name: str
    kind: Kind
    components: tuple[str, ...]  # those that it reads; the source of the last names its family
    relatedness: Callable[[Components], Matrix]

    @property
    def sources(self) -> list[str]:
        return [SOURCE_OF.get(component, "own") for component in self.components]

    @property
    def family(self) -> str:
        return self.sources[-1]

    @property
    def needs_text(self) -> bool:
        return not {"text", "cosines"}.isdisjoint(self.sources)

    @property
    def needs_links(self) -> bool:
        is_on_links = any(name.endswith(ON_LINKS.format("")) for name in self.components)
        return is_on_links or not {"links", "shared"}.isdisjoint(self.sources)


def _plain(name: str, kind: Kind) -> Measure:
    return Measure(name, kind, (name,), lambda components: components.matrix(name))


def _hybrid(component: str, alpha: float) -> Measure:
    return Measure(
        f"DC-{component}-{alpha:g}",
        HYBRIDS[component],
        ("DC", ON_LINKS.format(component), component),
        lambda components: components.with_direct_citations(component, alpha),
    )


def _weighted_links(name: str, by: str) -> Measure:
    component = ON_LINKS.format(by)
    return Measure(
        name,
        Kind.ENHANCED_BY_TEXT,
        (component,),
        lambda components: components.cut(components.matrix(component)),
    )


def _mean_of(*parts: str) -> Measure:
    return Measure(
        "-".join(parts), Kind.ENHANCED_BY_TEXT, parts, lambda components: components.mean(parts)
    )


# The components that DC can be added to, with any weight.
HYBRIDS = {"BC-CC": Kind.ENHANCED_BY_INDIRECT, "BM25": Kind.ENHANCED_BY_TEXT}
CRITERIA = SOURCES["criterion"]
MESH, KEYWORDS = (_plain(name, Kind.CRITERION) for name in CRITERIA)
MEASURES = (
    _plain("DC", Kind.DIRECT),
    _plain("BC", Kind.INDIRECT),
    _plain("CC", Kind.INDIRECT),
    _plain("EDC", Kind.ENHANCED_BY_INDIRECT),
    *(_hybrid("BC-CC", alpha) for alpha in (1, 5)),
    _plain("BM25", Kind.TEXT),
    *(_hybrid("BM25", alpha) for alpha in (25, 50, 100)),
)
FUSED, FUSED_NEIGHBOURS = _plain("FUSED", Kind.FUSED), 50
SIDE_VARIANTS = (
    _weighted_links("DC-TFIDF", "TFIDF"),
    _weighted_links("DC-BM25-links", "BM25"),
    _mean_of("EDC", "BM25"),
)


def measure_named(name: str) -> Measure:
    """A name that has passed the settings' checks, and is not ours, is the user's own."""
    return _built_in(name) or _plain(name, Kind.OWN)


def spelling_of(name: str, own: Collection[str] = ()) -> str:
    """The name of the measure that is meant, from any letter case."""
    for other in own:
        if other.upper() == name.upper():
            return other
    if measure := _built_in(name):
        return measure.name
    names = [*(measure.name for measure in (*MEASURES, FUSED, *SIDE_VARIANTS)), *own]
    raise UserError(f"There is no measure {name!r}. {suggestion(name, names)}")


def check_own_names(names: Iterable[str]) -> None:
    """They become the names of files, which some systems take in any letter case."""
    taken = {"BEST", *map(str.upper, SOURCE_OF)}
    for name in names:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name):
            raise UserError(
                f"{name!r} cannot name a measure. Start with a letter, and use up to 40 letters, "
                "digits, hyphens and underscores."
            )
        if name.upper() in taken or _built_in(name):
            raise UserError(f"The name {name} is taken. Choose another for your measure.")
        taken.add(name.upper())


def _built_in(name: str) -> Measure | None:
    for measure in (*MEASURES, FUSED, *SIDE_VARIANTS, MESH, KEYWORDS):
        if measure.name.upper() == name.upper():
            return measure
    hybrid = re.fullmatch(rf"DC-({'|'.join(HYBRIDS)})-(\d{{1,6}}(?:\.\d{{1,3}})?)", name.upper())
    return _hybrid(hybrid[1], float(hybrid[2])) if hybrid and float(hybrid[2]) > 0 else None
