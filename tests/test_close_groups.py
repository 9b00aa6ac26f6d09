"""Groups of tables and colour passing, within a tolerance or up to scale."""

import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from noisy import epidemic, learned, smokers, torus
from support import cycle, edge_table, refused

import chordwise as cw
from chordwise import reference

ROUNDING = 4 * np.finfo(float).eps
SHAPES = [(), (3,), (2, 2), (3, 3), (1, 2, 1), (2, 3, 2), (2, 2, 2), (2, 2, 2, 2)]
VALUES = [[1, 2], [1, 1.04, 1.08, 1.12], [0, 1, -1, np.inf, -np.inf], [1e-300, 1, 1e300], range(9)]
seeds = st.integers(0, 2**32)
tolerances = st.fixed_dictionaries(
    {"rtol": st.sampled_from([0.0, 1e-9, 0.01, 0.05, 0.5]), "up_to_scale": st.booleans()}
)


@st.composite
def factor_lists(draw):
    """A few tables, each copied with noise. A variable is a number of states and an index."""
    rng, factors = np.random.default_rng(draw(seeds)), []
    shapes = draw(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=2))
    values = np.array(draw(st.sampled_from(VALUES)), float)
    for _ in range(draw(st.integers(1, 3))):
        shape = shapes[rng.integers(len(shapes))]
        table = rng.choice(values, shape)
        for _ in range(draw(st.integers(1, 5))):
            factors.append((list(zip(shape, rng.permutation(4).tolist(), strict=False)), table))
    noise, scaled = draw(st.sampled_from([0, 1e-12, 0.01, 0.05])), draw(st.booleans())
    return learned(rng, factors, noise, scaled)


def as_sets(groups, names=None):
    return {frozenset(group if names is None else names[list(group)]) for group in groups}


def groups_of(factors, **options):
    lifted = cw.colour_passing(cw.FactorGraph(factors), **options)
    return as_sets(lifted.variable_groups), lifted.factor_groups


def check_fit(tables, groups, representatives, result, rtol, up_to_scale):
    deviations = []
    for group, representative in zip(groups, representatives, strict=True):
        for index in group:
            deviations.append(reference.deviation(tables[index], representative, up_to_scale))
            step = math.exp(result.log_scales[index] / 2)  # The whole scale may underflow.
            scaled = representative * step * step
            assert reference.deviation(tables[index], scaled) <= result.deviation + 1e-12
    assert max(deviations) <= result.deviation + ROUNDING / 2
    assert result.deviation <= max(rtol, ROUNDING * up_to_scale)
    assert up_to_scale or not result.log_scales.any()


@settings(max_examples=200)
@given(factor_lists(), tolerances)
def test_members_are_close_to_their_representative(factors, options):
    tables = [table for _, table in factors]
    groups = cw.group_exchangeable(tables, **options)
    assert sorted(itertools.chain(*groups)) == list(range(len(tables)))
    check_fit(tables, groups, groups.representatives, groups, **options)


@given(factor_lists(), st.booleans())
def test_tight_clusters_are_the_oracles(factors, up_to_scale):
    tables = [table for _, table in factors]
    close = [
        frozenset(j for j, b in enumerate(tables) if reference.deviation(a, b, up_to_scale) < 1e-9)
        for a in tables
    ]
    assert as_sets(cw.group_exchangeable(tables, rtol=1e-9, up_to_scale=up_to_scale)) == set(close)


@given(factor_lists(), tolerances)
def test_colour_passing_is_the_oracles_on_the_representatives(factors, options):
    model = cw.FactorGraph(factors)
    lifted = pickle.loads(pickle.dumps(cw.colour_passing(model, **options)))
    tables = [table for _, table in factors]
    check_fit(tables, lifted.factor_groups, [f.table for f in lifted.factors], lifted, **options)
    pieces = np.split(lifted._cells, np.cumsum([table.size for table in tables])[:-1])
    snapped = [(s, p.reshape(t.shape)) for (s, t), p in zip(factors, pieces, strict=True)]
    variable_groups, factor_groups = reference.colour_passing(cw.FactorGraph(snapped))
    assert list(map(list, lifted.variable_groups)) == variable_groups
    assert list(map(list, lifted.factor_groups)) == factor_groups


