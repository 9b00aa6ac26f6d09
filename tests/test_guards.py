"""Ceilings on cost and floors on bounds, which fail if one technique of the search is lost.

Calls without a time limit are deterministic. Costs are geometric means over a family, in bits.
Each comment gives the value with the technique, and then without it.
"""

from collections import Counter
from math import log2
from statistics import fmean

from families import chain, instances, lattice, mesh, moral, sparse

import chordwise as cw

MIXED = (2, 3, 5, 10)


def table_bits(graphs, **options):
    return fmean(log2(cw.triangulate(graph, **options).total_table_size) for graph in graphs)


def proved(graphs, **options):
    return sum(cw.triangulate(graph, **options).optimal for graph in graphs)


def test_annealing():
    graphs = instances(moral, 300, 3, 40, count=12, states=MIXED)
    assert table_bits(graphs) < 45.5  # 44.6; 46.4


def test_reheating_windows_and_recombination_each_gain():
    """Other techniques make up for most of any one of these, so its own record is the guard."""
    gains = Counter()
    for graph in instances(moral, 1000, 3, 25, count=3, states=(2, 2, 2, 20)):
        gains.update({each.technique: each.gain for each in cw.triangulate(graph).statistics})
    for technique in ["reheat in windows", "greedy in windows", "recombination"]:
        assert gains[technique] > 0.01


def test_greedy_starts_that_weigh_state_counts_and_more_work_for_huge_tables():
    graphs = instances(sparse, 300, 600, count=12, states=(2, 2, 3, 100))
    assert table_bits(graphs) < 76.5  # 75.7; 76.7, 79.8 and 77.6


def test_sweep_starts_tried_early_on_the_whole_graph():
    graphs = instances(lattice, (9, 9, 9), 0.8, count=4)
    assert table_bits(graphs) < 63.3  # 62.6; 68.2, or 63.6 if not early


def test_a_search_goes_on_while_it_gains():
    assert table_bits(instances(mesh, 1000, count=8)) < 39.5  # 38.8; 40.1


def test_nested_dissection():
    graphs = instances(mesh, 12_000, count=3)
    assert (
        fmean(cw.triangulate(g, objective="width", restarts=2).width for g in graphs) < 133
    )  # 126; 138


def test_splitting_at_clique_separators():
    graphs = instances(chain, 20, 1, sparse, 12, 26, count=8, states=MIXED)
    assert fmean(log2(cw.triangulate(graph).lower_bound) for graph in graphs) > 12  # 16.7; 5.1


def test_proofs_come_first_on_small_graphs():
    graphs = instances(sparse, 16, 35, count=20, states=MIXED)
    assert proved(graphs) > 15  # 20; 0, or 3 if not first


def test_the_minor_bound():
    graphs = instances(sparse, 200, 800, count=8)
    results = (cw.triangulate(graph, "minfill", objective="width") for graph in graphs)
    assert fmean(result.lower_bound for result in results) > 15  # 19.4; 0, or 5.0 by degrees alone


def test_the_bound_of_each_part_ends_a_search_too_large_for_a_proof():
    """Without it, the call takes its whole time limit."""
    graphs = instances(lattice, (3, 400), count=2)
    assert proved(graphs, objective="width", time_limit=3600) == 2


def test_an_order_with_no_fill_is_its_own_proof():
    graphs = instances(moral, 30, 1, 5, count=10, states=MIXED)
    assert proved(graphs, method="minfill") == 10  # Trees. 10; 0


def test_one_state_variables_weigh_a_little():
    graphs = instances(moral, 400, 3, 30, count=4, states=(1, 1, 1, 3, 5))
    assert fmean(cw.triangulate(graph).width for graph in graphs) < 34  # 27.8; 41.0


def test_all_orders_are_tried_on_tiny_graphs_with_one_state_variables():
    for graph in instances(sparse, 7, 12, count=40, states=(1, 1, 3, 5)):
        assert cw.triangulate(graph).lower_bound == cw.triangulate(graph, "exact").total_table_size
