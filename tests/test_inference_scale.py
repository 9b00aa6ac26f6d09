"""Long models and extreme numbers, where floats underflow, overflow and cancel."""

import math
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from inference_support import assert_close, assert_log, log
from scipy.special import logsumexp, softmax
from support import run_python

import chordwise as cw
from chordwise.bn2o import BN2O


def forward(logs, emitted, combine):
    """For each step and state, the paths that lead there, without that step's emission."""
    messages = np.zeros_like(emitted)
    for step in range(1, len(emitted)):
        messages[step] = combine.reduce((messages[step - 1] + emitted[step - 1])[:, None] + logs)
    return messages


@pytest.mark.parametrize("steps", [400, 20_000])
def test_a_hidden_markov_model(steps):
    random = np.random.default_rng(steps)
    moves, emissions = random.dirichlet([2] * 2, 2), random.dirichlet([1] * 20, 2)
    symbols = random.integers(20, size=steps)
    factors = [((step, step + 1), moves) for step in range(steps - 1)]
    factors += [((step, f"seen {step}"), emissions) for step in range(steps)]
    evidence = {f"seen {step}": symbol for step, symbol in enumerate(symbols)}
    posterior = cw.infer(cw.FactorGraph(factors), evidence)

    logs, emitted = np.log(moves), np.log(emissions).T[symbols]
    through = emitted + forward(logs, emitted, np.logaddexp)
    through += forward(logs.T, emitted[::-1], np.logaddexp)[::-1]
    assert_log(posterior.log_evidence, logsumexp(through[0]))
    assert_close(list(posterior.marginals(range(steps)).values()), softmax(through, axis=1), 1e-7)

    path = np.array(list(map(posterior.most_probable().get, range(steps))))
    viterbi = (forward(logs, emitted, np.maximum) + emitted)[-1].max()
    assert_log(logs[path[:-1], path[1:]].sum() + emitted[range(steps), path].sum(), viterbi)

    samples = posterior.sample(100, seed=0)
    shares = np.mean([samples[step] for step in range(steps)], axis=1)
    assert np.abs(shares - softmax(through, axis=1)[:, 1]).max() < 0.3


def test_naive_bayes_with_305_features():
    random = np.random.default_rng(0)
    tables, rows = random.dirichlet([20] * 20, (305, 3)), random.integers(20, size=(305, 40))
    model = cw.FactorGraph([(("label", feature), table) for feature, table in enumerate(tables)])
    logs = np.log(np.take_along_axis(tables, rows[:, None], axis=2)).sum(axis=0).T
    engine, evidence = cw.Engine(model), dict(enumerate(rows[:, 0]))
    for posterior in (cw.infer(model, evidence), engine.infer(evidence)):
        assert_close(posterior.marginals()["label"], softmax(logs[0]))
        assert_log(posterior.log_evidence, logsumexp(logs[0]))
        assert posterior.most_probable() == {"label": logs[0].argmax()}
    answers = engine.infer_rows(dict(enumerate(rows)), ["label"])
    assert_close(answers.marginals()["label"], softmax(logs, axis=1))
    assert_close(answers.log_evidence, logsumexp(logs, axis=1))


@pytest.mark.parametrize("shape", ["star", "chain"])
def test_2000_observations_for_a_state_and_then_2001_against(shape):
    sources = [0] * 4001 if shape == "star" else range(4001)
    factors = [((v, f"seen {n}"), [[0.9, 0.1], [0.1, 0.9]]) for n, v in enumerate(sources)]
    factors += [((v - 1, v), np.eye(2)) for v in sources if v]
    model, evidence = cw.FactorGraph(factors), {f"seen {n}": int(n >= 2000) for n in range(4001)}
    engine = cw.Engine(model)
    for posterior in (cw.infer(model, evidence), engine.infer(evidence)):
        assert_close(posterior.marginals()[0], [0.1, 0.9])
        assert_log(posterior.log_evidence, 2000 * math.log(0.09))
        assert set(posterior.most_probable().values()) == {1}
        assert 0.8 < posterior.sample(400, seed=0)[0].mean() < 0.97
    rows = {variable: [state, 1 - state, None] * 6 for variable, state in evidence.items()}
    found = engine.infer_rows(rows, [0]).marginals()[0]
    assert_close(found, [[0.1, 0.9], [0.9, 0.1], [0.5, 0.5]] * 6)


