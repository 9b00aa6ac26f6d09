"""The paper's study on its random set, and on thumbnails of two large networks.

Also runs a second reading of h1, and draws docs/study.png.
"""

import csv
import math
import random
import re
import time
from pathlib import Path

import numpy as np
from harness import data_files, duration, race, shuffled

import chordwise as cw
from chordwise import reference
from chordwise.bn2o import BN2O, random_bn2o, thumbnails
from chordwise.study import Study, compare, paper_graphs

RUNS = 10


def health_knowledge_graph():
    (path,) = data_files("bn2o/HealthKnowledgeGraph.csv")
    with path.open(newline="") as stream:
        _, *rows = csv.reader(stream)
    # Some names are both a disease and a symptom.
    return BN2O.from_edges(
        (("disease", disease), ("symptom", symptom), float(weight))
        for disease, listed in rows
        for symptom, weight in re.findall(r"\s*(.+?) \(([\d.]+)\),?", listed)
    )


def order_by_h1_leaving_v_in(graph, rng):
    """h1 where v still counts as adjacent to all its neighbours, with ties drawn at each step.

    As a criterion for `triangulate`, this would score every node at every step. Here, nodes whose
    degree alone rules them out are skipped.
    """
    neighbours, order = reference.adjacency(graph), []
    while True:
        by_degree = sorted(neighbours, key=lambda node: len(neighbours[node]))
        if len(neighbours[by_degree[0]]) == len(neighbours) - 1:  # The rest is a clique.
            return order + by_degree
        scores, least = {}, math.inf
        for node in by_degree:
            own_clique = len(neighbours[node]) + 1
            if own_clique > least:
                break
            scores[node] = max(own_clique, reference.score("h1", neighbours, node, graph.states))
            least = min(least, scores[node])
        order.append(chosen := rng.choice([node for node in scores if scores[node] == least]))
        around = neighbours.pop(chosen)
        for other in around:
            neighbours[other] |= around
            neighbours[other] -= {other, chosen}


def study_of_h1_leaving_v_in(graphs, study, seed=0):
    """Against the min-fill sizes of `study`, which ran on the same graphs."""
    rng = random.Random(seed)
    sizes = tuple(
        min(cw.total_table_size(graph, order_by_h1_leaving_v_in(graph, rng)) for _ in range(RUNS))
        for graph in map(shuffled, graphs.values())
    )
    both = {"minfill": study.table_sizes["minfill"], "h1, leaving v in": sizes}
    return Study(study.names, "minfill", both)


def main():
    graphs = paper_graphs()
    both, one = race(lambda: compare(graphs), lambda: compare(graphs, threads=1), seconds=5)
    print(f"52,000 triangulations: {duration(both)} on all cores, {duration(one)} on one")
    study = compare(graphs, runs=RUNS)
    print(study, study_of_h1_leaving_v_in(graphs, study), sep="\n\n")
    study.plot().savefig(Path(__file__).parents[1] / "docs" / "study.png", dpi=80)

    started = time.perf_counter()
    sizes = tuple(cw.triangulate(graph).total_table_size for graph in graphs.values())
    gains = np.divide(study.table_sizes["minfill"], sizes)
    print(
        f"\none default call of auto on each ({duration(time.perf_counter() - started)} in all) "
        f"against the best of ten min-fill runs: {np.exp(np.log(gains).mean()):.3f}x smaller; "
        f"better on {sum(gains > 1)}, worse on {sum(gains < 1)}, most {gains.max():.1f}x"
    )

    for name, network in [
        ("Health Knowledge Graph", health_knowledge_graph()),
        ("synthetic network of QMR-DT's size", random_bn2o(570, 4075, 11, seed=0)),
    ]:
        for k in (10, 20):
            small = thumbnails(network, k)
            started = time.perf_counter()
            study = compare(each.brod_graph() for each in small)
            seconds = duration(time.perf_counter() - started)
            print(f"\n{name}, {network}, k = {k}, such as {small[0]}: {seconds}\n{study}")


if __name__ == "__main__":
    main()
