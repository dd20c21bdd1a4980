"""Write the man page and the completions for bash and zsh: shell.py PROGRAM FOLDER"""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from commands import Command, Option, Program, describe

MAN_PAGE = """.TH TREEATLAS 1 "" "treeatlas {version}"
.SH NAME
treeatlas \\- statistics of sets of phylogenetic trees
.SH SYNOPSIS
.B treeatlas
.I COMMAND
.RI [ OPTIONS "] [" FILES ]
.SH DESCRIPTION
Finds the structure in posteriors, bootstraps and gene trees, and says how far to trust it.
Start with
.BR "treeatlas explore FILES \\-\\-prefix NAME" .
Data goes to standard output, and messages to standard error.
{topics}
.SH COMMANDS
{commands}
.SH EXIT STATUS
0 if the analysis ran, whatever its verdict; 2 for bad input or usage;
3 from \\fBconverge \\-\\-fail\\-unconverged\\fR; 1 for anything else.
.SH SEE ALSO
The manual, in \\fIshare/doc/treeatlas/docs\\fR beside the program.
"""

# Both shells run this; it sets `offers` from the words so far, and leaves it empty for a file.
OFFERS = """_treeatlas_offers() {{
  local name=$1 previous=$2 current=$3
  offers=
  case $name in
{cases}
  esac
}}
"""

BASH = """_treeatlas() {
  local offers current=${COMP_WORDS[COMP_CWORD]}
  _treeatlas_offers "${COMP_WORDS[*]:1:COMP_CWORD-1} " "${COMP_WORDS[COMP_CWORD-1]}" "$current"
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$current")
}
complete -o default -F _treeatlas treeatlas
"""

ZSH = """local offers
_treeatlas_offers "${words[2,CURRENT-1]} " "$words[CURRENT-1]" "$PREFIX"
compadd -- ${=offers} || _files
"""


def roff(text: str) -> str:
    lines = text.replace("\\", "\\e").replace("-", "\\-").split("\n")
    return "\n".join("\\&" + line if line.startswith((".", "'")) else line for line in lines)


def man_entry(option: Option) -> str:
    value = f" \\fI{option.value}\\fR" if not (option.is_flag or option.is_positional) else ""
    return f".TP\n\\fB{roff(', '.join(option.names))}\\fR{value}\n{roff(option.help)}"


def man_sections(commands: list[Command]) -> Iterator[str]:
    noted = {""}
    for command in commands:
        yield f".SS {command.name}\n{roff(command.question)}"
        for example in command.examples:
            line = roff(f"treeatlas {command.name} {example.arguments}").replace("'", "\\(aq")
            yield f".PP\n{roff(example.purpose)}:\n.RS\n.EX\n{line}\n.EE\n.RE"
        yield from map(man_entry, command.options)
        if command.notes not in noted:
            noted.add(command.notes)
            yield f".PP\n.nf\n{roff(command.notes)}\n.fi"


def offer(words: list[str]) -> str:
    return f"offers={shlex.quote(' '.join(words))}"


def case_of(command: Command) -> Iterator[str]:
    named = [option for option in command.options if not option.is_positional]
    yield f'    "{command.name} "*) case $previous in'
    for option in named:
        if not option.is_flag:
            yield f"      {'|'.join(option.names)}) {offer(option.choices)} ;;"
    flags = offer([name for option in named for name in option.names] + ["--help"])
    first = command.options[0]
    values = offer(first.choices if first.is_positional else [])
    yield f"      *) case $current in -*) {flags} ;; *) {values} ;; esac ;;"
    yield "    esac ;;"


def cases(program: Program) -> Iterator[str]:
    names = [command.name.split() for command in program.commands]
    yield f'    " ") {offer([*dict.fromkeys(name[0] for name in names), "--help", "--version"])} ;;'
    for family in program.families:
        yield f'    "{family} ") {offer([name[1] for name in names if name[0] == family])} ;;'
    for command in program.commands:
        yield from case_of(command)


def main() -> None:
    program = describe(sys.argv[1])
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    offers = OFFERS.format(cases="\n".join(cases(program)))
    sections = "\n".join(man_sections(program.commands))
    topics = "\n".join(
        f".TP\n{roff(question)}\n.B {', '.join(words)}"
        for question, words in program.topics.items()
    )
    for name, text in (
        ("treeatlas.1", MAN_PAGE.format(version=program.version, topics=topics, commands=sections)),
        ("treeatlas", offers + BASH),
        ("_treeatlas", "#compdef treeatlas\n" + offers + ZSH),
    ):
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
