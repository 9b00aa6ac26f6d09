"""One small junction tree for mbi's (private-pgm's) size check and for its fit."""

import math
from collections.abc import Hashable, Iterable
from contextlib import ExitStack
from operator import attrgetter
from types import FunctionType
from typing import Any
from unittest import mock

from chordwise._model import Graph
from chordwise._support import Patch, Patcher, extra
from chordwise._triangulation import (
    Triangulation,
    clique_of_steps,
    clique_tuples,
    eliminate,
    junction_edges,
    triangulate,
)

with extra("mbi"):
    import jax
    import networkx as nx
    from mbi import CliqueVector, Domain
    from mbi import junction_tree as stock

__all__ = ["Patch", "patch", "unpatch"]

# mbi's own two rules are among these, so the best is never larger. It adds no edge to a tree, nor
# does min-fill; otherwise it runs min-weight with ties in the domain's order.
_METHODS = ("weighted_minfill", "minfill", "minweight")
_MEGABYTES_PER_CELL = 8 / 2**20

_table_size = attrgetter("total_table_size")


def _graph(domain: Domain, cliques: Iterable[Iterable[Hashable]]) -> Graph:
    """All that a tree depends on. It keeps nothing of how the cliques were listed."""
    return Graph.from_scopes(map(tuple, cliques), domain.attributes, domain.shape)


def _best(graph: Graph) -> Triangulation:
    return min((triangulate(graph, method) for method in _METHODS), key=_table_size)


def _copy(function: Any) -> Any:
    return FunctionType(function.__code__, function.__globals__, argdefs=function.__defaults__)


_stock_tree, _stock_order = _copy(stock.make_junction_tree), _copy(stock.greedy_order)


def _size(domain: Domain, cliques: Any) -> float:
    return _best(_graph(domain, cliques)).total_table_size * _MEGABYTES_PER_CELL


def _tree(domain: Domain, cliques: Any, order: Any) -> Any:
    # A number asks for random restarts, whose tree no later fit would find again.
    if order is not None and not isinstance(order, int):
        return _stock_tree(domain, cliques, order)
    result = _best(_graph(domain, cliques))
    position = dict(zip(domain.attributes, range(len(domain)), strict=True))
    nodes = [tuple(sorted(clique, key=position.__getitem__)) for clique in clique_tuples(result)]
    forest = nx.Graph()
    forest.add_nodes_from(nodes)
    for child, parent in junction_edges(result):
        if shared := set(nodes[child]).intersection(nodes[parent]):
            forest.add_edge(nodes[child], nodes[parent], weight=-len(shared))
    return forest, list(result.order)


def _order(domain: Domain, cliques: Any, stochastic: bool, eliminated: Any) -> Any:
    """mbi projects a model in this order, so it must stay within the tree that was checked."""
    if stochastic:
        return _stock_order(domain, cliques, stochastic, eliminated)
    graph = _graph(domain, cliques)
    result = _best(graph)
    kept = [] if eliminated is None else domain.invert(eliminated)
    if kept:
        filled = _graph(domain, clique_tuples(result))
        within = triangulate(filled, "minfill", stages=[kept])
        smaller = min(within, triangulate(graph, "minweight", stages=[kept]), key=_table_size)
        result = eliminate(graph, smaller.order)  # It may need only some of the tree's edges.
    order = list(result.order[: len(domain) - len(kept)])
    left, cost = dict(domain.config), 0
    for attribute, clique in zip(order, clique_of_steps(result), strict=False):
        cost += math.prod(left.get(other, 1) for other in result.cliques[clique])
        del left[attribute]
    return order, cost


def _active_domain(vector: CliqueVector) -> Domain:
    """mbi's has the attributes in the order of the listing, which would then break ties."""
    return vector.domain.project(vector.domain.canonical(set().union(*vector.cliques)))


# mbi's functions take on the code of these three, which reaches every name that they were imported
# under. That code then runs with mbi's globals and defaults, hence the imports.
def _hypothetical_model_size(domain: Domain, cliques: Any) -> float:
    from chordwise.mbi import _size

    return _size(domain, cliques)


def _make_junction_tree(domain: Domain, cliques: Any, elimination_order: Any) -> Any:
    from chordwise.mbi import _tree

    return _tree(domain, cliques, elimination_order)


def _greedy_order(domain: Domain, cliques: Any, stochastic: bool, elim: Any) -> Any:
    from chordwise.mbi import _order

    return _order(domain, cliques, stochastic, elim)


def _apply(originals: ExitStack) -> None:
    for function, replacement in [
        (stock.hypothetical_model_size, _hypothetical_model_size),
        (stock.make_junction_tree, _make_junction_tree),
        (stock.greedy_order, _greedy_order),
    ]:
        originals.callback(setattr, function, "__code__", function.__code__)
        function.__code__ = replacement.__code__
    originals.enter_context(
        mock.patch.object(CliqueVector, "active_domain", property(_active_domain))
    )
    # A compiled fit keeps the tree that it was traced with.
    jax.clear_caches()  # type: ignore[no-untyped-call]
    originals.callback(jax.clear_caches)


_patcher = Patcher(_apply)


def patch() -> Patch:
    """Gives mbi's size check and its fit the same tree, which is never larger than mbi's own.

    It reaches names that were imported earlier, and every thread, and it clears JAX's caches. Keep
    it on for both the check and the fit.

    Returns:
        A context manager that ends the patch, as do its `undo()` and `unpatch()`.

    Examples:
        >>> import chordwise.mbi
        >>> from mbi import Domain
        >>> from mbi.junction_tree import hypothetical_model_size
        >>> domain = Domain("abcdef", [100, 10, 100, 100, 2, 100])
        >>> cliques = [tuple(pair) for pair in "ab ac ad bf cd cf de ef".split()]
        >>> round(hypothetical_model_size(domain, cliques))  # Megabytes.
        764
        >>> with chordwise.mbi.patch():
        ...     round(hypothetical_model_size(domain, cliques))
        18
    """
    return _patcher.start()


def unpatch() -> None:
    """Ends every patch of mbi. Without one, it does nothing.

    Examples:
        >>> from chordwise.mbi import patch, unpatch
        >>> first, second = patch(), patch()
        >>> unpatch()
    """
    _patcher.end_all()
