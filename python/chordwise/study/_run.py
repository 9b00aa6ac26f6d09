"""Running every method on every graph."""

import os
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from chordwise._model import Graph, as_graph
from chordwise._support import ChordwiseError, InputError, InputTypeError, extra, integer
from chordwise._triangulation import Criterion, check_method, stop_check, triangulate
from chordwise.bn2o import random_bn2o
from chordwise.study._results import Study

with extra("study"):
    from tqdm.auto import tqdm

Method: TypeAlias = str | Criterion
Job: TypeAlias = tuple[Graph, Method, int]

# Enough to keep a cluster busy and the bar moving; few enough that sending them costs little.
_BATCHES = 200


def paper_graphs(seed: int = 0) -> dict[str, Graph]:
    """Draws the BROD graphs of 1,300 random networks, by the paper's recipe.

    There are ten of `random_bn2o(x, y, e)` for each x and y in 10, 20, ..., 50 and each e below x
    in 3, 5, 7, 10, 14 and 20.

    Args:
        seed: Decides the graphs.

    Returns:
        The graphs, by names that give x, y, e and the draw.

    Examples:
        >>> from chordwise.study import paper_graphs
        >>> paper_graphs()["x10-y20-e3-0"]
        Graph(30 nodes, 60 edges)

    References:
        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks".
    """
    sides = range(10, 51, 10)
    grid = product(sides, sides, (3, 5, 7, 10, 14, 20), range(10))
    cases = [(x, y, e, draw) for x, y, e, draw in grid if e < x]
    seeds = _seeds(seed, "graphs", len(cases))
    return {
        f"x{x}-y{y}-e{e}-{draw}": random_bn2o(x, y, e, own_seed).brod_graph()
        for (x, y, e, draw), own_seed in zip(cases, seeds, strict=True)
    }


def compare(
    graphs: Iterable[Any] | Mapping[Any, Any] | None = None,
    methods: Iterable[Method] | Mapping[str, Method] = ("minwidth", "mcs", "h1"),
    baseline: Method = "minfill",
    *,
    runs: int = 10,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Study:
    """Compares each method's least total table size over `runs` random runs with the baseline's.

    Args:
        graphs: Anything that `triangulate` takes, in a list or by name; by default
            `paper_graphs(seed)`.
        methods: Names or criterion functions, in a list or by the name to report.
        baseline: The method that the others are measured against.
        runs: The number of runs of each method on each graph.
        seed: Decides every run. Threads and the executor do not change the results.
        threads: The number of threads, when there is no executor; every core by default.
        executor: Any `concurrent.futures` executor. It is left open.
        progress: Whether to show a bar on standard error; by default, only on a terminal.

    Returns:
        The table sizes, and the tests on them.

    Raises:
        InputError: If there is no graph, or one without nodes; or no method besides the baseline,
            an unknown one, or two of one name.
        InputTypeError: If `graphs` or `methods` holds something else.

    Examples:
        >>> from chordwise.bn2o import random_bn2o
        >>> from chordwise.study import compare
        >>> graphs = [random_bn2o(20, 20, 5, seed).brod_graph() for seed in range(12)]
        >>> compare(graphs, ["mcs"]).tests["mcs"]
        SignedRankTest(observations=12, w_plus=78.0, w_minus=0.0, p_value=0.00048828125)

    References:
        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks".
    """
    runs, named = integer("runs", runs, 1), _name_methods(methods, baseline)
    threads = os.cpu_count() if threads is None else integer("threads", threads, 1)
    converted = _name_graphs(paper_graphs(seed) if graphs is None else graphs)
    seeds = {name: _seeds(seed, name, len(converted)) for name in named}
    jobs = [
        (graph, method, seeds[name][index])
        for index, (_, graph) in enumerate(converted)
        for name, method in named.items()
    ]
    with ExitStack() as stack:
        executor = executor or stack.enter_context(_stoppable_threads(threads))
        sizes = _run_all(jobs, runs, executor, progress)
    by_method = {name: tuple(sizes[first :: len(named)]) for first, name in enumerate(named)}
    return Study(tuple(name for name, _ in converted), next(iter(named)), by_method)


def _seeds(seed: int, purpose: str, count: int) -> list[int]:
    """Adding a method or a graph leaves the seeds of the others as they were."""
    sequence = np.random.SeedSequence([integer("seed", seed) % 2**64, zlib.crc32(purpose.encode())])
    return list(sequence.generate_state(count, np.uint64).tolist())


def _name_methods(methods: Any, baseline: Method) -> dict[str, Method]:
    """The baseline comes first."""

    def name_of(method: Method) -> str:
        return str(getattr(method, "__name__", method))

    methods = [methods] if isinstance(methods, str) or callable(methods) else methods
    if not isinstance(methods, Iterable):
        raise InputTypeError(f"methods must be a list of methods, not {methods!r}")
    pairs = methods.items() if isinstance(methods, Mapping) else ((name_of(m), m) for m in methods)
    named = {name_of(baseline): baseline}
    for name, method in pairs:
        if named.setdefault(name, method) != method:
            raise InputError(f"two methods are called {name!r}; give them names in a mapping")
    if len(named) == 1:
        raise InputError("there is no method to compare with the baseline")
    for method in named.values():
        check_method(method)
    return named


def _name_graphs(graphs: Any) -> list[tuple[str, Graph]]:
    if not isinstance(graphs, Iterable) or isinstance(graphs, str):
        raise InputTypeError(f"graphs must be a list or a mapping of graphs, not {graphs!r}")
    named = []
    for name, graph in graphs.items() if isinstance(graphs, Mapping) else enumerate(graphs):
        try:
            named.append((str(name), as_graph(graph)))
        except ChordwiseError as error:
            raise type(error)(f"graph {name}: {error}") from None
        if not named[-1][1].nodes:
            raise InputError(f"graph {name} has no nodes, and so no table size to compare")
    if not named:
        raise InputError("there is no graph to compare methods on")
    return named


@contextmanager
def _stoppable_threads(count: int | None) -> Iterator[Executor]:
    """A pool whose running triangulations stop when the block ends, as it does on Ctrl-C."""
    ended = threading.Event()

    def check() -> None:
        if ended.is_set():
            raise CancelledError

    with ThreadPoolExecutor(count, initializer=lambda: stop_check.set(check)) as pool:
        try:
            yield pool
        finally:
            ended.set()


def _run_batch(jobs: list[Job], runs: int) -> list[int]:
    return [
        triangulate(graph, method, seed=seed, restarts=runs, threads=1).total_table_size
        for graph, method, seed in jobs
    ]


def _run_all(jobs: list[Job], runs: int, executor: Executor, progress: bool | None) -> list[int]:
    size = -(-len(jobs) // _BATCHES)
    batches = (jobs[start : start + size] for start in range(0, len(jobs), size))
    futures = [executor.submit(_run_batch, batch, runs) for batch in batches]
    hidden = None if progress is None else not progress
    try:
        with tqdm(total=len(jobs) * runs, unit="run", disable=hidden, leave=False) as bar:
            for future in as_completed(futures):
                bar.update(len(future.result()) * runs)
    finally:
        for future in futures:
            future.cancel()
    return [size for future in futures for size in future.result()]
