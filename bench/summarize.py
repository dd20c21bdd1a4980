"""Check and time `summarize` against TreeAnnotator, the CCD package, MrBayes, DendroPy and ape.

Needs DendroPy, and Debian's beast-mcmc, beast2-mcmc and mrbayes for the parts that name them.
"""

import argparse
import gzip
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import dendropy

PROGRAM = Path(os.environ.get("TREEATLAS", Path(__file__).resolve().parents[1] / "build/treeatlas"))
TREE_LINE = re.compile(r"\s*tree\s", re.IGNORECASE)
ANNOTATION = re.compile(r"([^&,={}]+)=(\{[^}]*\}|[^,]*)")
Nodes = dict[frozenset[str], dict[str, list[float]]]


def run(*command: object, folder: Path | None = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True, cwd=folder).stdout


def seconds(repeats: int, *command: object) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run(*command)
        times.append(time.perf_counter() - start)
    return min(times)


def ours(files: list[Path], *options: object) -> list[object]:
    return [PROGRAM, "summarize", *files, *options]


def parts(trace: Path) -> tuple[str, list[str]]:
    """The text before the trees, and the trees' lines."""
    lines = trace.read_text().splitlines(keepends=True)
    first = next(i for i, line in enumerate(lines) if TREE_LINE.match(line))
    return "".join(lines[:first]), [line for line in lines if TREE_LINE.match(line)]


def annotators(trace: Path, heights: str, out: Path) -> dict[str, list[object]]:
    """Both drop 10% as burn-in."""
    with trace.open() as lines:
        burnin = sum(1 for line in lines if TREE_LINE.match(line)) // 10
    return {
        "BEAST 1": ["treeannotator", "-burninTrees", burnin, "-heights", heights, trace, out],
        "BEAST 2": ["treeannotator2", "-burnin", 10, "-heights", heights, trace, out],
    }


def nodes_of(path: Path, *, rooted: bool) -> Nodes:
    """The numeric annotations and the branch of each clade, or split, of the first tree.

    A trait `host` gives the probability of each state as `host=Gal`, and 1 as `host:Gal` for
    each of the commonest.
    """
    # DendroPy's own reading of annotations runs a list of one item into the next list.
    tree = dendropy.TreeList.get(path=str(path), schema="nexus", extract_comment_metadata=False)[0]
    for taxon in tree.taxon_namespace:
        taxon.label = taxon.label.replace("_", " ")
    everyone = frozenset(leaf.taxon.label for leaf in tree.leaf_node_iter())
    found: Nodes = {}
    for node in tree:
        side = frozenset(leaf.taxon.label for leaf in node.leaf_iter())
        if not rooted and min(everyone) in side:
            side = everyone - side
        values = found[side] = {"branch": [node.edge.length or 0.0]}
        words: dict[str, list[str]] = {}
        for name, value in ANNOTATION.findall(",".join(node.comments + node.edge.comments)):
            items = [item.strip('"') for item in value.strip("{}").split(",")]
            try:
                values[name] = [float(item) for item in items]
            except ValueError:
                words[name] = items
        for trait in (name for name in words if f"{name}.set" in words):
            shares = values[f"{trait}.set.prob"]
            for state, share in zip(words[f"{trait}.set"], shares, strict=True):
                values[f"{trait}={state}"] = [share]
            values.update({f"{trait}:{state}": [1] for state in words[trait][0].split("+")})
        # TreeAnnotator's heights are of the trees that have the clade, wherever it draws the node.
        for name in [name for name in values if name.startswith("clade_height")]:
            values[name.removeprefix("clade_")] = values[name]
    return found


def agreement(mine: Nodes, theirs: Nodes, keys: dict[str, str]) -> str:
    """`keys` gives the peer's name for each of ours."""
    shared = mine.keys() & theirs.keys()
    report = [f"{len(shared)} nodes shared of {len(mine)} and {len(theirs)}"]
    for key, other in keys.items():
        gaps = [
            abs(a - b)
            for side in shared
            for a, b in zip(mine[side].get(key, []), theirs[side].get(other, []), strict=False)
        ]
        if gaps:
            report.append(f"{key} {max(gaps):.1e}")
    return "; ".join(report)


