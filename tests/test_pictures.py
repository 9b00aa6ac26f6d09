"""Pictures, and how results show in a notebook."""

import numpy as np
import pytest
from support import cycle, grid, refused

import chordwise as cw
from chordwise import plot
from chordwise._cli import main
from chordwise.study import compare

HOSTILE = "$\\nope{$ <script>"


def model_of(edges):
    return cw.FactorGraph([(edge, np.eye(2)) for edge in edges])


def figures(model):
    result = cw.triangulate(model, "minfill")
    return result.plot(), plot.filled_graph(result), cw.colour_passing(model).plot()


@pytest.mark.parametrize("edges", [[], [(0, 1)], [(0, 1), (2, 3)], grid(20)], ids=len)
def test_every_shape_of_graph_is_drawn(edges):
    assert all(figure._repr_png_().startswith(b"\x89PNG") for figure in figures(model_of(edges)))


def test_pictures_show_sizes_fill_and_groups():
    tree, filled, groups = (figure.axes[0] for figure in figures(model_of(cycle(5))))
    assert [text.get_text().splitlines()[-1] for text in tree.texts] == ["8 cells"] * 3
    assert [len(lines.get_segments()) for lines in filled.collections[:2]] == [2, 5]
    assert [len(np.unique(dots.get_facecolors(), axis=0)) for dots in groups.collections[1:]] == [
        1,
        1,
    ]


def test_labels_stay_text():
    model = model_of([(HOSTILE, "b")])
    for figure in figures(model):
        assert any("$\\nope{$" in text.get_text() for text in figure.axes[0].texts)
        figure._repr_png_()  # TeX would fail here.
    for result in (
        cw.triangulate(model),
        cw.colour_passing(model),
        compare([model], {HOSTILE: "mcs"}),
    ):
        assert "&lt;script&gt;" in result._repr_html_()


@pytest.mark.parametrize("command", ["triangulate", "infer", "lift"])
def test_the_plot_option(command, greenhouse, tmp_path, capsys):
    assert main([command, str(greenhouse), "--plot", str(tmp_path / "p.svg")]) == 0
    assert "<svg" in (tmp_path / "p.svg").read_text("utf-8")
    capsys.readouterr()
    assert main([command, str(greenhouse), "--plot", str(tmp_path / "p.doc")]) == 2
    assert capsys.readouterr().out == ""


def test_a_picture_too_large_is_refused():
    with refused(ValueError, "limit of 500000 for a picture"):
        plot.filled_graph(cw.triangulate(grid(200), "minwidth"))


def test_bars_show_each_state():
    model = cw.FactorGraph([], {HOSTILE: ["$\\nope{$", "b"], "seen": 2})
    figure = plot.marginals({HOSTILE: [0.9999, 0.0001], "seen": [0, 1]}, model)
    (axes,) = figure.axes
    shares = [bars.datavalues.tolist() for bars in axes.containers[1::2]]
    assert shares == [[0.9999, 0.0001], [0, 1]]
    labels = [HOSTILE, "$\\nope{$", ">99.9%", "b", "<0.1%", "seen", "0", "0.0%", "1", "100.0%"]
    assert [text.get_text() for text in axes.texts] == labels
    assert all(each._repr_png_() for each in (figure, plot.marginals({})))
    with refused(ValueError, "limit of 1000 for a picture"):
        plot.marginals({"many": np.ones(1001)})
    with refused(ValueError, "does not match"):
        plot.marginals({"seen": [1.0]}, model)
