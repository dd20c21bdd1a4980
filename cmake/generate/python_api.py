"""Write a typed Python function for each command: python_api.py PROGRAM FOLDER"""

import json
import keyword
import shlex
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from commands import ANSWERS, Command, Example, Option, describe

HEADER = '''"""{title}"""

# Generated from the commands' definitions.
# ruff: noqa: F401

from collections.abc import Iterable
from typing import Any, Literal, overload

from ._distances import Distances
from ._inputs import DataLike, MatrixLike, PathLike, TableLike, TreesLike
from ._progress import Progress
from ._results import Result
from ._run import marking_defaults, run
from ._table import Table
from ._trees import Trees

__all__ = [
{names}]
'''

RETURNS = {
    "result": "Result",
    "trees": "Trees",
    "table": "Table",
    "matrix": "Distances",
    "nothing": "None",
}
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
PROGRESS_HELP = (
    "Whether to show a bar, or a function to call with a task's name, how much of it is done and "
    "how much there is (default: a bar in a terminal or a notebook)"
)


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
    if option.choices:
        return f"Literal{json.dumps(option.choices)}"
    return TYPES[option.type]


def parameter(option: Option) -> str:
    default = False if option.is_flag else option.default_value
    annotation = type_of(option) + (" | None" if default is None and not option.required else "")
    # In quotes, `help` shows the name of a long union, and not all its members.
    start = f"{name_of(option.key)}: {repr(annotation) if 'Like' in annotation else annotation}"
    return start if option.required else f"{start} = {default!r}"


def given(option: Option) -> str:
    return f"{name_of(option.key)}: {'Literal[True]' if option.is_flag else type_of(option)}"


def left_out(option: Option) -> str:
    return name_of(option.key) + (": Literal[False] = False" if option.is_flag else ": None = None")


def signature(command: Command, returns: str, special: dict[str, str]) -> str:
    """`special` has the parameters, by key, that are not to be written as usual."""
    options = command.arguments()
    positional = [parameter(option) for option in options if option.is_positional]
    named = [special.get(each.key, parameter(each)) for each in options if not each.is_positional]
    parameters = [*positional, "*", *named, 'progress: "Progress" = None']
    lines = "".join(f"    {line},\n" for line in parameters)
    return f"def {command.name.split()[-1]}(\n{lines}) -> {returns}:"


def changers(command: Command) -> list[Option]:
    return [option for option in command.arguments() if option.changes_answer]


def any_answer(command: Command) -> str:
    answers = [command.returns, *(ANSWERS[option.key] for option in changers(command))]
    answers += ["nothing"] if "matrix" in answers else []
    return " | ".join(RETURNS[answer] for answer in dict.fromkeys(answers))


def overloads(command: Command) -> Iterator[str]:
    """The usual call, one for each option that changes the answer, and one for any call."""
    yield signature(
        command, RETURNS[command.returns], {o.key: left_out(o) for o in changers(command)}
    )
    for place, option in enumerate(changers(command)):
        answer = ANSWERS[option.key]
        rivals = [o for o in changers(command)[place:] if ANSWERS[o.key] not in (answer, "nothing")]
        # A matrix alone is not returned once it has gone to a file.
        if answer == "matrix":
            rivals += [o for o in command.options if o.key == "output"]
        elif answer == "nothing":
            rivals = changers(command)
        special = {rival.key: left_out(rival) for rival in rivals} | {option.key: given(option)}
        yield signature(command, RETURNS[answer], special)
    yield signature(command, any_answer(command), {})


def example_call(command: Command, example: Example) -> str:
    by_name = {name: option for option in command.options for name in option.names}
    words = iter(shlex.split(example.arguments))
    inputs, keywords = [], []
    for word in words:
        if (option := by_name.get(word)) is None:
            inputs.append(word)
            continue
        value = "True" if option.is_flag else next(words)
        is_bare = option.is_flag or option.type in ("number", "whole_number")
        keywords.append(f"{name_of(option.key)}={value if is_bare else json.dumps(value)}")
    first = [json.dumps(inputs)] if len(inputs) > 1 else list(map(json.dumps, inputs))
    return f"treeatlas.{command.name.replace(' ', '.')}({', '.join([*first, *keywords])})"


def docstring(command: Command) -> str:
    lines = [command.question, "", "Examples", "--------"]
    for example in command.examples:
        lines += [f"{example.purpose}:", "", f"    {example_call(command, example)}", ""]
    lines += ["Parameters", "----------"]
    helps = {
        name_of(option.key): command.help_in_program(option, lambda key: f"`{name_of(key)}`")
        + (". A path, its text, or the same in memory." if option.reads else "")
        for option in command.arguments()
    }
    for name, text in {**helps, "progress": PROGRESS_HELP}.items():
        lines += [name, *("    " + line for line in textwrap.wrap(text, 88))]
    lines += ["", "Returns", "-------", RETURNS[command.returns]]
    lines += [f"    With `{o.key}`: {RETURNS[ANSWERS[o.key]]}." for o in changers(command)]
    if command.notes:
        lines += ["", "Notes", "-----", *command.notes.split("\n")]
    text = "\n".join(lines).replace("\\", "\\\\")
    return textwrap.indent(f'"""{text}\n"""', "    ")


def function(command: Command) -> str:
    text = (
        "".join(f"@overload\n{each} ...\n" for each in overloads(command))
        if changers(command)
        else ""
    )
    returns = any_answer(command)
    kinds = "".join(
        f'        "{name_of(option.key)}": "{option.reads or "flag"}",\n'
        for option in command.arguments()
        if option.reads or option.is_flag
    )
    return (
        f"{text}@marking_defaults\n{signature(command, returns, {})}\n{docstring(command)}\n"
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
