"""The paper's study on its random set, and on thumbnails of two large networks.

Draws docs/study.png.
"""

import csv
import re
import time
from pathlib import Path

import numpy as np
from harness import data_files, duration, race

import chordwise as cw
from chordwise.bn2o import BN2O, random_bn2o, thumbnails
from chordwise.study import compare, paper_graphs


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


def main():
    graphs = paper_graphs()
    both, one = race(lambda: compare(graphs), lambda: compare(graphs, threads=1), seconds=5)
    print(f"52,000 triangulations: {duration(both)} on all cores, {duration(one)} on one")
    study = compare(graphs)
    print(study)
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
