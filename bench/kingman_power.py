"""Print how often `ranked test` rejects at 5%, for samples of 25-leaf Blum-Francois shapes."""

import json
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "treeatlas"
BETAS = (-0.5, -0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.5)
TREES, REPLICATES = 1000, 400


def rejects(beta: float, seed: int) -> bool:
    model = f"blum-francois --leaves 25 --beta={beta} -n {TREES} --seed {seed}".split()
    trees = subprocess.check_output([PROGRAM, "simulate", *model])
    words: list[Path | str] = [PROGRAM, "ranked", "test", "-", "--json"]
    result = subprocess.run(words, input=trees, capture_output=True, check=True)
    return bool(json.loads(result.stdout)["p_value"] <= 0.05)


if __name__ == "__main__":
    for value in BETAS:
        share = sum(rejects(value, seed) for seed in range(REPLICATES)) / REPLICATES
        print(f"{value}\t{share:.1%}", flush=True)
