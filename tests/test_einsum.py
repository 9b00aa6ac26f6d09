"""Contraction paths, against numpy's own contraction."""

import math
import random

import cotengra
import numpy as np
import opt_einsum
import pytest
from families import lattice, sparse, tensor_networks
from hypothesis import given, settings
from hypothesis import strategies as st
from opt_einsum.testing import rand_equation
from support import refused

import chordwise as cw
from chordwise import reference
from chordwise.einsum import Optimizer, einsum_path


@st.composite
def einsums(draw, min_operands=1, max_operands=8, longest=3):
    """With hyperedges, traces, scalars, outputs, and axes of length one."""
    sizes = dict(
        zip("abcdefg", draw(st.lists(st.integers(1, longest), min_size=7, max_size=7)), strict=True)
    )
    term = st.text("abcdefg", max_size=4)
    terms = draw(st.lists(term, min_size=min_operands, max_size=max_operands))
    output = draw(st.permutations(sorted(set("".join(terms)))))[: draw(st.integers(0, 3))]
    rng = np.random.default_rng(0)
    return f"{','.join(terms)}->{''.join(output)}", *(
        rng.random([sizes[i] for i in term]) for term in terms
    )


# The programme over subsets takes the first kind, and the search the second.
any_einsums = einsums() | einsums(17, 24)


def structure(einsum):
    equation, *arrays = einsum
    inputs, output = equation.split("->")
    inputs = inputs.split(",")
    pairs = zip("".join(inputs), (size for array in arrays for size in array.shape), strict=True)
    return inputs, output, dict(pairs)


@given(any_einsums)
def test_results_equal_numpys(einsum):
    expected = pytest.approx(np.einsum(*einsum))
    assert np.einsum(*einsum, optimize=einsum_path(*einsum)[0]) == expected
    assert opt_einsum.contract(*einsum, optimize=Optimizer()) == expected
    assert cotengra.einsum(*einsum, optimize=Optimizer("minfill", seed=1)) == expected


@settings(max_examples=60)
@given(any_einsums, st.integers(1, 12))
def test_no_intermediate_exceeds_the_memory_limit(einsum, limit):
    path, report = opt_einsum.contract_path(*einsum, optimize=Optimizer(), memory_limit=limit)
    assert all(size <= limit for size in report.size_list[:-1])
    assert opt_einsum.contract(*einsum, optimize=path) == pytest.approx(np.einsum(*einsum))


@settings(max_examples=300)
@given(einsums(2, 6, longest=9), st.none() | st.integers(1, 100))
def test_paths_of_few_operands_are_optimal(einsum, limit):
    network = structure(einsum)
    path = Optimizer()(*network, limit)
    operations, largest = reference.path_cost(*network, path, additions=True)
    least = reference.least_operations(*network, memory_limit=limit or math.inf, additions=True)
    assert largest <= (limit or math.inf)
    assert operations == least if least < math.inf else max(map(len, path)) > 2


@given(einsums(2, 6, longest=9))
def test_trees_of_few_operands_are_optimal_as_cotengra_counts(einsum):
    network = structure(einsum)
    assert Optimizer().search(*network).total_flops() == reference.least_operations(*network)


@given(any_einsums)
def test_the_oracle_counts_as_opt_einsum_does(einsum):
    path, report = opt_einsum.contract_path(*einsum, optimize=Optimizer())
    assert reference.path_cost(*structure(einsum), path, additions=True)[0] == report.opt_cost


@settings(max_examples=60)
@given(any_einsums, st.integers(1, 12), st.sampled_from(["auto", "minfill"]))
def test_a_sliced_tree_fits_and_gives_the_unsliced_value(einsum, limit, method):
    tree = Optimizer(method, max_size=limit).search(*structure(einsum))
    assert tree.max_size() <= limit
    assert tree.contract(einsum[1:]) == pytest.approx(np.einsum(*einsum))


