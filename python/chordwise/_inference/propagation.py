"""Approximate inference: loopy belief propagation, on groups of variables that behave alike."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._inference.case import variable_indices
from chordwise._model import FactorGraph, as_factor_graph, observed_states
from chordwise._support import Frozen, InputTypeError, below_one, integer, non_negative

_MOST_ITERATIONS = 2**64 - 1


class Beliefs(Frozen):
    """The approximate answers of `belief_propagation`.

    Attributes:
        model: The model as a `FactorGraph`.
        log_evidence: The Bethe estimate of the natural logarithm of the sum, over the states that
            agree with the evidence, of the product of all factors.
        converged: Whether the last round changed no message and no marginal by more than the
            tolerance. That does not make the answers exact, unless the model is a tree.
        iterations: The rounds that were made.
        groups: How many groups of unobserved variables, and of factors, the messages ran between.
        deviation: The largest relative difference between a table and the one that stood for it.

    Examples:
        >>> beliefs = cw.belief_propagation([("ab", [[1, 2], [2, 5]])])
        >>> beliefs.converged, np.exp(beliefs.log_evidence).round(6).item()
        (True, 10.0)
    """

    model: FactorGraph
    log_evidence: float
    converged: bool
    iterations: int
    groups: tuple[int, int]
    deviation: float
    _probabilities: NDArray[np.float64]

    def __init__(self, model: FactorGraph, probabilities: NDArray[np.float64], **rest: Any) -> None:
        self.__dict__.update(rest, model=model, _probabilities=probabilities)

    def marginals(
        self, variables: Iterable[Hashable] | None = None
    ) -> dict[Hashable, NDArray[np.float64]]:
        """Gives each variable's approximate posterior.

        Args:
            variables: The variables wanted; by default all, observed ones too.

        Returns:
            For each variable, a new array of probabilities in the order of its states.

        Raises:
            InputError: If a variable is unknown, or listed twice.

        Examples:
            >>> model = cw.FactorGraph([("ab", [[1, 2], [2, 5]])])
            >>> cw.belief_propagation(model).marginals(["a"])
            {'a': array([0.3, 0.7])}
        """
        model = self.model
        if variables is None:
            arrays = model._numbers.split(self._probabilities, None)
            return dict(zip(model._variables, arrays, strict=True))
        indices = variable_indices(model, variables)
        counts = model._counts[indices]
        shifts = np.cumsum(model._counts)[indices] - np.cumsum(counts)
        chosen = self._probabilities[np.arange(counts.sum()) + shifts.repeat(counts)]
        labels = map(model._variables.__getitem__, indices)
        return dict(zip(labels, model._numbers.split(chosen, indices), strict=True))

    def __repr__(self) -> str:
        outcome = "converged" if self.converged else "not converged"
        return (
            f"Beliefs({len(self.model._variables)} variables, approximate, "
            f"{outcome} after {self.iterations} rounds)"
        )


def belief_propagation(
    model: Any,
    evidence: Mapping[Any, Any] | None = None,
    *,
    iterations: int = 1000,
    tolerance: float = 1e-9,
    damping: float | None = None,
    lifted: bool = True,
    rtol: float = 0.0,
) -> Beliefs:
    """Approximates all marginals, and the probability of the evidence, by passing messages.

    Messages start uniform. A round sends all messages from variables, and then all from factors.
    The answers are exact on a tree. With cycles they are not, and the messages may never settle.

    The evidence is sliced in first. Colour passing then finds the variables and factors that would
    send the same messages, and each message is computed once for its whole group.

    Args:
        model: A model with no negative potential, in any form that `as_factor_graph` takes.
        evidence: Maps variables to states, as for `infer`.
        iterations: The most rounds.
        tolerance: It stops once a round changes no message and no marginal by more than this share
            of itself. At 0, it makes every round.
        damping: The weight, below 1, of a message's old value in a geometric mean with its new one.
            It is rounded up to a multiple of 1/256. By default it is 0 for 60 rounds, and then 0.5.
        lifted: Whether to look for groups. That changes the time, and not the answers.
        rtol: When lifting, tables this close up to a scale count as one, as in `colour_passing`.

    Returns:
        `Beliefs`, with the marginals, the Bethe estimate of log Z, and whether messages settled.

    Raises:
        ImpossibleEvidenceError: If the messages show that the evidence has probability zero. With
            cycles, they may fail to show it.
        InputError: If an option is out of range, `evidence` names an unknown variable or state, or
            a potential is negative or infinite.

    Examples:
        >>> people = [((name, "epidemic"), [[9, 6], [1, 4]]) for name in range(1000)]
        >>> beliefs = cw.belief_propagation(cw.FactorGraph(people), {0: 1})
        >>> beliefs.marginals()["epidemic"], beliefs.converged, beliefs.groups
        (array([0.2, 0.8]), True, (2, 2))

    References:
        Yedidia, Freeman and Weiss, "Constructing free-energy approximations and generalized belief
        propagation algorithms", IEEE Transactions on Information Theory 51 (2005).

        Kersting, Ahmadi and Natarajan, "Counting belief propagation", UAI 2009.
    """
    model = as_factor_graph(model)
    if not isinstance(lifted, bool | np.bool_):
        raise InputTypeError(f"lifted must be True or False, not {lifted!r}")
    outcome = _native.propagate(
        model._numbers,
        observed_states(model, {} if evidence is None else evidence),
        min(integer("iterations", iterations, 0), _MOST_ITERATIONS),
        non_negative("tolerance", tolerance),
        None if damping is None else below_one("damping", damping),
        bool(lifted),
        below_one("rtol", rtol),
    )
    return Beliefs(model, **outcome)
