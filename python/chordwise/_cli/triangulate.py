"""Find an elimination order with a small junction tree."""

import argparse
import signal
import sys
import time
from pathlib import Path
from typing import Any, NoReturn

import chordwise as cw
from chordwise._cli import inputs, output
from chordwise._files import STANDARD_OUTPUT, write_bytes
from chordwise._support import count_text, printable
from chordwise._triangulation import METHODS, summarise_triangulation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_file_argument(parser, "a model or graph")
    inputs.add_evidence_arguments(parser)
    inputs.add_format_arguments(parser)
    inputs.add_edge_list_arguments(parser)
    add = parser.add_argument
    add("--method", default="auto", help=f"one of {', '.join(METHODS)} (default: auto)")
    add(
        "--objective",
        choices=["table_size", "width"],
        default="table_size",
        help="what to minimise (default: table_size)",
    )
    add("--states", type=int, metavar="N", help="give every node N states")
    add("--seed", type=int, help="break ties at random")
    add("--restarts", type=int, default=1, metavar="K", help="keep the best of K runs")
    add("--time-limit", type=float, metavar="SECONDS", help="search for this long")
    add("--threads", type=int, metavar="N", help="default: every core")
    add(
        "--stages",
        action="append",
        metavar="A,B",
        help="nodes to eliminate after all others; repeat it for later stages",
    )
    add(
        "--together", action="append", metavar="A,B", help="nodes to keep in one clique; repeatable"
    )
    output.add_output_arguments(
        parser, "the tree as .td or .dot, the order as .txt, or else JSON", "the junction tree"
    )


class _Terminated(BaseException):
    """SIGTERM, which is how programs that call a PACE solver ask for its answer."""


def _terminate(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Terminated


class _Progress:
    """Keeps the best result so far, and shows each improvement on standard error."""

    def __init__(self, shown: bool) -> None:
        self.best: cw.Triangulation | None = None
        self._shown = shown
        self._started = time.perf_counter()

    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def __call__(self, result: cw.Triangulation) -> None:
        self.best = result
        # Until there is a tree to give, SIGTERM ends the process as usual.
        signal.signal(signal.SIGTERM, _terminate)
        if self._shown:
            cells = count_text(result.total_table_size)
            output.status(
                f"{self.seconds():7.2f} s  width {result.width}, total table size {cells}"
            )

    def clear(self) -> None:
        if self._shown:
            output.clear_status()


def _problem(options: argparse.Namespace) -> cw.Graph | cw.FactorGraph:
    if not inputs.has_evidence(options):
        return inputs.read(options.file, options)
    model = inputs.read_model(options, "evidence")
    return model.given(inputs.read_evidence(options, model))


def run(options: argparse.Namespace) -> int:
    graph = cw.as_graph(_problem(options), options.states)
    progress = _Progress(shown=options.time_limit is not None or sys.stderr.isatty())
    handler = signal.getsignal(signal.SIGTERM)
    try:
        result, status = _search(graph, options, progress)
        _deliver(result, options, progress.seconds())
    finally:
        signal.signal(signal.SIGTERM, handler)
    return status


def _search(
    graph: cw.Graph, options: argparse.Namespace, progress: _Progress
) -> tuple[cw.Triangulation, int]:
    """The best result by the end, or by the time of a signal, and the exit status."""
    try:
        try:
            return _triangulate(graph, options, progress), 0
        finally:
            # A late signal must not cut the output short.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            progress.clear()
    except (KeyboardInterrupt, _Terminated) as stop:
        if progress.best is None:
            raise
        output.note("interrupted; this is the best order so far")
        return progress.best, 0 if isinstance(stop, _Terminated) else output.INTERRUPTED


def _triangulate(
    graph: cw.Graph, options: argparse.Namespace, progress: _Progress
) -> cw.Triangulation:
    return cw.triangulate(
        graph,
        options.method,
        objective=options.objective,
        seed=options.seed,
        restarts=options.restarts,
        time_limit=options.time_limit,
        stages=_node_lists(graph, options.stages),
        together=_node_lists(graph, options.together),
        threads=options.threads,
        progress=progress,
    )


def _deliver(result: cw.Triangulation, options: argparse.Namespace, seconds: float) -> None:
    def record() -> dict[str, Any]:
        names = (
            "order width total_table_size largest_table fill_count objective lower_bound optimal"
        )
        fields = {name: getattr(result, name) for name in names.split()}
        return {**fields, "method": options.method, "seconds": seconds}

    def write_tree(path: Path) -> None:
        cw.write(result, path, "td" if path is STANDARD_OUTPUT else None)

    def write_order(path: Path) -> None:
        write_bytes(path, "".join(f"{printable(node)}\n" for node in result.order).encode())

    writers = {"txt": write_order} | dict.fromkeys(["td", "dot", "gv", output.STREAM], write_tree)
    output.deliver(options, _summary(result, options, seconds), record, writers, result.plot)


def _node_lists(graph: cw.Graph, texts: list[str] | None) -> list[list[Any]] | None:
    if texts is None:
        return None
    by_text = dict(zip(map(str, graph.nodes), graph.nodes, strict=True))
    return [[by_text.get(name, name) for name in map(str.strip, text.split(","))] for text in texts]


def _summary(result: cw.Triangulation, options: argparse.Namespace, seconds: float) -> str:
    rows = {"file": options.file.name, "method": options.method, **summarise_triangulation(result)}
    # Only the search proves anything without further work.
    if options.method in ("auto", "exact"):
        bound = count_text(result.lower_bound)
        rows["optimal"] = "yes, proved" if result.optimal else f"not proved; lower bound {bound}"
    return output.aligned({**rows, "time": output.duration(seconds)})
