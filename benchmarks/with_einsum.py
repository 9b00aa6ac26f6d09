"""Operations to sum out each of the hard nine, beside opt_einsum's greedy path and cotengra.

All three paths are counted by opt_einsum. cotengra gets the time that ours took, on one process.
"""

import time
import warnings

import cotengra
import numpy as np
import opt_einsum
from harness import HARD_NINE, data_files, duration, name_of, read, row, summarise

from chordwise.einsum import Optimizer


def einsum_of(model):
    random = np.random.default_rng(0)
    numbers = random.permutation(len(model.variables)).tolist()
    symbol = dict(zip(model.variables, map(opt_einsum.get_symbol, numbers), strict=True))
    factors = [model.factors[index] for index in random.permutation(len(model.factors))]
    terms = ["".join(map(symbol.get, scope)) for scope, _ in factors]
    return terms, {symbol[variable]: count for variable, count in model.states.items()}


def operations(terms, sizes, optimize):
    shapes = [tuple(map(sizes.get, term)) for term in terms]
    equation = ",".join(terms) + "->"
    return float(
        opt_einsum.contract_path(equation, *shapes, shapes=True, optimize=optimize)[1].opt_cost
    )


def cotengra_path(terms, sizes, seconds):
    """The better of its hyper-optimiser and its random greedy search, each given `seconds`."""
    hyper = cotengra.HyperOptimizer(max_time=seconds, max_repeats=10**6, parallel=False)
    with warnings.catch_warnings(action="ignore"):
        paths = [hyper(terms, "", sizes)]
    greedy = cotengra.RandomGreedyOptimizer(max_repeats=4, parallel=False)
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        path = greedy(terms, "", sizes)  # It keeps its best over all calls.
    return min([*paths, path], key=lambda each: operations(terms, sizes, each))


def main():
    gains = {"greedy": {}, "cotengra": {}, "cotengra at 2 s": {}}
    row("", "operations", "time", "greedy", "cotengra", "at 2 s", "cotengra")
    for path in data_files(*HARD_NINE):
        (terms, sizes), cells, name = einsum_of(read(path)), [], name_of(path)
        for limit in (None, 2):
            started = time.perf_counter()
            ours = Optimizer(time_limit=limit, threads=1)(terms, "", sizes)
            seconds, cost = time.perf_counter() - started, operations(terms, sizes, ours)
            peers = {
                "cotengra at 2 s" if limit else "cotengra": cotengra_path(terms, sizes, seconds)
            }
            cells += [f"{cost:.3g}"] if limit else [f"{cost:.3g}", duration(seconds)]
            for peer, theirs in (peers if limit else {"greedy": "greedy", **peers}).items():
                gains[peer][name] = operations(terms, sizes, theirs) / cost
                cells.append(f"{gains[peer][name]:.3g}x")
        row(name, *cells)
    for peer, by_name in gains.items():
        summarise(f"fewer operations than {peer}", by_name)


if __name__ == "__main__":
    main()
