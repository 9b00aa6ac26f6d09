"""The pgmpy drop-in, against enumeration."""

import inspect
from itertools import combinations

import numpy as np
import pgmpy.inference as stock
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import EliminationOrder
from pgmpy.models import DiscreteBayesianNetwork, FactorGraph, JunctionTree
from pgmpy_support import ENGINES, bayesian, bayesian_cases, cases, factors_of, markov, questions
from support import grid, refused

import chordwise as cw
import chordwise.pgmpy as ours
from chordwise import reference

HEURISTICS = {
    "MinFill": "minfill",
    "MinNeighbors": "minwidth",
    "MinWeight": "minweight",
    "WeightedMinFill": "weighted_minfill",
}


@pytest.mark.parametrize(
    "engine", [*ENGINES, lambda model: ours.BeliefPropagation(ours.junction_tree(model))]
)
@given(question=questions())
def test_queries_equal_enumeration(engine, question):
    model, arguments, expected = question
    inference, variables = engine(model), arguments[0]
    if engine is not ours.VariableElimination or isinstance(model, DiscreteBayesianNetwork):
        expected = expected / expected.sum()
    answer = inference.query(*arguments)
    assert answer.variables == variables
    assert answer.values == pytest.approx(expected)
    assert answer.state_names[variables[0]][0] == "s0"
    first = inference.query(*arguments, joint=False)[variables[0]]
    assert first.values == pytest.approx(expected.reshape(len(expected), -1).sum(axis=1))
    best = inference.map_query(*arguments)
    assert expected[tuple(int(best[v][1:]) for v in variables)] == pytest.approx(expected.max())


@given(question=questions(), order=st.sampled_from([*HEURISTICS, None, list]))
def test_every_order_gives_the_answer_of_enumeration(question, order):
    model, (variables, evidence, likelihoods), expected = question
    if order is list:
        order = [node for node in model if node not in [*variables, *evidence]]
    if isinstance(model, DiscreteBayesianNetwork):
        expected = expected / expected.sum()
    inference = ours.VariableElimination(model)
    answer = inference.query(variables, evidence, likelihoods, elimination_order=order)
    assert answer.values == pytest.approx(expected)


@pytest.mark.parametrize("engine", ENGINES)
@given(case=cases)
def test_the_default_map_query_covers_every_variable(engine, case):
    model, theirs = case
    joint, best = reference.joint(model, model.variables), engine(theirs).map_query()
    assert joint[tuple(int(best[v][1:]) for v in model.variables)] == pytest.approx(joint.max())
    assert ours.VariableElimination(theirs).max_marginal() == pytest.approx(joint.max())


@given(cases)
def test_calibrated_beliefs_are_the_marginals(case):
    model, theirs = case
    inference = ours.BeliefPropagation(theirs)
    inference.calibrate()
    assert inference.junction_tree.copy().check_model()
    assert set(inference.get_clique_beliefs()) == set(inference.junction_tree)
    assert len(inference.get_sepset_beliefs()) == len(inference.junction_tree.edges)
    for belief in [
        *inference.get_clique_beliefs().values(),
        *inference.get_sepset_beliefs().values(),
    ]:
        assert belief.values == pytest.approx(reference.joint(model, belief.variables))
    inference.max_calibrate()
    for belief in inference.get_clique_beliefs().values():
        assert belief.values.max() == pytest.approx(reference.joint(model, model.variables).max())


@settings(max_examples=30)
@given(bayesian_cases())
def test_stock_inference_runs_on_our_tree(case):
    model, theirs = case
    tree, variables = ours.junction_tree(theirs), list(model.variables[:2])
    assert type(tree) is JunctionTree
    assert stock.VariableElimination(tree).query(variables).values == pytest.approx(
        reference.joint(model, variables)
    )


@pytest.mark.parametrize("name", HEURISTICS)
@settings(max_examples=30)
@given(case=bayesian_cases(), count=st.integers(0, 6))
def test_order_classes_take_true_minima(name, case, count):
    graph, heuristic = cw.as_graph(case[1]), getattr(ours, name)(case[1])
    expected = reference.greedy_order(graph, HEURISTICS[name], stages=[graph.nodes[count:]])
    assert heuristic.get_elimination_order(graph.nodes[:count]) == expected[:count]


