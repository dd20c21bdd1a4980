"""Tables, to and from the library."""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np

_ROWS_SHOWN = 10
_LARGEST_EXACT = 2.0**53
_NUMBER_OR_NOTHING = re.compile(r"(-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?)?")


class Table(dict[str, Any]):
    """Columns by name, as NumPy arrays of numbers or lists of text.

    `pandas.DataFrame(table)` takes it as it is. NA is NaN, and whole numbers are integers.
    """

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self)

    def _preview(self) -> tuple[list[list[str]], str]:
        shown = zip(*(column[:_ROWS_SHOWN] for column in self.values()), strict=True)
        rows = [[f"{x:.6g}" if isinstance(x, float) else str(x) for x in row] for row in shown]
        count = len(next(iter(self.values()), ()))
        return [list(self), *rows], f"[{count} rows x {len(self)} columns]"

    def __repr__(self) -> str:
        rows, size = self._preview()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join([*("  ".join(map(str.rjust, row, widths)) for row in rows), size])

    def _repr_html_(self) -> str:
        rows, size = self._preview()
        tags = ["th"] + ["td"] * len(rows)
        lines = (
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
            for tag, row in zip(tags, rows, strict=False)
        )
        return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table><p>{size}</p>"


def _column_from(cells: bytearray | list[str]) -> Any:
    if isinstance(cells, list):
        return cells
    numbers = np.frombuffer(cells)
    is_whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < _LARGEST_EXACT)
    return numbers.astype(np.int64) if is_whole.all() else numbers


def numbers_or_texts(cells: list[str]) -> Any:
    """A column with anything but numbers stays text, as does one with a label such as 007."""
    if not all(map(_NUMBER_OR_NOTHING.fullmatch, cells)):
        return cells
    return _column_from(bytearray(np.array([float(cell or "nan") for cell in cells]).data))


def table_from(columns: dict[str, Any]) -> Table:
    return Table({name: _column_from(cells) for name, cells in columns.items()})


def _cells_of(column: Iterable[Any]) -> list[float] | list[str]:
    if isinstance(column, str):
        raise TypeError(f"a table's columns are sequences, not text such as {column[:20]!r}")
    cells = list(column)
    if all(isinstance(cell, float) for cell in cells):
        return cells
    absent = ("None", "nan", "<NA>", "NaT")
    return ["NA" if not isinstance(x, str) and str(x) in absent else str(x) for x in cells]


def names_its_rows(frame: Any) -> bool:
    """Whole numbers in an index without a name are only what filtering left of a count."""
    return bool(frame.index.name or frame.index.dtype.kind == "O")


def columns_of(table: Any) -> list[tuple[str, list[float] | list[str]]]:
    """Of a mapping, a series or a data frame, with its index if that names the rows."""
    if hasattr(table, "to_frame") and not hasattr(table, "columns"):
        table = table.to_frame()
    if hasattr(table, "columns") and names_its_rows(table) and table.index.name not in table:
        table = table.rename_axis(table.index.name or "row_name").reset_index()
    columns = [(str(name), _cells_of(column)) for name, column in table.items()]
    if len({len(cells) for _, cells in columns}) > 1:
        raise ValueError("the table's columns differ in length; give each a cell for every row")
    return columns
