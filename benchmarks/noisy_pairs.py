"""Pair tests with `rtol` on noisy symmetric tables, and "deft" on mixed ranges.

Usage: python benchmarks/noisy_pairs.py [ARGUMENTS...]; 11 and 16 by default.
Each column is an `rtol`, in units of the noise. A cell is the CPU time of one pair test, with "+"
if it matches. Gaussian noise has a third of the unit as its standard deviation.
"""

import signal
import sys
import time

import numpy as np
from harness import duration, row

import chordwise as cw

NOISE = 1e-3
TIME_OUT = 1
RTOLS = [0.5, 1, 1.2, 1.5, 1.7, 1.8, 1.9, 1.95, 1.98, 2.1]
RNG = np.random.default_rng(1)


def uniform(table):
    return table * RNG.uniform(1 - NOISE, 1 + NOISE, table.shape)


def gaussian(table):
    return table * RNG.normal(1, NOISE / 3, table.shape)


def shuffled(table):
    return table.transpose(RNG.permutation(table.ndim)).copy()


def counting(*groups):
    """A table that depends on how often each state occurs in each (range, arguments) group."""
    states = iter(np.indices([size for size, count in groups for _ in range(count)], sparse=True))
    keys = [sum((count + 1) ** next(states) for _ in range(count)) for _, count in groups]
    return 2 + np.sin(sum(key * np.sqrt(2 + index) for index, key in enumerate(keys)))


def ring(n):
    states = np.indices((2,) * n, sparse=True)
    return 1.0 + sum(states[axis - 1] & states[axis] for axis in range(n))


def families(n):
    """Each has a name, two tables, and whether they are compared up to scale."""
    symmetric = counting((2, n))
    for noisy in (uniform, gaussian):
        name, first = noisy.__name__, noisy(symmetric)
        yield f"{name}, both", first, noisy(symmetric), False
        yield f"{name}, one", first, symmetric, False
        yield f"{name}, noisy copy", first, noisy(first), False
        yield f"{name}, scaled", first, 7 * noisy(symmetric), True
    for name, table in {
        "two ternary": counting((2, n - 2), (3, 2)),
        "two halves": counting((2, n // 2), (2, n - n // 2)),
        "ring": ring(n),
    }.items():
        yield f"uniform, {name}", uniform(table), uniform(table), False
    halves = counting((2, n // 2), (2, n - n // 2)) - 2
    faint = symmetric * (1 + NOISE * halves)
    yield "uniform, one, faint halves", faint, uniform(symmetric), False


def timed(a, b, **options):
    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, TIME_OUT)
    started = time.thread_time()
    try:
        found = cw.are_exchangeable(a, b, **options)
    except TimeoutError:
        return "time-out"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return duration(time.thread_time() - started) + ("+" if found else " ")


def deft():
    """The ternary axes make the degree of freedom 1, and say nothing about the Boolean ones."""
    ternary = 100 * np.arange(9).reshape(3, 3)
    whole, halves = np.add.outer(ring(12), ternary), np.add.outer(ring(6), ring(6)) - 1
    split = np.add.outer(halves, ternary)
    cells = (timed(whole, shuffled(other), method="deft") for other in (whole, split))
    row("deft, 12 Boolean and 2 ternary", *cells)


if __name__ == "__main__":
    for n in map(int, sys.argv[1:] or [11, 16]):
        row(f"{n} arguments", *RTOLS)
        for name, a, b, scaled in families(n):
            cells = (timed(a, shuffled(b), rtol=r * NOISE, up_to_scale=scaled) for r in RTOLS)
            row(name, *cells)
    deft()
