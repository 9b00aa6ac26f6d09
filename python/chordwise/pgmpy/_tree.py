"""A pgmpy junction tree from one of our triangulations."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.models import JunctionTree

from chordwise._model import as_graph, pgmpy_models
from chordwise._support import InputError, refusal, require_cells
from chordwise._triangulation import (
    Triangulation,
    clique_of_steps,
    clique_tuples,
    junction_edges,
    triangulate,
)
from chordwise.pgmpy._factors import is_bayesian, on_backend


def aligned_factors(model: Any) -> list[DiscreteFactor]:
    """The model's factors or CPDs. Only those whose states need aligning by name are copied."""
    if not pgmpy_models.is_static_model(model):
        raise refusal(model, "a discrete pgmpy model")
    factors = pgmpy_models.factors_of(model)
    names, disputed = pgmpy_models.state_names(factors)
    for index, factor in enumerate(factors if disputed else ()):
        if not disputed.isdisjoint(factor.variables):
            factors[index] = aligned = factor.copy()
            aligned.values = on_backend(pgmpy_models.aligned_values(factor, names, disputed).copy())
            own_names = {variable: names[variable] for variable in factor.variables}
            aligned.store_state_names(factor.variables, factor.cardinality, own_names)
    return factors


def junction_tree(model: Any, **options: Any) -> JunctionTree:
    """Builds a junction tree with small tables, in place of a model's `to_junction_tree()`.

    Each factor is multiplied into exactly one clique. pgmpy allows no empty separator, so a
    two-variable clique of ones links disconnected parts.

    Args:
        model: A discrete Bayesian network, Markov network or factor graph.
        **options: The arguments of `chordwise.triangulate`.

    Returns:
        A pgmpy `JunctionTree`, with its potentials.

    Raises:
        InputTypeError: If the model is of another kind.
        LimitError: If the tables do not fit in memory.

    Examples:
        >>> from chordwise.pgmpy import junction_tree
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> model = DiscreteBayesianNetwork([("a", "b"), ("b", "c")])
        >>> model.get_random_cpds(n_states=2, inplace=True)
        >>> sorted(map(sorted, junction_tree(model)))
        [['a', 'b'], ['b', 'c']]
    """
    factors = aligned_factors(model)
    if not is_bayesian(model):  # As in pgmpy, a Bayesian network may lack CPDs.
        model.check_model()
    graph = as_graph(model, options.pop("states", None))
    result = triangulate(graph, **options)
    sizes = [math.prod(map(graph.states.__getitem__, clique)) for clique in clique_tuples(result)]
    # Potentials and beliefs, and pgmpy's temporary copies of one table.
    require_cells("the junction tree", sum(sizes), 2 * sum(sizes) + 2 * max(sizes, default=0))
    return _build(result, graph.states, factors)


def _build(
    result: Triangulation, states: Mapping[Hashable, int], factors: list[DiscreteFactor]
) -> JunctionTree:
    cliques = list(clique_tuples(result))
    step = dict(zip(result.order, range(len(states)), strict=True))
    clique_of_step = clique_of_steps(result)
    held: list[list[DiscreteFactor]] = [[] for _ in cliques]
    for factor in factors:
        # A factor's first variable to go is in a clique with all its others.
        home = clique_of_step[min(map(step.__getitem__, factor.variables), default=0)]
        if not set(factor.variables).issubset(cliques[home]):
            raise InputError(f"the factor over {factor.variables} is inconsistent with the model")
        held[home].append(factor)

    edges = []
    for child, parent in junction_edges(result):
        ends = cliques[child], cliques[parent]
        if set(ends[0]).isdisjoint(ends[1]):
            cliques.append(tuple(min(end, key=states.__getitem__) for end in ends))
            held.append([])
            edges += [(end, cliques[-1]) for end in ends]
        else:
            edges.append(ends)
    tree = JunctionTree()
    # pgmpy's own methods check the whole tree for each edge and each factor.
    nx.Graph.add_nodes_from(tree, cliques)
    nx.Graph.add_edges_from(tree, edges)
    names, _ = pgmpy_models.state_names(factors)
    for clique, members in zip(cliques, held, strict=True):
        shape = [states[variable] for variable in clique]
        own_names = {v: names.get(v, list(range(states[v]))) for v in clique}
        ones = DiscreteFactor(clique, shape, np.ones(shape), own_names)
        tree.factors.append(product([*members, ones]))
    return tree


def product(factors: list[DiscreteFactor]) -> DiscreteFactor:
    """A new factor. The smallest go first, so that few products are of full size."""
    # A CPD would renormalise itself after every operation.
    plain = [factor.to_factor() if hasattr(factor, "to_factor") else factor for factor in factors]
    first, *others = sorted(plain, key=lambda factor: len(factor.variables))
    result = first.copy()
    for other in others:
        result.product(other)
    return result
