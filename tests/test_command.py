"""The command line."""

import json
import subprocess
import sys

import pytest
from support import complete

import chordwise as cw


def command(*arguments):
    line = [sys.executable, "-m", "chordwise", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=120)


def test_the_summary(greenhouse):
    done = command("triangulate", greenhouse)
    size = cw.triangulate(cw.read(greenhouse)).total_table_size
    assert (done.returncode, done.stderr) == (0, "")
    assert f"total table size  {size}\n" in done.stdout
    assert all(word in done.stdout for word in ("width", "memory", "time"))


def test_json_and_output_carry_the_options(greenhouse, tmp_path):
    options = (
        "--method minweight --seed 3 --restarts 4 --stages season,soil --together heater,harvest"
    )
    done = command(
        "triangulate", greenhouse, *options.split(), "--json", "--output", tmp_path / "t.json"
    )
    constraints = {"stages": [["season", "soil"]], "together": [["heater", "harvest"]]}
    expected = cw.triangulate(cw.read(greenhouse), "minweight", seed=3, restarts=4, **constraints)
    record = json.loads(done.stdout)
    assert record["order"] == list(expected.order)
    assert (record["width"], record["total_table_size"]) == (
        expected.width,
        expected.total_table_size,
    )
    assert json.loads((tmp_path / "t.json").read_text("utf-8")) == record
    assert [path.name for path in tmp_path.iterdir()] == ["t.json"]


def test_the_order_as_text(greenhouse, tmp_path):
    command("triangulate", greenhouse, "-o", tmp_path / "order.txt")
    expected = cw.triangulate(cw.read(greenhouse)).order
    assert tuple((tmp_path / "order.txt").read_text("utf-8").split()) == expected


def test_lift(file_with):
    model = file_with("m.uai", "MARKOV 3 2 2 2 2 2 0 1 2 1 2 4 1 2 3 4 4 1 3 2 4")
    assert "3 in 2 groups" in command("lift", model).stdout
    record = json.loads(command("lift", model, "--json").stdout)
    assert (record["variable_groups"], record["factor_groups"]) == ([[0, 2], [1]], [[0, 1]])
    observed = command("lift", model, "--json", "--evidence", file_with("m.evid", "1 0 1"))
    assert json.loads(observed.stdout)["variable_groups"] == [[0], [1], [2]]
    assert command("lift", file_with("g.gr", "p tw 1 0")).returncode == 2


def test_encoding(file_with):
    path = file_with("g.csv", "café,b\nb,c\nc,café\n".encode("cp850"))
    assert "--encoding" in command("triangulate", path).stderr
    done = command("triangulate", path, "--json", "--encoding", "cp850")
    assert set(json.loads(done.stdout)["order"]) == {"café", "b", "c"}
    model = file_with("m.uai", f"MARKOV 12 {'2 ' * 12} 0".encode("utf-16-be"))
    evidence = file_with("m.evid", "1 11 1".encode("utf-16-be"))
    done = command("lift", model, "--json", "--evidence", evidence, "--encoding", "utf-16-be")
    assert [11] in json.loads(done.stdout)["variable_groups"]


def test_sizes_with_thousands_of_digits(file_with):
    lines = "".join(f"{u} {v}\n" for u, v in complete(range(1, 501)))
    path = file_with("k.gr", f"p tw 500 124750\n{lines}")
    done = command("triangulate", path, "--json", "--states", 10**10)
    assert f'"total_table_size": 1{"0" * 5000},' in done.stdout


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("p tw 2 1\n1 3\n", [], "g.gr: line 2: vertex 3 is out of the range"),
        ("p tw 2 0\n", ["--method", "best"], 'unknown method "best"'),
        ("p tw 2 0\n", ["--restarts", "many"], "--restarts"),
        ("p tw 2 0\n", ["--together", "1,7"], "unknown node '7'"),
        ("p tw 2 0\n", ["--output", "no/such/folder.json"], "No such file"),
    ],
)
def test_bad_input_gives_one_line_and_status_two(file_with, text, options, message):
    done = command("triangulate", file_with("g.gr", text), *options)
    assert done.returncode == 2
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