@pytest.mark.parametrize("scale", [1e300, 1e-300, 5e-324])
def test_the_scale_of_the_tables_changes_only_the_sum(scale):
    table = np.array([[3, 1], [1, 3]]) * scale
    posterior = cw.infer(cw.FactorGraph([((v, v + 1), table) for v in range(500)]), {0: 0})
    assert_close(posterior.marginals()[2], [10 / 16, 6 / 16])
    assert_log(posterior.log_evidence, 500 * math.log(4 * scale))


def noisy_or_posterior(network):
    """With every finding positive: the probability of that, and of each disease given that."""
    weights = {(disease, finding): Fraction(weight) for disease, finding, weight in network.edges}
    priors, sums = list(map(Fraction, network.priors)), {}
    for row in product([0, 1], repeat=len(priors)):
        present = [disease for disease, state in zip(network.top, row, strict=True) if state]
        sums[row] = math.prod(p if state else 1 - p for p, state in zip(priors, row, strict=True))
        for finding, leak in zip(network.bottom, map(Fraction, network.leaks), strict=True):
            sums[row] *= 1 - (1 - leak) * math.prod(1 - weights[d, finding] for d in present)
    whole = sum(sums.values())
    return whole, [sum(sums[row] for row in sums if row[d]) / whole for d in range(len(priors))]


@pytest.mark.parametrize("memory", [None, 400])
@pytest.mark.parametrize("findings", [1, 2, 8, 14, 24, 60])
def test_rank_one_noisy_or_tables_are_accurate_however_they_cancel(findings, memory):
    weights = np.random.default_rng(findings).uniform(0.05, 0.5, (4, findings))
    network = BN2O(weights, priors=0.001, leaks=0.001)
    model = network.factor_graph(dict.fromkeys(network.bottom, 1))
    posterior = cw.infer(model, memory=memory if findings < 10 else None)
    found = [marginal[1] for marginal in posterior.marginals(network.top).values()]
    whole, expected = noisy_or_posterior(network)
    assert found == pytest.approx(list(map(float, expected)), abs=1e-9)
    assert posterior.log_evidence == pytest.approx(log(whole), abs=1e-9)


FAR_CONTRADICTIONS = {
    "a chain of copies": ([((v, v + 1), np.eye(2)) for v in range(300)], {0: 0, 300: 1}),
    # No single table rules out any state.
    "an odd cycle of opposites": ([((v, (v + 1) % 31), 1 - np.eye(2)) for v in range(31)], {}),
    "a constant": ([((), 0.0)], {}),
}


@pytest.mark.parametrize("name", FAR_CONTRADICTIONS)
def test_impossible_evidence_far_from_the_query(name):
    factors, evidence = FAR_CONTRADICTIONS[name]
    model = cw.FactorGraph([(["query"], [0.3, 0.7]), *factors])
    engine = cw.Engine(model)
    for posterior in (cw.infer(model, evidence), engine.infer(evidence)):
        for question in (posterior.marginals, posterior.joint, posterior.most_probable):
            with pytest.raises(cw.ImpossibleEvidenceError):
                question(["query"])
    rows = {variable: [state] for variable, state in {"query": None, **evidence}.items()}
    answers = engine.infer_rows(rows, ["query"])
    assert answers.log_evidence.tolist() == [-np.inf]
    assert np.isnan(answers.marginals()["query"]).all()


LARGEST_DIFFERENCE_UNDER_A_CAP = """
import os, pathlib, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
import numpy as np, chordwise as cw
path, stem = sys.argv[1:]
model = cw.read(path)
marginals = cw.infer(model, cw.read_evidence(stem + ".evid")).marginals().values()
ours = np.concatenate([[len(marginals)], *([len(each), *each] for each in marginals)])
published = np.array(pathlib.Path(stem + ".MAR").read_text("utf-8").split()[1:], float)
print(np.abs(ours - published).max())
"""
PUBLISHED = {
    "Alchemy": [11],
    "CSP": [11, 12, 13],
    "DBN": [11, 13],
    "Grids": [11, 12, 15],
    "ObjectDetection": [11, 53],
    "Pedigree": [11, 13],
    "Promedus": [11, 13, 24, 37],
    "Segmentation": [11, 13],
    "linkage": [11, 12, 16, 21, 25],
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps process memory")
@pytest.mark.parametrize("name", [f"{kind}_{n}" for kind in PUBLISHED for n in PUBLISHED[kind]])
def test_published_marginals_within_two_gigabytes(public_data, name):
    stem = public_data / "uai" / f"{name}.uai"
    path = stem if stem.exists() else f"{stem}.gz"
    assert float(run_python(LARGEST_DIFFERENCE_UNDER_A_CAP, path, stem)) <= 1e-6
