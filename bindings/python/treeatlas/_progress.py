"""The progress bar."""

import sys
from collections.abc import Callable
from typing import TypeAlias

#: Called with the name of a task, how much of it is done, and how much there is.
Report: TypeAlias = Callable[[str, int, int], object]
Progress: TypeAlias = bool | Report | None

_WIDTH = 30


class Bar:
    """One line on standard error, which goes when its task ends."""

    def __init__(self, is_asked_for: bool) -> None:
        self._is_asked_for = is_asked_for
        self._shown = ""

    def __call__(self, task: str, done: int, total: int) -> None:
        if done >= total:
            self.clear()
        elif self._is_asked_for or _is_watched():
            marks = "#" * (_WIDTH * done // total)
            self._show(f"{task:<18} [{marks:<{_WIDTH}}] {100 * done // total:>3}%")

    def clear(self) -> None:
        if self._shown:
            self._show("")

    def _show(self, line: str) -> None:
        # Notebooks know no escape sequence that clears a line, so spaces do that.
        end = "" if line else "\r"
        print("\r" + line.ljust(len(self._shown)), end=end, file=sys.stderr, flush=True)
        self._shown = line


def _is_watched() -> bool:
    """Whether standard error is a terminal, or a Jupyter notebook's."""
    is_terminal = getattr(sys.stderr, "isatty", bool)()
    return is_terminal or type(sys.stderr).__module__.startswith("ipykernel")


def report_for(progress: Progress) -> Report | None:
    if callable(progress):
        return progress
    if progress not in (None, True, False):
        raise TypeError(f"progress takes True, False or a function, not {progress!r}")
    return Bar(bool(progress)) if progress or progress is None else None
