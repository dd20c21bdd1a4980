"""Time neighbour joining beside CCPhylo and anjl, and UPGMA beside fastcluster.

All have one thread. CCPhylo is timed from a square PHYLIP file with six decimals to a tree's file,
and the libraries from a matrix in memory. The distances are the Jukes-Cantor ones of sequences that
descend from one another at random.
"""

import argparse
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from run import BUILD, output_of
from timing import is_installed, least_cpu_seconds, print_ratio, time_call, time_library

Array = Any
PROGRAM = (BUILD / "treeatlas", "build", "-T", 1)


def simulated_distances(taxa: int, folder: Path) -> Array:
    draw = np.random.default_rng(1)
    states = np.zeros((taxa, 2000), int)
    for i in range(1, taxa):
        changes = (draw.random(2000) < 0.01) * draw.integers(1, 4, 2000)
        states[i] = (states[draw.integers(i)] + changes) % 4
    fasta, table = folder / "sequences.fa", folder / "distances.tsv"
    letters = np.array(list("ACGT"))[states]
    fasta.write_text("".join(f">s{i}\n{''.join(row)}\n" for i, row in enumerate(letters)))
    output_of(*PROGRAM, fasta, "--distances", "-o", table)
    return np.loadtxt(table, skiprows=1, usecols=range(1, taxa + 1))


def condensed(matrix: Array) -> Array:
    return np.concatenate([row[i + 1 :] for i, row in enumerate(matrix)])


def length_of(tree: Path) -> float:
    return sum(max(float(length), 0) for length in re.findall(r":([^,);]+)", tree.read_text()))


def against_ccphylo(matrix: Array, folder: Path) -> None:
    if not is_installed("ccphylo"):
        return
    phylip, mine, theirs = folder / "square.phy", folder / "ours.nwk", folder / "theirs.nwk"
    layout = "s%d" + "\t%.6f" * len(matrix) + "\n"
    with phylip.open("w") as file:
        file.write(f"{len(matrix)}\n")
        file.writelines(layout % (i, *row.tolist()) for i, row in enumerate(matrix))
    ours = least_cpu_seconds(3, *PROGRAM, phylip, "-o", mine)
    peer = least_cpu_seconds(3, "ccphylo", "tree", "-i", phylip, "-o", theirs)
    lengths = f"lengths {length_of(mine):.4f} and {length_of(theirs):.4f}"
    print_ratio("Neighbour joining, file to file", ours, "CCPhylo", peer, lengths)


def against_anjl(matrix: Array, folder: Path) -> None:
    from anjl import dynamic_nj

    # It is handed the form that it works in, and compiled before it is timed.
    pairs = condensed(matrix).astype(np.float32)
    dynamic_nj(pairs[:45], parallel=False)
    theirs, joins = time_call(lambda: dynamic_nj(pairs, parallel=False))
    ours, length = time_library(folder / "matrix.npy", "nj", folder / "unused")
    lengths = f"lengths {length:.4f} and {joins[:, 2:4].sum():.4f}"
    print_ratio("Neighbour joining, in memory", ours, "anjl", theirs, lengths)


def against_fastcluster(matrix: Array, folder: Path) -> None:
    from fastcluster import linkage

    pairs = condensed(matrix)
    theirs, _ = time_call(lambda: linkage(pairs, "average"))
    ours, _ = time_library(folder / "matrix.npy", "upgma", folder / "unused")
    print_ratio("UPGMA, in memory", ours, "fastcluster", theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("taxa", type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        matrix = simulated_distances(args.taxa, folder)
        np.save(folder / "matrix.npy", matrix)
        for contest in (against_ccphylo, against_anjl, against_fastcluster):
            try:
                contest(matrix, folder)
            except ModuleNotFoundError as missing:
                print(f"{missing.name} is not installed, so it was not timed.")


if __name__ == "__main__":
    main()
