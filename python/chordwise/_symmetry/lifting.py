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
    """A group of variables: its first member, its size, and the observed state's index, if any."""

    representative: Hashable
    size: int
    states: int
    observed: int | None


class LiftedFactor(NamedTuple):
    """A group of factors, seen from its first member.

    `table` stands for those of all members, and is close to them if there was a tolerance. For
    each of its axes, `scope` has its variable's group, and `positions` has the lowest axis that
    is interchangeable with it. Axes at one position carry the same messages.
    """

    representative: int
    size: int
    scope: tuple[int, ...]
    positions: tuple[int, ...]
    table: NDArray[Any]


class LiftedEdge(NamedTuple):
    """Each variable of its group is in `multiplicity` of the group's factors at `position`."""

    variable: int
    factor: int
    position: int
    multiplicity: int


class LiftedGraph(Frozen):
    """The groups that colour passing finds, and the compressed graph over them.

    Members of a group send and receive the same belief-propagation messages. On a graph with
    cycles, that does not make their exact marginals equal.

    Attributes:
        model: The model as it was given.
        deviation: The largest difference between a potential and the one in its group's scaled
            table, relative to the larger of the two.
        log_scales: For each factor, the natural logarithm of the scale that brings its group's
            table closest to its own. All are zero without `up_to_scale`.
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
        """One for each of `variable_groups`."""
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
        """One for each of `factor_groups`."""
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
        """Edge counts by position, as indices into `variables` and `factors`."""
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
        """The factor graph, coloured by group."""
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
        model: A `FactorGraph`, or a pgmpy or pyAgrum model.
        evidence: Maps variables to states, each a value that spells a state's name, or else an
            index where no name spells a number or a Boolean. It only colours the variables;
            `model.given(evidence)` slices it in, which often leaves far fewer groups.
        rtol: A potential may differ from its representative's by `rtol` times the larger.
        up_to_scale: Each table may first be multiplied by a positive number, which changes no
            marginal. Floats are then allowed the rounding of that product.

    Returns:
        The groups and the compressed graph, with the largest `deviation` and the `log_scale`.

    Raises:
        InputError: If `evidence` names an unknown variable or state, `rtol` is not from 0 to below
            1, or floats cannot hold the potentials as closely as `rtol` asks.
        InputTypeError: If `model` is not a model.

    Examples:
        >>> model = FactorGraph([("AB", [[1, 2], [3, 4]]), ("BC", [[1, 3], [2, 4]])])
        >>> colour_passing(model).variable_groups
        (('A', 'C'), ('B',))
        >>> learned = FactorGraph([("AB", [[1, 2], [3, 4]]), ("BC", [[10, 30.3], [20, 40]])])
        >>> colour_passing(learned, rtol=0.01, up_to_scale=True).variable_groups
        (('A', 'C'), ('B',))

    References:
        Luttermann, Braun, Möller and Gehrke, "Colour passing revisited".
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