@pytest.mark.parametrize(
    ("name", "costs"),
    [
        ("MinFill", [0, 0, 2, 0]),
        ("MinNeighbors", [2, 2, 3, 1]),
        ("MinWeight", [2 * 3 * 5, 2 * 3 * 5, 2 * 3 * 5 * 7, 5 * 7]),
        ("WeightedMinFill", [0, 0, 2 * 7 + 3 * 7, 0]),
    ],
)
def test_costs_are_those_of_the_moral_graph(name, costs):
    """a -> c <- b and c -> d, with 2, 3, 5 and 7 states."""
    shapes = {"a": (2,), "b": (3,), "abc": (2, 3, 5), "cd": (5, 7)}
    model = cw.FactorGraph([(v, np.full(shape, 1 / shape[-1])) for v, shape in shapes.items()])
    assert list(map(getattr(ours, name)(bayesian(model)).cost, "abcd")) == costs


@given(cases)
def test_models_go_straight_in(case):
    model, theirs = case
    assert reference.adjacency(cw.as_graph(theirs)) == reference.adjacency(model.graph)
    assert cw.as_graph(theirs).states == model.states
    groups = [set(map(frozenset, cw.colour_passing(each).variable_groups)) for each in case]
    assert groups[0] == groups[1]


def test_a_factor_listed_twice_counts_twice():
    model = markov(cw.FactorGraph([("ab", [[1, 2], [3, 4]])] * 2 + [("bc", np.ones((2, 2)))]))
    inference = ours.VariableElimination(model)
    for order in ("greedy", ["c", "b"]):
        total = inference.query(["a"], elimination_order=order).values.sum()
        assert total == pytest.approx(60, rel=1e-14)
    assert ours.junction_tree(model).get_partition_function() == 60


def test_a_chain_as_a_factor_graph_has_cliques_of_two():
    rng, graph = np.random.default_rng(0), FactorGraph()
    model = cw.FactorGraph([((f"v{i}", f"v{i + 1}"), rng.random((5, 5))) for i in range(19)])
    graph.add_nodes_from(model.variables)
    graph.add_factors(*factors_of(model))
    graph.add_edges_from((v, factor) for factor in graph.factors for v in factor.variables)
    assert set(map(len, ours.junction_tree(graph))) == {2}
    expected = np.linalg.multi_dot([table for _, table in model.factors]).sum(axis=1)
    assert ours.BeliefPropagation(graph).query(["v0"]).values == pytest.approx(
        expected / expected.sum()
    )


def test_large_tables_agree_with_stock():
    rng = np.random.default_rng(0)
    model = markov(cw.FactorGraph([(edge, rng.random((9, 9))) for edge in grid(4)]))
    expected = stock.VariableElimination(model).query([5, 0]).values
    assert ours.VariableElimination(model).query([5, 0]).values == pytest.approx(expected)


def test_only_the_tree_of_a_dense_model_is_refused():
    class Mine(stock.BeliefPropagation):
        pass

    pairs = combinations(range(50), 2)
    model = markov(cw.FactorGraph([(pair, [[2, 1], [1, 2]]) for pair in pairs]))
    evidence = {v: f"s{v % 2}" for v in range(1, 50)}
    with refused(ValueError, r"1,125,899,906,842,624 table cells \(9.0 PB\)"):
        ours.junction_tree(model)
    with ours.patch():
        for engine in (ours.BeliefPropagation, stock.BeliefPropagation, Mine):
            inference = engine(model)
            assert inference.query([0], evidence).values == pytest.approx([1 / 3, 2 / 3])
            with refused(ValueError, "table cells"):
                inference.calibrate()


@given(bayesian_cases(), st.integers(1, 2))
def test_max_marginals_are_normalised_over_the_ancestors(case, count):
    model, theirs = case
    variables, observed = model.variables[:count], model.variables[count:][-1:]
    kept = list(theirs.get_ancestors([*variables, *observed]))
    ancestral = cw.FactorGraph([factor for factor in model.factors if factor.scope[-1] in kept])
    others = [v for v in kept if v not in [*variables, *observed]]
    joint = reference.joint(ancestral, [*variables, *others], dict.fromkeys(observed, 0))
    largest = joint.max(axis=tuple(range(len(variables), joint.ndim)))
    found = ours.VariableElimination(theirs).max_marginal(variables, dict.fromkeys(observed, "s0"))
    assert found == pytest.approx(largest.max() / largest.sum())


@pytest.fixture
def network(greenhouse):
    return bayesian(cw.read(greenhouse))


