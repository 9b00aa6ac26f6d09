"""Elimination, its criteria and its costs, straight from their definitions."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any, TypeAlias

from chordwise._support import InputError

Node: TypeAlias = Hashable
Adjacency: TypeAlias = dict[Node, set[Node]]
Sets: TypeAlias = Iterable[Iterable[Node]]


def adjacency(graph: Any, together: Sets = ()) -> Adjacency:
    """Lists each node's neighbours, without self loops.

    Args:
        graph: A `chordwise.Graph`, a networkx graph, a mapping from nodes to neighbours, or a list
            of edges. A directed networkx graph is moralised.
        together: Sets of nodes to join pairwise.

    Returns:
        A new mapping, in node order.

    Examples:
        >>> from chordwise import reference
        >>> reference.adjacency([(0, 1), (1, 2)])
        {0: {1}, 1: {0, 2}, 2: {1}}
    """
    if isinstance(graph, Mapping):
        nodes, edges = list(graph), [(u, v) for u in graph for v in graph[u]]
    elif hasattr(graph, "nodes"):
        nodes, edges = list(graph.nodes), [edge[:2] for edge in graph.edges]
    else:
        nodes, edges = [], list(graph)
    families = [*together, *map(list, getattr(graph, "pred", {}).values())]
    neighbours: Adjacency = {node: set() for node in nodes}
    for u, v in edges + [pair for family in families for pair in combinations(family, 2)]:
        neighbours.setdefault(u, set()).update({v} - {u})
        neighbours.setdefault(v, set()).update({u} - {v})
    return neighbours


def state_counts(graph: Any, states: Any = None) -> Mapping[Node, int]:
    """`states` as a mapping; by default the graph's own counts, or two for every node."""
    states = getattr(graph, "states", 2) if states is None else states
    if isinstance(states, Mapping):
        return states
    if isinstance(states, Iterable):
        return dict(zip(adjacency(graph), map(int, states), strict=True))
    return dict.fromkeys(adjacency(graph), int(states))


def eliminate(neighbours: Adjacency, node: Node) -> frozenset[Node]:
    """Joins the neighbours of `node` and removes it, in place. Returns it with them."""
    around = neighbours.pop(node)
    for other in around:
        neighbours[other] |= around - {other}
        neighbours[other].remove(node)
    return frozenset(around | {node})


def missing_pairs(neighbours: Adjacency, nodes: Iterable[Node]) -> Iterator[tuple[Node, Node]]:
    return ((u, v) for u, v in combinations(nodes, 2) if v not in neighbours[u])


def _clique_number(neighbours: Adjacency, candidates: set[Node]) -> int:
    best, rest = 0, set(candidates)
    while len(rest) > best:
        node = rest.pop()
        if len(rest & neighbours[node]) >= best:
            best = max(best, 1 + _clique_number(neighbours, rest & neighbours[node]))
    return best


def score(method: str, neighbours: Adjacency, node: Node, states: Mapping[Node, int]) -> int:
    """Computes a greedy criterion at one node.

    Args:
        method: "minfill", "weighted_minfill", "minwidth", "minweight" or "h1".
        neighbours: The graph that is left, as `adjacency` gives it.
        node: The node to score.
        states: Each node's state count, which only the two weighted criteria read.

    Returns:
        The value. A greedy step takes a node with the least.

    Raises:
        InputError: If the method is unknown.

    Examples:
        >>> from chordwise import reference
        >>> star = reference.adjacency([(0, 1), (0, 2), (0, 3)])
        >>> reference.score("weighted_minfill", star, 0, dict.fromkeys(star, 2))
        12

    References:
        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks".
    """
    around = neighbours[node]
    match method:
        case "minfill":
            return sum(1 for _ in missing_pairs(neighbours, around))
        case "weighted_minfill":
            return sum(states[u] * states[v] for u, v in missing_pairs(neighbours, around))
        case "minwidth":
            return len(around)
        case "minweight":
            return math.prod(states[other] for other in around | {node})
        case "h1":
            commons = set(neighbours).intersection(*(neighbours[other] for other in around))
            return len(around) + _clique_number(neighbours, commons - {node})
    raise InputError(f"unknown criterion {method!r}")


def stage_numbers(nodes: Iterable[Node], stages: Sets) -> dict[Node, int]:
    """Each node's stage; unlisted nodes are in stage 0."""
    listed = {node: number for number, stage in enumerate(stages, start=1) for node in stage}
    return {node: listed.get(node, 0) for node in nodes}


