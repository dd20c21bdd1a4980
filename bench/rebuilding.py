"""Time simulating, rebuilding and comparing 20-leaf genealogies, on one thread, beside R.

Our time is the whole command's, and R's is its loop's. Each is the best of three.
"""

import argparse
import json
import time

from run import BENCH, BUILD, output_of

LEAVES, MU = "20", "10"
OUR_TREES, R_TREES = 200_000, 2000


def ours() -> tuple[float, float]:
    """Seconds a tree, and the mean symmetric difference."""
    words = f"reliability --mu {MU} --leaves {LEAVES} --replicates {OUR_TREES} -T 1 --json"
    start = time.perf_counter()
    result = json.loads(output_of(BUILD / "treeatlas", *words.split()))
    return (time.perf_counter() - start) / OUR_TREES, result["expected_symmetric_difference"]


def in_r(rscript: str, loop: str) -> tuple[float, float]:
    words = [rscript, str(BENCH / "rebuilding.R"), loop, LEAVES, MU, str(R_TREES)]
    seconds, difference = map(float, output_of(*words).split())
    return seconds / R_TREES, difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="one with ape and phangorn")
    rscript = parser.parse_args().rscript
    found = {
        "treeatlas": min(ours() for _ in range(3)),
        "ape and phangorn": min(in_r(rscript, "packages") for _ in range(3)),
        "base R": min(in_r(rscript, "base") for _ in range(3)),
    }
    print("loop\tmicroseconds a tree\tratio\tsymmetric difference")
    for name, (seconds, difference) in found.items():
        ratio = seconds / found["treeatlas"][0]
        print(f"{name}\t{seconds * 1e6:.1f}\t{ratio:.0f}\t{difference:.2f}")


if __name__ == "__main__":
    main()
