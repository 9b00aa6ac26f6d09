"""What networkx asks each backend on import. It is outside chordwise so as to load nothing."""

FUNCTIONS = (
    "chordal_graph_cliques",
    "chordal_graph_treewidth",
    "complete_to_chordal_graph",
    "is_chordal",
    "junction_tree",
    "treewidth_min_degree",
    "treewidth_min_fill_in",
)


def backend_info() -> dict[str, object]:
    return {
        "backend_name": "chordwise",
        "project": "chordwise",
        "package": "chordwise",
        "short_summary": "Triangulation and chordal graphs in Rust.",
        "functions": {name: {} for name in FUNCTIONS},
    }
