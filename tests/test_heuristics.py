"""Each heuristic against the oracle."""

import random

import pytest
from families import instances, lattice, sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    CRITERIA,
    HEURISTICS,
    METHODS,
    grid,
    mixed_graphs,
    node_sets,
    refused,
    stage_lists,
)

import chordwise as cw
from chordwise import reference
from chordwise import strategies as cws

seeds = st.integers(-(2**70), 2**70)


def oracle_order(graph, method, stages=()):
    if method in CRITERIA:
        return reference.greedy_order(graph, method, stages=stages)
    return reference.mcs_order(graph, minimal=method == "mcs_m", stages=stages)


@pytest.mark.parametrize("method", HEURISTICS)
@given(graph=mixed_graphs(max_nodes=16))
def test_the_unseeded_order_is_the_oracles(method, graph):
    assert list(cw.triangulate(graph, method).order) == oracle_order(graph, method)


@pytest.mark.parametrize("method", HEURISTICS)
@pytest.mark.parametrize("boundary", [64, 128])
@settings(max_examples=4)
@given(data=st.data())
def test_orders_hold_across_word_boundaries(method, boundary, data):
    for size in (boundary, boundary + 1):
        graph = data.draw(cws.graphs(min_nodes=size, max_nodes=size, states=cws.state_counts()))
        result = cw.triangulate(graph, method)
        assert list(result.order) == oracle_order(graph, method)
        reference.check_triangulation(graph, result)


@st.composite
def thin_graphs(draw, size):
    """Graphs that the oracle can afford at sizes where the core starts from adjacency lists."""
    rng = draw(st.randoms(use_true_random=True))
    label = rng.sample(range(size), size)
    edges = [
        (label[v], label[max(0, v - rng.randint(1, 6))])
        for v in range(size)
        for _ in range(rng.randint(1, 2))
    ]
    edges += [(rng.choice(label[:4]), rng.choice(label)) for _ in range(draw(st.integers(0, 60)))]
    return cw.Graph(edges, size, [rng.randint(1, 5) for _ in label])


@pytest.mark.parametrize("method", CRITERIA)
@pytest.mark.parametrize("size", [257, 513, 900])
@settings(max_examples=2)
@given(data=st.data())
def test_orders_hold_from_sparse_to_dense(method, size, data):
    graph = data.draw(thin_graphs(size))
    assert list(cw.triangulate(graph, method).order) == oracle_order(graph, method)


@pytest.mark.parametrize("method", HEURISTICS)
@given(graph=mixed_graphs(), seed=seeds, restarts=st.integers(1, 4))
def test_random_ties_still_take_minima(method, graph, seed, restarts):
    order = cw.triangulate(graph, method, seed=seed, restarts=restarts).order
    if method in CRITERIA:
        reference.check_greedy_order(graph, order, method)
    else:
        reference.check_mcs_order(graph, order, minimal=method == "mcs_m")


@pytest.mark.parametrize("method", ["minweight", "weighted_minfill"])
@given(graph=cws.graphs(states=st.sampled_from([2**40 - 1, 2**40, 2**40 + 1, 2**20, 1])))
def test_huge_state_counts_are_compared_exactly(method, graph):
    assert list(cw.triangulate(graph, method).order) == oracle_order(graph, method)


@pytest.mark.parametrize("method", HEURISTICS)
def test_seeds_break_ties_differently(method):
    assert len({cw.triangulate(grid(5), method, seed=seed).order for seed in range(8)}) == 8


@pytest.mark.parametrize("method", HEURISTICS)
@given(graph=mixed_graphs(), data=st.data())
def test_constraints_give_the_oracles_order(method, graph, data):
    stages, together = data.draw(stage_lists(graph)), data.draw(node_sets(graph))
    result = cw.triangulate(graph, method, stages=stages, together=together)
    joined = cw.Graph.from_adjacency(reference.adjacency(graph, together), states=graph.states)
    assert list(result.order) == oracle_order(joined, method, stages)
    reference.check_triangulation(graph, result, together=together)


