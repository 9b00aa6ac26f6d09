"""networkx's triangulation functions, with its signatures, return shapes and exceptions.

Self loops are ignored. This module is also the networkx backend `chordwise`.
"""

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx

from chordwise._model import from_networkx
from chordwise._triangulation import (
    Triangulation,
    clique_tuples,
    junction_edges,
    separator_tuples,
    tree_decomposition,
    triangulate,
)
from chordwise._triangulation import is_chordal as _is_chordal

__all__ = [
    "chordal_graph_cliques",
    "chordal_graph_treewidth",
    "complete_to_chordal_graph",
    "is_chordal",
    "junction_tree",
    "treewidth_min_degree",
    "treewidth_min_fill_in",
]


def _refuse(G: nx.Graph, *, directed: bool = True, multigraph: bool = True) -> None:
    if directed and G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    if multigraph and G.is_multigraph():
        raise nx.NetworkXNotImplemented("not implemented for multigraph type")


def _decomposition(G: nx.Graph, method: str) -> tuple[int, nx.Graph]:
    _refuse(G)
    result = triangulate(from_networkx(G), method)
    bags, parents = tree_decomposition(result)
    tree = nx.Graph()
    tree.add_node(bags[0])
    tree.add_edges_from(zip(map(bags.__getitem__, parents), bags[1:], strict=True))
    return result.width, tree


def treewidth_min_fill_in(G: nx.Graph) -> tuple[int, nx.Graph]:
    """Finds a tree decomposition by min-fill. The result is identical to networkx's.

    A tree decomposition is a tree of bags of nodes, in which each edge lies within a bag and the
    bags that hold any one node are connected. Min-fill always eliminates the node whose neighbours
    lack the fewest edges between them.

    Args:
        G: An undirected graph.

    Returns:
        The width, which is the size of the largest bag less one, and the tree, of frozensets.

    Raises:
        networkx.NetworkXNotImplemented: If `G` is directed or a multigraph.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import treewidth_min_fill_in
        >>> width, tree = treewidth_min_fill_in(nx.cycle_graph(4))
        >>> width, [sorted(bag) for bag in tree]
        (2, [[1, 2, 3], [0, 1, 3]])

    References:
        Bodlaender and Koster, "Treewidth computations I. Upper bounds", Information and Computation
        208 (2010).
    """
    return _decomposition(G, "minfill")


def treewidth_min_degree(G: nx.Graph) -> tuple[int, nx.Graph]:
    """Finds a tree decomposition by always eliminating the node with the fewest neighbours.

    Ties go to the earliest node, so the width can differ from networkx's.

    Args:
        G: An undirected graph.

    Returns:
        The width and the tree, as `treewidth_min_fill_in` gives them.

    Raises:
        networkx.NetworkXNotImplemented: If `G` is directed or a multigraph.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import treewidth_min_degree
        >>> treewidth_min_degree(nx.petersen_graph())[0]
        4

    References:
        Bodlaender and Koster, "Treewidth computations I. Upper bounds", Information and Computation
        208 (2010).
    """
    return _decomposition(G, "minwidth")


def complete_to_chordal_graph(G: nx.Graph) -> tuple[nx.Graph, dict[Hashable, int]]:
    """Makes a graph chordal by MCS-M. The result is identical to networkx's.

    The triangulation is minimal: without any one of the added edges, it would not be chordal.

    Args:
        G: An undirected graph. It is left unchanged.

    Returns:
        A copy of `G` with the added edges, and each node's place in the elimination order, from 1.
        The places are all zero if `G` is already chordal.

    Raises:
        networkx.NetworkXNotImplemented: If `G` is directed or a multigraph.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import complete_to_chordal_graph
        >>> completed, places = complete_to_chordal_graph(nx.cycle_graph(4))
        >>> completed.has_edge(1, 3), places
        (True, {0: 4, 1: 3, 2: 1, 3: 2})

    References:
        Berry, Blair, Heggernes and Peyton, "Maximum cardinality search for computing minimal
        triangulations of graphs", Algorithmica 39 (2004).
    """
    _refuse(G)
    graph, completed, alpha = from_networkx(G), G.copy(), dict.fromkeys(G, 0)
    if not _is_chordal(graph):
        result = triangulate(graph, "mcs_m")
        completed.add_edges_from(result.fill_edges)
        alpha.update(zip(result.order, range(1, len(G) + 1), strict=True))
    return completed, alpha


