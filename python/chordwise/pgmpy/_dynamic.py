"""pgmpy's `DBNInference`, as exact inference on the unrolled network.

`patch` copies the methods onto pgmpy's own class, so they use nothing that it lacks.
"""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pgmpy.inference as stock
from pgmpy.factors.discrete import DiscreteFactor

from chordwise._model import MAX_VERTICES, UNOBSERVED, state_index
from chordwise._support import InputError, InputTypeError, LimitError, integer
from chordwise.pgmpy._filtering import filtered, interface_beliefs
from chordwise.pgmpy._query import UnknownStateError, UnknownVariableError
from chordwise.pgmpy._unrolled import Floats, Integers, Slices, Unrolled


class DBNInference(stock.DBNInference):
    """Exact inference on a dynamic Bayesian network, in time linear in the steps.

    Variables are (name, time) pairs. Each question reads the model as it then is.

    Args:
        model: A `DynamicBayesianNetwork` with its CPDs.

    Raises:
        InputError: If a node has no CPD, or two that differ.
        InputTypeError: If the model is of another class.

    Examples:
        >>> from chordwise.pgmpy import DBNInference
        >>> from pgmpy.factors.discrete import TabularCPD
        >>> from pgmpy.models import DynamicBayesianNetwork
        >>> model = DynamicBayesianNetwork([(("rain", 0), ("rain", 1))])
        >>> model.add_cpds(
        ...     TabularCPD(("rain", 0), 2, [[0.5], [0.5]]),
        ...     TabularCPD(("rain", 1), 2, [[0.7, 0.3], [0.3, 0.7]], [("rain", 0)], [2]),
        ... )
        >>> inference, seen = DBNInference(model), {("rain", 2): 1}
        >>> inference.forward_inference([("rain", 1)], seen)["rain", 1].values
        array([0.5, 0.5])
        >>> inference.query([("rain", 1)], seen)["rain", 1].values
        array([0.3, 0.7])
    """

    def __init__(self, model: Any) -> None:
        Slices(model)  # Refuses a faulty model now, as pgmpy does.
        self.model = model
        self.variables = model.nodes()
        self.interface_nodes_0 = model.get_interface_nodes(0)
        self.interface_nodes_1 = model.get_interface_nodes(1)

    def forward_inference(
        self,
        variables: Iterable[Any],
        evidence: Mapping[Any, Any] | None = None,
        args: str | None = None,
    ) -> dict[Any, DiscreteFactor]:
        """Filters: computes each variable's posterior, given the evidence up to its own time.

        Args:
            variables: One or more unobserved (name, time) pairs.
            evidence: The states of the observed pairs.
            args: "potential" asks instead, for each time, for the joint posterior of the unobserved
                variables that the next slice depends on.

        Returns:
            A factor for each variable, or for each time.

        Raises:
            InputError: Or a subclass of it, as in `backward_inference`.
        """
        network, asked = _read(self.model, variables, evidence)
        if args == "potential":
            return _potentials(self.model, network)
        return _as_factors(network.slices, asked, filtered(network, np.sort(asked)))

    def backward_inference(
        self, variables: Iterable[Any], evidence: Mapping[Any, Any] | None = None
    ) -> dict[Any, DiscreteFactor]:
        """Smooths: computes each variable's posterior, given all the evidence.

        Args:
            variables: One or more unobserved (name, time) pairs.
            evidence: The states of the observed pairs.

        Returns:
            A factor for each variable.

        Raises:
            ImpossibleEvidenceError: If the evidence has probability zero.
            InputError: If a time is negative, or a variable is both asked for and observed.
            InputTypeError: If a variable is not a (name, time) pair.
            LimitError: If the unrolled network is too large.
            UnknownStateError: If a variable does not have the state that the evidence gives it.
            UnknownVariableError: If a name is not in the model.
        """
        network, asked = _read(self.model, variables, evidence)
        steps = len(network.observed) // network.slices.size
        return _as_factors(network.slices, asked, network.marginals(asked, steps))

    def query(
        self,
        variables: Iterable[Any],
        evidence: Mapping[Any, Any] | None = None,
        args: str = "exact",
    ) -> dict[Any, DiscreteFactor]:
        """The same as `backward_inference`.

        Args:
            variables: One or more unobserved (name, time) pairs.
            evidence: The states of the observed pairs.
            args: Must be "exact".

        Returns:
            A factor for each variable.

        Raises:
            InputError: If `args` is anything else, or as in `backward_inference`.
        """
        if args != "exact":
            raise InputError(f"args must be 'exact', not {args!r}")
        return self.backward_inference(variables, evidence)


