"""The commands and their options, as `treeatlas --describe` gives them."""

import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

#: What a command returns when it is given one of the options that change its answer. Of two
#: such options, the one that is declared later decides.
ANSWERS = {
    "bounds": "table",
    "distances": "matrix",
    "epsilon_net": "table",
    "geodesic": "trees",
    "matching": "table",
    "output": "nothing",
    "relabel": "table",
    "table": "table",
    "write_net": "result",
}


@dataclass(frozen=True)
class Option:
    names: list[str]
    key: str
    value: str
    type: str
    default: str
    help: str
    help_in_program: str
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
    def is_flag(self) -> bool:
        return self.type == "flag"

    @property
    def default_value(self) -> int | float | str | None:
        """None if there is no default, or if the input decides it and so the help uses words."""
        if re.fullmatch(r"-?\d+", self.default) and self.type != "number":
            return int(self.default)
        if re.fullmatch(r"-?[\d.]+(e-?\d+)?", self.default):
            return float(self.default)
        is_word = self.default in self.choices or (
            re.fullmatch(r"[\w,-]+", self.default) and self.default != "none"
        )
        return self.default if is_word and self.type in ("text", "number_or_text") else None


@dataclass(frozen=True)
class Example:
    purpose: str
    arguments: str


@dataclass(frozen=True)
class Command:
    name: str
    question: str
    examples: list[Example]
    notes: str
    returns: str
    options: list[Option]

    def arguments(self) -> list[Option]:
        """The options that a program may give."""
        return [option for option in self.options if not option.for_shell]

    def help_in_program(self, option: Option, spell: Callable[[str], str]) -> str:
        """Its help, with `spell(key)` for each option that it names."""
        keys = {name: other.key for other in self.options for name in other.names}
        words = []
        for word in option.help_in_program.split(" "):
            name = word.rstrip(",;:)")
            words.append(
                word.replace(name, spell(keys[name])) if name in keys and name[0] == "-" else word
            )
        return " ".join(words)


@dataclass(frozen=True)
class Program:
    version: str
    #: For each question that users come with, the first words of the commands that answer it.
    topics: dict[str, list[str]]
    families: dict[str, str]
    commands: list[Command]


def describe(program: str) -> Program:
    found = json.loads(subprocess.check_output([program, "--describe"]))
    for command in found["commands"]:
        command["examples"] = [Example(**example) for example in command["examples"]]
        command["options"] = [Option(**option) for option in command["options"]]
    topics = {topic["question"]: topic["commands"] for topic in found["topics"]}
    commands = [Command(**command) for command in found["commands"]]
    return Program(found["version"], topics, found["families"], commands)
