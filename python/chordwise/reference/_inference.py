"""Inference on a `FactorGraph` by going through every combination of states, in exact fractions."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chordwise._support import ImpossibleEvidenceError
from chordwise.reference._factors import Evidence, Likelihoods, _rows, _sums


def evidence_probability(
    model: Any, evidence: Evidence = None, likelihoods: Likelihoods = None
) -> Fraction:
    """Sums the product of all factors and likelihoods over the states that fit the evidence.

    Args:
        model: A `FactorGraph`.
        evidence: Maps variables to the indices of their states.
        likelihoods: Maps variables to one weight for each state.

    Returns:
        The exact sum.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("a", [3, 1]), ("ab", [[1, 1], [1, 4]])])
        >>> reference.evidence_probability(model, {"b": 1})
        Fraction(7, 1)
    """
    return Fraction(_sums(model, [], evidence, likelihoods, Fraction).item())


def posterior(
    model: Any, variables: Sequence[Any], evidence: Evidence = None, likelihoods: Likelihoods = None
) -> NDArray[Any]:
    """Computes the joint posterior of some variables by enumeration.

    Args:
        model: A `FactorGraph`.
        variables: The variables to keep.
        evidence: Maps variables to the indices of their states.
        likelihoods: Maps variables to one weight for each state.

    Returns:
        An array of fractions, with one axis for each.

    Raises:
        ImpossibleEvidenceError: If the evidence has probability zero.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("a", [3, 1]), ("ab", [[1, 1], [1, 4]])])
        >>> reference.posterior(model, ["a"], {"b": 1}).tolist()
        [Fraction(3, 7), Fraction(4, 7)]
    """
    sums = _sums(model, variables, evidence, likelihoods, Fraction)
    whole = sum(sums.flat)
    if whole == 0:
        raise ImpossibleEvidenceError("the evidence has probability zero")
    return np.asarray(sums / whole)


def marginals(
    model: Any, evidence: Evidence = None, likelihoods: Likelihoods = None
) -> dict[Hashable, NDArray[Any]]:
    """Computes every variable's posterior by enumeration.

    Args:
        model: A `FactorGraph`.
        evidence: Maps variables to the indices of their states.
        likelihoods: Maps variables to one weight for each state.

    Returns:
        An array of fractions for each variable.

    Raises:
        ImpossibleEvidenceError: If the evidence has probability zero.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("a", [3, 1]), ("ab", [[1, 1], [1, 4]])])
        >>> reference.marginals(model)["b"].tolist()
        [Fraction(4, 11), Fraction(7, 11)]
    """
    whole = posterior(model, model.variables, evidence, likelihoods)
    return {
        variable: whole.sum(axis=tuple(other for other in range(whole.ndim) if other != axis))
        for axis, variable in enumerate(model.variables)
    }


def most_probable(
    model: Any,
    variables: Sequence[Any],
    evidence: Evidence = None,
    likelihoods: Likelihoods = None,
    rtol: float = 0.0,
) -> list[dict[Hashable, int]]:
    """Finds every jointly most probable choice of states, with the other variables summed out.

    Args:
        model: A `FactorGraph`.
        variables: The variables to choose states for.
        evidence: Maps variables to the indices of their states.
        likelihoods: Maps variables to one weight for each state.
        rtol: How far a choice may fall short of the greatest posterior, as a share of it.

    Returns:
        The choices, each of which maps the variables to the indices of their states.

    Raises:
        ImpossibleEvidenceError: If the evidence has probability zero.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("a", [3, 1]), ("ab", [[1, 1], [1, 4]])])
        >>> reference.most_probable(model, ["a"]), reference.most_probable(model, ["a", "b"])
        ([{'a': 0}], [{'a': 1, 'b': 1}])
    """
    rows = _rows(posterior(model, variables, evidence, likelihoods))
    least = max(rows.values()) * (1 - Fraction(rtol))
    return [dict(zip(variables, row, strict=True)) for row in rows if rows[row] >= least]
