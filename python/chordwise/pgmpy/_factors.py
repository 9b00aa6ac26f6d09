"""Reading and checking a pgmpy model's factors, and making new ones on pgmpy's backend."""

import copy
import math
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from pgmpy import config
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.models import DiscreteBayesianNetwork, DynamicBayesianNetwork

from chordwise._model import pgmpy_models
from chordwise._support import InputError, as_array, refusal

# How far pgmpy lets a column of a CPD be from summing to 1.
_SUM_TOLERANCE = 0.01
# The digits that the logarithm of any float keeps of it.
_SHORT_DIGITS = 12


class UnsupportedModelError(InputError, NotImplementedError):
    """A model is not discrete. It is also the `NotImplementedError` that pgmpy raises.

    Examples:
        >>> from chordwise.pgmpy import VariableElimination
        >>> from pgmpy.models import LinearGaussianBayesianNetwork
        >>> model = LinearGaussianBayesianNetwork.get_random(n_nodes=2, seed=0)
        >>> VariableElimination(model).query(list(model))
        Traceback (most recent call last):
        chordwise.pgmpy.UnsupportedModelError: ... not supported for LinearGaussianBayesianNetwork
    """


def require_discrete(model: Any) -> None:
    if not pgmpy_models.is_static_model(model) and not isinstance(model, DynamicBayesianNetwork):
        kind = type(model).__name__
        raise UnsupportedModelError(f"Variable Elimination is not supported for {kind}")


def is_bayesian(model: Any) -> bool:
    return isinstance(model, DiscreteBayesianNetwork | DynamicBayesianNetwork)


def cpds_by_variable(model: Any) -> dict[Hashable, Any]:
    """As in pgmpy's `get_cpds`, the first CPD of a variable counts."""
    cpds = {cpd.variable: cpd for cpd in model.cpds}
    if len(cpds) < len(model.cpds):
        cpds.update((cpd.variable, cpd) for cpd in reversed(model.cpds))
    return cpds


def check(model: Any) -> None:
    """Raises what `model.check_model()` raises, which takes longer than most queries do."""
    if not hasattr(type(model), "check_model"):
        raise refusal(model, "a discrete pgmpy model")
    if type(model).check_model is not DiscreteBayesianNetwork.check_model:
        model.check_model()
        return
    cpds = cpds_by_variable(model)
    if not pgmpy_models.is_static_model(model) or not _is_plainly_valid(model, cpds):
        # pgmpy finds the fault. It scans for each CPD, unless this view finds them for it.
        view = copy.copy(model)
        view.get_cpds = lambda node=None: cpds.get(node) or model.get_cpds(node)
        view.check_model()


def _is_plainly_valid(model: Any, cpds: dict[Hashable, Any]) -> bool:
    if not cpds or cpds.keys() != set(model):
        return False
    try:
        states = {node: (cpd.state_names[node], len(cpd.values)) for node, cpd in cpds.items()}
        for node, cpd in cpds.items():
            if set(cpd.variables[1:]) != set(model.predecessors(node)):
                return False
            for variable, count in zip(cpd.variables, cpd.values.shape, strict=True):
                if (cpd.state_names[variable], count) != states[variable]:
                    return False
    except (KeyError, ValueError):
        return False
    sums = [np.add.reduce(as_array(cpd.values, "a table")) for cpd in cpds.values()]
    return bool(np.abs(np.concatenate(sums, axis=None) - 1).max() <= _SUM_TOLERANCE)


def on_backend(values: Any) -> Any:
    """An array or a number as pgmpy holds them: in numpy or torch, and in its dtype."""
    backend = config.get_compute_backend()
    return backend.asarray(values, dtype=config.get_dtype(), device=config.get_device())[()]


def from_log(logarithm: float) -> Any:
    """exp(`logarithm`), or a short decimal that fits it as well, so that a count of 22 is 22.0."""
    number = float(np.exp(logarithm))
    short = float(f"{number:.{_SHORT_DIGITS}g}")
    rounding = 2 * math.ulp(max(abs(logarithm), 1))
    return on_backend(short if math.isclose(short, number, rel_tol=rounding) else number)


def new_factor(
    variables: Sequence[Hashable], values: Any, names: Mapping[Hashable, Sequence[Any]]
) -> DiscreteFactor:
    own_names = {variable: list(names[variable]) for variable in variables}
    factor = DiscreteFactor(variables, values.shape, values, own_names)
    if config.get_backend() != "numpy":
        factor.values = on_backend(values)  # The constructor goes through single precision.
    return factor


def scale_to(factors: Iterable[DiscreteFactor], total: float, exponent: float) -> None:
    """Multiplies factors whose entries come to `total` by 2**`exponent`.

    Where floats cannot hold the result, it normalises them and warns.
    """
    floats = config.get_compute_backend().finfo(config.get_dtype())
    bits = math.log2(total) + exponent
    if math.log2(floats.tiny / floats.eps) < bits < math.log2(floats.max) - 1:
        scale = 2.0**exponent
    else:
        scale = 1 / total
        message = f"the result is normalised, since floats cannot hold its scale of 2**{bits:.6f}"
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    for factor in factors:
        factor.values = factor.values * scale
