"""Print how well `reliability` judges matrices of the coalescent whose true tree is known."""

import json
import subprocess
from pathlib import Path
from statistics import mean

from run import BUILD, output_of

PROGRAM = BUILD / "treeatlas"
CASES = ((20, 10), (20, 100), (50, 50))
MATRICES = 200


def true_heights(times: list[list[float]], taxa: list[str]) -> dict[frozenset[str], float]:
    """Each clade, with its height, which is half the time along a path across it."""
    return {
        frozenset(taxon for taxon, time in zip(taxa, row, strict=True) if time <= age + 1e-9): age
        / 2
        for row in times
        for age in row
    }


def judge(leaves: int, mu: int, seed: int) -> dict[str, list[float]]:
    words = f"simulate coalescent --leaves {leaves} --distances --seed {seed}".split()
    truth = json.loads(output_of(PROGRAM, *words, "--json"))
    heights = true_heights(truth["distances"], truth["taxa"])
    matrix = output_of(PROGRAM, *words, "--mu", mu)
    command: list[Path | str] = [PROGRAM, "reliability", "-", "--json", "--replicates", "400"]
    done = subprocess.run(command, input=matrix, capture_output=True, text=True, check=False)
    if "cannot be estimated" in done.stderr:
        return {}
    found = json.loads(done.stdout)
    clades = [(clade, heights.get(frozenset(clade["taxa"]))) for clade in found["clades"]]
    return {
        "predicted": [found["expected_wrong_clades"]],
        "wrong": [sum(height is None for _, height in clades)],
        "wrong if under 5%": [h is None for c, h in clades if c["chance_wrong"] < 0.05],
        "wrong if over 50%": [h is None for c, h in clades if c["chance_wrong"] > 0.5],
        "dates covered": [
            c["height_interval"][0] <= h <= c["height_interval"][1] for c, h in clades if h
        ],
        "warned": [not found["clock_like"]],
    }


def main() -> None:
    for leaves, mu in CASES:
        judged = [found for seed in range(MATRICES) if (found := judge(leaves, mu, seed))]
        means = (f"{key} {mean(x for one in judged for x in one[key]):.3f}" for key in judged[0])
        print(f"{leaves} leaves, mu {mu}, {len(judged)} judged", *means, sep="; ", flush=True)


if __name__ == "__main__":
    main()
