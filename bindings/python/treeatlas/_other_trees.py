"""The trees of DendroPy, Biopython and tskit. None of those is imported until it is asked for."""

import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeAlias

from . import _core

#: A node's children, name and length, and the comments of the node and of the edge above it.
_Parts: TypeAlias = tuple[Any, Any, Any, str | None, str | None]

_NEEDS_NO_QUOTES = re.compile(r"[\w.+%()-]+")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
# Readers share no way to escape the marks that would end a comment, a key or a value.
_IN_VALUES = str.maketrans('[]"', "___")
_IN_KEYS = str.maketrans('[]",=', "_____")


def is_foreign_tree(value: object) -> bool:
    return hasattr(value, "seed_node") or hasattr(value, "find_clades")


def is_tree_sequence(value: object) -> bool:
    return hasattr(value, "num_trees") and hasattr(value, "edges_left")


def is_tskit_tree(value: object) -> bool:
    return hasattr(value, "as_newick") and hasattr(value, "tree_sequence")


def _value_text(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return "{" + ",".join(map(_value_text, value)) + "}"
    text = str(value).strip('"')
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else f'"{text.translate(_IN_VALUES)}"'


@lru_cache
def _key_text(key: object) -> str:
    return f"{str(key).translate(_IN_KEYS)}="


def _annotation(pairs: list[tuple[Any, Any]]) -> str:
    items = [_key_text(key) + _value_text(value) for key, value in pairs]
    return f"[&{','.join(items)}]" if items else ""


def _bracketed(comment: str) -> str:
    return f"[{comment.replace('[', '(').replace(']', ')')}]"


def _dendropy_comments(part: Any) -> str:
    """Of a tree, a node or an edge."""
    annotation = _annotation(
        [(each.name, each.value) for each in getattr(part, "_annotations", ())]
    )
    return annotation + "".join(map(_bracketed, part.comments)) if part.comments else annotation


def _dendropy_parts(node: Any) -> _Parts:
    # DendroPy's public names for these are functions, which would take half as long again, and
    # `annotations` would add an empty set to each node.
    taxon, edge = node.taxon, node._edge
    return (
        node._child_nodes,
        node._label if taxon is None else taxon._label,
        edge.length,
        _dendropy_comments(node) if node.comments or getattr(node, "_annotations", None) else None,
        _dendropy_comments(edge) if edge.comments or getattr(edge, "_annotations", None) else None,
    )


def _biopython_parts(clade: Any) -> _Parts:
    length, comment = clade.branch_length, getattr(clade, "comment", None)
    if comment is None and clade.confidence is None and type(length) is not str:
        return clade.clades, clade.name or None, length, None, None
    name, confidence, edge_comment = clade.name, clade.confidence, None
    # Its NEXUS reader keeps a comment's brackets, and leaves one after the colon in the length.
    if comment and not comment.startswith("["):
        comment = (
            f"[{comment}]" if comment.count("[") == comment.count("]") else _bracketed(comment)
        )
    if isinstance(length, str):
        end = length.rfind("]") + 1
        edge_comment, length = length[:end], float(length[end:])
    if name and confidence is not None:
        edge_comment = f"{edge_comment or ''}[&confidence={confidence}]"
    return clade.clades, name or confidence, length, comment or None, edge_comment


def _phyloxml_parts(clade: Any) -> _Parts:
    """Such a clade has a list of supports, each with its type, and a list of properties."""
    supports = [
        ("confidence" if each.type in (None, "unknown") else each.type, each.value)
        for each in clade.confidences
    ]
    label = supports.pop()[1] if len(supports) == 1 and not clade.name else clade.name
    properties = [(each.ref, each.value) for each in clade.properties]
    comments = _annotation(properties) or None, _annotation(supports) or None
    return clade.clades, label, clade.branch_length, *comments


def _has_lengths(root: Any) -> bool:
    clades = [root]
    for clade in clades:
        if clade.branch_length:
            return True
        clades += clade.clades
    return False


def _add_biopython(assembler: _core.TreeAssembler, tree: Any, weight: float) -> None:
    parts_of = _phyloxml_parts if hasattr(tree.root, "confidences") else _biopython_parts

    def without_length(clade: Any) -> _Parts:
        children, name, _, comment, edge_comment = parts_of(clade)
        return children, name, None, comment, edge_comment

    # Biopython's NEXUS reader gives lengths of 0 to a tree that has none.
    chosen = parts_of if _has_lengths(tree.root) else without_length
    # And it calls every tree unrooted unless it is told otherwise.
    rooted = getattr(tree, "rooted", None) or None
    assembler.add(tree.root, chosen, rooted, tree.name or "", weight, "")


def assemble(trees: Iterable[Any], source: str) -> _core.TreeSet:
    """Of DendroPy's or Biopython's trees."""
    assembler = _core.TreeAssembler(source)
    for tree in trees:
        weight = getattr(tree, "weight", None)
        weight = 1.0 if weight is None else weight
        if hasattr(tree, "seed_node"):
            name, comments = tree.label or "", _dendropy_comments(tree)
            assembler.add(tree.seed_node, _dendropy_parts, tree.is_rooted, name, weight, comments)
        else:
            _add_biopython(assembler, tree, weight)
    return assembler.finish()


def along_genome(sequence: Any, source: str, chromosome: str) -> _core.TreeSet:
    """Of a `tskit.TreeSequence`."""
    trees = _core.TreeSet.along_genome(sequence, source, chromosome)
    if gaps := sequence.num_trees - len(trees):
        logging.getLogger("treeatlas").warning(
            "%s: left out %d of the %d intervals, in which no sample has an edge",
            *(source, gaps, sequence.num_trees),
        )
    return trees


def to_dendropy(held: _core.TreeSet) -> Any:
    import dendropy

    trees = dendropy.TreeList.get(
        data="\n".join(held.comments(i) + held.newick(i) for i in range(len(held))),
        schema="newick",
        preserve_underscores=True,
        taxon_namespace=dendropy.TaxonNamespace(is_case_sensitive=True),
        case_sensitive_taxon_labels=True,
    )
    for i, (tree, name) in enumerate(zip(trees, held.names(), strict=True)):
        tree.label, tree.is_rooted, tree.weight = name, held.is_rooted(i), held.weight(i)
    return trees


def _biopython_root(nodes: list[Any], make_clade: Any) -> Any:
    children: list[list[Any]] = [[] for _ in nodes]
    for own, (parent, label, length, comments) in zip(children, nodes, strict=True):
        clade = make_clade(length, label, own)
        if own and label and _NUMBER.fullmatch(label):
            clade.name, clade.confidence = None, int(label) if label.isdigit() else float(label)
        if comments:
            # A clade has one comment, and no brackets round it.
            clade.comment = comments[1:-1].replace("][&", ",").replace("][", ",")
        if parent is not None:
            children[parent].append(clade)
    return clade


def to_biopython(held: _core.TreeSet) -> list[Any]:
    newick = import_module("Bio.Phylo.Newick")
    return [
        newick.Tree(
            _biopython_root(held.nodes(i), newick.Clade),
            rooted=held.is_rooted(i),
            name=name,
            weight=held.weight(i),
        )
        for i, name in enumerate(held.names())
    ]
