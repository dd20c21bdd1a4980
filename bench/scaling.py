"""Time `dist` from file to file on one thread, on several, and on as many MPI ranks of one thread.

The three run in turn, several times, and must write the same bytes. Run `scripts/test-mpi` first,
which builds treeatlas-mpi, and keep the machine otherwise idle.
"""

import argparse
import filecmp
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import BUILD

PROGRAM = str(BUILD / "treeatlas")
# The metric, the format, and the number and leaves of the simulated trees.
CASES = [
    ("cid", "npy", 1500, 50),
    ("quartet", "npy", 2000, 60),
    ("bhv", "npy", 1200, 50),
    ("rf", "square", 12000, 50),
    ("rf", "npy", 12000, 50),
]


def seconds(command: list[str], output: Path) -> float:
    # Freeing an old file's blocks is no part of the work.
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    subprocess.run([*command, "-o", str(output)], check=True, stdin=subprocess.DEVNULL)
    return time.perf_counter() - start


def contest(words: list[str], args: argparse.Namespace, folder: Path) -> str:
    commands = [[PROGRAM, *words, "-T", "1"], [PROGRAM, *words, "-T", str(args.n)]]
    if shutil.which(args.mpirun) and (BUILD / "treeatlas-mpi").exists():
        commands.append([args.mpirun, "-n", str(args.n), *commands[0]])
    outputs = [folder / f"matrix{i}" for i in range(len(commands))]
    rounds = [list(map(seconds, commands, outputs)) for _ in range(args.repeats)]
    if not all(filecmp.cmp(outputs[0], other, shallow=False) for other in outputs[1:]):
        sys.exit(f"the outputs differ: {' '.join(words)}")
    one, *others = map(min, zip(*rounds, strict=True))
    cells = [f"{one:.2f}", *(f"{taken:.2f} ({one / taken:.2f}x)" for taken in others), "no MPI"]
    return " | ".join(cells[:3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="trees to use in place of simulated ones")
    parser.add_argument("-n", type=int, default=2, help="threads, and ranks")
    parser.add_argument("-m", "--metrics", help="only these, between commas")
    parser.add_argument("--memory", help="for dist, to time it from disk")
    parser.add_argument("--mpirun", default="mpirun")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    print(f"| Metric | Format | Trees | 1 thread, seconds | {args.n} threads | {args.n} ranks |")
    print("|---|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for metric, form, count, leaves in CASES:
            if args.metrics and metric not in args.metrics.split(","):
                continue
            files, title = args.files, ", ".join(Path(file).name for file in args.files)
            if not files:
                files, title = [f"{scratch}/trees.nwk"], f"{count} of {leaves} leaves"
                model = ["coalescent", "--leaves", str(leaves), "-n", str(count)]
                subprocess.run([PROGRAM, "simulate", *model, "-o", *files], check=True)
            words = ["dist", *files, "-m", metric, "--format", form]
            words += ["--memory", args.memory] if args.memory else []
            times = contest(words, args, Path(scratch))
            print(f"| `{metric}` | {form} | {title} | {times} |", flush=True)


if __name__ == "__main__":
    main()
