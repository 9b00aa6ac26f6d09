"""Contraction paths, against numpy's own contraction."""

import random

import cotengra
import numpy as np
import opt_einsum
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import grid, refused

from chordwise.einsum import Optimizer, einsum_path


@st.composite
def einsums(draw):
    """With hyperedges, traces, scalars, outputs, and axes of length one."""
    sizes = dict(
        zip("abcdefg", draw(st.lists(st.integers(1, 3), min_size=7, max_size=7)), strict=True)
    )
    terms = draw(st.lists(st.text("abcdefg", max_size=4), min_size=1, max_size=8))
    output = draw(st.permutations(sorted(set("".join(terms)))))[: draw(st.integers(0, 3))]
    rng = np.random.default_rng(0)
    return f"{','.join(terms)}->{''.join(output)}", *(
        rng.random([sizes[i] for i in term]) for term in terms
    )


@given(einsums())
def test_results_equal_numpys(einsum):
    expected = pytest.approx(np.einsum(*einsum))
    assert np.einsum(*einsum, optimize=einsum_path(*einsum)[0]) == expected
    assert opt_einsum.contract(*einsum, optimize=Optimizer()) == expected
    assert cotengra.einsum(*einsum, optimize=Optimizer("minfill", seed=1)) == expected


@given(einsums(), st.integers(1, 12))
def test_no_intermediate_exceeds_the_memory_limit(einsum, limit):
    path, report = opt_einsum.contract_path(*einsum, optimize=Optimizer(), memory_limit=limit)
    assert all(size <= limit for size in report.size_list[:-1])
    assert opt_einsum.contract(*einsum, optimize=path) == pytest.approx(np.einsum(*einsum))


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


def test_a_lattice_costs_less_than_with_greedy():
    ours, greedy = (
        report_of(grid(9), 3, optimize=each).opt_cost
        for each in (Optimizer(time_limit=0.2), "greedy")
    )
    assert ours < greedy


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
    with refused(ValueError, "does not match"):
        einsum_path("a,a", np.ones(2), np.ones(3))
