"""Run a command, and convert its document."""

import logging
import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._distances import distances_from
from ._inputs import give_data, give_matrix, give_table, give_trees
from ._progress import Bar, report_for
from ._results import LiveParts, Result
from ._table import table_from
from ._trees import Trees

_GIVE: dict[str, Any] = {
    "trees": give_trees,
    "table": give_table,
    "matrix": give_matrix,
    "data": give_data,
}


class InputWarning(UserWarning):
    """Something doubtful in the input, which did not stop the work."""


_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Default:
    """A value that only stands in a signature, and that the caller did not give."""


class _DefaultInt(_Default, int): ...


class _DefaultFloat(_Default, float): ...


class _DefaultStr(_Default, str): ...


def marking_defaults(function: _Function) -> _Function:
    """The library refuses an option that would do nothing, so it must not be sent the defaults."""
    marked = {int: _DefaultInt, float: _DefaultFloat, str: _DefaultStr}
    function.__kwdefaults__ = {
        name: marked[type(value)](value) if type(value) in marked else value
        for name, value in (function.__kwdefaults__ or {}).items()
    }
    return function


def _word(value: object) -> bytes:
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    return os.fsencode(value if isinstance(value, os.PathLike | bytes) else str(value))


def _words(key: str, value: object) -> list[bytes]:
    if key == "k" and isinstance(value, range) and value.step == 1:
        return [_word(f"{value.start}-{value.stop - 1}")]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_word(item) for item in value]
    return [_word(value)]


def _call(command: str, kinds: dict[str, str], arguments: dict[str, Any]) -> _core.Call:
    call = _core.Call(command)
    for name, value in arguments.items():
        if (
            value is None
            or (value is False and kinds.get(name) == "flag")
            or isinstance(value, _Default)
        ):
            continue
        key, kind = name.rstrip("_"), kinds.get(name)
        if kind is None:
            call.set(key, _words(key, value))
        elif kind != "flag":
            _GIVE[kind](call, key, value)
        elif not isinstance(value, int | np.bool_):
            raise TypeError(f"{name} takes True or False, not {value!r}")
        elif value:
            call.set(key, [])
    return call


def _convert(command: str, document: _core.Document) -> Any:
    if not document.is_bare:
        return Result(command, LiveParts(document))
    if document.matrix is not None:
        return distances_from(document.matrix)
    if document.trees is not None:
        return Trees(document.trees)
    return next(map(table_from, document.tables().values()), None)


def run(command: str, arguments: dict[str, Any], kinds: dict[str, str]) -> Any:
    """`kinds` says which of the arguments are flags, and what the inputs among them hold."""
    notices: list[tuple[str, bool]] = []
    progress = report_for(arguments.pop("progress"))

    def notify(text: str, is_warning: bool) -> None:
        notices.append((text, is_warning))

    try:
        return _convert(command, _call(command, kinds, arguments).run(notify, progress))
    finally:
        if isinstance(progress, Bar):
            progress.clear()
        for notice, is_warning in notices:
            if is_warning:
                warnings.warn(notice, InputWarning, stacklevel=3)
            else:
                # At this level it is seen by default, as an approximation or a burn-in must be.
                logging.getLogger("treeatlas").warning("%s", notice)
