"""Input past a limit or past the memory at hand, awkward shapes, and many calls."""

import bz2
import gzip
import lzma
import sys

import numpy as np
import pytest
from support import METHODS, refused, run_python

import chordwise as cw

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="caps and reads process memory")

UNDER_A_CAP = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
import numpy as np, chordwise as cw
star = lambda size: cw.Graph(np.stack([np.zeros(size, int), np.arange(size)], axis=1))
try:
    eval(sys.argv[1])
except cw.LimitError as error:
    print(error)
"""
NESTED = "class C0 { node n { states = (a b); } }" + "".join(
    f"class C{n} {{ instance a : C{n - 1} () {{}} instance b : C{n - 1} () {{}} }}"
    for n in range(1, 60)
)
WIDE = "".join(f"node v{n} {{ states = (a b); }}" for n in range(29)) + (
    f"potential (v0 | {' '.join(f'v{n}' for n in range(1, 29))}) {{}}"
)
LONG_CLAUSE = f"p cnf 40000 1\n{' '.join(map(str, range(1, 40_001)))} 0\n"
MANY_PARENTS = (
    "<smile><nodes>"
    + "".join(
        f'<deterministic id="v{n}"><state id="a"/><state id="b"/>'
        f"<parents>{' '.join(f'v{m}' for m in range(n + 1, 40))}</parents></deterministic>"
        for n in range(40)
    )
    + "</nodes></smile>"
)


@linux_only
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.gr", "p tw 900000000000 0", "exceed the limit"),
        ("g.gr", "p tw 50000000 0", "out of memory"),
        ("m.uai", "MARKOV 900000000000", "exceed the limit"),
        ("g.gr.gz", gzip.compress(b"\n" * 2**20) * 600, "exceeds the limit"),
        ("g.gr.xz", lzma.compress(b"\n" * 2**20) * 10_000, "exceeds the limit"),
        ("g.gr.bz2", bz2.compress(b"\n" * 2**20) * 10_000, "exceeds the limit"),
        ("m.net", NESTED, "expanded instances"),
        ("m.net", WIDE, "memory"),
        ("f.cnf", "p cnf 900000000000 0", "exceed the limit"),
        ("f.cnf", LONG_CLAUSE, "edges exceed the limit"),
        ("m.xdsl", MANY_PARENTS, "table cells exceed the limit"),
    ],
    ids=[
        "header",
        "vertices",
        "variables",
        "gzip",
        "xz",
        "bzip2",
        "instances",
        "table",
        "cnf",
        "clause",
        "xdsl",
    ],
)
def test_small_files_that_ask_for_much(file_with, name, content, message):
    assert message in run_python(
        UNDER_A_CAP, "cw.triangulate(cw.read(sys.argv[2]))", file_with(name, content)
    )


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "cw.eliminate(star(100_000), range(100_000)).fill_edges",
        "cw.eliminate(star(15_000), range(15_000)).fill_edges",
        "cw.triangulate(star(300_000), 'minwidth', stages=[range(1, 300_000)])",
        "cw.Graph.from_scopes([range(30_000)])",
    ],
)
def test_fill_that_outgrows_memory(call):
    assert any(word in run_python(UNDER_A_CAP, call) for word in ("limit", "memory"))


@linux_only
@pytest.mark.parametrize("megabytes", [2, 6, 20, 70, 140])
def test_threads_under_a_tight_cap_on_address_space(megabytes):
    """The cap is so far above what the process holds. An abort would fail `run_python`."""
    script = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np, chordwise as cw
graph = cw.Graph(np.random.default_rng(0).integers(1500, size=(3000, 2)), 1500)
greedy = cw.triangulate(graph, "minfill").total_table_size
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + int(sys.argv[1]) * 2**20,) * 2)
try:
    print(cw.triangulate(graph, threads=4).total_table_size <= greedy)
except cw.LimitError:
    print("refused")
"""
    assert run_python(script, megabytes).strip() in {"True", "refused"}


def test_sizes_past_a_limit_are_refused_before_any_work():
    with refused(ValueError, "exceed the limit"):
        cw.Graph([], 10**12)
    with refused(ValueError, "table cells exceed the limit"):
        cw.canonical_form(np.broadcast_to(0, (2,) * 31))


SIZE = 200_000
STEPS = np.arange(1, SIZE)


@pytest.mark.parametrize("method", [*METHODS, "exact"])
@pytest.mark.parametrize(
    ("edges", "width"),
    [
        (np.stack([STEPS - 1, STEPS * 0 + SIZE - 1], axis=1), 1),
        (np.stack([STEPS - 1, STEPS], axis=1), 1),
        (np.stack(np.triu_indices(1000, 1), axis=1), 999),
    ],
    ids=["star", "path", "clique"],
)
def test_stars_long_paths_and_huge_cliques(method, edges, width):
    """Quadratic work or deep recursion would not finish here."""
    result = cw.triangulate(cw.Graph(edges, int(edges.max()) + 1), method)
    assert (result.width, result.fill_count, result.optimal) == (width, 0, True)


@linux_only
def test_memory_is_flat_over_many_calls():
    script = """
import pickle, resource, numpy as np, chordwise as cw
table = np.arange(8.0).reshape(2, 2, 2)
def calls(count):
    for index in range(count):
        edges = [(f"a{index}", "b"), ("b", "c"), ("c", "d"), ("d", f"a{index}")]
        result = cw.triangulate(edges, "minfill" if index % 10 else "auto")
        result.junction_tree, result.fill_edges, result.order, cw.find_rearrangement(table, table.T)
        try:
            cw.eliminate(edges, "xy")
        except cw.ChordwiseError:
            index % 50 or pickle.loads(pickle.dumps(cw.colour_passing([("abc", table)])))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before = calls(5_000)
print(calls(100_000) - before)
"""
    assert int(run_python(script)) < 2_000  # In kB: 20 bytes a call would show.
