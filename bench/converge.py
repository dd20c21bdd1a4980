"""Time `converge`, and measure its memory, on two simulated runs of each length.

A chain keeps one tree shape, and in each step exchanges some pairs of neighbouring leaves or puts
them back, so its trees are autocorrelated and nearly all distinct.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from run import BUILD


def shape(leaves: int, draw: random.Random) -> str:
    if leaves == 1:
        return "t%d:0.1"
    left = draw.randrange(1, leaves)
    return f"({shape(left, draw)},{shape(leaves - left, draw)}):0.1"


def write_run(path: Path, trees: int, leaves: int, seed: int) -> None:
    newick, draw = shape(leaves, random.Random(0)), random.Random(seed)
    order = list(range(leaves))
    with path.open("w") as file:
        file.write("#NEXUS\nbegin trees;\n")
        for state in range(trees):
            for _ in range(5):
                i = 2 * draw.randrange(leaves // 2)
                order[i], order[i + 1] = (i + 1, i) if draw.random() < 0.3 else (i, i + 1)
            file.write(f"tree gen.{state} = [&U] {newick % tuple(order)};\n")
        file.write("end;\n")


def write_log(path: Path, rows: int, parameters: int, seed: int) -> None:
    """Each column is another stretch of one autocorrelated chain, with BEAST's many digits."""
    draw, value = random.Random(seed), 0.0
    chain = [str(value := 0.9 * value + draw.gauss(0, 1)) for _ in range(2 * rows)]
    starts = [draw.randrange(rows) for _ in range(parameters)]
    with path.open("w") as file:
        print("Gen", *(f"p{i}" for i in range(parameters)), sep="\t", file=file)
        for row in range(rows):
            file.write("\t".join([str(row), *(chain[start + row] for start in starts)]) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", nargs="+", type=int, help="in each run")
    parser.add_argument("--leaves", type=int, default=100)
    parser.add_argument("--parameters", type=int, default=0, help="in a log beside each run")
    parser.add_argument("--rows", type=int, default=0, help="of each log; by default one a tree")
    parser.add_argument("-T", "--threads", default="2")
    args = parser.parse_args()
    print("| Trees in each run | Seconds | Peak MB |\n|--:|--:|--:|")
    for trees in args.trees:
        with tempfile.TemporaryDirectory() as scratch:
            runs = [f"{scratch}/run{seed}.t" for seed in (1, 2)]
            for seed, run in enumerate(runs, 1):
                write_run(Path(run), trees, args.leaves, seed)
                if args.parameters:
                    log = Path(run).with_suffix(".p")
                    write_log(log, args.rows or trees, args.parameters, seed)
            command = [str(BUILD / "treeatlas"), "converge", *runs, "-T", args.threads]
            start = time.perf_counter()
            child = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status != 0:
                raise SystemExit("converge failed")
            print(f"| {trees} | {time.perf_counter() - start:.1f} | {usage.ru_maxrss // 1024} |")


if __name__ == "__main__":
    main()
