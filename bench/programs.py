"""Time one job beside the fastest program that does it, from the same file and on one thread.

  bhv      one tree against the others, beside op (github.com/plewis/op); give rooted trees
  greedy   the greedy consensus, beside RAxML 8's raxmlHPC; give unrooted Newick trees
  hipstr   the HIPSTR tree with mean heights, beside the treeannotator of BEAST X; give its trace
  read     parsing, beside load_tree, the example of CompactTree; give Newick trees, one to a line

The peer must be on the path. The times are the least processor seconds of several runs.
"""

import argparse
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from run import BUILD, output_of
from timing import cpu_run, is_installed, least_cpu_seconds, print_ratio, time_library

PROGRAM = BUILD / "treeatlas"
# Our seconds, the peer's, and how their results compare.
Outcome = tuple[float, float, str]


def our_seconds(*words: object) -> float:
    return least_cpu_seconds(5, PROGRAM, *words, "-T", 1)


def rf_between(*files: Path) -> str:
    table = output_of(PROGRAM, "dist", *files, "-m", "rf", "--format", "long")
    return f"the two trees differ in {table.split()[-1]} splits"


def nexus_parts(text: str) -> tuple[str, list[str]]:
    """What comes before the trees, and what follows the name of each."""
    return re.split(r"(?im)^\s*tree ", text)[0], re.findall(r"(?im)^\s*tree \S+(.*)$", text)


def nexus_of(head: str, lines: list[str]) -> str:
    body = "".join(f"tree STATE_{i}{line}\n" for i, line in enumerate(lines))
    return f"{head}{body}End;\n"


def bhv(trees: Path, folder: Path) -> Outcome:
    first, others, table = folder / "first.nex", folder / "others.nex", folder / "ours.tsv"
    # The peer refuses a length at the root.
    text = output_of(PROGRAM, "extract", trees, "--burnin", "0%", "--format", "nexus")
    head, lines = nexus_parts(re.sub(r"\):[^,()]*;", ");", text))
    first.write_text(nexus_of(head, lines[:1]))
    others.write_text(nexus_of(head, lines[1:1000]))
    options = ("-m", "bhv", "--rooted", "--format", "long", "-o", table)
    ours = our_seconds("dist", others, "--burnin", "0%", "--against", first, *options)
    files = ("--reftree", first, "--treefile", others, "--prefix", folder / "op")
    theirs = least_cpu_seconds(2, "op", *files)
    found = (
        [line.split()[-1] for line in table.read_text().splitlines()[1:]],
        re.findall(r"bhvdist = ([^]]+)", (folder / "op.tre").read_text()),
    )
    sums = [sum(map(float, distances)) for distances in found]
    return ours, theirs, f"the distances sum to {sums[0]:.3f} and {sums[1]:.3f}"


def greedy(trees: Path, folder: Path) -> Outcome:
    mine = folder / "ours.nwk"
    ours = our_seconds("summarize", trees, "--threshold", "greedy", "--pooled", "-o", mine)
    peer = ("raxmlHPC", "-m", "GTRCAT", "-J", "MRE", "-z", trees, "-w", folder, "-n")
    theirs = min(cpu_run(*peer, name)[0] for name in "abc")
    return ours, theirs, rf_between(mine, folder / "RAxML_MajorityRuleExtendedConsensusTree.a")


def hipstr(trees: Path, folder: Path) -> Outcome:
    mine, other = folder / "ours.nex", folder / "theirs.nex"
    options = ("--method", "hipstr", "--heights", "mean", "--burnin", "0%", "--pooled")
    ours = our_seconds("summarize", trees, *options, "-o", mine)
    peer = ("treeannotator", "-type", "hipstr", "-heights", "mean", "-threads", 1, trees, other)
    return ours, least_cpu_seconds(2, *peer), rf_between(mine, other)


def read(trees: Path, folder: Path) -> Outcome:
    """The peer reads one tree from a file, so it gets them joined. Neither side's start counts."""
    joined = folder / "joined.nwk"
    newicks = (line.removesuffix(";") for line in trees.read_text().split())
    joined.write_text(f"({','.join(newicks)});")
    reports = (output_of("load_tree", joined) for _ in range(3))
    theirs = min(float(re.findall(r"in (\S+) seconds", report)[0]) for report in reports)
    ours, count = time_library(trees, "read", folder / "unused")
    return ours, theirs, f"{count:.0f} trees"


JOBS: dict[str, tuple[Callable[[Path, Path], Outcome], str]] = {
    "bhv": (bhv, "op"),
    "greedy": (greedy, "raxmlHPC"),
    "hipstr": (hipstr, "treeannotator"),
    "read": (read, "load_tree"),
}


def repeated(trees: Path, copies: int, folder: Path) -> Path:
    text, path = trees.read_text(), folder / trees.name
    head, lines = nexus_parts(text)
    path.write_text(nexus_of(head, lines * copies) if lines else text * copies)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("trees", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="of the trees")
    args = parser.parse_args()
    job, peer = JOBS[args.job]
    if not is_installed(peer):
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours, theirs, agreement = job(repeated(args.trees, args.copies, folder), folder)
    print_ratio(args.job, ours, peer, theirs, agreement)


if __name__ == "__main__":
    main()