@settings(max_examples=300)
@given(factor_lists(), tolerances, seeds)
def test_the_order_of_factors_and_of_arguments_changes_nothing(factors, options, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(factors))
    shuffled = learned(rng, [factors[index] for index in order], 0, scaled=False)
    before, after = (
        cw.group_exchangeable([table for _, table in each], **options)
        for each in (factors, shuffled)
    )
    assert as_sets(before) == as_sets(after, order)
    before, after = groups_of(factors, **options), groups_of(shuffled, **options)
    assert (before[0], as_sets(before[1])) == (after[0], as_sets(after[1], order))


@pytest.mark.parametrize("shape", [(3,), (2, 2), (2, 2, 2), (2, 2, 2, 2)])
def test_a_crowd_has_the_same_groups_in_any_order_and_at_any_scales(shape):
    rng = np.random.default_rng(0)
    crowd = [(shape, table) for table in rng.uniform(1, 1.25, (500, *shape))]
    order = rng.permutation(len(crowd))
    before, after = (
        cw.group_exchangeable([table for _, table in each], rtol=0.08, up_to_scale=True)
        for each in (crowd, learned(rng, [crowd[index] for index in order], 0))
    )
    assert 1 < len(before) < 400
    assert as_sets(before) == as_sets(after, order)


@pytest.mark.parametrize("noise", [0, 1e-15, 1e-3, 0.01, 0.05])
@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize(
    ("family", "size", "count"), [(epidemic, 60, 7), (smokers, 12, 5), (torus, 9, 3)]
)
def test_a_learned_model_has_the_groups_of_the_true_one(family, size, count, noise, scaled):
    for rng in map(np.random.default_rng, range(4)):
        factors = family(rng, size)
        rtol = noise and 1.05 * noise + 1e-15
        found = groups_of(learned(rng, factors, noise, scaled), rtol=rtol, up_to_scale=scaled)
        assert found == groups_of(factors)
        assert sum(map(len, found)) == count


A, B, C, D = np.indices((2, 2, 2, 2))
PAIRS = 1 + 4 * np.minimum(2 * A + B, 2 * C + D) + np.maximum(2 * A + B, 2 * C + D)


@pytest.mark.parametrize(
    "table",
    [
        1 + np.indices((2,) * 9).sum(axis=0),
        edge_table(cycle(7), 7),
        PAIRS,
        1.07**PAIRS,
        1.025 ** (A + B + 3 * C + 5 * D),
    ],
    ids=["counting", "cycle", "pairs", "pairs with near potentials", "some of several near axes"],
)
@pytest.mark.parametrize("copies", [1, 30])
def test_symmetries_survive_noise(table, copies):
    factors = [([(copy, axis) for axis in range(table.ndim)], table) for copy in range(copies)]
    noisy = learned(np.random.default_rng(0), factors, 0.02)
    assert groups_of(noisy, rtol=0.021, up_to_scale=True) == groups_of(factors)


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 3, 3), (2,) * 4, (2,) * 5, (2,) * 7])
def test_potentials_nearer_than_the_noise_leave_one_group(shape):
    for rng in map(np.random.default_rng, range(20)):
        copies = learned(rng, [(shape, rng.uniform(1, 1.4, shape))] * 60, 0.05)
        tables = [table for _, table in copies]
        assert len(cw.group_exchangeable(tables, rtol=0.055, up_to_scale=True)) == 1


NEARLY_SYMMETRIC = np.array([[1, 2], [2.1, 3]])


def test_the_graph_orients_a_table_that_noise_cannot():
    star = [(["hub", leaf], NEARLY_SYMMETRIC) for leaf in range(200)]
    noisy = learned(np.random.default_rng(0), star, 0.05, scaled=False)
    assert groups_of(noisy, rtol=0.052) == groups_of(star)


