"""Models on which pgmpy's own arithmetic overflows, runs out of memory or answers wrongly."""

import numpy as np
import pandas as pd
import pgmpy.inference as stock
import pytest
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork, NaiveBayes
from pgmpy_support import ENGINES, bayesian, chain, copier, markov
from scipy.special import logsumexp, softmax
from support import refused

import chordwise as cw
import chordwise.pgmpy as ours

each_engine = pytest.mark.parametrize("engine", ENGINES)


@each_engine
def test_a_long_hidden_markov_model(engine):
    rng, steps = np.random.default_rng(0), 400
    move, emit = rng.dirichlet([3, 3], 2), rng.dirichlet(np.ones(20), 2)
    symbols, hidden = rng.integers(20, size=steps), list(range(steps))
    factors = [([0], [0.5, 0.5]), *(((t - 1, t), move) for t in hidden[1:])]
    network = bayesian(cw.FactorGraph(factors + [((t, f"o{t}"), emit) for t in hidden]))
    evidence = {f"o{t}": f"s{symbols[t]}" for t in hidden}
    best = forward = np.log(0.5 * emit[:, symbols[0]])
    for symbol in symbols[1:]:
        step = np.log(move * emit[:, symbol])
        best, forward = (best[:, None] + step).max(0), logsumexp(forward[:, None] + step, 0)
    found = engine(network).map_query(hidden, evidence)
    path = np.array([int(found[t][1:]) for t in hidden])
    score = np.log([0.5, *move[path[:-1], path[1:]], *emit[path, symbols]]).sum()
    assert score == pytest.approx(best.max(), rel=1e-12)
    marginals = engine(network).query(hidden, evidence, joint=False)
    assert marginals[steps - 1].values == pytest.approx(softmax(forward))


@each_engine
def test_naive_bayes_with_many_features(engine):
    rng = np.random.default_rng(0)
    tables, seen = rng.dirichlet(np.full(20, 50), (305, 3)), rng.integers(20, size=305)
    features = [(("label", v), table) for v, table in enumerate(tables)]
    network = bayesian(cw.FactorGraph([(["label"], np.full(3, 1 / 3)), *features]))
    expected = softmax(np.log(tables[range(305), :, seen]).sum(0))
    evidence, label = {v: f"s{state}" for v, state in enumerate(seen)}, f"s{expected.argmax()}"
    assert engine(network).query(["label"], evidence).values == pytest.approx(expected)
    assert engine(network).map_query(["label"], evidence) == {"label": label}
    with ours.patch():
        assert network.predict(pd.DataFrame([evidence]))["label"].tolist() == [label]


def test_alchemy_equals_its_published_marginals(public_data):
    model = cw.read(public_data / "uai" / "Alchemy_11.uai")
    numbers = (public_data / "uai" / "Alchemy_11.uai.MAR").read_text("utf-8").split()[2:]
    expected, network = np.array(numbers, float).reshape(-1, 3)[:, 1:], markov(model)
    answers = [ours.BeliefPropagation(network).query(model.variables, joint=False)]
    with pytest.warns(RuntimeWarning, match="normalised"):
        answers.append(ours.VariableElimination(network).query(model.variables, joint=False))
    for answer in answers:
        assert np.allclose([answer[v].values for v in model.variables], expected, atol=1e-5)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_a_scale_beyond_floats_leaves_normalised_answers(scale):
    links = [((v, v + 1), scale * np.array([[1, 1], [3, 3]])) for v in range(20)]
    network = markov(cw.FactorGraph(links))
    with pytest.warns(RuntimeWarning, match="normalised"):
        assert ours.VariableElimination(network).query([0]).values == pytest.approx([0.25, 0.75])
    inference = ours.BeliefPropagation(network)
    with pytest.warns(RuntimeWarning, match="normalised"):
        inference.calibrate()
    (belief,) = (each for clique, each in inference.clique_beliefs.items() if 0 in clique)
    assert belief.marginalize([1], inplace=False).values == pytest.approx([0.25, 0.75])


@each_engine
def test_all_marginals_of_a_chain_need_no_joint(engine):
    network, later = chain(41), list(range(1, 41))
    expected = 0.5 + 0.5 * 0.8 ** np.array(later)
    answers = engine(network).query(later, {0: "s0"}, joint=False)
    assert [answers[v].values[0] for v in later] == pytest.approx(expected)
    with ours.patch():
        frame = network.predict_probability(pd.DataFrame({0: ["s0"]}))
    assert frame.loc[0, [f"{v}_s0" for v in later]].tolist() == pytest.approx(expected)


@each_engine
def test_true_selects_a_name_or_else_an_index(engine):
    for names, expected in [(["True", "False"], 0.032), ([0, 1], 0.0029)]:
        network = DiscreteBayesianNetwork([("Smoker", "Cancer")])
        states = dict.fromkeys(network, names)
        network.add_cpds(
            TabularCPD("Smoker", 2, [[0.3], [0.7]], state_names=states),
            TabularCPD("Cancer", 2, [[0.032, 0.0029], [0.968, 0.9971]], ["Smoker"], [2], states),
        )
        answer = engine(network).query(["Cancer"], {"Smoker": True})
        assert answer.values[0] == pytest.approx(expected)
        answers = cw.infer(network, {"Smoker": True}).marginals()
        assert answers["Cancer"][0] == pytest.approx(expected)


@each_engine
def test_forbidden_evidence_is_an_error(engine):
    inference = engine(copier())
    for ask in (inference.query, inference.map_query):
        with pytest.raises(cw.ImpossibleEvidenceError):
            ask(["c"], {"a": "s0", "b": "s1"})


@each_engine
def test_rounded_descendants_do_not_count(engine):
    network = bayesian(cw.FactorGraph([("a", [0.5, 0.5]), ("ab", [[0.5, 0.495], [0.5, 0.505]])]))
    assert engine(network).query(["a"]).values.tolist() == [0.5, 0.5]


def test_constant_columns_keep_cliques_small():
    constants = {f"c{index}": "same" for index in range(55)}
    data = pd.DataFrame({"label": list("aaab"), "x": list("uuvv"), **constants})
    network = NaiveBayes()
    network.fit(data, "label")
    assert set(map(len, ours.junction_tree(network))) == {2}
    for engine in ENGINES:
        assert engine(network).query(["label"], {"x": "v"}).values == pytest.approx([0.5, 0.5])
        assert engine(network).map_query() == {"label": "a", "x": "u", **constants}
    inference = ours.BeliefPropagation(network)
    inference.calibrate()
    totals = [belief.values.sum() for belief in inference.get_clique_beliefs().values()]
    assert totals == pytest.approx([1] * 56)


def test_evidence_makes_a_model_without_a_tree_easy(public_data):
    model = cw.read(public_data / "uai" / "fs-07.uai")
    numbers = list(map(int, (public_data / "uai" / "fs-07.uai.evid").read_text("utf-8").split()))
    evidence = dict(zip(numbers[1::2], numbers[2::2], strict=True))
    free = [v for v in model.variables if v not in evidence][:3]
    with ours.patch():
        inference = stock.BeliefPropagation(markov(model))
        answer = inference.query(free, {v: f"s{state}" for v, state in evidence.items()})
    assert answer.values == pytest.approx(cw.infer(model, evidence).joint(free))
    with refused(ValueError, "table cells"):
        inference.calibrate()
