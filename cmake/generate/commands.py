"""The commands and their options, as `treeatlas --describe` gives them."""

import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    names: list[str]
    key: str
    value: str
    help: str
    repeats: bool
    is_list: bool
    required: bool
    reads: str
    choices: list[str]
    for_shell: bool
    changes_answer: bool

    @property
    def is_positional(self) -> bool:
        return not self.names[0].startswith("-")

    @property
    def is_path(self) -> bool:
        return self.value in ("FILE", "DIR", "P")


@dataclass(frozen=True)
class Command:
    name: str
    question: str
    notes: str
    returns: str
    options: list[Option]

    def arguments(self) -> list[Option]:
        """The options that a program may give."""
        return [option for option in self.options if not option.for_shell]

    def help_in_program(self, option: Option, spell: Callable[[str], str]) -> str:
        """Its help on one line, with `spell(key)` for each option that it names."""
        keys = {name: other.key for other in self.options for name in other.names}
        text = option.help
        for for_shell, instead in (
            (r"; - is standard input", ""),
            (r"Write here and not to standard output", "Write the main result to this file"),
            (r" \(default: treeatlas\)", ""),
            (r"^Write JSON$", "Write JSON to --output"),
            (r"^The same( as FILE)?$", "The same as the first argument"),
            (r"; may be repeated", "; one or several"),
            (r"\n(?=[\w-]+: )", "; "),
            (r"\n", " "),
        ):
            text = re.sub(for_shell, instead, text)
        return re.sub(
            r"(?<![\w-])--?[a-zA-Z][\w-]*",
            lambda found: spell(keys[found[0]]) if found[0] in keys else found[0],
            text,
        )


@dataclass(frozen=True)
class Program:
    version: str
    families: dict[str, str]
    commands: list[Command]


def describe(program: str) -> Program:
    found = json.loads(subprocess.check_output([program, "--describe"]))
    commands = [
        Command(**{**command, "options": [Option(**option) for option in command["options"]]})
        for command in found["commands"]
    ]
    return Program(found["version"], found["families"], commands)