def eligible(nodes: Iterable[Node], stage: Mapping[Node, int], last: bool = False) -> list[Node]:
    """Those of `nodes` that are in their first stage, or their last."""
    nodes = list(nodes)
    wanted = (max if last else min)(stage[node] for node in nodes)
    return [node for node in nodes if stage[node] == wanted]


def greedy_order(graph: Any, method: str, states: Any = None, stages: Sets = ()) -> list[Node]:
    """Eliminates a node of least `score` until none is left.

    Ties go to the earliest node; in min-fill, first to the one with the fewest neighbours.

    Args:
        graph: Anything that `adjacency` takes.
        method: A criterion of `score`.
        states: One count, a sequence in node order, or a mapping; by default the graph's own, or 2.
        stages: Lists of nodes, each eliminated before the next. Unlisted nodes go first.

    Returns:
        The nodes, first eliminated first.

    Raises:
        InputError: If the method is unknown.

    Examples:
        >>> from chordwise import reference
        >>> reference.greedy_order([(0, 1), (0, 2), (0, 3)], "minfill")
        [1, 2, 0, 3]
    """
    neighbours, counts = adjacency(graph), state_counts(graph, states)
    stage, order = stage_numbers(neighbours, stages), []

    def key(node: Node) -> tuple[int, int]:
        degree = len(neighbours[node]) if method == "minfill" else 0
        return score(method, neighbours, node, counts), degree

    while neighbours:
        order.append(min(eligible(neighbours, stage), key=key))
        eliminate(neighbours, order[-1])
    return order


def raised_by(
    neighbours: Adjacency, weights: Mapping[Node, int], chosen: Node, minimal: bool
) -> list[Node]:
    """The unnumbered nodes, which `weights` holds, that gain weight when `chosen` is numbered."""

    def has_lighter_path(target: Node) -> bool:
        reached, frontier = {chosen}, [chosen]
        while frontier:
            for node in neighbours[frontier.pop()] - reached:
                if node == target:
                    return True
                if node in weights and weights[node] < weights[target]:
                    reached.add(node)
                    frontier.append(node)
        return False

    return [
        node
        for node in weights
        if node in neighbours[chosen] or (minimal and has_lighter_path(node))
    ]


def mcs_order(graph: Any, minimal: bool = False, stages: Sets = ()) -> list[Node]:
    """Runs maximum cardinality search (MCS), with ties to the earliest node.

    It numbers the nodes from last to first. Each step takes one of greatest weight, and adds one to
    the weights of its neighbours.

    Args:
        graph: Anything that `adjacency` takes.
        minimal: Whether to run MCS-M, which also adds one to each node that the step's node reaches
            through unnumbered nodes lighter than the one reached.
        stages: Lists of nodes, each eliminated before the next. Unlisted nodes go first.

    Returns:
        The nodes, first eliminated first.

    Examples:
        >>> from chordwise import reference
        >>> reference.mcs_order([(0, 1), (1, 2), (2, 3)])
        [3, 2, 1, 0]

    References:
        Tarjan and Yannakakis, "Simple linear-time algorithms to test chordality of graphs, test
        acyclicity of hypergraphs, and selectively reduce acyclic hypergraphs", SIAM Journal on
        Computing 13 (1984).

        Berry, Blair, Heggernes and Peyton, "Maximum cardinality search for computing minimal
        triangulations of graphs", Algorithmica 39 (2004).
    """
    neighbours = adjacency(graph)
    stage, weights, numbered = stage_numbers(neighbours, stages), dict.fromkeys(neighbours, 0), []
    while weights:
        numbered.append(max(eligible(weights, stage, last=True), key=weights.__getitem__))
        del weights[numbered[-1]]
        for node in raised_by(neighbours, weights, numbered[-1], minimal):
            weights[node] += 1
    return numbered[::-1]


def _bags(graph: Any, order: Iterable[Node]) -> list[frozenset[Node]]:
    neighbours = adjacency(graph)
    return [eliminate(neighbours, node) for node in order]


def maximal_cliques(graph: Any, order: Sequence[Node]) -> list[frozenset[Node]]:
    """Lists the maximal cliques of the graph that an order fills.

    Args:
        graph: Anything that `adjacency` takes.
        order: All the nodes, first eliminated first.

    Returns:
        The cliques, as they form.

    Examples:
        >>> from chordwise import reference
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.maximal_cliques(square, [0, 1, 2, 3])
        [frozenset({0, 1, 3}), frozenset({1, 2, 3})]
    """
    holding: dict[Node, list[frozenset[Node]]] = {node: [] for node in order}
    cliques = []
    for node, bag in zip(order, _bags(graph, order), strict=True):
        if not any(bag <= earlier for earlier in holding[node]):
            cliques.append(bag)
            for member in bag:
                holding[member].append(bag)
    return cliques


