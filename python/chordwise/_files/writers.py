"""Results and models as PACE, UAI and Graphviz files."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import accumulate, pairwise
from math import prod
from typing import Any

from chordwise._files.storage import FilePath, as_path, format_of, write_bytes
from chordwise._model import FactorGraph, Graph, as_factor_graph, as_graph, edge_indices
from chordwise._support import InputTypeError, count_text, printable
from chordwise._triangulation import Triangulation


def write(value: Any, path: FilePath, format: str | None = None) -> None:
    """Saves a result, a model or a graph. The file appears whole or not at all.

    The formats are:

    - "td": a `Triangulation` as a PACE tree decomposition.
    - "gr": a graph in PACE's format, which has no state counts.
    - "uai": a model as a UAI Markov network, which has no names.
    - "dot", "gv": the junction tree of a `Triangulation`, a `FactorGraph` or a graph, for Graphviz.

    Args:
        value: What to save.
        path: The file, which is replaced if it exists. Its extension gives the format, and a
            further ".gz", ".xz" or ".bz2" means compression.
        format: Overrules the extension.

    Raises:
        FileError: If the file cannot be written.
        InputError: If the format is unknown.
        InputTypeError: If the format cannot hold `value`.

    Examples:
        >>> cw.write(cw.Graph([(1, 2), (2, 3)]), "path.gr")
        >>> cw.read("path.gr").edges
        ((1, 2), (2, 3))
    """
    path = as_path(path)
    lines = WRITERS[format_of(path, format, WRITERS)](value)
    write_bytes(path, "\n".join([*lines, ""]).encode())


def _pace_numbers(graph: Graph) -> tuple[tuple[str, ...], Iterable[str]]:
    """Each node's number, and comments that give the labels unless they are those numbers."""
    numbers, labels = tuple(map(str, range(1, len(graph.nodes) + 1))), tuple(map(str, graph.nodes))
    if set(labels) == set(numbers):
        return labels, ()
    return numbers, map("c vertex {} {}".format, numbers, map(printable, labels))


def _td(result: Any) -> Iterator[str]:
    if not isinstance(result, Triangulation):
        raise InputTypeError(f"a .td file needs a Triangulation, not a {type(result).__name__}")
    numbers, comments = _pace_numbers(result.graph)
    bags = result._core.cliques().tuples(numbers)
    yield from comments
    yield f"s td {len(bags)} {result.width + 1} {len(numbers)}"
    yield from map("b {} {}".format, range(1, len(bags) + 1), map(" ".join, bags))
    yield from (f"{child + 1} {parent + 1}" for child, parent in result._core.junction_edges())


def _gr(value: Any) -> Iterator[str]:
    graph = as_graph(value)
    numbers, comments = _pace_numbers(graph)
    yield from comments
    yield f"p tw {len(numbers)} {graph._core.edge_count}"
    yield from map(" ".join, graph._core.edges(numbers))


def _uai(value: Any) -> Iterator[str]:
    model = as_factor_graph(value)
    counts = tuple(model._counts.tolist())
    scopes = model._scopes.tuples(tuple(map(str, range(len(counts)))))
    yield from ("MARKOV", str(len(counts)), " ".join(map(str, counts)), str(len(scopes)))
    yield from (" ".join([str(len(scope)), *scope]) for scope in scopes)
    # Multiplying makes numbers of Booleans and changes nothing else.
    cells = list(map(str, (model._cells * 1).tolist()))
    for start, end in pairwise(accumulate(map(prod, model._scopes.tuples(counts)), initial=0)):
        yield f"\n{end - start}\n{' '.join(cells[start:end])}"


def _dot_text(label: Hashable) -> str:
    """Graphviz reads backslash escapes and HTML entities in a label."""
    return printable(label).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _dot(value: Any) -> Iterator[str]:
    yield "graph {"
    if isinstance(value, Triangulation):
        yield from _dot_junction_tree(value)
    elif isinstance(value, FactorGraph):
        yield from _dot_nodes(value.variables)
        for index, scope in enumerate(value._scopes.indices()):
            yield f'  f{index} [shape=box, label="factor {index}"];'
            yield from (f"  f{index} -- {variable};" for variable in scope)
    else:
        graph = as_graph(value)
        yield from _dot_nodes(graph.nodes)
        yield from map("  {} -- {};".format, *edge_indices(graph).T.tolist())
    yield "}"


def _dot_nodes(labels: tuple[Hashable, ...]) -> Iterable[str]:
    return map('  {} [label="{}"];'.format, range(len(labels)), map(_dot_text, labels))


def _dot_junction_tree(result: Triangulation) -> Iterator[str]:
    core, labels = result._core, tuple(map(_dot_text, result.graph.nodes))
    cliques = zip(core.cliques().tuples(labels), core.clique_tables(), strict=True)
    for index, (clique, cells) in enumerate(cliques):
        yield f'  {index} [shape=box, label="{", ".join(clique)}\\n{count_text(cells)} cells"];'
    for ends, shared in zip(core.junction_edges(), core.separators().tuples(labels), strict=True):
        yield f'  {ends[0]} -- {ends[1]} [label="{", ".join(shared)}"];'


WRITERS: dict[str, Callable[[Any], Iterable[str]]] = {
    "td": _td,
    "gr": _gr,
    "uai": _uai,
    "dot": _dot,
    "gv": _dot,
}
