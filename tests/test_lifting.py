"""Colour passing and the compressed graph."""

import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cycle, edge_table, refused

import chordwise as cw
from chordwise import reference
from chordwise import strategies as cws

S, T, U = np.array([[1, 2], [2, 3]]), np.array([[1, 2], [3, 4]]), np.array([[1, 3], [2, 4]])
A, B, C, D = np.indices((2, 2, 2, 2))
PAIRS = 1 + 4 * np.minimum(2 * A + B, 2 * C + D) + np.maximum(2 * A + B, 2 * C + D)
SQUARE = edge_table(cycle(4), 4)


@st.composite
def cases(draw):
    model = draw(cws.factor_graphs(max_variables=7, max_arguments=4) | symmetric_models())
    observed = draw(st.sets(st.sampled_from(model.variables), max_size=2))
    return model, {v: draw(st.integers(0, model.states[v] - 1)) for v in sorted(observed)}


def symmetric_models():
    """Tables whose symmetries are more than commuting arguments."""
    factors = st.tuples(
        st.permutations(range(6)).map(lambda order: order[:4]), st.sampled_from([PAIRS, SQUARE])
    )
    return st.lists(factors, min_size=1, max_size=3).map(cw.FactorGraph)


def as_sets(groups):
    return set(map(frozenset, groups))


@pytest.mark.parametrize(
    ("factors", "evidence", "groups"),
    [
        ([("AB", T), ("BC", U)], None, "AC B"),
        ([("AB", T), ("BC", U)], {"A": 0}, "A B C"),
        ([("AB", T), ("BC", [[5, 6], [6, 7]]), ("CD", U)], None, "AD BC"),
        ([("AB", S), ("BC", S)], None, "AC B"),
        ([("ABCD", 1 + A + B + 3 * (C + D))], None, "AB CD"),
        ([("ABCD", PAIRS)], None, "AC BD"),
        ([("ABCD", SQUARE)], None, "ABCD"),
        ([("ABCD", SQUARE)], {"A": 1}, "A BD C"),
        ([], None, ""),
    ],
)
def test_the_worked_cases(factors, evidence, groups):
    assert as_sets(cw.colour_passing(cw.FactorGraph(factors), evidence).variable_groups) == as_sets(
        groups.split()
    )


def test_the_worked_commutative_sets():
    assert cw.commutative_arguments(PAIRS) == []
    assert cw.commutative_arguments(SQUARE) == [(0, 2), (1, 3)]


@settings(max_examples=300)
@given(cases())
def test_groups_are_the_oracles(case):
    lifted = cw.colour_passing(*case)
    variable_groups, factor_groups = reference.colour_passing(*case)
    assert list(map(list, lifted.variable_groups)) == variable_groups
    assert list(map(list, lifted.factor_groups)) == factor_groups


@given(
    cws.graphs(min_nodes=20, max_nodes=40)
    | st.integers(2, 40).map(lambda n: cw.as_graph(nx.random_labeled_tree(n, seed=n)))
)
def test_groups_that_take_many_rounds_are_the_oracles(graph):
    model = cw.FactorGraph([(edge, S) for edge in graph.edges])
    assert (
        list(map(list, cw.colour_passing(model).variable_groups))
        == reference.colour_passing(model)[0]
    )


@given(cases(), st.data())
def test_shuffling_factors_and_arguments_changes_nothing(case, data):
    model, evidence = case
    order, factors = data.draw(st.permutations(range(len(model.factors)))), []
    for scope, table in (model.factors[index] for index in order):
        axes = data.draw(st.permutations(range(len(scope))))
        factors.append(([scope[axis] for axis in axes], table.transpose(axes)))
    shuffled = cw.colour_passing(
        cw.FactorGraph(factors, dict(reversed(model.states.items()))), evidence
    )
    lifted = cw.colour_passing(model, evidence)
    assert as_sets(shuffled.variable_groups) == as_sets(lifted.variable_groups)
    assert as_sets([order[i] for i in group] for group in shuffled.factor_groups) == as_sets(
        lifted.factor_groups
    )


def propagate(priors, factors, counts):
    """Parallel loopy belief propagation. Factors are (scope, positions, table), and `counts` maps
    (variable, factor, position) to how many such edges a variable has."""
    messages = {edge: np.ones(len(priors[edge[0]])) for edge in counts}

    def belief(variable, without=None):
        heard = [
            messages[edge] ** (count - (edge == without))
            for edge, count in counts.items()
            if edge[0] == variable
        ]
        total = np.prod([priors[variable], *heard], axis=0)
        return total / total.sum()

    def send(_, index, position):
        scope, positions, table = factors[index]
        operands = [table, list(range(len(scope)))]
        for axis in set(range(len(scope))) - {position}:
            operands += [belief(scope[axis], without=(scope[axis], index, positions[axis])), [axis]]
        message = np.einsum(*operands, [position])
        return message / message.sum()

    for _ in range(4):
        messages = {edge: send(*edge) for edge in counts}
    return {variable: belief(variable) for variable in priors}


@given(cases())
def test_propagation_on_the_compressed_graph_gives_the_ground_beliefs(case):
    def prior(states, observed):
        return np.ones(states) if observed is None else np.eye(states)[observed]

    model, evidence = case
    ground = propagate(
        {v: prior(model.states[v], evidence.get(v)) for v in model.variables},
        [(scope, range(len(scope)), table) for scope, table in model.factors],
        {
            (v, index, axis): 1
            for index, (scope, _) in enumerate(model.factors)
            for axis, v in enumerate(scope)
        },
    )
    lifted = pickle.loads(pickle.dumps(cw.colour_passing(model, evidence)))
    compressed = propagate(
        {
            number: prior(group.states, group.observed)
            for number, group in enumerate(lifted.variables)
        },
        [(group.scope, group.positions, group.table) for group in lifted.factors],
        {edge[:3]: edge.multiplicity for edge in lifted.edges},
    )
    for number, group in enumerate(lifted.variable_groups):
        assert lifted.variables[number][:2] == (group[0], len(group))
        for variable in group:
            assert compressed[number] == pytest.approx(ground[variable])


def test_a_long_chain_with_a_hub_folds_in_the_middle():
    length = 30_000
    factors = [((i, i + 1), S) for i in range(length - 1)] + [
        (("hub", i), T) for i in range(length)
    ]
    groups = cw.colour_passing(cw.FactorGraph(factors)).variable_groups
    assert groups == (*((i, length - 1 - i) for i in range(length // 2)), ("hub",))


def test_evidence_takes_names_or_indices():
    model = cw.FactorGraph([("AB", S)], {"A": ["no", "yes"], "B": [5, 7]})
    assert len(cw.colour_passing(model, {"A": "yes", "B": 7}).variable_groups) == 1
    assert len(cw.colour_passing(model, {"A": 0, "B": 7}).variable_groups) == 2
    for evidence, message in [
        ({"Z": 0}, "unknown node 'Z'"),
        ({"A": "maybe"}, "no state 'maybe'"),
        ({"A": 2}, "no state 2"),
        ({"A": -1}, "no state -1"),
        ({"B": 0}, "no state 0"),
    ]:
        with refused(ValueError, message):
            cw.colour_passing(model, evidence)