def test_cotengra_executes_a_sliced_lattice():
    (network,) = tensor_networks(lattice, (5, 5), count=1, sizes=(3,))
    rng = np.random.default_rng(0)
    arrays = [rng.random([3] * len(term)) for term in network[0]]
    sliced = Optimizer(max_size=81)
    tree = sliced.search(*network)
    assert tree.nslices > 1
    assert tree.max_size() <= 81
    expected = cotengra.array_contract(arrays, *network[:2], optimize="greedy")
    assert cotengra.array_contract(arrays, *network[:2], optimize=sliced) == pytest.approx(expected)
    assert not Optimizer(max_size=3**6).search(*network).sliced_inds


def test_the_memory_limit_takes_part_in_the_search():
    shapes = (8, 8, 2, 4), (4, 32), (16, 16, 32), (16, 16, 2, 8)
    options = {"shapes": True, "memory_limit": 512, "optimize": Optimizer()}
    assert (
        opt_einsum.contract_path("dabf,fe,gce,cgbd->a", *shapes, **options)[1].opt_cost == 267_264
    )


@pytest.mark.parametrize("operands", [9, 16, 18])
def test_a_limit_that_binds_costs_no_more_than_with_dp(operands):
    compared = 0
    for seed in range(14):
        equation, shapes = rand_equation(operands, 3, seed=seed, d_max=9)

        def report(optimize, limit=None, einsum=(equation, *shapes)):
            options = {"shapes": True, "optimize": optimize, "memory_limit": limit}
            return opt_einsum.contract_path(*einsum, **options)[1]

        limit = int(report("dp").largest_intermediate) - 1
        if report(opt_einsum.DynamicProgramming("size")).largest_intermediate <= limit:
            ours = report(Optimizer(), limit)
            assert ours.largest_intermediate <= limit
            assert float(ours.opt_cost) <= 1.01 * float(report("dp", limit).opt_cost)
            compared += 1
    assert compared >= 3


@pytest.mark.parametrize(
    ("seed", "limit", "optimum"), [(1108, 2204, 386_280), (3111, 4535, 266_290)]
)
def test_optima_that_lie_behind_pairings_which_do_not_fit(seed, limit, optimum):
    """They are from opt_einsum's "dp". Each limit is one cell below the best path's without one."""
    equation, shapes = rand_equation(19, 3, n_out=seed % 3, seed=seed, d_max=9)
    options = {"shapes": True, "memory_limit": limit, "optimize": Optimizer()}
    assert opt_einsum.contract_path(equation, *shapes, **options)[1].opt_cost < 1.01 * optimum


def test_a_path_that_would_never_finish_is_refused():
    (network,) = tensor_networks(lattice, (12, 12), count=1)
    for optimizer, limit in [(Optimizer(), 2**6), (Optimizer(max_size=2**6), None)]:
        with pytest.raises(cw.LimitError, match=r"never finish; slice .*max_size=64\)\.search"):
            optimizer(*network, limit)


@pytest.mark.parametrize(
    ("shape", "size"), [((5, 5), 8), ((16, 16), 3), ((50, 9), 2), ((50, 50), 2)]
)
def test_a_lattice_is_no_worse_than_row_by_row(shape, size):
    (network,) = tensor_networks(lattice, shape, count=1, sizes=(size,))
    inputs = network[0]
    # An index is a pair of cells, and a tensor's cell is the one that all its indices name.
    by_rows = sorted(inputs, key=lambda term: min(set.intersection(*map(set, term))))
    sweep = [(0, 1), *((0, left - 1) for left in range(len(inputs) - 1, 1, -1))]
    rows = cotengra.ContractionTree.from_path(by_rows, *network[1:], path=sweep)
    ours = Optimizer().search(*network)
    assert ours.total_flops() <= rows.total_flops()
    assert ours.max_size() <= rows.max_size()


