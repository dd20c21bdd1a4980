"""Time `explore` on large samples, and compare its large-sample route with the exact one.

Each input has three planted groups, with 50%, 30% and 20% of the trees, and one random tree in
every 2,000. A group has a random tree of its own, in each copy of which a tenth of the leaves
change places with their neighbours. No topology is repeated.
"""

import argparse
import csv
import json
import math
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from run import BUILD

Row = dict[str, str]


class Group:
    """A random tree, as a pattern for its Newick, its clades' spans and its order of leaves."""

    def __init__(self, leaves: int, draw: random.Random) -> None:
        self.spans: list[tuple[int, int]] = []
        self.newick = self.shape(0, leaves, draw)
        self.order = draw.sample(range(leaves), leaves)

    def shape(self, first: int, leaves: int, draw: random.Random) -> str:
        if leaves == 1:
            return "t%d"
        self.spans.append((first, first + leaves))
        left = draw.randrange(1, leaves)
        return f"({self.shape(first, left, draw)},{self.shape(first + left, leaves - left, draw)})"

    def copy(self, draw: random.Random) -> tuple[str, int]:
        """With some neighbours exchanged, and a hash of its unrooted topology."""
        order = list(self.order)
        for _ in range(max(6, len(order) // 10)):
            i = draw.randrange(len(order) - 1)
            order[i], order[i + 1] = order[i + 1], order[i]
        before = [0, *accumulate(1 << leaf for leaf in order)]
        clades = (before[end] - before[first] for first, end in self.spans)
        sides = (min(clade, before[-1] - clade) for clade in clades)
        splits = frozenset(f"{side:x}" for side in sides if 1 < side.bit_count() < len(order) - 1)
        return self.newick % tuple(order), hash(splits)


def write_trees(path: Path, trees: int, leaves: int) -> None:
    draw = random.Random(1)
    groups = [Group(leaves, draw) for _ in range(3)]
    seen: set[int] = set()
    with path.open("w") as file:
        while len(seen) < trees:
            is_stray = len(seen) % 2000 == 999
            group = Group(leaves, draw) if is_stray else draw.choices(groups, (5, 3, 2))[0]
            newick, topology = group.copy(draw)
            if topology not in seen:
                seen.add(topology)
                file.write(newick + ";\n")


def explore(path: Path, name: str, *options: str) -> list[Row]:
    """Prints a row of figures, and returns the table of trees."""
    prefix = path.with_name(name)
    command = [str(BUILD / "treeatlas"), "explore", str(path), "--prefix", str(prefix), *options]
    start = time.perf_counter()
    child = subprocess.Popen([*command, "-T", "2"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit("explore failed")
    seconds = time.perf_counter() - start
    found = json.loads(Path(f"{prefix}.json").read_text())
    sample = found["sample"] or {"size": "all", "landmarks": ""}
    cells = [name, found["unique_topologies"], sample["size"], sample["landmarks"]]
    cells[-1] = f"{cells[-1]} by {sample['guide']}" if sample.get("guide") else cells[-1]
    cells += [found["clusters"]["k"], len(found["outliers"])]
    cells += [f"{seconds:.0f}", f"{usage.ru_utime:.0f}", usage.ru_maxrss // 1024]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    with Path(f"{prefix}.trees.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def adjusted_rand_index(first: list[Row], second: list[Row]) -> float:
    def pairs(labels: Iterable[object]) -> int:
        return sum(math.comb(count, 2) for count in Counter(labels).values())

    a, b = ([row["cluster"] for row in rows] for rows in (first, second))
    chance = pairs(a) * pairs(b) / math.comb(len(a), 2)
    return (pairs(zip(a, b, strict=True)) - chance) / ((pairs(a) + pairs(b)) / 2 - chance)


def procrustes_correlation(first: list[Row], second: list[Row]) -> float:
    """Of the first two axes, after the best shift, scaling, turn and reflection."""

    def standard(rows: list[Row]) -> list[complex]:
        places = [complex(float(row["axis1"]), float(row["axis2"])) for row in rows]
        mean = sum(places) / len(places)
        size = math.sqrt(sum(abs(place - mean) ** 2 for place in places))
        return [(place - mean) / size for place in places]

    both = list(zip(standard(first), standard(second), strict=True))
    return max(abs(sum(a * b.conjugate() for a, b in both)), abs(sum(a * b for a, b in both)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", metavar="TREESxLEAVES", help="such as 100000x100")
    parser.add_argument("--agreement", metavar="TREESxLEAVES", help="run both routes on these")
    parser.add_argument("--memory", default="4G")
    parser.add_argument("--small-memory", default="100M", help="for the sampled one of those")
    args = parser.parse_args()
    print("| Input | Distinct | Sample | Landmarks | k | Outliers | Seconds | CPU s | Peak MB |")
    print("|---|" + "--:|" * 8)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "trees.nwk")
        for size in args.sizes:
            write_trees(path, *map(int, size.split("x")))
            explore(path, size, "--memory", args.memory)
        if args.agreement:
            write_trees(path, *map(int, args.agreement.split("x")))
            exact = explore(path, f"{args.agreement}-exact", "--memory", args.memory)
            sampled = explore(path, f"{args.agreement}-sampled", "--memory", args.small_memory)
            if "sampled" in exact[0] or "sampled" not in sampled[0]:
                raise SystemExit("these budgets do not lead to the two routes")
            print(f"\nAdjusted Rand index {adjusted_rand_index(exact, sampled):.4f}")
            print(f"Procrustes correlation {procrustes_correlation(exact, sampled):.5f}")


if __name__ == "__main__":
    main()
