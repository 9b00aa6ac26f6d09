"""A labelled graph with state counts."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self, TypeAlias

from chordwise import _native
from chordwise._model.labels import Nodes, as_nodes, in_node_order
from chordwise._model.structure import read_adjacency, read_edges, read_scopes
from chordwise._support import Frozen, InputTypeError, listed

States: TypeAlias = int | Iterable[int] | Mapping[Any, int]
NodesArgument: TypeAlias = Iterable[Hashable] | int | None


class Graph(Frozen):
    """An immutable undirected graph whose nodes have state counts.

    Two graphs are equal if they have the same nodes in the same order, edges and state counts.

    Args:
        edges: Pairs of hashable labels, an (m, 2) integer array, or a DataFrame of edges. Self
            loops and repeats are ignored.
        nodes: The labels, or a count n for 0 to n-1. By default they come in order of first
            appearance.
        states: One count for all nodes, a sequence in node order, or a mapping with every node.

    Raises:
        InputError: If an edge has an end that is not in `nodes`, a node is listed twice, or
            `states` does not give each node a count of at least 1.

    Examples:
        >>> graph = cw.Graph([("a", "b"), ("b", "c")], states={"a": 2, "b": 3, "c": 4})
        >>> graph.nodes, graph.edges, graph.states["b"]
        (('a', 'b', 'c'), (('a', 'b'), ('b', 'c')), 3)
    """

    _core: _native.Graph
    _nodes: Nodes

    def __init__(
        self, edges: Iterable[Any], nodes: NodesArgument = None, states: States = 2
    ) -> None:
        self._adopt(*read_edges(edges, as_nodes(nodes)), states)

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
        """Builds the graph in which each scope is a clique.

        Args:
            scopes: Collections of labels, such as the variables of each factor.
            nodes: As for `Graph`.
            states: As for `Graph`.

        Returns:
            The graph that joins two nodes if some scope holds both.

        Raises:
            InputError: As for `Graph`.

        Examples:
            >>> cw.Graph.from_scopes([("a", "b", "c"), ("d",)])
            Graph(4 nodes, 3 edges)
        """
        return cls._wrap(*read_scopes(scopes, as_nodes(nodes)), states)

    @classmethod
    def from_adjacency(
        cls, adjacency: Any, nodes: NodesArgument = None, states: States = 2
    ) -> Self:
        """Builds a graph from each node's neighbours.

        Args:
            adjacency: A mapping from nodes to their neighbours, or a dense or SciPy sparse matrix.
                A DataFrame brings its own names.
            nodes: As for `Graph`. For a matrix, it names the rows.
            states: As for `Graph`.

        Returns:
            The graph with an edge wherever there is a non-zero entry in either direction.

        Raises:
            InputError: If a matrix is not square or holds NaN, and as for `Graph`.

        Examples:
            >>> cw.Graph.from_adjacency([[0, 1], [1, 0]], nodes="xy").edges
            (('x', 'y'),)
        """
        return cls._wrap(*read_adjacency(adjacency, as_nodes(nodes)), states)

    def with_states(self, states: States) -> Self:
        """Gives the same graph other state counts.

        Args:
            states: As for `Graph`.

        Returns:
            A new graph.

        Raises:
            InputError: If `states` does not give each node a count of at least 1.

        Examples:
            >>> dict(cw.Graph([("a", "b")]).with_states([3, 5]).states)
            {'a': 3, 'b': 5}
        """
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

    def _state(self) -> dict[str, Any]:
        edges = self._core.edge_ends().reshape(-1, 2)
        return {"nodes": self._nodes, "edges": edges, "states": self._core.state_counts()}

    def _restore(self, state: dict[str, Any], version: int) -> None:
        core, _ = read_edges(state["edges"], range(len(state["nodes"])))
        self._adopt(core, state["nodes"], state["states"])


def _state_counts(states: Any, nodes: Nodes) -> Any:
    """One count, or a tuple of them in node order; the extension checks the counts themselves."""
    states = listed(in_node_order("states", states, nodes), "states")
    if isinstance(states, set | frozenset):
        raise InputTypeError("states must be in node order, which a set does not have")
    return tuple(states) if isinstance(states, Iterable) and not isinstance(states, str) else states
