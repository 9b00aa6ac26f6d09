"""Exchangeable tables against brute force."""

import math
from fractions import Fraction
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import edge_table, refused

import chordwise as cw
from chordwise import reference
from chordwise import strategies as cws

PAIR_METHODS = ["auto", "deft", "acp", "naive"]
each_method = pytest.mark.parametrize("method", PAIR_METHODS)
pairs = (
    cws.exchangeable_pairs()
    | cws.non_exchangeable_pairs()
    | st.tuples(cws.tables(max_arguments=2), cws.tables(max_arguments=2))
)


def binary(*potentials):
    return np.reshape(potentials, (2,) * int(math.log2(len(potentials))))


def same_form(a, b):
    (of_a, axes), (of_b, _) = cw.canonical_form(a), cw.canonical_form(b)
    assert np.array_equal(of_a, np.transpose(a, axes))
    return of_a.tolist() == of_b.tolist()


@each_method
@given(pair=pairs)
def test_every_method_agrees_with_brute_force(method, pair):
    reference.check_rearrangement(*pair, cw.find_rearrangement(*pair, method))


@given(cws.non_exchangeable_pairs())
def test_the_negative_strategy_gives_negatives(pair):
    assert not reference.are_exchangeable(*pair)


@settings(max_examples=300)
@given(pairs)
def test_forms_are_equal_exactly_for_exchangeable_tables(pair):
    assert same_form(*pair) == reference.are_exchangeable(*pair)


@given(cws.exchangeable_pairs(min_arguments=6, max_arguments=11, max_states=2))
def test_large_symmetric_tables_are_matched(pair):
    a, b = pair
    axes = cw.find_rearrangement(a, b)
    assert axes is not None  # numpy would take None for the reversed axes.
    assert np.array_equal(a, b.transpose(axes))
    assert same_form(a, b)


@pytest.mark.parametrize("dense", [False, True])
@settings(max_examples=40)
@given(
    size=st.sampled_from([8, 10, 12]),
    degree=st.integers(1, 5),
    seeds=st.tuples(st.integers(0, 3), st.integers(0, 3)),
    data=st.data(),
)
def test_regular_graphs_match_exactly_when_isomorphic(dense, size, degree, seeds, data):
    graphs = [nx.random_regular_graph(degree, size, seed) for seed in seeds]
    a, b = (edge_table(graph.edges, size, dense) for graph in graphs)
    b = b.transpose(data.draw(st.permutations(range(size)))).copy()
    assert cw.are_exchangeable(a, b) == same_form(a, b) == nx.is_isomorphic(*graphs)


