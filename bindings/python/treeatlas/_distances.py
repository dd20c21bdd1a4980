"""Distances as NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


class Distances(np.ndarray[Any, np.dtype[np.float64]]):
    """A NumPy array of distances that knows what they are between.

    It is condensed, as from `scipy.spatial.distance.pdist`, unless it was made `against` other
    trees. NA is NaN. Slices and arithmetic give plain arrays.
    """

    #: Of the rows.
    names: list[str]
    #: Of the trees that they were compared against, or None.
    against: list[str] | None
    #: Empty if the distances are not between trees.
    metric: str

    def __array_finalize__(self, source: Any) -> None:
        self.names, self.against, self.metric = [], None, ""

    def __array_wrap__(self, array: Any, context: Any = None, is_scalar: bool = False, /) -> Any:
        if array is self:
            return self
        return array[()] if array.ndim == 0 else np.asarray(array)

    def __getitem__(self, key: Any, /) -> Any:
        return np.asarray(self)[key]

    def __reduce__(self) -> Any:
        return _named, (np.asarray(self), self.names, self.against, self.metric)

    def square(self) -> NDArray[np.float64]:
        """With a row for each of the `names`."""
        if self.ndim == 2:
            return np.asarray(self)
        size = int(np.sqrt(2 * self.size)) + 1
        square = np.zeros((size, size))
        upper = ~np.tri(size, dtype=bool)
        square[upper] = square.T[upper] = self
        return square

    def to_pandas(self) -> Any:
        import pandas

        names = self.names or None
        return pandas.DataFrame(self.square(), names, self.against or names, copy=False)


def _named(values: Any, names: list[str], against: list[str] | None, metric: str) -> Distances:
    distances: Distances = values.view(Distances)
    distances.names, distances.against, distances.metric = names, against, metric
    return distances


def distances_from(matrix: _core.LazyMatrix) -> Distances:
    rows, cols = matrix.rows(), matrix.cols()
    values = np.empty(matrix.size())
    matrix.fill(values)
    return _named(
        values.reshape(len(rows), -1) if cols else values, rows, cols or None, matrix.metric
    )
