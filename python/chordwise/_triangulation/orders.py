"""Finding and scoring elimination orders."""

from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from functools import partial
from typing import Any, Literal

import numpy as np

from chordwise import _native
from chordwise._model import Graph, States, as_graph
from chordwise._support import InputError, InputTypeError, integer, listed, non_negative, seed_of
from chordwise._triangulation.criterion import Criterion, Run
from chordwise._triangulation.result import Triangulation

# Larger than any real request, and small enough for the extension's integers and clock.
PRACTICALLY_UNLIMITED = 2**31

# Only the main thread sees Ctrl-C. Another can set a check here, which stops its calls by raising.
stop_check: ContextVar[Callable[[], None] | None] = ContextVar("stop_check", default=None)


def triangulate(
    graph: Any,
    method: str | Criterion = "auto",
    *,
    states: States | None = None,
    objective: Literal["table_size", "width"] = "table_size",
    seed: int | None = None,
    restarts: int = 1,
    time_limit: float | None = None,
    stages: Iterable[Iterable[Hashable]] | None = None,
    together: Iterable[Iterable[Hashable]] | None = None,
    threads: int | None = None,
    progress: Callable[[Triangulation], object] | None = None,
) -> Triangulation:
    """Finds an elimination order whose junction tree has small tables.

    Eliminating a node joins its neighbours pairwise and removes it. An order of all nodes gives a
    chordal graph, whose maximal cliques form a junction tree. Exact inference takes time and memory
    in proportion to that tree's `total_table_size`. Finding the least is NP-hard.

    Args:
        graph: A graph or a model, in any form that `as_graph` takes.
        method: "auto" searches, and "exact" goes on until it has a proof or meets a limit. The
            heuristics are "minfill", "minwidth", "h1", "weighted_minfill", "minweight", "mcs" and
            "mcs_m". A criterion `phi(neighbours, v)` is minimised at each step; `neighbours` maps
            each remaining node to the frozenset of its neighbours.
        states: State counts that replace the graph's own, as for `Graph`.
        objective: What decides between orders, "table_size" or "width".
        seed: Breaks ties at random. Without one, a single run breaks them by node order, and
            min-fill first by degree.
        restarts: Keeps the best of this many runs with random ties, or multiplies a search's work.
        time_limit: Seconds after which to return the best order so far. If there is none by
            then, the result is min-width's. Without a limit, it is the same on any machine.
        stages: Lists of nodes, each eliminated before the next; unlisted nodes go first.
        together: Sets of nodes that must each lie within one clique.
        threads: The most threads to use; every core by default.
        progress: Called, on the calling thread, with each result that beats all before it.

    Returns:
        A `Triangulation`, whose `optimal` says whether it is proved best.

    Raises:
        InputError: If the method, the objective or a listed node is unknown, a node is in two
            stages, an option is out of range, or a criterion gives NaN.

    Examples:
        >>> cycle = cw.Graph([(0, 1), (1, 2), (2, 3), (3, 0)], states=[2, 9, 2, 9])
        >>> result = cw.triangulate(cycle)
        >>> result.total_table_size, sorted(result.fill_edges[0]), result.optimal
        (72, [0, 2], True)
        >>> cw.triangulate(cycle, "minfill").total_table_size
        324

    References:
        Kjærulff, "Triangulation of graphs: algorithms giving small total state space", report
        R90-09, Aalborg University (1990), for the objective and the greedy heuristics.

        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks", for "minfill", "minwidth", "h1" and "mcs" as they are defined here.

        Berry, Blair, Heggernes and Peyton, "Maximum cardinality search for computing minimal
        triangulations of graphs", Algorithmica 39 (2004), for "mcs_m".

        Tamaki, "Positive-instance driven dynamic programming for treewidth", ESA 2017, for "exact".
    """
    graph = as_graph(graph, states)
    if not isinstance(method, str):  # A name is checked as the extension looks it up.
        check_method(method)
    if not isinstance(objective, str):
        raise InputTypeError(f"objective must be a name, not {objective!r}")
    if progress is not None and not callable(progress):
        raise InputTypeError(f"progress must be a function, not {progress!r}")
    if seed is not None:
        seed = seed_of(seed)
    if type(restarts) is not int or restarts != 1:
        restarts = min(integer("restarts", restarts, 1), PRACTICALLY_UNLIMITED)
    if time_limit is not None:
        time_limit = min(non_negative("time_limit", time_limit), PRACTICALLY_UNLIMITED)
    if threads is not None:
        threads = min(integer("threads", threads, 1), PRACTICALLY_UNLIMITED)
    staged = None if stages is None else _number_stages(graph, stages)
    joined = None if together is None else _number(graph, "together", together)
    core = _native.triangulate(
        graph._core,
        method if isinstance(method, str) else partial(Run, _join(graph, joined), method),
        objective=objective,
        seed=seed,
        restarts=restarts,
        time_limit=time_limit,
        threads=threads,
        stages=staged,
        together=joined,
        progress=None if progress is None else partial(_report, progress, graph, objective, joined),
        stop_check=stop_check.get(),
    )
    return Triangulation._wrap(core, graph, objective, joined)


