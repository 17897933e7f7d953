"""The stored components that measures combine, and the networks made from them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from scifields import matrices
from scifields.matrices import Matrix
from scifields.relatedness.measures import ON_LINKS, measure_named
from scifields.relatedness.network import normalise, symmetrise
from scifields.relatedness.top_k import top_k


class Components:
    """The folders `component/shard` that jobs wrote, with shards in the order of their rows."""

    def __init__(self, folders: Sequence[Path], k: int, threads: int = 1) -> None:
        self.folders, self.k, self.threads = folders, k, threads

    def matrix(self, name: str) -> Matrix:
        return matrices.load(*(shard for shard in self.folders if shard.parent.name == name))

    def cut(self, relatedness: Matrix) -> Matrix:
        return top_k(relatedness, self.k, threads=self.threads)

    def mean(self, names: Sequence[str]) -> Matrix:
        """Of the normalised components, with no further cut."""
        parts = [normalise(self.matrix(name)) for name in names]
        shape = max(part.shape for part in parts)  # EDC has more columns
        for part in parts:
            part.resize(shape)
        return sum(parts[1:], parts[0]) / np.float32(len(parts))

    def with_direct_citations(self, name: str, alpha: float) -> Matrix:
        """The top k of α·DC + a component.

        A pair without a link that is outside the component's top k has k pairs ahead of it in
        the sum too. So only that top k and the links need a look.
        """
        linked = np.float32(alpha) * self.matrix("DC") + self.matrix(ON_LINKS.format(name))
        return self.cut(linked.maximum(self.matrix(name)))


def write_networks(measures: Iterable[str], components: Components, folder: Path) -> None:
    for name in measures:
        relatedness = measure_named(name).relatedness(components)
        matrices.save(symmetrise(normalise(relatedness)), folder / name)
