"""One pgmpy query as a question to the engine. It reads the model anew, so edits always count."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from pgmpy.factors.discrete import DiscreteFactor

from chordwise._inference import Engine, Posterior, infer
from chordwise._model import FactorGraph, pgmpy_models, state_index
from chordwise._support import InputError, InputTypeError, as_array, require_cells
from chordwise.pgmpy._factors import (
    cpds_by_variable,
    from_log,
    is_bayesian,
    new_factor,
    on_backend,
    require_discrete,
    scale_to,
)

_ORDER_NAMES = ("greedy", "minfill", "minneighbors", "minweight", "weightedminfill")

# pgmpy states an intervention as evidence, which may well have probability zero. It counts on
# queries to ignore the factors that this evidence cuts off.
intervening = ContextVar("intervening", default=False)


class UnknownStateError(InputError, KeyError):
    """A variable does not have the given state. It is also the `KeyError` that pgmpy raises.

    Examples:
        >>> from chordwise.pgmpy import VariableElimination
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> model = DiscreteBayesianNetwork([("rain", "wet")])
        >>> model.get_random_cpds(n_states=2, inplace=True)
        >>> VariableElimination(model).query(["rain"], {"wet": "very"})
        Traceback (most recent call last):
        chordwise.pgmpy.UnknownStateError: ...very...
    """


class UnknownVariableError(InputError, nx.NetworkXError, KeyError):
    """A variable is not in the model.

    It is also a `ValueError`, a `KeyError` and a `NetworkXError`, since pgmpy raises any of these.

    Examples:
        >>> from chordwise.pgmpy import VariableElimination
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> model = DiscreteBayesianNetwork([("rain", "wet")])
        >>> model.get_random_cpds(n_states=2, inplace=True)
        >>> VariableElimination(model).query(["snow"])
        Traceback (most recent call last):
        chordwise.pgmpy.UnknownVariableError: "variable 'snow' is not in the model"
    """


def find_states(rule: Callable[..., Any], variable: Hashable, names: list[Any], given: Any) -> Any:
    """What `state_index` or `column_states` makes of `given`, under pgmpy's names and errors."""
    states = pgmpy_models.declared_states(names)
    try:
        return rule(variable, range(states) if isinstance(states, int) else states, given)
    except InputError as error:
        raise UnknownStateError(str(error)) from None


