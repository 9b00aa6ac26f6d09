"""Grouping within a tolerance: the time for each table as their number grows, and the groups.

Usage: python benchmarks/close_groups.py
"""

import numpy as np
from harness import duration, race, row

import chordwise as cw

COUNTS = 10**3, 10**4, 10**5
COLUMN = 18
SHAPE = 2, 2, 2
RNG = np.random.default_rng(0)


def copies(count, originals=3, noise=0.0):
    tables = RNG.uniform(0.1, 1, (originals, *SHAPE))[RNG.integers(originals, size=count)]
    return tables * RNG.uniform(1 - noise, 1 + noise, tables.shape)


def scaled(tables):
    return tables * RNG.lognormal(size=(len(tables), 1, 1, 1))


CASES = {
    "3 tables, repeated": (copies, 0.0),
    "3 tables, scaled": (lambda count: scaled(copies(count)), 0.0),
    "3 tables, scaled, 5% noise": (lambda count: scaled(copies(count, noise=0.05)), 0.053),
    "200 tables, scaled, 5% noise": (lambda count: scaled(copies(count, 200, 0.05)), 0.053),
    "all different": (lambda count: RNG.uniform(0.1, 1, (count, *SHAPE)), 0.0),
    "all different, rtol 1%": (lambda count: RNG.uniform(0.1, 1, (count, *SHAPE)), 0.01),
    "a crowd, rtol 1%": (lambda count: RNG.normal(1, 0.02, (count, *SHAPE)), 0.01),
}


def measure(tables, rtol):
    def group():
        return cw.group_exchangeable(tables, rtol=rtol, up_to_scale=True)

    (seconds,) = race(group)
    return f"{duration(seconds / len(tables))} ({len(group()):,})".rjust(COLUMN)


if __name__ == "__main__":
    row("time for a table (groups)", *(f"{count:{COLUMN},}" for count in COUNTS))
    for name, (make, rtol) in CASES.items():
        row(name, *(measure(list(make(count)), rtol) for count in COUNTS))
