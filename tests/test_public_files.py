"""The public models and graphs, when they are at hand."""

import csv

import numpy as np
import pytest
from support import refused

import chordwise as cw

REFUSED = {
    "hugin_WasteIncinerator_continuous.net": "continuous",
    "javabayes_dog_v02.xml": "not well-formed",
    "genie_Pinball_decisions.xdsl": "influence diagram",
}
# Those that pyAgrum reads, and reads right.
FOR_PYAGRUM = ["*/written_pyagrum_asia.[bn]*", "*/agrum_*.bif*", "net/bnlearn_asia.net"]


def by_name(model):
    """Each table with its axes in the order of their names."""
    tables = {
        tuple(sorted(scope)): table.transpose(np.argsort(scope)) for scope, table in model.factors
    }
    return {scope: pytest.approx(table, abs=1e-6) for scope, table in tables.items()}, tables


def test_tables_equal_pyagrums(public_data):
    import pyagrum

    paths = [path for pattern in FOR_PYAGRUM for path in public_data.glob(f"formats/{pattern}")]
    assert len(paths) == 6
    for path in paths:
        assert (
            by_name(cw.read(path))[1] == by_name(cw.as_factor_graph(pyagrum.loadBN(str(path))))[0]
        ), path


def test_tables_equal_pgmpys(public_data):
    from pgmpy.readwrite import XMLBIFReader

    for name in ["weka_iris.xml", "javabayes_asia_v03.xml", "written_pgmpy_asia.bifxml"]:
        path = public_data / "formats" / "xmlbif" / name
        assert (
            by_name(cw.read(path))[1]
            == by_name(cw.as_factor_graph(XMLBIFReader(str(path)).get_model()))[0]
        ), path


def test_one_network_reads_the_same_from_every_writer(public_data):
    expected, _ = by_name(cw.read(public_data / "bnlearn" / "asia.bif.gz"))
    paths = list(public_data.glob("formats/*/written_*_asia.[bn]*"))
    assert len(paths) == 6
    assert all(by_name(cw.read(path))[1] == expected for path in paths)


def test_the_unreadable_files_are_refused_with_the_cause(public_data):
    for name, cause in REFUSED.items():
        with refused(ValueError, cause):
            cw.read(next(public_data.rglob(name)))


@pytest.mark.parametrize(
    ("name", "cause", "variables"),
    [
        ("huji_carpo.bif", "noisy-MAX|no table", 61),
        ("written_pgmpy_asia.uai", "another axis", 8),
        ("written_pyagrum_asia.uai", "pyAgrum wrote this file", 8),
    ],
)
def test_files_whose_numbers_are_withheld(public_data, name, cause, variables):
    with pytest.warns(cw.FormatWarning, match=cause):
        model = cw.read(next(public_data.rglob(name)))
    assert len(cw.triangulate(model).order) == variables
    with refused(ValueError, cause):
        _ = model.factors


def test_a_network_with_its_evidence_built_in_keeps_its_numbers(public_data):
    with pytest.warns(cw.FormatWarning, match="does not sum to 1"):
        assert len(cw.read(public_data / "uai" / "pedigree1.uai").factors) == 334


def test_genies_tables_equal_pgmpys(public_data):
    from pgmpy.readwrite import XDSLReader

    for name in ["genie_benefits.xdsl", "genie_sample.xdsl"]:
        path = public_data / "xdsl" / name
        theirs = cw.as_factor_graph(XDSLReader(str(path)).get_model())
        assert by_name(cw.read(path))[1] == by_name(theirs)[0], path


def test_formulas_join_the_variables_of_each_clause(public_data):
    for name, count in [("50-10-1-q.cnf", 460), ("mc2024_track4_049.cnf", 1216)]:
        path = public_data / "cnf" / name
        rows = [
            line.split() for line in path.read_text("utf-8").splitlines() if line[0] not in "cp"
        ]
        clauses = [[abs(int(literal)) for literal in row[:-1]] for row in rows]
        assert cw.read(path) == cw.Graph.from_scopes(clauses, nodes=range(1, count + 1))


@pytest.mark.filterwarnings("ignore:.*hugin_.*sum to 1:chordwise.FormatWarning")
def test_public_networks_are_normalised(public_data):
    paths = [
        *public_data.glob("bnlearn/*"),
        *public_data.glob("formats/[bnx]*/*"),
        *public_data.glob("xdsl/*"),
    ]
    paths = [path for path in paths if path.name not in {*REFUSED, "huji_carpo.bif"}]
    assert len(paths) > 24
    for path in paths:
        for factor in cw.read(path).factors:
            assert np.abs(factor.table.sum(axis=-1) - 1).max() < 0.02, path


def test_no_result_beats_a_published_optimum(public_data):
    with (public_data / "known.tsv").open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["status"] == "optimal"]
    assert rows
    for row in rows:
        objective = "width" if row["measure"] == "treewidth" else "table_size"
        result = cw.triangulate(
            cw.read(public_data / row["instance"]), "minfill", objective=objective
        )
        found = result.width if objective == "width" else result.total_table_size
        assert result.lower_bound <= int(row["value"]) <= found, row
