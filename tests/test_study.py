"""The study: its statistics, its executors, its reports, and the paper's conclusions."""

import csv
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cycle, refused

from chordwise._cli import main
from chordwise.bn2o import random_bn2o
from chordwise.study import Study, compare

GRAPHS = [random_bn2o(15, 15, 4, seed).brod_graph() for seed in range(12)]


def test_min_fill_beats_the_papers_other_heuristics(capsys):
    assert main(["study", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["models"] == 1300
    assert list(report["tests"]) == ["minwidth", "mcs", "h1"]
    # With ties drawn at each step, as in the paper. One ranking for a whole run gives 1,110.
    assert 880 < report["tests"]["h1"]["observations"] < 990
    for test in report["tests"].values():
        count = test["observations"]
        assert test["w_plus"] + test["w_minus"] == count * (count + 1) / 2
        assert test["w_plus"] > test["w_minus"]
        assert test["p_value"] < 0.001


sizes = st.integers(1, 6) | st.sampled_from([10**30, 10**30 + 1, 10**400])


@given(
    st.lists(st.tuples(sizes, sizes), min_size=1, max_size=8).filter(
        lambda pairs: len({max(p) for p in pairs if max(p) > 6}) <= 1
    )
)
def test_rank_sums_follow_the_definition(pairs):
    own, baseline = zip(*pairs, strict=True)
    test = Study(("",) * len(pairs), "base", {"base": baseline, "own": own}).tests["own"]
    gaps = [(Fraction(max(a, b), min(a, b)), a > b) for a, b in pairs if a != b]

    def rank(gap):
        return 0.5 + sum((other < gap) + (other == gap) / 2 for other, _ in gaps)

    sums = [sum(rank(gap) for gap, lost in gaps if lost == side) for side in (True, False)]
    assert test[:3] == (len(gaps), *sums)
    assert 0 < test.p_value <= 1


def test_five_losses_in_five_have_the_two_sided_p_value_of_coin_tosses():
    study = Study(("",) * 5, "base", {"base": (1,) * 5, "own": (2, 3, 4, 5, 6)})
    assert study.tests["own"].p_value == pytest.approx(2 / 2**5)


def test_results_depend_only_on_the_seed():
    expected = compare(GRAPHS, threads=1)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert compare(GRAPHS, executor=pool) == compare(GRAPHS, threads=3) == expected
    assert compare(GRAPHS[:5], "h1").table_sizes["h1"] == expected.table_sizes["h1"][:5]
    assert compare(GRAPHS, seed=1) != expected


def test_a_local_dask_cluster_gives_the_same_results():
    from distributed import Client

    with Client(n_workers=1, host="127.0.0.1", dashboard_address=None) as client:
        assert compare(GRAPHS, executor=client.get_executor()) == compare(GRAPHS)


def test_own_criteria_names_and_the_bar(capsys):
    def degree(neighbours, node):
        return len(neighbours[node])

    study = compare({"=cycle": cycle(5)}, [degree], progress=True)
    assert "20" in capsys.readouterr().err
    assert study.tests == {"degree": (0, 0, 0, 1)}
    rows = list(csv.reader(study.to_csv().splitlines()))
    assert rows == [["graph", "minfill", "degree", "r_degree"], ["'=cycle", "24", "24", "0.0"]]
    assert len(study.plot().axes) == 2


def test_the_command_on_files(greenhouse, tmp_path, capsys):
    table, picture = tmp_path / "sizes.csv", tmp_path / "r.png"
    arguments = [greenhouse, "--methods", "mcs,auto", "-o", table, "--plot", picture]
    assert main(["study", *map(str, arguments)]) == 0
    assert "observations" in capsys.readouterr().out
    assert table.read_text("utf-8").startswith("graph,minfill,mcs,auto,r_mcs,r_auto")
    assert picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "no graph"),
        (({"none": []},), "graph none has no nodes"),
        ((GRAPHS, ["best"]), "unknown method"),
        ((GRAPHS, ["minfill"]), "no method"),
        ((GRAPHS, [lambda *_: 0, lambda *_: 1]), "two methods"),
    ],
)
def test_bad_input(arguments, message):
    with refused(ValueError, message):
        compare(*arguments)
