"""Contraction paths beside omeco, cotengra, opt_einsum and numpy, on one thread.

Name the comparisons to run, or none for all: records, slicing, lattices, memory, small, models.
The oracle counts every path's operations.
"""

import math
import sys
from functools import partial

import numpy as np
import opt_einsum
from contraction_peers import with_chordwise, with_cotengra, with_omeco
from harness import (
    HARD_NINE,
    capped,
    data_files,
    duration,
    known,
    name_of,
    race,
    read,
    row,
    summarise,
)
from opt_einsum.testing import rand_equation
from tensor_networks import Network, generated, lattice, public

from chordwise.einsum import Optimizer, einsum_path

# The search was tuned on other seeds, and on the public networks under other shuffles.
SEED = 47
# The limits on the public networks, in bits. A generated one gets this share of its own width.
SLICED = {"sycamore_n53_m20": 30, "randreg_200_3_a": 20, "surfacecode_d13": 20}
SLICED_SHARE = 0.65


def outcome(tool, network, seconds, **options):
    """The bits of a tool's operations and its seconds, or None if it fails or breaks the limit."""

    def measure():
        path, sliced, spent = tool(network, seconds, **options)
        operations, width = network.bits(path, sliced)
        return (
            (operations, spent) if 2**width <= 1.001 * options.get("max_size", math.inf) else None
        )

    measured = capped(measure, seconds=10 + 5 * seconds)
    return None if isinstance(measured, str) else measured[0]


def compare(name, network, seconds, peers, **options):
    """Prints a row, and returns our bits and how many times more the best peer needs."""
    found = [outcome(tool, network, seconds, **options) for tool in [with_chordwise, *peers]]
    row(name, *(f"{each[0]:.2f}, {each[1]:.0f} s" if each else "failed" for each in found))
    return found[0][0], 2 ** (min(each[0] for each in found[1:] if each) - found[0][0])


def records():
    published = {
        name_of(path): float(each["value"]) for path, each in known("log2_operations").items()
    }
    row("bits of operations", "ours", "omeco", "cotengra")
    above = {}
    for title, networks in [("public", public()), ("generated", generated(SEED))]:
        gains = {}
        for name, network in networks.items():
            bits, gains[name] = compare(
                name, network.shuffled(SEED), 7, [with_omeco, with_cotengra]
            )
            if name in published:
                above[name] = 2 ** (bits - published[name])
        summarise(f"{title}: fewer operations than the better peer", gains)
    summarise("our operations over the records", above)


def slicing():
    cases = {name: (public()[name], bits) for name, bits in SLICED.items()}
    for name, network in generated(SEED).items():
        cases[name] = network, int(SLICED_SHARE * network.bits(Optimizer()(*network))[1])
    peers, gains = [with_omeco, with_cotengra, partial(with_cotengra, annealing=True)], {}
    row("bits of operations", "ours", "omeco", "cotengra", "annealing")
    for name, (network, bits) in cases.items():
        title = f"{name} in 2^{bits}"
        _, gains[name] = compare(title, network.shuffled(SEED), 2, peers, max_size=2**bits)
    summarise("fewer operations than the best peer", gains)


def lattices():
    gains, narrower = {}, {}
    for side, size in [(side, size) for side in range(5, 51, 5) for size in (2, 4)]:
        network, name = lattice(side, side, size=size), f"{side} by {side}, size {size}"
        sweep = [(0, 1), *((0, left - 1) for left in range(side * side - 1, 1, -1))]
        rows, shuffled = network.bits(sweep), network.shuffled(SEED)
        ours = shuffled.bits(Optimizer(threads=1)(*shuffled))
        gains[name], narrower[name] = 2 ** (rows[0] - ours[0]), 2 ** (rows[1] - ours[1])
    summarise("fewer operations than row by row", gains)
    summarise("a smaller largest tensor", narrower)


def report(einsum, optimize, limit=None):
    return opt_einsum.contract_path(*einsum, shapes=True, optimize=optimize, memory_limit=limit)[1]


def memory():
    """Random einsums, under a limit that the unlimited optimum breaks but some path meets."""
    ratios = {}
    for operands, seed in [
        (count, 100 * SEED + each) for count in range(4, 21) for each in range(20)
    ]:
        equation, shapes = rand_equation(operands, 3, n_out=seed % 3, seed=seed, d_max=9)
        einsum = equation, *shapes
        limit = int(report(einsum, "dp").largest_intermediate) - 1
        if report(einsum, opt_einsum.DynamicProgramming("size")).largest_intermediate <= limit:
            ours, theirs = (report(einsum, each, limit) for each in (Optimizer(), "dp"))
            ratios[f"{operands} operands, seed {seed}"] = float(ours.opt_cost / theirs.opt_cost)
    summarise("our cost over dp's", ratios)


def small():
    gains = {"opt_einsum's auto": {}, "numpy's einsum_path": {}}
    for operands in range(3, 13):
        letters = list(map(opt_einsum.get_symbol, range(operands + 1)))
        chain = ",".join(map(str.__add__, letters, letters[1:])), [(2, 2)] * operands
        dense, sparse = (rand_equation(operands, each, seed=SEED, d_max=5) for each in (3, 2))
        for kind, (equation, shapes) in {"chain": chain, "dense": dense, "sparse": sparse}.items():
            arrays = [np.broadcast_to(1.0, shape) for shape in shapes]
            seconds = race(
                partial(report, (equation, *shapes), Optimizer()),
                partial(report, (equation, *shapes), "auto"),
                partial(einsum_path, equation, *arrays),
                partial(np.einsum_path, equation, *arrays),
            )
            row(name := f"{kind} of {operands}", *map(duration, seconds))
            for by_name, ours, theirs in zip(
                gains.values(), seconds[::2], seconds[1::2], strict=True
            ):
                by_name[name] = theirs / ours
    for peer, by_name in gains.items():
        summarise(f"faster than {peer}", by_name)


def models():
    """Summing out each of the hard nine. The peers get the time that our default call takes."""
    gains = {}
    row("bits of operations", "ours", "omeco", "cotengra")
    for path in data_files(*HARD_NINE):
        model = read(path)
        network = Network([scope for scope, _ in model.factors], [], dict(model.states))
        network = network.shuffled(SEED)
        steps, _, seconds = with_chordwise(network, None)
        ours = network.bits(steps)[0]
        peers = [outcome(tool, network, seconds) for tool in (with_omeco, with_cotengra)]
        row(
            name_of(path),
            f"{ours:.2f}",
            *(f"{each[0]:.2f}" if each else "failed" for each in peers),
        )
        gains[name_of(path)] = 2 ** (min(each[0] for each in peers if each) - ours)
    summarise("fewer operations than the better peer", gains)


if __name__ == "__main__":
    for comparison in [records, slicing, lattices, memory, small, models]:
        if comparison.__name__ in sys.argv[1:] or not sys.argv[1:]:
            comparison()
