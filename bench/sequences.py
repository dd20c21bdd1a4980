"""Measure the error rates of the search for misplaced and overlong sequences in `rogues`.

Gene trees are drawn here from the multispecies coalescent, and faults are planted in them or in the
Newick files that are given, which have one tree to a line.
"""

import argparse
import json
import math
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

PROGRAM = Path(os.environ.get("TREEATLAS", Path(__file__).resolve().parents[1] / "build/treeatlas"))
# What `explore` mentions.
CLEAR = 1.5
Cell = tuple[int, str]


@dataclass
class Node:
    height: float = 0
    children: list["Node"] = field(default_factory=list)
    name: str = ""


@dataclass(frozen=True)
class Setting:
    taxa: int
    genes: int
    mean_edge: float
    """Of the species tree, in coalescent units."""
    lengths: str = "varying"
    """Or "clock", or "none"."""
    missing: float = 0


SETTINGS = [
    Setting(30, 200, 5),
    Setting(30, 200, 2),
    Setting(30, 200, 1),
    Setting(30, 200, 0.5),
    Setting(30, 200, 0.1),
    Setting(30, 200, 2, "clock"),
    Setting(30, 200, 2, "none"),
    Setting(30, 200, 2, missing=0.25),
    Setting(30, 20, 2),
    Setting(30, 10, 2),
    Setting(12, 200, 2),
    Setting(6, 200, 2),
    Setting(200, 60, 2),
]


def join_two(lines: list[Node], time: float, random: Random) -> None:
    first = lines.pop(random.randrange(len(lines)))
    second = random.randrange(len(lines))
    lines[second] = Node(time, [first, lines[second]])


def species_tree(setting: Setting, random: Random) -> Node:
    lines = [Node(name=f"t{i}") for i in range(setting.taxa)]
    time = 0.0
    while len(lines) > 1:
        time += random.expovariate(len(lines) / (2 * setting.mean_edge))
        join_two(lines, time, random)
    return lines[0]


def lineages(species: Node, top: float, missing: float, random: Random) -> list[Node]:
    """The lineages of one gene that reach the `top` of a branch of the species tree."""
    if species.name:
        return [] if random.random() < missing else [species]
    time = species.height
    lines = [line for child in species.children for line in lineages(child, time, missing, random)]
    while len(lines) > 1 and (time := time + random.expovariate(math.comb(len(lines), 2))) < top:
        join_two(lines, time, random)
    return lines


def gene_tree(species: Node, setting: Setting, random: Random) -> str:
    """Varying lengths have a log-normal rate for the gene, and another for each branch."""
    rate = random.lognormvariate(0, 0.5) / 100

    def branch(time: float) -> str:
        if setting.lengths == "varying":
            time *= rate * random.lognormvariate(0, 0.4)
        return "" if setting.lengths == "none" else f":{time:.9f}"

    def text(node: Node) -> str:
        parts = [text(child) + branch(node.height - child.height) for child in node.children]
        return node.name or f"({','.join(parts)})"

    return text(lineages(species, math.inf, setting.missing, random)[0]) + ";"


def paths_to_leaves(tree: str) -> dict[str, set[int]]:
    """The inner nodes above each leaf."""
    above: list[int] = []
    paths = {}
    for mark in re.finditer(r"[()]|(?<=[(,])[^(),:;]+", tree):
        if mark[0] == "(":
            above.append(mark.start())
        elif mark[0] == ")":
            above.pop()
        else:
            paths[mark[0]] = set(above)
    return paths


def distant_pair(trees: list[str], tree: str, random: Random) -> tuple[str, str]:
    """Two taxa of the `tree` that are among the furthest third, by edges in other trees."""
    others = [paths_to_leaves(other) for other in random.sample(trees, min(len(trees), 10))]
    taxa = list(paths_to_leaves(tree))

    def edges(pair: list[str]) -> float:
        a, b = pair
        counts = [len(paths[a] ^ paths[b]) for paths in others if a in paths and b in paths]
        return sum(counts) / max(len(counts), 1)

    pairs = sorted((random.sample(taxa, 2) for _ in range(30)), key=edges)
    first, second = random.choice(pairs[20:])
    return first, second


def with_swaps(trees: list[str], random: Random) -> tuple[list[str], set[Cell]]:
    """Two distant taxa change places in one tree in ten."""
    changed, planted = list(trees), set()
    for i in random.sample(range(len(trees)), len(trees) // 10):
        a, b = distant_pair(trees, trees[i], random)
        swap = {a: b, b: a}
        words = re.split(r"([(),:;])", trees[i])
        changed[i] = "".join(swap.get(word, word) for word in words)
        planted |= {(i + 1, a), (i + 1, b)}
    return changed, planted


def with_long_branches(trees: list[str], random: Random) -> tuple[list[str], set[Cell]]:
    """One leaf's branch is 600 times too long in one tree in ten."""
    changed, planted = list(trees), set()
    for i in random.sample(range(len(trees)), len(trees) // 10):
        leaves = list(re.finditer(r"[(,]([^(),:;]+):([^(),;]+)", trees[i]))
        if leaves:
            leaf = random.choice(leaves)
            longer = str(600 * float(leaf[2]))
            changed[i] = trees[i][: leaf.start(2)] + longer + trees[i][leaf.end(2) :]
            planted.add((i + 1, leaf[1]))
    return changed, planted


def suspects(trees: list[str], folder: Path) -> tuple[dict[Cell, float], int]:
    """The severity of each suspect sequence, and the number judged."""
    path = folder / "genes.nwk"
    path.write_text("\n".join(trees))
    command = [str(PROGRAM), "rogues", str(path), "--find", "sequences", "--json"]
    found = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    cells = {(cell["position"], cell["taxon"]): cell["severity"] for cell in found["cells"]}
    return cells, found["searched"]["sequences"]


def row(title: str, sets: list[list[str]], folder: Path, random: Random) -> str:
    clean = [suspects(trees, folder) for trees in sets]
    rates = [len(cells) / judged for cells, judged in clean]
    mentioned = sum(any(each >= CLEAR for each in cells.values()) for cells, _ in clean)
    columns = [title, f"{sum(rates) / len(rates):.2%}", f"{max(rates):.2%}", f"{mentioned}"]
    for plant in (with_swaps, with_long_branches):
        found = total = 0
        for trees in sets:
            changed, planted = plant(trees, random)
            found += len(planted & suspects(changed, folder)[0].keys())
            total += len(planted)
        columns.append(f"{found / total:.0%}" if total else "")
    return "| " + " | ".join(columns) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--sets", type=int, default=20, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    random = Random(args.seed)
    print("| Trees | Flagged | At most | Sets with a clear one | Swaps | 600 times too long |")
    with tempfile.TemporaryDirectory() as scratch:
        for path in args.files:
            trees = [line[line.index("(") :] for line in path.read_text().split("\n") if line]
            print(row(path.name, [trees] * args.sets, Path(scratch), random), flush=True)
        for setting in [] if args.files else SETTINGS:
            species = [species_tree(setting, random) for _ in range(args.sets)]
            sets = [[gene_tree(s, setting, random) for _ in range(setting.genes)] for s in species]
            print(row(str(setting), sets, Path(scratch), random), flush=True)


if __name__ == "__main__":
    main()
