"""Write the R package's function and help page for each command.

r_api.py PROGRAM PACKAGE_FOLDER EXAMPLES
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from commands import ANSWERS, Command, Option, describe

HEADING = "Written by cmake/generate/r_api.py from the definitions of the commands."
WIDTH = 88

INPUTS = {
    "trees": r"A \code{phylo}, a \code{multiPhylo}, paths or Newick strings; or a list of those, "
    r"with one for each run or group. See \link{treeatlas}.",
    "table": "A data frame or a path.",
    "matrix": r"A \code{dist}, a matrix or a path.",
    "data": r"A path, or an object such as a \code{DNAbin}. See \link{treeatlas}.",
}
VALUES = {
    "result": r"An \code{\link{atlas_result}}.",
    "trees": r"A \code{multiPhylo}, or a \code{phylo} if there is one tree.",
    "table": "A data frame.",
    "matrix": r"A \code{\link[stats]{dist}}, or with \code{against} a matrix. It is \code{NULL} if "
    r"the distances went to \code{output}.",
}
PAGE = r"Keep the interactive report in the result, for \code{\link{atlas_page}}."
PROGRESS = r"Whether to show a bar, or a function to call. See \link{treeatlas}."
INSTEAD = {
    "result": r"an \code{\link{atlas_result}}",
    "table": "a data frame",
    "trees": "trees",
    "matrix": r"a \code{dist}",
}


def function_name(command: Command) -> str:
    return "atlas_" + ("read_trees" if command.name == "extract" else command.name).replace(
        " ", "_"
    )


def arguments(command: Command) -> list[Option]:
    """Those that are commonly given without their names come first."""
    return sorted(
        command.arguments(),
        key=lambda option: (
            not option.is_positional,
            option.key != "method",
            option.key != "metric",
        ),
    )


def has_page(command: Command) -> bool:
    return any(option.key in ("prefix", "html") for option in command.options)


def converter(option: Option) -> str:
    if option.reads:
        return "as_inputs"
    if option.type == "code" and option.repeats:
        return "as_codes"
    return {"flag": "as_flag", "path": "as_path", "range": "as_range"}.get(option.type, "as_values")


def formal(option: Option) -> str:
    if option.required:
        return option.key
    if option.key == "threads":
        return 'threads = getOption("treeatlas.threads")'
    return f"{option.key} = {'FALSE' if option.is_flag else 'NULL'}"


def call(name: str, items: list[str]) -> str:
    """Its lines break between the items only."""
    text = name + "(" + ", ".join(item.replace(" ", "\0") for item in items) + ")"
    return textwrap.fill(text, WIDTH, subsequent_indent="    ").replace("\0", " ")


def formals(command: Command) -> list[str]:
    return [
        *map(formal, arguments(command)),
        *(["page = FALSE"] if has_page(command) else []),
        'progress = getOption("treeatlas.progress", interactive())',
    ]


def function(command: Command) -> str:
    options = arguments(command)
    given = [
        f'"{command.name}"',
        call("list", [f"{option.key} = {option.key}" for option in options]),
        call("list", [f"{option.key} = {converter(option)}" for option in options]),
        "progress",
        *(["page"] if has_page(command) else []),
    ]
    body = textwrap.indent(",\n".join(given), "    ")
    signature = call(f"{function_name(command)} <- function", formals(command))
    return f"{signature} {{\n  run_command(\n{body}\n  )\n}}\n"


def escaped(text: str) -> str:
    return re.sub(r"[\\%{}]", r"\\\g<0>", text)


def argument_help(command: Command, option: Option) -> str:
    text = escaped(command.help_in_program(option, lambda key: f"\0{key}\1"))
    text = text.replace("\0", r"\code{").replace("\1", "}") + "."
    if option.reads == "trees" and option.is_positional:
        return f"{INPUTS['trees']} A file may be {text}"
    return f"{text} {INPUTS[option.reads]}" if option.reads else text


def value(command: Command) -> str:
    others = [
        rf" With \code{{{option.key}}}: {INSTEAD[ANSWERS[option.key]]}."
        for option in command.options
        if option.changes_answer and option.key != "output"
    ]
    return VALUES[command.returns] + "".join(others)


def help_lines(command: Command, example: str) -> Iterator[str]:
    name = function_name(command)
    yield f"% {HEADING}"
    yield rf"\name{{{name}}}"
    yield rf"\alias{{{name}}}"
    yield rf"\title{{{escaped(command.question.split(';')[0].rstrip('.'))}}}"
    yield rf"\description{{The same as \command{{treeatlas {command.name}}}.}}"
    yield f"\\usage{{\n{call(name, formals(command))}\n}}"
    yield r"\arguments{"
    for option in arguments(command):
        yield rf"\item{{{option.key}}}{{{argument_help(command, option)}}}"
    if has_page(command):
        yield rf"\item{{page}}{{{PAGE}}}"
    yield rf"\item{{progress}}{{{PROGRESS}}}"
    yield "}"
    if command.notes:
        yield rf"\details{{\preformatted{{{escaped(command.notes)}}}}}"
    yield rf"\value{{{value(command)}}}"
    yield "\\examples{\n" + example.strip().replace("%", r"\%") + "\n}\n"


def main() -> None:
    program = describe(sys.argv[1])
    package = Path(sys.argv[2])
    _, *pieces = re.split(r"^## (\w+)\n", Path(sys.argv[3]).read_text("utf-8"), flags=re.MULTILINE)
    examples = dict(zip(pieces[::2], pieces[1::2], strict=True))
    if odd := set(examples) ^ set(map(function_name, program.commands)):
        sys.exit(f"{sys.argv[3]} needs one example for each command; see {', '.join(sorted(odd))}")
    functions = "\n".join([f"# {HEADING}\n", *map(function, program.commands)])
    (package / "R" / "commands.R").write_text(functions, "utf-8")
    for command in program.commands:
        name = function_name(command)
        page = "\n".join(help_lines(command, examples[name]))
        (package / "man" / f"{name}.Rd").write_text(page, "utf-8")
    with (package / "DESCRIPTION").open("a", encoding="utf-8") as description:
        description.write(f"Version: {program.version}\n")


if __name__ == "__main__":
    main()
