"""Time the tree-distance package on parsed trees: tree_distance_pairs.py TREES MOST_TREES.

It has one thread. Prints the seconds, the number of pairs and the sum of the BHV distances.
"""

import itertools
import math
import sys
import time
from pathlib import Path

import dendropy
import tree_distance


def main() -> None:
    path, most_trees = Path(sys.argv[1]), int(sys.argv[2])
    schema = "nexus" if path.read_bytes().upper().startswith(b"#NEXUS") else "newick"
    trees = dendropy.TreeList.get(path=path, schema=schema, rooting="force-unrooted")
    parsed = []
    for tree in trees[:: math.ceil(len(trees) / most_trees)]:
        tree.collapse_basal_bifurcation()
        newick = tree.as_string("newick", suppress_rooting=True, suppress_annotations=True)
        parsed.append(tree_distance.PhyloTree(newick.strip().encode(), False))
    start = time.perf_counter()
    values = [
        tree_distance.getGeodesicDistance(a, b, False) for a, b in itertools.combinations(parsed, 2)
    ]
    print(time.perf_counter() - start, len(values), math.fsum(values))


if __name__ == "__main__":
    main()