def check_annotator(args: argparse.Namespace, folder: Path) -> None:
    keys = [
        "posterior",
        "height_median",
        "height_95%_HPD",
        "length_median",
        "rate_95%_HPD",
        "branch",
    ]
    mine, theirs = folder / "ours.nex", folder / "theirs.nex"
    for trace in args.files:
        run(*ours([trace], "--method", "mcc", "--heights", args.heights, "--pooled", "-o", mine))
        for name, command in annotators(trace, args.heights, theirs).items():
            theirs.unlink(missing_ok=True)
            run(*command)
            both = (nodes_of(path, rooted=True) for path in (mine, theirs))
            print(trace.name, name, agreement(next(both), next(both), {key: key for key in keys}))
        scores = [
            json.loads(run(*ours([trace], "--method", method, "--json")))["log_clade_credibility"]
            for method in ("mcc", "hipstr")
        ]
        ape = f"t <- ape::read.nexus('{mine}'); cat(ape::Ntip(t), min(t$edge.length))"
        print(f"  MCC {scores[0]:.4f}, HIPSTR {scores[1]:.4f}; ape:", run(args.rscript, "-e", ape))


def check_traits(args: argparse.Namespace, folder: Path) -> None:
    mine, theirs = folder / "ours.nex", folder / "theirs.nex"
    for trace in args.files:
        run(*ours([trace], "--method", "mcc", "--pooled", "-o", mine))
        run(*annotators(trace, "ca", theirs)["BEAST 1"])
        one, other = (nodes_of(path, rooted=True) for path in (mine, theirs))
        gaps = [
            abs(one[side].get(key, [0])[0] - other[side].get(key, [0])[0])
            for side in one.keys() & other.keys()
            for key in one[side].keys() | other[side].keys()
            if "=" in key or ":" in key or (key.endswith(".prob") and not key.endswith(".set.prob"))
        ]
        print(trace.name, agreement(one, other, {}), f"; {len(gaps)} values within {max(gaps):.1e}")


def time_ccd0(args: argparse.Namespace, _folder: Path) -> None:
    print(
        "| File | Ours, s | CCD package, s | Ratio | Forks | Entropies |\n|---|--:|--:|--:|---|---|"
    )
    for trace in args.files:
        driver = Path(__file__).with_name("TimeCcd0.java")
        mine = run(PROGRAM.parent / "time-ccd0", trace).split()
        theirs = run("java", "-cp", args.classpath, driver, trace).split()[-3:]
        times = float(mine[0]), float(theirs[0])
        print(
            f"| {trace.name} | {times[0]:.4f} | {times[1]:.2f} | {times[1] / times[0]:.0f} "
            f"| {mine[1]}, {theirs[1]} | {float(mine[2]):.6f}, {float(theirs[2]):.6f} |"
        )


def check_mrbayes(args: argparse.Namespace, folder: Path) -> None:
    taxa = json.loads(run(PROGRAM, "check", *args.files, "--json"))["taxa"]
    for number, trace in enumerate(args.files, 1):
        head, trees = parts(trace)
        # MrBayes reads only its own layout, and the files may have passed through other programs.
        table = head[head.lower().index("translate") :]
        body = "".join(f"   tree gen.{i} = [&U] {t[t.index('(') :]}" for i, t in enumerate(trees))
        (folder / f"x.run{number}.t").write_text(f"#NEXUS\nbegin trees;\n   {table}{body}end;\n")
    rows = "".join(f"{taxon} A\n" for taxon in taxa)
    for theirs, threshold in (("halfcompat", "majority"), ("allcompat", "greedy")):
        (folder / "x").write_text(
            f"#NEXUS\nbegin data; dimensions ntax={len(taxa)} nchar=1; format datatype=dna;\n"
            f"matrix\n{rows};\nend;\nbegin mrbayes; set autoclose=yes nowarn=yes;\n"
            f"sumt filename=x nruns={len(args.files)} contype={theirs} calctreeprobs=no; end;\n"
        )
        run("mb", "x", folder=folder)
        run(*ours(args.files, "--threshold", threshold, "-o", folder / "ours.nex"))
        both = (nodes_of(folder / name, rooted=False) for name in ("ours.nex", "x.con.tre"))
        print(
            threshold, agreement(next(both), next(both), {"posterior": "prob", "branch": "branch"})
        )


