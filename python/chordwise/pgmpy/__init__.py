"""pgmpy's exact inference on chordwise's elimination orders. The arithmetic stays pgmpy's."""

from chordwise.pgmpy._inference import BeliefPropagation, VariableElimination
from chordwise.pgmpy._orders import MinFill, MinNeighbors, MinWeight, WeightedMinFill
from chordwise.pgmpy._patch import Patch, patch, unpatch
from chordwise.pgmpy._tree import junction_tree

__all__ = [
    "BeliefPropagation",
    "MinFill",
    "MinNeighbors",
    "MinWeight",
    "Patch",
    "VariableElimination",
    "WeightedMinFill",
    "junction_tree",
    "patch",
    "unpatch",
]
