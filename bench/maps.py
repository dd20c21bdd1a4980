"""Time clustering, maps, their quality and PERMANOVA beside the peers, on a set of trees.

Each side goes from a matrix in memory to its result. Both results are then scored here, in one way.
It needs SciPy and threadpoolctl, and times whichever of the other peers are installed. The score of
a clustering is its cost, and that of a hierarchy is the height at which it has five clusters.
That of `permanova-G`, on G groups with 999 permutations, is its F.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from maps_peers import PYTHON_PEERS, peer_job
from run import BENCH, BUILD, output_of
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import cdist, pdist, squareform
from threadpoolctl import threadpool_limits
from timing import time_call, time_library

Array = Any
Scored = tuple[float, float]
CONTESTS = {
    "kmedoids": ["kmedoids"],
    "kmeans": ["scikit-learn"],
    "spectral": ["scikit-learn"],
    "minimax": ["protoclust"],
    **{linkage: ["SciPy", "fastcluster"] for linkage in ("average", "complete", "single", "ward")},
    "pcoa": ["SciPy", "scikit-bio"],
    **{f"permanova-{groups}": ["scikit-bio"] for groups in (2, 5, 20)},
    "cailliez": ["cmdscale-add"],
    "laplacian": ["scikit-learn"],
    "diffusion": ["SciPy"],
    "quality": ["MappingQuality"],
    "sammon": ["sammon"],
    "kruskal": ["isoMDS"],
    "tsne": ["Rtsne", "openTSNE"],
}


def variance(_: Array, places: Array) -> float:
    return float((places**2).sum())


def sammon_stress(matrix: Array, places: Array) -> float:
    pairs = squareform(matrix)
    return float(((pairs - pdist(places)) ** 2 / pairs).sum() / pairs.sum())


def kruskal_stress(matrix: Array, places: Array) -> float:
    mapped = pdist(places)[np.argsort(squareform(matrix))]
    return float(np.linalg.norm(mapped - isotonic_regression(mapped).x) / np.linalg.norm(mapped))


def trustworthiness(matrix: Array, places: Array, k: int = 10) -> float:
    size, excess = len(matrix), 0
    for i, row in enumerate(matrix):
        near = np.argpartition(cdist(places[i : i + 1], places)[0], k)[: k + 1]
        excess += np.maximum((row < row[near, None]).sum(axis=1) - k, 0).sum()
    return float(1 - 2 * excess / (size * k * (2 * size - 3 * k - 1)))


SCORES: dict[str, Callable[[Array, Array], float]] = {
    "pcoa": variance,
    "sammon": sammon_stress,
    "kruskal": kruskal_stress,
    "cailliez": variance,
    "laplacian": trustworthiness,
    "diffusion": trustworthiness,
    "tsne": trustworthiness,
}


def run_python_peer(task: str, peer: str, matrix: Array, threads: int, output: Path) -> Scored:
    seconds, result = time_call(peer_job(task, peer, matrix, threads))
    if task not in SCORES:
        return seconds, result
    np.asarray(result).T.tofile(output)
    return seconds, 0


def contest(task: str, path: Path, args: argparse.Namespace) -> None:
    matrix, output = np.load(path), path.with_name("places")

    def scored(seconds: float, value: float) -> Scored:
        if task not in SCORES:
            return seconds, value
        return seconds, SCORES[task](matrix, np.fromfile(output).reshape(2, -1).T)

    def our(job: str) -> Scored:
        return time_library(path, job, output, args.threads)

    seconds, score = scored(*our(task))
    for peer in CONTESTS[task]:
        row = f"| {task} | {len(matrix)} | {seconds:.3g} | {score:.6g} | {peer} |"
        try:
            if peer in PYTHON_PEERS:
                theirs = scored(*run_python_peer(task, peer, matrix, args.threads, output))
            else:
                our("pcoa")
                command = [args.rscript, BENCH / "maps.R", path, peer, str(args.threads), output]
                text = subprocess.check_output(command, text=True, timeout=args.patience)
                theirs = scored(*map(float, text.split()))
            print(
                row, f"{theirs[0]:.3g} | {theirs[1]:.6g} | {theirs[0] / seconds:.1f} |", flush=True
            )
        except subprocess.TimeoutExpired:
            print(row, f"stopped at {args.patience} | | |", flush=True)
        except (ImportError, FileNotFoundError, subprocess.CalledProcessError):
            print(row, "not installed, or failed | | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="sets of trees, no two of them equal")
    parser.add_argument("--tasks", default=",".join(CONTESTS), help="separated by commas")
    parser.add_argument("-T", "--threads", type=int, default=1)
    parser.add_argument("--patience", type=int, default=3600, help="seconds that R is given")
    parser.add_argument("--rscript", default="Rscript", help="one with the R peers")
    args = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(args.threads)
    threadpool_limits(args.threads)
    print("| Task | Trees | Seconds | Score | Peer | Seconds | Score | Ratio |")
    print("|---|--:|--:|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for trees in args.files:
            path = Path(scratch) / "distances.npy"
            output_of(BUILD / "treeatlas", "dist", trees, "-o", path)
            for task in args.tasks.split(","):
                contest(task, path, args)


if __name__ == "__main__":
    main()
