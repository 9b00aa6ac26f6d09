"""Anything that stands for a graph or a model, as ours."""

import os
from collections.abc import Mapping
from typing import Any

from chordwise._model.factor_graph import FactorGraph
from chordwise._model.foreign import graphs, pgmpy, pyagrum
from chordwise._model.frames import could_be_columns
from chordwise._model.graph import Graph, States
from chordwise._model.structure import is_edge_view
from chordwise._support import (
    InputError,
    InputTypeError,
    foreign_kind,
    is_a,
    is_frame,
    is_sparse,
    refusal,
)


def as_graph(graph: Any, states: States | None = None) -> Graph:
    """Converts a graph or a model, in any form that chordwise takes, to a `Graph`.

    Directed input is moralised, which joins the parents of each node.

    Args:
        graph: A `Graph`; a `FactorGraph`; a list, array or DataFrame of edges; an adjacency
            mapping; a SciPy sparse matrix; or a networkx, igraph, rustworkx, pgmpy or pyAgrum
            object. A dense matrix goes to `Graph.from_adjacency`.
        states: As for `Graph`. By default a model keeps its own counts, and other input gets 2.

    Returns:
        The undirected graph, with its state counts.

    Raises:
        InputError: If the input could mean two graphs, or `states` does not fit it.

    Examples:
        >>> cw.as_graph({"a": ["b", "c"]})
        Graph(3 nodes, 2 edges)
    """
    converted = graph if isinstance(graph, Graph) else _convert(graph, states is None)
    return converted if states is None else converted.with_states(states)


def as_factor_graph(model: Any) -> FactorGraph:
    """Converts a model, in any form that chordwise takes, to a `FactorGraph`.

    Args:
        model: A `FactorGraph`, a pgmpy or pyAgrum model, or (scope, table) pairs.

    Returns:
        The product of the model's tables, with its names for variables and states.

    Raises:
        InputError: If the tables do not fit together, as for `FactorGraph`.
        InputTypeError: If `model` is a graph, which has no tables.

    Examples:
        >>> cw.as_factor_graph([("ab", [[1, 2], [3, 4]])])
        FactorGraph(2 variables, 1 factors)
    """
    if isinstance(model, FactorGraph):
        return model
    if isinstance(model, str | bytes | os.PathLike):
        raise InputTypeError(f"expected a model, not {model!r}; to load a file use chordwise.read")
    kind = foreign_kind(model)
    if kind is not None and kind.library == "pgmpy":
        return pgmpy.to_factor_graph(model, kind)
    if kind is not None and kind.library == "pyagrum":
        return pyagrum.to_factor_graph(model, kind)
    if kind is not None or isinstance(model, Graph) or is_sparse(model) or is_frame(model):
        raise refusal(model, "a model with tables", "a graph has none")
    return FactorGraph(model)


def _convert(graph: Any, counts_states: bool) -> Graph:
    if type(graph) is list:
        return Graph(graph)
    if isinstance(graph, FactorGraph):
        return graph.graph
    if (kind := foreign_kind(graph)) is not None:
        if kind.library == "pgmpy":
            return pgmpy.to_graph(graph, kind, counts_states)
        if kind.library == "pyagrum":
            return pyagrum.to_graph(graph, kind)
        if is_a(graph, "networkx", "Graph"):
            return graphs.from_networkx(graph)
        if is_a(graph, "igraph", "Graph"):
            return graphs.from_igraph(graph)
        if is_a(graph, "rustworkx", "PyGraph", "PyDiGraph"):
            return graphs.from_rustworkx(graph)
        if is_edge_view(graph):
            return Graph(graph)
        if not is_a(graph, "networkx", "AtlasView", "UnionAdjacency", "FilterAdjacency"):
            raise refusal(graph, "a graph", "pass the graph itself")
    if is_sparse(graph):
        return Graph.from_adjacency(graph)
    if isinstance(graph, Mapping):
        if could_be_columns(graph):
            raise InputError(
                "the mapping could be columns of edges; if it is, zip the two ends, "
                "and if it gives each node's neighbours, use Graph.from_adjacency"
            )
        return Graph.from_adjacency(graph)
    return Graph(graph)
