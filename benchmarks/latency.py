"""How soon long calls answer Ctrl-C, and how closely the search keeps a time limit.

A timer sends a harmless signal every few milliseconds. Python runs its handler exactly where it
would raise KeyboardInterrupt, so the longest gap between two is the worst wait over the whole call.
"""

import gc
import signal
import tempfile
import time
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
from harness import data_files, duration, name_of, read, row
from propagation import smokers
from tensor_networks import lattice, on_edges

import chordwise as cw
from chordwise.einsum import Optimizer


def longest_gap(call):
    times = [time.perf_counter()]
    signal.signal(signal.SIGALRM, lambda *_: times.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    _result = call()
    signal.setitimer(signal.ITIMER_REAL, 0)
    return np.diff([*times, time.perf_counter()]).max(), time.perf_counter() - times[0]


def ctrl_c(folder):
    road, medium, small, model = (
        read(*data_files(name))
        for name in ("pace/*/he172*", "pace/*/he153*", "bnlearn/pigs*", "uai/fs-29*")
    )
    table = np.random.default_rng(0).integers(3, size=(2,) * 22).astype(float)
    turned, result = np.ascontiguousarray(table.T), cw.triangulate(road, "minwidth")
    edges, chain = list(road.edges), [(i, i + 1) for i in range(200_000)]
    (folder / "g.csv").write_text("".join(f"{u},{v}\n" for u, v in edges))
    random = np.random.default_rng(0)
    expander, social = on_edges(nx.random_regular_graph(3, 4000, 0)), cw.FactorGraph(smokers(1000))
    dense = cw.FactorGraph((pair, random.random((2, 2))) for pair in combinations(range(28), 2))
    rows = {variable: random.choice([0, np.nan], 2000) for variable in small.variables[::20]}
    tables, one_table = (
        list(random.uniform(0.1, 1, (200_000, 2, 2))),
        cw.FactorGraph([(range(22), table)]),
    )
    learned = cw.FactorGraph(zip(chain, tables, strict=True))
    calls = {
        "Graph": lambda: cw.Graph(edges),
        "minfill": lambda: cw.triangulate(road, "minfill").total_table_size,
        "h1": lambda: cw.triangulate(road, "h1"),
        "mcs_m": lambda: cw.triangulate(medium, "mcs_m"),
        "auto": lambda: cw.triangulate(road, time_limit=8),
        "exact": lambda: cw.triangulate(small, "exact", time_limit=30),
        "junction_tree": lambda: result.junction_tree,
        "fill_edges": lambda: result.fill_edges,
        "lower_bound": lambda: result.lower_bound,
        "einsum": lambda: Optimizer()(chain, [], dict.fromkeys(range(len(chain) + 1), 2)),
        "find_rearrangement": lambda: cw.find_rearrangement(table, turned, rtol=1e-9),
        "canonical_form": lambda: cw.canonical_form(table),
        "buckets": lambda: cw.buckets(table),
        "colour_passing": lambda: cw.colour_passing(model).variable_groups,
        "einsum search": lambda: Optimizer(time_limit=3)(*expander),
        "einsum sweeps": lambda: Optimizer()(*lattice(150, 150)),
        "einsum slicing": lambda: Optimizer(max_size=2**30).search(*expander),
        "infer": lambda: cw.infer(dense, threads=1).marginals(),
        "infer, conditioning": lambda: cw.infer(dense, memory=10**7).sample(10),
        "infer_rows": lambda: cw.Engine(small).infer_rows(rows),
        "given": lambda: social.given({}),
        "belief_propagation": lambda: cw.belief_propagation(social).marginals(),
        "  on the ground": lambda: cw.belief_propagation(social, lifted=False, iterations=20),
        "  on one large table": lambda: cw.belief_propagation(one_table, iterations=3, tolerance=0),
        "  with rtol": lambda: cw.belief_propagation(learned, rtol=0.01, iterations=1),
        "colour_passing, rtol": lambda: cw.colour_passing(learned, rtol=0.01, up_to_scale=True),
        "group_exchangeable": lambda: cw.group_exchangeable(tables, rtol=0.01),
        "read": lambda: cw.read(folder / "g.csv"),
        "write": lambda: cw.write(result, folder / "t.td"),
    }
    gc.freeze()  # Or a collection would walk all these inputs, in the midst of some call.
    row("Ctrl-C", "worst wait", "whole call")
    for name, call in calls.items():
        row(name, *map(duration, longest_gap(call)))


def time_limits():
    row("time limit", "limit", "first order", "returned", "width")
    for path in data_files("bnlearn/munin.*", "pace/*/he147*", "pace/*/he153*", "pace/*/he191*"):
        graph = read(path)
        for limit in (0.05, 1, 10):
            started, reports = time.perf_counter(), []
            result = cw.triangulate(
                graph,
                time_limit=limit,
                progress=lambda _, to=reports: to.append(time.perf_counter()),
            )
            times = limit, reports[0] - started, time.perf_counter() - started
            row(name_of(path), *map(duration, times), result.width)


def random_graphs():
    """Min-fill takes many seconds on these. Each time includes the exact table size."""
    row("limit of 0.5 s", "returned", "min-width", "of allowed")
    for nodes in (2_000, 20_000, 70_000):
        random = np.random.default_rng(0)
        graph = cw.Graph(random.integers(nodes, size=(3 * nodes, 2)), nodes)

        def timed(method, graph=graph, **options):
            started = time.perf_counter()
            assert cw.triangulate(graph, method, **options).total_table_size
            return time.perf_counter() - started

        one_run = timed("minwidth")
        for method in ("auto", "exact", "minfill", "h1", "mcs_m"):
            seconds = timed(method, time_limit=0.5)
            share = f"{seconds / (1.1 * 0.5 + one_run):.0%}"
            row(f"{method}, {nodes:,} nodes", duration(seconds), duration(one_run), share)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ctrl_c(Path(scratch))
    time_limits()
    random_graphs()