class Query:
    """`variables` defaults to all that are not observed."""

    def __init__(
        self,
        model: Any,
        variables: Iterable[Hashable] | None,
        evidence: Any = None,
        virtual_evidence: Iterable[Any] | None = None,
    ) -> None:
        require_discrete(model)
        if isinstance(variables, str) or isinstance(evidence, str):
            raise InputTypeError("variables must be a list, and evidence a dict")
        asked = None if variables is None else list(dict.fromkeys(variables))
        evidence, likelihoods = _as_dict(evidence), list(virtual_evidence or ())
        if both := evidence.keys() & (asked or ()):
            raise InputError(
                "Can't have the same variables in both `variables` and `evidence`. "
                f"Found in both: {both}"
            )
        named = [*(asked or ()), *evidence, *map(_variable_of, likelihoods)]
        if is_bayesian(model):
            factors = _ancestral_cpds(model, [*model, *named] if asked is None else named)
        else:
            factors = pgmpy_models.factors_of(model)
        self.names, self.tables = pgmpy_models.aligned_tables(factors)
        for variable in named:
            if variable not in self.names:
                raise UnknownVariableError(f"variable {variable!r} is not in the model")
        self.variables = [v for v in self.names if v not in evidence] if asked is None else asked
        self.observed = {
            v: find_states(state_index, v, self.names[v], state) for v, state in evidence.items()
        }
        self.tables += [(given.variables, self._weights(given)) for given in likelihoods]
        if intervening.get():
            linked = self._linked()
            self.tables = [table for table in self.tables if not linked.isdisjoint(table[0])]
            held = {variable for scope, _ in self.tables for variable in scope}
            self.observed = {v: state for v, state in self.observed.items() if v in held}

    def _weights(self, likelihood: DiscreteFactor) -> NDArray[Any]:
        (variable,) = likelihood.variables
        names, own_names = self.names[variable], list(likelihood.state_names[variable])
        weights = as_array(likelihood.values, "virtual evidence")
        if set(own_names) == set(names):
            return weights[list(map(own_names.index, names))]
        if own_names != list(range(len(names))):
            raise InputError(
                f"virtual evidence on {variable!r} has the states {own_names}, not {names}"
            )
        return weights

    def _linked(self) -> set[Hashable]:
        """The variables asked about, and those that the evidence does not cut off from them."""
        graph = nx.Graph()
        nx.add_path(graph, self.variables)
        for scope, _ in self.tables:
            nx.add_path(graph, [variable for variable in scope if variable not in self.observed])
        linked = nx.node_connected_component(graph, self.variables[0]) if self.variables else ()
        return set(linked)

    def check_order(self, order: Any) -> None:
        """Refuses the orders that pgmpy refuses. The engine finds its own."""
        if isinstance(order, str):
            if order.lower() not in _ORDER_NAMES:
                known = ", ".join(_ORDER_NAMES)
                raise InputError(f"unknown elimination order {order!r}; choose from {known}")
        elif order is not None:
            listed = set(order)
            if not listed.isdisjoint([*self.variables, *self.observed]):
                raise InputError(
                    "Elimination order contains variables which are in variables or evidence args"
                )
            if lacking := self._linked().difference(listed, self.variables):
                raise InputError(f"the elimination order lacks the variables {lacking}")

    def posterior(self) -> Posterior:
        """Its states are indices into `names`."""
        return infer(FactorGraph(self.tables), self.observed)

    def distribution(self, joint: bool, normalised: bool) -> Any:
        """The factor over the variables if `joint`, and otherwise each variable's own."""
        posterior = self.posterior()
        if joint:
            factors = [new_factor(self.variables, posterior.joint(self.variables), self.names)]
        else:
            marginals = posterior.marginals(self.variables)
            factors = [new_factor([v], marginals[v], self.names) for v in self.variables]
        if not normalised:
            scale_to(factors, 1, posterior.log_evidence / math.log(2))
        return factors[0] if joint else dict(zip(self.variables, factors, strict=True))

    def most_probable(self) -> dict[Hashable, Any]:
        """The variables' jointly most probable states, with the others summed out."""
        found: dict[Hashable, Any] = self.posterior().most_probable(self.variables)
        return {variable: self.names[variable][state] for variable, state in found.items()}

    def largest_product(self) -> Any:
        """The product of the factors at the most probable explanation."""
        posterior = self.posterior()
        explanation = {**self.observed, **posterior.most_probable()}
        return from_log(infer(posterior.model, explanation).log_evidence)

    def largest_share(self) -> Any:
        """The largest entry of the variables' normalised max-marginal."""
        posterior = self.posterior()
        posterior.log_evidence  # noqa: B018 (It refuses impossible evidence.)
        shape = [len(self.names[variable]) for variable in self.variables]
        count = math.prod(shape)
        require_cells("the max-marginal", count, 2 * count * len(self.names))
        engine = Engine(posterior.model.given(self.observed))
        rows = dict(zip(self.variables, np.indices(shape).reshape(-1, count), strict=True))
        best = engine.most_probable_rows(rows, engine.model.variables)
        is_possible = np.min(list(best.values()), axis=0) >= 0
        logs = engine.infer_rows({v: best[v][is_possible] for v in best}, []).log_evidence
        return on_backend(1 / np.exp(logs - logs.max()).sum())


def _as_dict(evidence: Any) -> dict[Hashable, Any]:
    if hasattr(evidence, "items"):
        return dict(evidence.items())
    if evidence:
        raise InputError(f"evidence must map variables to states, but is {evidence!r}")
    return {}


def _variable_of(likelihood: Any) -> Any:
    if not isinstance(likelihood, DiscreteFactor) or len(likelihood.variables) != 1:
        raise InputError("virtual evidence must be a TabularCPD or DiscreteFactor of one variable")
    return likelihood.variables[0]


def _ancestral_cpds(model: Any, variables: Sequence[Hashable]) -> list[Any]:
    """pgmpy takes the other CPDs to sum to 1, even where their numbers were rounded."""
    cpds: Mapping[Hashable, Any] = cpds_by_variable(model)
    found: dict[Hashable, Any] = {}
    waiting = list(variables)
    for variable in waiting:
        if variable in found or variable not in model:
            continue
        if variable not in cpds:
            raise InputError(f"No CPD associated with {variable}")
        found[variable] = cpds[variable]
        waiting += cpds[variable].variables[1:]
    return list(found.values())
