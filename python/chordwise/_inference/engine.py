"""The two ways in: `infer` for one case, and an `Engine` for many."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, partial
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._inference.case import Question, read_case, variable_indices
from chordwise._inference.posterior import Posterior, unprepared_engine
from chordwise._inference.rows import Columns, RowPosteriors, read_rows
from chordwise._inference.settings import (
    Progress,
    Settings,
    check_executor,
    checked_settings,
    run_all,
)
from chordwise._model import UNOBSERVED, FactorGraph, as_factor_graph
from chordwise._support import Frozen

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Rows go to an executor in at most this many tasks, since each plans for itself.
_ROW_TASKS = 32


def infer(
    model: Any,
    evidence: Mapping[Any, Any] | None = None,
    *,
    likelihoods: Mapping[Any, Any] | None = None,
    memory: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
) -> Posterior:
    """Gives the exact posterior of a model under some evidence.

    The work starts with the first question, and never falls back on an approximation.

    Args:
        model: A model, in any form that `as_factor_graph` takes.
        evidence: Maps variables to their observed states. A value means the state whose name it
            spells. Otherwise an integer is an index, but only if no name of that variable spells a
            number or a Boolean.
        likelihoods: For some variables, a weight for each state, in order or as a mapping. The
            weights multiply the model.
        memory: The bytes that tables may take; by default, half of what the process may still use.
            Where they do not fit, variables are conditioned on, which takes more time.
        threads: The most threads to use; every core by default. Answers do not depend on it.
        progress: Called on the calling thread with the share of a question that is done.
        executor: A `concurrent.futures` executor that runs the conditioned cases. Each of its
            workers may use `memory`.

    Returns:
        A `Posterior`, which answers the questions.

    Raises:
        InputError: If a variable or a state is unknown, a table is not finite, a variable's
            weights are too few, too many, negative or not finite, or an option is out of range.

    Examples:
        >>> prior, sensor = [0.8, 0.2], [[0.9, 0.1], [0.1, 0.9]]
        >>> model = cw.FactorGraph([(["rain"], prior), (["rain", "wet"], sensor)])
        >>> cw.infer(model, {"wet": 1}).marginals()["rain"].round(3)
        array([0.308, 0.692])

    References:
        Dechter, "Bucket elimination: a unifying framework for reasoning", Artificial Intelligence
        113 (1999).
    """
    model, settings = as_factor_graph(model), checked_settings(memory, threads, progress)
    check_executor(executor)
    case = read_case(model, evidence, likelihoods)
    return Posterior._wrap(model, unprepared_engine(model), case, settings, executor)


class Engine(Frozen):
    """Plans once for many cases of one model.

    It refuses no model for its size, since a case's evidence may make that easy.

    Args:
        model: As for `chordwise.infer`.
        memory: As for `chordwise.infer`.
        threads: As for `chordwise.infer`.

    Attributes:
        model: The model as a `FactorGraph`.

    Raises:
        InputError: If a table is not finite, or an option is out of range.

    Examples:
        >>> model = cw.FactorGraph([(["rain", "wet"], [[0.72, 0.08], [0.02, 0.18]])])
        >>> engine = cw.Engine(model)
        >>> [engine.infer({"wet": wet}).most_probable() for wet in (0, 1)]
        [{'rain': 0}, {'rain': 1}]
    """

    model: FactorGraph
    _settings: Settings

    def __init__(
        self, model: Any, *, memory: int | None = None, threads: int | None = None
    ) -> None:
        settings = checked_settings(memory, threads)
        self.__dict__.update(model=as_factor_graph(model), _settings=settings)
        self.__dict__["_core"] = self._prepare()

    def _prepare(self) -> _native.Engine:
        return _native.Engine(self.model._numbers, self.model._variables, self._settings)

    # An engine that was unpickled plans on first use.
    _core = cached_property(_prepare)

    def infer(
        self,
        evidence: Mapping[Any, Any] | None = None,
        *,
        likelihoods: Mapping[Any, Any] | None = None,
    ) -> Posterior:
        """Gives the exact posterior under one case's evidence.

        Args:
            evidence: As for `chordwise.infer`.
            likelihoods: As for `chordwise.infer`.

        Returns:
            A `Posterior`, which answers the questions.

        Raises:
            InputError: As for `chordwise.infer`.

        Examples:
            >>> model = cw.FactorGraph([(["rain", "wet"], [[0.72, 0.08], [0.02, 0.18]])])
            >>> cw.Engine(model).infer(likelihoods={"wet": [1, 9]}).marginals()["rain"].round(3)
            array([0.468, 0.532])
        """
        case = read_case(self.model, evidence, likelihoods)
        return Posterior._wrap(self.model, self._core, case, self._settings)

    def infer_rows(
        self,
        rows: Any,
        variables: Iterable[Hashable] | None = None,
        *,
        progress: Progress | None = None,
        executor: "Executor | None" = None,
    ) -> RowPosteriors:
        """Gives the marginals and the probability of each row of evidence.

        Args:
            rows: A DataFrame, or a mapping from variables to columns of states, which are read as
                in `chordwise.infer`. None or NaN is unobserved.
            variables: Those whose marginals are wanted; all by default.
            progress: Called on the calling thread with the share of the rows that is done.
            executor: Runs the rows in parts. Each of its workers may use the engine's memory.

        Returns:
            The `RowPosteriors`. An impossible row gets -inf and NaN, and raises nothing.

        Raises:
            InputError: If a column, a variable or a state is unknown, or columns differ in length.
            LimitError: If a row would take more than 10^13 operations.

        Examples:
            >>> model = cw.FactorGraph([(["rain", "wet"], [[0.72, 0.08], [0.02, 0.18]])])
            >>> cw.Engine(model).infer_rows({"wet": [0, 1, None]}).marginals()["rain"].round(3)
            array([[0.973, 0.027],
                   [0.308, 0.692],
                   [0.8  , 0.2  ]])
        """
        labels, log_evidence, tables = self._answer_rows(
            "marginals", rows, variables, progress, executor
        )
        shapes = zip(repeat(len(log_evidence)), map(self.model.states.__getitem__, labels))
        return RowPosteriors._wrap(
            log_evidence, labels, list(map(np.ndarray.reshape, tables, shapes))
        )

    def most_probable_rows(
        self,
        rows: Any,
        variables: Iterable[Hashable] | None = None,
        *,
        progress: Progress | None = None,
        executor: "Executor | None" = None,
    ) -> dict[Hashable, NDArray[np.int64]]:
        """Finds, for each row of evidence, the states that are jointly most probable.

        Args:
            rows: As for `infer_rows`.
            variables: Those to maximise over, with the others summed out; all by default. An
                observed one keeps its state.
            progress: As for `infer_rows`.
            executor: As for `infer_rows`.

        Returns:
            For each variable, its state's index in each row. An impossible row gets -1 throughout.

        Raises:
            InputError: If a table has a negative cell, and as for `infer_rows`.
            LimitError: As for `infer_rows`.

        Examples:
            >>> model = cw.FactorGraph([(["rain", "wet"], [[0.72, 0.08], [0.02, 0.18]])])
            >>> cw.Engine(model).most_probable_rows({"wet": [0, 1, None]})
            {'rain': array([0, 1, 0]), 'wet': array([0, 1, 0])}
        """
        labels, _, tables = self._answer_rows("most_probable", rows, variables, progress, executor)
        states = np.nan_to_num(tables, nan=UNOBSERVED).astype(np.int64)
        return dict(zip(labels, states, strict=True))

    def _answer_rows(
        self,
        kind: Literal["marginals", "most_probable"],
        rows: Any,
        variables: Iterable[Hashable] | None,
        progress: Progress | None,
        executor: "Executor | None",
    ) -> tuple[list[Hashable], NDArray[np.float64], list[NDArray[np.float64]]]:
        model, settings = self.model, checked_settings(*self._settings[:2], progress)
        check_executor(executor)
        columns, count = read_rows(model, rows)
        asked = variable_indices(model, model.variables if variables is None else variables)
        question = Question(kind, asked)
        if executor is None or count == 0:
            answers = self._core.answer_rows(columns, count, question, settings)
        else:
            answers = self._spread_rows(executor, columns, count, question, progress)
        if progress is not None:
            progress(1.0)
        return list(map(model._variables.__getitem__, asked)), *answers

    def _spread_rows(
        self,
        executor: "Executor",
        columns: Columns,
        count: int,
        question: Question,
        progress: Progress | None,
    ) -> tuple[NDArray[np.float64], list[NDArray[np.float64]]]:
        cuts = np.linspace(0, count, min(count, _ROW_TASKS) + 1, dtype=int).tolist()
        tasks = (
            partial(
                self._run_rows,
                [(v, states[start:end]) for v, states in columns],
                end - start,
                question,
            )
            for start, end in pairwise(cuts)
        )
        logs, tables = zip(*run_all(executor, tasks, progress), strict=True)
        return np.concatenate(logs), list(map(np.concatenate, zip(*tables, strict=True)))

    def _run_rows(
        self, columns: Columns, count: int, question: Question
    ) -> tuple[NDArray[np.float64], list[NDArray[np.float64]]]:
        return self._core.answer_rows(columns, count, question, self._settings)

    def __repr__(self) -> str:
        return f"Engine({self.model!r})"

    def _state(self) -> dict[str, Any]:
        memory, threads, *_ = self._settings
        return {"model": self.model, "memory": memory, "threads": threads}

    def _restore(self, state: dict[str, Any], version: int) -> None:
        settings = Settings(state["memory"], state["threads"])
        self.__dict__.update(model=state["model"], _settings=settings)
