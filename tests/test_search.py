"""The default method, and lower bounds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import grid, mixed_graphs, stage_lists

import chordwise as cw
from chordwise import reference

objectives = pytest.mark.parametrize("objective", ["table_size", "width"])


def value(result):
    return result.width if result.objective == "width" else result.total_table_size


@objectives
@given(graph=mixed_graphs(max_nodes=30), seed=st.none() | st.integers())
def test_auto_is_valid_and_never_worse_than_min_fill(objective, graph, seed):
    result = cw.triangulate(graph, objective=objective, seed=seed)
    reference.check_triangulation(graph, result)
    assert value(result) <= value(cw.triangulate(graph, "minfill", objective=objective))


@objectives
@given(graph=mixed_graphs(max_nodes=6), method=st.sampled_from(["auto", "mcs"]), data=st.data())
def test_bounds_are_valid(objective, graph, method, data):
    stages = data.draw(st.just([]) | stage_lists(graph))
    result = cw.triangulate(graph, method, objective=objective, stages=stages)
    best = reference.best_value(graph, objective, stages=stages)
    assert result.lower_bound <= best <= value(result)
    assert value(result) == best or not result.optimal


def test_progress_sees_each_improvement_and_ends_with_the_result():
    seen = []
    result = cw.triangulate(grid(12), progress=seen.append)
    sizes = [step.total_table_size for step in seen]
    assert len(sizes) > 1
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] == result.total_table_size


def test_an_error_in_progress_stops_the_search():
    with pytest.raises(ZeroDivisionError):
        cw.triangulate(grid(30), time_limit=3600, progress=lambda _: 1 / 0)


@pytest.mark.parametrize("method", ["auto", "minfill", "mcs"])
def test_a_time_limit_of_zero_still_gives_an_order(method):
    result = cw.triangulate(grid(30), method, restarts=10**9, time_limit=0)
    reference.check_order(grid(30), result.order)
