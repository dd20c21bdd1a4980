"""Time every command and metric on trees of many shapes and sizes, to find what is slow.

Each cell is processor seconds on one thread, start-up included, and peak megabytes.
"-" is a refusal, as of polytomies by a ranked metric, and ">" a run that was stopped.
"""

import argparse
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build" / "treeatlas"
SIZES = "5x3000,10x2000,100x300,1000x40,5000x8"
SHAPES = ("tight", "diffuse", "ladder", "polytomy")
METRICS = (
    "cid quartet rf pid msid irf nye ms path kc sv wrf kf bhv bhv-angle projective ranked genealogy"
)
SUMMARIES = "consensus mcc hipstr mrhipstr ccd0 quartet medoid mean"
JOBS = [
    *(f"dist --metric {metric} --output d.npy" for metric in METRICS.split()),
    *(f"{command} --prefix p --redo" for command in ("explore", "converge", "compare")),
    *(f"summarize --method {method}" for method in SUMMARIES.split()),
    *("support", "rogues", "rogues --score rbic", "weights --tip-map tips.tsv"),
    *("check", "extract", "clades", "classify", "cluster --method all", "map --method sammon"),
    *(f"ranked {command}" for command in ("mean", "order", "ball", "test", "plot", "encode")),
    *(f"subtrees {c} -k 4 -n 20" for c in ("cut", "mean", "match", "cluster", "classify")),
]


def dated_tree(leaves: int, shape: str, base: int, own: random.Random) -> str:
    """Tight trees share their shape, and differ by swapping a few leaves with near neighbours."""
    draw = random.Random(base) if shape == "tight" else own
    parts = [(f"t{i}", 0.0) for i in range(leaves)]
    if shape in ("tight", "ladder"):
        for _ in range(max(leaves // 20, 2)):
            i = own.randrange(leaves - 3)
            j = i + own.randint(1, 3)
            parts[i], parts[j] = parts[j], parts[i]
    else:
        own.shuffle(parts)
    height = 0.0
    while len(parts) > 1:
        height += 0.001 + own.expovariate(len(parts))
        count = min(len(parts), draw.randint(2, 6) if shape == "polytomy" else 2)
        first = 0 if shape == "ladder" else draw.randrange(len(parts) - count + 1)
        joined = ",".join(f"{text}:{height - at:.7f}" for text, at in parts[first : first + count])
        parts[first : first + count] = [(f"({joined})", height)]
    return f"[&R] {parts[0][0]};\n"


def write_runs(folder: Path, shape: str, leaves: int, trees: int) -> None:
    own = random.Random(leaves)
    for name in ("a.nwk", "b.nwk"):
        text = "".join(dated_tree(leaves, shape, 1, own) for _ in range(trees // 2))
        (folder / name).write_text(text)
    species = "".join(f"t{i}\ts{i % 4}\n" for i in range(leaves))
    (folder / "tips.tsv").write_text("tip\tspecies\n" + species)


def options_of(words: list[str]) -> Iterator[tuple[str, str]]:
    for word, following in zip(words, [*words[1:], "-"], strict=True):
        if word.startswith("-"):
            yield word.lstrip("-").replace("-", "_"), "" if following.startswith("-") else following


def command_for(job: str, args: argparse.Namespace) -> list[str]:
    words = [*job.split(), "--threads", "1"]
    name = job.split(" -", maxsplit=1)[0].split()
    if args.through == "cli":
        return [str(PROGRAM), *name, "a.nwk", "b.nwk", *words[len(name) :]]
    yes = "True" if args.through == "python" else "TRUE"
    options = ", ".join(f"{k}={v!r}" if v else f"{k}={yes}" for k, v in options_of(words))
    if args.through == "python":
        call = f"treeatlas.{'.'.join(name)}(['a.nwk', 'b.nwk'], {options})"
        return [sys.executable, "-c", f"import treeatlas; {call}"]
    function = "_".join(name).replace("extract", "read_trees")
    call = f"treeatlas::atlas_{function}(c('a.nwk', 'b.nwk'), {options})"
    return [args.rscript, "-e", f"invisible({call})"]


def cell(job: str, folder: Path, args: argparse.Namespace) -> str:
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(command_for(job, args), cwd=folder, stdout=quiet, stderr=quiet)
    resource.prlimit(child.pid, resource.RLIMIT_CPU, (args.limit, args.limit))
    _, status, usage = os.wait4(child.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    if os.WIFSIGNALED(status):
        return f">{args.limit}" if os.WTERMSIG(status) == signal.SIGKILL else "crash"
    return f"{seconds:.2f}, {usage.ru_maxrss // 1024}" if status == 0 else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default=SIZES, help="LEAVESxTREES, between commas")
    parser.add_argument("--shapes", default=",".join(SHAPES))
    parser.add_argument("--only", default="", help="jobs that hold one of these, between commas")
    parser.add_argument("--through", choices=("cli", "python", "r"), default="cli")
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--limit", type=int, default=10, help="seconds for one run")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the inputs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = []
        for size in args.sizes.split(","):
            for shape in args.shapes.split(","):
                folders.append(folder := Path(args.keep or scratch) / f"{size}-{shape}")
                folder.mkdir(parents=True, exist_ok=True)
                write_runs(folder, shape, *map(int, size.split("x")))
        print("| Job |", " | ".join(folder.name for folder in folders), "|")
        print("|---|" + "--:|" * len(folders))
        for job in JOBS:
            if any(part in job for part in args.only.split(",")):
                cells = " | ".join(cell(job, folder, args) for folder in folders)
                print(f"| `{job}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
