"""What callers pass to inference, right or wrong, and what they get back."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from inference_support import assert_close, assert_marginals, bits, complete_model
from support import refused

import chordwise as cw

MODEL = cw.FactorGraph(
    [(["rain"], [0.8, 0.2]), (["rain", "wet"], [[0.9, 0.1], [0.1, 0.9]]), (["die"], [1, 2, 3])],
    {"rain": ["no", "yes"], "wet": ["True", "False"]},
)


def rows_of(rows, *arguments, **options):
    return cw.Engine(MODEL).infer_rows(rows, *arguments, **options)


def weighted(weights):
    return cw.infer(MODEL, likelihoods={"rain": weights}).marginals()


WRONG = [
    (TypeError, "pairs", lambda: cw.infer(5)),
    (TypeError, "mapping", lambda: cw.infer(MODEL, [("rain", "no")])),
    (TypeError, "mapping", lambda: MODEL.given(["rain"])),
    (ValueError, "snow", lambda: cw.infer(MODEL, {"snow": 0})),
    (ValueError, "snow", lambda: MODEL.given({"snow": 0})),
    (ValueError, "maybe.*no.*yes", lambda: cw.infer(MODEL, {"rain": "maybe"})),
    (ValueError, "die", lambda: cw.infer(MODEL, {"die": 3})),
    (ValueError, "die", lambda: cw.infer(MODEL, {"die": -1})),
    (ValueError, "wet", lambda: cw.infer(MODEL, {"wet": 0})),
    (TypeError, "mapping", lambda: cw.infer(MODEL, likelihoods=[1, 2])),
    (ValueError, "snow", lambda: cw.infer(MODEL, likelihoods={"snow": [1, 2]})),
    (ValueError, "2 states", lambda: weighted([1, 2, 3])),
    (ValueError, "2 states", lambda: weighted({"no": 1})),
    (ValueError, "negative", lambda: weighted([1, -1])),
    (ValueError, "finite", lambda: weighted([1, np.nan])),
    (TypeError, "numbers", lambda: weighted(["1", "2"])),
    (ValueError, "zero", lambda: weighted([0, 0])),
    (ValueError, "finite", lambda: cw.infer(cw.FactorGraph([("a", [1, np.inf])])).marginals()),
    (ValueError, "float", lambda: cw.infer(cw.FactorGraph([("a", [1, 10**400])])).marginals()),
    (ValueError, "memory", lambda: cw.infer(MODEL, memory=0)),
    (TypeError, "memory", lambda: cw.Engine(MODEL, memory="1 GB")),
    (ValueError, "threads", lambda: cw.Engine(MODEL, threads=0)),
    (TypeError, "progress", lambda: cw.infer(MODEL, progress=True)),
    (TypeError, "executor", lambda: cw.infer(MODEL, executor=4)),
    (TypeError, "list", lambda: cw.infer(MODEL).marginals("rain")),
    (ValueError, "snow", lambda: cw.infer(MODEL).most_probable(["snow"])),
    (ValueError, "twice", lambda: cw.infer(MODEL).joint(["rain", "rain"])),
    (TypeError, "order", lambda: cw.infer(MODEL).joint({"rain", "wet"})),
    (ValueError, "count", lambda: cw.infer(MODEL).sample(-1)),
    (TypeError, "count", lambda: cw.infer(MODEL).sample(2.5)),
    (TypeError, "seed", lambda: cw.infer(MODEL).sample(1, "a")),
    (TypeError, "DataFrame", lambda: rows_of([{"rain": "no"}])),
    (ValueError, "snow", lambda: rows_of({"snow": [0]})),
    (ValueError, "snow", lambda: rows_of({"rain": ["no"]}, ["snow"])),
    (ValueError, "maybe", lambda: rows_of({"rain": ["no", "maybe"]})),
    (ValueError, "die", lambda: rows_of({"die": [0.5]})),
    (ValueError, "1 to 2", lambda: rows_of({"rain": ["no"], "die": [0, 1]})),
    (TypeError, "rain", lambda: rows_of({"rain": "no"})),
    (ValueError, "twice", lambda: rows_of(pd.DataFrame([[0, 1]], columns=["die", "die"]))),
]


@pytest.mark.parametrize(("kind", "message", "call"), WRONG)
def test_a_wrong_argument_is_named(kind, message, call):
    with refused(kind, message):
        call()


def test_states_go_in_and_come_out_by_name():
    posterior = cw.infer(MODEL, {"wet": False})
    assert_close(posterior.marginals()["rain"], [4 / 13, 9 / 13])
    assert posterior.most_probable() == {"rain": "yes", "die": 2}
    assert set(posterior.sample(9)["wet"]) == {1}


@pytest.mark.parametrize("weights", [{"yes": 4, "no": 1}, pd.Series({"yes": 4, "no": 1}), (1, 4)])
def test_a_likelihood_is_a_sequence_or_a_mapping(weights):
    assert_close(weighted(weights)["rain"], [0.5, 0.5])


@pytest.mark.parametrize(
    "column",
    [
        [False, None, True],
        ["False", np.nan, "True"],
        pd.array([False, None, True], "boolean"),
        pd.array(["False", None, "True"], "string"),
        pd.Categorical(["False", None, "True"]),
    ],
)
def test_columns_of_each_type(column):
    for rows in ({"wet": column}, pd.DataFrame({"wet": column})):
        assert_close(rows_of(rows).marginals()["rain"][:, 1], [9 / 13, 0.2, 1 / 37])


def test_no_rows_and_no_samples():
    answers = rows_of({"rain": []})
    assert (answers.log_evidence.shape, answers.marginals()["die"].shape) == ((0,), (0, 3))
    assert cw.infer(MODEL).sample(0)["die"].shape == (0,)


def test_a_seed_decides_the_samples():
    first, again, other = (bits(cw.infer(MODEL).sample(99, seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert bits(cw.infer(MODEL).sample(99)) != bits(cw.infer(MODEL).sample(99))


def test_the_callers_objects_are_neither_changed_nor_kept():
    evidence, weights = {"wet": False}, np.array([2.0, 1.0, 0.0])
    frame = pd.DataFrame({"rain": ["no", None], "die": [np.nan, 2]})
    before = copy.deepcopy((evidence, weights.tolist(), frame))
    posterior = cw.infer(MODEL, evidence, likelihoods={"die": weights})
    rows_of(frame), MODEL.given(evidence)
    assert (evidence, weights.tolist()) == before[:2]
    assert frame.equals(before[2])
    evidence["wet"], weights[:] = True, 1
    expected = {"rain": [4 / 13, 9 / 13], "wet": [0, 1], "die": [0.5, 0.5, 0]}
    assert_marginals(posterior.marginals(), expected)
    posterior.marginals()["die"][:] = 7
    assert_marginals(posterior.marginals(), expected)


def test_an_engines_answers_do_not_depend_on_earlier_cases():
    model = complete_model(7, 3)
    engine, fresh = cw.Engine(model), bits(cw.Engine(model).infer({1: 2}).marginals())
    engine.infer({0: 1, 5: 0}).marginals(), engine.infer().sample(5), engine.infer_rows({2: [0]})
    assert bits(engine.infer({1: 2}).marginals()) == fresh


def test_a_pickled_engine_keeps_its_budget_and_its_bits():
    model = complete_model(9)
    engine = cw.Engine(model, memory=cw.infer(model).plan.memory // 4)
    ours, loaded = (each.infer({0: 1}) for each in (engine, pickle.loads(pickle.dumps(engine))))
    assert loaded.plan == ours.plan
    assert loaded.plan.conditioned
    assert bits(loaded.marginals()) == bits(ours.marginals())


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: cw.infer(MODEL, progress=progress).marginals(),
        lambda progress: cw.infer(
            complete_model(23), memory=1 << 20, progress=progress
        ).marginals(),
        lambda progress: rows_of({"die": [0, 1, None] * 100}, progress=progress),
    ],
)
def test_progress_rises_to_one(call):
    shares = []
    call(shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] == 1


def test_an_error_in_progress_stops_a_long_question():
    def stop(share):
        raise ZeroDivisionError(share)

    with pytest.raises(ZeroDivisionError) as caught:
        cw.infer(complete_model(36), memory=1 << 20, progress=stop).marginals()
    assert caught.value.args[0] < 1


def test_a_path_in_place_of_a_model_points_to_read(greenhouse):
    for path in (greenhouse, str(greenhouse)):
        with refused(TypeError, "to load a file use chordwise.read"):
            cw.infer(path)


def test_some_marginals_of_rows_can_be_chosen():
    answers = cw.Engine([("abc", np.ones((2, 2, 4)))]).infer_rows({"a": [0]}, ["b", "c"])
    assert {v: table.tolist() for v, table in answers.marginals(["c"]).items()} == {
        "c": [[0.25] * 4]
    }
    with refused(ValueError, "unknown node 'a'"):
        answers.marginals(["a"])


def test_a_refusal_says_if_the_memory_is_to_blame():
    with refused(ValueError, "operations in the memory allowed"):
        cw.infer(complete_model(38), memory=100).marginals()
    with refused(ValueError, "operations, and the limit"):
        cw.infer(complete_model(70)).marginals()
