"""A slow oracle that follows the definitions, and checkers for anyone's results.

It is plain Python and shares no code with the fast core. The oracle takes its arguments to be
valid. A graph is anything that `adjacency` takes, and evidence gives states by their indices.
"""

from chordwise._support import publish as _publish
from chordwise.reference._checkers import (
    CheckError,
    check_greedy_order,
    check_junction_tree,
    check_mcs_order,
    check_order,
    check_rearrangement,
    check_triangulation,
)
from chordwise.reference._contraction import least_operations, path_cost
from chordwise.reference._elimination import (
    adjacency,
    best_value,
    fill_edges,
    greedy_order,
    is_chordal,
    maximal_cliques,
    mcs_order,
    removable_fill_edges,
    score,
    total_table_size,
    width,
)
from chordwise.reference._factors import (
    are_exchangeable,
    buckets,
    colour_passing,
    commutative_arguments,
    degree_of_freedom,
    deviation,
    joint,
    possible_rearrangements,
    rearrangements,
)
from chordwise.reference._inference import (
    evidence_probability,
    marginals,
    most_probable,
    posterior,
)
from chordwise.reference._propagation import belief_propagation

__all__ = [
    "CheckError",
    "adjacency",
    "are_exchangeable",
    "belief_propagation",
    "best_value",
    "buckets",
    "check_greedy_order",
    "check_junction_tree",
    "check_mcs_order",
    "check_order",
    "check_rearrangement",
    "check_triangulation",
    "colour_passing",
    "commutative_arguments",
    "degree_of_freedom",
    "deviation",
    "evidence_probability",
    "fill_edges",
    "greedy_order",
    "is_chordal",
    "joint",
    "least_operations",
    "marginals",
    "maximal_cliques",
    "mcs_order",
    "most_probable",
    "path_cost",
    "possible_rearrangements",
    "posterior",
    "rearrangements",
    "removable_fill_edges",
    "score",
    "total_table_size",
    "width",
]

_publish(__name__)
