"""Pair tests where the filters say little: noisy symmetric tables, and DEFT on mixed ranges."""

import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cycle, edge_table

import chordwise as cw
from chordwise import reference
from chordwise import strategies as cws

NOISE = 1e-3


def noisy(table, rng, gaussian=False):
    draw = rng.normal(0, 1 / 3, table.shape) if gaussian else rng.uniform(-1, 1, table.shape)
    return table * (1 + NOISE * draw)


def shuffled(table, rng):
    return table.transpose(rng.permutation(table.ndim)).copy()


def counting(shape):
    return 1.0 + np.indices(shape, np.int8).sum(axis=0)


@st.composite
def noisy_pairs(draw, most_axes):
    """Wholly or partly symmetric tables, with noise of their own or partly shared."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    ranges = st.lists(st.sampled_from([2, 2, 2, 3, 1]), min_size=3, max_size=most_axes)
    shape = draw(ranges | st.integers(4, most_axes).map(lambda arity: [2] * arity))
    states = np.indices(shape)
    table = draw(
        st.sampled_from(
            [
                np.ones(shape),
                counting(shape),
                counting(shape) + 20 * states[:2].sum(axis=0),
                1.0 + (states * np.roll(states, 1, axis=0)).sum(axis=0),
                np.choose(states.sum(axis=0) % 4, [0, -3, np.inf, 2]),
            ]
        )
    )
    gaussian = draw(st.booleans())
    a = noisy(table, rng, gaussian)
    b = noisy(draw(st.sampled_from([table, a])), rng, gaussian)
    if draw(st.booleans()):  # Exactly symmetric in two parts, which differ by less than the noise.
        parts = states[:2].sum(axis=0), states[2:].sum(axis=0)
        a = table * noisy(np.ones((2 * most_axes,) * 2), rng)[parts]
    a, b = draw(st.permutations([a, b]))
    return a, shuffled(b, rng)


def least_rtol(a, b, up_to_scale):
    """The tolerance from which two aligned tables are close."""
    plain = np.isfinite(a) & (a != 0)
    if not np.array_equal(a[~plain], b[~plain]) or (np.sign(a) != np.sign(b)).any():
        return math.inf
    logs = np.log(a[plain] / b[plain])
    if not logs.size:
        return 0
    return -math.expm1(-(np.ptp(logs) / 2 if up_to_scale else abs(logs).max()))


@settings(max_examples=60)
@given(pair=noisy_pairs(5), rtol=st.floats(0.5 * NOISE, 2 * NOISE))
def test_noisy_pairs_agree_with_the_oracle(pair, rtol):
    valid = list(reference.rearrangements(*pair, rtol)) or [None]
    for method in ("auto", "deft", "acp", "naive"):
        assert cw.find_rearrangement(*pair, method, rtol=rtol) in valid


@settings(max_examples=150)
@given(pair=noisy_pairs(6), scale=st.sampled_from([None, 3.7, 1e-290]))
def test_the_answer_turns_at_the_best_permutation(pair, scale):
    a, b = pair
    scaled = scale is not None
    moved = (b.transpose(axes) for axes in permutations(range(b.ndim)))
    best = min(least_rtol(a, other, scaled) for other in moved if other.shape == a.shape)
    above, below = best * (1 + 1e-7), best * (1 - 1e-7)
    axes = cw.find_rearrangement(a, b * (scale or 1), rtol=above, up_to_scale=scaled)
    assert axes is not None
    assert least_rtol(a, b.transpose(axes), scaled) <= above
    if best > 1e-7:
        assert not cw.are_exchangeable(a, b * (scale or 1), rtol=below, up_to_scale=scaled)


@settings(max_examples=30)
@given(pair=noisy_pairs(10), up_to_scale=st.booleans(), seed=st.integers(0, 99))
def test_a_copy_is_found_at_the_least_tolerance_that_allows_it(pair, up_to_scale, seed):
    a, rng = pair[0], np.random.default_rng(seed)
    copy = noisy(a, rng)
    rtol, b = least_rtol(a, copy, up_to_scale) + 1e-12, shuffled(copy, rng)
    axes = cw.find_rearrangement(a, b, rtol=rtol, up_to_scale=up_to_scale)
    assert axes is not None
    assert least_rtol(a, b.transpose(axes), up_to_scale) <= rtol


@pytest.mark.parametrize("up_to_scale", [False, True])
@pytest.mark.parametrize("shape", [(2,) * 11, (2,) * 16, (2,) * 12 + (3, 3), (1,) * 14 + (2,) * 11])
def test_noisy_counting_tables_are_not_factorial(shape, up_to_scale):
    rng = np.random.default_rng(0)
    a, b = noisy(counting(shape), rng), shuffled(noisy(counting(shape), rng), rng)
    assert not cw.are_exchangeable(a, b, rtol=1.7 * NOISE, up_to_scale=up_to_scale)
    assert cw.are_exchangeable(a, b, rtol=1.995 * NOISE, up_to_scale=up_to_scale)


# Every potential differs along these axes, so a table that has them has one degree of freedom.
TERNARY = 100 * np.arange(9).reshape(3, 3)


BOOLEAN = {"max_arguments": 4, "max_states": 2}


@given(cws.exchangeable_pairs(**BOOLEAN) | cws.non_exchangeable_pairs(**BOOLEAN))
def test_deft_is_right_past_the_bound(pair):
    a, b = (np.add.outer(table, TERNARY) for table in pair)
    reference.check_rearrangement(a, b, cw.find_rearrangement(a, b, "deft"))


@pytest.mark.parametrize("rtol", [0.0, 1e-9])
@pytest.mark.parametrize("ternary_first", [False, True])
def test_deft_is_quick_at_one_degree_of_freedom(rtol, ternary_first):
    two_rings = [(u + shift, v + shift) for u, v in cycle(7) for shift in (0, 7)]
    ring, rings = (np.add.outer(edge_table(edges, 14), TERNARY) for edges in (cycle(14), two_rings))
    a, rng = ring.T.copy() if ternary_first else ring, np.random.default_rng(0)
    assert cw.degree_of_freedom(a) == 1
    assert not cw.are_exchangeable(a, shuffled(rings, rng), "deft", rtol=rtol)
    b = shuffled(ring, rng)
    assert np.array_equal(a, b.transpose(cw.find_rearrangement(a, b, "deft", rtol=rtol)))