@pytest.mark.parametrize("method", METHODS)
@given(graph=mixed_graphs(), data=st.data())
def test_restarts_honour_constraints(method, graph, data):
    stages, together = data.draw(stage_lists(graph)), data.draw(node_sets(graph))
    result = cw.triangulate(graph, method, stages=stages, together=together, restarts=3)
    reference.check_order(graph, result.order, stages)
    assert all(any(nodes <= clique for clique in result.cliques) for nodes in together)


@given(graph=mixed_graphs(), seed=st.none() | seeds)
def test_mcs_m_is_minimal(graph, seed):
    order = cw.triangulate(graph, "mcs_m", seed=seed).order
    assert reference.removable_fill_edges(graph, order) == []


@given(graph=mixed_graphs(max_nodes=16))
def test_is_chordal(graph):
    assert cw.is_chordal(graph) is reference.is_chordal(graph)


@pytest.mark.parametrize("method", HEURISTICS)
@pytest.mark.parametrize(
    ("objective", "field"), [("table_size", "total_table_size"), ("width", "width")]
)
@settings(max_examples=15)
@given(graph=mixed_graphs(20, 40), seed=seeds)
def test_more_restarts_are_never_worse(method, objective, field, graph, seed):
    results = [
        cw.triangulate(graph, method, objective=objective, seed=seed, restarts=k)
        for k in (1, 2, 5, 12)
    ]
    values = [getattr(result, field) for result in results]
    assert values == sorted(values, reverse=True)


def test_restarts_keep_the_best_run():
    single = [cw.triangulate(grid(9), "minfill", seed=seed).total_table_size for seed in range(21)]
    assert cw.triangulate(grid(9), "minfill", restarts=300).total_table_size <= sorted(single)[1]


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=3)
@given(graph=cws.graphs(min_nodes=100, max_nodes=140, states=cws.state_counts()), seed=seeds)
def test_threads_change_nothing(method, graph, seed):
    orders = {
        cw.triangulate(graph, method, seed=seed, restarts=60, threads=n).order for n in (1, 2, 5)
    }
    assert len(orders) == 1


@given(graph=mixed_graphs(), data=st.data())
def test_a_callable_runs_in_the_same_template(graph, data):
    stages, together = data.draw(stage_lists(graph)), data.draw(node_sets(graph))
    options = {"stages": stages, "together": together, "seed": data.draw(st.none() | seeds)}
    mine = cw.triangulate(graph, lambda neighbours, v: len(neighbours[v]), **options)
    assert mine == cw.triangulate(graph, "minwidth", **options)


def test_a_callable_is_asked_to_the_end_and_may_be_negative_or_infinite():
    scores = {"a": float("inf"), "b": 0.0, "c": -0.0, "d": -2.5, "e": -float("inf")}
    graph = cw.Graph.from_scopes([list(scores)])
    assert cw.triangulate(graph, lambda _, v: scores[v]).order == tuple("edbca")


def test_a_callables_faults_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        cw.triangulate(grid(2), lambda *_: 1 / 0)
    with refused(ValueError, "NaN for node 0"):
        cw.triangulate(grid(2), lambda *_: float("nan"))
    with refused(TypeError, "'1' for node 0"):
        cw.triangulate(grid(2), lambda *_: "1")


def test_hubs_and_long_lists_give_valid_results():
    rng = random.Random(0)
    edges = grid(40) + [(-hub, rng.randrange(1600)) for hub in (1, 2, 3) for _ in range(400)]
    graph = cw.Graph(edges)
    for method in CRITERIA:
        result = cw.triangulate(graph, method)
        assert result.total_table_size == reference.total_table_size(graph, result.order)


@pytest.mark.parametrize("family", [(sparse, 40, 48), (lattice, (7, 7), 0.7)])
def test_mcs_m_follows_its_definition_as_graphs_fall_apart(family):
    for graph in instances(*family, count=15):
        reference.check_mcs_order(graph, cw.triangulate(graph, "mcs_m").order, minimal=True)
