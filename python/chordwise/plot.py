"""Pictures of results. Each function returns a matplotlib figure and leaves pyplot alone."""

from collections.abc import Mapping
from typing import Any

from chordwise._drawing import Figure, draw_filled_graph, draw_marginals, require_drawable
from chordwise._model import as_factor_graph, edge_indices
from chordwise._support import InputError, InputTypeError, as_array
from chordwise._support import publish as _publish
from chordwise._symmetry import LiftedGraph
from chordwise._triangulation import Triangulation, fill_indices

__all__ = ["Figure", "filled_graph", "groups", "junction_tree", "marginals"]


def _require(value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise InputTypeError(f"expected a {kind.__name__}, not {type(value).__name__}")


def junction_tree(result: Triangulation) -> Figure:
    """Draws the cliques with their table sizes. Above 60 cliques, colour and area show the sizes.

    Args:
        result: What `chordwise.triangulate` or `chordwise.eliminate` returned.

    Returns:
        The picture, which `result.plot()` also gives.

    Raises:
        InputTypeError: If `result` is not a `Triangulation`.
        LimitError: If there are more than 250,000 cliques.

    Examples:
        >>> from chordwise import plot
        >>> result = cw.triangulate([("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")])
        >>> plot.junction_tree(result).axes[0].get_title()
        'Junction tree: 16 cells, width 2'
    """
    _require(result, Triangulation)
    return result.plot()


def filled_graph(result: Triangulation) -> Figure:
    """Draws the graph, with the edges that the triangulation adds dashed in red.

    Args:
        result: What `chordwise.triangulate` or `chordwise.eliminate` returned.

    Returns:
        The picture. Up to 60 nodes, it has their labels.

    Raises:
        InputTypeError: If `result` is not a `Triangulation`.
        LimitError: If nodes, edges and fill edges come to more than 500,000.

    Examples:
        >>> from chordwise import plot
        >>> result = cw.triangulate([("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")])
        >>> plot.filled_graph(result).axes[0].get_title()
        '4 edges and 1 fill edges'
    """
    _require(result, Triangulation)
    nodes, edges = result.graph.nodes, edge_indices(result.graph)
    # The fill can be too large even to list.
    require_drawable(len(nodes) + len(edges) + result.fill_count)
    return draw_filled_graph(nodes, edges, fill_indices(result))


def groups(lifted: LiftedGraph) -> Figure:
    """Draws variables as circles and factors as squares, coloured by group, or white if alone.

    Args:
        lifted: What `chordwise.colour_passing` returned.

    Returns:
        The picture, which `lifted.plot()` also gives.

    Raises:
        InputTypeError: If `lifted` is not a `LiftedGraph`.
        LimitError: If variables, factors and their edges come to more than 500,000.

    Examples:
        >>> from chordwise import plot
        >>> model = cw.FactorGraph([(scope, [[1, 2], [2, 3]]) for scope in ["ab", "bc", "cd"]])
        >>> plot.groups(cw.colour_passing(model)).axes[0].get_title()
        '4 variables in 2 groups, 3 factors in 2 groups'
    """
    _require(lifted, LiftedGraph)
    return lifted.plot()


def marginals(marginals: Mapping[Any, Any], model: Any = None) -> Figure:
    """Draws a bar for each state of each variable. A variable whose state is certain is grey.

    Args:
        marginals: Each variable's probabilities, as a posterior's `marginals()` gives them.
        model: The model, for the names of the states. Without it they are numbered.

    Returns:
        The picture.

    Raises:
        InputError: If a marginal is not a list of numbers, or does not fit the model.
        InputTypeError: If `marginals` is not a mapping.
        LimitError: If there are more than 1,000 bars.

    Examples:
        >>> from chordwise import plot
        >>> model = cw.FactorGraph([(["rain", "wet"], [[0.72, 0.08], [0.04, 0.16]])])
        >>> figure = plot.marginals(cw.infer(model, {"wet": 1}).marginals(), model)
    """
    _require(marginals, Mapping)
    known = {} if model is None else as_factor_graph(model).state_names
    bars = []
    for variable, given in marginals.items():
        what = f"the marginal of {variable!r}"
        shares = as_array(given, what)
        if shares.ndim != 1 or shares.dtype.kind not in "biuf":
            raise InputError(f"{what} must have one number for each state")
        names = range(len(shares)) if model is None else known.get(variable, ())
        if len(names) != len(shares):
            raise InputError(f"{what} does not match a variable of the model")
        bars.append((variable, names, shares.astype(float)))
    return draw_marginals(bars)


_publish(__name__)
