"""What `rtol` and `up_to_scale` mean for each kind of number."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._support import InputError, below_one
from chordwise._symmetry.codes import Encoded, as_floats, fits_floats


def holds_integers(table: NDArray[Any]) -> bool:
    """Whether the potentials are integers by type, which scale exactly."""
    kind = table.dtype.kind
    return kind in "biu" or (kind == "O" and float not in set(map(type, table.flat)))


def in_lowest_terms(
    cells: NDArray[Any], starts: Sequence[int] | NDArray[Any] = (0,)
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Tables of integers, end to end, each over its greatest common divisor; and the divisors."""
    # The lowest int64 has no absolute value among the int64s.
    if cells.dtype.kind == "O" or int(cells.min()) == np.iinfo(np.int64).min:
        whole = cells.astype(object).ravel()
    else:
        whole = cells.astype(np.uint64 if cells.dtype.kind == "u" else np.int64).ravel()
    divisors = np.maximum(np.gcd.reduceat(abs(whole), starts), 1)
    lowest = whole // divisors.repeat(np.diff(starts, append=whole.size))
    return lowest.reshape(cells.shape), divisors


def rounded(table: NDArray[Any], rtol: float) -> Encoded:
    """The table in floats, unless rounding it could decide the comparison."""
    if table.dtype.kind != "f" and rtol < _rounding([]) and not fits_floats(table):
        raise InputError(
            "a table has integers that floats cannot hold, so it cannot be compared this closely; "
            "pass only integers and no rtol, or an rtol of at least 1e-15"
        )
    if table.dtype.kind != "O" and table.itemsize <= 8:
        return as_floats(table)
    try:
        with np.errstate(over="raise", under="raise"):
            return as_floats(table)
    except (OverflowError, FloatingPointError):
        raise InputError(
            "a table has potentials beyond the range of floats, which a tolerance needs"
        ) from None


def _rounding(tables: Iterable[NDArray[Any]]) -> float:
    dtypes = {np.dtype(float), *(table.dtype for table in tables)}
    return 4 * max(float(np.finfo(dtype).eps) for dtype in dtypes if dtype.kind == "f")


def tolerance(rtol: float, up_to_scale: bool, tables: Iterable[NDArray[Any]]) -> tuple[float, bool]:
    """The extension's tolerance, which allows a scale the rounding of the coarsest floats."""
    return max(rtol, _rounding(tables) if up_to_scale else 0.0), bool(up_to_scale)


class Snapped(NamedTuple):
    """Tables end to end, each replaced by its group's representative in its own order of axes."""

    cells: NDArray[Any]
    log_scales: NDArray[np.float64]
    deviation: float


def snap(
    shapes: _native.Lists,
    cells: NDArray[Any],
    rtol: float,
    up_to_scale: bool,
    *,
    sources: Iterable[NDArray[Any]] = (),
    graph: tuple[_native.Lists, NDArray[np.uint32]] | None = None,
) -> Snapped:
    """Makes close tables exactly exchangeable.

    `sources` are the arrays that `cells` was joined from, whose floats may be coarser. `graph` is
    a model's scopes and its variables' first colours.
    """
    below_one("rtol", rtol)
    if (rtol == 0 and not up_to_scale) or cells.size == 0:
        return Snapped(cells, np.zeros(len(shapes)), 0.0)
    if rtol == 0 and holds_integers(cells):
        lowest, divisors = in_lowest_terms(cells, table_bounds(shapes)[:-1])
        log = np.frompyfunc(math.log, 1, 1) if divisors.dtype.kind == "O" else np.log
        return Snapped(lowest, log(divisors).astype(float), 0.0)
    allowed = tolerance(rtol, up_to_scale, [cells, *sources])
    # Mere rounding leaves no doubt about the axes, so the graph is not needed.
    return Snapped(*_native.snap(shapes, rounded(cells, rtol), allowed, graph if rtol else None))


def table_bounds(shapes: _native.Lists) -> NDArray[np.int64]:
    """Where each table starts among the cells, and where the last one ends."""
    offsets, ranges = shapes.arrays()
    sizes = np.multiply.reduceat(np.append(ranges, 1), offsets[:-1], dtype=np.int64)
    return np.append(0, np.where(np.diff(offsets) == 0, 1, sizes).cumsum())


def tables_at(
    shapes: _native.Lists, cells: NDArray[Any], indices: NDArray[Any]
) -> list[NDArray[Any]]:
    """Views of some of the tables that `cells` holds end to end."""
    (offsets, ranges), bounds = shapes.arrays(), table_bounds(shapes)
    return [
        cells[bounds[i] : bounds[i + 1]].reshape(ranges[offsets[i] : offsets[i + 1]].tolist())
        for i in indices.tolist()
    ]
