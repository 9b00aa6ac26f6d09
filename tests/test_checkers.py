"""The checkers catch each kind of fault, and the strategies keep their promises and shrink."""

from types import SimpleNamespace

import networkx as nx
import pytest
from hypothesis import find, given
from hypothesis.errors import InvalidArgument
from support import cycle

from chordwise import reference
from chordwise import strategies as cws

PATH = [(0, 1), (1, 2), (2, 3)]
BAGS = [{0, 1}, {1, 2}, {2, 3}]


def claim(**fields):
    return SimpleNamespace(order=[0, 1, 2, 3], **fields)


@pytest.mark.parametrize(
    ("checker", "arguments", "message"),
    [
        ("order", (PATH, [0, 1, 2]), "permutation: node 3 is in the order 0 times"),
        ("order", (PATH, [0, 1, 2, 3], [[1]]), "stages: node 1 goes before 2"),
        (
            "greedy_order",
            (PATH, [0, 2, 1, 3], "minfill"),
            "minfill minimum: step 1 takes 2 at 1, but 1 has 0",
        ),
        ("mcs_order", (PATH, [1, 2, 0, 3]), "maximum cardinality: 0 is numbered at weight 0"),
        ("junction_tree", (PATH, BAGS[:2], []), "node cover: no clique holds node 3"),
        ("junction_tree", (cycle(4), BAGS, []), "edge cover: no clique holds both 0 and 3"),
        (
            "junction_tree",
            (PATH, BAGS, [(0, 1), (1, 2), (2, 0)]),
            r"tree: the edge \(2, 0\) closes a cycle",
        ),
        (
            "junction_tree",
            (PATH, BAGS, [(0, 2), (1, 2)]),
            r"running intersection: the cliques \[0, 1\] hold node 1",
        ),
        ("triangulation", (cycle(4), claim(fill_edges=[])), "fill_edges: {1, 3} is missing"),
        ("triangulation", (PATH, claim(cliques=[*BAGS, {3}])), r"cliques: \{3\} is extra"),
        (
            "triangulation",
            (PATH, claim(total_table_size=14)),
            "total_table_size: the order gives 12, not 14",
        ),
        (
            "rearrangement",
            ([[1, 2], [3, 4]], [[1, 3], [2, 4]], None),
            r"completeness: the axes \(1, 0\)",
        ),
        (
            "rearrangement",
            ([[1, 2], [3, 4]], [[1, 3], [2, 4]], (0, 1)),
            r"equality: row \(0, 1\) has 3, not 2",
        ),
    ],
)
def test_checkers_say_what_failed_and_where(checker, arguments, message):
    with pytest.raises(AssertionError, match=message) as caught:
        getattr(reference, f"check_{checker}")(*arguments)
    assert message.startswith(caught.value.property)


@given(cws.chordal_graphs(max_nodes=20), cws.bipartite_graphs(), cws.dags())
def test_strategies_keep_their_promises(chordal, bipartite, dag):
    assert reference.is_chordal(chordal)
    assert nx.is_bipartite(nx.Graph(bipartite.edges))
    assert nx.is_directed_acyclic_graph(nx.DiGraph(dag.edges))


def test_examples_shrink_to_the_smallest():
    square = find(
        cws.graphs(states=cws.state_counts()), lambda graph: not reference.is_chordal(graph)
    )
    assert (len(square.nodes), len(square.edges), set(square.states.values())) == (4, 4, {2})
    assert (
        len(find(cws.dags(), lambda dag: any(len(dag.parents(v)) > 1 for v in dag.nodes)).nodes)
        == 3
    )
    assert find(cws.tables(), lambda table: table.ndim > 1 and table.max() > 1).sum() == 5
    assert len(find(cws.factor_graphs(), lambda model: len(model.graph.edges) > 0).variables) == 2


@pytest.mark.parametrize(
    "make",
    [
        lambda: cws.graphs(min_nodes=3, max_nodes=2),
        lambda: cws.state_counts(min_states=0),
        lambda: cws.tables(max_arguments=-1),
    ],
)
def test_impossible_arguments_are_rejected(make):
    with pytest.raises(InvalidArgument):
        make()
