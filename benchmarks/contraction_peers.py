"""Each tool on one thread. A call gives a path, the indices sliced, and the seconds taken."""

import math
import os
import time
import warnings

import cotengra
import omeco
from opt_einsum.paths import ssa_to_linear

from chordwise.einsum import Optimizer

# omeco reads this when it first starts its threads.
os.environ["RAYON_NUM_THREADS"] = "1"


def _path(nested, operands):
    """From omeco's nested form."""
    path, numbers, stack = [], {}, [nested]
    while stack:
        node = stack[-1]
        waiting = [part for part in node.get("args", []) if id(part) not in numbers]
        if waiting:
            stack += waiting
        elif "args" in stack.pop():
            path.append([numbers[id(part)] for part in node["args"]])
            numbers[id(node)] = operands + len(path) - 1
        else:
            numbers[id(node)] = node["tensor_index"]
    return ssa_to_linear(path)


def _timed(call):
    started = time.perf_counter()
    return call(), time.perf_counter() - started


def _filling(seconds, run):
    """omeco has no time limit, so its sweeps are set from two short trial runs, which are free."""
    (_, one), (_, three) = _timed(lambda: run(1)), _timed(lambda: run(3))
    each = max((three - one) / 2, one / 20)
    return _timed(lambda: run(max(1, 1 + int((seconds - one) / each))))


def with_chordwise(network, seconds, max_size=None):
    optimizer = Optimizer(time_limit=seconds, threads=1, max_size=max_size)
    if max_size is None:
        path, spent = _timed(lambda: optimizer(*network))
        return path, [], spent
    tree, spent = _timed(lambda: optimizer.search(*network))
    return tree.get_path(), list(tree.sliced_inds), spent


def with_omeco(network, seconds, max_size=None):
    inputs, output, sizes = network

    def anneal(sweeps):
        score = omeco.ScoreFunction(sc_weight=0.0)
        method = omeco.TreeSA(ntrials=1, niters=sweeps, score=score)
        return omeco.optimize_code(inputs, output, sizes, method)

    if max_size is None:
        tree, spent = _filling(seconds, anneal)
        return _path(tree.to_dict(), len(inputs)), [], spent
    tree, spent = _filling(seconds / 2, anneal)

    def cut(sweeps):
        score = omeco.ScoreFunction(sc_target=math.log2(max_size))
        slicer = omeco.TreeSASlicer(ntrials=1, niters=sweeps, score=score)
        return omeco.slice_code(tree, inputs, sizes, slicer)

    sliced, more = _filling(seconds / 2, cut)
    return _path(sliced.tree().to_dict(), len(inputs)), sliced.slicing(), spent + more


def with_cotengra(network, seconds, max_size=None, annealing=False):
    """Its hyper-optimiser, with subtree reconfiguration or annealing. It finishes a trial that it
    has begun, so it often takes longer than it is given."""
    symbol = {index: cotengra.get_symbol(index) for index in network.sizes}
    inputs = [tuple(map(symbol.get, term)) for term in network.inputs]
    sizes = {symbol[index]: size for index, size in network.sizes.items()}
    target = {} if max_size is None else {"target_size": max_size}
    refine = "simulated_annealing" if annealing else "slicing_reconf" if target else "reconf"
    search = cotengra.HyperOptimizer(
        max_time=seconds, max_repeats=10**6, parallel=False, **{f"{refine}_opts": target}
    )
    with warnings.catch_warnings(action="ignore"):
        tree, spent = _timed(
            lambda: search.search(inputs, tuple(map(symbol.get, network.output)), sizes)
        )
    sliced = [index for index in network.sizes if symbol[index] in tree.sliced_inds]
    return tree.get_path(), sliced, spent
