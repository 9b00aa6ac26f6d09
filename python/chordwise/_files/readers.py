"""Choosing a file's parser, and naming the file in its errors."""

import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

from chordwise import _native
from chordwise._errors import FormatError, FormatWarning, InputError, InputTypeError, LimitError
from chordwise._factor_graph import FactorGraph
from chordwise._files.storage import FilePath, as_path, extension, read_text
from chordwise._graph import Graph

FORMATS = ("bif", "uai", "gr", "col")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (FormatError, LimitError) as error:
        raise type(error)(f"{path}: {error}") from None


def read(path: FilePath, format: str | None = None) -> Graph | FactorGraph:
    """Reads a model as a `FactorGraph`, or a plain graph as a `Graph`.

    The extension gives the format, unless `format` does; a further `.gz` means gzip.
    """
    path = as_path(path)
    format = extension(path) if format is None else format
    if format not in FORMATS:
        raise InputError(f"{path}: unknown format {format!r}; choose from {', '.join(FORMATS)}")
    text = read_text(path)
    with _naming(path):
        if format in ("gr", "col"):
            core, vertex_count = _native.parse_dimacs(text)
            return Graph._wrap(core, range(1, vertex_count + 1))
        parsed = _native.parse_model(text, format)
    for warning in parsed["warnings"]:
        warnings.warn(f"{path}: {warning}", FormatWarning, stacklevel=2)
    return FactorGraph._from_parsed(parsed)


def read_evidence(path: FilePath, model: FactorGraph | None = None) -> dict[Hashable, Hashable]:
    """Reads a UAI evidence file, with or without its leading sample count.

    The file numbers variables and states. With `model`, they are checked and given its labels.
    """
    path = as_path(path)
    if model is not None and not isinstance(model, FactorGraph):
        raise InputTypeError(f"model must be a FactorGraph, not {type(model).__name__}")
    text = read_text(path)
    with _naming(path):
        pairs = _native.parse_evidence(text, None if model is None else model._counts.tolist())
    if model is None or (not model._names and model._variables == range(len(model._counts))):
        return dict(pairs)
    labelled = ((model.variables[variable], state) for variable, state in pairs)
    return {variable: model.state_names[variable][state] for variable, state in labelled}
