"""Loopy belief propagation on the ground graph, message by message, in decimals of 60 digits."""

import decimal
import math
from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import Any

from chordwise._support import ImpossibleEvidenceError
from chordwise.reference._factors import Evidence, _rows

Message = list[Decimal]
# Its exponents reach 10^18, so no test underflows.
_ARITHMETIC = decimal.Context(prec=60, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def belief_propagation(
    model: Any, evidence: Evidence = None, *, iterations: int, damping: float = 0.0
) -> tuple[dict[Hashable, list[float]], float]:
    """Makes rounds from uniform messages: first all from variables, and then all from factors.

    Args:
        model: A `FactorGraph`.
        evidence: Maps variables to the indices of their states.
        iterations: The number of rounds.
        damping: The weight of a factor's old message in a geometric mean with its new one.

    Returns:
        Each variable's belief, and the Bethe estimate of log Z. That is the mean logarithm of each
        table, plus all beliefs' entropies, less each variable's once for each of its factors.

    Raises:
        ImpossibleEvidenceError: If a message, a belief or a factor's sum is all zero.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("ab", [[1, 2], [2, 5]])])
        >>> reference.belief_propagation(model, iterations=1)[0]
        {'a': [0.3, 0.7], 'b': [0.3, 0.7]}

    References:
        Kschischang, Frey and Loeliger, "Factor graphs and the sum-product algorithm", IEEE
        Transactions on Information Theory 47 (2001).
    """
    fixed, factors = evidence or {}, model.factors
    edges = [(variable, index) for index, (scope, _) in enumerate(factors) for variable in scope]
    heard = {edge: [Decimal(1)] * model.states[edge[0]] for edge in edges}

    def product(variable: Hashable, without: int | None = None) -> Message:
        others = [heard[edge] for edge in edges if edge[0] == variable and edge[1] != without]
        return [
            Decimal(fixed.get(variable, state) == state) * math.prod(each[state] for each in others)
            for state in range(model.states[variable])
        ]

    def terms(index: int, without: int | None = None) -> dict[tuple[int, ...], Decimal]:
        scope, table = factors[index]
        told = {axis: product(each, index) for axis, each in enumerate(scope) if axis != without}
        return {
            row: Decimal(potential) * math.prod(told[axis][row[axis]] for axis in told)
            for row, potential in _rows(table).items()
        }

    def send(variable: Hashable, index: int) -> Message:
        axis = factors[index].scope.index(variable)
        rows, message = terms(index, axis), []
        for state, old in enumerate(heard[variable, index]):
            new = sum((rows[row] for row in rows if row[axis] == state), Decimal(0))
            message.append(new * (old / new) ** Decimal(damping) if new and damping else new)
        return _normalised(message)

    with decimal.localcontext(_ARITHMETIC):
        for _ in range(iterations):
            heard = {edge: send(*edge) for edge in edges}
        beliefs = {variable: _normalised(product(variable)) for variable in model.variables}
        log_sum = sum(map(_entropy, beliefs.values()), Decimal(0))
        for index, (scope, table) in enumerate(factors):
            joint = _normalised(list(terms(index).values()))
            pairs = zip(joint, _rows(table).values(), strict=True)
            log_sum += sum(share * Decimal(potential).ln() for share, potential in pairs if share)
            log_sum += _entropy(joint) - sum(_entropy(beliefs[variable]) for variable in scope)
    return {each: list(map(float, belief)) for each, belief in beliefs.items()}, float(log_sum)


def _entropy(belief: Message) -> Decimal:
    return -sum((share * share.ln() for share in belief if share), Decimal(0))


def _total(terms: Iterable[Decimal]) -> Decimal:
    if not (total := sum(terms, Decimal(0))):
        raise ImpossibleEvidenceError("the evidence has probability zero")
    return total


def _normalised(message: Message) -> Message:
    return [each / _total(message) for each in message]
