"""What an analysis returns."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from html import escape
from typing import Any
from urllib.parse import quote

from . import _core
from ._table import Table, table_from
from ._trees import Trees


class Result(Mapping[str, Any]):
    """A verdict, tables and trees. As a mapping it has the keys of the command's JSON."""

    def __init__(self, command: str, document: _core.Document) -> None:
        self._command = command
        self._document = document

    @property
    def verdict(self) -> str:
        """In plain words."""
        return "\n".join(self._document.verdict())

    @cached_property
    def tables(self) -> dict[str, Table]:
        """By name, the main one first."""
        return {name: table_from(columns) for name, columns in self._document.tables().items()}

    @cached_property
    def trees(self) -> Trees:
        """The trees that were found or built, such as each cluster's consensus."""
        if self._document.trees is None:
            raise AttributeError(f"this result of '{self._command}' has no trees")
        return Trees(self._document.trees)

    @cached_property
    def figures(self) -> dict[str, str]:
        """By name, as SVG."""
        return dict(self._document.figures())

    def html(self) -> str:
        """The interactive report, as a page that needs no network."""
        page = self._document.html()
        if page is None:
            raise ValueError(f"'{self._command}' makes no report")
        return page

    @cached_property
    def _values(self) -> dict[str, Any]:
        return dict(json.loads(self._document.json() or "{}"))

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _contents(self) -> str:
        parts = [f"tables {', '.join(self.tables)}"] if self.tables else []
        parts += [] if self._document.trees is None else ["trees"]
        return "; ".join([*parts, f"keys {', '.join(self)}"])

    def __repr__(self) -> str:
        return f"{self.verdict}\n<treeatlas.Result of {self._command}: {self._contents()}>".lstrip()

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(line)}</p>" for line in self._document.verdict()]
        if self.figures:
            # As an image, its styles and names cannot clash with the notebook's.
            name, svg = next(iter(self.figures.items()))
            parts.append(f'<img alt="{name}" src="data:image/svg+xml,{quote(svg)}">')
        elif self.tables:
            parts.append(next(iter(self.tables.values()))._repr_html_())
        return "".join([*parts, f"<p><small>{escape(self._contents())}</small></p>"])
