"""Belief propagation beside PGMax, and lifted beside ground as a population grows.

Name the parts to run, or none for both: peer, populations. PGMax needs an environment of its own,
with jax 0.4.30. Both tools make the same rounds with the same damping.
"""

import sys
import time
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
from harness import data_files, duration, name_of, race, read, row, summarise
from matplotlib.figure import Figure

import chordwise as cw

ROUNDS, DAMPING = 100, 0.5
random = np.random.default_rng(5)


def table(*shape):
    return random.uniform(0.2, 1, shape)


def epidemic(people, medicines=3):
    travel, treat = table(2, 2, 2), table(2, 2, 2)
    factors = [(["epidemic"], table(2))]
    for x in range(people):
        factors.append(([("travel", x), ("sick", x), "epidemic"], travel))
        factors += [([("treat", x, m), ("sick", x), "epidemic"], treat) for m in range(medicines)]
    return factors


def employees(people):
    prior, salary, revenue = table(2), table(2, 3, 2), table(2, 3)
    factors = []
    for x in range(people):
        factors += [([("competent", x)], prior), ([("competent", x), "revenue"], revenue)]
        factors.append(([("competent", x), "revenue", ("salary", x)], salary))
    return factors


def smokers(people):
    friends, x_smokes, y_smokes = np.indices((2, 2, 2))
    influence = np.exp(1.1 * ((friends == 0) | (x_smokes == y_smokes)))
    cancer = np.exp(1.5 * np.array([[1, 1], [0, 1]]))
    return [([("smokes", x), ("cancer", x)], cancer) for x in range(people)] + [
        ([("friends", x, y), ("smokes", x), ("smokes", y)], influence)
        for x, y in product(range(people), repeat=2)
        if x != y
    ]


def pairwise(graph, states, coupling=None):
    """With a field of its own at each vertex. Without `coupling`, each edge has its own too."""
    edges = [
        (edge, table(states, states) if coupling is None else coupling) for edge in graph.edges
    ]
    return [*edges, *(([node], table(states)) for node in graph)]


def ours(model, evidence=None, **options):
    """From a model that has never been used, as it caches its floats."""
    options = {"iterations": ROUNDS, "tolerance": 0, "damping": DAMPING, **options}
    vars(model).pop("_numbers", None)
    return cw.belief_propagation(model, evidence, **options).marginals()


def pgmax(model):
    """A compiled call that gives all marginals, and the seconds that building its graph took."""
    import jax
    from pgmax import fgraph, fgroup, infer, vgroup

    by_kind, started = defaultdict(list), time.perf_counter()
    counts = np.array(list(model.states.values()))
    variables = vgroup.NDVarArray(num_states=counts, shape=counts.shape)
    number = dict(zip(model.variables, variables[:], strict=True))
    for scope, cells in model.factors:
        by_kind[cells.shape, (cells > 0).tobytes()].append((list(map(number.get, scope)), cells))
    graph = fgraph.FactorGraph(variable_groups=variables)
    for factors in by_kind.values():
        scopes, tables = zip(*factors, strict=True)
        graph.add_factors(
            fgroup.EnumFactorGroup(
                variables_for_factors=scopes,
                factor_configs=np.argwhere(tables[0]),
                log_potentials=np.log([cells[cells > 0] for cells in tables]),
            )
        )
    inferer = infer.build_inferer(graph.bp_state, backend="bp")
    arrays, built = inferer.init(), time.perf_counter() - started

    @jax.jit
    def marginals(arrays):
        arrays = inferer.run(arrays, num_iters=ROUNDS, damping=DAMPING, temperature=1.0)
        return infer.get_marginals(inferer.get_beliefs(arrays))[variables]

    marginals(arrays).block_until_ready()
    return lambda: np.asarray(marginals(arrays)), built


def peer():
    symmetric = {
        "epidemic, 1,000": epidemic(1000),
        "epidemic, 10,000": epidemic(10_000),
        "employees, 1,000": employees(1000),
        "employees, 10,000": employees(10_000),
        "smokers, 100": smokers(100),
        "smokers, 300": smokers(300),
    }
    plain = {
        "grid of 30 by 30": pairwise(nx.grid_2d_graph(30, 30), 2),
        "grid of 200 by 200": pairwise(nx.grid_2d_graph(200, 200), 2),
        "Potts grid, 8 states": pairwise(nx.grid_2d_graph(60, 60), 8, 1 + np.eye(8)),
        "random graph, 3 states": pairwise(nx.gnm_random_graph(5000, 15_000, seed=1), 3),
        "four arguments": [(random.choice(3000, 4, False), table(2, 2, 2, 2)) for _ in range(5000)],
        "four arguments, with zeros": [
            (
                random.choice(3000, 4, False),
                table(2, 2, 2, 2) * (np.arange(16) > 0).reshape([2] * 4),
            )
            for _ in range(5000)
        ],
    }
    plain |= {
        name_of(path): read(path).factors
        for path in data_files("bnlearn/andes.*", "uai/ObjectDetection_11.*")
    }
    row("", "ours", "PGMax", "its graph", "difference")
    for title, models in {"symmetric": symmetric, "with no symmetry": plain}.items():
        gains, with_building = {}, {}
        for name, factors in models.items():
            model = cw.FactorGraph(factors)
            theirs, built = pgmax(model)
            seconds = race(
                partial(ours, model), theirs, partial(cw.FactorGraph, factors), seconds=1
            )
            pairs = zip(ours(model).values(), theirs(), strict=True)
            difference = max(abs(own - other[: len(own)]).max() for own, other in pairs)
            row(name, *map(duration, [*seconds[:2], built]), f"{difference:.0e}")
            gains[name] = seconds[1] / seconds[0]
            with_building[name] = (seconds[1] + built) / (seconds[0] + seconds[2])
        summarise(f"{title}: faster than PGMax", gains)
        summarise("  with each tool's building of its model", with_building)


def populations():
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    families = [(epidemic, 10_000), (employees, 10_000), (smokers, 1000)]
    row("", "lifted", "each round", "ground", "each round")
    for axes, (family, most) in zip(figure.subplots(1, 3, sharey=True), families, strict=True):
        sizes, curves = (
            [size for size in (10, 30, 100, 300, 1000, 3000, 10_000) if size <= most],
            [],
        )
        for people in sizes:
            model, times = cw.FactorGraph(family(people)), []
            for lifted, rounds in [(True, 200_000), (False, ROUNDS)]:
                run = partial(ours, model, lifted=lifted)
                whole, none, many = race(
                    run, partial(run, iterations=0), partial(run, iterations=rounds)
                )
                times += [whole, (many - none) / rounds]
            row(f"{family.__name__}, {people:,}", *map(duration, times))
            curves.append(times)
        styles = {
            "lifted": "C0o-",
            "lifted, each round": "C0o:",
            "ground": "C1o-",
            "ground, each round": "C1o:",
        }
        for (label, style), curve in zip(styles.items(), zip(*curves, strict=True), strict=True):
            axes.loglog(sizes, curve, style, label=label, markersize=4)
        axes.set(title=family.__name__, xlabel="people")
    figure.axes[0].set(ylabel="seconds")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(Path(__file__).parents[1] / "docs" / "propagation.png", dpi=80)


if __name__ == "__main__":
    for part in [peer, populations]:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
