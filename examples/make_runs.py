"""Simulate two MCMC runs, as virus.run1.trees.gz and three more files in the current folder.

No sampler was run. The trees are those of the invented outbreak of make_outbreak.py, and the
parameters in the logs are random numbers that each resemble the one before. Both runs start far
from where they settle, and the second takes longer to arrive than the customary burn-in allows.
"""

import gzip
from math import exp, inf, sqrt
from pathlib import Path
from random import Random

from make_outbreak import Node, genealogy, newick, with_noise

SAMPLES = 501
STATES_A_SAMPLE = 20000
AUTOCORRELATION = 0.1
# The mean and the standard deviation of each parameter.
PARAMETERS = {"likelihood": (-8400.0, 4.0), "clockRate": (0.003, 0.0002), "popSize": (2.5, 0.3)}


def unsettled(truth: Node, remaining: float, draw: Random) -> Node:
    """A tree with more noise, the greater the share of the way that the run has yet to travel."""
    tree = with_noise(truth, draw)
    for _ in range(round(20 * remaining)):
        tree = with_noise(tree, draw)
    return tree


def write_run(name: str, truth: Node, travel: int, draw: Random) -> None:
    trees = ["#NEXUS", "begin trees;"]
    log = ["\t".join(["state", *PARAMETERS])]
    noise = dict.fromkeys(PARAMETERS, 0.0)
    for sample in range(SAMPLES):
        state = sample * STATES_A_SAMPLE
        remaining = max(0.0, 1 - sample / travel)
        tree = newick(unsettled(truth, remaining, draw), "", inf, draw)
        trees.append(f"tree STATE_{state} = [&R] {tree};")
        cells = [str(state)]
        for parameter, (mean, sd) in PARAMETERS.items():
            step = draw.gauss(0, sqrt(1 - AUTOCORRELATION**2))
            noise[parameter] = AUTOCORRELATION * noise[parameter] + step
            value = mean + sd * noise[parameter]
            cells.append(f"{value - abs(value) * (1 - exp(-12 * remaining * sd / abs(mean))):.6g}")
        log.append("\t".join(cells))
    for ending, lines in ("trees", [*trees, "end;"]), ("log", log):
        text = "\n".join(lines) + "\n"
        Path(f"{name}.{ending}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    truth = genealogy(Random(4))
    draw = Random(1)
    write_run("virus.run1", truth, 25, draw)
    write_run("virus.run2", truth, 120, draw)


if __name__ == "__main__":
    main()
