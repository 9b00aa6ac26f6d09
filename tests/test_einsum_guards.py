"""Ceilings on a contraction's cost, which fail if one technique of the search for paths is lost.

Calls without a time limit are deterministic. Costs are geometric means over a family, in bits.
Each comment gives the value with the technique, and then without it.
"""

from statistics import fmean

from families import instances, lattice, regular, sparse, subdivided, tensor_networks, torus

from chordwise.einsum import Optimizer


def trees(networks, **options):
    return [Optimizer(**options).search(*network) for network in networks]


def operation_bits(networks, **options):
    return fmean(tree.total_flops(log=2) for tree in trees(networks, **options))


def test_absorbing_tensors_first():
    networks = tensor_networks(subdivided, 30, regular, 400, 3, count=2)
    assert operation_bits(networks) < 59  # 56.7; 61.1


def test_annealing_what_was_absorbed():
    networks = tensor_networks(subdivided, 3, regular, 20, 3, count=4, sizes=(2, 3, 30, 100))
    assert operation_bits(networks) < 20.37  # 20.28; 20.45


def test_starts_from_an_order():
    spin_models = [(g.edges, [], g.states) for g in instances(lattice, (36, 36), count=2)]
    assert operation_bits(spin_models) < 43.4  # 43.3; 43.5


def test_sweeps_that_go_straight():
    assert operation_bits(tensor_networks(torus, 30, count=2)) < 75  # 73.3; 82.7, or 80.0 if bent


def test_melting_and_reheating():
    networks = tensor_networks(regular, 900, 3, count=3)
    assert operation_bits(networks) < 116.2  # 115.8; 119.5 and 116.5


def test_slices_are_chosen_and_swapped_while_large_tensors_are_penalised():
    networks = tensor_networks(lattice, (6, 6, 8), count=3)
    assert operation_bits(networks, max_size=2**22) < 72  # 70.7; 75.8 with no swaps


def test_width_breaks_near_ties():
    networks = tensor_networks(sparse, 40, 70, count=40, sizes=(2, 3, 5))
    assert fmean(tree.max_size(log=2) for tree in trees(networks)) < 18.27  # 18.22; 18.33


def test_axes_of_length_one_do_not_gather():
    for tree in trees(tensor_networks(lattice, (20, 20), count=2, sizes=(1, 1, 1, 2))):
        assert max(len(tree.get_involved(node)) for node in tree.children) <= 52  # 128 or more
        assert tree.total_flops(log=2) < 11  # 9.9; 13.6 if they weigh nothing
