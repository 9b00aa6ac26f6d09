"""Evidence and questions in the extension's numbering."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chordwise._model import (
    FactorGraph,
    Nodes,
    in_stable_order,
    indices_of,
    observed_states,
    state_index,
)
from chordwise._support import InputError, InputTypeError, as_array, listed


class Case(NamedTuple):
    """Each variable's observed state, and the likelihoods of some, end to end."""

    states: NDArray[np.int64]
    weighted: Sequence[int] = ()
    weights: Sequence[float] = ()


class Question(NamedTuple):
    """No `variables` means all."""

    kind: Literal["sum", "marginals", "joint", "most_probable", "samples"]
    variables: list[int] | None = None
    draws: int = 0
    seed: int = 0


def read_case(model: FactorGraph, evidence: Any, likelihoods: Any) -> Case:
    states = observed_states(model, {} if evidence is None else evidence)
    if likelihoods is None:
        return Case(states)
    if not isinstance(likelihoods, Mapping):
        raise InputTypeError(f"likelihoods must be a mapping, not {type(likelihoods).__name__}")
    weighted = variable_indices(model, list(likelihoods), "likelihoods")
    weights = [_weights(model, variable, given) for variable, given in likelihoods.items()]
    return Case(states, weighted, np.concatenate([[], *weights]).tolist())


def _weights(model: FactorGraph, variable: Hashable, given: Any) -> NDArray[np.float64]:
    what, names = f"the likelihood of {variable!r}", model.state_names[variable]
    if hasattr(given, "keys"):
        by_index = {state_index(variable, names, name): weight for name, weight in given.items()}
        given = [by_index[index] for index in sorted(by_index)]
    weights = as_array(given, what)
    if weights.dtype.kind not in "biuf":
        raise InputTypeError(f"{what} must hold numbers, not {weights.dtype}")
    if weights.shape != (len(names),):
        raise InputError(f"{what} must have one weight for each of its {len(names)} states")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"{what} must be finite and not negative")
    return weights.astype(np.float64)


def variable_indices(model: FactorGraph, variables: Any, name: str = "variables") -> list[int]:
    """The indices of distinct `variables`. Errors call them `name`."""
    return indices_among(model._variables, variables, name)


def indices_among(known: Nodes, variables: Any, name: str = "variables") -> list[int]:
    """`variable_indices`, among the labels `known`."""
    if isinstance(variables, str | bytes) or not isinstance(variables, Iterable):
        raise InputTypeError(f"{name} must be a list, such as [{variables!r}]")
    try:
        labels = in_stable_order(listed(variables, name))
        indices: list[int] = indices_of(labels, known)[0].tolist()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(set(indices)) < len(indices):
        repeated = int(np.bincount(indices).argmax())
        raise InputError(f"{name}: {known[repeated]!r} is listed twice")
    return indices
