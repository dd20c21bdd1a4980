"""Time whole commands beside the packages that users glue together for the same answer.

Both sides have one thread and go from files of trees to the answer, of which they print one number.
A peer's time leaves out starting its interpreter and loading it, and ours includes all else that
the command reports. The distance is `rf`, for which the peers are fastest.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from converge import write_run
from run import BENCH, BUILD, output_of
from subtrees import newick

RUNS = ("a.nwk", "b.nwk")


def report() -> Any:
    return json.loads(Path("treeatlas.json").read_text())


def medoid_cost(text: str) -> float:
    summary = json.loads(text)
    return float(summary["variance"] * summary["trees"])


def largest_difference(text: str) -> float:
    rows = csv.DictReader(text.splitlines(), delimiter="\t")
    return max(float(row["difference"]) for row in rows)


@dataclass(frozen=True)
class Contest:
    words: str
    peer: str
    number: Callable[[str], float]
    files: tuple[str, ...] = RUNS


CONTESTS = {
    "converge": Contest(
        "converge --redo", "treess, TreeDist", lambda _: report()["runs"][0]["frechet_ess"]
    ),
    "compare": Contest(
        "compare -m rf --redo --exact",
        "rapidtrees, scikit-bio",
        lambda _: report()["tests"]["permanova"]["statistic"],
    ),
    "classify": Contest(
        "classify -m rf --json",
        "rapidtrees, scikit-learn",
        lambda text: json.loads(text)["accuracy"],
    ),
    "clades": Contest("clades", "ape", largest_difference),
    "consensus": Contest("summarize --pooled", "TreeTools", lambda text: text.count("(") - 1),
    "medoid": Contest("summarize --method medoid -m rf --json", "TreeDist", medoid_cost),
    "subtrees": Contest(
        "subtrees cut -k 4 -n 2000", "ape", lambda text: text.count(";"), ("large.nwk",)
    ),
    "simulate": Contest(
        "simulate coalescent --leaves 100 -n 2000", "ape", lambda text: text.count(";"), ()
    ),
}


def python_peer(task: str) -> tuple[float, float]:
    import numpy as np
    import rapidtrees
    from skbio.stats.distance import DistanceMatrix, permanova
    from sklearn.neighbors import KNeighborsClassifier

    start = time.perf_counter()
    runs = [Path(run).read_text().splitlines() for run in RUNS]
    trees = [tree for run in runs for tree in run]
    groups = np.repeat(range(len(runs)), [len(run) for run in runs])
    names = [str(i) for i in range(len(trees))]
    _, cells = rapidtrees.pairwise_rf_from_newick_iter(names, iter(trees), [{}], [0] * len(trees))
    matrix = np.frombuffer(cells, np.uint32).reshape(len(trees), -1).astype(float)
    if task == "compare":
        number = permanova(DistanceMatrix(matrix, validate=False), groups)["test statistic"]
    else:
        number = KNeighborsClassifier(metric="precomputed").fit(matrix, groups).score(None, groups)
    return time.perf_counter() - start, number


def ours(contest: Contest) -> tuple[float, float]:
    command = [str(BUILD / "treeatlas"), *contest.words.split(), *contest.files, "-T", "1"]
    start = time.perf_counter()
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, contest.number(text)


def theirs(task: str, rscript: str) -> tuple[float, float]:
    if task in ("compare", "classify"):
        return python_peer(task)
    seconds, number = output_of(rscript, BENCH / "workflows.R", task, *CONTESTS[task].files).split()
    return float(seconds), float(number)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=int, help="in each of two simulated runs")
    parser.add_argument("--leaves", type=int, default=100)
    parser.add_argument("--tasks", default=",".join(CONTESTS), help="separated by commas")
    parser.add_argument("--rscript", default="Rscript", help="one with the R peers")
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    print("| Task | Seconds | Number | Peer | Seconds | Number | Ratio |")
    print("|---|--:|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for seed, run in enumerate(RUNS):
            write_run(Path("trace"), args.trees, args.leaves, seed + 1)
            output_of(BUILD / "treeatlas", "extract", "trace", "--burnin", "0%", "-o", run)
        Path("large.nwk").write_text(newick(1000, ladder=False))
        for task in args.tasks.split(","):
            seconds, number = min(ours(CONTESTS[task]) for _ in range(3))
            row = f"| {task} | {seconds:.3g} | {number:.6g} | {CONTESTS[task].peer} |"
            try:
                peer = min(theirs(task, args.rscript) for _ in range(2))
                print(row, f"{peer[0]:.3g} | {peer[1]:.6g} | {peer[0] / seconds:.1f} |", flush=True)
            except (ImportError, FileNotFoundError, subprocess.CalledProcessError):
                print(row, "not installed, or failed | | |", flush=True)


if __name__ == "__main__":
    main()
