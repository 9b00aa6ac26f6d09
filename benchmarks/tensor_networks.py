"""Tensor networks for the contraction benchmarks: the public ones, and generated families."""

import json
import math
import random
from itertools import product
from typing import NamedTuple

import networkx as nx
from harness import data_files, name_of

from chordwise import reference


class Network(NamedTuple):
    inputs: list
    output: list
    sizes: dict

    def shuffled(self, seed=0):
        """With its tensors and its indices in a random order, so no tool gains from the file's."""
        choose = random.Random(seed)
        numbers = choose.sample(range(len(self.sizes)), len(self.sizes))
        number = dict(zip(self.sizes, numbers, strict=True))
        inputs = [choose.sample([number[i] for i in term], len(term)) for term in self.inputs]
        choose.shuffle(inputs)
        sizes = dict(sorted((number[index], size) for index, size in self.sizes.items()))
        return Network(inputs, [number[index] for index in self.output], sizes)

    def bits(self, path, sliced=()):
        """The logarithms of a path's operations, and of its largest intermediate."""
        return tuple(map(math.log2, reference.path_cost(*self, path, sliced=sliced)))


def public():
    networks = {}
    for path in data_files("einsum/*.json"):
        stored = json.loads(path.read_text(encoding="utf-8"))
        sizes = stored["sizes"]
        sizes = dict(enumerate(sizes)) if isinstance(sizes, list) else sizes
        sizes = {int(index): size for index, size in sizes.items()}
        networks[name_of(path)] = Network(stored["inputs"], stored["output"], sizes)
    return networks


def on_edges(graph, sizes=(2,), seed=0):
    """A tensor at each vertex, and an index on each edge."""
    choose, terms = random.Random(seed), {node: [] for node in graph}
    for index, edge in enumerate(graph.edges):
        for node in edge:
            terms[node].append(index)
    lengths = {index: choose.choice(sizes) for index in range(len(graph.edges))}
    return Network(list(terms.values()), [], lengths)


def on_vertices(graph, size=2):
    """An index at each vertex, and a matrix on each edge: a spin model's partition function."""
    graph = nx.convert_node_labels_to_integers(graph)
    inputs = [[node] for node in graph] + [list(edge) for edge in graph.edges]
    return Network(inputs, [], dict.fromkeys(graph, size))


def lattice(*sides, size=2):
    """Its tensors are listed row by row."""
    return on_edges(nx.grid_graph(sides), (size,))


def circuit(rows, columns, depth, seed):
    """One amplitude of a random circuit: layers of two-qubit gates on a grid, in four patterns."""
    choose, qubits = random.Random(seed), list(product(range(rows), range(columns)))
    wire = {qubit: index for index, qubit in enumerate(qubits)}
    inputs, count = [[index] for index in wire.values()], len(wire)
    for layer in range(depth):
        down, parity = divmod(layer % 4, 2)
        for row, column in qubits:
            a, b = (row, column), (row + down, column + 1 - down)
            if b in wire and (row + column) % 2 == parity and choose.random() < 0.95:
                inputs.append([wire[a], wire[b], count, count + 1])
                wire[a], wire[b], count = count, count + 1, count + 2
    return Network(
        inputs + [[index] for index in wire.values()], [], dict.fromkeys(range(count), 2)
    )


def formula(variables, clauses, seed):
    """Counting the models of a random formula with three literals in each clause."""
    choose = random.Random(seed)
    inputs = [choose.sample(range(variables), 3) for _ in range(clauses)]
    return Network(inputs, [], {index: 2 for term in inputs for index in term})


def generated(seed):
    """One network of each family. Their sizes vary with the seed too."""
    choose = random.Random(seed)

    def about(size):
        return round(size * choose.uniform(0.85, 1.15))

    def diluted(graph, share):
        graph.remove_nodes_from([node for node in list(graph) if choose.random() > share])
        return graph

    kings = nx.strong_product(nx.path_graph(about(30)), nx.path_graph(about(30)))
    return {
        "3-regular": on_edges(nx.random_regular_graph(3, 2 * about(200), seed)),
        "4-regular, mixed sizes": on_edges(
            nx.random_regular_graph(4, about(120), seed), (2, 3, 4, 6), seed
        ),
        "circuit": circuit(about(6), about(7), about(22), seed),
        "diluted cubic": on_edges(diluted(nx.grid_graph((about(8), about(8), 8)), 0.85)),
        "geometric": on_edges(nx.random_geometric_graph(about(300), 0.085, seed=seed)),
        "independent sets": on_vertices(diluted(kings, 0.8)),
        "spin glass": on_vertices(nx.random_regular_graph(3, 2 * about(130), seed)),
        "formula": formula(about(100), about(150), seed),
    }
