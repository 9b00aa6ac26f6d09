"""Strategies for graphs and orders. Nodes are the integers from 0."""

from itertools import combinations
from typing import Any, NamedTuple

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from chordwise._model import Graph, as_graph
from chordwise._support import InputError

# Above this many nodes, edges are drawn as pairs and not as one coin for each possible edge.
_FEW_NODES = 16


class StrategyError(InputError, InvalidArgument):
    """A strategy's arguments allow no example. It is also Hypothesis's `InvalidArgument`.

    Examples:
        >>> from chordwise import strategies
        >>> strategies.graphs(min_nodes=5, max_nodes=3)
        Traceback (most recent call last):
        chordwise.strategies.StrategyError: need integers 0 <= min_nodes <= max_nodes, not 5 and 3
    """


def between(name: str, least: Any, most: Any, floor: int = 0) -> st.SearchStrategy[int]:
    if not (isinstance(least, int) and isinstance(most, int) and floor <= least <= most):
        raise StrategyError(
            f"need integers {floor} <= min_{name} <= max_{name}, not {least!r} and {most!r}"
        )
    return st.integers(least, most)


def state_counts(*, min_states: int = 1, max_states: int = 5) -> st.SearchStrategy[int]:
    """Draws one state count, shrinking towards two. Pass it as `states=` to a graph strategy.

    Args:
        min_states: The fewest states of a variable, at least 1.
        max_states: The most states of a variable.

    Returns:
        A strategy for an integer.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> @given(strategies.graphs(max_nodes=4, states=strategies.state_counts(max_states=3)))
        ... def test_counts(graph):
        ...     assert set(graph.states.values()) <= {1, 2, 3}
        >>> test_counts()
    """
    counts = between("states", min_states, max_states, floor=1)
    return st.just(2) | counts if min_states <= 2 <= max_states else counts


def _states(draw: st.DrawFn, states: st.SearchStrategy[int] | None, count: int) -> list[int]:
    if states is None:
        return [2] * count
    return draw(st.lists(states, min_size=count, max_size=count))


def _pairs(draw: st.DrawFn, count: int) -> list[tuple[int, int]]:
    """Distinct pairs (u, v) with u < v."""
    if count <= _FEW_NODES:
        # Grouped by the later node, so that dropping the last node keeps the other edges.
        density = draw(st.integers(1, 7))
        coin = st.integers(0, 7).map(lambda value: value + density > 7)
        return [(u, v) for v in range(count) for u in range(v) if draw(coin)]
    # Hypothesis draws too little data for a large graph, so a seeded generator adds the bulk.
    bulk, random = draw(st.integers(0, 4 * count)), draw(st.randoms(use_true_random=True))
    node = st.integers(0, count - 1)
    ends = [random.sample(range(count), 2) for _ in range(bulk)] + draw(
        st.lists(st.tuples(node, node))
    )
    return sorted({(min(pair), max(pair)) for pair in ends if pair[0] != pair[1]})


def _shape(draw: st.DrawFn, count: int, least: int) -> tuple[int, list[tuple[int, int]]]:
    """A node count from `least` to `count`, and pairs of those nodes."""
    pairs, kept = _pairs(draw, count), list(range(count))
    # A coin for each node lets shrinking drop any one of them and keep the other edges.
    for node in range(count if count <= _FEW_NODES else 0):
        if not draw(st.integers(0, 15)) and len(kept) > least:
            kept.remove(node)
    number = {node: index for index, node in enumerate(kept)}
    return len(kept), [(number[u], number[v]) for u, v in pairs if u in number and v in number]


def graphs(
    *, min_nodes: int = 0, max_nodes: int = 12, states: st.SearchStrategy[int] | None = None
) -> st.SearchStrategy[Graph]:
    """Draws graphs, which up to 16 nodes are of any density, and beyond that mostly sparse.

    Args:
        min_nodes: The fewest nodes.
        max_nodes: The most nodes.
        states: Draws each node's state count, as `state_counts()` does; by default all have two.

    Returns:
        A strategy for a `Graph` whose nodes are the integers from 0.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import reference, strategies
        >>> @given(strategies.graphs(max_nodes=6))
        ... def test_min_fill(graph):
        ...     reference.check_triangulation(graph, cw.triangulate(graph, "minfill"))
        >>> test_min_fill()
    """
    sizes = between("nodes", min_nodes, max_nodes)

    @st.composite
    def graph(draw: st.DrawFn) -> Graph:
        count, pairs = _shape(draw, draw(sizes), min_nodes)
        return Graph(pairs, count, _states(draw, states, count))

    return graph()


