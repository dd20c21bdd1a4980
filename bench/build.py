"""Time `build` beside SciPy's average linkage and ape's neighbour joining.

All have one thread. The peers go from a matrix in memory to a tree; our joining also reads a file.
The distances are the Jukes-Cantor ones of sequences that descend from one another at random.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from run import BUILD, least_seconds, output_of
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

APE = """
words <- commandArgs(trailingOnly = TRUE)
values <- readBin(words[1], "double", file.size(words[1]) / 8)
distances <- as.dist(matrix(values, sqrt(length(values))))
seconds <- system.time(tree <- ape::nj(distances))[["elapsed"]]
cat(seconds, sum(pmax(tree$edge.length, 0)), sum(ape::read.tree(words[2])$edge.length))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("taxa", type=int)
    parser.add_argument("--rscript", default="Rscript", help="one with ape")
    parser.add_argument("--no-joining", action="store_true", help="since ape takes minutes")
    args = parser.parse_args()
    draw = np.random.default_rng(1)
    states = np.zeros((args.taxa, 2000), int)
    for i in range(1, args.taxa):
        changes = (draw.random(2000) < 0.01) * draw.integers(1, 4, 2000)
        states[i] = (states[draw.integers(i)] + changes) % 4
    with tempfile.TemporaryDirectory() as folder:
        fasta, table, npy, raw, tree = (
            Path(folder) / name for name in ("a", "b", "c.npy", "d", "e")
        )
        letters = np.array(list("ACGT"))[states]
        fasta.write_text("".join(f">s{i}\n{''.join(row)}\n" for i, row in enumerate(letters)))
        program = [BUILD / "treeatlas", "build", "-T", 1]
        output_of(*program, fasta, "--distances", "-o", table)
        matrix = np.loadtxt(table, skiprows=1, usecols=range(1, args.taxa + 1))
        np.save(npy, matrix)
        matrix.tofile(raw)
        pairs, times = squareform(matrix), []
        for _ in range(3):
            start = time.perf_counter()
            linkage(pairs, "average")
            times.append(time.perf_counter() - start)
        ours = float(output_of(BUILD / "time-stats", npy, "upgma", 1, tree).split()[0])
        whole = least_seconds(*program, npy, "--method", "upgma", "-o", tree)
        print(
            f"UPGMA: {ours:.2f} s in memory, {whole:.2f} s from file to file; "
            f"SciPy: {min(times):.2f} s; ratio {min(times) / ours:.1f}",
            flush=True,
        )
        if args.no_joining:
            return
        ours = least_seconds(*program, npy, "-o", tree)
        seconds, length, our_length = map(
            float, output_of(args.rscript, "-e", APE.strip().replace("\n", ";"), raw, tree).split()
        )
        print(
            f"Neighbour joining: {ours:.2f} s, length {our_length}; "
            f"ape: {seconds:.1f} s, length {length}; ratio {seconds / ours:.0f}"
        )


if __name__ == "__main__":
    main()
