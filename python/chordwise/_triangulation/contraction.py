"""From an einsum to a path that contracts its operands."""

import time
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from chordwise import _native
from chordwise._model import Graph
from chordwise._support import InputError, LimitError, integer
from chordwise._triangulation.criterion import Criterion
from chordwise._triangulation.orders import PRACTICALLY_UNLIMITED, triangulate

# Of a time limit, the part for a named method's order; the pairing gets the rest.
_ORDER_SHARE = 0.6
_LONGEST_INDEX = 2**64 - 1


def contraction_path(
    inputs: Iterable[Iterable[Hashable]],
    output: Iterable[Hashable],
    size_dict: Mapping[Any, int],
    most_cells: float,
    *,
    may_slice: bool,
    method: str | Criterion,
    time_limit: float | None,
    seed: int | None,
    restarts: int,
    threads: int | None,
) -> tuple[list[tuple[int, ...]], list[Hashable]]:
    """The steps, as opt_einsum numbers them, and the indices to slice.

    The options are `triangulate`'s, already checked.
    """
    terms, indices = _native.Lists.from_labels([*inputs, output], None)
    sizes, order = _sizes(indices, size_dict), None
    if time_limit is not None:
        time_limit = min(time_limit, PRACTICALLY_UNLIMITED)
    if method != "auto":
        started = time.perf_counter()
        offsets, members = terms.arrays()
        order = triangulate(
            Graph._wrap(_native.Graph.from_scopes(len(indices), terms), indices, sizes),
            method,
            stages=[[indices[member] for member in members[offsets[-2] :]]],
            time_limit=None if time_limit is None else _ORDER_SHARE * time_limit,
            seed=seed,
            restarts=restarts,
            threads=threads,
        )._core
        if time_limit is not None:
            time_limit = max(time_limit - (time.perf_counter() - started), 0)
    steps, sliced = _native.contraction_path(
        terms,
        sizes,
        order,
        most_cells,
        may_slice,
        seed or 0,
        min(restarts, PRACTICALLY_UNLIMITED),
        time_limit,
        threads and min(threads, PRACTICALLY_UNLIMITED),
    )
    return list(steps.indices()), [indices[index] for index in sliced]


def _sizes(indices: Sequence[Hashable], size_dict: Mapping[Any, int]) -> list[int]:
    """An empty axis counts as one of length 1, since every path is then free."""
    sizes = []
    for index in indices:
        try:
            size = size_dict[index]
        except KeyError:
            raise InputError(f"index {index!r} has no size") from None
        if type(size) is not int or not 0 <= size <= _LONGEST_INDEX:
            size = integer(f"the size of index {index!r}", size, 0)
            if size > _LONGEST_INDEX:
                raise LimitError(f"the size of index {index!r} does not fit in 64 bits")
        sizes.append(size or 1)
    return sizes
