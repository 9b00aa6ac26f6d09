"""What an elimination order gives."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from chordwise import _native
from chordwise._model import Graph
from chordwise._support import Frozen, Versioned, count_text, html_table, memory_text

if TYPE_CHECKING:
    from chordwise._drawing import Figure


@dataclass(frozen=True, repr=False)
class JunctionTree(Versioned):
    """One tree over the maximal cliques, in which the cliques that hold a node are connected.

    Attributes:
        cliques: The maximal cliques.
        edges: (child, parent) indices into `cliques`, every child before its parent, which is a
            schedule for collecting messages.
        separators: The nodes that each edge's cliques share. There are none where an edge joins
            two components of the graph.
        table_sizes: For each clique, the product of its state counts.

    Examples:
        >>> tree = cw.eliminate([("a", "b"), ("b", "c")], "abc", states=[2, 3, 4]).junction_tree
        >>> tree.edges, tree.separators, tree.table_sizes
        (((0, 1),), (frozenset({'b'}),), (6, 12))

    References:
        Lauritzen and Spiegelhalter, "Local computations with probabilities on graphical structures
        and their application to expert systems", Journal of the Royal Statistical Society B 50
        (1988).
    """

    cliques: tuple[frozenset[Hashable], ...]
    edges: tuple[tuple[int, int], ...]
    separators: tuple[frozenset[Hashable], ...]
    table_sizes: tuple[int, ...]

    def __repr__(self) -> str:
        cells = count_text(sum(self.table_sizes))
        return f"JunctionTree({len(self.cliques)} cliques, {cells} cells)"


class TechniqueRecord(NamedTuple):
    """What one technique of the search cost and gained, in `Triangulation.statistics`.

    Attributes:
        technique: Its name.
        runs: How often it ran.
        work: In units of a nanosecond or two that do not depend on the machine.
        gain: The bits by which it lowered the objective.

    Examples:
        >>> graph = cw.Graph([(v, (v * k + 1) % 50) for v in range(50) for k in (3, 7)])
        >>> max(record.gain for record in cw.triangulate(graph).statistics) > 0
        True
    """

    technique: str
    runs: int
    work: int
    gain: float


class Triangulation(Frozen):
    """An elimination order and all that follows from it, from `triangulate` or `eliminate`.

    It is immutable, and builds its heavy parts on first use.

    Attributes:
        graph: The `Graph` that was triangulated.
        objective: What `lower_bound` and `optimal` refer to, "table_size" or "width".

    Examples:
        >>> result = cw.eliminate([(0, 1), (1, 2), (2, 3), (3, 0)], [0, 1, 2, 3])
        >>> result.width, result.total_table_size, result.fill_edges
        (2, 16, ((1, 3),))
        >>> [sorted(clique) for clique in result.cliques]
        [[0, 1, 3], [1, 2, 3]]
    """

    graph: Graph
    objective: str
    _core: _native.Triangulation
    _together: _native.Lists | None

    @classmethod
    def _wrap(
        cls,
        core: _native.Triangulation,
        graph: Graph,
        objective: str,
        together: _native.Lists | None,
    ) -> Self:
        result = cls.__new__(cls)
        result.__dict__.update(_core=core, graph=graph, objective=objective, _together=together)
        return result

    @cached_property
    def order(self) -> tuple[Hashable, ...]:
        """The nodes, first eliminated first."""
        return self._core.order(self.graph.nodes)

    @property
    def width(self) -> int:
        """The size of the largest clique minus one."""
        return self._core.largest_clique - 1

    @property
    def total_table_size(self) -> int:
        """Over the maximal cliques, the sum of the products of state counts."""
        return self._core.total_table_size

    @property
    def largest_table(self) -> int:
        """The number of cells in the largest clique table."""
        return self._core.largest_table

    @property
    def fill_count(self) -> int:
        """The number of fill edges, without listing them."""
        return self._core.fill_count

    @cached_property
    def fill_edges(self) -> tuple[tuple[Hashable, Hashable], ...]:
        """The edges that the triangulation adds to the graph, earlier end first."""
        return self._core.fill_edges(self.graph.nodes)

    @cached_property
    def cliques(self) -> tuple[frozenset[Hashable], ...]:
        """The maximal cliques, in the order in which elimination forms them."""
        return self._core.cliques().frozensets(self.graph.nodes)

    @cached_property
    def junction_tree(self) -> JunctionTree:
        """The cliques as a `JunctionTree`, with its separators."""
        cliques, edges = self.cliques, tuple(self._core.junction_edges())
        separators = self._core.separators().frozensets(self.graph.nodes)
        return JunctionTree(cliques, edges, separators, tuple(self._core.clique_tables()))

    @cached_property
    def lower_bound(self) -> int:
        """No order that meets the same constraints does better than this, by the objective."""
        return self._core.lower_bound(self.objective) - (self.objective == "width")

    @property
    def optimal(self) -> bool:
        """Whether the order is proved best by the objective. False means only "not proved"."""
        return self.lower_bound == (
            self.width if self.objective == "width" else self.total_table_size
        )

    @cached_property
    def statistics(self) -> tuple[TechniqueRecord, ...]:
        """A `TechniqueRecord` for each technique of the search. Empty for other methods."""
        return tuple(map(TechniqueRecord._make, self._core.statistics()))

    def plot(self) -> "Figure":
        """Draws the junction tree with its table sizes. `chordwise.plot` has more pictures.

        Returns:
            A matplotlib figure.

        Raises:
            MissingExtraError: If the extra "plot" is not installed.

        Examples:
            >>> cw.triangulate(cw.read("examples/greenhouse.bif")).plot().savefig("tree.png")
        """
        from chordwise._drawing import draw_junction_tree

        core = self._core
        return draw_junction_tree(
            core.clique_tables(),
            core.junction_edges(),
            self.width,
            lambda: core.cliques().tuples(self.graph.nodes),
        )

    def _repr_html_(self) -> str:
        first = ", ".join(map(str, self.order[:8])) + (", ..." if len(self.order) > 8 else "")
        return html_table(
            "Triangulation", {**summarise_triangulation(self), "order": first}.items()
        )

    def __repr__(self) -> str:
        cells = count_text(self.total_table_size)
        nodes = len(self.graph._nodes)
        return f"Triangulation({nodes} nodes, width={self.width}, total_table_size={cells})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Triangulation):
            return NotImplemented
        return (self.graph, self.order, self._together) == (
            other.graph,
            other.order,
            other._together,
        )

    def __hash__(self) -> int:
        return hash(self.order)

    def _state(self) -> dict[str, Any]:
        return {
            "graph": self.graph,
            "order": self._core.order_array(),
            "objective": self.objective,
            "bound": self._core.proved_bound,
            "together": None if self._together is None else self._together.arrays(),
            "statistics": self.statistics,
        }

    def _restore(self, state: dict[str, Any], version: int) -> None:
        together = None if state["together"] is None else _native.Lists(*state["together"])
        core = _native.eliminate(state["graph"]._core, state["order"], together, state["bound"])
        self.__dict__.update(vars(self._wrap(core, state["graph"], state["objective"], together)))
        self.__dict__["statistics"] = state["statistics"] if version > 1 else ()


def summarise_triangulation(result: Triangulation) -> dict[str, object]:
    """The figures that a notebook and the command show, by name."""
    return {
        "graph": f"{len(result.graph._nodes):,} nodes, {result.graph._core.edge_count:,} edges",
        "width": result.width,
        "total table size": count_text(result.total_table_size),
        "largest table": count_text(result.largest_table),
        "memory": f"{memory_text(result.total_table_size)} as float64",
        "fill edges": count_text(result.fill_count),
    }
