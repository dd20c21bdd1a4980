"""Time SciPy's pdist on ready-made matrices: scipy_pdist.py METRIC TABLE.

TABLE is what `treeatlas ranked encode --matrix` writes for isochronous trees. It has one thread.
Prints the least seconds of three repeats, the number of pairs and the sum of the distances.
"""

import csv
import sys
import time
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist


def main() -> None:
    metric, path = sys.argv[1], Path(sys.argv[2])
    csv.field_size_limit(sys.maxsize)
    vectors = []
    with path.open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            vector = np.array(row["f_matrix"].replace(";", ",").split(","), dtype=float)
            if metric == "genealogy":
                times = np.array([*row["times"].split(","), 0], dtype=float)
                i, j = np.tril_indices(len(times) - 1)
                vector *= times[j] - times[i + 1]
            vectors.append(vector)
    matrix = np.array(vectors)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        values = pdist(matrix)
        seconds.append(time.perf_counter() - start)
    print(min(seconds), len(values), values.sum())


if __name__ == "__main__":
    main()
