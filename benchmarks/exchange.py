"""Exchangeable tables beside numpy's check of a known answer, and beside igraph's bliss.

Usage: python benchmarks/exchange.py [paper] [peers] [lifting]; all three by default.
`paper` repeats the DEFT paper's experiment and draws docs/exchange.png.
"""

import itertools
import signal
import statistics
import sys
import timeit
from pathlib import Path

import igraph
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from harness import data_files, duration, race, read, row, summarise

import chordwise as cw

SHARES = [0, 0.1, 0.2, 0.5, 0.8, 0.9, 1]
TIME_OUT = 0.25
RNG = np.random.default_rng(0)


def shuffled(table):
    return table.transpose(RNG.permutation(table.ndim)).copy()


def paper_pair(n, share, exchangeable):
    cells = RNG.permutation(2**n) + 1.0
    cells[RNG.permutation(2**n)[: round(share * 2**n)]] = 0.5
    other = cells.copy()
    other[RNG.integers(2**n)] += 0 if exchangeable else 2**n
    return cells.reshape((2,) * n), shuffled(other.reshape((2,) * n))


def graph_table(graph, dense):
    """2 on the rows that are an edge, else 1; if `dense`, the number of edges with both ends on."""
    n = len(graph)
    rows, cells = np.arange(2**n, dtype=np.uint32), np.ones(2**n)
    for u, v in nx.convert_node_labels_to_integers(graph).edges:
        edge = 1 << u | 1 << v
        cells[rows & edge == edge if dense else edge] += 1
    return cells.reshape((2,) * n)


def hard_pairs(n):
    """Pairs whose axes all look alike."""
    counting = np.bitwise_count(np.arange(2**n)).astype(float).reshape((2,) * n)
    yield "counting", counting, counting.copy()
    ring = nx.cycle_graph(n)
    graphs = {
        "cycle": (ring, ring),
        "cycle, no": (ring, nx.disjoint_union(*[nx.cycle_graph(n // 2)] * 2)),
    }
    if n == 16:
        rook = nx.cartesian_product(*[nx.complete_graph(4)] * 2)
        shrikhande = nx.Graph(
            ((x, y), ((x + i) % 4, (y + j) % 4))
            for x, y in rook
            for i, j in [(0, 1), (1, 0), (1, 1)]
        )
        graphs |= {"rook": (rook, rook), "rook-Shrikhande": (rook, shrikhande)}
    for (name, (a, b)), dense in itertools.product(graphs.items(), [False, True]):
        yield name + ", dense" * dense, graph_table(a, dense), shuffled(graph_table(b, dense))


def timed(a, b, method):
    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, TIME_OUT)
    try:
        cw.find_rearrangement(a, b, method)
    except TimeoutError:
        return TIME_OUT
    finally:
        left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    return min(
        TIME_OUT - left, timeit.timeit(lambda: cw.find_rearrangement(a, b, method), number=1)
    )


def paper():
    families = {
        "paper's tables, exchangeable": lambda n: [paper_pair(n, p, True) for p in SHARES],
        "paper's tables, not exchangeable": lambda n: [paper_pair(n, p, False) for p in SHARES],
        "cycles and strongly regular graphs": lambda n: [pair for _, *pair in hard_pairs(n)][1:],
    }
    figure, panels = plt.subplots(1, 3, figsize=(11, 3.4), sharey=True, layout="constrained")
    for panel, (title, make) in zip(panels, families.items(), strict=True):
        pairs = {n: make(n) for n in range(6 if "cycles" in title else 2, 17, 2)}
        for method in ["naive", "acp", "deft", "auto"]:
            times = [
                statistics.geometric_mean(timed(a, b, method) for a, b in pairs[n]) for n in pairs
            ]
            panel.semilogy(list(pairs), times, marker="o", markersize=3, label=method)
            row(title, method, duration(times[-1]))
        panel.axhline(TIME_OUT, color="grey", linestyle=":", label="time-out")
        panel.set(title=title, xlabel="Boolean arguments")
    panels[0].set_ylabel("seconds, geometric mean")
    panels[0].legend()
    figure.savefig(Path(__file__).parents[1] / "docs" / "exchange.png", dpi=90)


def bliss(a, b):
    """Isomorphism of the coloured argument-row incidence graphs, less the commonest value."""
    values, codes, counts = np.unique(np.stack([a, b]), return_inverse=True, return_counts=True)
    graphs, colours = [], []
    for cells in codes.reshape(2, -1):
        rows = np.flatnonzero(cells != counts.argmax())
        ends = np.argwhere(rows[:, None] >> np.arange(a.ndim) & 1) + np.array([a.ndim, 0])
        graphs.append(igraph.Graph(a.ndim + len(rows), ends))
        colours.append([len(values)] * a.ndim + cells[rows].tolist())
    return graphs[0].isomorphic_bliss(graphs[1], color1=colours[0], color2=colours[1])


def peers():
    row("", "auto", "numpy check", "ours/numpy", "bliss", "bliss/ours")
    against_numpy, against_bliss = {}, {}
    for n in (12, 16, 20, 24):
        shares = SHARES if n <= 16 else [0.5]
        easy = (
            (f"p={p}" + ", no" * (not yes), *paper_pair(n, p, yes))
            for p in shares
            for yes in (True, False)
        )
        for family, a, b in itertools.chain(easy, hard_pairs(n)):
            name, axes = f"n={n} {family}", cw.find_rearrangement(a, b)
            known = RNG.permutation(n) if axes is None or family in ("p=1", "counting") else axes
            ours, check = race(
                lambda a=a, b=b: cw.find_rearrangement(a, b),
                lambda a=a, b=b, known=known: np.array_equal(a, b.transpose(known)),
                seconds=0.1,
            )
            cells = [duration(ours), duration(check), f"{ours / check:.2f}x"]
            if n <= 16:
                assert bliss(a, b) == (axes is not None)
                theirs = timeit.timeit(lambda a=a, b=b: bliss(a, b), number=1)
                against_bliss[name] = theirs / ours
                cells += [duration(theirs), f"{theirs / ours:.1f}x"]
            if n == 16 and family.startswith("p=") and axes is not None:
                against_numpy[name] = ours / check
            row(name, *cells)
    summarise("our time over numpy's check, paper's tables at n=16", against_numpy)
    summarise("bliss's time over ours", against_bliss)


def lifting():
    def groups(model, evidence=None):
        lifted = cw.colour_passing(model, evidence)
        return lifted.variable_groups, lifted.factor_groups

    (path,) = data_files("uai/fs-29.uai.gz")
    model = read(path)
    evidence = cw.read_evidence(path.with_suffix(".evid.gz"))
    graph = nx.Graph((v, ~index) for index, (scope, _) in enumerate(model.factors) for v in scope)
    nx.set_node_attributes(graph, {node: node < 0 for node in graph}, "kind")
    plain, observed, theirs = race(
        lambda: groups(model),
        lambda: groups(model, evidence),
        lambda: nx.weisfeiler_lehman_graph_hash(graph, node_attr="kind", iterations=1),
    )
    print(
        f"fs-29: {duration(plain)}, or {duration(observed)} with evidence; "
        f"a round of networkx hashing takes {theirs / plain:.1f}x and {theirs / observed:.1f}x that"
    )
    for length in (10**4, 10**5, 10**6):
        chain = cw.FactorGraph(((i, i + 1), table) for i, table in enumerate([np.eye(2)] * length))
        row(f"a chain of {length:,} factors", duration(*race(lambda chain=chain: groups(chain))))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["paper", "peers", "lifting"]:
        {"paper": paper, "peers": peers, "lifting": lifting}[part]()
