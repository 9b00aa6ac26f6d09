"""The default method, the exact method, and lower bounds."""

import csv
import math
import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import complete, grid, mixed_graphs, node_sets, stage_lists

import chordwise as cw
from chordwise import reference
from chordwise import strategies as cws

objectives = pytest.mark.parametrize("objective", ["table_size", "width"])


def value(result):
    return result.width if result.objective == "width" else result.total_table_size


@objectives
@given(graph=mixed_graphs(max_nodes=30), seed=st.none() | st.integers())
def test_auto_is_valid_and_never_worse_than_min_fill(objective, graph, seed):
    result = cw.triangulate(graph, objective=objective, seed=seed)
    reference.check_triangulation(graph, result)
    assert value(result) <= value(cw.triangulate(graph, "minfill", objective=objective))


@st.composite
def problems(draw, min_nodes=0, max_nodes=6, min_states=1):
    """A graph with constraints. Half have no one-state variable, so that the reductions apply."""
    least = draw(st.integers(min_states, 2))
    graph = draw(
        cws.graphs(
            min_nodes=min_nodes, max_nodes=max_nodes, states=cws.state_counts(min_states=least)
        )
    )
    return graph, draw(st.just([]) | stage_lists(graph)), draw(st.just([]) | node_sets(graph))


def joined(graph, together):
    return cw.Graph.from_scopes([*graph.edges, *together], graph.nodes, graph.states)


@objectives
@settings(max_examples=150)
@given(problem=problems() | problems(min_nodes=6))
def test_exact_and_every_bound_against_all_orders(objective, problem):
    graph, stages, together = problem
    best = reference.best_value(joined(graph, together), objective, stages=stages)
    for method in ("mcs", "auto", "exact"):
        result = cw.triangulate(
            graph, method, objective=objective, stages=stages, together=together
        )
        reference.check_order(graph, result.order, stages)
        assert result.lower_bound <= best <= value(result)
        assert value(result) == best or not result.optimal
    assert result.optimal
    assert pickle.loads(pickle.dumps(result)).optimal


@settings(max_examples=200)
@given(problems(min_nodes=7, max_nodes=13, min_states=2))
def test_reductions_keep_the_optimum(problem):
    """A lone one-state variable costs one cell, and makes the exact method try all orders."""
    graph, stages, together = problem
    padded = cw.Graph(graph.edges, [*graph.nodes, "lone"], {**graph.states, "lone": 1})
    reduced, plain = (
        cw.triangulate(each, "exact", stages=stages, together=together) for each in (graph, padded)
    )
    assert (reduced.optimal, plain.optimal) == (True, True)
    assert reduced.total_table_size + 1 == plain.total_table_size


@objectives
@given(problem=problems(max_nodes=14), restarts=st.integers(1, 3))
def test_fill_stays_only_if_it_pays_or_the_stages_need_it(objective, problem, restarts):
    graph, stages, together = problem
    result = cw.triangulate(
        graph, objective=objective, stages=stages, together=together, restarts=restarts
    )
    graph = joined(graph, together)
    fill = reference.fill_edges(graph, result.order)
    for edge in reference.removable_fill_edges(graph, result.order):
        thinner = joined(graph, fill - {edge})
        other = cw.triangulate(thinner, "minfill", stages=stages, objective=objective)
        assert other.fill_count or value(other) > value(result)


@objectives
@settings(max_examples=25)
@given(problem=problems(min_nodes=60, max_nodes=300), seed=st.none() | st.integers())
def test_larger_searches_are_valid_on_any_thread_count(objective, problem, seed):
    graph, stages, together = problem
    options = {"objective": objective, "stages": stages, "together": together, "seed": seed}
    result = cw.triangulate(graph, threads=1, **options)
    assert result == cw.triangulate(graph, threads=3, **options)
    reference.check_order(graph, result.order, stages)
    assert result.total_table_size == reference.total_table_size(
        joined(graph, together), result.order
    )
    assert (
        result.lower_bound
        <= value(result)
        <= value(cw.triangulate(graph, "minfill", **options | {"seed": None}))
    )


