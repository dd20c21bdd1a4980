"""The step of the multispecies coalescent that the simulations of gene trees share."""

import random


def coalesce(lineages: list[str], age: float, until: float, draw: random.Random) -> list[str]:
    """Join Newick subtrees at random along a species' branch, and give those left at its top."""
    while len(lineages) > 1:
        age += draw.expovariate(len(lineages) * (len(lineages) - 1) / 2)
        if age > until:
            break
        first, second = (lineages.pop(draw.randrange(len(lineages))) for _ in range(2))
        lineages.append(f"({first},{second})")
    return lineages
