"""Choosing a file's parser, and naming the file in its errors."""

import warnings

from chordwise import _native
from chordwise._errors import FormatError, FormatWarning, InputError, LimitError
from chordwise._factor_graph import FactorGraph
from chordwise._files.storage import FilePath, as_path, extension, read_text
from chordwise._graph import Graph

FORMATS = ("bif", "uai", "gr", "col")


def read(path: FilePath, format: str | None = None) -> Graph | FactorGraph:
    """Reads a model as a `FactorGraph`, or a plain graph as a `Graph`.

    The extension gives the format, unless `format` does; a further `.gz` means gzip.
    """
    path = as_path(path)
    format = extension(path) if format is None else format
    if format not in FORMATS:
        raise InputError(f"{path}: unknown format {format!r}; choose from {', '.join(FORMATS)}")
    text = read_text(path)
    try:
        if format in ("gr", "col"):
            core, vertex_count = _native.parse_dimacs(text)
            return Graph._wrap(core, range(1, vertex_count + 1))
        parsed = _native.parse_model(text, format)
    except (FormatError, LimitError) as error:
        raise type(error)(f"{path}: {error}") from None
    for warning in parsed["warnings"]:
        warnings.warn(f"{path}: {warning}", FormatWarning, stacklevel=2)
    return FactorGraph._from_parsed(parsed)
