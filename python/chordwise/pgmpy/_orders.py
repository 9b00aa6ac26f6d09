"""pgmpy's four elimination-order classes, with criteria that see the fill of earlier steps."""

import math
from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import networkx as nx
from pgmpy.inference import EliminationOrder as stock
from pgmpy.models import DiscreteBayesianNetwork

from chordwise._model import as_graph
from chordwise._support import InputError, Versioned
from chordwise._triangulation import triangulate
from chordwise.pgmpy._query import UnknownVariableError

METHODS = {
    stock.MinFill: "minfill",
    stock.MinNeighbors: "minwidth",
    stock.MinWeight: "minweight",
    stock.WeightedMinFill: "weighted_minfill",
}
_WEIGHTED = {"minweight", "weighted_minfill"}
_stock_order = stock.BaseEliminationOrder.get_elimination_order


def _method(heuristic: Any) -> str:
    return next(method for kind, method in METHODS.items() if isinstance(heuristic, kind))


class Ordering(Versioned):
    """The methods that the four classes share; `patch` copies them onto pgmpy's."""

    def __init__(self, model: Any) -> None:
        if not isinstance(model, DiscreteBayesianNetwork):
            raise InputError("Model should be a DiscreteBayesianNetwork instance")
        # pgmpy's own copy checks the whole model for each edge and each CPD.
        self.bayesian_model = DiscreteBayesianNetwork()
        nx.DiGraph.add_nodes_from(self.bayesian_model, model)
        nx.DiGraph.add_edges_from(self.bayesian_model, model.edges)
        self.bayesian_model.cpds = [cpd.copy() for cpd in model.cpds]
        self.moralized_model = self.bayesian_model.moralize()

    def cost(self, node: Hashable) -> int:
        """Computes the criterion in the moral graph, before any elimination.

        Args:
            node: A node of the model.

        Returns:
            Its cost.

        Raises:
            UnknownVariableError: If the node is not in the model.
        """
        graph, method = self.moralized_model, _method(self)
        if node not in graph:
            raise UnknownVariableError(f"unknown node {node!r}")
        if method == "minwidth":
            return len(graph[node])
        is_weighted = method in _WEIGHTED
        states = {
            v: int(self.bayesian_model.get_cardinality(v)) if is_weighted else 1
            for v in [node, *graph[node]]
        }
        if method == "minweight":
            return math.prod(states.values())
        pairs = combinations(graph[node], 2)
        return sum(states[u] * states[v] for u, v in pairs if not graph.has_edge(u, v))

    def get_elimination_order(
        self, nodes: Iterable[Hashable] | None = None, show_progress: bool = True
    ) -> list[Hashable]:
        """Orders nodes greedily. Each step sees the edges that earlier steps added.

        Args:
            nodes: The nodes to eliminate; by default all. The others stay in the graph.
            show_progress: Ignored, unless a subclass has its own `cost` and so gets pgmpy's loop.

        Returns:
            The nodes, first eliminated first.

        Raises:
            InputError: If a node is not in the model.
        """
        if type(self).cost is not Ordering.cost:
            # A subclass with its own cost gets pgmpy's loop, which calls it.
            return list(_stock_order(self, nodes, show_progress))
        # The criteria that ignore state counts need no CPDs.
        counts = None if _method(self) in _WEIGHTED else [2] * len(self.bayesian_model)
        graph = as_graph(self.bayesian_model, counts)
        wanted = set(graph.nodes if nodes is None else nodes)
        for unknown in wanted.difference(graph.nodes):
            raise InputError(f"unknown node {unknown!r}")
        kept = [node for node in graph.nodes if node not in wanted]
        return list(triangulate(graph, _method(self), stages=[kept]).order[: len(wanted)])


class MinFill(Ordering, stock.MinFill):
    """Eliminates first the node that adds the fewest edges.

    Args:
        model: A `DiscreteBayesianNetwork`, which is copied. It needs no CPDs.

    Raises:
        InputError: If the model is of another class.

    Examples:
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> from chordwise.pgmpy import MinFill
        >>> model = DiscreteBayesianNetwork([("b", "a"), ("b", "c")])
        >>> MinFill(model).cost("b"), MinFill(model).get_elimination_order()
        (1, ['a', 'b', 'c'])
    """


class MinNeighbors(Ordering, stock.MinNeighbors):
    """Eliminates first the node with the fewest neighbours.

    Args:
        model: A `DiscreteBayesianNetwork`, which is copied. It needs no CPDs.

    Raises:
        InputError: If the model is of another class.

    Examples:
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> from chordwise.pgmpy import MinNeighbors
        >>> model = DiscreteBayesianNetwork([("b", "a"), ("b", "c")])
        >>> MinNeighbors(model).cost("b"), MinNeighbors(model).get_elimination_order(["b", "c"])
        (2, ['c', 'b'])
    """


class MinWeight(Ordering, stock.MinWeight):
    """Eliminates first the node that forms the smallest table with its neighbours.

    Args:
        model: A `DiscreteBayesianNetwork`, which is copied. Its CPDs give the state counts.

    Raises:
        InputError: If the model is of another class.

    Examples:
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> from chordwise.pgmpy import MinWeight
        >>> model = DiscreteBayesianNetwork([("b", "a"), ("b", "c")])
        >>> model.get_random_cpds(n_states={"a": 5, "b": 2, "c": 3}, inplace=True)
        >>> MinWeight(model).cost("b"), MinWeight(model).get_elimination_order()
        (30, ['c', 'b', 'a'])
    """


class WeightedMinFill(Ordering, stock.WeightedMinFill):
    """Eliminates first the node whose added edges weigh least.

    An edge weighs the product of its ends' state counts.

    Args:
        model: A `DiscreteBayesianNetwork`, which is copied. Its CPDs give the state counts.

    Raises:
        InputError: If the model is of another class.

    Examples:
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> from chordwise.pgmpy import WeightedMinFill
        >>> model = DiscreteBayesianNetwork([("b", "a"), ("b", "c")])
        >>> model.get_random_cpds(n_states={"a": 5, "b": 2, "c": 3}, inplace=True)
        >>> WeightedMinFill(model).cost("b"), WeightedMinFill(model).get_elimination_order()
        (15, ['a', 'b', 'c'])
    """