def test_other_tables_orient_a_table_that_noise_cannot():
    ring = [([i, (i + step) % 200], NEARLY_SYMMETRIC) for i in range(0, 200, 2) for step in (1, -1)]
    ring += [([i], np.array([1, 2 + i % 2])) for i in range(200)]
    noisy = learned(np.random.default_rng(0), ring, 0.05, scaled=False)
    assert groups_of(noisy, rtol=0.052) == groups_of(ring)


def test_a_chain_of_close_tables_is_not_one_group():
    groups = cw.group_exchangeable([[1, 1.001**step] for step in range(1000)], rtol=0.01)
    assert 48 <= len(groups) <= 100
    assert max(map(len, groups)) <= 21


def test_many_clusters_stay_whole():
    rng = np.random.default_rng(0)
    originals = rng.uniform(0.1, 1, (200, 1, 2, 2, 2))
    tables = (originals * rng.uniform(0.95, 1.05, (200, 100, 2, 2, 2))).reshape(-1, 2, 2, 2)
    assert len(cw.group_exchangeable(tables, rtol=0.053, up_to_scale=True)) <= 202


def test_outliers_do_not_break_a_cluster():
    rng = np.random.default_rng(0)
    cluster, others = rng.uniform(0.95, 1.05, (2000, 4)), rng.uniform(0.5, 2, (300, 4))
    groups = cw.group_exchangeable([*cluster, *others], rtol=0.055)
    assert groups[0][:2000] == list(range(2000))


@pytest.mark.parametrize("dtype", [float, int])
def test_scales_stay_in_log_z(dtype):
    table, scales = np.array([[1, 2], [3, 4]], dtype), [3, 10**9, 7]
    model = cw.FactorGraph((("hub", scale), scale * table) for scale in scales)
    lifted = cw.colour_passing(model, up_to_scale=True)
    (group,) = lifted.factors
    snapped = cw.FactorGraph((("hub", scale), group.table) for scale in scales)
    assert lifted.log_scale + cw.infer(snapped).log_evidence == pytest.approx(
        cw.infer(model).log_evidence, rel=1e-14
    )


@pytest.mark.parametrize(
    ("tables", "groups"),
    [
        ([[2**70, 1], [3 * 2**70, 3], [2**70 + 1, 1]], [[0, 1], [2]]),
        (
            [[2**60, 2**60 + 1], [1, 1], [0, 0], [-2, -2], 5, 7, -5],
            [[0], [1], [2], [3], [4, 5], [6]],
        ),
        ([[-(2**63), 0], [-1, 0], [True, False], [9, 0]], [[0, 1], [2, 3]]),
        ([[1.0, 2.0], [1.0, 2 + 1e-14], [0.1, 0.2]], [[0, 2], [1]]),
        ([[5e-324, 1e-323], [8e307, 1.6e308], [1.0, 2.0]], [[0, 1, 2]]),
        ([[1e-300, 1e300], [1e-305, 1e295], [1e300, 1e-300]], [[0, 1], [2]]),
        (
            [[-0.0, 1, np.inf], [0, 3, np.inf], [0, 3, -np.inf], [1e-320, 3, np.inf]],
            [[0, 1], [2], [3]],
        ),
        ([np.float32([0.1, 0.7]), [1.0, 7.0]], [[0, 1]]),
        ([], []),
    ],
)
def test_scales_alone_allow_only_rounding(tables, groups):
    assert cw.group_exchangeable(tables, up_to_scale=True) == groups


def test_bad_input_is_refused():
    model = cw.FactorGraph([("A", [1, 2])])
    for call, value in [(cw.group_exchangeable, [[1, 2]]), (cw.colour_passing, model)]:
        for rtol in (1, -0.1, math.nan):
            with refused(ValueError, "rtol"):
                call(value, rtol=rtol)
    with refused(ValueError, "NaN"):
        cw.group_exchangeable([[1, math.nan]], rtol=0.1)
    with refused(ValueError, "floats cannot hold"):
        cw.group_exchangeable([[2**70 + 1, 1], [0.5, 1]], up_to_scale=True)
    with refused(ValueError, "beyond the range"):
        cw.group_exchangeable([[10**400, 1]], rtol=0.1)
