"""One of everything that users can pickle, and all that such an object shows.

Run this file with each release installed. It stores the objects in pickles/VERSION, each group
beside what that release showed of it.
"""

import dataclasses
import functools
import importlib
import json
import pickle
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import chordwise as cw

FOLDER = Path(__file__).parent / "pickles"


def touched(value):
    """The value with its cached properties filled in."""
    for name, member in vars(type(value)).items():
        if isinstance(member, functools.cached_property):
            getattr(value, name)
    return value


def raised(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except cw.ChordwiseError as error:
        return error
    raise AssertionError(f"{call} raised nothing")


def public_names(*modules):
    """Classes and functions pickle by name, as in a stored `functools.partial`."""
    members = [
        getattr(module, name)
        for module in map(importlib.import_module, modules)
        for name in module.__all__
    ]
    return list(filter(callable, members))


def labelled_graph():
    return cw.Graph([("a", 1), (1, (2, 3)), ((2, 3), "a")], ["z", "a", 1, (2, 3)], [5, 2, 3, 4])


def named_model():
    factors = [("AB", [[1, 2], [3, 4.5]]), ("BC", [[1, 3], [2, 4.5]]), ("D", [1, 1, 2]), ((), 7)]
    return cw.FactorGraph(factors, {"B": ["no", "yes"], "E": 4})


def graphs():
    return [labelled_graph(), touched(labelled_graph()), cw.Graph([(0, 2)], 4), cw.Graph([])]


def models():
    huge = cw.FactorGraph([([0], [2**70, 1])])
    return [named_model(), touched(named_model()), huge, named_model().factors[0], *inference()]


def inference():
    engine = cw.Engine(named_model(), memory=10**6, threads=1)
    posterior = engine.infer({"B": "yes"}, likelihoods={"D": [1, 2, 0]})
    rows = engine.infer_rows({"B": ["no", None], "A": [1, 0]}, ["C", "E"])
    return [engine, posterior, touched(cw.infer(named_model())), posterior.plan, rows]


def triangulations():
    cells = range(25)
    grid = [(c, c + 1) for c in cells if (c + 1) % 5] + [(c, c + 5) for c in cells[:-5]]
    # Only the search proves these optimal, so the bound must come from the pickle.
    proved = cw.triangulate(grid, "exact", together=[[0, 12, 24]])
    by_width = touched(cw.triangulate(grid, "exact", objective="width"))
    return [proved, by_width, cw.eliminate(labelled_graph(), ["a", "z", (2, 3), 1])]


def junction_trees():
    return [cw.eliminate(labelled_graph(), [1, "z", (2, 3), "a"]).junction_tree]


def lifted_graphs():
    lifted = touched(cw.colour_passing(named_model(), {"B": "yes"}))
    parts = lifted.variables[0], lifted.factors[0], lifted.edges[0]
    learned = cw.FactorGraph([("AB", [[1, 2], [3, 4]]), ("BC", [[10, 30.3], [20, 40]])])
    close = cw.colour_passing(learned, rtol=0.01, up_to_scale=True)
    return [cw.colour_passing(named_model()), lifted, *parts, close]


def rearrangements():
    groups = cw.group_exchangeable([[1, 2], [10, 20.2], [2, 1]], rtol=0.01, up_to_scale=True)
    return [cw.possible_rearrangements([[1, 2], [3, 4]], [[1, 3], [2, 4]]), groups]


def errors():
    kinds = cw.ChordwiseError, cw.FileError, cw.FormatError, cw.FormatWarning, cw.LimitError
    return [
        *(kind("the cause") for kind in kinds),
        raised(cw.triangulate, [(0, 1)], "best"),
        raised(cw.Graph, [5]),
        raised(cw.infer(cw.FactorGraph([((), 0)])).marginals),
        raised(cw.read, "no such file.bif"),
        *(
            kind("the cause")
            for kind in cw.InputError.__subclasses__()
            if kind.__name__ == "MissingExtraError"
        ),
    ]


def functions():
    return [functools.partial(cw.triangulate, method="mcs"), *public_names("chordwise")]


def bn2o():
    from chordwise.bn2o import BN2O, Auxiliary

    def network():
        edges = [("flu", "fever", 0.8), ("cold", "fever", 0.3), ("cold", "cough", 0.5)]
        return BN2O.from_edges(edges, [0.1, 0.2], 0.01)

    values = network(), touched(network()), network().rod_graph(), Auxiliary("fever")
    return [*values, *public_names("chordwise.bn2o")]


def study():
    from chordwise.study import Study

    def results():
        return Study(("g", "h", "i"), "minfill", {"minfill": (8, 9, 2**70), "mcs": (9, 4, 2**71)})

    values = results(), touched(results()), results().tests["mcs"]
    figure = type(results().plot())
    return [*values, figure, *public_names("chordwise.study", "chordwise.plot")]


def einsum():
    from chordwise.einsum import Optimizer

    optimizers = Optimizer(), Optimizer("minfill", seed=3, restarts=2, time_limit=60, threads=1)
    return [*optimizers, *public_names("chordwise.einsum", "chordwise.networkx")]


def testing_tools():
    from chordwise import reference, strategies

    return [
        strategies.Dag([0, 1], [(1, 0)], {0: 2, 1: 3}),
        raised(strategies.graphs, min_nodes=-1),
        raised(reference.check_order, [(0, 1)], [0]),
        *public_names("chordwise.reference", "chordwise.strategies"),
    ]


def pgmpy():
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    from chordwise import pgmpy as ours

    model = DiscreteBayesianNetwork([("rain", "wet")])
    model.add_cpds(
        TabularCPD("rain", 2, [[0.75], [0.25]]),
        TabularCPD("wet", 2, [[0.5, 0.125], [0.5, 0.875]], ["rain"], [2]),
    )
    calibrated, unsupported = ours.BeliefPropagation(model), ours.VariableElimination(model)
    calibrated.calibrate()
    unsupported.model = None
    inference = ours.VariableElimination(model)
    return [
        inference,
        ours.BeliefPropagation(model),
        calibrated,
        *(kind(model) for kind in (ours.MinFill, ours.MinNeighbors)),
        *(kind(model) for kind in (ours.MinWeight, ours.WeightedMinFill)),
        raised(inference.query, ["snow"]),
        raised(inference.query, ["rain"], {"wet": 5}),
        raised(unsupported.query, ["rain"]),
        *public_names("chordwise.pgmpy"),
    ]


GROUPS = [
    *(graphs, models, triangulations, junction_trees, lifted_graphs, rearrangements),
    *(errors, functions, bn2o, study, einsum, testing_tools, pgmpy),
]


def _attributes(names):
    return lambda value: {name: getattr(value, name) for name in names.split()}


def _answers(result):
    marginals = {variable: table.round(12) for variable, table in result.marginals().items()}
    return [marginals, np.round(result.log_evidence, 12)]


def _inference(engine):
    posterior = engine.query(["rain"], {"wet": 1}, show_progress=False).values.round(12)
    return {"posterior": posterior, "best": engine.map_query(["wet"], show_progress=False)}


def _propagation(engine):
    beliefs = [sorted(belief.values.flat) for belief in engine.get_clique_beliefs().values()]
    return {**_inference(engine), "beliefs": beliefs, "tree": list(map(set, engine.junction_tree))}


def _ordering(heuristic):
    return [heuristic.get_elimination_order(show_progress=False), heuristic.cost("wet")]


def _optimizer(optimizer):
    path = optimizer(["ab", "bc", "cd"], "ad", {"a": 2, "b": 9, "c": 9, "d": 1})
    return [optimizer.method, optimizer.time_limit, optimizer._options, path]


_CONTENTS = {
    "Graph": _attributes("nodes edges states"),
    "FactorGraph": _attributes("variables states state_names factors graph"),
    "Triangulation": _attributes(
        "graph objective order width total_table_size largest_table fill_count fill_edges "
        "junction_tree lower_bound optimal"
    ),
    "Engine": lambda engine: [engine.model, engine._settings[:2], _answers(engine.infer())],
    "Posterior": lambda posterior: [posterior.model, _answers(posterior)],
    "RowPosteriors": _answers,
    "LiftedGraph": _attributes("model variable_groups factor_groups variables factors edges"),
    "TableGroups": lambda groups: [
        list(groups),
        _attributes("representatives deviation log_scales")(groups),
    ],
    "BN2O": lambda network: [
        _attributes("top bottom priors leaks edges")(network),
        network.factor_graph({"fever": 1}),
    ],
    "Study": _attributes("names baseline table_sizes tests"),
    "Optimizer": _optimizer,
    "VariableElimination": _inference,
    "BeliefPropagation": _propagation,
    **dict.fromkeys(["MinFill", "MinNeighbors", "MinWeight", "WeightedMinFill"], _ordering),
    "partial": _attributes("func keywords"),
}


def shown(value):
    """The value's type and content, as JSON can hold them."""
    kind = type(value).__name__
    if kind in _CONTENTS:
        return {kind: shown(_CONTENTS[kind](value))}
    if isinstance(value, BaseException):
        bases = sorted(base.__name__ for base in type(value).__mro__[1:-3])
        return {kind: [str(value), bases, shown(vars(value))]}
    if callable(value):
        return value.__name__
    if dataclasses.is_dataclass(value):
        return {kind: shown(dataclasses.asdict(value))}
    if isinstance(value, np.ndarray | np.generic):
        return f"{value.dtype} {value.tolist()}"
    if isinstance(value, Mapping):
        return [[shown(key), shown(item)] for key, item in value.items()]
    if isinstance(value, set | frozenset):
        return f"{kind} of {sorted(map(repr, value))}"
    if isinstance(value, list | tuple):
        items = list(map(shown, value))
        is_flat = all(isinstance(item, str) for item in items)
        return f"{kind}({', '.join(items)})" if is_flat else {kind: items}
    return repr(value)


if __name__ == "__main__":
    release = FOLDER / cw.__version__
    release.mkdir(parents=True)
    for group in GROUPS:
        values = group()
        (release / f"{group.__name__}.pickle").write_bytes(pickle.dumps(values))
        lines = ",\n".join(json.dumps(shown(value)) for value in values)
        (release / f"{group.__name__}.json").write_text(f"[\n{lines}\n]\n")