def test_only_exact_takes_fill_to_merge_tables():
    graph = cw.Graph([(0, 1), (0, 2), (0, 3), (0, 4), (2, 4), (3, 4)], 5, [1, 1, 2, 2, 1])
    default, best = cw.triangulate(graph), cw.triangulate(graph, "exact")
    assert (default.total_table_size, default.fill_count, default.optimal) == (5, 0, False)
    assert (best.total_table_size, best.fill_count, best.optimal) == (4, 2, True)
    assert not cw.triangulate(graph, time_limit=3600).optimal


def test_a_star_of_one_state_variables_stays_narrow():
    star = cw.Graph([(0, leaf) for leaf in range(1, 57)], 57, [2] + [1] * 56)
    result = cw.triangulate(star, time_limit=3600)
    assert (result.width, result.total_table_size, result.optimal) == (1, 112, False)


def test_linkage_models_stay_narrow(public_data):
    paths = [path for path in public_data.glob("uai/linkage*") if path.suffix in (".uai", ".gz")]
    assert [cw.triangulate(cw.read(path)).width <= 40 for path in paths] == [True] * 5


def test_the_default_call_proves_a_small_network(greenhouse):
    assert cw.triangulate(cw.read(greenhouse)).optimal


def test_the_search_finds_a_grids_treewidth_where_min_fill_does_not():
    assert (
        cw.triangulate(grid(15), objective="width").width
        == 15
        < cw.triangulate(grid(15), "minfill").width
    )


def test_a_proof_ends_the_search_before_its_time_limit():
    assert cw.triangulate(grid(5), time_limit=3600).optimal
    assert cw.triangulate(grid(4), "exact", states=10**15).optimal
    assert cw.triangulate(complete(range(2000))[1:], objective="width", time_limit=3600).optimal


def test_exact_returns_its_best_when_it_cannot_finish():
    assert not cw.triangulate(grid(20), "exact", time_limit=0.2).optimal
    too_large = cw.triangulate(grid(40), "exact")
    assert (
        too_large.lower_bound
        < too_large.total_table_size
        < cw.triangulate(grid(40), "minfill").total_table_size
    )


def test_published_optima_are_found_and_proved(public_data):
    with (public_data / "known.tsv").open(encoding="utf-8") as stream:
        rows = [
            row
            for row in csv.reader(stream, delimiter="\t")
            if row[1:4:2] == ["total_table_size", "optimal"]
        ]
    assert len(rows) == 15
    for name, _, size, *_ in rows:
        result = cw.triangulate(cw.read(public_data / name), "exact")
        assert (result.total_table_size, result.optimal) == (int(size), True)


def test_progress_sees_each_improvement_and_ends_with_the_result():
    seen = []
    result = cw.triangulate(grid(12), progress=seen.append)
    sizes = [step.total_table_size for step in seen]
    assert len(sizes) > 1
    assert all(earlier > later for earlier, later in pairwise(sizes))
    assert sizes[-1] == result.total_table_size


def test_statistics_account_for_the_whole_gain():
    seen = []
    result = cw.triangulate(grid(14), progress=seen.append)
    records = {record.technique: record for record in result.statistics}
    assert {"first order", "sweep", "dissection", "recombination"} <= records.keys()
    assert all(record.runs > 0 and record.work > 0 for record in records.values())
    gained = math.log2(seen[0].total_table_size / result.total_table_size)
    assert sum(record.gain for record in records.values()) == pytest.approx(gained)
    assert pickle.loads(pickle.dumps(result)).statistics == result.statistics
    assert cw.triangulate(grid(14), "minfill").statistics == ()


def test_an_error_in_progress_stops_the_search():
    with pytest.raises(ZeroDivisionError):
        cw.triangulate(grid(30), time_limit=3600, progress=lambda _: 1 / 0)


@pytest.mark.parametrize("method", ["auto", "exact", "minfill", "mcs"])
def test_a_time_limit_of_zero_still_gives_an_order(method):
    result = cw.triangulate(grid(30), method, restarts=10**9, time_limit=0)
    reference.check_order(grid(30), result.order)
