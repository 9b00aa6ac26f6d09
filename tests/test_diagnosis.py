"""BN2O posteriors, against the noisy-or definition in exact fractions."""

import csv
import math
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import refused

import chordwise as cw
from chordwise.bn2o import BN2O, random_bn2o

chances = st.sampled_from([0.0, 1.0, 1e-3, 1e-9, 1e-20, 1e-150, 1 - 1e-12]) | st.floats(0.01, 0.99)


def by_enumeration(network, evidence):
    """The posteriors, or None if the evidence is impossible."""
    weights = {(disease, finding): Fraction(weight) for disease, finding, weight in network.edges}
    sums = {}
    for row in product([0, 1], repeat=len(network.top)):
        states = dict(zip(network.top, row, strict=True))
        present = [disease for disease in network.top if states[disease]]
        priors = map(Fraction, network.priors)
        sums[row] = math.prod(p if state else 1 - p for p, state in zip(priors, row, strict=True))
        sums[row] *= all(evidence.get(disease, state) == state for disease, state in states.items())
        for finding, leak in zip(network.bottom, map(Fraction, network.leaks), strict=True):
            absent = (1 - leak) * math.prod(1 - weights.get((d, finding), 0) for d in present)
            sums[row] *= {0: absent, 1: 1 - absent, None: 1}[evidence.get(finding)]
    if not (whole := sum(sums.values())):
        return None
    return {
        disease: float(sum(sums[row] for row in sums if row[index]) / whole)
        for index, disease in enumerate(network.top)
    }


@st.composite
def diagnoses(draw):
    shape = draw(st.integers(1, 4)), draw(st.integers(0, 7))
    weights, priors, leaks = (
        draw(st.lists(chances, min_size=count, max_size=count))
        for count in (shape[0] * shape[1], *shape)
    )
    network = BN2O(np.reshape(weights, shape), priors, leaks)
    states = {v: draw(st.sampled_from([1, 1, 1, 0, None])) for v in network.bottom}
    states[network.top[0]] = draw(st.sampled_from([None, None, None, 0, 1]))
    return network, {node: state for node, state in states.items() if state is not None}


@settings(max_examples=300)
@given(diagnoses(), st.sampled_from([None, 300]))
def test_posteriors_against_exact_fractions(diagnosis, memory):
    network, evidence = diagnosis
    if (expected := by_enumeration(network, evidence)) is None:
        with pytest.raises(cw.ImpossibleEvidenceError):
            network.posteriors(evidence)
    else:
        memory = memory if len(evidence) < 3 else None
        assert network.posteriors(evidence, memory=memory) == pytest.approx(expected, abs=1e-9)


def test_negative_findings_do_not_underflow():
    # Each disease is spared with a chance of 1e-1000, and one of them must be present.
    weights = np.full((2, 1001), 0.9)
    weights[1, 0] = 0.8
    network = BN2O(weights[:, :1001], priors=0.5, leaks=[0.1] * 1000 + [0])
    evidence = {**dict.fromkeys(network.bottom, 0), network.bottom[-1]: 1}
    assert list(network.posteriors(evidence).values()) == pytest.approx([1 / 3, 2 / 3], abs=1e-9)


def test_forty_positive_findings_on_a_network_of_qmr_size():
    network = random_bn2o(570, 4075, 11, seed=1)
    found = network.posteriors(dict.fromkeys(network.bottom[:40], 1))
    # The same question from the plain rank-one tables, which are eliminated in another order.
    plain = cw.infer(network.factor_graph(dict.fromkeys(network.bottom[:40], 1), prune=True))
    expected = {disease: marginal[1] for disease, marginal in plain.marginals(network.top).items()}
    assert found == pytest.approx(expected, abs=1e-9)


def test_too_many_entangled_findings_are_refused():
    network = BN2O(np.full((70, 70), 0.5))
    with refused(ValueError, "operations.*most to blame"):
        network.posteriors(dict.fromkeys(network.bottom, 1))


def test_appendicitis_from_its_fourteen_likeliest_symptoms(public_data):
    with (public_data / "bn2o" / "HealthKnowledgeGraph.csv").open(
        newline="", encoding="utf-8"
    ) as stream:
        _, *rows = csv.reader(stream)
    edges = [
        (("disease", disease), symptom, float(weight))
        for disease, listed in rows
        for symptom, weight in re.findall(r"\s*(.+?) \(([\d.]+)\),?", listed)
    ]
    symptoms = [symptom for (_, disease), symptom, _ in edges if disease == "appendicitis"]
    found = BN2O.from_edges(edges, 0.001, 0.001).posteriors(dict.fromkeys(symptoms[:14], 1))
    assert found["disease", "appendicitis"] == pytest.approx(0.87, abs=0.01)
