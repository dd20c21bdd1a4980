"""Deal source files into batches that can be compiled as one: batches.py INCLUDE_DIR FILE...

Files share a batch only if neither keeps to itself a name that the other can see. The code is
formatted, so declarations start in the first column. Prints each file's batch, as a CMake list.
"""

import re
import sys
from functools import cache
from pathlib import Path

MOST_FILES = 12
DECLARATION = re.compile(
    r"^(?!TEST|INSTANTIATE|RC_|namespace|using :|template)"
    r"(?:(?:class|struct|enum class|using) (\w+)|[\w\[][^(={\n]*?(?<![:\w])(\w+)(?:[({]| =))",
    re.MULTILINE,
)


@cache
def declared(path: Path) -> frozenset[str]:
    found = DECLARATION.findall(path.read_text(encoding="utf-8"))
    return frozenset(kind or other for kind, other in found)


@cache
def included(path: Path) -> frozenset[str]:
    """The names in the project's headers that a file includes."""
    names: frozenset[str] = frozenset()
    for name in re.findall(r'#include "(.*)"', path.read_text(encoding="utf-8")):
        for folder in (path.parent, path.parent.parent, Path(sys.argv[1])):
            if (folder / name).exists():
                names |= declared(folder / name) | included(folder / name)
    return names


def clash(one: Path, other: Path) -> bool:
    return bool((declared(one) - included(one)) & (declared(other) | included(other)))


def main() -> None:
    batches: list[list[Path]] = []
    numbers = []
    for path in map(Path, sys.argv[2:]):
        for batch in batches:
            if len(batch) < MOST_FILES and not any(clash(path, b) or clash(b, path) for b in batch):
                break
        else:
            batches.append(batch := [])
        batch.append(path)
        numbers.append(batches.index(batch))
    print(*numbers, sep=";", end="")


if __name__ == "__main__":
    main()
