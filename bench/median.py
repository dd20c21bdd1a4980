"""Time the quartet median beside ASTRAL, from file to file on one thread, and compare the scores.

With --simulate TAXA,GENES it also makes gene trees under the multispecies coalescent. A peer is run
only if its option is given: --astral3 astral.5.7.8.jar, or --astral4 with ASTER's program.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
from pathlib import Path

from coalescent import coalesce
from run import BUILD
from timing import cpu_run

# A node of the species tree: its age in coalescent units, and its children or its name.
Species = tuple[float, "list[Species] | str"]


def species_tree(taxa: int, mean_branch: float, draw: random.Random) -> Species:
    """A Yule tree."""
    parts: list[Species] = [(0, f"t{i}") for i in range(taxa)]
    age = 0.0
    while len(parts) > 1:
        age += draw.expovariate(len(parts) / (2 * mean_branch))
        parts.append((age, [parts.pop(draw.randrange(len(parts))) for _ in range(2)]))
    return parts[0]


def lineages(node: Species, until: float, missing: float, draw: random.Random) -> list[str]:
    """The subtrees of a gene that have not coalesced at the top of this node's branch."""
    age, below = node
    if isinstance(below, str):
        return [] if draw.random() < missing else [below]
    parts = [part for child in below for part in lineages(child, age, missing, draw)]
    return coalesce(parts, age, until, draw)


def simulated(taxa: int, genes: int, mean_branch: float, missing: float) -> str:
    draw = random.Random(1)
    species = species_tree(taxa, mean_branch, draw)
    return "".join(lineages(species, float("inf"), missing, draw)[0] + ";\n" for _ in range(genes))


def row(file: Path, peers: dict[str, list[str]]) -> str:
    words = ["summarize", str(file), "--method", "quartet", "--json", "-T", "1"]
    ours, done = cpu_run(BUILD / "treeatlas", *words)
    score = json.loads(done.stdout)["quartet_score"]
    cells = [file.name, f"{score:,.0f}", f"{ours:.2f}"]
    for command in peers.values():
        seconds, done = cpu_run(*command, "-i", file, "-o", f"{file}.out")
        theirs = re.findall(r"^(?:Final quartet score is|Score): (\d+)", done.stderr, re.MULTILINE)
        cells.append(f"{seconds:.1f} ({seconds / ours:.0f}x), {int(theirs[-1]) - score:+,.0f}")
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="gene trees in Newick, gzipped or not")
    parser.add_argument("--astral3", type=Path)
    parser.add_argument("--astral4", type=Path)
    parser.add_argument("--simulate", action="append", default=[], metavar="TAXA,GENES")
    parser.add_argument("--mean-branch", type=float, default=1, help="in coalescent units")
    parser.add_argument("--missing", type=float, default=0.1, help="the chance that a tip is lost")
    args = parser.parse_args()
    # Neither peer is asked for branch supports.
    peers = {}
    if args.astral3:
        peers["ASTRAL-III"] = ["java", "-jar", str(args.astral3), "-t", "0"]
    if args.astral4:
        peers["ASTRAL-IV"] = [str(args.astral4), "-t", "1", "-u", "0"]
    columns = [
        "Genes",
        "Score",
        "Seconds",
        *(f"{name}: seconds, score less ours" for name in peers),
    ]
    print("| " + " | ".join(columns) + " |\n|---" + "|--:" * (len(columns) - 1) + "|")
    texts = {}
    for file in args.files:
        data = file.read_bytes()
        texts[file.stem] = (gzip.decompress(data) if file.suffix == ".gz" else data).decode()
    for size in args.simulate:
        taxa, genes = map(int, size.split(","))
        texts[f"{genes} of {taxa} taxa"] = simulated(taxa, genes, args.mean_branch, args.missing)
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in texts.items():
            Path(scratch, name).write_text(text)
            print(row(Path(scratch, name), peers), flush=True)


if __name__ == "__main__":
    main()
