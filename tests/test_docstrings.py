"""Every public name is documented in full. test_docs.py runs the examples."""

import importlib
import inspect
import pkgutil
import re
from dataclasses import is_dataclass
from functools import cached_property

import pytest

import chordwise

PARTS = [part.name for part in pkgutil.iter_modules(chordwise.__path__) if part.name[0] != "_"]
MODULES = [chordwise, *(importlib.import_module(f"chordwise.{part}") for part in PARTS)]
EXPORTS = {
    f"{module.__name__}.{name}": value
    for module in MODULES
    for name in module.__all__
    if callable(value := getattr(module, name))
}
SECTIONS = ["Args", "Attributes", "Returns", "Yields", "Raises", "Warns", "Examples", "References"]
# These have constructors, but only for chordwise's own use.
RESULTS = {"Beliefs", "LiftedGraph", "Patch", "Study"}


def own_bases(kind):
    return [base for base in kind.__mro__ if base.__module__.startswith("chordwise")]


def members(kind):
    """The public methods and properties that chordwise gives a class."""
    for name in {name for base in own_bases(kind) for name in vars(base)}:
        member = inspect.getattr_static(kind, name)
        member = getattr(member, "__func__", member)
        if name[0] == "_" and name != "__call__":
            continue
        if isinstance(member, property | cached_property) or (
            inspect.isfunction(member) and member.__module__.startswith("chordwise")
        ):
            yield name, member


CLASSES = {name: value for name, value in EXPORTS.items() if inspect.isclass(value)}
PUBLIC = EXPORTS | {
    f"{owner}.{name}": member for owner, kind in CLASSES.items() for name, member in members(kind)
}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}


def sections(value):
    text = inspect.cleandoc(value.__doc__ or "")
    return dict(re.findall(r"^(\w+):\n((?:    .*\n?|\n)+)", text, re.MULTILINE))


def entries(value, section):
    return re.findall(r"^    \**(\w+): \S", sections(value).get(section, ""), re.MULTILINE)


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_a_module_says_what_it_is_for(module):
    assert module.__doc__


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_a_definition_comes_first_and_then_the_sections_in_order(name):
    assert inspect.cleandoc(PUBLIC[name].__doc__ or "").partition("\n\n")[0].endswith(".")
    found = list(sections(PUBLIC[name]))
    assert found == [section for section in SECTIONS if section in found]


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
def test_a_function_lists_its_arguments_and_its_result(name):
    function = FUNCTIONS[name]
    assert entries(function, "Args") == parameters(function)
    gives_a_result = inspect.signature(function).return_annotation is not None
    assert bool({"Returns", "Yields"} & set(sections(function))) == gives_a_result


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_lists_its_arguments_and_attributes(name):
    kind = CLASSES[name]
    fields = {field for base in own_bases(kind) for field in inspect.get_annotations(base)}
    arguments = entries(kind, "Args")
    assert {field for field in fields if field[0] != "_"} <= {
        *entries(kind, "Attributes"),
        *arguments,
    }
    is_constructed = kind.__name__ not in RESULTS and not is_dataclass(kind)
    if arguments or (is_constructed and any("__init__" in vars(base) for base in own_bases(kind))):
        assert arguments == parameters(kind)


@pytest.mark.parametrize("name", EXPORTS)
def test_a_function_or_class_has_an_example(name):
    is_error = name in CLASSES and issubclass(CLASSES[name], Exception)
    assert is_error or ">>> " in sections(EXPORTS[name]).get("Examples", "")
