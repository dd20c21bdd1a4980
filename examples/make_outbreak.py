"""Simulate dated trees with a trait: make_outbreak.py | gzip -n > outbreak.trees.gz

The outbreak is invented, and no sampler was run. Each tree is one made-up genealogy with noise in
its nodes' dates, which sometimes reorders close forks, and with regions drawn for its ancestors
from a simple model of migration. The file has the form that BEAST writes.
"""

from dataclasses import dataclass, field
from datetime import date, timedelta
from math import exp, prod
from random import Random

REGIONS = ["Coast", "Highlands", "Delta"]
SAMPLES = 24
TREES = 200
LAST_DAY = date(2023, 9, 1)
MOVES_A_YEAR = 0.25


@dataclass
class Node:
    age: float
    region: str
    name: str = ""
    children: list["Node"] = field(default_factory=list)


def genealogy(draw: Random) -> Node:
    """Going back day by day, lineages migrate, and join those of their own region."""
    days = sorted([0, *(draw.randrange(900) for _ in range(SAMPLES - 1))])
    lineages: list[Node] = []
    places: list[str] = []
    day = 0
    while days or len(lineages) > 1:
        while days and days[0] == day:
            region = draw.choice(REGIONS)
            name = f"{region[0]}{len(days):02}|{LAST_DAY - timedelta(days.pop(0))}"
            lineages.append(Node(day / 365.25, region, name))
            places.append(region)
        day += 1
        places = [
            draw.choice(REGIONS) if draw.random() < 0.001 + day / 1e6 else own for own in places
        ]
        here = draw.choice(REGIONS)
        near = [i for i, place in enumerate(places) if place == here]
        if draw.random() < 0.002 * exp(day / 700) * len(near) * (len(near) - 1):
            first, second = sorted(draw.sample(near, 2))
            places.pop(second)
            lineages[first] = Node(day / 365.25, here, "", [lineages[first], lineages.pop(second)])
    return lineages[0]


def tips(node: Node) -> list[Node]:
    return [tip for child in node.children for tip in tips(child)] or [node]


def with_noise(node: Node, draw: Random) -> Node:
    if not node.children:
        return node
    young, old = sorted((with_noise(each, draw) for each in node.children), key=lambda n: n.age)
    floor = max(tip.age for tip in tips(node))
    age = floor + (node.age - floor) * draw.lognormvariate(0, 0.22)
    if age > old.age:
        return Node(age, "", "", [young, old])
    stays, moves = draw.sample(old.children, 2)
    if age <= max(young.age, moves.age):
        return Node(old.age + 0.01, "", "", [young, old])
    return Node(old.age, "", "", [stays, Node(age, "", "", [young, moves])])


def chance(start: str, end: str, years: float) -> float:
    stays = exp(-MOVES_A_YEAR * years)
    return (1 - stays) / len(REGIONS) + stays * (start == end)


def likelihoods(node: Node) -> dict[str, float]:
    """Of the tips' regions, if the node is in each region."""
    if not node.children:
        return {region: float(region == node.region) for region in REGIONS}
    below = [(node.age - child.age, likelihoods(child)) for child in node.children]
    return {
        here: prod(sum(chance(here, to, years) * own[to] for to in REGIONS) for years, own in below)
        for here in REGIONS
    }


def newick(node: Node, above: str, years: float, draw: Random) -> str:
    odds = [chance(above, region, years) * own for region, own in likelihoods(node).items()]
    (region,) = draw.choices(REGIONS, odds)
    parts = [
        f"{newick(child, region, node.age - child.age, draw)}:{node.age - child.age:.5f}"
        for child in node.children
    ]
    return (node.name or f"({','.join(parts)})") + f'[&region="{region}"]'


def main() -> None:
    draw = Random(4)
    truth = genealogy(draw)
    print("#NEXUS\nbegin trees;")
    for state in range(TREES):
        tree = newick(with_noise(truth, draw), "", float("inf"), draw)
        print(f"tree STATE_{1000 * state} = [&R] {tree};")
    print("end;")


if __name__ == "__main__":
    main()
