"""Models large enough for each path of the kernel, against one dense array from numpy.einsum."""

import math

import numpy as np
import pytest
from inference_support import (
    assert_close,
    assert_log,
    assert_marginals,
    bits,
    complete_model,
    random_model,
    widened,
    with_factors,
)
from scipy.stats import binom

import chordwise as cw

# The cells of the joint table, and how many models have that many.
SIZES = {300: 12, 5000: 12, 150_000: 6, 3_000_000: 2}
MODELS = [(cells, seed) for cells, count in SIZES.items() for seed in range(count)]


def mixed_model(cells, seed):
    """Mixed state counts, scopes in any order, and tables from tiny to nearly the joint's size."""
    random, states = np.random.default_rng([cells, seed]), []
    choices = [[2, 2, 3, 4, 5], [2, 3, 7, 8, 9, 17], [2], [2, 3, 33]][seed % 4]
    while math.prod(states) * 2 <= cells:
        states.append(random.choice([n for n in choices if math.prod(states) * n <= cells]))
    count = len(states)
    arities = [max(count - 2, 1), count // 2 + 1, count // 2 + 1, *random.integers(1, 4, count)]
    scopes = [random.permutation(count)[:arity].tolist() for arity in arities]
    model = random_model([*scopes, *([variable] for variable in range(count))], states, seed)
    if seed % 3 == 2:
        scope, table = model.factors[1]
        model = with_factors(model, [(scope, 1.0 * (random.random(table.shape) < 0.3))])
    return model


def dense(model):
    whole, axes = np.ones(list(model.states.values())), list(model.variables)
    for scope, table in model.factors:
        shape = [model.states[axis] if axis in scope else 1 for axis in axes]
        whole *= np.einsum(table, list(scope), sorted(scope)).reshape(shape)
    return whole


def summed(whole, variables):
    return np.einsum(whole, range(whole.ndim), list(variables))


def check_against_dense(posterior, whole, seed):
    random, total = np.random.default_rng(seed), whole.sum()
    some = random.permutation(whole.ndim)[: whole.ndim // 2 + 1].tolist()
    marginals = {variable: summed(whole, [variable]) / total for variable in range(whole.ndim)}
    assert_log(posterior.log_evidence, math.log(total))
    assert_marginals(posterior.marginals(), marginals)
    assert_marginals(posterior.marginals(some), {v: marginals[v] for v in some})
    assert_close(posterior.joint(some), summed(whole, some) / total)
    for variables in (range(whole.ndim), some):
        table, best = summed(whole, variables), posterior.most_probable(variables)
        assert_close(table[tuple(best.values())], table.max())
    samples, pair = posterior.sample(2000, seed), some[:2]
    assert whole[tuple(samples.values())].all()
    counts, shares = np.zeros_like(summed(whole, pair)), summed(whole, pair) / total
    np.add.at(counts, tuple(samples[variable] for variable in pair), 1)
    assert np.min([binom.cdf(counts, 2000, shares), binom.sf(counts - 1, 2000, shares)]) > 1e-10


@pytest.mark.parametrize(("cells", "seed"), MODELS)
def test_sums_and_maxima_in_floats_and_in_wide_numbers(cells, seed):
    model = mixed_model(cells, seed)
    whole = dense(model)
    for each in (model, widened(model)):
        check_against_dense(cw.infer(each, threads=3), whole, seed)


@pytest.mark.parametrize("form", [lambda model: model, widened], ids=["floats", "wide"])
@pytest.mark.parametrize("seed", range(4))
def test_conditioning_on_many_variables(seed, form):
    model = complete_model(10, np.random.default_rng(seed).integers(2, 5, 10), seed)
    memory = cw.infer(model).plan.memory // 12
    posterior = cw.infer(form(model), memory=memory)
    assert len(posterior.plan.conditioned) > 1
    assert posterior.plan.memory <= memory
    check_against_dense(posterior, dense(model), seed)


@pytest.mark.parametrize(("cells", "seed"), [each for each in MODELS if each[0] <= 5000])
def test_rows_and_single_cases_of_an_engine(cells, seed):
    model, random = mixed_model(cells, seed), np.random.default_rng(seed)
    whole, engine = dense(model), cw.Engine(widened(model) if seed % 5 == 4 else model)
    rows = {
        variable: np.where(random.random(140) < share, random.integers(count, size=140), np.nan)
        for (variable, count), share in zip(model.states.items(), [0.5, 1, 0.3], strict=False)
    }
    answers = engine.infer_rows(rows)
    for row in range(0, 140, 12):
        evidence = {v: int(column[row]) for v, column in rows.items() if column[row] >= 0}
        index = tuple(evidence.get(variable, slice(None)) for variable in model.variables)
        agreeing = np.zeros_like(whole)
        agreeing[index] = whole[index]
        if not agreeing.any():
            assert answers.log_evidence[row] == -np.inf
            continue
        expected = {v: summed(agreeing, [v]) / agreeing.sum() for v in model.variables}
        assert_log(answers.log_evidence[row], math.log(agreeing.sum()))
        assert_marginals({v: table[row] for v, table in answers.marginals().items()}, expected)
        assert_marginals(engine.infer(evidence).marginals(), expected)


@pytest.mark.parametrize("memory", [None, 4 << 20])
def test_threads_change_no_bit(memory):
    model = complete_model(15, [3] * 14 + [4])

    def answers(threads):
        posterior = cw.infer(model, threads=threads, memory=memory)
        assert posterior.plan.operations > 2_000_000 * posterior.plan.cases
        assert bool(posterior.plan.conditioned) == (memory is not None)
        return (
            bits(posterior.marginals()),
            posterior.log_evidence,
            posterior.joint([5, 2]).tobytes(),
            posterior.most_probable(),
            bits(posterior.sample(50, seed=1)),
        )

    assert answers(1) == answers(3)


def test_threads_change_no_bit_of_any_row():
    model, random = complete_model(8, 3), np.random.default_rng(0)
    rows = {variable: random.choice([0, 1, 2, np.nan], 700) for variable in range(4)}
    one, three = (cw.Engine(model, threads=threads).infer_rows(rows) for threads in (1, 3))
    assert bits(one.marginals()) == bits(three.marginals())
    assert one.log_evidence.tobytes() == three.log_evidence.tobytes()
