"""Strategies for tables and factor graphs, which make the hard cases on purpose."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from chordwise._model import FactorGraph
from chordwise.reference import are_exchangeable
from chordwise.strategies._graphs import StrategyError, between, state_counts

Table: TypeAlias = NDArray[np.float64]

# Larger tables are filled by a seeded generator, because Hypothesis draws too little data.
_FEW_CELLS = 256


def _shape(draw: st.DrawFn, arity: int, ranges: st.SearchStrategy[int]) -> list[int]:
    # Few distinct ranges, since only equal ones can trade places.
    kinds = draw(st.lists(ranges, min_size=1, max_size=2))
    return [draw(st.sampled_from(kinds)) for _ in range(arity)]


def _symmetry(draw: st.DrawFn, shape: Sequence[int]) -> list[int]:
    """A permutation that only moves axes among those of equal range."""
    shuffled = draw(st.permutations(range(len(shape))))
    sources = {size: [axis for axis in shuffled if shape[axis] == size] for size in shape}
    return [sources[size].pop(0) for size in shape]


def _table(draw: st.DrawFn, shape: Sequence[int]) -> Table:
    """Few or many distinct potentials, made invariant under a random group of permutations."""
    orbits = np.arange(math.prod(shape)).reshape(shape)
    generators = [_symmetry(draw, shape) for _ in range(draw(st.integers(0, 2)))]
    while True:
        merged = np.minimum.reduce([orbits, *(orbits.transpose(axes) for axes in generators)])
        if np.array_equal(merged, orbits):
            break
        orbits = np.asarray(merged)
    leaders, orbit_of = np.unique(orbits, return_inverse=True)
    most, count = draw(st.sampled_from([2, 3, 1000])), len(leaders)
    if count <= _FEW_CELLS:
        values = draw(st.lists(st.integers(1, most), min_size=count, max_size=count))
    else:
        values = draw(st.randoms(use_true_random=True)).choices(range(1, most + 1), k=count)
    return np.array(values, float)[orbit_of.ravel()].reshape(shape)


def _shuffled(draw: st.DrawFn, table: Table) -> Table:
    return table.transpose(draw(st.permutations(range(table.ndim)))).copy()


def tables(
    *, min_arguments: int = 0, max_arguments: int = 5, min_states: int = 1, max_states: int = 3
) -> st.SearchStrategy[Table]:
    """Draws tables of small positive potentials, often with few values or with symmetries.

    Args:
        min_arguments: The fewest axes.
        max_arguments: The most axes.
        min_states: The least length of an axis, at least 1.
        max_states: The greatest length of an axis.

    Returns:
        A strategy for an array of floats.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> @given(strategies.tables(max_arguments=2))
        ... def test_transpose(table):
        ...     assert cw.are_exchangeable(table, table.T)
        >>> test_transpose()
    """
    arities = between("arguments", min_arguments, max_arguments)
    ranges = state_counts(min_states=min_states, max_states=max_states)

    @st.composite
    def table(draw: st.DrawFn) -> Table:
        return _table(draw, _shape(draw, draw(arities), ranges))

    return table()


def exchangeable_pairs(
    *, min_arguments: int = 0, max_arguments: int = 5, min_states: int = 1, max_states: int = 3
) -> st.SearchStrategy[tuple[Table, Table]]:
    """Draws one of `tables`, and the same table with its axes permuted.

    Args:
        min_arguments: The fewest axes.
        max_arguments: The most axes.
        min_states: The least length of an axis, at least 1.
        max_states: The greatest length of an axis.

    Returns:
        A strategy for a pair of arrays.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import reference, strategies
        >>> @given(strategies.exchangeable_pairs(max_arguments=3))
        ... def test_axes(pair):
        ...     reference.check_rearrangement(*pair, cw.find_rearrangement(*pair))
        >>> test_axes()
    """
    firsts = tables(
        min_arguments=min_arguments,
        max_arguments=max_arguments,
        min_states=min_states,
        max_states=max_states,
    )

    @st.composite
    def pair(draw: st.DrawFn) -> tuple[Table, Table]:
        table = draw(firsts)
        return table, _shuffled(draw, table)

    return pair()


def non_exchangeable_pairs(
    *, min_arguments: int = 0, max_arguments: int = 5, min_states: int = 1, max_states: int = 3
) -> st.SearchStrategy[tuple[Table, Table]]:
    """Draws tables with the same ranges that no permutation makes equal, as the oracle confirms.

    Where it can, the second differs only by potentials moved within buckets, so that comparing
    multisets does not reject it.

    Args:
        min_arguments: The fewest axes.
        max_arguments: The most axes.
        min_states: The least length of an axis, at least 1.
        max_states: The greatest length of an axis.

    Returns:
        A strategy for a pair of arrays.

    Raises:
        StrategyError: If the bounds allow no example, or `max_arguments` is above 7.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import strategies
        >>> @given(strategies.non_exchangeable_pairs(max_arguments=3))
        ... def test_rejects(pair):
        ...     assert not cw.are_exchangeable(*pair)
        >>> test_rejects()
    """
    if isinstance(max_arguments, int) and max_arguments > 7:
        raise StrategyError("the oracle tries every permutation, so max_arguments is at most 7")
    firsts = tables(
        min_arguments=min_arguments,
        max_arguments=max_arguments,
        min_states=min_states,
        max_states=max_states,
    )

    @st.composite
    def pair(draw: st.DrawFn) -> tuple[Table, Table]:
        table = draw(firsts)
        other = table.copy()
        for _ in range(4):
            row = tuple(draw(st.integers(0, size - 1)) for size in table.shape)
            mate = tuple(row[axis] for axis in _symmetry(draw, table.shape))
            other[row], other[mate] = other[mate], other[row]
            if other[row] != other[mate] and not are_exchangeable(table, other):
                break
        else:
            other[row] += 1
        return table, _shuffled(draw, other)

    return pair()


def factor_graphs(
    *,
    min_variables: int = 1,
    max_variables: int = 6,
    max_factors: int = 8,
    max_arguments: int = 3,
    min_states: int = 1,
    max_states: int = 3,
) -> st.SearchStrategy[FactorGraph]:
    """Draws models that reuse a few tables, with their arguments shuffled.

    They include repeated factors, factors with no argument, and variables in no factor. Often a
    factor comes with its images under a permutation of the variables, which makes symmetry.

    Args:
        min_variables: The fewest variables.
        max_variables: The most variables.
        max_factors: The most factors.
        max_arguments: The most variables in one factor.
        min_states: The fewest states of a variable, at least 1.
        max_states: The most states of a variable.

    Returns:
        A strategy for a `FactorGraph` whose variables are the integers from 0.

    Raises:
        StrategyError: If the bounds allow no example.

    Examples:
        >>> from hypothesis import given
        >>> from chordwise import reference, strategies
        >>> @given(strategies.factor_graphs(max_factors=3))
        ... def test_groups(model):
        ...     expected, _ = reference.colour_passing(model)
        ...     assert len(cw.colour_passing(model).variable_groups) == len(expected)
        >>> test_groups()
    """
    sizes = between("variables", min_variables, max_variables)
    factor_counts, arities = (
        between("factors", 0, max_factors),
        between("arguments", 0, max_arguments),
    )
    ranges = state_counts(min_states=min_states, max_states=max_states)

    @st.composite
    def model(draw: st.DrawFn) -> FactorGraph:
        states, count = _shape(draw, draw(sizes), ranges), draw(factor_counts)
        image = _symmetry(draw, states)
        known: dict[tuple[int, ...], Table] = {}
        factors: list[Any] = []
        while len(factors) < count:
            first = scope = draw(st.permutations(range(len(states))))[: draw(arities)]
            shape = tuple(states[variable] for variable in scope)
            if shape not in known or draw(st.booleans()):
                known[shape] = _table(draw, shape)
            with_images = draw(st.booleans())
            while True:
                axes = draw(st.permutations(range(len(scope))))
                factors.append(([scope[axis] for axis in axes], known[shape].transpose(axes)))
                scope = [image[variable] for variable in scope]
                if not with_images or scope == first:
                    break
        return FactorGraph(factors[:max_factors], dict(enumerate(states)))

    return model()
