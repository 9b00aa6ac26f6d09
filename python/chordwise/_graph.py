"""A labelled graph with state counts."""

import os
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._errors import InputError, InputTypeError
from chordwise._frozen import Frozen
from chordwise._labels import Nodes, as_nodes, in_node_order, in_stable_order

States: TypeAlias = int | Iterable[int] | Mapping[Any, int]
NodesArgument: TypeAlias = Iterable[Hashable] | int | None


class Graph(Frozen):
    """An immutable undirected graph whose nodes have state counts.

    `edges` holds pairs of hashable labels, or is an (m, 2) integer array; self loops and
    repeats are ignored. `nodes` gives the labels, or a count n for 0..n-1; without it, nodes
    come in order of first appearance. `states` is one count, a sequence in node order, or a
    mapping.

    >>> graph = Graph([("a", "b"), ("b", "c")], states={"a": 2, "b": 3, "c": 4})
    >>> graph.nodes, graph.edges, graph.states["b"]
    (('a', 'b', 'c'), (('a', 'b'), ('b', 'c')), 3)
    """

    _core: _native.Graph
    _nodes: Nodes

    def __init__(
        self, edges: Iterable[Any], nodes: NodesArgument = None, states: States = 2
    ) -> None:
        self._adopt(*_read_edges(edges, as_nodes(nodes)), states)

    def _adopt(self, core: _native.Graph, nodes: Nodes, states: States | None) -> None:
        # The extension's constructors already give every node two states.
        if states is not None and (type(states) is not int or states != 2):
            core = core.with_states(_state_counts(states, nodes), nodes)
        self.__dict__.update(_core=core, _nodes=nodes)

    @classmethod
    def _wrap(cls, core: _native.Graph, nodes: Nodes, states: States | None = None) -> Self:
        graph = cls.__new__(cls)
        graph._adopt(core, nodes, states)
        return graph

    @classmethod
    def from_scopes(
        cls, scopes: Iterable[Iterable[Hashable]], nodes: NodesArgument = None, states: States = 2
    ) -> Self:
        """The graph in which each scope is a clique.

        >>> Graph.from_scopes([("a", "b", "c"), ("d",)])
        Graph(4 nodes, 3 edges)
        """
        numbered, labels = _native.Lists.from_labels(in_stable_order(scopes), as_nodes(nodes))
        return cls._wrap(_native.Graph.from_scopes(len(labels), numbered), labels, states)

    @classmethod
    def from_adjacency(
        cls, adjacency: Any, nodes: NodesArgument = None, states: States = 2
    ) -> Self:
        """The graph of a mapping from nodes to neighbours, or of a dense or SciPy sparse matrix.

        An entry in either direction makes an undirected edge. For a matrix, `nodes` names the rows.

        >>> Graph.from_adjacency([[0, 1], [1, 0]], nodes="xy").edges
        (('x', 'y'),)
        """
        labels = as_nodes(nodes)
        if isinstance(adjacency, Mapping):
            keys, values = adjacency.keys(), adjacency.values()
            return cls._wrap(*_native.Graph.from_neighbours(keys, values, labels, False), states)
        size, edges = _read_matrix(adjacency)
        core, numbers = _native.Graph.from_array(edges, as_nodes(size))
        if labels is None:
            return cls._wrap(core, numbers, states)
        if len(labels) != size:
            raise InputError(f"{len(labels)} nodes were given for a matrix of {size} rows")
        _native.Lists.from_labels((), labels)  # Rejects repeated and unhashable labels.
        return cls._wrap(core, labels, states)

    def with_states(self, states: States) -> Self:
        """The same graph with other state counts."""
        core = self._core.with_states(_state_counts(states, self._nodes), self._nodes)
        return self._wrap(core, self._nodes)

    @cached_property
    def nodes(self) -> tuple[Hashable, ...]:
        """The labels. Their order breaks ties."""
        return tuple(self._nodes)

    @cached_property
    def edges(self) -> tuple[tuple[Hashable, Hashable], ...]:
        """Each edge once, in node order."""
        return self._core.edges(self.nodes)

    @cached_property
    def states(self) -> Mapping[Hashable, int]:
        """Each node's state count."""
        return MappingProxyType(dict(zip(self._nodes, self._core.state_counts(), strict=True)))

    def __repr__(self) -> str:
        return f"Graph({len(self._nodes)} nodes, {self._core.edge_count} edges)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._core == other._core and self.nodes == other.nodes

    def __hash__(self) -> int:
        return hash((self.nodes, self._core.edge_count))

    def __getstate__(self) -> dict[str, Any]:
        edges = self._core.edge_ends().reshape(-1, 2)
        return {"nodes": self._nodes, "edges": edges, "states": self._core.state_counts()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        core, _ = _read_edges(state["edges"], range(len(state["nodes"])))
        self._adopt(core, state["nodes"], state["states"])


def _read_edges(edges: Any, nodes: Nodes | None) -> tuple[_native.Graph, Nodes]:
    if type(edges) is list:
        return _native.Graph.from_pairs(edges, nodes, False)
    if isinstance(edges, np.ndarray):
        if edges.size and (edges.ndim != 2 or edges.shape[1] != 2):
            raise InputError(
                f"an array of edges must have shape (m, 2), not {edges.shape}; "
                "for an adjacency matrix use Graph.from_adjacency"
            )
        if edges.dtype.kind in "iu" and edges.max(initial=0) <= np.iinfo(np.int64).max:
            return _native.Graph.from_array(np.require(edges.reshape(-1, 2), np.int64, "A"), nodes)
        if edges.size and edges.dtype.kind in "fcb":
            raise InputTypeError(f"an array of edges must hold integers, not {edges.dtype}")
        edges = edges.tolist()
    elif isinstance(edges, str | bytes | os.PathLike):
        raise InputTypeError(f"expected a graph, not {edges!r}; to load a file use chordwise.read")
    elif hasattr(edges, "adjacency") or hasattr(edges, "tocoo") or isinstance(edges, dict):
        raise InputTypeError(
            f"expected pairs of nodes, not a {type(edges).__name__}; use chordwise.as_graph"
        )
    return _native.Graph.from_pairs(in_stable_order(edges), nodes, False)


def _read_matrix(matrix: Any) -> tuple[int, NDArray[np.int64]]:
    if not hasattr(matrix, "tocoo"):
        try:
            matrix = np.asarray(matrix)
        except ValueError as error:
            raise InputError("the rows of an adjacency matrix must have one length") from error
    if matrix.dtype.kind not in "biufc":
        raise InputTypeError(f"an adjacency matrix must hold numbers, not {matrix.dtype}")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    return matrix.shape[0], np.stack(matrix.nonzero(), axis=1, dtype=np.int64)


def _state_counts(states: Any, nodes: Nodes) -> Any:
    """One count, or a tuple of them in node order; the extension checks the counts themselves."""
    states = in_node_order("states", states, nodes)
    if isinstance(states, np.ndarray):
        states = states.tolist()
    if isinstance(states, set | frozenset):
        raise InputTypeError("states must be in node order, which a set does not have")
    return tuple(states) if isinstance(states, Iterable) and not isinstance(states, str) else states
