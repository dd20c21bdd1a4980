"""Sets of trees, to and from DendroPy and Biopython."""

import io
import operator
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core


class Trees(Sequence[str]):
    """Parsed trees, which every function takes without reading them again.

    `trees[i]` is one as Newick. A slice, a list of positions from 0, or a mask gives `Trees`.
    """

    def __init__(self, held: _core.TreeSet) -> None:
        """Use `read_trees` to make one."""
        self._held = held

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

    def _describe(self, trees: Iterable[Any], name_field: str, rooted_field: str) -> None:
        for i, (tree, name) in enumerate(zip(trees, self.names, strict=True)):
            setattr(tree, name_field, name)
            setattr(tree, rooted_field, self._held.is_rooted(i))
            tree.weight = self._held.weight(i)

    def to_dendropy(self) -> Any:
        """As a `dendropy.TreeList`."""
        import dendropy

        trees = dendropy.TreeList.get(
            data="\n".join(self),
            schema="newick",
            preserve_underscores=True,
            taxon_namespace=dendropy.TaxonNamespace(is_case_sensitive=True),
            case_sensitive_taxon_labels=True,
        )
        self._describe(trees, "label", "is_rooted")
        return trees

    def to_biopython(self) -> list[Any]:
        """As a list of `Bio.Phylo` trees, without the nodes' annotations."""
        text = "\n".join(map(self._held.plain_newick, range(len(self))))
        trees = list(import_module("Bio.Phylo").parse(io.StringIO(text), "newick"))
        self._describe(trees, "name", "rooted")
        return trees


def is_foreign_tree(value: object) -> bool:
    return hasattr(value, "seed_node") or hasattr(value, "find_clades")


def _dendropy_parts(node: Any) -> tuple[Any, Any, Any]:
    taxon = node.taxon
    return node.child_nodes(), node.label if taxon is None else taxon.label, node.edge.length


def _biopython_parts(clade: Any) -> tuple[Any, Any, Any]:
    return clade.clades, clade.name or clade.confidence, clade.branch_length


def _biopython_shape(clade: Any) -> tuple[Any, Any, None]:
    return *_biopython_parts(clade)[:2], None


def assemble(trees: Iterable[Any], source: str) -> _core.TreeSet:
    """Of DendroPy's or Biopython's trees."""
    assembler = _core.TreeAssembler(source)
    for tree in trees:
        weight = getattr(tree, "weight", None)
        weight = 1.0 if weight is None else weight
        if hasattr(tree, "seed_node"):
            assembler.add(tree.seed_node, _dendropy_parts, tree.is_rooted, tree.label or "", weight)
        else:
            # Biopython calls every tree unrooted unless it is told otherwise.
            rooted = getattr(tree, "rooted", None) or None
            # And its NEXUS reader gives lengths of 0 to a tree that has none.
            has_lengths = any(clade.branch_length for clade in tree.find_clades())
            parts = _biopython_parts if has_lengths else _biopython_shape
            assembler.add(tree.root, parts, rooted, tree.name or "", weight)
    return assembler.finish()
