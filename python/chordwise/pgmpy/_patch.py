"""Changing pgmpy's own classes in place, for code that cannot be edited."""

from contextlib import ExitStack, suppress
from inspect import isfunction
from typing import Any
from unittest import mock

import pgmpy.inference as stock
from pgmpy.models import ClusterGraph, DiscreteBayesianNetwork, DiscreteMarkovNetwork, FactorGraph

from chordwise._support import LimitError, Patch, Patcher
from chordwise.pgmpy import _models, _predict
from chordwise.pgmpy._beliefs import current_tree
from chordwise.pgmpy._dynamic import DBNInference
from chordwise.pgmpy._exact import BeliefPropagation, VariableElimination
from chordwise.pgmpy._orders import METHODS, Ordering
from chordwise.pgmpy._tree import junction_tree


def _init_propagation(self: Any, model: Any) -> None:
    """The object may outlive the patch, and then pgmpy's class cannot build a tree on demand."""
    if type(self) is stock.BeliefPropagation:
        self.__class__ = BeliefPropagation
    BeliefPropagation.__init__(self, model)
    if not isinstance(self, BeliefPropagation):
        with suppress(LimitError):  # Queries need no tree.
            current_tree(self)


def _methods(source: type) -> dict[str, Any]:
    """Those that it defines, but for its pickling."""
    own = vars(source).items()
    return {name: member for name, member in own if isfunction(member) and name != "_restore"}


def _replacements() -> dict[type, dict[str, Any]]:
    partition = {"get_partition_function": _models.get_partition_function}
    tree = {"to_junction_tree": junction_tree}
    return {
        stock.VariableElimination: _methods(VariableElimination),
        stock.BeliefPropagation: {
            **_methods(BeliefPropagation),
            "__init__": _init_propagation,
            "junction_tree": BeliefPropagation.junction_tree,
        },
        stock.DBNInference: _methods(DBNInference),
        stock.CausalInference: {"query": _models.causal_query},
        **dict.fromkeys(METHODS, _methods(Ordering)),
        DiscreteBayesianNetwork: {
            **tree,
            "predict": _predict.predict,
            "predict_probability": _predict.predict_probability,
            "get_state_probability": _models.get_state_probability,
        },
        DiscreteMarkovNetwork: tree | partition,
        FactorGraph: tree | partition,
        ClusterGraph: partition,
    }


def _apply(originals: ExitStack) -> None:
    for owner, methods in _replacements().items():
        for name, method in methods.items():
            originals.enter_context(mock.patch.object(owner, name, method, create=True))


_patcher = Patcher(_apply)


def patch() -> Patch:
    """Makes pgmpy's own inference classes, and its models' methods that infer, use chordwise.

    Those methods are `predict`, `predict_probability`, `get_state_probability`,
    `get_partition_function` and `to_junction_tree`. The patch reaches names that were imported
    earlier, and every thread.

    Returns:
        A context manager that ends the patch, as do its `undo()` and `unpatch()`.

    Examples:
        >>> import chordwise.pgmpy
        >>> from pgmpy.models import DiscreteBayesianNetwork
        >>> model = DiscreteBayesianNetwork([(node, node + 1) for node in range(99)])
        >>> model.get_random_cpds(n_states=2, inplace=True)
        >>> with chordwise.pgmpy.patch():  # Without it, this needs a table of 2**100 cells.
        ...     print(0 < model.get_state_probability({99: 1}) < 1)
        True
    """
    return _patcher.start()


def unpatch() -> None:
    """Ends every patch of pgmpy. Without one, it does nothing.

    Examples:
        >>> from chordwise.pgmpy import patch, unpatch
        >>> first, second = patch(), patch()
        >>> unpatch()
    """
    _patcher.end_all()
