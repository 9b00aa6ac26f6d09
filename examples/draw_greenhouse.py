"""Draws the README's picture: python examples/draw_greenhouse.py docs/greenhouse.png

It needs the `plot` extra.
"""

import io
import math
import sys
from pathlib import Path

import networkx as nx
from matplotlib.figure import Figure
from PIL import Image

import chordwise as cw

PLAIN, MARKED, LINE = "#eef2f7", "#ffd98a", "#5b6675"
COLOURS = 64  # A palette keeps the file small.
# Placed so that no arrow runs through a name.
PLACES = {
    "season": (0, 0),
    "heater": (-1.1, -1),
    "sunshine": (0, -1),
    "watering": (1.2, -1),
    "temperature": (-1.1, -2),
    "soil": (0.4, -2),
    "vents": (-0.55, -3),
    "root_rot": (0.5, -3),
    "wilting": (-1.1, -4),
    "humidity": (1.2, -4),
    "mildew": (0.6, -5),
    "harvest": (0, -6),
}


def rows(layers):
    """A position for each node, with the first layer at the top."""
    return {
        node: (column - (len(layer) - 1) / 2, -row)
        for row, layer in enumerate(layers)
        for column, node in enumerate(layer)
    }


def draw(axes, graph, positions, labels, marked):
    boxes = {}
    for node, (x, y) in positions.items():
        box = {"boxstyle": "round,pad=0.35", "fc": MARKED if node in marked else PLAIN, "ec": LINE}
        boxes[node] = axes.text(x, y, labels[node], bbox=box, ha="center", va="center")
    for start, end in graph.edges:
        line = {
            "arrowstyle": "-|>" if graph.is_directed() else "-",
            "color": LINE,
            "patchA": boxes[start].get_bbox_patch(),
            "patchB": boxes[end].get_bbox_patch(),
        }
        axes.annotate("", positions[end], positions[start], arrowprops=line)
    axes.set_ylim(min(y for _, y in positions.values()) - 0.5, 0.5)
    axes.set_axis_off()


def main(path):
    model = cw.read(Path(__file__).with_name("greenhouse.bif"))
    result = cw.triangulate(model)
    cliques, sizes = result.junction_tree.cliques, result.junction_tree.table_sizes
    root = sizes.index(max(sizes))
    figure = Figure(figsize=(10.5, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[3, 5])

    scopes = [factor.scope for factor in model.factors]
    network = nx.DiGraph((parent, child) for *parents, child in scopes for parent in parents)
    labels = {variable: f"{variable} ({count})" for variable, count in model.states.items()}
    draw(left, network, PLACES, labels, cliques[root])
    left.set_xlim(-1.8, 1.8)
    left.set_title(
        f"A network of {len(labels)} variables (with state counts)\n"
        f"As one table: {math.prod(model.states.values()):,} cells"
    )

    tree = nx.Graph(result.junction_tree.edges)
    labels = []
    for index, (clique, size) in enumerate(zip(cliques, sizes, strict=True)):
        members = [variable for variable in PLACES if variable in clique]
        counts = " x ".join(str(model.states[variable]) for variable in members)
        cells = f"{counts} = {size}" if index == root else size
        labels.append(f"{', '.join(members)}: {cells}")
    draw(right, tree, rows(nx.bfs_layers(tree, root)), labels, {root})
    right.set_xlim(-1.03, 1.03)
    right.set_title(
        f"Its junction tree (with table sizes)\n"
        f"As {len(sizes)} linked tables: {result.total_table_size} cells"
    )
    picture = io.BytesIO()
    figure.savefig(picture, dpi=120)
    Image.open(picture).convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(
        path, optimize=True
    )


if __name__ == "__main__":
    main(sys.argv[1])