def junction_tree(G: nx.Graph) -> nx.Graph:
    """Builds the junction tree of MCS-M's triangulation, or a forest if `G` is disconnected.

    Between two neighbouring cliques lies their sepset, the nodes that they share.

    Args:
        G: A graph. A directed one is moralised.

    Returns:
        A graph of sorted tuples, whose attribute `type` is "clique" or "sepset".

    Raises:
        networkx.NetworkXNotImplemented: If `G` is a multigraph.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import junction_tree
        >>> sorted(junction_tree(nx.path_graph(3)).nodes(data="type"))
        [((0, 1), 'clique'), ((1,), 'sepset'), ((1, 2), 'clique')]
    """
    _refuse(G, directed=False)
    graph = from_networkx(G)
    result = triangulate(graph, "mcs" if _is_chordal(graph) else "mcs_m")
    cliques = list(map(_sorted, clique_tuples(result)))
    sepsets = map(_sorted, separator_tuples(result))
    links = [
        (ends, sepset)
        for ends, sepset in zip(junction_edges(result), sepsets, strict=True)
        if sepset
    ]
    # Equal sepsets are one node. Joining it only to the last, and so highest, parent avoids cycles.
    above = {sepset: cliques[parent] for (_, parent), sepset in links}
    tree = nx.Graph()
    tree.add_nodes_from(cliques, type="clique")
    tree.add_nodes_from(above, type="sepset")
    tree.add_edges_from([(cliques[child], sepset) for (child, _), sepset in links])
    tree.add_edges_from(above.items())
    return tree


def _sorted(nodes: tuple[Any, ...]) -> tuple[Any, ...]:
    try:
        return tuple(sorted(nodes))
    except TypeError:
        return nodes


def is_chordal(G: nx.Graph) -> bool:
    """Tests whether every cycle of four or more nodes has a chord.

    Args:
        G: An undirected graph.

    Returns:
        Whether it is chordal.

    Raises:
        networkx.NetworkXNotImplemented: If `G` is directed or a multigraph.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import is_chordal
        >>> is_chordal(nx.cycle_graph(3)), is_chordal(nx.cycle_graph(4))
        (True, False)

    References:
        Tarjan and Yannakakis, "Simple linear-time algorithms to test chordality of graphs, test
        acyclicity of hypergraphs, and selectively reduce acyclic hypergraphs", SIAM Journal on
        Computing 13 (1984).
    """
    _refuse(G)
    return _is_chordal(from_networkx(G))


def _perfect_elimination(G: nx.Graph) -> Triangulation:
    result = triangulate(from_networkx(G), "mcs")
    if result.fill_count:
        raise nx.NetworkXError("Input graph is not chordal.")
    return result


def chordal_graph_cliques(G: nx.Graph) -> Iterator[frozenset[Hashable]]:
    """Lists the maximal cliques of a chordal graph. Errors come when the first is asked for.

    Args:
        G: An undirected graph.

    Yields:
        Each maximal clique.

    Raises:
        networkx.NetworkXError: If `G` is not chordal, or is one node with a self loop.
        networkx.NetworkXNotImplemented: If `G` is directed.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import chordal_graph_cliques
        >>> sorted(map(sorted, chordal_graph_cliques(nx.lollipop_graph(3, 1))))
        [[0, 1, 2], [2, 3]]
    """
    _refuse(G, multigraph=False)
    # Self loops are otherwise ignored, but networkx's tests require this error.
    if len(G) == 1 and G.number_of_edges():
        raise nx.NetworkXError("Input graph is not chordal.")
    yield from reversed(_perfect_elimination(G).cliques)


def chordal_graph_treewidth(G: nx.Graph) -> int:
    """Computes the treewidth of a chordal graph.

    Args:
        G: An undirected graph.

    Returns:
        The size of its largest clique less one, which is -1 for the empty graph.

    Raises:
        networkx.NetworkXError: If `G` is not chordal.
        networkx.NetworkXNotImplemented: If `G` is directed or a multigraph.

    Examples:
        >>> import networkx as nx
        >>> from chordwise.networkx import chordal_graph_treewidth
        >>> chordal_graph_treewidth(nx.lollipop_graph(4, 2))
        3
    """
    _refuse(G)
    return _perfect_elimination(G).width


def convert_from_nx(G: nx.Graph, **_: object) -> nx.Graph:
    """Part of the backend protocol. The functions take networkx graphs, attributes and all."""
    # Nothing is converted, so keep networkx from caching this and warning of it on the next call.
    (getattr(G, "__networkx_cache__", None) or {}).get("backends", {}).pop("chordwise", None)
    return G


def convert_to_nx(result: Any, **_: object) -> Any:
    """Part of the backend protocol. Results are networkx's own types already."""
    return result
