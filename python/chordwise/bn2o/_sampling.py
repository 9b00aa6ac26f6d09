"""Random networks, and random small parts of a large one."""

from itertools import pairwise
from typing import Literal

import numpy as np

from chordwise._model import MAX_VERTICES
from chordwise._support import InputError, InputTypeError, LimitError, integer, seed_of
from chordwise.bn2o._inputs import Indices, layer
from chordwise.bn2o._network import BN2O


def random_bn2o(x: int, y: int, e: int, seed: int | None = None) -> BN2O:
    """Draws a network whose `e * y` edges are chosen uniformly without replacement.

    Weights are uniform in (0, 1], priors in (0, 0.2] and leaks in (0, 0.05].

    Args:
        x: The number of top nodes.
        y: The number of bottom nodes.
        e: The mean number of parents of a bottom node.
        seed: Decides the network. Without one, each call gives another.

    Returns:
        The network.

    Raises:
        InputError: If a count is negative, or `e` is above `x`.
        InputTypeError: If an argument is not an integer.
        LimitError: If `x + 2 * y` or `e * y` is above 50 million.

    Examples:
        >>> from chordwise.bn2o import random_bn2o
        >>> random_bn2o(10, 20, 3, seed=1)
        BN2O(10 top nodes, 20 bottom nodes, 60 edges)

    References:
        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks".
    """
    x, y, e = integer("x", x, 0), integer("y", y, 0), integer("e", e, 0)
    if e > x:
        raise InputError(f"e must be at most x: {x} top nodes cannot give {e} parents each")
    if max(x + 2 * y, e * y) > MAX_VERTICES:
        raise LimitError(f"the nodes or edges exceed the limit of {MAX_VERTICES}")
    random = np.random.default_rng(seed_of(seed))
    rows, columns = np.divmod(random.choice(x * y, e * y, replace=False), max(y, 1))
    weights, priors, leaks = (1 - random.random(count) for count in (e * y, x, y))
    layers = layer("top", None, x, "u"), layer("bottom", None, y, "v")
    return BN2O._build(layers, (rows, columns, weights), 0.2 * priors, 0.05 * leaks)


def thumbnails(
    network: BN2O,
    k: int,
    seed: int | None = 0,
    *,
    rule: Literal["edges", "nodes"] | None = None,
    repeats: int = 10,
) -> list[BN2O]:
    """Draws small networks with the local structure of a large one.

    With m top and n bottom nodes, the top is split into `k` intervals that end at floor(m i / k).
    Each interval gets ceil(n / k) of the bottom nodes that it has edges to, or all of them if there
    are too few.

    Args:
        network: The large network.
        k: The number of intervals.
        seed: Decides the draws. With None, each call gives others.
        rule: "edges" shuffles the interval's edges and takes the first distinct end points, which
            favours findings with many parents. "nodes" takes a uniform subset. By default, both.
        repeats: The number of draws for each interval and rule.

    Returns:
        The networks, by interval, then by rule, then by repeat.

    Raises:
        InputError: If `k` is not from 1 to m, `repeats` is below 1, or the rule is unknown.
        InputTypeError: If `network` is not a `BN2O`.

    Examples:
        >>> from chordwise.bn2o import random_bn2o, thumbnails
        >>> small = thumbnails(random_bn2o(20, 50, 4, seed=1), 2)
        >>> len(small), len(small[0].top), len(small[0].bottom)
        (40, 10, 25)

    References:
        Vomlel and Savicky, "An experimental comparison of triangulation heuristics on transformed
        BN2O networks".
    """
    if not isinstance(network, BN2O):
        raise InputTypeError(f"expected a BN2O network, not {type(network).__name__}")
    k, repeats, tops = integer("k", k, 1), integer("repeats", repeats, 1), len(network.top)
    if k > tops:
        raise InputError(f"k must be at most the number of top nodes, {tops}, not {k}")
    if rule not in (None, "edges", "nodes"):
        raise InputError(f"unknown rule {rule!r}; choose from edges, nodes")
    random, wanted = np.random.default_rng(seed_of(seed)), -(-len(network.bottom) // k)

    def choose(ends: Indices) -> Indices:
        distinct, first = np.unique(random.permutation(ends), return_index=True)
        return np.sort(distinct[np.argsort(first)[:wanted]])

    found = []
    for start, stop in pairwise(tops * i // k for i in range(k + 1)):
        ends = network._columns[slice(*np.searchsorted(network._rows, [start, stop]))]
        for name, pool in (("edges", ends), ("nodes", np.unique(ends))):
            draws = range(repeats if rule in (None, name) else 0)
            found += [network._induced(slice(start, stop), choose(pool)) for _ in draws]
    return found
