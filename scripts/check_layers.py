"""Hold every #include to the modules of docs/architecture.md, and each type to one file."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ONLY_USERS = {"hwy": "numeric", "Eigen": "numeric", "oneapi": "base"}
# Users find every analysis in one folder of headers. All but these are commands.
ANALYSES = {"input.hpp": "load", "inventory.hpp": "load", "tree_distances.hpp": "points"}
MOST_INSTALLED = 50
TYPE_DEFINITION = re.compile(r"(?:struct|class|enum class) (\w+)( final)?( : .*)? \{")
# These have no caller's Context to take, so each makes one that starts no thread.
OWN_CONTEXTS = {
    "load/remarks.cpp",  # remark_on_roots words a verdict, after its analysis has ended.
    "metrics/ranked.cpp",  # caveat_of_ranking is asked by the registry, and keeps a notice as text.
}


def allowed_modules() -> dict[str, set[str]]:
    """A module may include those that its row lists, and whatever they may."""
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    allowed: dict[str, set[str]] = {}
    for module, uses in re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|$", table, re.MULTILINE):
        allowed[module] = {module}.union(*(allowed[used] for used in re.findall(r"`(\w+)`", uses)))
    return allowed


def module_of(name: str) -> str:
    """For a file as it is included, such as treeatlas/tree/tree.hpp or load/metadata.hpp."""
    folder, *rest = name.removeprefix("treeatlas/").split("/")
    return ANALYSES.get(rest[0], "commands") if folder == "analysis" else folder


def faults(name: str, text: str, allowed: dict[str, set[str]]) -> Iterator[str]:
    module = module_of(name)
    for header in re.findall(r'^#include "(.+/.+)"', text, re.MULTILINE):
        if module_of(header) in ONLY_USERS:
            continue
        if module_of(header) not in allowed[module]:
            yield f"{module} may not include {header}"
        if name.startswith("treeatlas/") and not header.startswith("treeatlas/"):
            yield f"an installed header may not include {header}, which is not installed"
        folder = re.match(r"commands/\w+/", header)
        if folder and not name.startswith(folder[0]):
            yield f"{header} is private to its command"
    for library in re.findall(r'^#include [<"](\w+)/', text, re.MULTILINE):
        if library in ONLY_USERS and (module != ONLY_USERS[library] or not name.endswith(".cpp")):
            yield f"{library} belongs in src/{ONLY_USERS[library]}/*.cpp"
    if "fmt::join(" in text and "<fmt/ranges.h>" not in text:
        yield "fmt::join needs <fmt/ranges.h> in fmt's later versions"
    may_make_context = module == "base" or name in OWN_CONTEXTS
    if not may_make_context and re.search(r"\{\s*\.threads =|\bContext ?(\(\)|\{)", text):
        yield "a new Context cannot be cancelled; take quiet() or serial() of the caller's"


def shared_types(text: str) -> Iterator[str]:
    """The full names of the types that a file defines outside unnamed namespaces."""
    scopes: list[str] = []
    for line in text.splitlines():
        if opened := re.match(r"namespace ?([\w:]*) \{", line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif all(scopes) and (defined := TYPE_DEFINITION.match(line)):
            yield "::".join([*scopes, defined[1]])


def types_defined_twice(paths: list[Path]) -> Iterator[str]:
    """The linker would silently give both types the inline functions of one."""
    first: dict[str, Path] = {}
    for path in paths:
        for name in shared_types(path.read_text("utf-8")):
            if first.setdefault(name, path) != path:
                yield f"{path.relative_to(ROOT)}: {name} is also in {first[name].relative_to(ROOT)}"


def main() -> int:
    allowed = allowed_modules()
    found = [
        f"{path.relative_to(ROOT)}: {fault}"
        for folder in (ROOT / "src", ROOT / "include")
        for path in sorted(folder.rglob("*.[ch]pp"))
        for fault in faults(path.relative_to(folder).as_posix(), path.read_text("utf-8"), allowed)
    ]
    found += types_defined_twice(
        sorted([*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("include/**/*.hpp")])
    )
    if (installed := len(list((ROOT / "include").rglob("*.hpp")))) > MOST_INSTALLED:
        found.append(f"{installed} headers are installed; keep to {MOST_INSTALLED}")
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
