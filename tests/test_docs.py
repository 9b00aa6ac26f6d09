"""Examples in docstrings and in the manual run as tests."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import shutil

import numpy as np
import pytest
from conftest import ROOT

import chordwise

MODULES = [
    module.name
    for module in pkgutil.walk_packages(chordwise.__path__, "chordwise.")
    if module.name != "chordwise._native"
]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if ">>>" in page.read_text("utf-8")
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", MODULES)
@pytest.mark.usefixtures("beside_the_examples")
def test_docstrings(name):
    # doctest's own finder would skip all that names a public module as its home.
    module, runner = importlib.import_module(name), doctest.DocTestRunner(optionflags=FLAGS)
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            text, line = ast.get_docstring(node) or "", getattr(node, "lineno", 0)
            # Public docstrings have sections. Their examples get only what a reader has imported.
            names = {"cw": chordwise, "np": np} if "Examples:" in text else vars(module)
            parser = doctest.DocTestParser()
            runner.run(parser.get_doctest(text, names, name, module.__file__, line))
    assert runner.failures == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.usefixtures("beside_the_examples")
def test_pages(page):
    # A closing fence would otherwise count as expected output.
    text = page.read_text("utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(
        text, {"__name__": "example"}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0
