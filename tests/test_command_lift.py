"""`chordwise lift`: evidence, ignored axes and tolerances."""

import itertools
import json

import pytest
from test_command import command

import chordwise as cw


def lift(*arguments):
    return json.loads(command("lift", *arguments, "--json").stdout)


def test_evidence_is_sliced_in_and_everything_keeps_a_group(file_with):
    # With 1 in its first state, factor 0 ignores variable 2, and is then the same as factor 1.
    tables = "8 1 1 2 2 3 4 5 6  2 1 2  2 5 6  2 7 8"
    model = file_with("m.uai", f"MARKOV 5 2 2 2 2 2  4  3 1 0 2  1 3  1 1  1 4  {tables}")
    record = lift(model, "--evidence", "1=0", "--evidence", "4=0")
    assert record["variable_groups"] == [[0, 3], [1, 4], [2]]
    assert record["factor_groups"] == [[0, 1], [2, 3]]
    assert (record["observed"], record["constant_factors"], record["groups"]) == ([1, 4], [2, 3], 3)
    assert [1] in lift(model, "--evidence", "1=0", "--evidence", "4=1")["variable_groups"]


def test_tolerances(file_with):
    model = file_with("m.uai", "MARKOV 3 2 2 2  3 1 0 1 1 1 2  2 1 2  2 3 6  2 1 2.02")
    assert lift(model)["factor_groups"] == [[0], [1], [2]]
    assert lift(model, "--up-to-scale")["factor_groups"] == [[0, 1], [2]]
    record = lift(model, "--rtol", 0.01)
    assert record["factor_groups"] == [[0, 2], [1]]
    assert record["deviation"] == pytest.approx(1 - 1.01**-0.5)
    refusal = command("lift", model, "--rtol", 1)
    assert (refusal.returncode, refusal.stderr.count("rtol must be below 1")) == (2, 1)


def test_friends_and_smokers_with_evidence(public_data):
    path, evidence = (public_data / "uai" / f"fs-29.uai{end}.gz" for end in ("", ".evid"))
    model, record = cw.read(path), lift(path, "--evidence", evidence)
    assert record["groups"] == 117
    assert sorted(itertools.chain(*record["variable_groups"])) == list(model.variables)
    assert sorted(itertools.chain(*record["factor_groups"])) == list(range(76_212))
    lifted = cw.colour_passing(model.given(cw.read_evidence(evidence)), up_to_scale=True)
    assert len(lifted.variable_groups) + len(lifted.factor_groups) == 118