@pytest.mark.parametrize("dense", [False, True])
def test_rook_against_shrikhande(dense):
    def step(u, v):
        return (u // 4 - v // 4) % 4, (u - v) % 4

    every_pair = list(combinations(range(16), 2))
    rook = edge_table([pair for pair in every_pair if 0 in step(*pair)], 16, dense)
    steps = {(0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)}
    shrikhande = edge_table([pair for pair in every_pair if step(*pair) in steps], 16, dense)
    assert not cw.are_exchangeable(rook, shrikhande)
    for table in (rook, shrikhande):
        assert same_form(table, table.transpose(np.random.default_rng(0).permutation(16)).copy())


def test_a_counting_table_with_one_odd_row():
    a = np.indices((2,) * 16, np.int8).sum(axis=0)
    b = a.copy()
    a[(0, 1) * 8] = b[(1,) * 8 + (0,) * 8] = -1
    assert np.array_equal(a, b.transpose(cw.find_rearrangement(a, b)))
    assert cw.commutative_arguments(b) == [tuple(range(8)), tuple(range(8, 16))]


@given(cws.tables())
def test_buckets_freedom_and_commutativity(table):
    assert list(cw.buckets(table).items()) == list(reference.buckets(table).items())
    assert cw.degree_of_freedom(table) == reference.degree_of_freedom(table)
    assert cw.commutative_arguments(table) == reference.commutative_arguments(table)


@given(cws.exchangeable_pairs(max_arguments=4) | cws.non_exchangeable_pairs(max_arguments=4))
def test_possible_rearrangements(pair):
    found, expected = cw.possible_rearrangements(*pair), reference.possible_rearrangements(*pair)
    assert {key: list(sets) for key, sets in found.buckets.items()} == expected
    assert list(found.intersection) == [
        set.intersection(*sets) for sets in zip(*expected.values(), strict=True)
    ]


@given(st.lists(cws.exchangeable_pairs(max_arguments=3), max_size=6))
def test_grouping(listed):
    tables = [pair[side] for side in (0, 1) for pair in listed]
    alike = {
        tuple(j for j, b in enumerate(tables) if reference.are_exchangeable(a, b)) for a in tables
    }
    assert cw.group_exchangeable(tables) == sorted(map(list, alike))


def test_the_worked_cases():
    found = cw.possible_rearrangements(binary(1, 2, 3, 4), binary(1, 3, 2, 4))
    assert found.buckets[2, 0] == found.buckets[0, 2] == ({0, 1}, {0, 1})
    assert found.buckets[1, 1] == found.intersection == ({1}, {0})

    a, b = binary(1, 2, 3, 4, 5, 6, 6, 7), binary(1, 3, 5, 6, 2, 4, 6, 7)
    assert all(cw.are_exchangeable(a, b, method) for method in PAIR_METHODS)
    assert (cw.buckets(a)[2, 1], cw.buckets(a)[1, 2]) == ([2, 3, 5], [4, 6, 6])
    assert cw.degree_of_freedom(a) == 1

    hexagon = edge_table(nx.cycle_graph(6).edges, 6)
    triangles = edge_table([*combinations(range(3), 2), *combinations(range(3, 6), 2)], 6)
    assert not any(cw.are_exchangeable(hexagon, triangles, method) for method in PAIR_METHODS)
    assert cw.possible_rearrangements(hexagon, triangles).intersection == (set(range(6)),) * 6
    assert cw.degree_of_freedom(np.ones((2,) * 21, bool)) == math.factorial(21)


DTYPES = [np.float16, np.float32, ">f8", np.longdouble, np.int16, np.uint64, object]


@given(
    pair=pairs, dtypes=st.tuples(st.sampled_from(DTYPES), st.sampled_from(DTYPES)), data=st.data()
)
def test_dtypes_and_strides_change_nothing(pair, dtypes, data):
    def restrided(table, dtype):
        axes = data.draw(st.permutations(range(table.ndim)))
        stored = np.stack([np.flip(table.transpose(axes))] * 2, axis=-1).astype(dtype, order="C")
        return np.asarray(np.flip(stored[..., 0]), dtype).transpose(np.argsort(axes))

    a, b = map(restrided, pair, dtypes)
    reference.check_rearrangement(*pair, cw.find_rearrangement(a, b))
    assert same_form(a, pair[0])


@pytest.mark.parametrize(
    ("a", "b", "equal"),
    [
        (np.array([2**62, 1]), np.array([2**62 + 1, 1]), False),
        (np.array([2**62 + 1, 1]), np.array([2.0**62, 1]), False),
        (np.array([2**62, 1]), np.array([2.0**62, 1]), True),
        (np.array([-1, 1]), np.array([2**64 - 1, 1], np.uint64), False),
        ([2**63 + 1, -1], [2**63, -1], False),
        ([[2**400, 1], [2, 3]], [[2**400, 2], [1, 3]], True),
        ([[0.0, -np.inf], [np.inf, 1]], [[-0.0, np.inf], [-np.inf, 1]], True),
        ([[True, False], [True, True]], [[1, 1], [0, 1]], True),
        (np.float32([0.1]), np.float64([0.1]), False),
        (3, 3.0, True),
        (3, [3], False),
        (np.ones((2, 3)), np.ones((2, 2)), False),
    ],
)
def test_values_are_compared_without_loss(a, b, equal):
    assert {cw.are_exchangeable(a, b, method) for method in PAIR_METHODS} == {equal}
    assert (cw.canonical_form(a)[0].tolist() == cw.canonical_form(b)[0].tolist()) == equal
    assert len(cw.group_exchangeable([a, b])) == 2 - equal


# Neighbouring potentials are within the tolerance and others are not, so closeness chains.
chained_pairs = st.tuples(
    st.lists(st.integers(0, 4), min_size=16, max_size=16),
    st.lists(st.integers(-1, 1), min_size=16, max_size=16),
    st.permutations(range(4)),
).map(
    lambda drawn: (
        binary(*1.01 ** np.array(drawn[0])),
        binary(*1.01 ** np.add(*drawn[:2])).transpose(drawn[2]),
    )
)


@each_method
@given(
    pair=chained_pairs | pairs,
    rtol=st.sampled_from([1e-9, 0.005, 0.015, 0.4]),
    sign=st.sampled_from([1, -1]),
)
def test_rtol_finds_a_permutation_whenever_there_is_one(method, pair, rtol, sign):
    a, b = sign * pair[0], sign * pair[1]
    assert cw.find_rearrangement(a, b, method, rtol=rtol) in (
        list(reference.rearrangements(a, b, rtol)) or [None]
    )


@each_method
@given(
    pair=chained_pairs | pairs,
    rtol=st.sampled_from([0.0, 0.006, 0.012]),
    scale=st.sampled_from([0.1, 3.7, 1e200]),
)
def test_up_to_scale_finds_a_permutation_whenever_there_is_one(method, pair, rtol, scale):
    a, b = pair

    def is_proportional(moved):
        ratios = [Fraction(x) / Fraction(y) for x, y in zip(a.flat, moved.flat, strict=True)]
        return max(ratios) * (1 - max(rtol, 1e-12)) ** 2 <= min(ratios)

    fitting = [axes for axes in permutations(range(b.ndim)) if b.transpose(axes).shape == a.shape]
    valid = [axes for axes in fitting if is_proportional(b.transpose(axes))]
    assert cw.find_rearrangement(a / scale, b * scale, method, rtol=rtol, up_to_scale=True) in (
        valid or [None]
    )


def test_scales_are_positive_and_exact_for_integers():
    assert cw.are_exchangeable([0.0, np.inf, -1], [0.0, np.inf, -7], up_to_scale=True)
    assert cw.are_exchangeable([0, 0], [0, 0], up_to_scale=True)
    assert not cw.are_exchangeable([1.0, 2], [-1.0, -2], up_to_scale=True)
    assert not cw.are_exchangeable([2**60, 1], [2**61 + 2, 2], up_to_scale=True)


@pytest.mark.parametrize("large", [2**53, 2**62, 2**63, 2**70, 10**400])
def test_integers_that_floats_cannot_hold_are_scaled_exactly(large):
    a = [large, large + 1]
    assert not cw.are_exchangeable(a, a[::-1], up_to_scale=True)
    assert cw.are_exchangeable(a, [3 * large, 3 * large + 3], up_to_scale=True)
    assert cw.are_exchangeable([large, -2 * large], [1, -2], up_to_scale=True)
    assert cw.are_exchangeable([-large, 0], [-1, 0], up_to_scale=True)
    assert cw.are_exchangeable(large, 1, up_to_scale=True)
    with refused(ValueError, "floats cannot hold"):
        cw.are_exchangeable([*a, 0.5], [*a[::-1], 0.5], up_to_scale=True)
    with refused(ValueError, "floats cannot hold"):
        cw.are_exchangeable(a, a[::-1], rtol=1e-30)


def test_large_integers_under_a_tolerance_or_beside_floats():
    assert cw.are_exchangeable([2**70, 2**70 + 1], [2**70 + 1, 2**70], rtol=1e-15)
    assert not cw.are_exchangeable([np.int64(2**62 + 1), 0.5], [np.int64(2**62), 0.5])
    with refused(ValueError, "beyond the range of floats"):
        cw.are_exchangeable([10**400], [10**401], rtol=0.1)


def test_noise_on_a_large_table_whose_values_all_chain():
    rng = np.random.default_rng(0)
    a = rng.uniform(1, 2, (2,) * 14)
    b = (a * rng.uniform(0.9995, 1.0005, a.shape)).transpose(rng.permutation(14))
    assert np.allclose(a, b.transpose(cw.find_rearrangement(a, b, rtol=1e-3)), rtol=1e-3)
    b[(0, 1) * 7] *= 1.01
    assert cw.find_rearrangement(a, b, rtol=1e-3) is None


@pytest.mark.parametrize("dtype", [np.float32, float, object])
def test_nan_is_an_error_everywhere(dtype):
    table = np.array([1, np.nan], dtype)
    single = [cw.buckets, cw.degree_of_freedom, cw.canonical_form, cw.commutative_arguments]
    for call in [
        *single,
        lambda t: cw.group_exchangeable([t]),
        lambda t: cw.are_exchangeable([1], t),
        lambda t: cw.possible_rearrangements(t, t),
        lambda t: cw.are_exchangeable(t, t, rtol=0.1),
    ]:
        with refused(ValueError, "NaN"):
            call(table)


@pytest.mark.parametrize(
    ("table", "options", "kind", "message"),
    [
        ([1j], {}, TypeError, "real numbers"),
        (None, {}, TypeError, "real numbers"),
        (np.broadcast_to(1.0, (2,) * 31), {}, ValueError, "limit"),
        ([1], {"method": "fast"}, ValueError, 'unknown method "fast"'),
        ([1], {"rtol": -1}, ValueError, "rtol"),
        ([1], {"rtol": 1}, ValueError, "rtol must be below 1"),
    ],
    ids=range(6),
)
def test_bad_arguments(table, options, kind, message):
    with refused(kind, message):
        cw.find_rearrangement([1], table, **options)


@pytest.mark.parametrize("shape", [(70, 3, 2), (67, 100), (2, 131, 2)])
@pytest.mark.parametrize("dtype", [float, np.float32, np.int8, object])
def test_long_axes_are_walked_in_strips(shape, dtype):
    table = np.random.default_rng(0).integers(9, size=shape).astype(dtype)
    turned = np.ascontiguousarray(table.T)
    form, axes = cw.canonical_form(table)
    assert form.dtype == table.dtype
    assert np.array_equal(form, table.transpose(axes))
    assert np.array_equal(form, cw.canonical_form(turned)[0])
    assert np.array_equal(table.transpose(cw.find_rearrangement(turned, table)), turned)
    turned[(-1,) * len(shape)] += 1
    assert not cw.are_exchangeable(turned, table, "naive")
