"""Measure how often `clades --tree` excludes right trees, and wrong ones.

The first half of each file is the sample. The fresh trees are 100 from its second half, and the
wrong ones are the same with two taxa exchanged at random.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(os.environ.get("TREEATLAS", Path(__file__).resolve().parents[1] / "build/treeatlas"))
LEAF = re.compile(r"(?<=[(,])('[^']*'|[^(),:;]+)")
GIVEN = 100


def run(*words: object) -> str:
    command = [str(word) for word in (PROGRAM, *words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def with_two_exchanged(tree: str, draw: random.Random) -> str:
    one, other = draw.sample(LEAF.findall(tree), 2)
    return LEAF.sub(lambda leaf: {one: other, other: one}.get(leaf[0], leaf[0]), tree)


def rates(sample: Path, trees: list[str], folder: Path) -> str:
    given = folder / "given.nwk"
    given.write_text("\n".join(trees))
    found = json.loads(run("clades", sample, "--tree", given, "--json"))["asked_trees"]
    outside = sum(tree["credible"] is False for tree in found)
    rejected = [sum(clade["rejected"] for clade in tree["clades"]) for tree in found]
    return f"{outside / len(found):.0%} | {sum(rejected) / len(found):.1f}"


def main() -> None:
    draw = random.Random(1)
    print("| Sample | Fresh: outside | Clades rejected | Wrong: outside | Clades rejected |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in map(Path, sys.argv[1:]):
            trees = json.loads(run("extract", file, "--burnin", "25%", "--json"))["newick"]
            trees = [re.sub(r"\[&[^RU][^]]*\]", "", tree) for tree in trees]
            half = len(trees) // 2
            sample = folder / "sample.nwk"
            sample.write_text("\n".join(trees[:half]))
            fresh = draw.sample(trees[half:], min(GIVEN, half))
            wrong = [with_two_exchanged(tree, draw) for tree in fresh]
            both = " | ".join(rates(sample, given, folder) for given in (fresh, wrong))
            print(f"| {file.name}, {half} trees | {both} |")


if __name__ == "__main__":
    main()
