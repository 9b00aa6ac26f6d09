"""Sorting many tables into groups of exchangeable ones."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chordwise import _native
from chordwise._model import as_table, end_to_end
from chordwise._support import InputTypeError, Versioned
from chordwise._symmetry.closeness import snap, tables_at
from chordwise._symmetry.codes import encode_together


class TableGroups(list[list[int]], Versioned):
    """Lists of indices, as `group_exchangeable` returns them, with how well the tables fit.

    Attributes:
        deviation: The largest difference between a potential and its scaled representative's,
            relative to the larger of the two.
        log_scales: For each table, the natural logarithm of the scale that brings its
            representative closest to it. All are zero without `up_to_scale`.

    Examples:
        >>> groups = cw.group_exchangeable([[1, 2], [1, 2.02]], rtol=0.01)
        >>> groups, groups.representatives[0].round(2), round(groups.deviation, 3)
        ([[0, 1]], array([1.  , 2.01]), 0.005)
    """

    deviation: float
    log_scales: NDArray[np.float64]
    _shapes: tuple[NDArray[np.uint32], NDArray[np.uint32]]
    _cells: NDArray[Any]
    _firsts: NDArray[np.intp]

    @cached_property
    def representatives(self) -> list[NDArray[Any]]:
        """For each group, the table that its members are close to, arranged as its first is."""
        return tables_at(_native.Lists(*self._shapes), self._cells, self._firsts)


def group_exchangeable(
    tables: Iterable[ArrayLike], *, rtol: float = 0.0, up_to_scale: bool = False
) -> TableGroups:
    """Groups the tables that a permutation of their arguments makes equal, or close.

    Closeness is not transitive, so each group has a representative, and every member is within
    `rtol` of it. The representative lies in the middle of its group, and need not be a member.
    The groups depend on neither the order of the tables nor that of their arguments, and the time
    is near-linear in the number of tables. Where tables crowd, there may be more groups than the
    fewest possible.

    Args:
        tables: Arrays with one axis for each argument.
        rtol: A potential may differ from the representative's by `rtol` times the larger.
        up_to_scale: Each table may first be multiplied by a positive number. Floats are then
            allowed the rounding of that product.

    Returns:
        A list of lists of indices into `tables`, in order of first appearance. As a `TableGroups`,
        it also has the representatives, and how well the tables fit them.

    Raises:
        InputError: If a table is empty or holds NaN, `rtol` is not from 0 to below 1, or floats
            cannot hold the potentials as closely as `rtol` asks.

    Examples:
        >>> cw.group_exchangeable([[[1, 2], [3, 4]], [1, 2], [[1, 3], [2, 4]]])
        [[0, 2], [1]]
        >>> tables = [[1, 2], [10, 20.2], [2, 1]]
        >>> groups = cw.group_exchangeable(tables, rtol=0.01, up_to_scale=True)
        >>> groups, round(groups.deviation, 4)
        ([[0, 1], [2]], 0.0025)

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs", FLAIRS 2024.
    """
    if not isinstance(tables, Iterable):
        raise InputTypeError(f"expected a collection of tables, not {tables!r}")
    arrays = list(map(as_table, tables))
    offsets = np.cumsum([0, *(table.ndim for table in arrays)], dtype=np.uint32)
    ranges = np.fromiter(chain.from_iterable(table.shape for table in arrays), np.uint32)
    shapes = _native.Lists(offsets, ranges)
    snapped = snap(shapes, end_to_end(arrays), rtol, up_to_scale, sources=arrays)
    classes = _native.classify(shapes, *encode_together([snapped.cells]))
    groups = TableGroups(map(list, _native.Lists.grouping(classes).indices()))
    groups._cells, groups.log_scales, groups.deviation = snapped
    groups._shapes, groups._firsts = (offsets, ranges), np.unique(classes, return_index=True)[1]
    return groups
