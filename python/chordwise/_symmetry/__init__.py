"""Exchangeable tables, and colour passing."""

from chordwise._symmetry.exchange import (
    Rearrangements,
    are_exchangeable,
    buckets,
    canonical_form,
    commutative_arguments,
    degree_of_freedom,
    find_rearrangement,
    possible_rearrangements,
)
from chordwise._symmetry.groups import TableGroups, group_exchangeable
from chordwise._symmetry.lifting import (
    LiftedEdge,
    LiftedFactor,
    LiftedGraph,
    LiftedVariable,
    colour_passing,
)
from chordwise._symmetry.sliced import SlicedLifting

__all__ = [
    "LiftedEdge",
    "LiftedFactor",
    "LiftedGraph",
    "LiftedVariable",
    "Rearrangements",
    "SlicedLifting",
    "TableGroups",
    "are_exchangeable",
    "buckets",
    "canonical_form",
    "colour_passing",
    "commutative_arguments",
    "degree_of_freedom",
    "find_rearrangement",
    "group_exchangeable",
    "possible_rearrangements",
]
