"""Statistics of sets of phylogenetic trees. Start with `explore`.

There is a function for each command of the treeatlas program, with the same options and numbers.
Those of two words are in `treeatlas.ranked` and `treeatlas.subtrees`.
"""

from . import ranked as ranked
from . import subtrees as subtrees
from ._commands import *  # noqa: F403
from ._commands import extract
from ._core import InputError as InputError
from ._core import version
from ._distances import Distances as Distances
from ._results import Record as Record
from ._results import Result as Result
from ._run import InputWarning as InputWarning
from ._table import Table as Table
from ._trees import Trees as Trees

# Signatures and pickles name these by their public place.
for _public in (Distances, InputError, InputWarning, Record, Result, Table, Trees):
    _public.__module__ = __name__
read_trees = extract
__version__ = version
