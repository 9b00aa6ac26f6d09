"""Changing pgmpy's own classes in place, for code that cannot be edited."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, Self
from unittest import mock

import pgmpy.inference as stock
from pgmpy.models import DiscreteBayesianNetwork, DiscreteMarkovNetwork, FactorGraph

from chordwise.pgmpy._inference import BeliefPropagation, VariableElimination
from chordwise.pgmpy._orders import METHODS, Ordering
from chordwise.pgmpy._tree import build, junction_tree

_active: list["Patch"] = []
_originals = ExitStack()


def _init_with_tree(self: Any, model: Any) -> None:
    BeliefPropagation.__init__(self, model)
    # pgmpy's class has no lazy tree, and this object may outlive the patch.
    if not isinstance(self, BeliefPropagation) and "junction_tree" not in vars(self):
        self.junction_tree = build(self._plan, self._planned)


def _replacements() -> Iterator[tuple[type, str, Any]]:
    for name in ("__init__", "query", "map_query", "max_marginal"):
        yield stock.VariableElimination, name, getattr(VariableElimination, name)
    for name in ("query", "map_query", "_calibrate_junction_tree"):
        yield stock.BeliefPropagation, name, getattr(BeliefPropagation, name)
    yield stock.BeliefPropagation, "__init__", _init_with_tree
    for heuristic in METHODS:
        for name in ("__init__", "cost", "get_elimination_order"):
            yield heuristic, name, getattr(Ordering, name)
    for model in (DiscreteBayesianNetwork, DiscreteMarkovNetwork, FactorGraph):
        yield model, "to_junction_tree", junction_tree


class Patch:
    """One call of `patch`. pgmpy is restored once every patch is undone."""

    def undo(self) -> None:
        """Ends this patch. Calling it again does nothing."""
        if self in _active:
            _active.remove(self)
        if not _active:
            _originals.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.undo()


def patch() -> Patch:
    """Makes pgmpy's own inference classes and `to_junction_tree` behave as this module's do.

    It reaches names that were imported earlier, and every thread. Use the result as a context
    manager, or end the patch with its `undo()` or with `unpatch()`.
    """
    if not _active:
        for owner, name, replacement in _replacements():
            _originals.enter_context(mock.patch.object(owner, name, replacement))
    _active.append(Patch())
    return _active[-1]


def unpatch() -> None:
    """Ends every patch."""
    _active.clear()
    _originals.close()
