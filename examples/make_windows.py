"""Simulate the trees of windows along a genome: make_windows.py | gzip -n > windows.tsv.gz

The species and their history are invented. The X chromosome has a history of its own, one
branch is uncertain everywhere, one species goes anywhere among the conifers, and two windows are
noise.
"""

from random import Random

Tree = str | tuple["Tree", "Tree"]
CHROMOSOMES = ["1", "2", "3", "X", "4", "5"]
WINDOWS = 50
CONIFERS: Tree = (
    "Yew",
    ("Cypress", ("Pine", ("Spruce", ("Larch", ("Hemlock", ("Fir", "Cedar")))))),
)


def any_order(first: Tree, second: Tree, third: Tree, odds: list[int], draw: Random) -> Tree:
    orders = [((first, second), third), ((first, third), second), ((second, third), first)]
    return draw.choices(orders, odds)[0]


def window(is_x: bool, draw: Random) -> Tree:
    catkins = any_order("Birch", "Hazel", "Oak", [6, 3, 1], draw)
    moved = ("Elm", "Rowan")
    if is_x:
        return (CONIFERS, ("Plane", ("Ash", (catkins, ("Willow", ("Lime", ("Maple", moved)))))))
    return (CONIFERS, ("Plane", ("Ash", ((catkins, moved), ("Willow", ("Lime", "Maple"))))))


def nodes(tree: Tree) -> list[Tree]:
    return [tree] if isinstance(tree, str) else [tree, *nodes(tree[0]), *nodes(tree[1])]


def newick(tree: Tree, beside_juniper: Tree) -> str:
    text = (
        tree if isinstance(tree, str) else f"({','.join(newick(t, beside_juniper) for t in tree)})"
    )
    return f"({text},Juniper)" if tree == beside_juniper else text


def noise(draw: Random) -> Tree:
    parts: list[Tree] = [node for node in nodes(window(False, draw)) if isinstance(node, str)]
    while len(parts) > 1:
        draw.shuffle(parts)
        parts.append((parts.pop(), parts.pop()))
    return parts[0]


def main() -> None:
    draw = Random(1)
    print("window\tchromosome\ttree")
    for chromosome in CHROMOSOMES:
        for number in range(1, WINDOWS + 1):
            name = f"chr{chromosome}.{number}"
            is_x = draw.random() < (0.85 if chromosome == "X" else 0.05)
            tree = noise(draw) if name in ("chr2.17", "chr5.40") else window(is_x, draw)
            place = draw.choice(nodes(CONIFERS)[1:]) if tree[0] == CONIFERS else "Oak"
            print(f"{name}\t{chromosome}\t{newick(tree, place)};")


if __name__ == "__main__":
    main()
