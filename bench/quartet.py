"""Time the quartet distance of one pair of large trees beside tqDist, on one thread.

Needs `pip install tqdist`. Both sides start from Newick text; ours also starts a process and reads
a file. tqDist gives the share of quartets that differ, which is checked against ours.
"""

import argparse
import math
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import tqdist

PROGRAM = Path(os.environ.get("TREEATLAS", Path(__file__).resolve().parents[1] / "build/treeatlas"))


def random_tree(names: list[str], random: Random) -> str:
    parts = list(names)
    while len(parts) > 1:
        for last in (-1, -2):
            chosen = random.randrange(len(parts) + last + 1)
            parts[chosen], parts[last] = parts[last], parts[chosen]
        parts.append(f"({parts.pop()},{parts.pop()})")
    return parts[0] + ";"


def ladder(names: list[str], random: Random) -> str:
    first, *others = random.sample(names, len(names))
    return "(" * len(others) + first + "".join(f",{name})" for name in others) + ";"


def ours(path: Path) -> tuple[float, float]:
    """The CPU seconds and the share of quartets."""
    command = [str(PROGRAM), "dist", str(path), "-m", "quartet", "--normalize", "-T", "1"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*command, "--format", "long"], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, float(done.stdout.split()[-1])


def theirs(trees: list[str]) -> tuple[float, float]:
    start = time.process_time()
    share = tqdist.quartet_distance(*trees)
    return time.process_time() - start, share


def compare(shape: Callable[[list[str], Random], str], leaves: int, repeats: int) -> None:
    random = Random(leaves)
    trees = [shape([f"t{i}" for i in range(leaves)], random) for _ in range(2)]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "pair.nwk"
        path.write_text("\n".join(trees) + "\n")
        mine, my_share = min(ours(path) for _ in range(repeats))
    peer, peer_share = min(theirs(trees) for _ in range(repeats))
    agree = "yes" if math.isclose(my_share, peer_share, rel_tol=1e-8) else f"no: {peer_share}"
    print(
        f"| {shape.__name__} | {leaves} | {peer:.3f} | {mine:.3f} | {peer / mine:.1f}x | {agree} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", nargs="*", type=int, default=[5000, 20000, 60000])
    parser.add_argument("--ladders", nargs="*", type=int, default=[5000])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    print("| Shape | Leaves | tqDist | treeatlas | Ratio | Same distance |")
    for shape, sizes in ((random_tree, args.random), (ladder, args.ladders)):
        for leaves in sizes:
            compare(shape, leaves, args.repeats)


if __name__ == "__main__":
    main()
