"""Examples in docstrings and in the manual run as tests."""

import doctest
import importlib
import pkgutil

import pytest
from conftest import ROOT

import chordwise

MODULES = [module.name for module in pkgutil.walk_packages(chordwise.__path__, "chordwise.")]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if ">>>" in page.read_text()
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    assert doctest.testmod(importlib.import_module(name), optionflags=FLAGS).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    # A closing fence would otherwise count as expected output.
    text = page.read_text().replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(
        text, {"__name__": "example"}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0
