"""Small junction trees and exchangeable factors for graphical models."""

from chordwise._convert import as_graph
from chordwise._errors import (
    ChordwiseError,
    FileError,
    FormatError,
    FormatWarning,
    InputError,
    InputTypeError,
    LimitError,
)
from chordwise._factor_graph import Factor, FactorGraph
from chordwise._files import read
from chordwise._graph import Graph
from chordwise._native import VERSION as __version__
from chordwise._result import JunctionTree, Triangulation
from chordwise._triangulate import eliminate, is_chordal, total_table_size, triangulate

__all__ = [
    "ChordwiseError",
    "Factor",
    "FactorGraph",
    "FileError",
    "FormatError",
    "FormatWarning",
    "Graph",
    "InputError",
    "InputTypeError",
    "JunctionTree",
    "LimitError",
    "Triangulation",
    "__version__",
    "as_graph",
    "eliminate",
    "is_chordal",
    "read",
    "total_table_size",
    "triangulate",
]
