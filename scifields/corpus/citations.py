"""The citations of the selected publications, by their numbers."""

from pathlib import Path
from typing import NamedTuple

from scifields import matrices
from scifields.matrices import Matrix


class Citations(NamedTuple):
    """A row for each focal publication, and a column for each work: the focal ones come first."""

    references: Matrix  # the works that it cites
    citers: Matrix  # the works that cite it

    def save(self, folder: Path) -> None:
        for name, matrix in self._asdict().items():
            matrices.save(matrix, folder / name)

    @classmethod
    def load(cls, folder: Path) -> Citations:
        return cls(*(matrices.load(folder / name) for name in cls._fields))
