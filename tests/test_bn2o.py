"""BN2O networks, against plain noisy-or tables."""

import pickle
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from support import refused

import chordwise as cw
from chordwise import reference
from chordwise.bn2o import BN2O, Auxiliary, random_bn2o, thumbnails

chances = st.sampled_from([0, 0.1, 0.35, 0.8, 1])


@st.composite
def networks(draw):
    shape = draw(st.integers(1, 3)), draw(st.integers(0, 3))
    weights, priors, leaks = (
        draw(st.lists(chances, min_size=count, max_size=count))
        for count in (shape[0] * shape[1], *shape)
    )
    return BN2O(np.reshape(weights, shape), priors, leaks)


def plain_tables(network):
    factors = [
        ([u], [1 - prior, prior]) for u, prior in zip(network.top, network.priors, strict=True)
    ]
    for v, leak in zip(network.bottom, network.leaks, strict=True):
        causes = {u: weight for u, finding, weight in network.edges if finding == v}
        table = np.empty((2,) * (len(causes) + 1))
        for present in product((0, 1), repeat=len(causes)):
            absent = (1 - leak) * np.prod(
                [1 - p for p, on in zip(causes.values(), present, strict=True) if on]
            )
            table[present] = absent, 1 - absent
        factors.append(([*causes, v], table))
    return cw.FactorGraph(factors)


def edge_set(edges):
    return set(map(frozenset, edges))


@given(networks(), st.booleans(), st.data())
def test_the_decomposition_gives_the_same_joint_probabilities(network, prune, data):
    nodes = network.top + network.bottom
    evidence = data.draw(st.dictionaries(st.sampled_from(nodes), st.integers(0, 1)))
    asked = [node for node in (network.top if prune else nodes) if node not in evidence]
    model = network.factor_graph(evidence, prune=prune)
    expected = reference.joint(plain_tables(network), asked, evidence)
    assert reference.joint(model, asked) == pytest.approx(expected, abs=1e-12)


@given(networks())
def test_the_three_graphs(network):
    brod = edge_set((u, Auxiliary(v)) for u, v, _ in network.edges)
    assert edge_set(network.brod_graph().edges) == brod
    assert edge_set(network.rod_graph().edges) == brod | edge_set(
        (v, Auxiliary(v)) for v in network.bottom
    )
    assert network.moral_graph() == plain_tables(network).graph
    assert network.rod_graph() == network.factor_graph().graph
    assert network.brod_graph() == network.factor_graph(dict.fromkeys(network.bottom, 1)).graph


@given(networks())
def test_every_way_to_build_agrees(network):
    dense = np.zeros((len(network.top), len(network.bottom)))
    for u, v, weight in network.edges:
        dense[network.top.index(u), network.bottom.index(v)] = weight
    priors = dict(zip(network.top, network.priors, strict=True))
    for other in [
        BN2O(sparse.csc_array(dense), priors, network.leaks),
        BN2O.from_edges(
            network.edges[::-1], priors, network.leaks, top=network.top, bottom=network.bottom
        ),
        pickle.loads(pickle.dumps(network)),
    ]:
        assert (other.edges, *other.priors, *other.leaks) == (
            network.edges,
            *network.priors,
            *network.leaks,
        )


def test_many_parents_need_no_large_table():
    model = BN2O(np.full((500, 1), 0.1)).factor_graph({"v0": 1})
    assert max(factor.table.size for factor in model.factors) == 4
    assert min(factor.table.min() for factor in model.factors) < 0


def test_random_edges_are_distinct_uniform_and_seeded():
    draws = [random_bn2o(2, 2, 1, seed).edges for seed in range(1200)]
    counts = Counter(frozenset(edge[:2] for edge in edges) for edges in draws)
    assert counts.keys() == edge_set(combinations(product(["u0", "u1"], ["v0", "v1"]), 2))
    assert min(counts.values()) > 160
    assert random_bn2o(2, 2, 1, 7).edges == draws[7]


@given(st.integers(1, 12), st.integers(1, 12), st.data())
def test_thumbnails_are_induced_by_their_interval(x, y, data):
    network, k = random_bn2o(x, y, 1, seed=0), data.draw(st.integers(1, x))
    found = thumbnails(network, k, repeats=2)
    assert len(found) == 4 * k
    for index, small in enumerate(found):
        assert small.top == network.top[x * (index // 4) // k : x * (index // 4 + 1) // k]
        leaving = [edge for edge in network.edges if edge[0] in small.top]
        assert len(small.bottom) == min(-(-y // k), len({v for _, v, _ in leaving}))
        assert list(small.edges) == [edge for edge in leaving if edge[1] in small.bottom]
        assert list(small.leaks) == [network.leaks[network.bottom.index(v)] for v in small.bottom]


@pytest.mark.parametrize(("rule", "share"), [("edges", 0.75), ("nodes", 0.5)])
def test_choosing_by_edges_favours_findings_with_many_parents(rule, share):
    network = BN2O([[1, 1], [1, 0], [1, 0]] * 2)
    chosen = [small.bottom == ("v0",) for small in thumbnails(network, 2, rule=rule, repeats=400)]
    assert np.mean(chosen) == pytest.approx(share, abs=0.05)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: BN2O([[1.5]]), ValueError, "weights must lie between 0 and 1, not 1.5"),
        (lambda: BN2O([[1]], priors=np.nan), ValueError, "priors must lie"),
        (lambda: BN2O([[1]], leaks=[0, 0]), ValueError, "leaks has shape"),
        (lambda: BN2O([[1]], priors={}), ValueError, "lacks the node 'u0'"),
        (lambda: BN2O([1]), ValueError, "must be a matrix"),
        (lambda: BN2O([["a"]]), TypeError, "real numbers"),
        (lambda: BN2O.from_edges([("a", "b")]), TypeError, "triples"),
        (lambda: BN2O.from_edges([("a", "b", 1)] * 2), ValueError, "given twice"),
        (lambda: BN2O.from_edges([("a", "b", 1), ("b", "c", 1)]), ValueError, "both layers.*'b'"),
        (lambda: BN2O([[1]]).factor_graph({"v0": 2}), ValueError, "must be 0 or 1"),
        (lambda: BN2O([[1]]).factor_graph({"v1": 1}), ValueError, "'v1'"),
        (lambda: random_bn2o(3, 3, 4, 0), ValueError, "at most x"),
        (lambda: thumbnails(BN2O([[1]]), 2), ValueError, "at most the number of top nodes"),
    ],
)
def test_bad_input(call, kind, message):
    with refused(kind, message):
        call()
