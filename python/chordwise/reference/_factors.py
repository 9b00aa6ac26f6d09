"""Exchangeability, colour passing and sums of products by brute force."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Row: TypeAlias = tuple[int, ...]
Evidence: TypeAlias = Mapping[Any, int] | None
Likelihoods: TypeAlias = Mapping[Any, Sequence[float]] | None


def _rows(table: ArrayLike) -> dict[Row, Any]:
    """Each row's potential as a Python number, which compares exactly across types."""
    array = np.asarray(table)
    return dict(zip(np.ndindex(array.shape), array.ravel().tolist(), strict=True))


def _transposed(rows: dict[Row, Any], axes: Sequence[int]) -> dict[Row, Any]:
    return {tuple(row[axis] for axis in axes): potential for row, potential in rows.items()}


def rearrangements(a: ArrayLike, b: ArrayLike, rtol: float = 0.0) -> Iterator[Row]:
    """Tries every permutation of the axes.

    Args:
        a: A table, with one axis for each argument.
        b: Another.
        rtol: How far two cells may differ, as a share of the larger.

    Yields:
        Each `axes` for which `b.transpose(axes)` equals `a`.

    Examples:
        >>> from chordwise import reference
        >>> list(reference.rearrangements([[1, 2], [3, 4]], [[1, 3], [2, 4]]))
        [(1, 0)]
    """
    of_a, of_b = _rows(a), _rows(b)
    for axes in permutations(range(np.ndim(b))):
        moved = _transposed(of_b, axes)
        if moved == of_a or (
            rtol
            and moved.keys() == of_a.keys()
            and all(math.isclose(moved[row], of_a[row], rel_tol=rtol) for row in of_a)
        ):
            yield axes


def are_exchangeable(a: ArrayLike, b: ArrayLike, rtol: float = 0.0) -> bool:
    """Tests whether some permutation of the axes makes two tables equal.

    Args:
        a: A table, with one axis for each argument.
        b: Another.
        rtol: How far two cells may differ, as a share of the larger.

    Returns:
        Whether `rearrangements` finds one.

    Examples:
        >>> from chordwise import reference
        >>> reference.are_exchangeable([[1, 2], [3, 4]], [[1, 3], [2, 4]])
        True

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs".
    """
    return next(rearrangements(a, b, rtol), None) is not None


def deviation(a: ArrayLike, b: ArrayLike, up_to_scale: bool = False) -> float:
    """Measures how far two tables are from being exchangeable.

    Args:
        a: A table, with one axis for each argument.
        b: Another.
        up_to_scale: Whether one may first be multiplied by a positive number.

    Returns:
        The least `rtol` below 1 at which they are exchangeable, or infinity if there is none.

    Examples:
        >>> from chordwise import reference
        >>> reference.deviation([1, 2], [2, 4]), reference.deviation([1, 2], [2, 4], True)
        (0.5, 0.0)
    """
    of_a, of_b, least = _rows(a), _rows(b), math.inf
    for axes in permutations(range(np.ndim(b))):
        moved = _transposed(of_b, axes)
        if moved.keys() != of_a.keys():
            continue
        pairs = [(of_a[row], moved[row]) for row in of_a]
        scalable = [
            (x, y)
            for x, y in pairs
            if {x, y}.isdisjoint({0, math.inf, -math.inf}) and (x < 0) == (y < 0)
        ]
        if any(x != y for x, y in set(pairs) - set(scalable)):
            continue
        ratios = [Fraction(x) / Fraction(y) for x, y in scalable] or [Fraction(1)]
        if up_to_scale:
            # The best scale is the geometric mean of the extremes, which leaves 1 - sqrt(spread).
            spread = min(ratios) / max(ratios)
            least = min(least, (1 - spread) / (1 + math.sqrt(spread)))
        else:
            least = min(least, float(1 - min(*ratios, 1 / max(ratios))))
    return least