def test_the_path_depends_on_the_seed_and_not_on_the_threads():
    (network,) = tensor_networks(sparse, 60, 150, count=1)
    paths = [
        Optimizer(seed=seed, threads=threads)(*network)
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    ]
    assert paths[0] == paths[1] != paths[2]


@pytest.mark.parametrize("limit", [0, 3600])
def test_a_cheap_network_needs_neither_any_time_nor_all_of_it(limit):
    (network,) = tensor_networks(lattice, (5, 5), count=1)
    path = Optimizer(time_limit=limit)(*network)
    assert reference.path_cost(*network, path)[0] < 10_000


def test_numpys_forms_of_optimize():
    einsum = "ab,bc,cd,de->ae", *map(np.ones, [(9, 2), (2, 9), (9, 2), (2, 9)])
    best = ["einsum_path", (1, 2), (0, 2), (0, 1)]
    for form in [True, "greedy", "optimal", ("optimal", 2**20), ["greedy", 1e6]]:
        assert einsum_path(*einsum, optimize=form)[0][:2] == best[:2]
    for form in [
        False,
        None,
        ("greedy", 1),
        ("greedy", 0),
        ["einsum_path", (0, 1), (0, 1), (0, 1)],
    ]:
        assert einsum_path(*einsum, optimize=form)[0] == np.einsum_path(*einsum, optimize=form)[0]
    for form, kind, cause in [
        ("best", ValueError, "unknown optimize 'best'"),
        (3, TypeError, "optimize must be"),
        (["einsum_path", (0, 1)], ValueError, "2 more operands"),
        (["einsum_path", (0, 9)], ValueError, "out of range"),
    ]:
        with refused(kind, cause):
            einsum_path(*einsum, optimize=form)


def test_numpys_other_notations():
    a, b, c = np.ones((5, 1, 3)), np.ones((4, 3)), np.ones((3, 0))
    for einsum in [("...i,...i,ij", a, b, c), (b, [0, 1], b, [2, 1], b, [2, 3], [3, 0])]:
        assert np.array_equal(
            np.einsum(*einsum, optimize=einsum_path(*einsum)[0]), np.einsum(*einsum)
        )


def report_of(terms, size, **options):
    equation = ",".join("".join(map(opt_einsum.get_symbol, term)) for term in terms) + "->"
    shapes = [(size,) * len(term) for term in terms]
    return opt_einsum.contract_path(equation, *shapes, shapes=True, **options)[1]


def test_an_apollonian_network_needs_four_indices_at_a_time():
    edges, faces, choose = [(0, 1), (1, 2), (0, 2)], [(0, 1, 2)], random.Random(0)
    for node in range(3, 150):
        a, b, c = faces.pop(choose.randrange(len(faces)))
        edges += [(a, node), (b, node), (c, node)]
        faces += [(a, b, node), (a, c, node), (b, c, node)]
    for size in (2, 10):
        assert max(report_of(edges, size, optimize=Optimizer()).scale_list) == 4


def test_more_than_65536_indices():
    count = 70_000
    left = [{index, index + 1} for index in range(count)]
    path = Optimizer()(left, [0], dict.fromkeys(range(count + 1), 2))
    for step in path:
        left.append(None)
        for position in reversed(step):
            left.pop(position)
    assert left == [None]


def test_bad_input():
    with refused(ValueError, "unknown method"):
        Optimizer("greedy")
    with refused(ValueError, "'b' has no size"):
        Optimizer()(["ab"], "", {"a": 2})
    for size, kind in [(-1, ValueError), (2.5, TypeError), (2**64, ValueError)]:
        with refused(kind, "size of index 'a'"):
            Optimizer()(["a"], "", {"a": size})
    with refused(ValueError, "max_size must be at least 1"):
        Optimizer(max_size=0)
    with refused(ValueError, "does not match"):
        einsum_path("a,a", np.ones(2), np.ones(3))
