"""The networkx drop-in and backend, against networkx itself."""

import inspect
import os
import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mixed_graphs, run_python

import chordwise.networkx as ours
from _chordwise_networkx import FUNCTIONS
from chordwise import reference
from chordwise import strategies as cws


def theirs(name):
    return getattr(nx, name, None) or getattr(nx.approximation, name)


@st.composite
def networkx_graphs(draw, graphs=None):
    graph = draw(
        mixed_graphs(max_nodes=16) | cws.graphs(max_nodes=40) if graphs is None else graphs
    )
    made = nx.Graph(name="kept")
    made.add_nodes_from(draw(cws.orders(graph)), colour="red")
    made.add_edges_from(graph.edges, weight=3)
    return made


@given(networkx_graphs())
def test_min_fill_is_identical(graph):
    width, tree = ours.treewidth_min_fill_in(graph)
    expected_width, expected = nx.approximation.treewidth_min_fill_in(graph)
    assert (width, list(tree), list(tree.edges)) == (
        expected_width,
        list(expected),
        list(expected.edges),
    )


@given(networkx_graphs())
def test_min_degree_is_a_valid_decomposition(graph):
    width, tree = ours.treewidth_min_degree(graph)
    assert nx.is_tree(tree)
    assert (
        width
        == max(map(len, tree)) - 1
        == reference.width(graph, reference.greedy_order(graph, "minwidth"))
    )
    reference.check_junction_tree(graph, list(tree), nx.convert_node_labels_to_integers(tree).edges)


@given(networkx_graphs())
def test_completion_is_identical(graph):
    before = graph.copy()
    completed, alpha = ours.complete_to_chordal_graph(graph)
    expected, expected_alpha = nx.complete_to_chordal_graph(graph)
    assert nx.utils.graphs_equal(completed, expected)
    assert list(alpha.items()) == list(expected_alpha.items())
    assert nx.utils.graphs_equal(graph, before)


@given(networkx_graphs() | cws.dags().map(lambda dag: nx.DiGraph(dag.edges)))
def test_the_junction_tree_has_networkx_nodes_and_is_a_forest(graph):
    tree = ours.junction_tree(graph)
    assert dict(tree.nodes(data="type")) == dict(nx.junction_tree(graph).nodes(data="type"))
    assert all(tree.nodes[u]["type"] != tree.nodes[v]["type"] for u, v in tree.edges)
    assert nx.number_connected_components(tree) == nx.number_connected_components(
        graph.to_undirected()
    )
    reference.check_junction_tree(graph, list(tree), nx.convert_node_labels_to_integers(tree).edges)


@given(networkx_graphs(mixed_graphs(min_nodes=1)))
def test_the_chordal_functions(graph):
    assert ours.is_chordal(graph) is nx.is_chordal(graph)
    if nx.is_chordal(graph):
        assert sorted(map(sorted, ours.chordal_graph_cliques(graph))) == sorted(
            map(sorted, nx.find_cliques(graph))
        )
        assert ours.chordal_graph_treewidth(graph) == nx.chordal_graph_treewidth(graph)
    else:
        for name in ("chordal_graph_cliques", "chordal_graph_treewidth"):
            assert outcome(getattr(ours, name), graph) is nx.NetworkXError


def outcome(function, graph):
    """A comparable result, or the type of the exception."""
    try:
        result = function(graph)
        return set(result) if inspect.isgenerator(result) else result
    except nx.NetworkXException as error:
        return type(error)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_other_graph_types_are_refused_where_networkx_refuses_them(name, kind):
    graph = nx.path_graph(4, kind)
    refusals = [
        outcome(function, graph) is nx.NetworkXNotImplemented
        for function in (getattr(ours, name), theirs(name))
    ]
    assert refusals[0] == refusals[1]
    assert list(inspect.signature(getattr(ours, name)).parameters) == ["G"]


@given(networkx_graphs(mixed_graphs(min_nodes=4)), st.data())
def test_self_loops_change_nothing(graph, data):
    looped = graph.copy()
    looped.add_edges_from((node, node) for node in data.draw(st.sets(st.sampled_from(list(graph)))))
    for function in (ours.is_chordal, ours.chordal_graph_cliques, ours.chordal_graph_treewidth):
        assert outcome(function, looped) == outcome(function, graph)
    assert nx.utils.graphs_equal(ours.junction_tree(looped), ours.junction_tree(graph))
    assert ours.complete_to_chordal_graph(looped)[1] == ours.complete_to_chordal_graph(graph)[1]


def test_the_deliberate_differences():
    assert ours.chordal_graph_treewidth(nx.Graph()) == -1
    tree = ours.junction_tree(nx.Graph([(0, "a"), ("a", 1.5)]))
    assert set(map(frozenset, tree)) == set(map(frozenset, [(0, "a"), ("a",), ("a", 1.5)]))


def test_the_backend_variables_are_all_that_a_program_needs():
    script = f"""
import sys, warnings
warnings.simplefilter("error")
import networkx as nx
assert "chordwise" not in sys.modules
import chordwise.networkx as ours
graph, used = nx.path_graph(5), set()
graph.nodes[0]["colour"] = "red"
sys.setprofile(lambda frame, *_: frame.f_globals is vars(ours) and used.add(frame.f_code.co_name))
for name in {FUNCTIONS * 2}:
    result = (getattr(nx, name, None) or getattr(nx.approximation, name))(graph)
    name == "chordal_graph_cliques" and list(result)
assert used >= set({FUNCTIONS}), used
assert nx.complete_to_chordal_graph(graph)[0].nodes[0] == dict(colour="red")
graph.add_edge(0, 4)
print(nx.is_chordal(graph), nx.shortest_path(graph, 0, 4))
"""
    variables = dict.fromkeys(
        ["NETWORKX_BACKEND_PRIORITY", "NETWORKX_BACKEND_PRIORITY_GENERATORS"], "chordwise"
    )
    assert run_python(script, env=os.environ | variables) == "False [0, 4]\n"
    assert sorted(FUNCTIONS) == sorted(ours.__all__)


def test_networkx_own_tests_pass_on_the_backend(tmp_path):
    modules = [
        "tests.test_chordal",
        "tree.tests.test_decomposition",
        "approximation.tests.test_treewidth",
    ]
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "--pyargs",
            *(f"networkx.algorithms.{name}" for name in modules),
        ],
        env=os.environ | {"NETWORKX_TEST_BACKEND": "chordwise", "NETWORKX_FALLBACK_TO_NX": "True"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert "xfailed" not in done.stdout
