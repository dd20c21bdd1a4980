"""Check `support` against IQ-TREE's gene concordance and booster's transfer support, and time it.

Each side runs from file to file on one thread, and the least processor time of several runs is
taken. treeatlas works out every measure, and the peer only its own. Needs Debian's iqtree, or
booster (github.com/evolbioinfo/booster) on the path.
"""

import argparse
import csv
import gzip
import json
import re
import tempfile
from pathlib import Path
from typing import Any

from run import BUILD, output_of
from timing import is_installed, least_cpu_seconds, print_ratio

PROGRAM = BUILD / "treeatlas"
Split = frozenset[str]


def labels_of(newick: str) -> tuple[dict[Split, str], Split]:
    """The label of each clade of a tree without quotes or comments, and all its taxa."""
    clades: list[set[str]] = [set()]
    labels = {}
    for mark, text in re.findall(r"([(),])([^(),:;]*)", newick):
        if mark == ")":
            clade = clades.pop()
            labels[frozenset(clade)] = text
            clades[-1] |= clade
            continue
        if mark == "(":
            clades.append(set())
        if text.strip():
            clades[-1].add(text.strip())
    return labels, frozenset(clades[0])


def paired(trees: Path, reference: Path, newick: str) -> list[tuple[dict[str, Any], str]]:
    """Each of our branches, with its label in the peer's tree."""
    labels, everyone = labels_of(newick)
    found = json.loads(output_of(PROGRAM, "support", trees, "--tree", reference, "--json"))
    sides = [frozenset(branch["taxa"]) for branch in found["branches"]]
    return [
        (branch, labels.get(side) or labels[everyone - side])
        for branch, side in zip(found["branches"], sides, strict=True)
    ]


def unrooted(text: str) -> str:
    """IQ-TREE 2.0.7 stops on a rooted gene tree. This is for a root that has a leaf first."""
    return re.sub(r"(?m)^(\([^(),]+,)\((.*)\)[^(),]*\)[^()]*;$", drop_inner_brackets, text)


def drop_inner_brackets(match: re.Match[str]) -> str:
    depth = 0
    for mark in match[2]:
        depth += {"(": 1, ")": -1}.get(mark, 0)
        if depth < 0:
            return match[0]
    return f"{match[1]}{match[2]});"


def concordance(trees: Path, reference: Path, folder: Path) -> tuple[list[object], str]:
    command = ["iqtree2", "-t", reference, "--gcf", trees, "--prefix", folder / "iq", "-T", 1]
    command.append("-redo")
    output_of(*command)
    lines = (folder / "iq.cf.stat").read_text().splitlines()
    table = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    theirs = {row["ID"]: row for row in table}
    pairs = paired(trees, reference, (folder / "iq.cf.branch").read_text())
    equal = 0
    for branch, number in pairs:
        row = theirs[number]
        rivals = sorted((int(row["gDF1_N"]), int(row["gDF2_N"])), reverse=True)
        own = round((branch["concordance"] or 0) * branch["decisive"])
        mine = [branch["decisive"], own, *(len(rival["trees"]) for rival in branch["rivals"])]
        equal += mine == [int(row["gN"]), int(row["gCF_N"]), *rivals]
    return command, f"all four counts equal on {equal} of {len(pairs)} branches"


def transfer(trees: Path, reference: Path, folder: Path) -> tuple[list[object], str]:
    command = ["booster", "-i", reference, "-b", trees, "-o", folder / "tbe.nwk", "-@", 1, "-q"]
    output_of(*command)
    pairs = paired(trees, reference, (folder / "tbe.nwk").read_text())
    gap = max(abs(branch["transfer"] - float(label)) for branch, label in pairs)
    return command, f"within {gap:.1e} on {len(pairs)} branches"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["concordance", "transfer"])
    parser.add_argument("trees", type=Path, help="Newick, a tree to a line")
    parser.add_argument("--tree", type=Path, help="the reference; by default the first tree")
    parser.add_argument("--copies", type=int, default=1, help="of the trees")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    if not is_installed("iqtree2" if args.measure == "concordance" else "booster"):
        return
    data = args.trees.read_bytes()
    text = unrooted((gzip.decompress(data) if args.trees.suffix == ".gz" else data).decode())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        trees, reference = folder / "trees.nwk", folder / "reference.nwk"
        trees.write_text((text.strip() + "\n") * args.copies)
        reference.write_text(args.tree.read_text() if args.tree else text.splitlines()[0])
        check = concordance if args.measure == "concordance" else transfer
        peer, agreement = check(trees, reference, folder)
        ours = (PROGRAM, "support", trees, "--tree", reference, "-o", folder / "our.nwk", "-T", 1)
        mine, theirs = (least_cpu_seconds(args.repeats, *side) for side in (ours, peer))
    print_ratio(args.measure, mine, str(peer[0]), theirs, agreement)


if __name__ == "__main__":
    main()
