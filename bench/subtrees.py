"""Time sampled four-leaf subtrees of small and large trees, from the file to Newick or a variance.

A ladder is the deepest shape, so it is the worst for any method that climbs the tree.
"""

import argparse
import random
import subprocess
import tempfile
import time
from pathlib import Path

from run import BUILD


def newick(leaves: int, *, ladder: bool) -> str:
    draw = random.Random(1)
    parts = [f"t{i}" for i in range(leaves)]
    while len(parts) > 1:
        two = [parts.pop(-1 if ladder else draw.randrange(len(parts))) for _ in range(2)]
        parts.append("(" + ",".join(f"{part}:{draw.random()}" for part in two) + ")")
    return parts[0] + ";\n"


def seconds(words: list[str]) -> float:
    start = time.perf_counter()
    command = [str(BUILD / "treeatlas"), "subtrees", *words]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more trees, one to a file")
    parser.add_argument("-n", default="1000000")
    args = parser.parse_args()
    print("| Tree | `cut`, seconds | Ratio to the first | `mean`, seconds |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        files = []
        for leaves, shape in ((50, "random"), (806, "random"), (806, "ladder")):
            files.append(Path(scratch, f"{leaves} leaves, {shape}"))
            files[-1].write_text(newick(leaves, ladder=shape == "ladder"))
        times = []
        for file in files + args.files:
            words = [str(file), "-k", "4", "-n", args.n, "-T", "1"]
            times.append(min(seconds(["cut", *words]) for _ in range(2)))
            mean = seconds(["mean", *words])
            print(f"| {file.name} | {times[-1]:.2f} | {times[-1] / times[0]:.2f} | {mean:.2f} |")


if __name__ == "__main__":
    main()
