"""Long calls among threads, signals and child processes."""

import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from inference_support import bits, complete_model
from support import cycle, edge_table, grid

import chordwise as cw
from chordwise.einsum import Optimizer
from chordwise.study import compare


def tangle(size, degree=3):
    return cw.Graph(np.random.default_rng(0).integers(size, size=(degree * size, 2)), size)


def two_regular_tables():
    return edge_table(cycle(14), 14), edge_table(
        cycle(7) + [(u + 7, v + 7) for u, v in cycle(7)], 14
    )


def random_rows(variables, count):
    cells = np.random.default_rng(0).choice([0, 1, np.nan], (variables, count), p=[0.1, 0.1, 0.8])
    return dict(enumerate(cells))


# Each would run for minutes or more.
ENDLESS = {
    "one run": lambda: cw.triangulate(tangle(100_000), "minfill"),
    "restarts": lambda: cw.triangulate(grid(20), "minwidth", restarts=10**9, threads=2),
    "h1": lambda: cw.triangulate(cw.Graph(tangle(600, 600).edges, 601), "h1"),
    "mcs_m": lambda: cw.triangulate(tangle(300_000), "mcs_m"),
    **{
        method: lambda method=method: cw.are_exchangeable(*two_regular_tables(), method)
        for method in ("naive", "acp", "deft")
    },
    "exact": lambda: cw.triangulate(grid(14), "exact"),
    "einsum": lambda: Optimizer(time_limit=3600)(grid(30), [], dict.fromkeys(range(900), 2)),
    "study": lambda: compare([grid(20)] * 4, "mcs", runs=10**9),
    "auto": lambda: cw.triangulate(grid(40), time_limit=3600),
    "cases": lambda: cw.infer(complete_model(38), memory=1 << 20).marginals(),
    "cases on threads": lambda: cw.infer(complete_model(38), memory=1 << 27, threads=2).sample(1),
    "slicing": lambda: Optimizer(max_size=2**12, time_limit=3600).search(
        grid(30), [], dict.fromkeys(range(900), 2)
    ),
    "propagation": lambda: cw.belief_propagation(
        complete_model(38), iterations=10**12, tolerance=0
    ),
    "rows": lambda: cw.Engine(complete_model(22)).infer_rows(random_rows(22, 100_000)),
}


def press_ctrl_c():
    if sys.platform == "win32":
        # There, os.kill would end the process.
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)


@pytest.mark.parametrize("name", ENDLESS)
def test_long_calls_release_the_gil_and_stop_on_ctrl_c(name):
    if name == "study" and sys.platform == "win32":
        pytest.skip("on Windows, a signal does not end a wait for threads")
    # The timer's thread can only send the signal if the call lets go of the GIL.
    timer = threading.Timer(0.4, press_ctrl_c)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ENDLESS[name]()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def threaded_search(graph):
    return cw.triangulate(graph, "minfill", restarts=50, threads=2)


def test_python_threads_share_a_graph():
    graph = tangle(150)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(threaded_search, [graph] * 8)) == {threaded_search(graph)}


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_a_child_process_searches_after_its_parent_did(start):
    graph = tangle(150)
    expected = threaded_search(graph)
    with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as pool:
        assert pool.submit(threaded_search, graph).result(timeout=60) == expected


def threaded_marginals(engine, state=0):
    return bits(engine.infer({0: state}).marginals())


@pytest.mark.parametrize("size", [8, 19])
def test_python_threads_share_an_engine(size):
    engine, states = cw.Engine(complete_model(size), threads=2), [0, 1] * 8
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(threaded_marginals, [engine] * len(states), states))
    assert found == [threaded_marginals(engine, state) for state in states]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_a_child_process_infers_after_its_parent_did(start):
    engine = cw.Engine(complete_model(22), threads=2)
    expected = threaded_marginals(engine)
    with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as pool:
        assert pool.submit(threaded_marginals, engine).result(timeout=60) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals to a child")
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_the_command_prints_its_best_tree_when_it_is_stopped(stop, status, tmp_path):
    graph, source = tangle(300), tmp_path / "graph.gr"
    cw.write(graph, source)
    command = "triangulate - --format gr --objective width --time-limit 3600 --output -"
    with (
        source.open() as given,
        subprocess.Popen(
            [sys.executable, "-m", "chordwise", *command.split()],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell starts background jobs with Ctrl-C ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as solver,
    ):
        shown = int(re.search(r"width (\d+)", solver.stderr.readline())[1])
        solver.send_signal(stop)
        tree, _ = solver.communicate(timeout=60)
    assert solver.returncode == status
    header, *lines = map(str.split, tree.splitlines())
    bags = [set(map(int, line[2:])) for line in lines if line[0] == "b"]
    assert header == ["s", "td", *map(str, [len(bags), max(map(len, bags)), len(graph.nodes)])]
    assert len(lines) == 2 * len(bags) - 1
    assert max(map(len, bags)) - 1 <= shown
    assert all(any({u + 1, v + 1} <= bag for bag in bags) for u, v in graph.edges)
