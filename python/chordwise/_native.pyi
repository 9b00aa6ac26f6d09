from collections.abc import Callable, Hashable, Iterable
from typing import Any, Self, TypeAlias, TypedDict, TypeVar, final, type_check_only

import numpy as np
from numpy.typing import NDArray

_Nodes: TypeAlias = tuple[Hashable, ...] | range
_Labels: TypeAlias = tuple[Hashable, ...]
_Pairs: TypeAlias = tuple[tuple[Hashable, Hashable], ...]
_Indices: TypeAlias = NDArray[np.uint32]
_Encoded: TypeAlias = tuple[tuple[int, ...], NDArray[np.uint64], bool]
_Label = TypeVar("_Label")

__all__ = [
    "MAX_ARGUMENTS",
    "MAX_TABLE_CELLS",
    "MAX_VERTICES",
    "METHODS",
    "VERSION",
    "Engine",
    "Graph",
    "Lists",
    "Model",
    "Triangulation",
    "buckets",
    "can_allocate",
    "canonical_form",
    "check_method",
    "classify",
    "colour_passing",
    "commutative_classes",
    "contraction_path",
    "decode",
    "degree_of_freedom",
    "distinct_labels",
    "eliminate",
    "find_rearrangement",
    "parse_dimacs",
    "parse_evidence",
    "parse_model",
    "parse_rows",
    "possible_rearrangements",
    "propagate",
    "set_error_classes",
    "set_label_rules",
    "snap",
    "triangulate",
]

VERSION: str
METHODS: list[str]
MAX_ARGUMENTS: int
MAX_VERTICES: int
MAX_TABLE_CELLS: int

@final
class Lists:
    def __new__(cls, offsets: _Indices, items: _Indices) -> Self: ...
    @staticmethod
    def from_labels(lists: Iterable[Any], nodes: _Nodes | None) -> tuple[Lists, _Nodes]: ...
    @staticmethod
    def grouping(labels: _Indices) -> Lists: ...
    def arrays(self) -> tuple[_Indices, _Indices]: ...
    def indices(self) -> tuple[tuple[int, ...], ...]: ...
    def tuples(self, nodes: tuple[_Label, ...]) -> tuple[tuple[_Label, ...], ...]: ...
    def frozensets(self, nodes: _Labels) -> tuple[frozenset[Hashable], ...]: ...
    def __len__(self) -> int: ...

@final
class Graph:
    @staticmethod
    def from_pairs(
        edges: Iterable[Any], nodes: _Nodes | None, directed: bool
    ) -> tuple[Graph, _Nodes]: ...
    @staticmethod
    def from_array(
        edges: NDArray[np.int64], nodes: _Nodes | None, directed: bool
    ) -> tuple[Graph, _Nodes]: ...
    @staticmethod
    def from_neighbours(
        keys: Iterable[Any], neighbours: Iterable[Any], nodes: _Nodes | None, directed: bool
    ) -> tuple[Graph, _Nodes]: ...
    @staticmethod
    def from_scopes(vertex_count: int, scopes: Lists) -> Graph: ...
    def with_states(self, states: int | tuple[int, ...], nodes: _Nodes) -> Graph: ...
    @property
    def edge_count(self) -> int: ...
    def state_counts(self) -> list[int]: ...
    def edges(self, nodes: tuple[_Label, ...]) -> tuple[tuple[_Label, _Label], ...]: ...
    def edge_ends(self) -> _Indices: ...
    def is_chordal(self) -> bool: ...

@final
class Triangulation:
    @property
    def largest_clique(self) -> int: ...
    @property
    def total_table_size(self) -> int: ...
    @property
    def largest_table(self) -> int: ...
    @property
    def fill_count(self) -> int: ...
    def order(self, nodes: _Labels) -> _Labels: ...
    def order_array(self) -> _Indices: ...
    def fill_edges(self, nodes: _Labels) -> _Pairs: ...
    def fill_ends(self) -> _Indices: ...
    def cliques(self) -> Lists: ...
    def bags(self) -> tuple[Lists, list[int]]: ...
    def clique_of_steps(self) -> list[int]: ...
    def separators(self) -> Lists: ...
    def clique_tables(self) -> list[int]: ...
    def junction_edges(self) -> list[tuple[int, int]]: ...
    def statistics(self) -> list[tuple[str, int, int, float]]: ...
    @property
    def proved_bound(self) -> int: ...
    def lower_bound(self, objective: str) -> int: ...

