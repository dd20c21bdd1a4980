"""What an analysis returns."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from html import escape
from typing import Any, TypeVar
from urllib.parse import quote

from . import _core
from ._table import Table, table_from
from ._trees import Trees

_Value = TypeVar("_Value")


class Record(dict[str, _Value]):
    """A dict whose keys are attributes too, unless a dict has that attribute already."""

    def __getattr__(self, name: str) -> _Value:
        if name not in self:
            raise AttributeError(f"there is no {name!r} here; there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]


@dataclass(frozen=True)
class StoredParts:
    """The parts of a result that has been pickled."""

    verdict: list[str]
    tables: Record[Table]
    trees: Trees | None
    figures: Record[str]
    json: str | None
    html: str | None


class LiveParts:
    """The same parts, each of which the library makes only when it is asked for."""

    def __init__(self, document: _core.Document) -> None:
        self._document = document

    def __reduce__(self) -> Any:
        return StoredParts, tuple(getattr(self, part.name) for part in fields(StoredParts))

    @property
    def verdict(self) -> list[str]:
        return self._document.verdict()

    @cached_property
    def tables(self) -> Record[Table]:
        return Record({name: table_from(cells) for name, cells in self._document.tables().items()})

    @cached_property
    def trees(self) -> Trees | None:
        return None if self._document.trees is None else Trees(self._document.trees)

    @cached_property
    def figures(self) -> Record[str]:
        return Record(self._document.figures())

    @property
    def json(self) -> str | None:
        return self._document.json()

    @property
    def html(self) -> str | None:
        return self._document.html()


class Result(Mapping[str, Any]):
    """A verdict, tables and trees, with the keys of the command's JSON.

    A key is an attribute too, as in `result.clusters.k`, unless this class has one of that name:
    `result.trees` is the trees that were found, and `result["trees"]` the number that were read.
    """

    def __init__(self, command: str, parts: LiveParts | StoredParts) -> None:
        self._command = command
        self._parts = parts

    def __reduce__(self) -> Any:
        return Result, (self._command, self._parts)

    @property
    def verdict(self) -> str:
        """In plain words."""
        return "\n".join(self._parts.verdict)

    @property
    def tables(self) -> Record[Table]:
        """By name, the main one first."""
        return self._parts.tables

    @property
    def trees(self) -> Trees:
        """The trees that were found or built, such as each cluster's consensus."""
        if self._parts.trees is None:
            raise AttributeError("trees")
        return self._parts.trees

    @property
    def figures(self) -> Record[str]:
        """By name, as SVG."""
        return self._parts.figures

    def to_pandas(self, table: str | None = None) -> Any:
        """The table of this name, or else the main one, as a `pandas.DataFrame`."""
        if not self.tables:
            raise ValueError(f"this result of '{self._command}' has no table")
        if table is not None and table not in self.tables:
            raise KeyError(f"there is no table {table!r}; there are {', '.join(self.tables)}")
        return self.tables[table or next(iter(self.tables))].to_pandas()

    def html(self) -> str:
        """The interactive report, as a page that needs no network."""
        page = self._parts.html
        if page is None:
            raise ValueError(f"'{self._command}' makes no report")
        return page

    @cached_property
    def _values(self) -> dict[str, Any]:
        return dict(json.loads(self._parts.json or "{}", object_hook=Record))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "trees" or name not in self._values:
            raise AttributeError(
                f"this result of '{self._command}' has no {name}; it has {self._contents()}"
            )
        return self._values[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _contents(self) -> str:
        parts = [f"tables {', '.join(self.tables)}"] if self.tables else []
        parts += [] if self._parts.trees is None else ["trees"]
        return "; ".join([*parts, f"keys {', '.join(self)}"])

    def __repr__(self) -> str:
        return f"{self.verdict}\n<treeatlas.Result of {self._command}: {self._contents()}>".lstrip()

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(line)}</p>" for line in self._parts.verdict]
        if self.figures:
            # As an image, its styles and names cannot clash with the notebook's.
            name, svg = next(iter(self.figures.items()))
            parts.append(f'<img alt="{name}" src="data:image/svg+xml,{quote(svg)}">')
        elif self.tables:
            parts.append(next(iter(self.tables.values()))._repr_html_())
        return "".join([*parts, f"<p><small>{escape(self._contents())}</small></p>"])
