"""Each question of `infer`, answered in the forms that it can be printed and saved in."""

import dataclasses
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import chordwise as cw
from chordwise._files import Cases, Sheet, TextColumn
from chordwise._support import printable

Evidence: TypeAlias = Mapping[Hashable, Hashable]
Variables: TypeAlias = Sequence[Hashable] | None

UAI_SUMS = ("MAR", "PR")
UAI_TASKS = (*UAI_SUMS, "MPE", "MAP", "MMAP")
_BAR_WIDTH = 20


class Answer(NamedTuple):
    """Each form is made only if it is wanted."""

    text: Callable[[], str]
    record: Callable[[], dict[str, Any]]
    sheet: Callable[[], Sheet] | None = None


def _table(titles: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [list(map(printable, row)) for row in chain([titles], rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _probability(share: float) -> str:
    """Only what is impossible reads as zero."""
    return f"{share:.2e}" if 0 < share < 1e-4 else f"{share:.6f}"


def _with_log_evidence(table: str, posterior: cw.Posterior | cw.Beliefs) -> str:
    footer = f"log evidence  {posterior.log_evidence:.10g}"
    if isinstance(posterior, cw.Beliefs):
        footer += f"\n{approximation(posterior)}"
    return f"{table}\n\n{footer}"


def approximation(beliefs: cw.Beliefs) -> str:
    """The label of every approximate answer."""
    outcome = "converged" if beliefs.converged else "did NOT converge"
    return f"approximate: belief propagation {outcome} in {beliefs.iterations:,} rounds"


def _states(model: cw.FactorGraph, variables: Iterable[Hashable]) -> dict[Hashable, list[Hashable]]:
    return {variable: list(model.state_names[variable]) for variable in variables}


def _pairs_sheet(pairs: Sequence[tuple[Hashable, Hashable]]) -> Sheet:
    rows = np.arange(len(pairs))
    variables = TextColumn("variable", [variable for variable, _ in pairs], rows)
    return Sheet(len(pairs), [variables, TextColumn("state", [state for _, state in pairs], rows)])


def marginals(
    posterior: cw.Posterior | cw.Beliefs,
    found: Mapping[Hashable, NDArray[np.float64]],
    evidence: Evidence,
) -> Answer:
    names, title, labels = posterior.model.state_names, "probability", {}
    if isinstance(posterior, cw.Beliefs):
        title = "approximate probability"
        labels = {
            "approximate": True,
            "converged": posterior.converged,
            "iterations": posterior.iterations,
        }

    def lines() -> Iterable[Sequence[object]]:
        for variable, shares in found.items():
            if variable in evidence:
                yield variable, evidence[variable], "observed", ""
                continue
            for index, share in enumerate(shares.tolist()):
                bar = "#" * round(share * _BAR_WIDTH)
                yield "" if index else variable, names[variable][index], _probability(share), bar

    def text() -> str:
        table = _table(["variable", "state", title, ""], lines())
        return _with_log_evidence(table, posterior)

    def record() -> dict[str, Any]:
        return {
            "marginals": {variable: shares.tolist() for variable, shares in found.items()},
            "states": _states(posterior.model, found),
            "log_evidence": posterior.log_evidence,
            **labels,
        }

    def sheet() -> Sheet:
        pairs = _pairs_sheet([(variable, name) for variable in found for name in names[variable]])
        shares = np.concatenate([[], *found.values()])
        return Sheet(pairs.rows, pairs.texts, [title], [shares])

    return Answer(text, record, sheet)


def joint(posterior: cw.Posterior, variables: Sequence[Hashable]) -> Answer:
    table, states = posterior.joint(variables), _states(posterior.model, variables)

    def text() -> str:
        cells = zip(product(*states.values()), map(_probability, table.flat), strict=True)
        lines = ([*names, share] for names, share in cells)
        return _with_log_evidence(_table([*variables, "probability"], lines), posterior)

    def record() -> dict[str, Any]:
        fields = {"variables": variables, "joint": table.tolist(), "states": states}
        return {**fields, "log_evidence": posterior.log_evidence}

    def sheet() -> Sheet:
        indices = np.unravel_index(np.arange(table.size), table.shape)
        columns = list(map(TextColumn, states, states.values(), indices))
        return Sheet(table.size, columns, ["probability"], [table.ravel()])

    return Answer(text, record, sheet)


def most_probable(posterior: cw.Posterior, variables: Variables) -> Answer:
    found = posterior.most_probable(variables)
    return Answer(
        lambda: _table(["variable", "state"], found.items()),
        lambda: {"most_probable": found, "log_evidence": posterior.log_evidence},
        lambda: _pairs_sheet(list(found.items())),
    )


def samples(posterior: cw.Posterior, variables: Variables, count: int, seed: int | None) -> Answer:
    drawn = posterior.sample(count, seed)
    states = _states(posterior.model, drawn if variables is None else variables)

    def record() -> dict[str, Any]:
        named = {
            variable: np.array(names, object)[drawn[variable]].tolist()
            for variable, names in states.items()
        }
        return {"samples": named, "log_evidence": posterior.log_evidence}

    columns = [TextColumn(variable, names, drawn[variable]) for variable, names in states.items()]
    return Answer(lambda: f"samples  {count:,}", record, lambda: Sheet(count, columns))


def plan(posterior: cw.Posterior) -> Answer:
    found = posterior.plan
    return Answer(lambda: str(found), lambda: {"plan": dataclasses.asdict(found)})


def rows(model: cw.FactorGraph, cases: Cases, answers: cw.RowPosteriors) -> Answer:
    found, is_possible = answers.marginals(), np.isfinite(answers.log_evidence)
    states = _states(model, found)

    def listed(numbers: NDArray[np.float64]) -> list[Any]:
        """JSON has neither NaN nor infinity, so an impossible row is null."""
        items: list[Any] = numbers.tolist()
        for row in np.flatnonzero(~is_possible):
            items[row] = None
        return items

    def record() -> dict[str, Any]:
        return {
            "marginals": {variable: listed(shares) for variable, shares in found.items()},
            "states": states,
            "log_evidence": listed(answers.log_evidence),
        }

    def sheet() -> Sheet:
        marks = TextColumn("possible", ["no", "yes"], is_possible.astype(np.int8))
        titles = [f"P({variable}={name})" for variable in states for name in states[variable]]
        numbers = [answers.log_evidence, *found.values()]
        return Sheet(cases.rows, [*cases.columns, marks], ["log_evidence", *titles], numbers)

    return Answer(lambda: f"rows  {cases.rows:,}", record, sheet)


def uai_sums(posterior: cw.Posterior | cw.Beliefs, task: str) -> Answer:
    """The result of the UAI competitions' task PR or MAR."""
    if task == "PR":
        return _uai_result(task, [posterior.log_evidence / math.log(10)])
    words: list[object] = [len(posterior.model.variables)]
    for shares in posterior.marginals().values():
        words += [len(shares), *shares.tolist()]
    return _uai_result(task, words)


def uai_states(
    posterior: cw.Posterior, task: str, variables: Variables, evidence: Evidence
) -> Answer:
    """The result of one of their tasks that ask for most probable states."""
    model = posterior.model
    words: list[object]
    if task == "MMAP":
        found = posterior.most_probable(variables)
        numbers = dict(zip(model.variables, range(len(model.variables)), strict=True))
        words = [len(found)]
        for variable, state in found.items():
            words += [numbers[variable], model.state_names[variable].index(state)]
    else:
        found = {**evidence, **posterior.most_probable()}
        words = [len(found), *(model.state_names[v].index(found[v]) for v in model.variables)]
    return _uai_result(task, words)


def _uai_result(task: str, words: Iterable[object]) -> Answer:
    text = f"{task}\n{' '.join(map(str, words))}"
    return Answer(lambda: text, dict)