def _read(model: Any, variables: Any, evidence: Any) -> tuple[Unrolled, Integers]:
    """The network up to the last time that is named, and the distinct nodes that are asked for."""
    evidence = {} if evidence is None else evidence
    if isinstance(variables, str) or not isinstance(variables, Iterable):
        raise InputTypeError(f"variables must be a list of (name, time) pairs, not {variables!r}")
    if not hasattr(evidence, "items"):
        raise InputTypeError(f"evidence must be a dict, not {type(evidence).__name__}")
    slices = Slices(model)
    asked = list(dict.fromkeys(_node(slices, label) for label in variables))
    if not asked:
        raise InputError("variables must name at least one variable")
    seen = _observations(slices, evidence)
    if both := [node for node in asked if node in seen]:
        raise InputError(
            "Can't have the same variables in both `variables` and `evidence`. "
            f"Found in both: {slices.labels(np.array(both))}"
        )
    steps = max([*asked, *seen]) // slices.size + 1
    if steps * slices.size > MAX_VERTICES:
        raise LimitError(
            f"{steps} steps of {slices.size} variables exceed the limit of {MAX_VERTICES} in all"
        )
    observed = np.full(steps * slices.size, UNOBSERVED, np.int64)
    observed[list(seen)] = list(seen.values())
    return Unrolled(slices, observed), np.array(asked)


def _node(slices: Slices, label: Any) -> int:
    try:
        variable, time = label
        index = slices.index[variable]
    except (TypeError, ValueError):
        raise InputTypeError(f"a variable must be a (name, time) pair, not {label!r}") from None
    except KeyError:
        raise UnknownVariableError(f"variable {label!r} is not in the model") from None
    if type(time) is not int or time < 0:
        time = integer(f"the time of {variable!r}", time, 0)
    return time * slices.size + index


def _observations(slices: Slices, evidence: Any) -> dict[int, int]:
    def find(variable: Hashable, value: Any) -> int:
        try:
            return state_index(variable, slices.state_names[variable], value)
        except InputError as error:
            raise UnknownStateError(str(error)) from None

    recall = lru_cache(maxsize=None, typed=True)(find)
    seen = {}
    for label, value in evidence.items():
        node = _node(slices, label)
        seen[node] = (recall if isinstance(value, Hashable) else find)(label[0], value)
    return seen


def _as_factor(slices: Slices, labels: list[Any], table: Floats) -> DiscreteFactor:
    names = {label: list(slices.state_names[label[0]]) for label in labels}
    return DiscreteFactor(labels, table.shape, table, names)


def _as_factors(
    slices: Slices, asked: Integers, marginals: Mapping[Hashable, Floats]
) -> dict[Any, DiscreteFactor]:
    return {label: _as_factor(slices, [label], marginals[label]) for label in slices.labels(asked)}


def _potentials(model: Any, network: Unrolled) -> dict[Any, DiscreteFactor]:
    slices, potentials = network.slices, {}
    interface = np.unique([slices.index[v] for v, _ in model.get_interface_nodes(0)])
    for time, belief in enumerate(interface_beliefs(network, interface.astype(np.int64))):
        table = np.exp(belief.logs)
        labels = slices.labels(belief.nodes % slices.size)
        potentials[time] = _as_factor(slices, labels, table / table.sum())
    return potentials
