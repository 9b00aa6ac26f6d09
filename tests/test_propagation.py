"""Belief propagation, against a ground oracle and the exact engine."""

import json
import math
import pickle
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inference_support import assert_log, assert_marginals, complete_model, grid_model
from support import cycle, grid, refused
from test_lifting import cases

import chordwise as cw
from chordwise import reference
from chordwise._cli import main
from chordwise._model import model_from_indices

# The largest and smallest make every table that holds them run in wide numbers.
POTENTIALS = st.sampled_from([0.0, 1e-200, 0.5, 1.0, 3.0, 1e200])
both_ways = pytest.mark.parametrize("lifted", [True, False])


@st.composite
def extreme_cases(draw):
    """The same symmetry, with zeros and with potentials of any size, and a scale on each table."""
    model, evidence = draw(cases())
    values = sorted({cell for _, table in model.factors for cell in table.ravel().tolist()})
    replace = np.vectorize({value: draw(POTENTIALS) for value in values}.get, [float])
    scales = st.sampled_from([1.0, 0.1, 7e20])
    factors = [(scope, draw(scales) * replace(table)) for scope, table in model.factors]
    return cw.FactorGraph(factors, model.states), evidence


@st.composite
def copied_cases(draw):
    """Enough factors of each shape to fill the lanes, and some left over."""
    model, evidence = draw(extreme_cases() | cases())
    copies = [
        ([v if v == model.variables[0] else (copy, v) for v in scope], table)
        for copy in range(9)
        for scope, table in model.factors[:3]
    ]
    first = model.variables[0]
    return cw.FactorGraph(copies, {first: model.states[first]}), {
        v: evidence[v] for v in {first} & {*evidence}
    }


@st.composite
def trees(draw):
    """Each factor joins one variable so far to some new ones."""
    states, factors = [draw(st.integers(1, 3))], []
    for _ in range(draw(st.integers(0, 7))):
        scope = [draw(st.integers(0, len(states) - 1))]
        for count in draw(st.lists(st.integers(1, 3), max_size=2)):
            scope.append(len(states))
            states.append(count)
        shape = [states[variable] for variable in scope]
        cells = st.lists(POTENTIALS, min_size=math.prod(shape), max_size=math.prod(shape))
        factors.append((scope, np.reshape(draw(cells), shape)))
    observed = draw(st.sets(st.integers(0, len(states) - 1), max_size=2))
    evidence = {v: draw(st.integers(0, states[v] - 1)) for v in sorted(observed)}
    return cw.FactorGraph(factors, dict(enumerate(states))), evidence


def assert_as_the_oracle(case, lifted, **options):
    try:
        marginals, log_evidence = reference.belief_propagation(*case, **options)
    except cw.ImpossibleEvidenceError:
        with pytest.raises(cw.ImpossibleEvidenceError):
            cw.belief_propagation(*case, tolerance=0, lifted=lifted, **options)
        return
    found = cw.belief_propagation(*case, tolerance=0, lifted=lifted, **options)
    assert found.iterations == options["iterations"]
    assert_marginals(found.marginals(), marginals)
    assert found.log_evidence == pytest.approx(log_evidence, rel=1e-9, abs=1e-9)


@both_ways
@settings(max_examples=150)
@given(cases() | extreme_cases(), st.integers(0, 4), st.sampled_from([0, 0, 0.5, 0.3125]))
def test_round_for_round_it_equals_the_ground_oracle(lifted, case, iterations, damping):
    assert_as_the_oracle(case, lifted, iterations=iterations, damping=damping)


@both_ways
@settings(max_examples=30)
@given(copied_cases(), st.sampled_from([0, 0.5]))
def test_so_do_factors_side_by_side_and_groups_of_many(lifted, case, damping):
    assert_as_the_oracle(case, lifted, iterations=2, damping=damping)