def _bucket(shape: Row, row: Row) -> Row:
    pairs = list(zip(shape, row, strict=True))
    return tuple(pairs.count((size, state)) for size in sorted(set(shape)) for state in range(size))


def buckets(table: ArrayLike) -> dict[Row, list[Any]]:
    """Groups a table's rows by how often each value occurs in them.

    Values are counted apart for each length of axis, from the shortest.

    Args:
        table: An array with one axis for each argument.

    Returns:
        For each tuple of counts, its rows' potentials in table order.

    Examples:
        >>> from chordwise import reference
        >>> reference.buckets([[1, 2], [3, 4]])
        {(2, 0): [1], (1, 1): [2, 3], (0, 2): [4]}

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs".
    """
    found: dict[Row, list[Any]] = {}
    for row, potential in _rows(table).items():
        found.setdefault(_bucket(np.shape(table), row), []).append(potential)
    return found


def degree_of_freedom(table: ArrayLike) -> int:
    """Computes the least degree of freedom among the `buckets` of two or more rows.

    A bucket's is the product of the factorials of its potentials' multiplicities.

    Args:
        table: An array with one axis for each argument.

    Returns:
        The least, or 1 if there is no such bucket.

    Examples:
        >>> from chordwise import reference
        >>> reference.degree_of_freedom([[1, 2], [2, 4]])
        2

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs".
    """
    counted = (Counter(bucket).values() for bucket in buckets(table).values() if len(bucket) > 1)
    return min((math.prod(map(math.factorial, counts)) for counts in counted), default=1)


def possible_rearrangements(a: ArrayLike, b: ArrayLike) -> dict[Row, list[set[int]]]:
    """Computes DEFT's sets: the places that each bucket allows for each argument.

    Argument i may go to j if, for each row of `a` in the bucket, some row of `b` in that bucket has
    the same potential, and has at j the value that the first has at i.

    Args:
        a: A table, with one axis for each argument.
        b: Another, with the same lengths of axes in any order.

    Returns:
        For each of the `buckets`, a set of axes of `b` for each axis of `a`.

    Examples:
        >>> from chordwise import reference
        >>> reference.possible_rearrangements([[1, 2], [3, 4]], [[1, 3], [2, 4]])
        {(2, 0): [{0, 1}, {0, 1}], (1, 1): [{1}, {0}], (0, 2): [{0, 1}, {0, 1}]}

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs".
    """
    shape_a, shape_b, of_b = np.shape(a), np.shape(b), _rows(b)
    in_a, in_b = buckets(a), buckets(b)
    everywhere = set(range(len(shape_b)))
    found = {
        key: [
            set(everywhere) if Counter(in_a[key]) == Counter(in_b[key]) else set() for _ in shape_a
        ]
        for key in in_a
    }
    for row, potential in _rows(a).items():
        key = _bucket(shape_a, row)
        matches = [
            other for other in of_b if of_b[other] == potential and _bucket(shape_b, other) == key
        ]
        for i, allowed in enumerate(found[key]):
            allowed &= {
                j
                for other in matches
                for j in everywhere
                if (shape_b[j], other[j]) == (shape_a[i], row[i])
            }
    return found


def commutative_arguments(table: ArrayLike) -> list[Row]:
    """Finds the sets of axes whose permutations all leave a table unchanged.

    Args:
        table: An array with one axis for each argument.

    Returns:
        Every maximal such set of two or more axes, sorted.

    Examples:
        >>> from chordwise import reference
        >>> reference.commutative_arguments([[1, 2], [2, 4]])
        [(0, 1)]
    """
    axes, symmetries = range(np.ndim(table)), list(rearrangements(table, table))

    def is_free(chosen: Row) -> bool:
        within = [
            s for s in symmetries if all(s[axis] == axis for axis in axes if axis not in chosen)
        ]
        return len(within) == math.factorial(len(chosen))

    free = [
        chosen for size in axes[1:] for chosen in combinations(axes, size + 1) if is_free(chosen)
    ]
    return sorted(chosen for chosen in free if not any(set(chosen) < set(other) for other in free))


