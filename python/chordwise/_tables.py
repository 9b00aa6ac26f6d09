"""Tables of potentials: checking them, and holding several in one dtype without loss."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chordwise import _native
from chordwise._errors import InputError, InputTypeError, LimitError


def as_table(table: Any) -> NDArray[Any]:
    """`table` as an array of real numbers. It is not copied, and not yet checked for NaN."""
    if isinstance(table, np.ma.MaskedArray) and np.ma.is_masked(table):
        raise InputError("a table must not have masked entries")
    try:
        array = np.asarray(table)
    except ValueError as error:
        raise InputError("a table must be rectangular") from error
    if array is not table and array.dtype.kind == "f" and (np.abs(array) >= 2**53).any():
        # numpy rounds large Python ints that stand beside floats, or beside negative ints.
        exact = np.asarray(table, object)
        if int in set(map(type, exact.flat)):
            array = exact
    kind = array.dtype.kind
    if kind not in "biufO" or (
        kind == "O" and not set(map(type, array.flat)) <= {bool, int, float}
    ):
        raise InputTypeError(f"a table must hold real numbers, not {array.dtype}")
    if array.size > _native.MAX_TABLE_CELLS:
        raise LimitError(f"{array.size} table cells exceed the limit of {_native.MAX_TABLE_CELLS}")
    if array.size == 0:
        raise InputError(f"every argument needs at least one state, but the shape is {array.shape}")
    return array


def end_to_end(tables: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The cells of all `tables` in one new array, each table in row order."""
    return np.concatenate(tables or [np.empty(0)], axis=None, dtype=common_dtype(tables))


def common_dtype(tables: Sequence[NDArray[Any]]) -> np.dtype[Any]:
    """A dtype that holds every value of `tables` exactly."""
    dtypes = {table.dtype for table in tables}
    if len(dtypes) == 1:
        return dtypes.pop()
    common = np.result_type(*dtypes) if dtypes else np.dtype(float)
    if common.kind == "f":
        wide = (table for table in tables if table.dtype.kind in "iu" and table.itemsize == 8)
        if any(int(table.max()) > 2**53 or int(table.min()) < -(2**53) for table in wide):
            return np.dtype(object)
    return common
