"""Every public feature, through Python, the adapters and the command, at two sizes.

The inputs are synthetic and nothing was tuned on them. "growth" is the time at ten times the size
over the time at the usual size. Where there is a peer, it runs at the usual size.
Usage: python benchmarks/features.py [NAME...]; names select features by substring.
"""

import gzip
import lzma
import pickle
import subprocess
import sys
import tempfile
from functools import cached_property, partial
from pathlib import Path

import goatd
import igraph
import networkx as nx
import numpy as np
import opt_einsum
import pandas as pd
import pgmpy.inference as stock
import pyagrum
import scipy.io
from harness import DATA, data_files, duration, race, row
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork
from tensor_networks import on_edges
from with_networkx import to_networkx

import chordwise as cw
import chordwise.networkx as our_networkx
import chordwise.pgmpy as our_pgmpy
from chordwise import bn2o, plot, study
from chordwise.einsum import Optimizer

USUAL = 500
# Rows of evidence stay the same in number, as the model grows.
ROWS = 200


class Inputs:
    """A network whose variables each have two parents among the twelve before, in every form."""

    def __init__(self, size, folder):
        self.size, self.folder, self.random = size, folder, np.random.default_rng(size)
        self.agrum, factors = pyagrum.BayesNet(), []
        for child in range(size):
            parents = {int(self.random.integers(max(child - 12, 0), child)) for _ in "ab" if child}
            self.agrum.add(f"v{child}", 2 + child % 2)
            self.agrum.addArcs([(parent, child) for parent in parents])
            family = [*parents, child]
            table = self.random.dirichlet([1] * (2 + child % 2), [2 + v % 2 for v in parents])
            factors.append(([f"v{v}" for v in family], table))
        self.agrum.generateCPTs()
        self.factors, self.model = factors, cw.FactorGraph(factors)
        self.graph, self.edges = self.model.graph, list(self.model.graph.edges)
        self.networkx, self.igraph = to_networkx(self.graph), igraph.Graph.TupleList(self.edges)
        self.goatd = goatd.Graph(size, self.igraph.get_edgelist())
        self.result = cw.triangulate(self.graph, "minfill")
        self.chordal = nx.Graph([*self.edges, *self.result.fill_edges])
        self.table = self.random.integers(9, size=(size // 50,) + (2,) * 12).astype(float)
        self.turned = np.ascontiguousarray(self.table.T)
        self.noisy_or = bn2o.random_bn2o(size // 10, size, 5, seed=1)
        self.small_graphs = [bn2o.random_bn2o(20, 30, 4, i).brod_graph() for i in range(size // 10)]
        self.einsum = [set(scope) for scope, _ in factors], set(), dict(self.model.states)
        self.evidence = {f"v{index}": 1 for index in range(0, size, 10)}
        self.engine = cw.Engine(self.model)
        cells = self.random.choice([0, 1, np.nan], (ROWS, len(self.evidence)))
        self.rows = pd.DataFrame(cells, columns=list(self.evidence))
        self.learned = [
            table * self.random.uniform(1, 1.01, (2, 2, 2))
            for table in [self.table[0].ravel()[:8].reshape(2, 2, 2) + 1] * size
        ]
        self.tensors = on_edges(nx.random_regular_graph(3, size // 5, seed=1))

    def infer(self):
        return cw.infer(self.model, self.evidence)

    def agrum_marginals(self, method):
        inference = method(self.agrum)
        inference.setEvidence(self.evidence)
        inference.makeInference()
        return [inference.posterior(node) for node in self.agrum.nodes()]

    @cached_property
    def pgmpy(self):
        network = DiscreteBayesianNetwork()
        network.add_nodes_from(self.model.variables)
        for (*parents, child), table in self.factors:
            nx.DiGraph.add_edges_from(network, ((parent, child) for parent in parents))
            columns = table.reshape(-1, table.shape[-1]).T
            network.cpds.append(TabularCPD(child, len(columns), columns, parents, table.shape[:-1]))
        return network

    def query(self, engine):
        return engine(self.pgmpy).query(["v9"], {f"v{self.size - 1}": 0}, show_progress=False)

    def file(self, suffix):
        path = self.folder / f"{self.size}.{suffix}"
        if path.exists():
            return str(path)
        if suffix in ("uai", "gr"):
            cw.write(self.model, path)
        elif suffix == "edges":
            nx.write_edgelist(self.networkx, path, data=False)
        elif suffix == "adjlist":
            nx.write_adjlist(self.networkx, path)
        elif suffix == "mtx":
            scipy.io.mmwrite(path, nx.to_scipy_sparse_array(self.networkx))
        elif suffix == "cnf":
            clauses = [" ".join(f"{int(v[1:]) + 1}" for v in scope) for scope, _ in self.factors]
            path.write_text(f"p cnf {self.size} {self.size}\n" + " 0\n".join([*clauses, ""]))
        elif suffix == "bif.xz":
            path.write_bytes(lzma.compress(Path(self.file("bif")).read_bytes()))
        elif suffix == "cases.csv":
            self.rows.astype("Int64").to_csv(path, index=False)
        else:
            pyagrum.saveBN(self.agrum, str(path))
        return str(path)


def command(*arguments):
    subprocess.run(
        [Path(sys.executable).with_name("chordwise"), *arguments], check=True, capture_output=True
    )


def triangulation(method):
    return lambda x: cw.triangulate(x.graph, method).total_table_size


def with_networkx(name, source):
    theirs = getattr(nx, name, None) or getattr(nx.approximation, name)
    return (
        lambda x: getattr(our_networkx, name)(getattr(x, source)),
        "networkx",
        lambda x: theirs(getattr(x, source)),
    )


def reading(suffix, peer, load):
    return lambda x: cw.read(x.file(suffix)), peer, lambda x: load(x.file(suffix))


# Each has our call, and perhaps a peer's name and call.
FEATURES = {
    "Graph from edges": (
        lambda x: cw.Graph(x.edges),
        "igraph",
        lambda x: igraph.Graph.TupleList(x.edges),
    ),
    "FactorGraph": (lambda x: cw.FactorGraph(x.factors),),
    **{
        f"as_graph of {kind}": (lambda x, kind=kind: cw.as_graph(getattr(x, kind)),)
        for kind in ("networkx", "igraph", "agrum", "pgmpy")
    },
    "minfill": (
        triangulation("minfill"),
        "goatd",
        lambda x: goatd.decompose(x.goatd, order="minfill"),
    ),
    "minwidth": (
        triangulation("minwidth"),
        "goatd",
        lambda x: goatd.decompose(x.goatd, order="mindegree"),
    ),
    **{
        method: (triangulation(method),)
        for method in ("h1", "weighted_minfill", "minweight", "mcs", "mcs_m", "auto")
    },
    "own criterion": (triangulation(lambda neighbours, v: len(neighbours[v])),),
    "junction_tree": (
        lambda x: cw.triangulate(x.graph, "minfill").junction_tree,
        "pyAgrum",
        lambda x: pyagrum.JunctionTreeGenerator().junctionTree(x.agrum),
    ),
    "eliminate, fill_edges": (lambda x: cw.eliminate(x.graph, x.result.order).fill_edges,),
    "lower_bound": (lambda x: cw.eliminate(x.graph, x.result.order).lower_bound,),
    "is_chordal": (lambda x: cw.is_chordal(x.graph), "igraph", lambda x: x.igraph.is_chordal()),
    "pickle a result": (lambda x: pickle.loads(pickle.dumps(x.result)),),
    "find_rearrangement": (lambda x: cw.find_rearrangement(x.table, x.turned),),
    "with rtol": (lambda x: cw.find_rearrangement(x.table, x.turned, rtol=1e-9),),
    "possible_rearrangements": (lambda x: cw.possible_rearrangements(x.table, x.turned),),
    **{
        name: (lambda x, name=name: getattr(cw, name)(x.table),)
        for name in ("buckets", "degree_of_freedom", "canonical_form", "commutative_arguments")
    },
    "group_exchangeable": (lambda x: cw.group_exchangeable(table for _, table in x.factors),),
    "group_exchangeable with rtol": (
        lambda x: cw.group_exchangeable(x.learned, rtol=0.02, up_to_scale=True),
    ),
    "colour_passing with rtol": (lambda x: cw.colour_passing(x.model, rtol=0.01).variable_groups,),
    "given": (lambda x: x.model.given(x.evidence),),
    "infer marginals": (
        lambda x: x.infer().marginals(),
        "pyAgrum",
        lambda x: x.agrum_marginals(pyagrum.LazyPropagation),
    ),
    "infer log_evidence": (lambda x: x.infer().log_evidence,),
    "infer joint": (lambda x: x.infer().joint(["v1", f"v{x.size - 1}"]),),
    "infer most_probable": (lambda x: x.infer().most_probable(),),
    "infer 100 samples": (lambda x: x.infer().sample(100, seed=0),),
    "Engine, a new case": (lambda x: x.engine.infer(x.evidence).marginals(),),
    "Engine, rows": (lambda x: x.engine.infer_rows(x.rows).marginals(),),
    "Engine, most probable rows": (lambda x: x.engine.most_probable_rows(x.rows),),
    "belief_propagation": (
        lambda x: cw.belief_propagation(x.model, x.evidence).marginals(),
        "pyAgrum",
        lambda x: x.agrum_marginals(pyagrum.LoopyBeliefPropagation),
    ),
    "colour_passing": (lambda x: cw.colour_passing(x.model).variable_groups,),
    **{
        f"nx {name}": with_networkx(name, "networkx")
        for name in ("treewidth_min_fill_in", "treewidth_min_degree")
    },
    **{
        f"nx {name}": (lambda x, name=name: getattr(our_networkx, name)(x.networkx),)
        for name in ("complete_to_chordal_graph", "junction_tree")
    },
    "nx is_chordal": with_networkx("is_chordal", "chordal"),
    "pgmpy elimination": (
        lambda x: x.query(our_pgmpy.VariableElimination),
        "pgmpy",
        lambda x: x.query(stock.VariableElimination),
    ),
    "pgmpy propagation": (lambda x: x.query(our_pgmpy.BeliefPropagation),),
    "pgmpy junction_tree": (lambda x: our_pgmpy.junction_tree(x.pgmpy),),
    "pgmpy MinFill": (lambda x: our_pgmpy.MinFill(x.pgmpy).get_elimination_order(),),
    "einsum": (
        lambda x: Optimizer()(*x.einsum),
        "greedy",
        lambda x: opt_einsum.paths.greedy(*x.einsum),
    ),
    "einsum slicing": (lambda x: Optimizer(max_size=2 ** (x.size // 70 + 4)).search(*x.tensors),),
    "bn2o posteriors": (
        lambda x: x.noisy_or.posteriors({f"v{i}": i < 8 for i in range(x.size // 5)}),
    ),
    "random_bn2o, brod_graph": (lambda x: bn2o.random_bn2o(x.size, x.size, 5, 0).brod_graph(),),
    "bn2o factor_graph": (lambda x: x.noisy_or.factor_graph({"v0": 1}),),
    "thumbnails": (lambda x: bn2o.thumbnails(x.noisy_or, 10),),
    "study": (lambda x: study.compare(x.small_graphs).tests,),
    **{
        f"read {suffix}": reading(suffix, "pyAgrum", pyagrum.loadBN)
        for suffix in ("bif", "net", "bifxml", "xdsl")
    },
    "read edges": reading("edges", "igraph", igraph.Graph.Read_Ncol),
    "read gr": reading("gr", "goatd", lambda path: goatd.Graph.from_gr(Path(path).read_text())),
    "read adjlist": reading("adjlist", "networkx", nx.read_adjlist),
    "read mtx": reading("mtx", "SciPy", scipy.io.mmread),
    **{
        f"read {suffix}": (lambda x, suffix=suffix: cw.read(x.file(suffix)),)
        for suffix in ("uai", "cnf", "bif.xz")
    },
    "write uai": (lambda x: cw.write(x.model, x.folder / "out.uai"),),
    **{
        f"write {suffix}": (
            lambda x, suffix=suffix: cw.write(x.result, x.folder / f"out.{suffix}"),
        )
        for suffix in ("td", "dot")
    },
    "plot junction_tree": (lambda x: plot.junction_tree(x.result)._repr_png_(),),
    "plot filled_graph": (lambda x: plot.filled_graph(x.result)._repr_png_(),),
    "plot groups": (lambda x: plot.groups(cw.colour_passing(x.model))._repr_png_(),),
    "command --version": (lambda _: command("--version"),),
    **{
        f"command {name}": (lambda x, name=name: command(name, x.file("bif"), "--json"),)
        for name in ("triangulate", "infer", "lift", "study")
    },
    "command infer --approximate": (lambda x: command("infer", x.file("bif"), "--approximate"),),
    "command infer --rows": (
        lambda x: command("infer", x.file("bif"), "--rows", x.file("cases.csv")),
    ),
}


def time_munin(folder):
    (source,) = data_files("bnlearn/munin.bif.gz")
    path = folder / "munin.bif"
    path.write_bytes(gzip.decompress(source.read_bytes()))
    own, theirs = race(lambda: cw.read(path), lambda: pyagrum.loadBN(str(path)), seconds=2)
    row("read munin.bif", duration(own), "", "", "pyAgrum", f"{theirs / own:.3g}x")


def main(names, folder):
    usual, large = Inputs(USUAL, folder), Inputs(10 * USUAL, folder)
    row("", "usual", "ten times", "growth", "peer", "we are")
    for name, (ours, *peer) in FEATURES.items():
        if names and not any(part in name for part in names):
            continue
        calls = [partial(ours, usual), partial(ours, large), *(partial(f, usual) for f in peer[1:])]
        own, larger, *theirs = race(*calls)
        against = [peer[0], f"{theirs[0] / own:.3g}x"] if peer else []
        row(name, duration(own), duration(larger), f"{larger / own:.1f}x", *against)
    if DATA.is_dir() and not names:
        time_munin(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
