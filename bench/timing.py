"""How the benchmarks find a peer and time each side."""

import resource
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from run import BUILD, output_of


def is_installed(program: str) -> bool:
    """Says so if it is not."""
    if shutil.which(program) is None:
        print(f"{program} is not installed, or not on the path, so it was not timed.")
        return False
    return True


def cpu_run(*command: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    """The processor seconds of all a program's threads, and what it printed."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = [str(word) for word in command]
    done = subprocess.run(words, check=True, capture_output=True, text=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done


def least_cpu_seconds(repeats: int, *command: object) -> float:
    return min(cpu_run(*command)[0] for _ in range(repeats))


def time_call(job: Callable[[], Any]) -> tuple[float, Any]:
    """The least seconds of as many repeats as time-stats makes, and the result."""
    times: list[float] = []
    while sum(times) < (3 if len(times) < 3 else 0.2):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def time_library(path: Path, task: str, output: Path, threads: int = 1) -> tuple[float, float]:
    """Our seconds in memory, and the number that sums up the result; see time_stats.cpp."""
    seconds, value = output_of(BUILD / "time-stats", path, task, threads, output).split()
    return float(seconds), float(value)


def print_ratio(work: str, ours: float, peer: str, theirs: float, remark: str = "") -> None:
    print(
        f"{work}: treeatlas {ours:.3g} s, {peer} {theirs:.3g} s, ratio {theirs / ours:.1f}"
        + (f"; {remark}" if remark else ""),
        flush=True,
    )
