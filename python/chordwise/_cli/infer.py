"""Answer a question about a model: by default, every variable's exact posterior."""

import argparse
import re
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import chordwise as cw
from chordwise._cli import answers, inputs, output
from chordwise._cli.answers import UAI_SUMS, UAI_TASKS, Answer, Evidence, Variables
from chordwise._files import (
    STANDARD_OUTPUT,
    Names,
    extension,
    read_cases,
    read_query,
    write_bytes,
    write_sheet,
)

if TYPE_CHECKING:
    from chordwise._drawing import Figure

_QUESTIONS = ("most_probable", "joint", "samples", "rows", "plan", "uai")
_EXACT_OPTIONS = ("memory", "threads")
_PROPAGATION_OPTIONS = ("iterations", "tolerance", "damping", "rtol")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_file_argument(parser, "a model")
    inputs.add_evidence_arguments(parser)
    inputs.add_format_arguments(parser)
    choose = parser.add_mutually_exclusive_group().add_argument
    choose(
        "-v",
        "--variables",
        action="append",
        metavar="A,B",
        help="those to ask about (default: all); repeatable",
    )
    choose("--query", type=inputs.source, metavar="FILE", help="variables from a UAI query file")

    questions = parser.add_argument_group("other questions (choose one)")
    ask = questions.add_mutually_exclusive_group().add_argument
    ask(
        "--most-probable",
        action="store_const",
        const=True,
        help="the most probable explanation, or with --variables their marginal MAP",
    )
    ask("--joint", action="store_const", const=True, help="the joint posterior of --variables")
    ask("--samples", type=int, metavar="N", help="draw N exact samples, as CSV")
    ask("--rows", type=inputs.source, metavar="FILE", help="answer each row of a CSV file, as CSV")
    ask("--plan", action="store_const", const=True, help="only say what all marginals would take")
    ask(
        "--uai",
        type=str.upper,
        choices=UAI_TASKS,
        metavar="TASK",
        help=f"a result in the UAI competitions' format: {', '.join(UAI_TASKS)}",
    )

    add = parser.add_argument_group("approximate marginals").add_argument
    add("--approximate", action="store_true", help="use belief propagation, which is not exact")
    add("--iterations", type=int, metavar="N", help="the most rounds (default: 1000)")
    add("--tolerance", type=float, metavar="SHARE", help="the change that counts as settled")
    add("--damping", type=float, metavar="SHARE", help="the weight of a message's old value")
    add("--rtol", type=float, metavar="SHARE", help="tables this close count as one")

    add = parser.add_argument
    add("--seed", type=int, help="decides the samples")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column of --rows to copy that is not evidence; repeatable",
    )
    add("--rows-encoding", metavar="NAME", help="if that of --rows is not --encoding")
    add(
        "--memory",
        type=_size,
        metavar="SIZE",
        help="what tables may take, such as 500MB (default: half of what is free)",
    )
    add("--threads", type=int, metavar="N", help="default: every core")
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="show the share done on standard error (default: on a terminal)",
    )
    output.add_output_arguments(
        parser, ".json, .csv, .tsv, or a UAI task such as .MAR", "the marginals as bars"
    )


def _size(text: str) -> int:
    """
    >>> _size("500MB"), _size("1.5 GiB"), _size("2g"), _size("1e6")
    (500000000, 1610612736, 2000000000, 1000000)
    """
    number = r"((?:\d+\.?\d*|\.\d+)(?:e\+?\d{1,2})?)"
    found = re.fullmatch(rf"{number} *(?:([kmgt])(i)?)?b?", text.strip().lower())
    if found is None:
        raise argparse.ArgumentTypeError(f"expected a size such as 500MB or 2GiB, not {text!r}")
    power = " kmgt".index(found[2] or " ")
    return int(Decimal(found[1]) * (1024 if found[3] else 1000) ** power)


def _given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names if getattr(options, name) is not None}


def _question(options: argparse.Namespace) -> str:
    """What is asked. Options that would have no effect on it are refused before any work."""
    asked = next((name for name in _QUESTIONS if getattr(options, name) is not None), "marginals")
    suffix = "" if options.output is None else extension(options.output).upper()
    if suffix in UAI_TASKS and asked == "marginals":
        asked, options.uai = "uai", suffix
    name = f"--uai {options.uai}" if asked == "uai" else f"--{asked.replace('_', '-')}"
    has_variables = options.variables is not None or options.query is not None
    needs_variables = asked == "joint" or options.uai == "MMAP"
    about_all = asked in ("plan", "uai") and not needs_variables
    other_suffixes = {*UAI_TASKS} - {options.uai}
    other_suffixes |= {"plan": {"CSV", "TSV"}, "uai": {"CSV", "TSV", "JSON"}}.get(asked, set())
    faults = {
        f"{name} needs --variables or --query": needs_variables and not has_variables,
        f"{name} is about all variables, so none can be chosen": about_all and has_variables,
        f"{name} cannot be saved as {options.output}": suffix in other_suffixes,
        f"{name} is not JSON": asked == "uai" and options.json,
        f"--plot draws marginals, not {name}": options.plot and asked != "marginals",
        "--seed needs --samples": options.seed is not None and asked != "samples",
        "--keep needs --rows": options.keep and asked != "rows",
        "--rows-encoding needs --rows": options.rows_encoding and asked != "rows",
        f"--approximate gives marginals and the evidence's probability, not {name}": (
            options.approximate and asked != "marginals" and options.uai not in UAI_SUMS
        ),
    }
    for each in _given(options, _EXACT_OPTIONS):
        faults[f"--{each} is for exact answers"] = options.approximate
    for each in _given(options, _PROPAGATION_OPTIONS):
        faults[f"--{each} is for --approximate"] = not options.approximate
    for message in filter(faults.get, faults):
        raise cw.InputError(message)
    if options.output is not None and not options.output.parent.is_dir():
        raise cw.MissingFileError(f"{options.output}: No such file or directory")
    return asked