@both_ways
@settings(max_examples=200)
@given(trees())
def test_on_a_tree_it_is_exact(lifted, case):
    try:
        exact = cw.infer(*case)
        marginals = exact.marginals()
    except cw.ImpossibleEvidenceError:
        with pytest.raises(cw.ImpossibleEvidenceError):
            cw.belief_propagation(*case, lifted=lifted)
        return
    found = cw.belief_propagation(*case, lifted=lifted)
    assert found.converged
    assert_marginals(found.marginals(), marginals)
    assert_log(found.log_evidence, exact.log_evidence)


def star(counts, tables):
    """For each table, that many leaves around variable 0."""
    leaves = sum(counts)
    members = np.column_stack([np.zeros(leaves), np.arange(1, leaves + 1)]).astype(np.uint32)
    scopes = np.arange(0, 2 * leaves + 1, 2, np.uint32), members.ravel()
    cells = np.repeat(np.reshape(tables, (-1, 4)).astype(float), counts, axis=0).ravel()
    return model_from_indices(range(leaves + 1), np.full(leaves + 1, 2), scopes, cells)


@both_ways
@pytest.mark.parametrize("least", [1, 0])
def test_millions_of_messages_nearly_cancel(lifted, least):
    count = 1_000_000 if lifted else 50_000
    favours_one = np.array([[least, 2 - least], [2, 4]])
    found = cw.belief_propagation(
        star([count + 1, count], [favours_one, favours_one[::-1]]), lifted=lifted
    )
    assert found.converged
    assert found.marginals([0])[0] == pytest.approx([0.25, 0.75], rel=1e-8)
    assert found.log_evidence == pytest.approx(count * math.log(12) + math.log(8), rel=1e-12)
    assert found.groups == ((3, 2) if lifted else (2 * count + 2, 2 * count + 1))


def test_messages_that_square_themselves_around_zeros_settle():
    equal = [(pair, np.eye(2)) for pair in combinations(range(30), 2)]
    found = cw.belief_propagation(cw.FactorGraph([*equal, ([0], [1, 2])]))
    assert found.converged
    assert found.marginals()[5].tolist() == [0, 1]


def test_a_change_too_small_to_see_in_the_marginals_is_not_convergence():
    chain = [((i, i + 1), np.eye(2)) for i in range(40)]
    model = cw.FactorGraph([*chain, ([0], [1, 1e-200]), ([40], [1e-250, 1])])
    assert not cw.belief_propagation(model, iterations=40).converged
    assert cw.belief_propagation(model).marginals()[0] == pytest.approx([1e-50, 1], rel=1e-9, abs=0)


def test_a_probability_that_shrinks_for_ever_counts_as_settled():
    ring = cw.FactorGraph([*((edge, np.eye(2)) for edge in cycle(3)), ([0], [1, 0.01])])
    found = cw.belief_propagation(ring)
    assert found.converged
    assert 0 < found.marginals()[1][1] < 1e-20


def test_an_oscillation_is_reported_and_by_default_damped():
    repelling = [(pair, [[1, 3], [3, 1]]) for pair in combinations(range(6), 2)]
    model = cw.FactorGraph([*repelling, *(([v], [1, 2]) for v in range(6))])
    undamped, default = cw.belief_propagation(model, damping=0), cw.belief_propagation(model)
    assert (undamped.converged, undamped.iterations) == (False, 1000)
    assert "not converged" in repr(undamped)
    assert default.converged
    assert_marginals(
        default.marginals(), cw.belief_propagation(model, damping=0.7).marginals(), 1e-7
    )


def test_heavy_damping_does_not_pass_for_convergence():
    model = cw.FactorGraph([("a", [1, 1.0001])])
    assert not cw.belief_propagation(model, iterations=3, tolerance=1e-5, damping=0.99).converged


def test_evidence_and_scales_do_not_hide_groups():
    """Every pair's factor has its own scale, and ignores both people unless they are friends."""
    random, people = np.random.default_rng(0), range(12)
    table = np.array([np.ones((2, 2)), [[2, 1], [1, 3]]])
    factors = [(((x, y), x, y), random.uniform(1, 9) * table) for x, y in permutations(people, 2)]
    evidence = {(x, y): int((x + 1) % 12 == y) for x, y in permutations(people, 2)}
    lifted, ground = (
        cw.belief_propagation(cw.FactorGraph(factors), evidence, lifted=each)
        for each in (True, False)
    )
    assert lifted.groups == (1, 2)
    assert_marginals(lifted.marginals(), ground.marginals())
    assert_log(lifted.log_evidence, ground.log_evidence)


