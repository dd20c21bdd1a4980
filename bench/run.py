"""Time treeatlas beside whichever peers are installed, and print Markdown tables.

Both sides get the same trees and the same number of threads, and must give the same sum of
distances. Libraries are timed from parsed trees to a matrix in memory, and programs from file to
file. Run `scripts/build all` first.
"""

import argparse
import array
import csv
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
ENCODE = (BUILD / "treeatlas", "ranked", "encode", "--burnin", "0%")


@dataclass(frozen=True)
class Contest:
    metric: str
    peer: str
    # A slow peer gets an even sample of so many trees, and is compared per pair.
    most_trees: int = 10**9
    # The peer defines the distance otherwise for trees whose root has a leaf for a child.
    keeps_root_edges: bool = False


CONTESTS = [
    Contest("cid", "TreeDist"),
    Contest("quartet", "Quartet", most_trees=100),
    Contest("rf", "rapidtrees"),
    Contest("pid", "TreeDist", most_trees=150),
    Contest("msid", "TreeDist", most_trees=150),
    Contest("irf", "TreeDist"),
    Contest("nye", "TreeDist", most_trees=200),
    Contest("ms", "TreeDist", most_trees=200),
    Contest("path", "TreeDist"),
    Contest("kc", "TreeDist"),
    Contest("sv", "TreeDist", most_trees=50),
    Contest("wrf", "rapidtrees", keeps_root_edges=True),
    Contest("kf", "rapidtrees", keeps_root_edges=True),
    Contest("bhv", "tree-distance", most_trees=30),
    Contest("ranked", "scipy"),
    Contest("genealogy", "scipy"),
]


@dataclass(frozen=True)
class Timing:
    seconds: float
    pairs: float
    total: float

    @property
    def microseconds_per_pair(self) -> float:
        return 1e6 * self.seconds / self.pairs


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def reported(*command: object) -> Timing:
    return Timing(*map(float, output_of(*command).split()))


def installed_peers(args: argparse.Namespace) -> dict[str, str]:
    ask = "import importlib.metadata as m, sys; print(sys.argv[1], m.version(sys.argv[1]))"
    versions: dict[str, str] = {}
    for command in (
        [args.rscript, BENCH / "peers.R", "versions"],
        [args.python, "-c", ask, "rapidtrees"],
        [args.python, "-c", ask, "tree-distance"],
        [args.python, "-c", ask, "scipy"],
    ):
        try:
            found = subprocess.run(command, check=False, capture_output=True, text=True).stdout
        except FileNotFoundError:
            continue
        versions |= {line.split()[0]: line.split()[1] for line in found.splitlines()}
    return versions


def least_seconds(*command: object) -> float:
    times: list[float] = []
    while len(times) < 3 or (sum(times) < 1 and len(times) < 30):
        start = time.perf_counter()
        output_of(*command)
        times.append(time.perf_counter() - start)
    return min(times)


def timed_file(command: list[object], output: Path, kind: str) -> Timing:
    """`kind` is the array type of the square matrix that `command` writes to `output`."""
    seconds = least_seconds(*command, output)
    data = output.read_bytes()
    values = array.array(kind, data[data.index(b"\n") + 1 :] if output.suffix == ".npy" else data)
    size = math.isqrt(len(values))
    return Timing(seconds, size * (size - 1) / 2, math.fsum(values) / 2)


def run_contest(contest: Contest, path: Path, args: argparse.Namespace) -> tuple[Timing, Timing]:
    metric = contest.metric
    program = [BUILD / "treeatlas", "dist", path, "-m", metric, "-T", args.threads, "-o"]
    if contest.peer == "scipy":
        ours = same_trees = timed_file(program, args.scratch / "ours.npy", "d")
        table = args.scratch / "matrices.tsv"
        output_of(*ENCODE, path, "--matrix", "-o", table)
        theirs = reported(args.python, BENCH / "scipy_pdist.py", metric, table)
    elif contest.peer == "rapidtrees":
        ours = same_trees = timed_file(program, args.scratch / "ours.npy", "d")
        script = [args.python, BENCH / "rapidtrees_file.py", metric, path]
        theirs = timed_file(script, args.scratch / "theirs", "I" if metric == "rf" else "d")
    else:
        words = [path, metric, args.threads]
        ours = reported(BUILD / "time-distances", *words)
        most_trees = min(contest.most_trees, args.most_trees)
        if contest.peer == "tree-distance":
            theirs = reported(args.python, BENCH / "tree_distance_pairs.py", path, most_trees)
        else:
            theirs = reported(args.rscript, BENCH / "peers.R", *words, most_trees)
        same_trees = ours
        if theirs.pairs != ours.pairs:
            same_trees = reported(BUILD / "time-distances", *words, most_trees)
    if not math.isclose(same_trees.total, theirs.total, rel_tol=1e-7):
        difference = f"{metric} on {path.name} sums to {same_trees.total}, not {theirs.total}"
        if not (contest.keeps_root_edges and summary(path)["rooted"]):
            sys.exit(difference)
        print(f"{difference}: the peer does not merge root edges at a leaf", file=sys.stderr)
    return ours, theirs


