"""Anything that stands for a graph or a model, as ours."""

from collections.abc import Mapping
from typing import Any

from chordwise import _foreign
from chordwise._errors import InputTypeError
from chordwise._factor_graph import FactorGraph
from chordwise._graph import Graph, States


def as_graph(graph: Any, states: States | None = None) -> Graph:
    """The `Graph` of anything that `triangulate` takes. `states` overrides a model's own counts.

    >>> as_graph({"a": ["b", "c"]})
    Graph(3 nodes, 2 edges)
    """
    converted = graph if isinstance(graph, Graph) else _convert(graph, states is None)
    return converted if states is None else converted.with_states(states)


def as_factor_graph(model: Any) -> FactorGraph:
    """The `FactorGraph` of a pgmpy or pyAgrum model, or of (scope, table) pairs."""
    if isinstance(model, FactorGraph):
        return model
    if _foreign.is_pgmpy_model(model):
        return _foreign.model_from_pgmpy(model)
    if _foreign.is_pyagrum_model(model):
        return _foreign.model_from_pyagrum(model)
    if isinstance(model, Graph) or _foreign.is_a(model, "networkx", "Graph"):
        raise InputTypeError("expected a model with tables, not a graph")
    return FactorGraph(model)


def _convert(graph: Any, counts_states: bool) -> Graph:
    if type(graph) is list:
        return Graph(graph)
    if isinstance(graph, FactorGraph):
        return graph.graph
    if _foreign.is_pgmpy_model(graph):
        return _foreign.graph_from_pgmpy(graph, counts_states)
    if _foreign.is_pyagrum_model(graph):
        return _foreign.graph_from_pyagrum(graph)
    if _foreign.is_a(graph, "networkx", "Graph"):
        return _foreign.from_networkx(graph)
    if _foreign.is_a(graph, "igraph", "Graph"):
        return _foreign.from_igraph(graph)
    is_edge_view = _foreign.is_a(graph, "networkx.classes.reportviews", "OutEdgeView")
    if hasattr(graph, "tocoo") or (isinstance(graph, Mapping) and not is_edge_view):
        return Graph.from_adjacency(graph)
    return Graph(graph)