def _coloured_form(table: ArrayLike, colours: Sequence[int]) -> tuple[Any, list[int]]:
    """The least arrangement of a table with coloured axes, and each axis's first possible place."""
    rows = _rows(table)
    forms = {
        axes: (
            tuple(colours[axis] for axis in axes),
            tuple(sorted(_transposed(rows, axes).items())),
        )
        for axes in permutations(range(len(colours)))
    }
    least = min(forms.values())
    best = [axes for axes, form in forms.items() if form == least]
    return least, [min(axes.index(axis) for axes in best) for axis in range(len(colours))]


def _groups(colours: Mapping[Any, Hashable]) -> list[list[Any]]:
    groups: dict[Hashable, list[Any]] = {}
    for member, colour in colours.items():
        groups.setdefault(colour, []).append(member)
    return list(groups.values())


def colour_passing(
    model: Any, evidence: Mapping[Any, Any] | None = None
) -> tuple[list[list[Any]], list[list[int]]]:
    """Refines the groups of variables and of factors, round by round, until they are stable.

    Args:
        model: A `FactorGraph`.
        evidence: Maps variables to the indices of their states.

    Returns:
        The groups of variables, and the groups of factors' indices.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("ab", [[1, 2], [3, 4]]), ("bc", [[1, 3], [2, 4]])])
        >>> reference.colour_passing(model)
        ([['a', 'c'], ['b']], [[0, 1]])

    References:
        Luttermann, Braun, Möller and Gehrke, "Colour passing revisited".
    """
    groups = _groups({v: (model.states[v], (evidence or {}).get(v)) for v in model.variables})
    while True:
        colour = {variable: number for number, group in enumerate(groups) for variable in group}
        heard: dict[Any, Counter[Any]] = {variable: Counter() for variable in model.variables}
        forms = {}
        for index, (scope, table) in enumerate(model.factors):
            forms[index], positions = _coloured_form(
                table, [colour[variable] for variable in scope]
            )
            for variable, position in zip(scope, positions, strict=True):
                heard[variable][forms[index], position] += 1
        refined = _groups({v: (colour[v], frozenset(heard[v].items())) for v in model.variables})
        if len(refined) == len(groups):
            return refined, _groups(forms)
        groups = refined


def _sums(
    model: Any,
    variables: Sequence[Any],
    evidence: Evidence,
    likelihoods: Likelihoods,
    number: Callable[[Any], Any],
) -> NDArray[Any]:
    """The product of all factors and likelihoods, summed down to `variables`."""
    unary = [((variable,), weights) for variable, weights in (likelihoods or {}).items()]
    factors = [
        (scope, {row: number(potential) for row, potential in _rows(table).items()})
        for scope, table in [*model.factors, *unary]
    ]
    fixed = evidence or {}
    ranges = [[fixed[v]] if v in fixed else range(model.states[v]) for v in model.variables]
    sums = np.full([model.states[variable] for variable in variables], number(0))
    for row in product(*ranges):
        state = dict(zip(model.variables, row, strict=True))
        potentials = (table[tuple(state[v] for v in scope)] for scope, table in factors)
        sums[tuple(state[variable] for variable in variables)] += math.prod(potentials)
    return sums


def joint(model: Any, variables: Sequence[Any], evidence: Evidence = None) -> Any:
    """Sums the product of all factors down to some variables, in floats.

    Args:
        model: A `FactorGraph`.
        variables: The variables to keep.
        evidence: Maps variables to the indices of their states.

    Returns:
        An array with one axis for each. It is not normalised.

    Examples:
        >>> from chordwise import reference
        >>> model = cw.FactorGraph([("a", [3, 1]), ("ab", [[1, 1], [1, 4]])])
        >>> reference.joint(model, ["a"], {"b": 1})
        array([3., 4.])
    """
    return _sums(model, variables, evidence, None, float)
