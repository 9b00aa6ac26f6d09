"""One min-fill, min-width and MCS, and building a graph, beside goatd and igraph.

"build" gives both libraries the vertex count; "relabel" makes chordwise number the labels itself.
Usage: python benchmarks/greedy.py [NAME...]; names select instances by substring.
"""

import random
import subprocess
import sys
from collections import defaultdict

import goatd
import igraph
import numpy as np
from harness import data_files, duration, name_of, race, read, row, shuffled, summarise

import chordwise as cw

PEAK_MEMORY = """
import sys, chordwise as cw
cw.triangulate(cw.read(sys.argv[1]), "minfill").total_table_size
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def bipartite(side, degree):
    pairs = np.random.default_rng(side).choice(side * side, side * degree, replace=False)
    return cw.Graph(np.stack([pairs // side, side + pairs % side], axis=1), 2 * side)


def instances(wanted):
    for path in data_files("bnlearn/*", "uai/*", "bn2o/*.uai*", "pace/*/*"):
        if wanted(path.name) and 100 <= len((graph := cw.as_graph(read(path))).nodes) <= 60_000:
            yield name_of(path), graph
    for side, degree in [(50, 3), (50, 10), (50, 20), (200, 5), (1000, 3), (3000, 2)]:
        if wanted(name := f"bipartite-{side}x{side}-{degree}"):
            yield name, bipartite(side, degree)


def contests(graph):
    """For each task, our call and the peer's."""
    count, edges = len(graph.nodes), list(graph.edges)
    random.Random(0).shuffle(edges)
    theirs, for_igraph = goatd.Graph(count, edges), igraph.Graph(count, edges)

    def ours(method):
        return lambda: cw.triangulate(graph, method, threads=1).total_table_size

    return {
        "minfill": (ours("minfill"), lambda: goatd.decompose(theirs, order="minfill")),
        "minwidth": (ours("minwidth"), lambda: goatd.decompose(theirs, order="mindegree")),
        "build": (lambda: cw.Graph(edges, count), lambda: goatd.Graph(count, edges)),
        "relabel": (lambda: cw.Graph(edges), lambda: goatd.Graph(count, edges)),
        "mcs": (lambda: cw.triangulate(graph, "mcs").order, for_igraph.maximum_cardinality_search),
    }


def compare(name, graph):
    times = {task: race(*calls, seconds=0.1) for task, calls in contests(shuffled(graph)).items()}
    cells = [(duration(ours), f"{theirs / ours:.2f}x") for ours, theirs in times.values()]
    row(f"{name} ({len(graph.nodes)})", *(cell for pair in cells for cell in pair))
    return {task: theirs / ours for task, (ours, theirs) in times.items()}


def main(names):
    def wanted(name):
        return not names or any(part in name for part in names)

    tasks = ["minfill", "minwidth", "build", "relabel"]
    row("", *(cell for task in tasks for cell in (task, "vs goatd")), "mcs", "vs igraph")
    ratios = defaultdict(dict)
    for name, graph in instances(wanted):
        for task, ratio in compare(name, graph).items():
            ratios[task][name] = ratio
    for task, by_name in ratios.items():
        summarise(task, by_name)

    edges = list(bipartite(10, 4).edges)
    for method in ["minfill", "auto"]:
        (best,) = race(lambda method=method: cw.triangulate(edges, method).total_table_size)
        print(f"a whole {method} call on 20 vertices and {len(edges)} edges: {duration(best)}")

    if wanted("he191"):
        (path,) = data_files("pace/*/he191*")
        compare("he191", read(path))
        peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path])
        print(f"he191: a process that reads it and runs min-fill peaks at {int(peak) // 1000} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
