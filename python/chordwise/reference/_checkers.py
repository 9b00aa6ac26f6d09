"""Checks on an order, a triangulation or a junction tree that say what failed and where."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from chordwise._support import InputError
from chordwise.reference import _elimination as oracle
from chordwise.reference._elimination import Node, Sets
from chordwise.reference._factors import rearrangements


class CheckError(InputError, AssertionError):
    """A checked property does not hold. It is also an `AssertionError`.

    Args:
        property: The property's name, which is kept as the attribute `property`.
        where: What breaks it. The message has both.

    Examples:
        >>> from chordwise import reference
        >>> try:
        ...     reference.check_order([(0, 1)], [0])
        ... except reference.CheckError as error:
        ...     print(error.property)
        permutation
    """

    def __init__(self, property: str, where: str) -> None:
        super().__init__(property, where)
        self.property = property

    def __str__(self) -> str:
        return ": ".join(self.args)


def _shown(nodes: Iterable[Node]) -> str:
    return "{" + ", ".join(sorted(map(repr, nodes))) + "}"


def check_order(graph: Any, order: Sequence[Node], stages: Sets = ()) -> None:
    """Checks that an order lists every node once, stage by stage.

    Args:
        graph: Anything that `adjacency` takes.
        order: The nodes, first eliminated first.
        stages: Lists of nodes, each eliminated before the next. Unlisted nodes go first.

    Raises:
        CheckError: For the property "permutation" or "stages".

    Examples:
        >>> from chordwise import reference
        >>> reference.check_order([(0, 1)], [0, 1], stages=[[0]])
        Traceback (most recent call last):
        chordwise.reference.CheckError: stages: node 0 goes before 1
    """
    nodes, times = oracle.adjacency(graph), Counter(order)
    for node in [*order, *nodes]:
        if node not in nodes:
            raise CheckError("permutation", f"node {node!r} is not in the graph")
        if times[node] != 1:
            raise CheckError("permutation", f"node {node!r} is in the order {times[node]} times")
    stage = oracle.stage_numbers(nodes, stages)
    for step in range(1, len(order)):
        if stage[order[step - 1]] > stage[order[step]]:
            raise CheckError("stages", f"node {order[step - 1]!r} goes before {order[step]!r}")


def check_greedy_order(
    graph: Any, order: Sequence[Node], method: str, states: Any = None, stages: Sets = ()
) -> None:
    """Checks that every step takes a minimum of a criterion, however it breaks ties.

    Args:
        graph: Anything that `adjacency` takes.
        order: The nodes, first eliminated first.
        method: A criterion of `score`.
        states: One count, a sequence in node order, or a mapping; by default the graph's own, or 2.
        stages: Lists of nodes, each eliminated before the next. Unlisted nodes go first.

    Raises:
        CheckError: As in `check_order`, or for a property such as "minfill minimum".
        InputError: If the method is unknown.

    Examples:
        >>> from chordwise import reference
        >>> reference.check_greedy_order([(0, 1), (1, 2)], [1, 0, 2], "minfill")
        Traceback (most recent call last):
        chordwise.reference.CheckError: minfill minimum: step 0 takes 1 at 1, but 0 has 0
    """
    stages = list(map(list, stages))
    check_order(graph, order, stages)
    neighbours, counts = oracle.adjacency(graph), oracle.state_counts(graph, states)
    stage = oracle.stage_numbers(neighbours, stages)
    for step, node in enumerate(order):
        scores = {
            v: oracle.score(method, neighbours, v, counts)
            for v in oracle.eligible(neighbours, stage)
        }
        best = min(scores, key=scores.__getitem__)
        if scores[node] != scores[best]:
            where = f"step {step} takes {node!r} at {scores[node]}, but {best!r} has {scores[best]}"
            raise CheckError(f"{method} minimum", where)
        oracle.eliminate(neighbours, node)


def check_mcs_order(graph: Any, order: Sequence[Node], minimal: bool = False) -> None:
    """Checks that an order is one that `mcs_order` could give, however it breaks ties.

    Args:
        graph: Anything that `adjacency` takes.
        order: The nodes, first eliminated first.
        minimal: Whether the weights are MCS-M's.

    Raises:
        CheckError: As in `check_order`, or for the property "maximum cardinality".

    Examples:
        >>> from chordwise import reference
        >>> reference.check_mcs_order([(0, 1), (1, 2)], [1, 2, 0])
        Traceback (most recent call last):
        chordwise.reference.CheckError: maximum cardinality: 2 is numbered at weight 0, but 1 has 1
    """
    check_order(graph, order)
    neighbours = oracle.adjacency(graph)
    weights = dict.fromkeys(neighbours, 0)
    for node in reversed(order):
        best = max(weights, key=weights.__getitem__)
        if weights[node] != weights[best]:
            where = (
                f"{node!r} is numbered at weight {weights[node]}, but {best!r} has {weights[best]}"
            )
            raise CheckError("maximum cardinality", where)
        del weights[node]
        for raised in oracle.raised_by(neighbours, weights, node, minimal):
            weights[raised] += 1


def check_junction_tree(graph: Any, cliques: Sets, edges: Iterable[tuple[int, int]]) -> None:
    """Checks that cliques and the edges between them make a junction tree or forest for a graph.

    Args:
        graph: Anything that `adjacency` takes.
        cliques: Sets of nodes. They need not be maximal, so this checks any tree decomposition.
        edges: Pairs of indices into `cliques`.

    Raises:
        CheckError: For the property "node cover", "edge cover", "tree" or "running intersection".

    Examples:
        >>> from chordwise import reference
        >>> reference.check_junction_tree([(0, 1), (1, 2)], [{0, 1}, {1, 2}], [(0, 1)])
        >>> reference.check_junction_tree([(0, 1), (1, 2)], [{0, 1}, {2}], [(0, 1)])
        Traceback (most recent call last):
        chordwise.reference.CheckError: edge cover: no clique holds both 1 and 2
    """
    neighbours, bags, edges = oracle.adjacency(graph), list(map(frozenset, cliques)), list(edges)
    holders: dict[Node, set[int]] = {node: set() for node in neighbours}
    for index, bag in enumerate(bags):
        for node in bag:
            if node not in holders:
                raise CheckError("node cover", f"clique {index} holds the unknown node {node!r}")
            holders[node].add(index)
    for u, around in neighbours.items():
        if not holders[u]:
            raise CheckError("node cover", f"no clique holds node {u!r}")
        for v in sorted(around, key=repr):
            if holders[v] and not holders[u] & holders[v]:
                raise CheckError("edge cover", f"no clique holds both {u!r} and {v!r}")
    _check_forest(len(bags), edges)
    # In a forest, k cliques are connected exactly when k - 1 edges join them.
    links = Counter(node for i, j in edges for node in bags[i] & bags[j])
    for node, held in holders.items():
        if links[node] != len(held) - 1:
            where = f"the cliques {sorted(held)} hold node {node!r} but are not connected"
            raise CheckError("running intersection", where)


def _check_forest(count: int, edges: list[tuple[int, int]]) -> None:
    trees = {index: {index} for index in range(count)}
    for i, j in edges:
        if i not in trees or j not in trees:
            raise CheckError("tree", f"the edge {(i, j)} names a clique that does not exist")
        if trees[i] is trees[j]:
            raise CheckError("tree", f"the edge {(i, j)} closes a cycle")
        small, large = sorted([trees[i], trees[j]], key=len)
        large |= small
        trees.update(dict.fromkeys(small, large))


def check_triangulation(graph: Any, result: Any, states: Any = None, together: Sets = ()) -> None:
    """Checks that all that a result reports follows from its order.

    Args:
        graph: Anything that `adjacency` takes.
        result: Any object with an `order`. Its `fill_edges`, `cliques`, `width`,
            `total_table_size`, `largest_table` and `junction_tree` are checked if it has them.
        states: One count, a sequence in node order, or a mapping; by default the graph's own, or 2.
        together: Sets of nodes that were to lie within one clique each.

    Raises:
        CheckError: With the wrong attribute, or "separators", as its property; or as in
            `check_order` and `check_junction_tree`.

    Examples:
        >>> from chordwise import reference
        >>> from types import SimpleNamespace
        >>> square = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> reference.check_triangulation(square, cw.triangulate(square))
        >>> reference.check_triangulation(square, SimpleNamespace(order=[0, 1, 2, 3], width=1))
        Traceback (most recent call last):
        chordwise.reference.CheckError: width: the order gives 2, not 1
    """
    original, joined = oracle.adjacency(graph), oracle.adjacency(graph, together)
    counts, order = oracle.state_counts(graph, states), list(result.order)
    check_order(original, order)
    cliques = oracle.maximal_cliques(joined, order)
    forced = {frozenset((u, v)) for u in joined for v in joined[u] - original[u]}
    for name, expected in [
        ("fill_edges", oracle.fill_edges(joined, order) | forced),
        ("cliques", cliques),
    ]:
        if hasattr(result, name):
            _check_sets(name, getattr(result, name), expected)
    tables = [math.prod(counts[node] for node in clique) for clique in cliques]
    numbers = {
        "width": max(map(len, cliques), default=0) - 1,
        "total_table_size": sum(tables),
        "largest_table": max(tables, default=0),
    }
    for name, value in numbers.items():
        if getattr(result, name, value) != value:
            raise CheckError(name, f"the order gives {value}, not {getattr(result, name)}")
    if hasattr(result, "junction_tree"):
        tree = result.junction_tree
        _check_sets("cliques", tree.cliques, cliques)
        check_junction_tree(joined, tree.cliques, tree.edges)
        for (i, j), separator in zip(tree.edges, tree.separators, strict=True):
            if set(separator) != set(tree.cliques[i]) & set(tree.cliques[j]):
                raise CheckError("separators", f"the edge {(i, j)} has {_shown(separator)}")


def _check_sets(name: str, found: Sets, expected: Iterable[frozenset[Node]]) -> None:
    found_counts, expected_counts = Counter(map(frozenset, found)), Counter(expected)
    for fault, sets in [
        ("is missing", expected_counts - found_counts),
        ("is extra", found_counts - expected_counts),
    ]:
        if sets:
            raise CheckError(name, f"{min(map(_shown, sets))} {fault}")


def check_rearrangement(a: Any, b: Any, axes: Sequence[int] | None) -> None:
    """Checks an answer of `chordwise.find_rearrangement`, with exact equality.

    Args:
        a: A table, with one axis for each argument.
        b: Another.
        axes: A permutation for which `b.transpose(axes)` should equal `a`, or None if there should
            be none.

    Raises:
        CheckError: For the property "shape", "equality" or "completeness".

    Examples:
        >>> from chordwise import reference
        >>> reference.check_rearrangement([[1, 2], [3, 4]], [[1, 3], [2, 4]], None)
        Traceback (most recent call last):
        chordwise.reference.CheckError: completeness: the axes (1, 0) make the tables equal
    """
    a, b = np.asarray(a), np.asarray(b)
    if axes is None:
        for missed in rearrangements(a, b):
            raise CheckError("completeness", f"the axes {missed} make the tables equal")
    elif sorted(axes) != list(range(b.ndim)) or b.transpose(axes).shape != a.shape:
        raise CheckError("shape", f"the axes {tuple(axes)} do not turn {b.shape} into {a.shape}")
    else:
        for row in np.ndindex(a.shape):
            wanted, found = a.item(row), b.transpose(axes).item(row)
            if wanted != found:
                raise CheckError("equality", f"row {row} has {found}, not {wanted}")
