"""Write a typed Python function for each command: python_api.py PROGRAM FOLDER"""

import keyword
import sys
import textwrap
from pathlib import Path

from commands import Command, Option, describe

HEADER = '''"""{title}"""

# Generated from the commands' definitions.
# ruff: noqa: F401

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, overload

from ._distances import Distances
from ._inputs import DataLike, MatrixLike, PathLike, TableLike, TreesLike
from ._results import Result
from ._run import run
from ._table import Table
from ._trees import Trees

__all__ = [
{names}]
'''

RETURNS = {"result": "Result", "trees": "Trees", "table": "Table", "matrix": "Distances"}
TYPES = {
    "flag": "bool",
    "whole_number": "int",
    "number": "float",
    "text": "str",
    "path": "PathLike",
    "number_or_text": "float | str",
    "range": "int | range | str",
    "positions": "int | str | Iterable[int | str]",
    "code": "str | Iterable[int]",
}


def name_of(key: str) -> str:
    return key + "_" if keyword.iskeyword(key) else key


def type_of(option: Option) -> str:
    if option.reads == "table" and option.repeats:
        return "TableLike | list[Any]"
    if option.reads:
        return option.reads.capitalize() + "Like"
    if option.repeats or (option.is_list and option.type == "text"):
        return "str | Iterable[str]"
    if option.is_list and option.type == "number":
        return "float | Iterable[float]"
    return TYPES[option.type]


def parameter(option: Option) -> str:
    start = f"{name_of(option.key)}: {type_of(option)}"
    if option.required:
        return start
    return start + (" = False" if option.is_flag else " | None = None")


def signature(command: Command, options: list[Option], returns: str) -> str:
    positional = [parameter(option) for option in options if option.is_positional]
    named = [parameter(option) for option in options if not option.is_positional]
    lines = "".join(f"    {line},\n" for line in [*positional, "*", *named])
    return f"def {command.name.split()[-1]}(\n{lines}) -> {returns}:"


def docstring(command: Command) -> str:
    lines = [command.question, "", "Parameters", "----------"]
    for option in command.arguments():
        text = command.help_in_program(option, lambda key: f"`{name_of(key)}`")
        if option.reads:
            text += ". A path, its text, or the same in memory."
        lines += [name_of(option.key), *("    " + line for line in textwrap.wrap(text, 88))]
    if command.notes:
        lines += ["", "Notes", "-----", *command.notes.split("\n")]
    text = "\n".join(lines).replace("\\", "\\\\")
    return textwrap.indent(f'"""{text}\n"""', "    ")


def function(command: Command) -> str:
    options = command.arguments()
    returns = RETURNS[command.returns]
    usual = [option for option in options if not option.changes_answer]
    text = ""
    if usual != options:
        text += f"@overload\n{signature(command, usual, returns)} ...\n"
        text += f"@overload\n{signature(command, options, 'Any')} ...\n"
        returns = "Any"
    kinds = "".join(
        f'        "{name_of(option.key)}": "{option.reads or "flag"}",\n'
        for option in options
        if option.reads or option.is_flag
    )
    return (
        f"{text}{signature(command, options, returns)}\n{docstring(command)}\n"
        f'    answer: {returns} = run("{command.name}", locals(), {{\n{kinds}    }})\n'
        "    return answer\n"
    )


def module(title: str, commands: list[Command]) -> str:
    names = sorted(command.name.split()[-1] for command in commands)
    header = HEADER.format(title=title, names="".join(f'    "{name}",\n' for name in names))
    return "\n\n".join([header, *map(function, commands)])


def main() -> None:
    program = describe(sys.argv[1])
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for family, title in {"": "The commands of one word.", **program.families}.items():
        own = [command for command in program.commands if command.name.rpartition(" ")[0] == family]
        (folder / f"{family or '_commands'}.py").write_text(module(title, own), encoding="utf-8")


if __name__ == "__main__":
    main()
