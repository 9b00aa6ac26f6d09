"""Colour passing with the evidence sliced in, told in the terms of the whole model."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._model import UNOBSERVED, FactorGraph, observed_states, scope_indices
from chordwise._symmetry.lifting import colour_passing, summarise_lifting

if TYPE_CHECKING:
    from chordwise._drawing import Figure


def _by_first_member(keys: NDArray[Any]) -> NDArray[np.uint32]:
    """Numbers the distinct keys in order of first appearance."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse].astype(np.uint32)


class SlicedLifting:
    """Groups for every variable and factor of `model`.

    Observed variables are grouped by their states, and the factors with no axis left form one
    group. Neither is in the graph that remains, so neither counts towards its compression.
    """

    def __init__(
        self, model: FactorGraph, evidence: Mapping[Any, Any], rtol: float, up_to_scale: bool
    ) -> None:
        sliced, observed = model.given(evidence), observed_states(model, evidence)
        lifted = colour_passing(sliced, rtol=rtol, up_to_scale=up_to_scale)
        self._model, self._evidence, self._lifted = model, evidence, lifted
        self._is_constant = np.diff(scope_indices(sliced)[0]) == 0
        # No colour is negative, so such keys are free for what was sliced out.
        keys = -1 - (observed * len(observed) + _by_first_member(model._counts))
        keys[observed == UNOBSERVED] = lifted._variable_colours
        self._variable_colours = _by_first_member(keys)
        keys = np.where(self._is_constant, -1, lifted._factor_colours.astype(np.int64))
        self._factor_colours = _by_first_member(keys)
        remaining = lifted._factor_colours[~self._is_constant]
        self._factor_count, self._factor_group_count = len(remaining), len(np.unique(remaining))
        self._group_count = len(lifted.variable_groups) + self._factor_group_count
        members = len(sliced.variables) + self._factor_count
        self._compression = members / self._group_count if members else 1.0

    def record(self) -> dict[str, Any]:
        """Everything, as JSON can hold it."""
        variables = _native.Lists.grouping(self._variable_colours)
        return {
            "variable_groups": variables.tuples(self._model.variables),
            "factor_groups": _native.Lists.grouping(self._factor_colours).indices(),
            "observed": list(self._evidence),
            "constant_factors": np.flatnonzero(self._is_constant).tolist(),
            "groups": self._group_count,
            "compression": self._compression,
            "deviation": self._lifted.deviation,
        }

    def summary(self) -> dict[str, object]:
        """The figures of the graph that remains, by name."""
        factors = f"{self._factor_count:,} in {self._factor_group_count:,} groups"
        constants = np.count_nonzero(self._is_constant)
        return {
            **summarise_lifting(self._lifted),
            "observed": f"{len(self._evidence):,} variables",
            "factors": f"{factors}, and {constants:,} constant" if constants else factors,
            "compression": f"{self._compression:,.2f}x",
        }

    def plot(self) -> "Figure":
        """The whole factor graph, coloured by group."""
        from chordwise._drawing import draw_groups

        model = self._model
        return draw_groups(
            model.variables, scope_indices(model), self._variable_colours, self._factor_colours
        )
