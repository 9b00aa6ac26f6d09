"""Graphs and strategies that several test files use."""

import subprocess
import sys
from contextlib import contextmanager
from itertools import combinations

import numpy as np
import pytest
from hypothesis import strategies as st

import chordwise as cw
from chordwise import strategies as cws

CRITERIA = ["minfill", "minwidth", "h1", "weighted_minfill", "minweight"]
HEURISTICS = [*CRITERIA, "mcs", "mcs_m"]
METHODS = [*HEURISTICS, "auto"]


def mixed_graphs(min_nodes=0, max_nodes=12):
    sizes = {"min_nodes": min_nodes, "max_nodes": max_nodes, "states": cws.state_counts()}
    return cws.graphs(**sizes) | cws.bipartite_graphs(**sizes) | cws.chordal_graphs(**sizes)


@st.composite
def stage_lists(draw, graph):
    stage = {node: draw(st.integers(0, 3)) for node in graph.nodes}
    return [[node for node in graph.nodes if stage[node] == number] for number in (1, 2, 3)]


def node_sets(graph):
    if not graph.nodes:
        return st.just([])
    return st.lists(st.sets(st.sampled_from(graph.nodes), max_size=4), max_size=3)


def cycle(length):
    return [(node, (node + 1) % length) for node in range(length)]


def complete(nodes):
    return list(combinations(nodes, 2))


def grid(side):
    cells = range(side * side)
    return [(c, c + 1) for c in cells if (c + 1) % side] + [(c, c + side) for c in cells[:-side]]


@contextmanager
def refused(kind, match):
    """The error is ours, and also the built-in `kind`."""
    with pytest.raises(kind, match=match) as caught:
        yield
    assert isinstance(caught.value, cw.ChordwiseError)


def run_python(script, *arguments, **options):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def edge_table(edges, arity, dense=False):
    """2 on the rows that are an edge, else 1; if `dense`, 1 plus the edges with both ends on."""
    on = np.indices((2,) * arity, np.int8)
    inside = sum((on[u] & on[v] for u, v in edges), np.zeros((2,) * arity))
    return 1 + (inside if dense else inside * (on.sum(axis=0) == 2))