@contextmanager
def _progress(is_shown: bool | None) -> Iterator[Any]:
    """A function that shows each new percentage, or None."""
    if not (sys.stderr.isatty() if is_shown is None else is_shown):
        yield None
        return
    last = None

    def show(share: float) -> None:
        nonlocal last
        if last != (percent := int(share * 100)):
            last = percent
            output.status(f"{percent:3}% done")
        if share == 1:
            output.clear_status()

    try:
        yield show
    finally:
        output.clear_status()


def _variables(options: argparse.Namespace, model: cw.FactorGraph) -> Variables:
    if options.query is not None:
        return read_query(options.query, model, options.encoding)
    if options.variables is None:
        return None
    names = Names(model)
    return [variable for text in options.variables for variable in names.variables(text)]


def run(options: argparse.Namespace) -> int:
    question = _question(options)
    model = inputs.read_model(options, "infer")
    evidence, variables = inputs.read_evidence(options, model), _variables(options, model)
    if options.plot is not None:
        from chordwise._drawing import require_few_bars

        require_few_bars(sum(map(model.states.__getitem__, variables or model.variables)))
    marginals: Mapping[Hashable, Any] = {}

    def draw() -> "Figure":
        from chordwise import plot

        figure = plot.marginals(marginals, model)
        if isinstance(posterior, cw.Beliefs):
            figure.suptitle(answers.approximation(posterior))
        return figure

    with _progress(options.progress) as progress:
        if question == "rows":
            answer = _answer_rows(options, model, evidence, variables, progress)
        else:
            posterior = _solve(options, model, evidence, progress)
            if question == "marginals":
                marginals = posterior.marginals(variables)
                answer = answers.marginals(posterior, marginals, evidence)
            elif options.uai in UAI_SUMS:
                answer = answers.uai_sums(posterior, options.uai)
            else:
                assert isinstance(posterior, cw.Posterior)
                answer = _answer(question, options, posterior, evidence, variables)
        is_streamed = question in ("rows", "samples") and options.output is None
        options.output = STANDARD_OUTPUT if is_streamed else options.output
        summary = "" if options.json or options.output is STANDARD_OUTPUT else answer.text()
        output.deliver(options, summary, answer.record, _writers(question, options, answer), draw)
    return 0


def _solve(
    options: argparse.Namespace, model: cw.FactorGraph, evidence: Evidence, progress: Any
) -> cw.Posterior | cw.Beliefs:
    if not options.approximate:
        return cw.infer(model, evidence, progress=progress, **_given(options, _EXACT_OPTIONS))
    beliefs = cw.belief_propagation(model, evidence, **_given(options, _PROPAGATION_OPTIONS))
    if not beliefs.converged:
        output.note(
            f"warning: {answers.approximation(beliefs)}; try more --iterations or --damping"
        )
    elif options.uai is not None:  # That format has no room for a label.
        output.note(answers.approximation(beliefs))
    return beliefs


def _answer(
    question: str,
    options: argparse.Namespace,
    posterior: cw.Posterior,
    evidence: Evidence,
    variables: Variables,
) -> Answer:
    match question:
        case "most_probable":
            return answers.most_probable(posterior, variables)
        case "joint":
            return answers.joint(posterior, variables or [])
        case "samples":
            return answers.samples(posterior, variables, options.samples, options.seed)
        case "plan":
            return answers.plan(posterior)
    return answers.uai_states(posterior, options.uai, variables, evidence)


def _answer_rows(
    options: argparse.Namespace,
    model: cw.FactorGraph,
    evidence: Evidence,
    variables: Variables,
    progress: Any,
) -> Answer:
    encoding = options.rows_encoding or options.encoding
    cases = read_cases(options.rows, Names(model), options.keep, encoding)
    if not cases.states:
        raise cw.InputError(f"{options.rows}: no column is a variable of the model")
    for variable in filter(cases.states.__contains__, evidence):
        raise cw.InputError(f"{options.rows}: variable {variable!r} has a column and is observed")
    shared = {name: np.full(cases.rows, state, object) for name, state in evidence.items()}
    engine = cw.Engine(model, memory=options.memory, threads=options.threads)
    found = engine.infer_rows(cases.states | shared, variables, progress=progress)
    if impossible := np.count_nonzero(np.isneginf(found.log_evidence)):
        output.note(f"warning: impossible evidence in {impossible:,} of {cases.rows:,} rows")
    return answers.rows(model, cases, found)


def _writers(question: str, options: argparse.Namespace, answer: Answer) -> dict[str, Any]:
    def write(path: Path) -> None:
        if answer.sheet is None:
            write_bytes(path, f"{answer.text()}\n".encode())
        else:
            write_sheet(answer.sheet(), path)

    suffixes = {"csv", "tsv"}
    if question in ("rows", "samples", "uai") and options.output is not None:
        # These have a format of their own, under any name but .json.
        suffixes = {output.STREAM, extension(options.output)} - {"json"}
    return dict.fromkeys(suffixes, write)
