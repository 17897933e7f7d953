"""Tell from the files that have been read how much all of them hold."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scifields.records.files import File


class Forecast:
    """Errs low: a file that is begun counts as done, and a format not yet begun as empty."""

    def __init__(self, files: Iterable[tuple[str, File]]) -> None:
        """`files` have the names of their formats."""
        self.kinds = {file: (name, file.location.suffix) for name, file in files}
        # The members of an archive share its size.
        members = Counter(file.path for file in self.kinds)
        self.waiting = {
            file: file.path.stat().st_size // members[file.path] + 1 for file in self.kinds
        }
        self.sizes, self.begun = Counter[tuple](), Counter[tuple]()
        self.counts: dict[tuple, NDArray] = {}
        for file, size in self.waiting.items():
            self.sizes[self.kinds[file]] += size

    def after(self, file: File, *counts: float) -> list[float]:
        """The counts in all files, now that this one has given some more."""
        kind = self.kinds[file]
        self.begun[kind] += self.waiting.pop(file, 0)
        self.counts[kind] = self.counts.get(kind, 0) + np.array(counts, float)
        scaled = [self.counts[kind] * self.sizes[kind] / size for kind, size in self.begun.items()]
        return np.sum(scaled, axis=0).tolist()
