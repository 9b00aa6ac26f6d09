"""Finding elimination orders, and what follows from one: cliques, trees and einsum paths."""

from chordwise._native import METHODS
from chordwise._triangulation.contraction import contraction_path
from chordwise._triangulation.criterion import Criterion
from chordwise._triangulation.orders import (
    check_method,
    eliminate,
    is_chordal,
    stop_check,
    total_table_size,
    triangulate,
)
from chordwise._triangulation.parts import (
    clique_of_steps,
    clique_tuples,
    fill_indices,
    junction_edges,
    separator_tuples,
    tree_decomposition,
)
from chordwise._triangulation.result import (
    JunctionTree,
    TechniqueRecord,
    Triangulation,
    summarise_triangulation,
)

__all__ = [
    "METHODS",
    "Criterion",
    "JunctionTree",
    "TechniqueRecord",
    "Triangulation",
    "check_method",
    "clique_of_steps",
    "clique_tuples",
    "contraction_path",
    "eliminate",
    "fill_indices",
    "is_chordal",
    "junction_edges",
    "separator_tuples",
    "stop_check",
    "summarise_triangulation",
    "total_table_size",
    "tree_decomposition",
    "triangulate",
]