def check_method(method: Any) -> None:
    """Refuses what `triangulate` would refuse as its method."""
    if isinstance(method, str):
        _native.check_method(method)
    elif not callable(method):
        raise InputTypeError(f"method must be a name or a function, not {method!r}")


def eliminate(
    graph: Any, order: Iterable[Hashable], *, states: States | None = None
) -> Triangulation:
    """Eliminates the nodes in a given order.

    Args:
        graph: A graph or a model, in any form that `as_graph` takes.
        order: Every node once, first eliminated first.
        states: State counts that replace the graph's own, as for `Graph`.

    Returns:
        The `Triangulation` that the order gives.

    Raises:
        InputError: If `order` misses or repeats a node, or has an unknown one.

    Examples:
        >>> cw.eliminate([("a", "b"), ("b", "c")], ["b", "a", "c"]).fill_edges
        (('a', 'c'),)

    References:
        Rose, Tarjan and Lueker, "Algorithmic aspects of vertex elimination on graphs", SIAM Journal
        on Computing 5 (1976).
    """
    graph = as_graph(graph, states)
    if isinstance(order, set | frozenset):
        raise InputTypeError("order must be a sequence, not a set")
    _, vertices = _number(graph, "order", [listed(order, "order")]).arrays()
    times = np.bincount(vertices, minlength=len(graph._nodes))
    if np.count_nonzero(times != 1):
        vertex = int(times.argmax() if times.max() > 1 else times.argmin())
        fault = "repeats" if times[vertex] else "is missing"
        raise InputError(f"order is not a permutation: node {graph._nodes[vertex]!r} {fault}")
    core = _native.eliminate(graph._core, vertices, None, 0)
    return Triangulation._wrap(core, graph, "table_size", None)


def total_table_size(graph: Any, order: Iterable[Hashable], *, states: States | None = None) -> int:
    """Counts the cells in the junction tree that an order gives.

    Args:
        graph: As for `eliminate`.
        order: As for `eliminate`.
        states: As for `eliminate`.

    Returns:
        Over the maximal cliques, the sum of the products of state counts, as an exact integer.

    Raises:
        InputError: As for `eliminate`.

    Examples:
        >>> cw.total_table_size([("a", "b"), ("b", "c")], "abc", states=10)
        200
    """
    return eliminate(graph, order, states=states).total_table_size


def is_chordal(graph: Any) -> bool:
    """Tests whether every cycle of four or more nodes has a chord.

    A chord is an edge between two nodes that are not neighbours on the cycle.

    Args:
        graph: A graph or a model, in any form that `as_graph` takes.

    Returns:
        Whether the graph is chordal, so that some order eliminates it without fill.

    Raises:
        InputError: As for `as_graph`.

    Examples:
        >>> cycle = [(0, 1), (1, 2), (2, 3), (3, 0)]
        >>> cw.is_chordal(cycle), cw.is_chordal([*cycle, (0, 2)])
        (False, True)

    References:
        Tarjan and Yannakakis, "Simple linear-time algorithms to test chordality of graphs, test
        acyclicity of hypergraphs, and selectively reduce acyclic hypergraphs", SIAM Journal on
        Computing 13 (1984).
    """
    return as_graph(graph)._core.is_chordal()


def _report(
    progress: Callable[[Triangulation], object],
    graph: Graph,
    objective: str,
    together: _native.Lists | None,
    core: _native.Triangulation,
) -> None:
    progress(Triangulation._wrap(core, graph, objective, together))


def _number(graph: Graph, name: str, lists: Any) -> _native.Lists:
    try:
        return _native.Lists.from_labels(lists, graph._nodes)[0]
    except (InputError, InputTypeError) as error:
        raise type(error)(f"{name}: {error}") from None


def _number_stages(graph: Graph, stages: Any) -> _native.Lists:
    if isinstance(stages, set | frozenset):
        raise InputTypeError("stages must be a sequence, not a set")
    numbered = _number(graph, "stages", stages)
    offsets, vertices = numbered.arrays()
    owners = np.repeat(np.arange(len(numbered)), np.diff(offsets))
    stage_of = np.zeros(len(graph._nodes), owners.dtype)
    stage_of[vertices] = owners
    for vertex in vertices[stage_of[vertices] != owners]:
        raise InputError(f"stages: node {graph._nodes[vertex]!r} is in two stages")
    return numbered


def _join(graph: Graph, together: _native.Lists | None) -> Graph:
    if together is None:
        return graph
    return Graph.from_scopes(graph.edges + together.tuples(graph.nodes), graph.nodes)
