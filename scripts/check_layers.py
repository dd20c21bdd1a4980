"""Hold every #include to the table of modules in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ONLY_USERS = {"hwy": "numeric", "Eigen": "numeric", "Spectra": "numeric", "oneapi": "base"}


def allowed_modules() -> dict[str, set[str]]:
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|$", table, re.MULTILINE)
    return {module: {module, "base", *re.findall(r"`(\w+)`", uses)} for module, uses in rows}


def faults(module: str, allowed: set[str], path: Path) -> Iterator[str]:
    for header in re.findall(r'^#include [<"](.+)[>"]', path.read_text("utf-8"), re.MULTILINE):
        first, *rest = header.split("/")
        if first == ".." or (first == "treeatlas" and rest[0] not in allowed):
            yield f"{path.relative_to(ROOT)}: {module} may not include {header}"
        if first in ONLY_USERS and (module != ONLY_USERS[first] or path.suffix != ".cpp"):
            yield f"{path.relative_to(ROOT)}: {header} belongs in src/{ONLY_USERS[first]}/*.cpp"


def main() -> int:
    allowed = allowed_modules()
    found = [
        fault
        for folder in (ROOT / "src", ROOT / "include" / "treeatlas")
        for path in sorted(folder.glob("*/*.[ch]pp"))
        for fault in faults(path.parent.name, allowed.get(path.parent.name, set()), path)
    ]
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
