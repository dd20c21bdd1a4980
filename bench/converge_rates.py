"""How often `converge` and `summarize` reach each verdict on simulated runs whose truth is known.

A run has dated trees with ten three-way choices, a wandering age for every node, and a log of 40
parameters. Each of those is a chain of its own with a chosen effective sample size (ESS).
"""

import argparse
import json
import math
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from run import BUILD

TRIPLES = 10
PARAMETERS = 40


@dataclass(frozen=True)
class Case:
    name: str
    samples: int = 800
    ess: float = 400
    runs: int = 2
    # The ESS of the first parameter and of the first choice, if they have their own.
    parameter_ess: float = 0
    choice_ess: float = 0
    # In the last run only: shifts in standard deviations, and the first choice's probabilities.
    parameter_shift: float = 0
    age_shift: float = 0
    choice: tuple[float, float, float] = (0.6, 0.25, 0.15)


CASES = [
    Case("Sound, ESS 400"),
    Case("Sound, ESS 400, four runs", runs=4),
    Case("Sound, ESS 400, one run", runs=1),
    Case("Sound, 250 independent samples", samples=250, ess=250),
    Case("Sound, ESS 200", ess=200),
    Case("Too short, ESS 100", ess=100),
    Case("Too short, ESS 50", samples=400, ess=50),
    Case("Too short, ESS 10", samples=400, ess=10),
    Case("One parameter has ESS 100", parameter_ess=100),
    Case("One split has ESS 50", choice_ess=50),
    Case("One parameter is 0.5 SD higher in one run", parameter_shift=0.5),
    Case("One clade is 0.5 SD older in one run", age_shift=0.5),
    Case("One split is in 60% of one run and 40% of the other", choice=(0.4, 0.45, 0.15)),
    Case("One split is in 60% of one run and 20% of the other", choice=(0.2, 0.65, 0.15)),
]


def memory_for(samples: int, ess: float) -> float:
    """The correlation of neighbours in a Markov chain with this ESS."""
    return (samples - ess) / (samples + ess)


def normal_chain(samples: int, ess: float, shift: float, draw: Random) -> list[float]:
    memory = memory_for(samples, ess)
    noise = math.sqrt(1 - memory * memory)
    value = draw.gauss(0, 1)
    return [shift + (value := memory * value + draw.gauss(0, noise)) for _ in range(samples)]


def choice_chain(samples: int, ess: float, weights: tuple[float, ...], draw: Random) -> list[int]:
    memory = memory_for(samples, ess)
    value, *offers = draw.choices(range(3), weights, k=samples + 1)
    return [(value := value if draw.random() < memory else offer) for offer in offers]


def dated_tree(choices: list[int], noise: list[float]) -> str:
    """A ladder of triples. Each triple's age and each rung's has one value of the `noise`."""
    text, below = "", 0.0
    for i, choice in enumerate(choices):
        a, b, c = (f"t{3 * i + (choice + k) % 3}" for k in range(3))
        age = 2 + 0.1 * noise[i]
        rung = 3 + i + 0.1 * noise[TRIPLES + i]
        triple = f"({a}:{age:.5f},({b}:1,{c}:1):{age - 1:.5f})"
        text = f"({text}:{rung - below:.5f},{triple}:{rung - age:.5f})" if i else triple
        below = rung if i else age
    return text


def write_run(stem: Path, case: Case, is_last: bool, draw: Random) -> None:
    def chains(count: int, first_ess: float, first_shift: float) -> list[list[float]]:
        first = normal_chain(case.samples, first_ess or case.ess, first_shift * is_last, draw)
        return [first, *(normal_chain(case.samples, case.ess, 0, draw) for _ in range(count - 1))]

    weights = case.choice if is_last else Case.choice
    choices = [choice_chain(case.samples, case.choice_ess or case.ess, weights, draw)]
    choices += [choice_chain(case.samples, case.ess, Case.choice, draw) for _ in range(TRIPLES - 1)]
    ages = chains(2 * TRIPLES, 0, case.age_shift)
    trees = (
        f"tree STATE_{i} = [&R] {dated_tree([c[i] for c in choices], [a[i] for a in ages])};\n"
        for i in range(case.samples)
    )
    stem.with_suffix(".trees").write_text(f"#NEXUS\nbegin trees;\n{''.join(trees)}end;\n")
    columns = chains(PARAMETERS, case.parameter_ess, case.parameter_shift)
    # Every other parameter is skewed, as rates and population sizes are.
    columns[1::2] = [[math.exp(x) for x in column] for column in columns[1::2]]
    row = "%d" + "\t%.5g" * PARAMETERS + "\n"
    stem.with_suffix(".log").write_text(
        "\t".join(["state", *(f"p{i}" for i in range(PARAMETERS))])
        + "\n"
        + "".join(row % cells for cells in zip(range(case.samples), *columns, strict=True))
    )


def verdicts(case: Case, seed: int, folder: Path) -> list[str]:
    draw = Random(f"{case.name} {seed}")
    for run in range(case.runs):
        write_run(folder / f"run{run}", case, run == case.runs - 1, draw)
    words = [*(f"run{run}.trees" for run in range(case.runs)), "--burnin", "0%", "-T", "1"]

    def output(*command: str) -> bytes:
        call = [str(BUILD / "treeatlas"), *command, *words]
        return subprocess.run(call, cwd=folder, capture_output=True, check=True).stdout

    output("converge", "--redo")
    result = json.loads((folder / "treeatlas.json").read_text())
    result["modes"] = json.loads(output("summarize", "--json"))["modes_from"] == "runs"
    return [key for key in ("converged", "disagree", "too_short", "modes") if result[key]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=50)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a part of the names of the cases")
    args = parser.parse_args()
    print("| Truth | Converged | Disagree | Too short | Modes in `summarize` |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for case in (case for case in CASES if args.only in case.name):
            seeds = range(args.first_seed, args.first_seed + args.draws)
            seen = Counter(key for seed in seeds for key in verdicts(case, seed, Path(folder)))
            counts = (str(seen[key]) for key in ("converged", "disagree", "too_short", "modes"))
            print(f"| {case.name} | {' | '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()
