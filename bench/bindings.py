"""Time the Python package against the C++ library and its peers: bindings.py FILE...

Run it in an environment that has the package, DendroPy, Biopython, msprime and rapidtrees.
Every side has one thread.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import dendropy
import msprime  # type: ignore[import-not-found, import-untyped, unused-ignore]
import rapidtrees
import treeatlas

TIMER = Path(__file__).resolve().parent.parent / "build" / "time-distances"
MOST_PAIRWISE_TREES = 100


def least_seconds(work: Callable[[], object]) -> float:
    """Repeats as build/time-distances does."""
    seconds: list[float] = []
    while sum(seconds) < (5 if len(seconds) < 3 else 0.5):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def dendropy_seconds(trees: Any) -> float:
    """Scaled up from the pairs of the first trees."""
    few = trees[:MOST_PAIRWISE_TREES]

    def work() -> None:
        for tree in few:
            tree.encode_bipartitions()
        for pair in combinations(few, 2):
            dendropy.calculate.treecompare.symmetric_difference(*pair, is_bipartitions_updated=True)

    return least_seconds(work) * len(trees) * (len(trees) - 1) / (len(few) * (len(few) - 1))


def compare(path: str) -> None:
    trees = treeatlas.read_trees(path)
    newick, foreign = list(trees), trees.to_dendropy()
    print(f"{Path(path).name}: {len(trees)} trees of {len(trees.taxa)} taxa; milliseconds")
    for metric in ("rf", "cid"):
        library = float(subprocess.check_output([TIMER, path, metric, "1"]).split()[0])
        times = {"C++": library}
        for name, form in (("Trees", trees), ("Newick", newick), ("DendroPy", foreign)):
            times[f"from {name}"] = least_seconds(
                partial(treeatlas.dist, form, metric=metric, threads=1)
            )
        if metric == "rf":
            times["rapidtrees, from Newick"] = least_seconds(partial(peer, trees.names, newick))
            times["DendroPy's own"] = dendropy_seconds(foreign)
        print(f"  {metric}:", "; ".join(f"{name} {1e3 * s:.4g}" for name, s in times.items()))


def show(title: str, works: dict[str, Callable[[], object]]) -> None:
    times = (f"{name} {1e3 * least_seconds(work):.4g}" for name, work in works.items())
    print(f"  {title}:", "; ".join(times))


def conversions(path: str) -> None:
    trees = treeatlas.read_trees(path)
    read = partial(treeatlas.read_trees, threads=1)
    forms = {"file": path, "DendroPy": trees.to_dendropy(), "Biopython": trees.to_biopython()}
    show("from", {name: partial(read, form) for name, form in forms.items()})
    show("to", {"Biopython": trees.to_biopython, "a pickle": partial(pickle.dumps, trees)})


def tree_sequence(samples: int, megabases: int) -> None:
    """Against tskit's own writer of Newick, which is in C, followed by our reader."""
    # One long simulation would take far more time than many short ones.
    first, *others = msprime.sim_ancestry(
        samples,
        ploidy=1,
        population_size=1e4,
        sequence_length=1e6,
        recombination_rate=1e-8,
        random_seed=1,
        num_replicates=megabases,
    )
    sequence = first.concatenate(*others)
    read = partial(treeatlas.read_trees, threads=1)
    print(f"a tree sequence: {sequence.num_trees} trees of {samples} samples; milliseconds")
    show(
        "from",
        {
            "its tables": partial(read, sequence),
            "its Newick": lambda: read([tree.as_newick() for tree in sequence.trees()]),
        },
    )


def peer(names: list[str], newick: list[str]) -> object:
    return rapidtrees.pairwise_rf_from_newick_iter(names, iter(newick), [{}], [0] * len(names))


if __name__ == "__main__":
    os.environ["RAYON_NUM_THREADS"] = "1"
    for argument in sys.argv[1:]:
        compare(argument)
        conversions(argument)
    tree_sequence(50, 130)
