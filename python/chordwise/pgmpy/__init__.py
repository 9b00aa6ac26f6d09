"""pgmpy's exact inference, junction trees and elimination orders, computed by chordwise."""

from chordwise._support import Patch
from chordwise._support import publish as _publish
from chordwise.pgmpy._dynamic import DBNInference
from chordwise.pgmpy._exact import BeliefPropagation, VariableElimination
from chordwise.pgmpy._factors import UnsupportedModelError
from chordwise.pgmpy._orders import MinFill, MinNeighbors, MinWeight, WeightedMinFill
from chordwise.pgmpy._patch import patch, unpatch
from chordwise.pgmpy._query import UnknownStateError, UnknownVariableError
from chordwise.pgmpy._tree import junction_tree

__all__ = [
    "BeliefPropagation",
    "DBNInference",
    "MinFill",
    "MinNeighbors",
    "MinWeight",
    "Patch",
    "UnknownStateError",
    "UnknownVariableError",
    "UnsupportedModelError",
    "VariableElimination",
    "WeightedMinFill",
    "junction_tree",
    "patch",
    "unpatch",
]

_publish(__name__)
