"""Colour passing, and the compressed graph that it gives."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._model import (
    UNOBSERVED,
    FactorGraph,
    as_factor_graph,
    observed_states,
    scope_indices,
)
from chordwise._support import Frozen, html_table
from chordwise._symmetry.closeness import Snapped, snap, tables_at
from chordwise._symmetry.codes import encode_together

if TYPE_CHECKING:
    from chordwise._drawing import Figure

_GROUPS_SHOWN = 5


class LiftedVariable(NamedTuple):
    """A group of variables, in `LiftedGraph.variables`.

    Attributes:
        representative: Its first member.
        size: How many members it has.
        states: Their state count.
        observed: The index of their observed state, or None.

    Examples:
        >>> star = cw.FactorGraph([((leaf, "hub"), [[1, 2], [3, 4]]) for leaf in "abc"])
        >>> cw.colour_passing(star).variables[0]
        LiftedVariable(representative='a', size=3, states=2, observed=None)
    """

    representative: Hashable
    size: int
    states: int
    observed: int | None


class LiftedFactor(NamedTuple):
    """A group of factors, seen from its first member, in `LiftedGraph.factors`.

    Attributes:
        representative: The index of its first member.
        size: How many members it has.
        scope: For each axis, its variable's group.
        positions: For each axis, the lowest one that is interchangeable with it. Axes at one
            position carry the same messages.
        table: Stands for the tables of all members, and is close to them if there was a tolerance.

    Examples:
        >>> star = cw.FactorGraph([((leaf, "hub"), [[1, 2], [3, 4]]) for leaf in "abc"])
        >>> (factor,) = cw.colour_passing(star).factors
        >>> factor.size, factor.scope, factor.positions
        (3, (0, 1), (0, 1))
    """

    representative: int
    size: int
    scope: tuple[int, ...]
    positions: tuple[int, ...]
    table: NDArray[Any]


class LiftedEdge(NamedTuple):
    """The edges between a group of variables and one of factors, in `LiftedGraph.edges`.

    Attributes:
        variable: An index into `LiftedGraph.variables`.
        factor: An index into `LiftedGraph.factors`.
        position: One of that factor's `positions`.
        multiplicity: In how many of the group's factors each variable is at that position.

    Examples:
        >>> star = cw.FactorGraph([((leaf, "hub"), [[1, 2], [3, 4]]) for leaf in "abc"])
        >>> cw.colour_passing(star).edges[1]
        LiftedEdge(variable=1, factor=0, position=1, multiplicity=3)
    """

    variable: int
    factor: int
    position: int
    multiplicity: int


class LiftedGraph(Frozen):
    """The groups that `colour_passing` finds, and the compressed graph over them.

    Members of a group send and receive the same belief-propagation messages. On a graph with
    cycles, that does not make their exact marginals equal.

    Attributes:
        model: The model as a `FactorGraph`.
        deviation: The largest difference between a potential and the one in its group's scaled
            table, relative to the larger of the two.
        log_scales: For each factor, the natural logarithm of the scale that brings its group's
            table closest to its own. All are zero without `up_to_scale`.

    Examples:
        >>> star = cw.FactorGraph([((leaf, "hub"), [[1, 2], [3, 4]]) for leaf in "abc"])
        >>> lifted = cw.colour_passing(star)
        >>> lifted.variable_groups, lifted.factor_groups, round(lifted.compression, 2)
        ((('a', 'b', 'c'), ('hub',)), ((0, 1, 2),), 2.33)
    """

    _format_version = 3

    model: FactorGraph
    deviation: float
    log_scales: NDArray[np.float64]
    # The groups' tables, one for each factor.
    _cells: NDArray[Any]
    _observed: NDArray[np.int64]
    _variable_colours: NDArray[np.uint32]
    _factor_colours: NDArray[np.uint32]
    _positions: NDArray[np.uint32]

    def __init__(
        self, model: FactorGraph, observed: NDArray[np.int64], snapped: Snapped | None = None
    ) -> None:
        shapes = _shapes(model)
        cells, log_scales, deviation = snapped or snap(shapes, model._cells, 0.0, False)
        cells.flags.writeable = log_scales.flags.writeable = False
        (codes,) = encode_together([cells])
        colours = _native.colour_passing(
            model._scopes, shapes, codes, _initial_colours(model, observed)
        )
        fields = zip(["_variable_colours", "_factor_colours", "_positions"], colours, strict=True)
        self.__dict__.update(fields, model=model, _observed=observed, _cells=cells)
        self.__dict__.update(log_scales=log_scales, deviation=deviation)

    @property
    def log_scale(self) -> float:
        """The sum of `log_scales`. The model's log Z is this plus that of the groups' tables."""
        return float(self.log_scales.sum())

    @cached_property
    def variable_groups(self) -> tuple[tuple[Hashable, ...], ...]:
        """Groups of variable labels, in the model's order."""
        return _native.Lists.grouping(self._variable_colours).tuples(self.model.variables)

    @cached_property
    def factor_groups(self) -> tuple[tuple[int, ...], ...]:
        """Groups of indices into the model's factors, in the model's order."""
        return _native.Lists.grouping(self._factor_colours).indices()

    @cached_property
    def variables(self) -> tuple[LiftedVariable, ...]:
        """A `LiftedVariable` for each of `variable_groups`."""
        _, first, sizes = np.unique(self._variable_colours, return_index=True, return_counts=True)
        labels = map(self.model.variables.__getitem__, first.tolist())
        observed = self._observed[first].astype(object)
        observed[observed == UNOBSERVED] = None
        return tuple(
            map(
                LiftedVariable, labels, sizes.tolist(), self.model._counts[first].tolist(), observed
            )
        )

    @cached_property
    def factors(self) -> tuple[LiftedFactor, ...]:
        """A `LiftedFactor` for each of `factor_groups`."""
        _, first, sizes = np.unique(self._factor_colours, return_index=True, return_counts=True)
        offsets, members = scope_indices(self.model)
        groups, positions = self._variable_colours[members].tolist(), self._positions.tolist()
        spans = map(slice, offsets[first].tolist(), offsets[first + 1].tolist())
        tables = tables_at(_shapes(self.model), self._cells, first)
        return tuple(
            LiftedFactor(index, size, tuple(groups[span]), tuple(positions[span]), table)
            for index, size, span, table in zip(
                first.tolist(), sizes.tolist(), spans, tables, strict=True
            )
        )

    @cached_property
    def edges(self) -> tuple[LiftedEdge, ...]:
        """A `LiftedEdge` for each position of each of `factors`."""
        offsets, members = scope_indices(self.model)
        _, first, factor_sizes = np.unique(
            self._factor_colours, return_index=True, return_counts=True
        )
        owners = np.repeat(np.arange(len(self._factor_colours)), np.diff(offsets))
        shown = np.flatnonzero(np.isin(owners, first))
        leaders, axes = np.unique(
            offsets[owners[shown]] + self._positions[shown], return_counts=True
        )
        variables, factors = (
            self._variable_colours[members[leaders]],
            self._factor_colours[owners[leaders]],
        )
        counts = axes * factor_sizes[factors] // np.bincount(self._variable_colours)[variables]
        columns = variables, factors, self._positions[leaders], counts
        return tuple(map(LiftedEdge, *(column.tolist() for column in columns)))

    @property
    def compression(self) -> float:
        """How many variables and factors there are for each group."""
        groups = len(self.variable_groups) + len(self.factor_groups)
        return (len(self._variable_colours) + len(self._factor_colours)) / groups if groups else 1.0

    def plot(self) -> "Figure":
        """Draws the factor graph, coloured by group.

        Returns:
            A matplotlib figure.

        Raises:
            MissingExtraError: If the extra "plot" is not installed.

        Examples:
            >>> star = cw.FactorGraph([((leaf, "hub"), [[1, 2], [3, 4]]) for leaf in "abc"])
            >>> cw.colour_passing(star).plot().savefig("groups.png")
        """
        from chordwise._drawing import draw_groups

        return draw_groups(
            self.model.variables,
            scope_indices(self.model),
            self._variable_colours,
            self._factor_colours,
        )

    def _repr_html_(self) -> str:
        return html_table("LiftedGraph", summarise_lifting(self).items())

    def __repr__(self) -> str:
        return (
            f"LiftedGraph({len(self._variable_colours)} variables "
            f"in {len(self.variable_groups)} groups, "
            f"{len(self._factor_colours)} factors in {len(self.factor_groups)} groups)"
        )

    def _state(self) -> dict[str, Any]:
        # The representatives are stored, as a later release might choose others.
        snapped = self._cells, self.log_scales, self.deviation
        is_exact = self._cells is self.model._cells
        return {
            "model": self.model,
            "observed": self._observed,
            "snapped": None if is_exact else snapped,
        }

    def _restore(self, state: dict[str, Any], version: int) -> None:
        snapped = state["snapped"] if version >= 3 else None
        LiftedGraph.__init__(self, state["model"], state["observed"], snapped and Snapped(*snapped))


