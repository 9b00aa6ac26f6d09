"""What any release pickled loads whole, and what this one pickles can outlast its layout."""

import copy
import importlib
import json
import pickle
import pkgutil
import re
from pathlib import Path

import pytest
import stored
from support import refused, run_python

import chordwise as cw

RELEASED = sorted(stored.FOLDER.glob("*/*.pickle"))
each_group = pytest.mark.parametrize("group", stored.GROUPS, ids=lambda group: group.__name__)

# Nothing of chordwise is imported until the pickle asks for it.
LOAD = """
import json, pathlib, pickle, sys
values = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
sys.path.insert(0, sys.argv[2])
import stored
print(json.dumps(list(map(stored.shown, values))))
"""


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_pickle_loads_whole_in_a_fresh_interpreter(path):
    loaded = json.loads(run_python(LOAD, path, Path(__file__).parent))
    assert loaded == json.loads(path.with_suffix(".json").read_text("utf-8"))


def test_each_group_has_released_pickles():
    assert {path.stem for path in RELEASED} == {group.__name__ for group in stored.GROUPS}


@each_group
def test_new_pickles_load_whole(group):
    values = group()
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    copies = [pickle.loads(pickle.dumps(values, protocol)) for protocol in protocols]
    for loaded in [*copies, copy.deepcopy(values)]:
        assert list(map(stored.shown, loaded)) == list(map(stored.shown, values))


@each_group
def test_new_pickles_name_only_public_modules(group):
    # Protocol 0 spells each module out on a line of its own.
    modules = re.findall(rb"c(chordwise[\w.]*)\n", pickle.dumps(group(), 0))
    assert modules
    assert not [module for module in modules if b"._" in module]


def test_a_figure_names_its_public_module_before_that_is_imported():
    script = "import chordwise; print(type(chordwise.triangulate([(0, 1)]).plot()).__module__)"
    assert run_python(script).strip() == "chordwise.plot"


def test_every_error_has_a_public_name():
    for module in pkgutil.iter_modules(cw.__path__, "chordwise."):
        importlib.import_module(module.name)
    kinds = [cw.ChordwiseError]
    for kind in kinds:
        kinds += kind.__subclasses__()
        assert "._" not in kind.__module__, kind


def test_a_pickle_from_a_later_version_is_refused(monkeypatch):
    values = {
        type(value): value
        for group in stored.GROUPS
        for value in group()
        if type(value).__module__.startswith("chordwise")
        and not isinstance(value, tuple | BaseException)
    }
    assert {cw.Graph, cw.JunctionTree, cw.Rearrangements} <= values.keys()
    for kind, value in values.items():
        later = kind._format_version + 1
        with monkeypatch.context() as patch:
            patch.setattr(kind, "_format_version", later)
            content = pickle.dumps(value)
        with refused(ValueError, f"{kind.__name__} was pickled by a later .* version {later}"):
            pickle.loads(content)


def test_a_class_learns_which_version_it_restores(monkeypatch):
    versions = []
    monkeypatch.setattr(cw.JunctionTree, "_restore", lambda *given: versions.append(given[2]))
    pickle.loads((stored.FOLDER / "0.1.0" / "junction_trees.pickle").read_bytes())
    pickle.loads(pickle.dumps(stored.junction_trees()))
    assert versions == [1, 2]
