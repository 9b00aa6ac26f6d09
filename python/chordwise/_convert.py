"""Other libraries' graphs and models as ours. None of those libraries is imported here."""

import sys
from collections.abc import Mapping
from typing import Any

from chordwise import _native
from chordwise._factor_graph import FactorGraph
from chordwise._graph import Graph, States


def as_graph(graph: Any, states: States | None = None) -> Graph:
    """The `Graph` of anything that `triangulate` takes. `states` overrides a model's own counts.

    >>> as_graph({"a": ["b", "c"]})
    Graph(3 nodes, 2 edges)
    """
    converted = graph if isinstance(graph, Graph) else _convert(graph)
    return converted if states is None else converted.with_states(states)


def as_factor_graph(model: Any) -> FactorGraph:
    """The `FactorGraph` of anything that `colour_passing` takes."""
    return model if isinstance(model, FactorGraph) else FactorGraph(model)


def _convert(graph: Any) -> Graph:
    if type(graph) is list:
        return Graph(graph)
    if isinstance(graph, FactorGraph):
        return graph.graph
    if _is_a(graph, "networkx", "Graph"):
        return from_networkx(graph)
    is_edge_view = _is_a(graph, "networkx.classes.reportviews", "OutEdgeView")
    if hasattr(graph, "tocoo") or (isinstance(graph, Mapping) and not is_edge_view):
        return Graph.from_adjacency(graph)
    return Graph(graph)


def _is_a(value: object, module: str, name: str) -> bool:
    """An instance of a library's class can only exist once that library is loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def from_networkx(graph: Any) -> Graph:
    """A networkx graph, moralised if it is directed."""
    rows = dict(graph.adjacency())
    core, nodes = _native.Graph.from_neighbours(
        rows, rows.values(), tuple(graph), graph.is_directed()
    )
    return Graph._wrap(core, nodes)
