"""Writing files, reading them back, and reading damaged ones."""

import csv
import re
import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SAMPLES, content
from support import mixed_graphs, refused

import chordwise as cw
from chordwise import reference
from chordwise import strategies as cws


@given(model=cws.factor_graphs(), scale=st.sampled_from([1, 1 / 3, -1e-300, np.inf]))
def test_uai(tmp_path, model, scale):
    model = cw.FactorGraph([(scope, table * scale) for scope, table in model.factors], model.states)
    cw.write(model, tmp_path / "m.uai.gz")
    back = cw.read(tmp_path / "m.uai.gz")
    assert (content(back), len(back.factors)) == (content(model), len(model.factors))


@given(mixed_graphs())
def test_pace_graphs_and_decompositions(tmp_path, graph):
    cw.write(graph, tmp_path / "g.gr")
    back = cw.read(tmp_path / "g.gr")
    assert back == cw.Graph([(u + 1, v + 1) for u, v in graph.edges], [v + 1 for v in graph.nodes])
    result = cw.triangulate(graph)
    cw.write(result, tmp_path / "t.td")
    header, *rows = (
        line.split()
        for line in (tmp_path / "t.td").read_text("utf-8").splitlines()
        if line[0] != "c"
    )
    bags = [set(map(int, row[2:])) for row in rows if row[0] == "b"]
    edges = [(int(row[0]) - 1, int(row[1]) - 1) for row in rows if row[0] != "b"]
    assert header == f"s td {len(bags)} {result.width + 1} {len(graph.nodes)}".split()
    assert len(edges) == max(len(bags) - 1, 0)
    reference.check_junction_tree(back, bags, edges)


labels = st.text("ab é,;|'", min_size=1, max_size=4).filter(lambda label: label == label.strip())


@given(edges=st.lists(st.tuples(labels, labels), min_size=1), delimiter=st.sampled_from(",;\t"))
def test_csv(tmp_path, edges, delimiter):
    with (tmp_path / "g.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("source", "target"), *edges])
    assert cw.read(tmp_path / "g.csv", header=True) == cw.Graph(edges)


@pytest.mark.parametrize("make", [lambda model: model, cw.as_graph, cw.triangulate])
def test_labels_stay_text_in_dot(tmp_path, make):
    model = cw.FactorGraph([(['"]; x -- y [', "\\N\n&lt;\\"], np.ones((2, 2)))])
    cw.write(make(model), tmp_path / "g.dot")
    text = (tmp_path / "g.dot").read_text("utf-8")
    assert r"\\\\N\\n&amp;lt;" in text
    outside_quotes = re.sub(r'"(\\.|[^"\\])*"', "", text)
    assert not set(outside_quotes) & set('"y&\\')


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "t.td"
    path.write_text("old")
    with refused(TypeError, "needs a Triangulation"):
        cw.write(cw.Graph([]), path)
    assert [(each.name, each.read_text("utf-8")) for each in tmp_path.iterdir()] == [
        ("t.td", "old")
    ]


@pytest.mark.parametrize("suffix", ["net", "xml", "xdsl"])
def test_every_truncation_is_an_error(file_with, suffix):
    text = SAMPLES[suffix].rstrip()
    for length in range(len(text)):
        with refused(ValueError, r"cut\.\w+: line \d+"):
            cw.read(file_with(f"cut.{suffix}", text[:length]))


junk = st.text('0123456789 \n\r-.e"(){};,|<>/&é', max_size=3) | st.just("9" * 25)


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(max_examples=200)
@given(
    edits=st.lists(st.tuples(st.integers(0, 500), st.integers(0, 9), junk), min_size=1, max_size=3)
)
def test_a_damaged_file_gives_a_usable_result_or_our_error(file_with, suffix, edits):
    text = SAMPLES[suffix]
    for place, dropped, added in edits:
        place %= len(text) + 1
        text = text[:place] + added + text[place + dropped :]
    with (
        suppress(cw.FormatError, cw.LimitError),
        warnings.catch_warnings(action="ignore", category=cw.FormatWarning),
    ):
        graph = cw.as_graph(cw.read(file_with(f"m.{suffix}", text)))
        reference.check_order(graph, cw.triangulate(graph, "minfill").order)
