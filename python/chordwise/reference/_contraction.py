"""Contraction paths, counted step by step on sets of indices."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations

Term = frozenset[Hashable]
Sizes = Mapping[Hashable, int]


def path_cost(
    inputs: Iterable[Iterable[Hashable]],
    output: Iterable[Hashable],
    sizes: Sizes,
    path: Iterable[Sequence[int]],
    *,
    sliced: Collection[Hashable] = (),
    additions: bool = False,
) -> tuple[int, int]:
    """Counts what it takes to contract an einsum along a path.

    A step's operations are the product of the lengths of all its indices, once for each operand
    after the first. That is cotengra's count, in which an operand sums its own indices for free.

    Args:
        inputs: The indices of each operand.
        output: The indices of the result.
        sizes: The length of each index.
        path: The steps. Each lists positions among the operands left, and its result goes last.
        sliced: Indices that are fixed at each of their values in turn.
        additions: Whether a step that sums an index takes that product once more, as in opt_einsum.

    Returns:
        The operations of all slices together, and the cells of the largest intermediate.

    Examples:
        >>> from chordwise import reference
        >>> reference.path_cost(["ab", "bc", "c"], "a", {"a": 2, "b": 3, "c": 5}, [(1, 2), (0, 1)])
        (21, 3)
    """
    left = [frozenset(term).difference(sliced) for term in inputs]
    operations, cells = 0, []
    for step in path:
        cost, left = _step(left, step, frozenset(output), sizes, additions)
        operations += cost
        cells.append(_cells(left[-1], sizes))
    return operations * _cells(sliced, sizes), max(cells[:-1], default=1)


def least_operations(
    inputs: Iterable[Iterable[Hashable]],
    output: Iterable[Hashable],
    sizes: Sizes,
    *,
    memory_limit: float = math.inf,
    additions: bool = False,
) -> float:
    """Tries every path whose steps take one or two operands.

    Args:
        inputs: The indices of each operand.
        output: The indices of the result.
        sizes: The length of each index.
        memory_limit: The most cells in any intermediate.
        additions: As in `path_cost`.

    Returns:
        The fewest operations, or infinity if no such path fits.

    Examples:
        >>> from chordwise import reference
        >>> reference.least_operations(["ab", "bc", "c"], "a", {"a": 2, "b": 3, "c": 5})
        21
    """
    kept = frozenset(output)

    @cache
    def least(left: tuple[Term, ...]) -> float:
        best = math.inf if len(left) > 1 else 0
        for step in [*combinations(range(len(left)), 2), *combinations(range(len(left)), 1)]:
            cost, after = _step(left, step, kept, sizes, additions)
            is_idle = len(step) == 1 and after[-1] == left[step[0]]
            if not is_idle and (len(after) == 1 or _cells(after[-1], sizes) <= memory_limit):
                best = min(best, cost + least(tuple(sorted(after, key=hash))))
        return best

    return least(tuple(map(frozenset, inputs)))


def _step(
    left: Sequence[Term], step: Sequence[int], output: Term, sizes: Sizes, additions: bool
) -> tuple[int, list[Term]]:
    """Its operations, and the operands left after it."""
    others = [term for position, term in enumerate(left) if position not in step]
    indices = frozenset().union(*(left[position] for position in step))
    result = indices & output.union(*others)
    times = max(len(step) - 1, 1) + (result != indices) if additions else len(step) - 1
    return times * _cells(indices, sizes), [*others, result]


def _cells(indices: Iterable[Hashable], sizes: Sizes) -> int:
    return math.prod(sizes[index] for index in indices)