def test_close_tables_count_as_one():
    random = np.random.default_rng(0)
    noisy = [
        (edge, random.uniform(1, 9) * random.uniform(1, 1.001, (2, 2)) * [[3, 1], [1, 2]])
        for edge in cycle(200)
    ]
    close, exact = (cw.belief_propagation(cw.FactorGraph(noisy), rtol=each) for each in (0.002, 0))
    assert (close.groups, exact.groups) == ((1, 1), (200, 200))
    assert 0 == exact.deviation < close.deviation <= 0.002
    assert_marginals(close.marginals(), exact.marginals(), 0.01)
    assert close.log_evidence == pytest.approx(exact.log_evidence, rel=1e-4)


def test_colour_passing_is_skipped_where_it_cannot_pay():
    """The last two factors would be one group."""
    model = cw.FactorGraph([*grid_model(10).factors, ("a", [1, 2]), ("b", [1, 2])])
    assert cw.belief_propagation(model).groups == (102, 182)
    uniform = cw.FactorGraph([(edge, [[2, 1], [1, 3]]) for edge in grid(10)])
    assert cw.belief_propagation(uniform).groups[0] == 15


def test_the_result_is_immutable_and_pickles(greenhouse):
    model = cw.read(greenhouse)
    found = cw.belief_propagation(model)
    next(iter(found.marginals().values()))[:] = 0
    copy = pickle.loads(pickle.dumps(found))
    chosen = model.variables[::-2]
    assert_marginals(
        copy.marginals(chosen), {v: cw.belief_propagation(model).marginals()[v] for v in chosen}
    )
    assert (copy.marginals([]), copy.log_evidence, repr(copy)) == (
        {},
        found.log_evidence,
        repr(found),
    )
    with pytest.raises(AttributeError):
        found.converged = False


def test_bad_input():
    model = cw.FactorGraph([("a", [1, 2])])
    for options, kind, cause in [
        ({"iterations": -1}, ValueError, "iterations must be at least 0"),
        ({"tolerance": math.nan}, ValueError, "tolerance must be finite"),
        ({"damping": 1}, ValueError, "damping must be below 1"),
        ({"rtol": 1}, ValueError, "rtol must be below 1"),
        ({"lifted": "no"}, TypeError, "lifted must be"),
        ({"evidence": {"a": 2}}, ValueError, "no state 2"),
    ]:
        with refused(kind, cause):
            cw.belief_propagation(model, **options)
    for table, cause in [([1, -1], "no negative cell"), ([1, math.inf], "not finite")]:
        with refused(ValueError, cause):
            cw.belief_propagation(cw.FactorGraph([("a", table)]))


def test_the_command_answers_what_it_refuses_exactly_and_says_how(tmp_path, capsys):
    model, path = complete_model(70), tmp_path / "dense.uai"
    cw.write(model, path)

    def run(*arguments):
        return main(["infer", str(path), *arguments]), *capsys.readouterr()

    code, _, error = run()
    assert code == 2
    assert "--approximate" in error
    record, found = json.loads(run("--approximate", "--json")[1]), cw.belief_propagation(model)
    assert (record["approximate"], record["converged"]) == (True, found.converged)
    assert record["marginals"]["3"] == pytest.approx(found.marginals()[3])
    _, text, error = run("--approximate", "--iterations", "2")
    assert "approximate probability" in text
    assert all("did NOT converge in 2 rounds" in each for each in (text, error))
    _, text, error = run("--approximate", "--uai", "PR")
    assert float(text.split()[1]) == pytest.approx(found.log_evidence / math.log(10))
    assert "approximate" in error
    for arguments, cause in [
        (["--approximate", "--most-probable"], "not --most-probable"),
        (["--approximate", "--threads", "2"], "--threads is for exact answers"),
        (["--damping", "0.5"], "--damping is for --approximate"),
    ]:
        assert cause in run(*arguments)[2]
