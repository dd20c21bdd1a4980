"""Sets of parsed trees."""

import operator
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._other_trees import to_biopython, to_dendropy
from ._table import Table, numbers_or_texts


class Trees(Sequence[str]):
    """Parsed trees, which every function takes without reading them again.

    `trees[i]` is one as Newick. A slice, a list of positions from 0, or a mask gives `Trees`.
    """

    def __init__(self, held: _core.TreeSet) -> None:
        """Use `read_trees` to make one."""
        self._held = held

    def __reduce__(self) -> Any:
        return _unpickled, (self._held.pickled(),)

    def __len__(self) -> int:
        return len(self._held)

    @overload
    def __getitem__(self, key: int) -> str: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> "Trees": ...
    def __getitem__(self, key: Any) -> "str | Trees":
        if isinstance(key, int | np.integer):
            return self._held.newick(range(len(self))[operator.index(key)])
        return Trees(self._held.subset(np.arange(len(self))[key].tolist()))

    def __repr__(self) -> str:
        return f"<treeatlas.Trees: {len(self)} of them, on {len(self.taxa)} taxa>"

    @property
    def names(self) -> list[str]:
        return self._held.names()

    @property
    def taxa(self) -> list[str]:
        return self._held.taxa()

    @property
    def weights(self) -> NDArray[np.float64]:
        return np.array([self._held.weight(i) for i in range(len(self))])

    @property
    def table(self) -> Table:
        """Their names, and any columns that came with them, such as their places on a genome."""
        table = Table(tree=self.names)
        for heading, cells in self._held.columns():
            # The column that held the trees themselves has been emptied.
            if any(cells):
                table.setdefault(heading, numbers_or_texts(cells))
        return table

    def to_dendropy(self) -> Any:
        """As a `dendropy.TreeList`, with their annotations."""
        return to_dendropy(self._held)

    def to_biopython(self) -> list[Any]:
        """As a list of `Bio.Phylo` trees, with each node's annotations in its `comment`."""
        return to_biopython(self._held)


def _unpickled(state: bytes) -> Trees:
    return Trees(_core.TreeSet.unpickled(state))
