"""Each drop-in beside networkx's own function, from networkx graph in to networkx graph out.

networkx's MCS-M takes minutes beyond a few hundred nodes, so only the two treewidth heuristics
run on the larger graphs.
"""

import inspect
from collections import defaultdict

import networkx as nx
from harness import data_files, duration, name_of, race, read, row, shuffled, summarise

import chordwise as cw
import chordwise.networkx as ours

HEURISTICS = ["treewidth_min_fill_in", "treewidth_min_degree"]
NEED_CHORDAL = ["chordal_graph_cliques", "chordal_graph_treewidth", "is_chordal"]


def to_networkx(graph):
    made = nx.empty_graph(graph.nodes)
    made.add_edges_from(graph.edges)
    return made


def public_graphs(least, most):
    for path in data_files("bnlearn/*", "uai/*", "pace/*2016/*", "pace/exact*/*"):
        graph = cw.as_graph(read(path))
        # Beyond this width one call of networkx's min-fill takes minutes.
        if least <= len(graph.nodes) <= most and cw.triangulate(graph, "minwidth").width <= 70:
            yield name_of(path), to_networkx(shuffled(graph))


def speed_up(name, graph):
    def timed(function):
        def call():
            result = function(graph)
            return list(result) if inspect.isgenerator(result) else result

        return call

    if name in NEED_CHORDAL:
        graph, _ = ours.complete_to_chordal_graph(graph)
    theirs = getattr(nx, name, None) or getattr(nx.approximation, name)
    # Without a backend installed, networkx would not pay for dispatch.
    mine, stock = race(timed(getattr(ours, name)), timed(theirs.orig_func), seconds=0.05)
    return mine, stock / mine


def compare(title, graphs, names):
    print(f"\n{title}")
    ratios = defaultdict(dict)
    for label, graph in graphs:
        results = {name: speed_up(name, graph) for name in names}
        row(label, *(f"{duration(own)} {ratio:.0f}x" for own, ratio in results.values()))
        for name, (_, ratio) in results.items():
            ratios[name][label] = ratio
    for name, by_graph in ratios.items():
        summarise(name, by_graph)


if __name__ == "__main__":
    tiny = [(f"random-{edges}", nx.gnm_random_graph(10, edges, edges)) for edges in (5, 15, 30)]
    compare("10 nodes", tiny, ours.__all__)
    compare("30 to 110 nodes", public_graphs(30, 110), ours.__all__)
    compare("400 to 3,000 nodes", public_graphs(400, 3000), HEURISTICS)