def summarise_lifting(lifted: LiftedGraph) -> dict[str, object]:
    """The figures that a notebook and the command show, by name."""
    rows: dict[str, object] = {
        "observed": f"{np.count_nonzero(lifted._observed != UNOBSERVED):,} variables",
        "variables": f"{len(lifted._variable_colours):,} in {len(lifted.variable_groups):,} groups",
        "factors": f"{len(lifted._factor_colours):,} in {len(lifted.factor_groups):,} groups",
        "compression": f"{lifted.compression:,.2f}x",
    }
    if lifted.deviation:
        rows["deviation"] = f"{lifted.deviation:.3g}"
    largest = sorted(lifted.variable_groups, key=len, reverse=True)[:_GROUPS_SHOWN]
    for number, group in enumerate((group for group in largest if len(group) > 1), start=1):
        members = ", ".join(map(str, group[:6])) + (", ..." if len(group) > 6 else "")
        rows[f"group {number}"] = f"{len(group):,} variables: {members}"
    return rows


def colour_passing(
    model: Any,
    evidence: Mapping[Any, Any] | None = None,
    *,
    rtol: float = 0.0,
    up_to_scale: bool = False,
) -> LiftedGraph:
    """Groups the variables and factors that belief propagation cannot tell apart.

    Variables start with a colour for their number of states and their evidence, and factors with
    one for their table up to the order of its arguments. Colours are then split by those of the
    neighbours until they are stable. States are matched by position, not by name. The groups
    depend on neither the order of the factors nor that of their arguments.

    With `rtol` or `up_to_scale`, each table is first replaced by a representative, as in
    `group_exchangeable`, which is made symmetric where `rtol` allows.

    Args:
        model: A model, in any form that `as_factor_graph` takes.
        evidence: Maps variables to states, as for `infer`. It only colours the variables;
            `model.given(evidence)` slices it in, which often leaves far fewer groups.
        rtol: A potential may differ from its representative's by `rtol` times the larger.
        up_to_scale: Each table may first be multiplied by a positive number, which changes no
            marginal. Floats are then allowed the rounding of that product.

    Returns:
        A `LiftedGraph`, with the groups and the compressed graph.

    Raises:
        InputError: If `evidence` names an unknown variable or state, `rtol` is not from 0 to below
            1, or floats cannot hold the potentials as closely as `rtol` asks.

    Examples:
        >>> model = cw.FactorGraph([("AB", [[1, 2], [3, 4]]), ("BC", [[1, 3], [2, 4]])])
        >>> cw.colour_passing(model).variable_groups
        (('A', 'C'), ('B',))
        >>> learned = cw.FactorGraph([("AB", [[1, 2], [3, 4]]), ("BC", [[10, 30.3], [20, 40]])])
        >>> cw.colour_passing(learned, rtol=0.01, up_to_scale=True).variable_groups
        (('A', 'C'), ('B',))

    References:
        Luttermann, Braun, Möller and Gehrke, "Colour passing revisited: lifted model construction
        with commutative factors", AAAI 2024.
    """
    model = as_factor_graph(model)
    observed = observed_states(model, {} if evidence is None else evidence)
    graph = model._scopes, _initial_colours(model, observed)
    return LiftedGraph(
        model, observed, snap(_shapes(model), model._cells, rtol, up_to_scale, graph=graph)
    )


def _shapes(model: FactorGraph) -> _native.Lists:
    offsets, members = scope_indices(model)
    return _native.Lists(offsets, model._counts[members].astype(np.uint32))


def _initial_colours(model: FactorGraph, observed: NDArray[np.int64]) -> NDArray[np.uint32]:
    ranges = np.unique(model._counts, return_inverse=True)[1]
    keys = (observed + 1) * len(ranges) + ranges
    return np.unique(keys, return_inverse=True)[1].astype(np.uint32)