def summary(path: Path) -> dict[str, object]:
    found: dict[str, object] = json.loads(output_of(BUILD / "treeatlas", "check", path, "--json"))
    return found


def suits(metric: str, path: Path) -> bool:
    found = summary(path)
    if metric in ("ranked", "genealogy"):
        if found["rooted"] != found["trees"] or found["with_lengths"] != found["trees"]:
            return False
        table = csv.DictReader(output_of(*ENCODE, path).splitlines(), delimiter="\t")
        return all(row["sampling_times"] == "0" for row in table)
    need = "with_lengths" if metric in ("wrf", "kf", "bhv") else {"kc": "rooted"}.get(metric)
    return need is None or found[need] == found["trees"]


def print_contest(contest: Contest, version: str, args: argparse.Namespace) -> None:
    print(f"\n| `{contest.metric}`, µs a pair | treeatlas | {contest.peer} {version} | Ratio |")
    print("|---|--:|--:|--:|")
    ratios = []
    for path in args.files:
        if not suits(contest.metric, path):
            continue
        ours, theirs = (side.microseconds_per_pair for side in run_contest(contest, path, args))
        ratios.append(theirs / ours)
        print(f"| {path.name} | {ours:.3g} | {theirs:.4g} | {ratios[-1]:.1f} |", flush=True)
    if ratios:
        print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


def print_explore(args: argparse.Namespace) -> None:
    options = ["--burnin", "0%", "-T", args.threads, "--redo", "--prefix", args.scratch / "x"]
    ours = least_seconds(BUILD / "treeatlas", "explore", *args.explore, *options)
    files = ",".join(map(str, args.explore))
    theirs = reported(args.rscript, BENCH / "peers.R", files, "explore", args.threads).seconds
    print(f"\n`explore`: {ours:.2f} s; the R route: {theirs:.1f} s; ratio {theirs / ours:.0f}")


def print_mean(args: argparse.Namespace) -> None:
    model = ["--model", "kingman", "--leaves", args.mean, "-T", args.threads, "--json"]
    program = [BUILD / "treeatlas", "ranked", "mean", *model]
    ours, energy = least_seconds(*program), json.loads(output_of(*program))["energy"]
    theirs = reported(args.rscript, BENCH / "peers.R", args.mean, "mean", args.threads)
    print(
        f"\nKingman mean: energy {energy:.1f} in {ours:.2f} s; fmatrix: {theirs.total:.1f} in "
        f"{theirs.seconds:.1f} s; ratio {theirs.seconds / ours:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="sets of trees to time distances on")
    parser.add_argument("--explore", nargs="+", type=Path, help="files to time `explore` on")
    parser.add_argument("--mean", type=int, help="leaves of the Kingman mean to time")
    parser.add_argument("-m", "--metrics", help="only these, separated by commas")
    parser.add_argument("-T", "--threads", type=int, default=1)
    parser.add_argument("--most-trees", type=int, default=10**9, help="that an R peer is given")
    parser.add_argument("--rscript", default="Rscript", help="one with the R peers")
    parser.add_argument("--python", default=sys.executable, help="one with the Python peers")
    args = parser.parse_args()
    if not (args.files or args.explore or args.mean):
        parser.error("give some files of trees, --explore or --mean")
    os.environ["RAYON_NUM_THREADS"] = str(args.threads)

    versions = installed_peers(args)
    for peer in sorted({"fmatrix", *(contest.peer for contest in CONTESTS)} - set(versions)):
        print(f"{peer} is not installed, so it was not timed.")
    with tempfile.TemporaryDirectory() as scratch:
        args.scratch = Path(scratch)
        for contest in CONTESTS:
            wanted = not args.metrics or contest.metric in args.metrics.split(",")
            if args.files and wanted and contest.peer in versions:
                print_contest(contest, versions[contest.peer], args)
        if args.explore and "TreeDist" in versions:
            print_explore(args)
        if args.mean and "fmatrix" in versions:
            print_mean(args)


if __name__ == "__main__":
    main()
