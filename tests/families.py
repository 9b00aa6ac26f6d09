"""Generated graphs. Each family maps a seeded `random.Random` and its sizes to a list of edges."""

from itertools import combinations, pairwise, product
from random import Random

from scipy.spatial import Delaunay

import chordwise as cw


def instances(family, *sizes, count, states=(2,)):
    """`count` graphs of a family, each vertex with a state count drawn from `states`."""
    for seed in range(count):
        random = Random(seed)
        edges = family(random, *sizes)
        nodes = sorted({node for edge in edges for node in edge})
        random.shuffle(nodes)
        yield cw.Graph(edges, nodes, [random.choice(states) for _ in nodes])


def tensor_networks(family, *shape, count, sizes=(2,)):
    """Inputs, output and sizes, with a tensor at each vertex and an index on each edge."""
    for graph in instances(family, *shape, count=count):
        random, terms = Random(0), {node: [] for node in graph.nodes}
        for edge in graph.edges:
            for node in edge:
                terms[node].append(edge)
        yield list(terms.values()), [], {edge: random.choice(sizes) for edge in graph.edges}


def sparse(random, nodes, edges):
    return [tuple(random.sample(range(nodes), 2)) for _ in range(edges)]


def regular(random, nodes, degree):
    """Random, with all degrees equal but for the few loops and repeats that a graph drops."""
    ends = random.sample(list(range(nodes)) * degree, nodes * degree)
    return list(zip(ends[::2], ends[1::2], strict=True))


def torus(random, side):
    return [
        ((row, column), neighbour)
        for row, column in product(range(side), repeat=2)
        for neighbour in [((row + 1) % side, column), (row, (column + 1) % side)]
    ]


def subdivided(random, links, family, *sizes):
    """A graph of another family, with each edge drawn out into a path."""
    paths = (
        [(u,), *((u, v, link) for link in range(links)), (v,)] for u, v in family(random, *sizes)
    )
    return [edge for path in paths for edge in pairwise(path)]


def lattice(random, shape, kept=1.0):
    """A grid of any dimension, with a share of its edges."""
    return [
        (cell, (*cell[:axis], cell[axis] + 1, *cell[axis + 1 :]))
        for cell in product(*map(range, shape))
        for axis, side in enumerate(shape)
        if cell[axis] + 1 < side and random.random() < kept
    ]


def mesh(random, nodes):
    """The Delaunay triangulation of points in a square."""
    triangles = Delaunay([(random.random(), random.random()) for _ in range(nodes)]).simplices
    return [edge for triangle in triangles.tolist() for edge in combinations(triangle, 2)]


def moral(random, nodes, parents, reach):
    """The moral graph of a network in which parents lie at most `reach` before their child."""
    edges = []
    for child in range(parents, nodes):
        earlier = range(max(child - reach, 0), child)
        edges += combinations([child, *random.sample(earlier, random.randint(1, parents))], 2)
    return edges


def chain(random, links, joints, family, *sizes):
    """Graphs of another family in a row, each tied to the one before by `joints` edges."""
    edges, before = [], []
    for link in range(links):
        own = [((link, u), (link, v)) for u, v in family(random, *sizes)]
        ends = [u for u, _ in random.sample(own, joints)]
        edges += [*own, *zip(before, ends, strict=False)]
        before = [u for u, _ in random.sample(own, joints)]
    return edges
