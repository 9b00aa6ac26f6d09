"""A discrete model: variables, and factors over them."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._model.graph import Graph
from chordwise._model.labels import Nodes
from chordwise._model.states import UNOBSERVED, observed_states, places_of_names
from chordwise._model.tables import as_table, end_to_end
from chordwise._support import FormatError, Frozen, InputError, InputTypeError, integer


class Factor(NamedTuple):
    """One of the `FactorGraph.factors`.

    Attributes:
        scope: Its variables.
        table: A read-only array with one axis for each of them.

    Examples:
        >>> cw.FactorGraph([(["coin"], [1, 3])]).factors[0]
        Factor(scope=('coin',), table=array([1, 3]))
    """

    scope: tuple[Hashable, ...]
    table: NDArray[Any]


class FactorGraph(Frozen):
    """An immutable discrete model, which is the product of its factors.

    A Bayesian network has one factor for each conditional table. The product need not sum to 1.

    Args:
        factors: (scope, table) pairs. A scope lists variables, and its table has one axis for
            each. The tables are copied.
        states: Maps variables to a state count, or to the names of their states. These variables
            come first, in this order, and need not be in any factor.

    Raises:
        InputError: If a table is empty, holds NaN or does not fit its scope, a scope repeats a
            variable, or a variable has two state counts or two states of one name.

    Examples:
        >>> factors = [(["rain", "wet"], [[9, 1], [2, 8]])]
        >>> model = cw.FactorGraph(factors, states={"rain": ["no", "yes"]})
        >>> model.variables, model.states["wet"], model.state_names["rain"]
        (('rain', 'wet'), 2, ('no', 'yes'))
    """

    _variables: Nodes
    _counts: NDArray[np.int64]
    _scopes: _native.Lists
    # Use `_cells`, which guards these.
    _stored_cells: NDArray[Any]
    # Why the numbers of the file that this was read from cannot be trusted, if so.
    _defect: str | None
    _names: dict[Hashable, tuple[Hashable, ...]]

    def __init__(
        self,
        factors: Iterable[tuple[Iterable[Hashable], Any]],
        states: Mapping[Any, int | Sequence[Hashable]] | None = None,
    ) -> None:
        scopes, tables = _split(factors)
        declared, names = _read_states({} if states is None else states)
        _, variables = _native.Lists.from_labels([declared, *scopes], None)
        numbered, _ = _native.Lists.from_labels(scopes, variables)
        counts = _count_states(numbered, tables, variables, list(declared.values()))
        cells = end_to_end(tables)
        if (cells != cells).any():
            index = next(i for i, table in enumerate(tables) if (table != table).any())
            raise InputError(f"the table of factor {index} holds NaN")
        self._adopt(variables, counts, numbered, cells, names)

    def _adopt(
        self,
        variables: Nodes,
        counts: NDArray[np.int64],
        scopes: _native.Lists,
        cells: NDArray[Any],
        names: dict[Hashable, tuple[Hashable, ...]],
        defect: str | None = None,
    ) -> Self:
        cells.flags.writeable = False
        self.__dict__.update(
            _variables=variables,
            _counts=counts,
            _scopes=scopes,
            _stored_cells=cells,
            _names=names,
            _defect=defect,
        )
        return self

    @classmethod
    def _from_parsed(cls, parsed: "_native.ParsedModel", source: str) -> Self:
        counts = np.array(parsed["states"], np.int64)
        variables = tuple(parsed["names"]) or range(len(counts))
        names: dict[Hashable, tuple[Hashable, ...]] = dict(
            zip(parsed["names"], map(tuple, parsed["state_names"]), strict=True)
        )
        defect = parsed["defect"] and f"{source}: {parsed['defect']}"
        return cls.__new__(cls)._adopt(
            variables, counts, parsed["scopes"], parsed["cells"], names, defect
        )

    @property
    def _cells(self) -> NDArray[Any]:
        """All tables end to end, each in row order. Every use of the numbers comes here."""
        if self._defect is not None:
            raise FormatError(f"{self._defect}; the graph can be used, but not the numbers")
        return self._stored_cells

    @cached_property
    def _numbers(self) -> _native.Model:
        """The model in floats, as inference takes it."""
        cells = self._cells
        try:
            with np.errstate(over="raise", under="raise"):
                floats = np.ascontiguousarray(cells, np.float64)
        except (OverflowError, FloatingPointError):
            raise InputError("a table holds a number that a float cannot") from None
        return _native.Model(self._counts, self._scopes, floats)

    _places = cached_property(places_of_names)

    @cached_property
    def variables(self) -> tuple[Hashable, ...]:
        """The labels of the variables."""
        return tuple(self._variables)

    @cached_property
    def states(self) -> Mapping[Hashable, int]:
        """Each variable's state count."""
        return MappingProxyType(dict(zip(self._variables, self._counts.tolist(), strict=True)))

    @cached_property
    def state_names(self) -> Mapping[Hashable, Sequence[Hashable]]:
        """The names of each variable's states, or their indices if they have none."""
        numbers = dict(zip(self._variables, map(range, self._counts.tolist()), strict=True))
        return MappingProxyType({**numbers, **self._names})

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        """The factors, in their given order."""
        tables = self._tables(np.arange(len(self._scopes)))
        return tuple(map(Factor, self._scopes.tuples(self.variables), tables))

    def _tables(self, indices: NDArray[np.intp]) -> list[NDArray[Any]]:
        shapes = self._scopes.tuples(tuple(self._counts.tolist()))
        starts = [0, *accumulate(map(math.prod, shapes))]
        return [self._cells[starts[i] : starts[i + 1]].reshape(shapes[i]) for i in indices.tolist()]

    @cached_property
    def graph(self) -> Graph:
        """The graph that joins each factor's variables. For a Bayesian network, its moral graph."""
        core = _native.Graph.from_scopes(len(self._variables), self._scopes)
        return Graph._wrap(core, self._variables, self._counts)

    def given(self, evidence: Mapping[Any, Any]) -> "FactorGraph":
        """Slices evidence into the tables.

        Each factor keeps its index, and loses its observed axes and those that its table ignores.
        Its table becomes floats.

        Args:
            evidence: Maps variables to states, as for `infer`.

        Returns:
            The model over the unobserved variables, with the same posterior and the same sum.

        Raises:
            InputError: If a variable or a state is unknown.

        Examples:
            >>> model = cw.FactorGraph([("ab", [[1, 2], [3, 3]]), ("bc", [[1, 2], [3, 4]])])
            >>> [factor.scope for factor in model.given({"a": 1}).factors]
            [(), ('b', 'c')]
        """
        observed = observed_states(self, evidence)
        scopes, cells = self._numbers.given(observed)
        is_kept = observed == UNOBSERVED
        variables = tuple(compress(self._variables, is_kept.tolist()))
        named = list(filter(self._names.__contains__, variables))
        names = dict(zip(named, map(self._names.__getitem__, named), strict=True))
        small = FactorGraph.__new__(FactorGraph)
        return small._adopt(variables, self._counts[is_kept], scopes, cells, names)

    def __repr__(self) -> str:
        return f"FactorGraph({len(self._variables)} variables, {len(self._scopes)} factors)"

    def _state(self) -> dict[str, Any]:
        return {
            "variables": self._variables,
            "counts": self._counts,
            "scopes": self._scopes.arrays(),
            "cells": self._stored_cells,
            "names": self._names,
            "defect": self._defect,
        }

    def _restore(self, state: dict[str, Any], version: int) -> None:
        self._adopt(**{**state, "scopes": _native.Lists(*state["scopes"])})