@pytest.mark.parametrize("engine", ENGINES)
def test_signatures_and_errors_are_pgmpys(engine, network):
    for method in ("query", "map_query"):
        signatures = [
            inspect.signature(getattr(each, method)).parameters.values()
            for each in (engine, engine.__base__)
        ]
        assert len({tuple((p.name, p.default) for p in each) for each in signatures}) == 1
    for arguments, kind, message in [
        ((["soil"], {"soil": "s0"}), ValueError, "both"),
        ((["soil"], ["soil"]), ValueError, "must map variables to states"),
        (("soil",), TypeError, "must be a list"),
        (([],), ValueError, "at least one"),
        ((["soil"], {"vents": "ajar"}), KeyError, "no state 'ajar'"),
        ((["sand"],), ValueError, "'sand' is not in the model"),
        ((["soil"], None, [TabularCPD("vents", 3, [[0.2]] * 3)]), ValueError, "has the states"),
    ]:
        with refused(kind, message):
            engine(network).query(*arguments)


@pytest.mark.parametrize(
    ("order", "message"), [("best", "unknown"), (["soil"], "contains"), ([], "lacks")]
)
def test_orders_that_pgmpy_refuses_are_refused(network, order, message):
    with refused(ValueError, message):
        ours.VariableElimination(network).query(["soil"], elimination_order=order)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda network: network.cpds.pop(),
        lambda network: network.remove_edge(*next(iter(network.edges))),
        lambda network: network.cpds[-1].values.fill(0.9),
        lambda network: network.cpds[-1].values.fill(np.nan),
        lambda network: network.cpds[-1].state_names.clear(),
        lambda network: network.cpds[0].state_names[network.cpds[0].variable].reverse(),
    ],
)
def test_a_faulty_network_gets_pgmpys_error(network, spoil):
    spoil(network)
    with pytest.raises((ValueError, KeyError)) as expected:
        network.check_model()
    with pytest.raises(expected.type) as found:
        ours.VariableElimination(network)
    assert str(found.value) == str(expected.value)


def test_patch_reaches_pgmpys_own_classes_and_is_reversible(network):
    classes = [
        stock.BeliefPropagation,
        stock.VariableElimination,
        EliminationOrder.MinFill,
        DiscreteBayesianNetwork,
    ]
    before = [dict(vars(each)) for each in classes]
    expected = stock.VariableElimination(network).query(["soil"], {"wilting": "s1"})
    outer = ours.patch()
    with ours.patch():
        inference = stock.BeliefPropagation(network)
    assert all(vars(each) != own for each, own in zip(classes, before, strict=True))
    assert (
        set(network.to_junction_tree())
        == set(inference.junction_tree)
        == set(ours.junction_tree(network))
    )
    assert inference.query(["soil"], {"wilting": "s1"}) == expected
    order = EliminationOrder.MinFill(network).get_elimination_order()
    assert order == reference.greedy_order(cw.as_graph(network), "minfill")
    outer.undo()
    assert [dict(vars(each)) for each in classes] == before
    inference.calibrate()
    ours.patch()
    ours.unpatch()
    assert [dict(vars(each)) for each in classes] == before


@pytest.mark.parametrize("name", ["alarm", "hepar2", "win95pts", "andes"])
def test_public_networks_agree_with_stock_elimination(public_data, name):
    network = bayesian(cw.read(public_data / "bnlearn" / f"{name}.bif.gz"))
    first, *_, last = network
    inference = ours.BeliefPropagation(network)
    assert inference.query([first], {last: "s1"}) == stock.VariableElimination(network).query(
        [first], {last: "s1"}
    )
    inference.calibrate()
    assert all(
        belief.values.sum() == pytest.approx(1, abs=1e-3)
        for belief in inference.clique_beliefs.values()
    )


@pytest.mark.parametrize("engine", [*ENGINES, ours.DBNInference, ours.junction_tree])
def test_what_is_no_model_is_refused_by_name(engine):
    with pytest.raises(cw.InputTypeError, match="not list"):
        engine([("rain", "wet")])


@pytest.mark.parametrize("name", HEURISTICS)
def test_the_cost_of_an_unknown_node_is_refused(name):
    with pytest.raises(ours.UnknownVariableError, match="unknown node 'snow'"):
        getattr(ours, name)(DiscreteBayesianNetwork([("rain", "wet")])).cost("snow")