def fill_edges(graph: Any, order: Sequence[Node]) -> set[frozenset[Node]]:
    """Finds the edges that an order adds, by joining each node's neighbours as it goes.

    Args:
        graph: Anything that `adjacency` takes.
        order: All the nodes, first eliminated first.

    Returns:
        The added edges.

    Examples:
        >>> from chordwise import reference
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.fill_edges(square, [0, 1, 2, 3])
        {frozenset({1, 3})}
    """
    neighbours, bags = adjacency(graph), _bags(graph, order)
    pairs = ((node, other) for node, bag in zip(order, bags, strict=True) for other in bag - {node})
    return {frozenset((u, v)) for u, v in pairs if v not in neighbours[u]}


def width(graph: Any, order: Sequence[Node]) -> int:
    """Computes the width of an order.

    Args:
        graph: Anything that `adjacency` takes.
        order: All the nodes, first eliminated first.

    Returns:
        The size of the largest clique less one, which is -1 for the empty graph.

    Examples:
        >>> from chordwise import reference
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.width(square, [0, 1, 2, 3])
        2
    """
    return max(map(len, _bags(graph, order)), default=0) - 1


def total_table_size(graph: Any, order: Sequence[Node], states: Any = None) -> int:
    """Counts the cells in the junction tree of an order.

    Args:
        graph: Anything that `adjacency` takes.
        order: All the nodes, first eliminated first.
        states: One count, a sequence in node order, or a mapping; by default the graph's own, or 2.

    Returns:
        Over the maximal cliques, the sum of the products of state counts.

    Examples:
        >>> from chordwise import reference
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.total_table_size(square, [0, 1, 2, 3], states=[2, 9, 2, 9])
        324
    """
    counts = state_counts(graph, states)
    return sum(
        math.prod(counts[node] for node in clique) for clique in maximal_cliques(graph, order)
    )


def best_value(
    graph: Any, objective: str = "table_size", states: Any = None, stages: Sets = ()
) -> int:
    """Tries every order, so it suits only a handful of nodes.

    Args:
        graph: Anything that `adjacency` takes.
        objective: "table_size" or "width".
        states: One count, a sequence in node order, or a mapping; by default the graph's own, or 2.
        stages: Lists of nodes, each eliminated before the next. Unlisted nodes go first.

    Returns:
        The least total table size, or the least width.

    Examples:
        >>> from chordwise import reference
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.best_value(square, states=[2, 9, 2, 9])
        72
    """
    neighbours, counts = adjacency(graph), state_counts(graph, states)
    stage = stage_numbers(neighbours, stages)
    orders = (o for o in permutations(neighbours) if list(o) == sorted(o, key=stage.__getitem__))
    if objective == "width":
        return min(width(neighbours, order) for order in orders)
    return min(total_table_size(neighbours, order, counts) for order in orders)


def is_chordal(graph: Any) -> bool:
    """Tests whether removing nodes whose neighbours form a clique can empty the graph.

    Args:
        graph: Anything that `adjacency` takes.

    Returns:
        Whether it is chordal.

    Examples:
        >>> from chordwise import reference
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.is_chordal(square), reference.is_chordal([*square, (0, 2)])
        (False, True)
    """
    neighbours = adjacency(graph)
    while neighbours:
        before = len(neighbours)
        for node in list(neighbours):
            if not any(missing_pairs(neighbours, neighbours[node])):
                eliminate(neighbours, node)
        if len(neighbours) == before:
            return False
    return True


def removable_fill_edges(graph: Any, order: Sequence[Node]) -> list[frozenset[Node]]:
    """Finds each fill edge without which the filled graph is still chordal.

    Args:
        graph: Anything that `adjacency` takes.
        order: All the nodes, first eliminated first.

    Returns:
        Those edges. There are none exactly when the triangulation is minimal.

    Examples:
        >>> from chordwise import reference
        >>> reference.removable_fill_edges([(0, 1), (1, 2)], [1, 0, 2])
        [frozenset({0, 2})]
    """
    fill = fill_edges(graph, order)
    return [edge for edge in fill if is_chordal(adjacency(graph, fill - {edge}))]
