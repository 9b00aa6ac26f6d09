"""The scripts in examples/ still make what the manual shows."""

import runpy

from conftest import ROOT
from matplotlib.image import imread

EXAMPLES = ROOT / "examples"


def test_the_herd_is_what_its_script_prints(capsys):
    runpy.run_path(str(EXAMPLES / "make_herd.py"), run_name="__main__")
    assert capsys.readouterr().out == (EXAMPLES / "herd.bif").read_text("utf-8")


def test_the_picture_can_be_drawn_again(tmp_path):
    runpy.run_path(str(EXAMPLES / "draw_greenhouse.py"))["main"](tmp_path / "drawn.png")
    assert imread(tmp_path / "drawn.png").shape == imread(ROOT / "docs/greenhouse.png").shape
