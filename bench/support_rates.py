"""Measure how often the verdict of `support` is wrong, on gene trees from the coalescent.

Each trial draws a species tree and scores it, or a wrong tree, by genes drawn within it.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coalescent import coalesce
from run import BUILD, output_of

LEAVES = 12


@dataclass(frozen=True)
class Species:
    """A node of a species tree, with its age in coalescent units."""

    age: float
    name: str = ""
    children: tuple["Species", ...] = ()

    def newick(self) -> str:
        return self.name or f"({','.join(child.newick() for child in self.children)})"


def random_species(draw: random.Random, step: float) -> Species:
    """It has the clade ((a,b),c), whose inner branch is 0.5 long."""
    pair = Species(0.2, children=(Species(0, "a"), Species(0, "b")))
    parts = [Species(0.7, children=(pair, Species(0, "c")))]
    parts += [Species(0, f"t{i}") for i in range(LEAVES - 3)]
    age = 0.7
    while len(parts) > 1:
        age += draw.expovariate(1 / step)
        joined = tuple(parts.pop(draw.randrange(len(parts))) for _ in range(2))
        parts.append(Species(age, children=joined))
    return parts[0]


def lineages(species: Species, until: float, draw: random.Random) -> list[str]:
    if species.name:
        return [species.name]
    left = [one for child in species.children for one in lineages(child, species.age, draw)]
    return coalesce(left, species.age, until, draw)


def swapped(newick: str) -> str:
    return newick.translate(str.maketrans("bc", "cb"))


def genes(species: Species, count: int, flow: float, linked: int, draw: random.Random) -> str:
    """A share `flow` follow the tree with a beside c. A gene lasts `linked` windows on average."""
    lines: list[str] = []
    while len(lines) < count:
        if lines and draw.random() > 1 / linked:
            lines.append(lines[-1])
            continue
        gene = lineages(species, float("inf"), draw)[0] + ";\n"
        lines.append(swapped(gene) if draw.random() < flow else gene)
    return "".join(lines)


def score(trees: str, reference: str, folder: Path) -> dict[str, Any]:
    (folder / "genes").write_text(trees)
    (folder / "species").write_text(reference + ";")
    words = ("support", folder / "genes", "--tree", folder / "species", "--json", "-T", 1)
    found: dict[str, Any] = json.loads(output_of(BUILD / "treeatlas", *words))
    return found


def binomial_alone(branches: list[dict[str, Any]]) -> bool:
    p_values = sorted(branch["p_unequal"] for branch in branches)
    return any(p <= 0.05 * rank / len(p_values) for rank, p in enumerate(p_values, 1))


def trial(case: tuple[int, float, int], draw: random.Random, folder: Path) -> dict[str, int]:
    species = random_species(draw, 0.3)
    trees = genes(species, *case, draw)
    found = score(trees, species.newick(), folder)
    branches = found["branches"]
    wrong = score(trees, swapped(species.newick()), folder)["branches"]
    planted = next(branch for branch in wrong if set(branch["taxa"]) == {"a", "c"})
    return {
        "linked": found["linked"],
        "unequal rivals": any(branch["unequal"] for branch in branches),
        "by the binomial alone": binomial_alone(branches),
        "a covariate": bool(found["associations"]),
        "a true branch contradicted": any(b["standing"] == "contradicted" for b in branches),
        "wrong branch clear": planted["standing"] == "clear",
        "wrong branch contradicted": planted["standing"] == "contradicted",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    args = parser.parse_args()
    cases = [(30, 0.0, 1), (300, 0.0, 1), (3000, 0.0, 1), (2000, 0.0, 10), (1000, 0.0, 50)]
    cases += [(300, 0.1, 1), (300, 0.3, 1), (2000, 0.3, 10)]
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            draw = random.Random(str(case))
            sums: Counter[str] = Counter()
            for _ in range(args.trials):
                sums.update(trial(case, draw, Path(scratch)))
            rates = ", ".join(f"{name} {count / args.trials:.1%}" for name, count in sums.items())
            print("{} trees, gene flow {}, windows to a gene {}:".format(*case), rates, flush=True)


if __name__ == "__main__":
    main()