def chordal_graphs(
    *, min_nodes: int = 0, max_nodes: int = 12, states: st.SearchStrategy[int] | None = None
) -> st.SearchStrategy[Graph]:
    """Draws chordal graphs: each new node joins part of an earlier clique, in a shuffled order.

    Args:
        min_nodes: The fewest nodes.
        max_nodes: The most nodes.
        states: Draws each node's state count, as `state_counts()` does; by default all have two.

    Returns:
        A strategy for a `Graph` whose nodes are the integers from 0.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> @given(strategies.chordal_graphs(max_nodes=6))
        ... def test_no_fill(graph):
        ...     assert not cw.triangulate(graph, "mcs").fill_edges
        >>> test_no_fill()
    """
    sizes = between("nodes", min_nodes, max_nodes)

    @st.composite
    def graph(draw: st.DrawFn) -> Graph:
        count = draw(sizes)
        cliques: list[list[int]] = [[]]
        for node in draw(st.permutations(range(count))):
            base = draw(st.sampled_from(cliques[::-1]))
            cliques.append([other for other in base if draw(st.integers(0, 3))] + [node])
        edges = [pair for clique in cliques for pair in combinations(clique, 2)]
        return Graph(edges, count, _states(draw, states, count))

    return graph()


def bipartite_graphs(
    *, min_nodes: int = 0, max_nodes: int = 12, states: st.SearchStrategy[int] | None = None
) -> st.SearchStrategy[Graph]:
    """Draws graphs whose edges all join an even node to an odd one.

    Args:
        min_nodes: The fewest nodes.
        max_nodes: The most nodes.
        states: Draws each node's state count, as `state_counts()` does; by default all have two.

    Returns:
        A strategy for a `Graph` whose nodes are the integers from 0.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> @given(strategies.bipartite_graphs(max_nodes=6))
        ... def test_sides(graph):
        ...     assert all(u % 2 != v % 2 for u, v in graph.edges)
        >>> test_sides()
    """

    def keep_crossing(graph: Any) -> Graph:
        return Graph([(u, v) for u, v in graph.edges if (u + v) % 2], graph.nodes, graph.states)

    return graphs(min_nodes=min_nodes, max_nodes=max_nodes, states=states).map(keep_crossing)


class Dag(NamedTuple):
    """A directed acyclic graph, as `dags` draws it.

    Attributes:
        nodes: The integers from 0.
        edges: (parent, child) pairs.
        states: Each node's state count.

    Examples:
        >>> from chordwise.strategies import Dag
        >>> Dag([0, 1, 2], [(0, 2), (1, 2)], {0: 2, 1: 2, 2: 3}).parents(2)
        [0, 1]
    """

    nodes: list[int]
    edges: list[tuple[int, int]]
    states: dict[int, int]

    def parents(self, node: int) -> list[int]:
        """Lists a node's parents.

        Args:
            node: The child.

        Returns:
            Its parents, in the order of `edges`.
        """
        return [parent for parent, child in self.edges if child == node]


def dags(
    *, min_nodes: int = 0, max_nodes: int = 12, states: st.SearchStrategy[int] | None = None
) -> st.SearchStrategy[Dag]:
    """Draws directed acyclic graphs, whose node order need not be topological.

    Args:
        min_nodes: The fewest nodes.
        max_nodes: The most nodes.
        states: Draws each node's state count, as `state_counts()` does; by default all have two.

    Returns:
        A strategy for a `Dag`.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> @given(strategies.dags(min_nodes=1, max_nodes=6))
        ... def test_has_a_root(dag):
        ...     assert any(not dag.parents(node) for node in dag.nodes)
        >>> test_has_a_root()
    """
    sizes = between("nodes", min_nodes, max_nodes)

    @st.composite
    def dag(draw: st.DrawFn) -> Dag:
        count, pairs = _shape(draw, draw(sizes), min_nodes)
        label = draw(st.permutations(range(count)))
        edges = [(label[u], label[v]) for u, v in pairs]
        return Dag(list(range(count)), edges, dict(enumerate(_states(draw, states, count))))

    return dag()


def orders(graph: Any) -> st.SearchStrategy[list[Any]]:
    """Draws elimination orders, shrinking towards the graph's node order.

    Args:
        graph: A `Dag`, or anything that `chordwise.triangulate` takes.

    Returns:
        A strategy for a list of all its nodes.

    Raises:
        InputTypeError: If `graph` is not a graph.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> @given(strategies.orders(square))
        ... def test_width(order):
        ...     assert cw.eliminate(square, order).width == 2
        >>> test_width()
    """
    return st.permutations(graph.nodes if isinstance(graph, Dag) else as_graph(graph).nodes)