def _split(factors: Any) -> tuple[list[Any], list[NDArray[Any]]]:
    try:
        pairs = [(scope, table) for scope, table in factors]
    except (TypeError, ValueError) as error:
        raise InputTypeError("factors must be (scope, table) pairs") from error
    scopes, tables = [], []
    for index, (scope, table) in enumerate(pairs):
        try:
            if isinstance(scope, set | frozenset) or not isinstance(scope, Iterable):
                raise InputTypeError(f"a scope must list variables in axis order, not {scope!r}")
            scopes.append(tuple(scope))
            tables.append(as_table(table))
        except (InputError, InputTypeError) as error:
            raise type(error)(f"factor {index}: {error}") from None
    return scopes, tables


def _read_states(states: Any) -> tuple[dict[Hashable, int], dict[Hashable, tuple[Hashable, ...]]]:
    if not isinstance(states, Mapping):
        raise InputTypeError(f"states must be a mapping, not {type(states).__name__}")
    counts, names = {}, {}
    for variable, given in states.items():
        count = given
        if isinstance(given, Iterable) and not isinstance(given, set | frozenset):
            names[variable] = tuple(given)
            count = len(names[variable])
            if len(set(names[variable])) != count:
                raise InputError(f"variable {variable!r} has two states with one name")
        counts[variable] = integer(f"the state count of {variable!r}", count, 1)
    return counts, names


def _count_states(
    scopes: _native.Lists, tables: list[NDArray[Any]], variables: Nodes, declared: list[int]
) -> NDArray[np.int64]:
    """Each variable's state count, after checking that all tables agree on it."""
    offsets, members = scopes.arrays()
    arities = np.diff(offsets)
    for index in np.flatnonzero(arities != [table.ndim for table in tables]):
        raise InputError(
            f"factor {index} has {arities[index]} variables, but a table of shape "
            f"{tables[index].shape}"
        )
    owners = np.repeat(np.arange(len(tables)), arities)
    places = np.sort(owners * len(variables) + members)
    for place in places[1:][places[1:] == places[:-1]]:
        factor, variable = divmod(int(place), len(variables))
        raise InputError(f"factor {factor} has the variable {variables[variable]!r} twice")
    lengths = np.fromiter(chain.from_iterable(table.shape for table in tables), np.int64)
    counts = np.zeros(len(variables), np.int64)
    counts[members] = lengths
    counts[: len(declared)] = declared
    for axis in np.flatnonzero(counts[members] != lengths):
        raise InputError(
            f"variable {variables[members[axis]]!r} has {lengths[axis]} states in factor "
            f"{owners[axis]}, but {counts[members[axis]]} elsewhere"
        )
    return counts
