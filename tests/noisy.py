"""Symmetric models, and what learning does to their tables."""

import itertools

import numpy as np


def epidemic(rng, people, medicines=3):
    prior, travel, treat = (rng.uniform(0.1, 1, (2,) * arity) for arity in (1, 3, 3))
    factors = [(["epid"], prior)]
    for x in range(people):
        factors.append(([("travel", x), ("sick", x), "epid"], travel))
        factors += [([("treat", x, m), ("sick", x), "epid"], treat) for m in range(medicines)]
    return factors


def smokers(rng, people):
    friends, x_smokes, y_smokes = np.indices((2, 2, 2))
    influence = np.exp(rng.uniform(0.5, 2) * ((friends == 0) | (x_smokes == y_smokes)))
    cancer = np.exp(rng.uniform(0.5, 2) * np.array([[1, 1], [0, 1]]))
    return [([("smokes", x), ("cancer", x)], cancer) for x in range(people)] + [
        ([("friends", x, y), ("smokes", x), ("smokes", y)], influence)
        for x, y in itertools.permutations(range(people), 2)
    ]


def torus(rng, side):
    coupling, field = np.exp(rng.normal() * (2 * np.eye(2) - 1)), rng.uniform(0.1, 1, 2)
    sites = list(itertools.product(range(side), repeat=2))
    return [([site], field) for site in sites] + [
        ([(x, y), neighbour], coupling)
        for x, y in sites
        for neighbour in [((x + 1) % side, y), (x, (y + 1) % side)]
    ]


def learned(rng, factors, noise, scaled=True):
    """Each potential is off by up to `noise`, each table has a scale, and its axes are shuffled."""
    changed = []
    for scope, table in factors:
        scale, axes = np.exp(scaled * rng.uniform(-5, 5)), rng.permutation(len(scope))
        noisy = scale * (table * (1 + noise * rng.uniform(-1, 1, np.shape(table))))
        changed.append(([scope[axis] for axis in axes], noisy.transpose(axes)))
    return changed