def set_error_classes(
    *,
    input: type[Exception],
    input_type: type[Exception],
    format: type[Exception],
    limit: type[Exception],
    impossible: type[Exception],
) -> None: ...
def set_label_rules(
    *, sort_set: Callable[[Any], Iterable[Any]], unwrap_array: Callable[[Any], Hashable]
) -> None: ...
def distinct_labels(nodes: _Nodes) -> _Nodes: ...
def check_method(name: str) -> None: ...
def triangulate(
    graph: Graph,
    method: str | Callable[[], object],
    *,
    objective: str,
    seed: int | None,
    restarts: int,
    time_limit: float | None,
    threads: int | None,
    stages: Lists | None,
    together: Lists | None,
    progress: Callable[[Triangulation], None] | None,
    stop_check: Callable[[], None] | None,
) -> Triangulation: ...
def eliminate(
    graph: Graph, order: _Indices, together: Lists | None, proved_bound: int
) -> Triangulation: ...
def propagate(
    model: Model,
    evidence: NDArray[np.int64],
    iterations: int,
    tolerance: float,
    damping: float | None,
    lifted: bool,
    rtol: float,
) -> dict[str, Any]: ...
def contraction_path(
    terms: Lists,
    sizes: list[int],
    order: Triangulation | None,
    most_cells: float,
    may_slice: bool,
    seed: int,
    restarts: int,
    seconds: float | None,
    threads: int | None,
) -> tuple[Lists, list[int]]: ...

@type_check_only
class ParsedModel(TypedDict):
    states: list[int]
    names: list[str]
    state_names: list[list[str]]
    scopes: Lists
    cells: NDArray[np.float64]
    warnings: list[str]
    defect: str | None

def can_allocate(bytes: int) -> bool: ...
def decode(content: bytes) -> str: ...
def parse_model(text: str, format: str) -> ParsedModel: ...
def parse_dimacs(text: str) -> tuple[Graph, int]: ...
def parse_rows(text: str, format: str, options: object) -> tuple[Graph, _Labels, list[str]]: ...
def parse_evidence(text: str, states: list[int] | None) -> list[tuple[int, int]]: ...
def find_rearrangement(
    a: _Encoded, b: _Encoded, method: str, tolerance: tuple[float, bool] | None
) -> list[int] | None: ...
def possible_rearrangements(
    a: _Encoded, b: _Encoded
) -> tuple[Lists, list[list[int]], list[int]]: ...
def buckets(table: _Encoded) -> tuple[Lists, Lists]: ...
def degree_of_freedom(table: _Encoded) -> int: ...
def canonical_form(table: _Encoded) -> tuple[list[int], NDArray[np.uint64]]: ...
def commutative_classes(table: _Encoded) -> list[int]: ...
def classify(shapes: Lists, cells: _Encoded) -> _Indices: ...
def snap(
    shapes: Lists,
    cells: _Encoded,
    tolerance: tuple[float, bool],
    graph: tuple[Lists, _Indices] | None,
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]: ...
def colour_passing(
    scopes: Lists, shapes: Lists, cells: _Encoded, initial: _Indices
) -> tuple[_Indices, _Indices, _Indices]: ...

@final
class Model:
    def __new__(
        cls, counts: NDArray[np.int64], scopes: Lists, cells: NDArray[np.float64]
    ) -> Self: ...
    def given(self, evidence: NDArray[np.int64]) -> tuple[Lists, NDArray[np.float64]]: ...
    def split(
        self, marginals: NDArray[np.float64], variables: list[int] | None
    ) -> list[NDArray[np.float64]]: ...

@final
class Engine:
    def __new__(cls, model: Model, labels: _Nodes, settings: object | None) -> Self: ...
    def answer(
        self,
        case: object,
        question: object,
        settings: object,
        spread: Callable[[object, int], list[bytes | None]] | None,
    ) -> tuple[float | None, NDArray[np.float64], _Indices]: ...
    def run_part(
        self, case: object, question: object, settings: object, schedule: object, part: int
    ) -> bytes | None: ...
    def outline(self, case: object, question: object, settings: object) -> dict[str, Any]: ...
    def answer_rows(
        self,
        columns: list[tuple[int, NDArray[np.int64]]],
        count: int,
        question: object,
        settings: object,
    ) -> tuple[NDArray[np.float64], list[NDArray[np.float64]]]: ...
