"""Hand the library trees, tables, matrices and alignments in the forms that Python has them."""

import os
from collections.abc import Iterable, Mapping
from typing import IO, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._distances import Distances
from ._other_trees import along_genome, assemble, is_foreign_tree, is_tree_sequence, is_tskit_tree
from ._results import Result
from ._table import columns_of, names_its_rows
from ._trees import Trees


class DendroPyTree(Protocol):
    @property
    def seed_node(self) -> Any: ...


class BiopythonTree(Protocol):
    @property
    def root(self) -> Any: ...


class TreeSequence(Protocol):
    @property
    def num_trees(self) -> int: ...


class TskitTree(Protocol):
    @property
    def tree_sequence(self) -> Any: ...


class Columns(Protocol):
    """A data frame or a mapping."""

    def items(self) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
#: A path, what a file would hold, or an open file.
TextLike: TypeAlias = PathLike | IO[str] | IO[bytes]
OtherTrees: TypeAlias = DendroPyTree | BiopythonTree | TreeSequence | TskitTree
TreesLike: TypeAlias = TextLike | Trees | OtherTrees | Columns | Iterable[Any]
TableLike: TypeAlias = TextLike | Columns
MatrixLike: TypeAlias = TextLike | Columns | NDArray[Any]
DataLike: TypeAlias = MatrixLike | Iterable[Any]


def _give_text(call: _core.Call, key: str, value: Any, name: str = "") -> bool:
    """Whether it was a path, a text or an open file."""
    if hasattr(value, "readline"):
        call.give_content(key, os.fsencode(value.read()), name)
    elif isinstance(value, os.PathLike | str | bytes):
        call.give_text(key, os.fsencode(value), name)
    else:
        return False
    return True


def _is_one_line_of_trees(value: object) -> bool:
    return isinstance(value, str) and "\n" not in value.strip() and _core.is_content(value)


def _give_several(call: _core.Call, key: str, items: list[Any], name: str) -> None:
    """Single trees make one set, and anything else stands for a file."""
    if all(map(is_foreign_tree, items)):
        call.give_trees(key, assemble(items, name or key), name)
    elif all(map(_is_one_line_of_trees, items)):
        lines = (item.strip().removesuffix(";") + ";\n" for item in items)
        call.give_content(key, os.fsencode("".join(lines)), name)
    elif name and len(items) > 1:
        raise TypeError(f"{key}[{name!r}] must be one file or one set of trees")
    else:
        for number, item in enumerate(items, 1):
            give_trees(call, key, item, name, number)


def give_trees(call: _core.Call, key: str, value: Any, name: str = "", number: int = 1) -> None:
    """A tree sequence is the chromosome of this `name`, or else of this `number`."""
    if isinstance(value, Result):
        value = value.trees
    elif is_tskit_tree(value):
        value = value.as_newick()
    if _give_text(call, key, value, name):
        return
    if isinstance(value, Trees):
        call.give_trees(key, value._held, name)
    elif is_foreign_tree(value):
        _give_several(call, key, [value], name)
    elif is_tree_sequence(value):
        call.give_trees(key, along_genome(value, name or key, name or str(number)), name)
    elif _is_matrix(value):
        give_matrix(call, key, value)
    elif hasattr(value, "columns") or (hasattr(value, "to_frame") and names_its_rows(value)):
        call.give_table(key, columns_of(value), name)
    elif isinstance(value, Mapping):
        for group, trees in value.items():
            give_trees(call, key, trees, str(group))
    elif isinstance(value, Iterable):
        # tskit yields one tree again and again, and changes it in between.
        items = [item.as_newick() if is_tskit_tree(item) else item for item in value]
        _give_several(call, key, items, name)
    else:
        raise TypeError(
            f"{key} takes paths, Newick, Trees, or the trees of DendroPy, Biopython or tskit, "
            f"not {type(value).__name__}"
        )


def give_table(call: _core.Call, key: str, value: Any) -> None:
    if _give_text(call, key, value):
        return
    if hasattr(value, "items"):
        call.give_table(key, columns_of(value), "")
    elif isinstance(value, list | tuple):
        for item in value:
            give_table(call, key, item)
    else:
        raise TypeError(f"{key} takes a path, a data frame or a dict, not {type(value).__name__}")


def give_matrix(call: _core.Call, key: str, value: Any) -> None:
    if _give_text(call, key, value):
        return
    names = value.names if isinstance(value, Distances) else []
    if hasattr(value, "columns"):
        if not _is_square_frame(value):
            give_table(call, key, value)
            return
        is_numbered = value.columns.tolist() == list(range(len(value)))
        names = [] if is_numbered else [str(name) for name in value.columns]
        value = value.loc[value.columns]
    values = np.ascontiguousarray(value, dtype=np.float64)
    if values.ndim > 2:
        raise TypeError(f"{key} takes a square or a condensed matrix, not {values.ndim} dimensions")
    call.give_matrix(key, values, names)


def _is_square_frame(frame: Any) -> bool:
    is_numeric = all(dtype.kind in "fiu" for dtype in frame.dtypes)
    return is_numeric and len(frame) == len(frame.columns) and {*frame.index} == {*frame.columns}


def _is_matrix(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "fiu"
    return hasattr(value, "columns") and _is_square_frame(value)


def give_data(call: _core.Call, key: str, value: Any) -> None:
    """An alignment, a matrix or a table."""
    if hasattr(value, "taxon_namespace"):
        value = {taxon.label: str(sequence) for taxon, sequence in value.items()}
    elif hasattr(value, "get_alignment_length") or (
        isinstance(value, list) and all(hasattr(record, "seq") for record in value)
    ):
        value = "".join(f">{record.id}\n{record.seq}\n" for record in value)
    if not isinstance(value, Mapping):
        give_matrix(call, key, value)
    elif all(isinstance(sequence, str) for sequence in value.values()):
        give_table(call, key, "".join(f">{name}\n{text}\n" for name, text in value.items()))
    else:
        give_table(call, key, value)