def enlarged(trace: Path, megabytes: int, folder: Path) -> Path:
    """The trace's trees over and over, as one chain."""
    if megabytes == 0:
        return trace
    head, trees = parts(trace)
    path = folder / f"{megabytes}MB_{trace.name}"
    with path.open("w") as out:
        size, state = out.write(head), 0
        while size < megabytes * 10**6:
            tree = trees[state % len(trees)]
            size += out.write(f"tree STATE_{state} = [&R] {tree[tree.index('(') :]}")
            state += 1
        out.write("End;\n")
    return path


def time_annotator(args: argparse.Namespace, folder: Path) -> None:
    print(
        "| File | Ours, s | BEAST 1, s | BEAST 2, s | Faster peer / ours |\n|---|--:|--:|--:|--:|"
    )
    for file in args.files:
        trace = enlarged(file, args.megabytes, folder)
        options = ("--method", "mcc", "--heights", args.heights, "-o", folder / "ours.nex")
        mine = seconds(3, *ours([trace], *options))
        commands = annotators(trace, args.heights, folder / "theirs.nex").values()
        one, two = (seconds(1 if args.megabytes else 2, *command) for command in commands)
        print(f"| {trace.name} | {mine:.3f} | {one:.2f} | {two:.2f} | {min(one, two) / mine:.0f} |")


def measure_memory(args: argparse.Namespace, folder: Path) -> None:
    for file in args.files:
        trace = enlarged(file, args.megabytes, folder)
        if args.gzip:
            with trace.open("rb") as plain, gzip.open(folder / "in.gz", "wb", 1) as packed:
                shutil.copyfileobj(plain, packed)
        words = [
            str(word) for word in ours([Path("-")], "--method", "hipstr", "-o", folder / "o.nex")
        ]
        start = time.perf_counter()
        with (folder / "in.gz" if args.gzip else trace).open("rb") as source:
            _, status, usage = os.wait4(subprocess.Popen(words, stdin=source).pid, 0)
        took = time.perf_counter() - start
        print(f"{trace.name}: status {status}, {took:.1f} s, {usage.ru_maxrss / 1000:.0f} MB")


def main() -> None:
    tasks = {
        "annotator": check_annotator,
        "traits": check_traits,
        "ccd0": time_ccd0,
        "mrbayes": check_mrbayes,
        "time": time_annotator,
        "memory": measure_memory,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument(
        "files", nargs="+", type=Path, help="BEAST traces, or one analysis's MrBayes runs"
    )
    parser.add_argument("--heights", default="ca")
    parser.add_argument("--megabytes", type=int, default=0, help="repeat the trees up to this size")
    parser.add_argument("--gzip", action="store_true", help="for memory: gzip the input")
    parser.add_argument("--classpath", help="for ccd0: the jars of the CCD package and BEAST 2")
    parser.add_argument("--rscript", default="Rscript")
    args = parser.parse_args()
    if args.task == "ccd0" and not args.classpath:
        parser.error("the CCD package is not installed, or --classpath does not name it")
    with tempfile.TemporaryDirectory() as folder:
        try:
            tasks[args.task](args, Path(folder))
        except FileNotFoundError as missing:
            raise SystemExit(f"{missing.filename} is not installed, or not there.") from None


if __name__ == "__main__":
    main()
