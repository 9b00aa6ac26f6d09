"""`chordwise infer`, and evidence and standard streams in every command."""

import csv
import gzip
import io
import json
import math
import sys

import numpy as np
import pytest
from conftest import ROOT
from support import grid

import chordwise as cw
from chordwise._cli import main

RAIN = """
variable rain { type discrete [ 2 ] { no, yes }; }
variable wet { type discrete [ 3 ] { dry, damp, soaked }; }
probability ( rain ) { table 0.75, 0.25; }
probability ( wet | rain ) { (no) 0.8, 0.2, 0; (yes) 0.1, 0.4, 0.5; }
"""
# The best pair is (0, 0), but variable 0 alone is best at 1. The sum is 100.
PAIR = "MARKOV 3 2 2 3 2 2 0 1 1 2 4 4 0 3 3 3 1 7 2"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rain.bif").write_text(RAIN)
    (tmp_path / "pair.uai").write_text(PAIR)

    def command(line, *more, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            found = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            found = stop.code
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return command


def parsed(printed):
    return json.loads(printed.out, parse_constant=pytest.fail)


def records(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_the_table(run):
    printed = run("infer rain.bif wet=damp")
    assert printed.err == ""
    assert printed.out.splitlines() == [
        "variable  state  probability",
        "rain      no     0.600000     ############",
        "          yes    0.400000     ########",
        "wet       damp   observed",
        "",
        f"log evidence  {math.log(0.25):.10g}",
    ]


@pytest.mark.parametrize(
    "words",
    [
        "wet=damp --json",
        "--json wet=damp",
        "--json -e wet=1",
        "--evidence wet=damp --json wet=damp",
        "--json --evidence -",
        "wet=damp -o -",
    ],
)
def test_json_however_the_evidence_is_given(run, words):
    record = parsed(run(f"infer rain.bif {words}", stdin="1 1 1"))
    assert record["marginals"] == {"rain": pytest.approx([0.6, 0.4]), "wet": [0, 1, 0]}
    assert record["states"]["rain"] == ["no", "yes"]
    assert record["log_evidence"] == pytest.approx(math.log(0.25))


def test_chosen_variables_keep_their_order(run, tmp_path):
    assert list(parsed(run("infer pair.uai --json -v 2,0 -v 1"))["marginals"]) == ["2", "0", "1"]
    run("infer rain.bif -v rain -o m.csv")
    saved = (tmp_path / "m.csv").read_text("utf-8")
    assert saved == "variable,state,probability\nrain,no,0.75\nrain,yes,0.25\n"


def test_most_probable_and_marginal_map(run):
    best = parsed(run("infer pair.uai --most-probable --json"))["most_probable"]
    assert best == {"0": 0, "1": 0, "2": 1}
    assert run("infer pair.uai --most-probable -v 0").out.split() == ["variable", "state", "0", "1"]


def test_a_joint(run, tmp_path):
    record = parsed(run("infer pair.uai --joint -v 1,0 --json -o j.tsv"))
    np.testing.assert_allclose(record["joint"], [[0.4, 0.3], [0, 0.3]])
    lines = ["1\t0\tprobability", "0\t0\t0.4", "0\t1\t0.3", "1\t0\t0", "1\t1\t0.3"]
    assert (tmp_path / "j.tsv").read_text("utf-8").splitlines() == lines
    assert "yes   soaked  0.125000\n" in run("infer rain.bif --joint -v rain,wet").out


def test_samples_are_the_library_s_and_can_be_read_back(run, tmp_path):
    drawn = cw.infer(cw.read("rain.bif")).sample(50, seed=3)["rain"]
    names = [["no", "yes"][state] for state in drawn]
    text = run("infer rain.bif --samples 50 --seed 3").out
    assert [row[0] for row in records(text)] == ["rain", *names]
    chosen = parsed(run("infer rain.bif --samples 50 --seed 3 -v rain --json"))
    assert chosen["samples"] == {"rain": names}
    assert None not in parsed(run("infer rain.bif --rows - --json", stdin=text))["log_evidence"]


def test_a_large_compressed_sheet_is_whole(run, tmp_path):
    run("infer rain.bif --samples 70000 -o s.csv.gz")
    assert gzip.decompress((tmp_path / "s.csv.gz").read_bytes()).count(b"\n") == 70_001


def test_the_plan_follows_the_memory(run):
    model = cw.FactorGraph([(edge, [[2, 1], [1, 3]]) for edge in grid(12)])
    cw.write(model, "grid.uai")
    assert run("infer grid.uai --plan").out == f"{cw.infer(model).plan}\n"
    plan = parsed(run("infer grid.uai --plan --memory 100kB --threads 1 --json"))["plan"]
    assert plan["conditioned"]
    assert plan["memory"] <= 100_000


@pytest.mark.parametrize(
    ("words", "task", "numbers"),
    [
        ("--uai pr", "PR", [2]),
        ("--uai MAR 2=0", "MAR", [3, 2, 0.4, 0.6, 2, 0.7, 0.3, 3, 1, 0, 0]),
        ("--uai MPE 2=2", "MPE", [3, 0, 0, 2]),
        ("--uai MAP", "MAP", [3, 0, 0, 1]),
        ("--uai MMAP --query -", "MMAP", [2, 2, 1, 0, 1]),
    ],
)
def test_uai_results(run, tmp_path, words, task, numbers):
    text = run(f"infer pair.uai {words}", stdin="2 2 0\n").out
    head, solution = text.splitlines()
    assert (head, list(map(float, solution.split()))) == (task, pytest.approx(numbers))
    run("infer pair.uai", *words.split()[2:], "-o", f"pair.uai.{task}", stdin="2 2 0\n")
    assert (tmp_path / f"pair.uai.{task}").read_text("utf-8") == text


def test_a_published_result(run, public_data):
    model = public_data / "uai" / "Promedus_24.uai"
    ours = run("infer --uai MAR", model, "--evidence", f"{model}.evid").out.split()
    theirs = model.with_suffix(".uai.MAR").read_text("utf-8").split()
    assert ours[0] == theirs[0]
    np.testing.assert_allclose(np.array(ours[1:], float), np.array(theirs[1:], float), atol=1e-6)


def test_rows_in_and_out(run):
    rows = 'id,rain,wet\n=1+1,NA,damp\n"a,b",no,soaked\n-3,,\n'
    printed = run("infer rain.bif --rows - --keep id -v rain", stdin=rows)
    assert records(printed.out) == [
        ["id", "rain", "wet", "possible", "log_evidence", "P(rain=no)", "P(rain=yes)"],
        ["'=1+1", "NA", "damp", "yes", f"{math.log(0.25):.12g}", "0.6", "0.4"],
        ["a,b", "no", "soaked", "no", "-inf", "", ""],
        ["-3", "", "", "yes", records(printed.out)[3][4], "0.75", "0.25"],
    ]
    assert printed.err == "chordwise: warning: impossible evidence in 1 of 3 rows\n"
    record = parsed(run("infer rain.bif --rows - --keep id --json", stdin=rows))
    assert record["log_evidence"] == [pytest.approx(math.log(0.25)), None, pytest.approx(0)]
    assert record["marginals"]["rain"][1] is None


def test_evidence_holds_for_every_row(run):
    record = parsed(run("infer rain.bif rain=yes --rows - --json", stdin="wet\ndry\ndamp\n"))
    assert np.exp(record["log_evidence"]) == pytest.approx([0.025, 0.1])


def test_rows_have_their_own_encoding(run, file_with):
    file_with("m.bif", RAIN.replace("damp", "mouillé"))
    file_with("r.csv", "wet\nmouillé\n".encode("cp1252"))
    assert "r.csv: line 2: " in run("infer m.bif --rows r.csv", status=2).err
    assert "mouillé,yes" in run("infer m.bif --rows r.csv --rows-encoding cp1252").out


def test_progress_goes_to_standard_error(run):
    printed = run("infer rain.bif --progress --json")
    assert printed.err.endswith("100% done\n")
    assert parsed(printed)


def test_ctrl_c_leaves_no_file(run, monkeypatch, tmp_path):
    def interrupt(line):
        raise KeyboardInterrupt

    monkeypatch.setattr("chordwise._cli.output.status", interrupt)
    assert run("infer rain.bif --progress -o out.json", status=130).out == ""
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("infer rain.bif rain=no wet=soaked", "probability zero"),
        ("infer rain.bif rain=no wet=soaked --uai PR", "probability zero"),
        ("infer rain.bif rain=maybe", "its states are 'no', 'yes'"),
        ("infer rain.bif rian=no", "no variable 'rian'; did you mean 'rain'?"),
        ("infer rain.bif rain", "expected name=state"),
        ("infer rain.bif rain=no -e rain=yes", "observed as 'no' and as 'yes'"),
        ("infer rain.bif -e none.evid", "none.evid: No such file"),
        ("infer rain.bif -v snow", "no variable 'snow'"),
        ("infer rain.bif --joint", "--joint needs --variables"),
        ("infer rain.bif --uai MAR -v rain", "about all variables"),
        ("infer rain.bif --uai MAR -o x.PR", "cannot be saved as x.PR"),
        ("infer rain.bif --uai MAR --json", "not JSON"),
        ("infer rain.bif --plan --plot x.png", "--plot draws marginals"),
        ("infer rain.bif --plan --samples 3", "not allowed with"),
        ("infer rain.bif --seed 0", "--seed needs --samples"),
        ("infer rain.bif --memory lots", "such as 500MB"),
        ("infer rain.bif --threads 0", "threads must be at least 1"),
        ("infer rain.bif --colour=red", "unrecognized arguments: --colour=red"),
        ("infer rain.bif -o no/folder.json", "No such file"),
        ("infer rain.bif --rows - wet=dry", "has a column and is observed"),
        ("infer rain.bif --query -", "standard input: line 1: expected a whole number"),
        ("infer -", "needs --format"),
        ("infer - --format bif -e -", "only one file"),
        ("infer - --format uai", "standard input: line 1: "),
        ("triangulate - --format edges a=b", "evidence needs a model"),
    ],
)
def test_bad_input_gives_one_line_and_status_two(run, line, message):
    printed = run(line, stdin="a b\nb c\n" if "edges" in line else "wet\ndry\n", status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_triangulate_sizes_what_the_evidence_leaves(run):
    record = parsed(run("triangulate rain.bif --json --evidence -", stdin='{"rain": "yes"}'))
    assert (record["order"], record["total_table_size"]) == (["wet"], 3)


def test_lift_takes_named_evidence_and_streams(run):
    chain = "MARKOV 3 2 2 2 2 2 0 1 2 1 2 4 1 2 3 4 4 1 3 2 4"
    record = parsed(run("lift - --format uai 0=1 -o -", stdin=chain))
    assert record["variable_groups"] == [[0], [1], [2]]


def test_a_pace_solver_prints_only_the_decomposition(run, file_with):
    text = "p tw 3 2\n1 2\n2 3\n"
    cw.write(cw.triangulate(cw.read(file_with("g.gr", text))), path := file_with("g.td", ""))
    assert run("triangulate - --format gr --output -", stdin=text).out == path.read_text("utf-8")
    assert parsed(run("triangulate - --format gr --output - --json", stdin=text))["width"] == 1


@pytest.mark.parametrize("name", ["./-", "standard input"])
def test_only_a_bare_dash_is_a_stream(run, file_with, name):
    file_with(name, "p tw 2 1\n1 2\n")
    assert parsed(run("triangulate --format gr --json", name))["width"] == 1


def test_the_manual_s_session(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "command.md").read_text("utf-8")
    line, _, shown = page.split("```console\n$ chordwise ")[1].partition("\n")
    assert run(line).out == shown.partition("```")[0]
