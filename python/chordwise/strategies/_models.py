"""Strategies for the models and the evidence on which inference goes wrong."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from chordwise._model import FactorGraph
from chordwise.strategies._graphs import between, state_counts
from chordwise.strategies._tables import Table

_PLAIN = (1.0, 2.0, 3.0, 0.5, 0.1, 0.7, 10.0, 37.0)
# The last two are subnormal.
_EXTREME = (1e300, 1e-300, 1e150, 1e-150, 1.7e308, 1e-310, 5e-324)


def _potentials(draw: st.DrawFn, shape: Sequence[int], zeros: bool, extreme: bool) -> Table:
    values = _PLAIN + _EXTREME * (extreme and draw(st.booleans()))
    values += (0.0,) * (draw(st.sampled_from([0, 1, 5])) if zeros else 0)
    return _cells(draw, shape, values)


def _cells(draw: st.DrawFn, shape: Sequence[int], values: Sequence[float]) -> Table:
    # One byte for each cell is much quicker to draw than a list.
    picks = draw(st.binary(min_size=math.prod(shape), max_size=math.prod(shape)))
    return np.take(values, list(picks), mode="wrap").reshape(shape)


def _conditional(table: Table) -> Table:
    """The table scaled to sum to one over its last axis."""
    table = np.where(table.any(axis=-1, keepdims=True), table, 1.0)
    with np.errstate(under="ignore"):
        table = table / table.max(axis=-1, keepdims=True)
        return np.asarray(table / table.sum(axis=-1, keepdims=True))


def inference_models(
    *,
    min_variables: int = 0,
    max_variables: int = 6,
    max_factors: int = 8,
    max_arguments: int = 3,
    min_states: int = 1,
    max_states: int = 3,
    zeros: bool = True,
    extreme: bool = True,
    signed: bool = False,
) -> st.SearchStrategy[FactorGraph]:
    """Draws models with the cases that inference engines get wrong.

    They include constants, disconnected parts, variables in no factor, axes that a table ignores,
    and tables that sum to one over an axis.

    Args:
        min_variables: The fewest variables.
        max_variables: The most variables.
        max_factors: The most factors.
        max_arguments: The most variables in one factor.
        min_states: The fewest states of a variable, at least 1.
        max_states: The most states of a variable.
        zeros: Whether to draw cells of zero, so that a model's sum may be zero.
        extreme: Whether one table may hold both the largest floats and subnormal ones.
        signed: Whether cells may be negative.

    Returns:
        A strategy for a `FactorGraph` whose variables are the integers from 0.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import reference, strategies
        >>> @given(strategies.inference_models(max_variables=3, zeros=False, extreme=False))
        ... def test_marginals(model):
        ...     found = cw.infer(model).marginals()
        ...     for variable, exact in reference.marginals(model).items():
        ...         assert abs(found[variable] - exact).max() < 1e-9
        >>> test_marginals()
    """
    sizes = between("variables", min_variables, max_variables)
    factor_counts = between("factors", 0, max_factors)
    arities = between("arguments", 0, max_arguments)
    ranges = state_counts(min_states=min_states, max_states=max_states)

    @st.composite
    def model(draw: st.DrawFn) -> FactorGraph:
        states = [draw(ranges) for _ in range(draw(sizes))]
        has_zeros, is_extreme = zeros and draw(st.booleans()), extreme and draw(st.booleans())
        factors: list[Any] = []
        # The larger of two draws, since small scopes and few factors would leave little to sum.
        for _ in range(max(draw(factor_counts), draw(factor_counts))):
            scope = draw(st.permutations(range(len(states))))[: max(draw(arities), draw(arities))]
            shape = [states[variable] for variable in scope]
            table = _potentials(draw, shape, has_zeros, is_extreme)
            kind = draw(st.sampled_from(["any", "any", "conditional", "conditional", "ignoring"]))
            if scope and kind == "conditional":
                table = _conditional(table)
            if scope and kind == "ignoring":
                table = np.broadcast_to(table[..., :1], shape)
            if signed and draw(st.booleans()):
                table = table * _cells(draw, shape, [1.0, 1.0, 1.0, -1.0])
            axes = draw(st.permutations(range(len(scope))))
            factors.append(([scope[axis] for axis in axes], np.transpose(table, axes)))
        return FactorGraph(factors, dict(enumerate(states)))

    return model()


def _some_variables(draw: st.DrawFn, model: FactorGraph) -> list[Hashable]:
    return [variable for variable in model.variables if draw(st.integers(0, 3)) == 3]


def evidence(model: FactorGraph) -> st.SearchStrategy[dict[Hashable, Hashable]]:
    """Draws states for some of a model's variables. They may be impossible.

    Args:
        model: A `FactorGraph`.

    Returns:
        A strategy for a dict from variables to their states' names, or indices if unnamed.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> model = cw.FactorGraph([("ab", [[1, 2], [3, 4]])])
        >>> @given(strategies.evidence(model))
        ... def test_observed_variables_go(evidence):
        ...     assert evidence.keys().isdisjoint(model.given(evidence).variables)
        >>> test_observed_variables_go()
    """

    @st.composite
    def states(draw: st.DrawFn) -> dict[Hashable, Hashable]:
        observed = _some_variables(draw, model)
        return {v: draw(st.sampled_from(model.state_names[v])) for v in observed}

    return states()


def likelihoods(
    model: FactorGraph, *, zeros: bool = True, extreme: bool = True
) -> st.SearchStrategy[dict[Hashable, Table]]:
    """Draws a weight for each state of some of a model's variables.

    Args:
        model: A `FactorGraph`.
        zeros: Whether a weight may be zero.
        extreme: Whether weights range from subnormal to the largest floats.

    Returns:
        A strategy for a dict from variables to arrays.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> model = cw.FactorGraph([("ab", [[1, 2], [3, 4]])])
        >>> @given(strategies.likelihoods(model, zeros=False))
        ... def test_sums_to_one(weights):
        ...     assert abs(cw.infer(model, likelihoods=weights).joint(["a"]).sum() - 1) < 1e-9
        >>> test_sums_to_one()
    """

    @st.composite
    def weights(draw: st.DrawFn) -> dict[Hashable, Table]:
        weighted = _some_variables(draw, model)
        return {v: _potentials(draw, [model.states[v]], zeros, extreme) for v in weighted}

    return weights()
