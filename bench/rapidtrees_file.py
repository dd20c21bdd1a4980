"""File to file with rapidtrees: rapidtrees_file.py METRIC TREES OUTPUT.

The package takes Newick strings, so this does the least that it can around it: it cuts the file
into trees, and writes the matrix in binary without importing NumPy.
"""

import array
import re
import sys

import rapidtrees


def main() -> None:
    metric, source, output = sys.argv[1:]
    with open(source, encoding="utf-8") as file:
        lines = file.read().splitlines()
    newicks = [line[line.index("(") :] for line in lines if line.endswith(";") and "(" in line]
    entries = (re.fullmatch(r"\s*(\d+)\s+'?([^\s,;']+)'?[,;]?", line) for line in lines)
    translation = {entry[1]: entry[2] for entry in entries if entry}
    names = [str(i) for i in range(len(newicks))]
    pairwise = getattr(rapidtrees, f"pairwise_{metric}_from_newick_iter")
    _, matrix = pairwise(names, iter(newicks), [translation], [0] * len(newicks))
    with open(output, "wb") as out:
        out.write(matrix if isinstance(matrix, bytes) else array.array("d", matrix))


if __name__ == "__main__":
    main()
