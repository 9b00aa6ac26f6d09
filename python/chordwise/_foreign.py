"""Reading other libraries' objects through their public attributes. None is imported here."""

import sys
from collections.abc import Hashable
from typing import Any

from chordwise import _native
from chordwise._errors import InputError
from chordwise._factor_graph import FactorGraph
from chordwise._graph import Graph

_PGMPY_MODELS = ("DiscreteBayesianNetwork", "DiscreteMarkovNetwork", "FactorGraph", "ClusterGraph")


def is_a(value: object, module: str, *names: str) -> bool:
    """An instance of a library's class can only exist once that library is loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and any(
        isinstance(value, getattr(loaded, name, ())) for name in names
    )


def is_pgmpy_model(value: object) -> bool:
    return is_a(value, "pgmpy.models", *_PGMPY_MODELS)


def is_pyagrum_model(value: object) -> bool:
    return is_a(value, "pyagrum", "BayesNet", "MarkovRandomField")


def from_networkx(graph: Any) -> Graph:
    """A networkx graph, moralised if it is directed."""
    rows = dict(graph.adjacency())
    return Graph._wrap(
        *_native.Graph.from_neighbours(rows, rows.values(), tuple(graph), graph.is_directed())
    )


def from_igraph(graph: Any) -> Graph:
    """Labels are the vertices' names if they have any, or else their indices."""
    core, nodes = _native.Graph.from_pairs(
        graph.get_edgelist(), range(graph.vcount()), graph.is_directed()
    )
    if "name" in graph.vs.attributes():
        _, nodes = _native.Lists.from_labels((), tuple(graph.vs["name"]))
    return Graph._wrap(core, nodes)


def pgmpy_factors(model: Any) -> list[Any]:
    """The model's own factors or CPDs, not copied."""
    return list(model.cpds if hasattr(model, "cpds") else model.factors)


def _pgmpy_structure(model: Any) -> Graph:
    if is_a(model, "pgmpy.models", "ClusterGraph"):
        return Graph.from_scopes(list(model))
    scopes = [factor.variables for factor in pgmpy_factors(model)]
    if is_a(model, "pgmpy.models", "FactorGraph"):
        return Graph.from_scopes(scopes)
    graph = from_networkx(model)
    return graph if model.is_directed() else Graph.from_scopes([*graph.edges, *scopes], graph.nodes)


def graph_from_pgmpy(model: Any, counts_states: bool = True) -> Graph:
    """A model with no factors yet is only a structure, whose nodes get two states."""
    graph = _pgmpy_structure(model)
    counts: dict[Hashable, int] = {}
    for factor in pgmpy_factors(model) if counts_states else ():
        counts.update(zip(factor.variables, map(int, factor.cardinality), strict=True))
    return graph.with_states(counts) if counts else graph


def model_from_pgmpy(model: Any) -> FactorGraph:
    factors = pgmpy_factors(model)
    names: dict[Hashable, Any] = {
        v: factor.state_names[v] for factor in factors for v in factor.variables
    }
    try:
        states = {variable: names[variable] for variable in _pgmpy_structure(model).nodes}
    except KeyError as error:
        raise InputError(f"variable {error.args[0]!r} is in no factor") from None
    return FactorGraph([(factor.variables, factor.values) for factor in factors], states)


def _pyagrum_parts(model: Any) -> tuple[list[Any], list[Any]]:
    """The variables in order of their ids, and the tensors."""
    ids = sorted(model.nodes())
    tensors = map(model.cpt, ids) if hasattr(model, "cpt") else map(model.factor, model.factors())
    return list(map(model.variable, ids)), list(tensors)


def graph_from_pyagrum(model: Any) -> Graph:
    variables, tensors = _pyagrum_parts(model)
    states = {variable.name(): variable.domainSize() for variable in variables}
    return Graph.from_scopes([tensor.names for tensor in tensors], list(states), states)


def model_from_pyagrum(model: Any) -> FactorGraph:
    variables, tensors = _pyagrum_parts(model)
    # A tensor's first variable runs fastest, so it is the array's last axis.
    factors = [(tensor.names[::-1], tensor.toarray()) for tensor in tensors]
    return FactorGraph(factors, {variable.name(): variable.labels() for variable in variables})
