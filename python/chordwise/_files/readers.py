"""Choosing a file's parser, and naming the file in its errors."""

import warnings
from collections.abc import Hashable, Sequence
from pathlib import Path

from chordwise import _native
from chordwise._files.delimited import RowOptions, row_options
from chordwise._files.evidence import parse_evidence
from chordwise._files.storage import FilePath, as_path, format_of, naming, read_text
from chordwise._model import FactorGraph, Graph
from chordwise._support import FormatWarning, InputTypeError

# Each format name or extension, and its parser.
FORMATS = {
    "bif": "bif",
    "net": "net",
    "oobn": "net",
    "uai": "uai",
    "xdsl": "xdsl",
    **dict.fromkeys(["xmlbif", "bifxml", "xml"], "xmlbif"),
    **dict.fromkeys(["gr", "col", "cnf"], "dimacs"),
    **dict.fromkeys(["csv", "tsv", "edges", "edgelist", "txt"], "edges"),
    **{name: name for name in ["adjlist", "adjmatrix", "mtx"]},
}


def read(
    path: FilePath,
    format: str | None = None,
    *,
    header: bool | None = None,
    columns: Sequence[int | str] | None = None,
    delimiter: str | None = None,
    comments: bool | None = None,
    encoding: str | None = None,
) -> Graph | FactorGraph:
    """Reads a model or a graph from a file.

    Args:
        path: The file. Its extension gives the format, and a further ".gz", ".xz" or ".bz2" means
            compression.
        format: Overrules the extension. Models are "bif", "net", "oobn", "xmlbif", "bifxml", "xml",
            "xdsl" and "uai". Graphs are "gr", "col", "cnf", "adjlist", "adjmatrix" and "mtx", and
            the edge lists "csv", "tsv", "edges", "edgelist" and "txt".
        header: Whether the first row of an edge list names its columns. This and the next three
            are needed only where a file leaves the matter open.
        columns: The two columns that hold an edge's ends, by name or by position from 0.
        delimiter: The character between an edge list's cells; a space means any blanks.
        comments: Whether an edge list's rows that start with # or % are comments.
        encoding: A Python codec, for a file that is not UTF-8 and does not say what it is.

    Returns:
        A `FactorGraph` for a model, and a `Graph` for a plain graph.

    Raises:
        FileError: If the file cannot be read. It is a `MissingFileError` if there is none.
        FormatError: If the content is wrong, or could be read in two ways.
        InputError: If the format or the encoding is unknown.

    Warns:
        FormatWarning: If the file is usable, but probably not what its writer meant.

    Examples:
        >>> cw.read("examples/greenhouse.bif").state_names["season"]
        ('spring', 'summer', 'autumn', 'winter')
    """
    path = as_path(path)
    format = format_of(path, format, FORMATS)
    parser, options = FORMATS[format], row_options(format, header, columns, delimiter, comments)
    text = read_text(path, encoding)
    with naming(path):
        found, doubts = _parse(path, text, parser, options)
    for doubt in doubts:
        warnings.warn(f"{path}: {doubt}", FormatWarning, stacklevel=2)
    return found


def _parse(
    path: Path, text: str, parser: str, options: RowOptions
) -> tuple[Graph | FactorGraph, list[str]]:
    if parser == "dimacs":
        core, vertex_count = _native.parse_dimacs(text)
        return Graph._wrap(core, range(1, vertex_count + 1)), []
    if parser in ("edges", "adjlist", "adjmatrix", "mtx"):
        core, labels, doubts = _native.parse_rows(text, parser, options)
        return Graph._wrap(core, labels), doubts
    parsed = _native.parse_model(text, parser)
    return FactorGraph._from_parsed(parsed, str(path)), parsed["warnings"]


def read_evidence(
    path: FilePath, model: FactorGraph | None = None, *, encoding: str | None = None
) -> dict[Hashable, Hashable]:
    """Reads one case's evidence from a file.

    Args:
        path: A file of UAI evidence, of `name=state` lines or of a JSON object. The content says
            which.
        model: A `FactorGraph` that checks the variables and states, and gives them its labels.
            Without it, they stay as the file has them: numbers in UAI's format, and text in lines.
        encoding: As for `read`.

    Returns:
        A mapping from variables to states, for `infer`.

    Raises:
        FileError: As for `read`.
        FormatError: If the content is wrong, gives a variable two states, or does not fit `model`.

    Examples:
        >>> from pathlib import Path
        >>> _ = Path("case.txt").write_text("season = winter")
        >>> cw.read_evidence("case.txt", cw.read("examples/greenhouse.bif"))
        {'season': 'winter'}
    """
    path = as_path(path)
    if model is not None and not isinstance(model, FactorGraph):
        raise InputTypeError(f"model must be a FactorGraph, not {type(model).__name__}")
    text = read_text(path, encoding)
    with naming(path):
        return parse_evidence(text, model)
