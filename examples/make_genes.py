"""Simulate gene trees: make_genes.py | gzip -n > birds.nwk.gz

The history of these birds is invented. Each gene is drawn from the multispecies coalescent, has a
rate of its own and lacks some species. One branch of the species tree is too short to resolve,
some of Pipit's genes came from Sparrow, and in three genes two sequences have each other's names.
"""

from dataclasses import dataclass
from math import comb, inf
from random import Random

GENES = 400
GENE_FLOW = 0.25
MISSING = 0.05
SWAPPED = {40: ("Wren", "Jay"), 170: ("Finch", "Crow"), 310: ("Robin", "Shrike")}


@dataclass(frozen=True)
class Node:
    """Of the species tree or of a gene tree. Ages are in coalescent units."""

    age: float
    name: str = ""
    children: tuple["Node", ...] = ()


def fork(age: float, *children: Node | str) -> Node:
    return Node(age, "", tuple(Node(0, c) if isinstance(c, str) else c for c in children))


def species_tree(gene_flow: bool) -> Node:
    finches = fork(2, "Finch", "Bunting")
    if gene_flow:
        seed_eaters = fork(5, finches, fork(3, "Wagtail", fork(1, "Pipit", "Sparrow")))
    else:
        seed_eaters = fork(5, finches, fork(3, "Sparrow", fork(2, "Pipit", "Wagtail")))
    thrushes = fork(4, "Wren", fork(2, "Robin", "Thrush"))
    swallows = fork(3, "Lark", "Swallow")
    crows = fork(5, "Shrike", fork(2, "Crow", "Jay"))
    return fork(14, "Falcon", fork(10, crows, fork(7.02, swallows, fork(7, thrushes, seed_eaters))))


def coalesce(species: Node, until: float, draw: Random) -> list[Node]:
    """The gene's lineages that are left at the top of this species' branch."""
    if not species.children:
        return [] if draw.random() < MISSING else [species]
    lineages = [each for child in species.children for each in coalesce(child, species.age, draw)]
    age = species.age
    while len(lineages) > 1:
        age += draw.expovariate(comb(len(lineages), 2))
        if age > until:
            break
        draw.shuffle(lineages)
        lineages.append(fork(age, lineages.pop(), lineages.pop()))
    return lineages


def newick(node: Node, rate: float, names: dict[str, str], draw: Random) -> str:
    parts = [
        f"{newick(child, rate, names, draw)}:"
        f"{(node.age - child.age) * rate * draw.lognormvariate(0, 0.15):.3g}"
        for child in node.children
    ]
    return f"({','.join(parts)})" if parts else names.get(node.name, node.name)


def main() -> None:
    draw = Random(1)
    for number in range(1, GENES + 1):
        (gene,) = coalesce(species_tree(draw.random() < GENE_FLOW), inf, draw)
        pair = SWAPPED.get(number, ())
        names = dict(zip(pair, reversed(pair), strict=True))
        print(f"gene{number} {newick(gene, 0.01 * draw.lognormvariate(0, 0.3), names, draw)};")


if __name__ == "__main__":
    main()
