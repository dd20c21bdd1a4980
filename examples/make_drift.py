"""Simulate a drifting virus, as drift.fasta.gz and drift.outcomes.csv in the current folder.

Everything is invented. Each season's sequences descend from one of the season before, and some
seasons are far more varied than others. The vaccine does worse after varied seasons.
"""

import gzip
from pathlib import Path
from random import Random

SEASONS = range(2001, 2021)
SEQUENCES = 6
SITES = 600


def mutated(sequence: str, changes: int, draw: Random) -> str:
    letters = list(sequence)
    for site in draw.sample(range(SITES), changes):
        letters[site] = draw.choice("ACGT".replace(letters[site], ""))
    return "".join(letters)


def main() -> None:
    draw = Random(1)
    parent = "".join(draw.choices("ACGT", k=SITES))
    fasta = []
    outcomes = ["season,effectiveness\n"]
    spreads = []
    for season in SEASONS:
        spreads.append(draw.choice([2, 3, 4, 8, 12]))
        founder = mutated(parent, draw.randint(1, 4), draw)
        strains = [mutated(founder, draw.randint(0, spreads[-1]), draw) for _ in range(SEQUENCES)]
        fasta += [f">strain{i + 1}_{season}\n{strain}\n" for i, strain in enumerate(strains)]
        parent = draw.choice(strains)
        effectiveness = 0.8 - 0.02 * sum(spreads[-3:]) + draw.gauss(0, 0.06)
        outcomes.append(f"{season + 1},{effectiveness:.2f}\n")
    Path("drift.fasta.gz").write_bytes(gzip.compress("".join(fasta).encode(), mtime=0))
    Path("drift.outcomes.csv").write_text("".join(outcomes[:-1]), encoding="utf-8")


if __name__ == "__main__":
    main()
