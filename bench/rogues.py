"""Time `rogues --score rbic` beside RogueNaRok, from file to result on one thread.

Needs Debian's roguenarok. Each file is of unrooted bootstrap trees, one to a line.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from random import Random

from sequences import Node, Setting, lineages, species_tree
from timing import cpu_run, is_installed

PROGRAM = Path(os.environ.get("TREEATLAS", Path(__file__).resolve().parents[1] / "build/treeatlas"))


def unrooted(tree: Node) -> str:
    def text(node: Node) -> str:
        return node.name or f"({','.join(map(text, node.children))})"

    other, opened = sorted(tree.children, key=lambda child: len(child.children))
    return text(Node(children=[other, *opened.children])) + ";\n"


def simulated(taxa: int, trees: int, folder: Path) -> Path:
    """Trees that vary about as much as bootstraps do."""
    random = Random(1)
    species = species_tree(Setting(taxa, trees, 2), random)
    path = folder / f"{trees}x{taxa}.bs"
    genes = (lineages(species, float("inf"), 0, random)[0] for _ in range(trees))
    path.write_text("".join(map(unrooted, genes)))
    return path


def compare(path: Path, repeats: int, folder: Path) -> None:
    ours = [str(PROGRAM), "rogues", str(path), "--find", "taxa", "--score", "rbic", "-T", "1"]
    mine, theirs = [], []
    for repeat in range(repeats):
        name = f"{path.name}{repeat}"
        peer = ["roguenarok-single", "-i", str(path.resolve()), "-n", name, "-w", str(folder)]
        theirs.append(cpu_run(*peer)[0])
        mine.append(cpu_run(*ours)[0])
    dropped = (folder / f"RogueNaRok_droppedRogues.{path.name}0").read_text()
    their_score = float(re.split(r"\s+", dropped.strip())[-1])
    found = json.loads(subprocess.run([*ours, "--json"], check=True, capture_output=True).stdout)
    print(
        f"| {path.name} | {min(theirs):.3f} | {their_score:.6f} | {min(mine):.3f} "
        f"| {found['after']:.6f} | {min(theirs) / min(mine):.1f}x |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument(
        "--simulate", nargs=2, type=int, action="append", default=[], metavar=("TAXA", "TREES")
    )
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    if not is_installed("roguenarok-single"):
        return
    print("| Trees | RogueNaRok | Its score | treeatlas | Its score | Ratio |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        made = [simulated(taxa, trees, folder) for taxa, trees in args.simulate]
        for path in args.files + made:
            compare(path, args.repeats, folder)


if __name__ == "__main__":
    main()
