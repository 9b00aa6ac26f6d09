"""A model under one case's evidence."""

import operator
import secrets
from collections.abc import Hashable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._inference.case import Case, Question, variable_indices
from chordwise._inference.plan import Plan
from chordwise._inference.settings import Settings, run_all
from chordwise._model import UNOBSERVED, FactorGraph
from chordwise._support import Frozen, InputTypeError, LimitError, integer, seed_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

_ALL_MARGINALS = Question("marginals")


def unprepared_engine(model: FactorGraph) -> _native.Engine:
    return _native.Engine(model._numbers, model._variables, None)


def _run_part(
    model: FactorGraph, case: Case, question: Question, threads: int | None, *part: Any
) -> bytes | None:
    return unprepared_engine(model).run_part(case, question, Settings(threads=threads), *part)


class Posterior(Frozen):
    """A model under some evidence, from `infer`. Each question does only the work that it needs.

    Every question raises `ImpossibleEvidenceError` if the evidence has probability zero. Each, and
    `plan` too, raises `LimitError` if the work would take more than 10^13 operations.

    Attributes:
        model: The model as a `FactorGraph`, without the evidence.

    Examples:
        >>> model = cw.FactorGraph([(["rain", "wet"], [[0.72, 0.08], [0.02, 0.18]])])
        >>> posterior = cw.infer(model, {"wet": 1})
        >>> np.exp(posterior.log_evidence).round(2).item(), posterior.most_probable()
        (0.26, {'rain': 1})
    """

    model: FactorGraph
    _engine: _native.Engine
    _case: Case
    _settings: Settings
    _executor: "Executor | None"

    @classmethod
    def _wrap(
        cls,
        model: FactorGraph,
        engine: _native.Engine,
        case: Case,
        settings: Settings,
        executor: "Executor | None" = None,
    ) -> Self:
        posterior = cls.__new__(cls)
        posterior.__dict__.update(
            model=model, _engine=engine, _case=case, _settings=settings, _executor=executor
        )
        return posterior

    def _ask(self, question: Question) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
        spread = None if self._executor is None else partial(self._spread, question)
        log_evidence, probabilities, states = self._engine.answer(
            self._case, question, self._settings, spread
        )
        if log_evidence is not None:
            self.__dict__.setdefault("log_evidence", log_evidence)
        if self._settings.progress is not None:
            self._settings.progress(1.0)
        return probabilities, states

    def _spread(self, question: Question, schedule: object, parts: int) -> list[bytes | None]:
        assert self._executor is not None
        run = partial(_run_part, self.model, self._case, question, self._settings.threads, schedule)
        tasks = (partial(run, part) for part in range(parts))
        return run_all(self._executor, tasks, self._settings.progress)

    def _labels(self, indices: Iterable[int]) -> list[Hashable]:
        return list(map(self.model._variables.__getitem__, indices))

    @cached_property
    def log_evidence(self) -> float:
        """The natural logarithm of the probability of the evidence, if the model sums to 1.

        In general it is that of the sum, over the states that agree with the evidence, of the
        product of all factors and likelihoods. With neither, that is log Z.
        """
        self._ask(Question("sum"))
        return float(self.__dict__["log_evidence"])

    def marginals(
        self, variables: Iterable[Hashable] | None = None
    ) -> dict[Hashable, NDArray[np.float64]]:
        """Gives each variable's posterior.

        Args:
            variables: The variables wanted; by default all, observed ones too.

        Returns:
            For each variable, a new array of probabilities in the order of its states.

        Raises:
            InputError: If a variable is unknown, or listed twice.

        Examples:
            >>> cw.infer([("ab", [[1, 2], [3, 4]])], {"a": 0}).marginals()
            {'a': array([1., 0.]), 'b': array([0.33333333, 0.66666667])}
        """
        if variables is None:
            if "_all_marginals" not in self.__dict__:
                self.__dict__["_all_marginals"], _ = self._ask(_ALL_MARGINALS)
            arrays = self.model._numbers.split(self.__dict__["_all_marginals"], None)
            return dict(zip(self.model._variables, arrays, strict=True))
        indices = variable_indices(self.model, variables)
        probabilities, _ = self._ask(Question("marginals", indices))
        arrays = self.model._numbers.split(probabilities, indices)
        return dict(zip(self._labels(indices), arrays, strict=True))

    def joint(self, variables: Iterable[Hashable]) -> NDArray[np.float64]:
        """Gives the joint posterior of some variables, which need not share a factor.

        Args:
            variables: A sequence of variables.

        Returns:
            An array of probabilities with one axis for each, in their order.

        Raises:
            InputError: If a variable is unknown, or listed twice.
            LimitError: If the array would have more than 64 axes, or not fit in the memory.

        Examples:
            >>> cw.infer([("ab", [[1, 2], [3, 4]])]).joint(["b", "a"])
            array([[0.1, 0.3],
                   [0.2, 0.4]])
        """
        if isinstance(variables, set | frozenset):
            raise InputTypeError("variables must be in the order of the axes, which a set lacks")
        indices = variable_indices(self.model, variables)
        if len(indices) > _native.MAX_ARGUMENTS:
            raise LimitError(f"{len(indices)} axes exceed the limit of {_native.MAX_ARGUMENTS}")
        probabilities, _ = self._ask(Question("joint", indices))
        return probabilities.reshape(self.model._counts[indices])

    def most_probable(
        self, variables: Iterable[Hashable] | None = None
    ) -> dict[Hashable, Hashable]:
        """Finds the states that are jointly most probable.

        Args:
            variables: Those to maximise over, with the others summed out (marginal MAP). By default
                all unobserved variables, which gives the most probable explanation.

        Returns:
            For each variable, its state's name, or its index if it has none.

        Raises:
            InputError: If a variable is unknown or listed twice, or a table has a negative cell.

        Examples:
            >>> posterior = cw.infer([("ab", [[4, 0], [3, 3]])])
            >>> posterior.most_probable(), posterior.most_probable(["a"])
            ({'a': 0, 'b': 0}, {'a': 1})
        """
        if variables is None:
            indices = np.flatnonzero(self._case.states == UNOBSERVED).tolist()
        else:
            indices = variable_indices(self.model, variables)
        _, states = self._ask(Question("most_probable", indices))
        labels, found = self._labels(indices), states.tolist()
        if self.model._names:
            names = map(self.model.state_names.__getitem__, labels)
            found = list(map(operator.getitem, names, found))
        return dict(zip(labels, found, strict=True))

    def sample(self, count: int, seed: int | None = None) -> dict[Hashable, NDArray[np.int64]]:
        """Draws independent, exact samples from the posterior.

        Args:
            count: How many.
            seed: Makes the draws repeatable. Without one, each call gives new ones.

        Returns:
            For each variable, observed ones too, the index of its state in each draw.

        Raises:
            InputError: If `count` is negative, or a table has a negative cell.
            LimitError: If the draws would hold more than 2^29 states.

        Examples:
            >>> draws = cw.infer([(["coin"], [1, 4])]).sample(10_000, seed=0)
            >>> draws["coin"].shape, draws["coin"].mean().round(1).item()
            ((10000,), 0.8)
        """
        count, seed = integer("count", count, 0), seed_of(seed)
        if count * max(len(self.model._counts), 1) > _native.MAX_TABLE_CELLS:
            raise LimitError(
                f"{count} samples exceed the limit of {_native.MAX_TABLE_CELLS} states"
            )
        seed = secrets.randbits(64) if seed is None else seed
        _, states = self._ask(Question("samples", draws=count, seed=seed))
        by_variable = states.astype(np.int64).reshape(len(self.model._counts), count)
        return dict(zip(self.model._variables, by_variable, strict=True))

    @cached_property
    def plan(self) -> Plan:
        """The `Plan` of what all marginals take. Asking for it computes none of them."""
        outline = self._engine.outline(self._case, _ALL_MARGINALS, self._settings)
        return Plan(**{**outline, "conditioned": tuple(self._labels(outline["conditioned"]))})

    def __repr__(self) -> str:
        observed = np.count_nonzero(self._case.states != UNOBSERVED)
        return f"Posterior({len(self._case.states)} variables, {observed} observed)"

    def _state(self) -> dict[str, Any]:
        memory, threads, *_ = self._settings
        case = self._case._asdict()
        return {"model": self.model, "case": case, "memory": memory, "threads": threads}

    def _restore(self, state: dict[str, Any], version: int) -> None:
        model, settings = state["model"], Settings(state["memory"], state["threads"])
        restored = self._wrap(model, unprepared_engine(model), Case(**state["case"]), settings)
        self.__dict__.update(vars(restored))
