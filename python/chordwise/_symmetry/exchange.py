"""Exchangeable tables. A table has one axis for each argument, as long as that argument's range."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chordwise import _native
from chordwise._model import as_table
from chordwise._support import InputTypeError, Versioned, below_one
from chordwise._symmetry.closeness import (
    holds_integers,
    in_lowest_terms,
    rounded,
    tolerance,
)
from chordwise._symmetry.codes import encode, encode_together

Method: TypeAlias = Literal["auto", "deft", "acp", "naive"]
Choices: TypeAlias = tuple[frozenset[int], ...]


def buckets(table: ArrayLike) -> dict[tuple[int, ...], list[Any]]:
    """Sorts a table's potentials into buckets, which no permutation of its arguments changes.

    A bucket is the set of rows with the same count of each range value. With mixed ranges, the
    counts within each class of equal ranges follow one another, shortest range first.

    Args:
        table: An array with one axis for each argument.

    Returns:
        For each bucket's counts, its potentials in table order.

    Raises:
        InputError: If the table is empty or holds NaN.

    Examples:
        >>> cw.buckets([[1, 2], [3, 4]])
        {(2, 0): [1], (1, 1): [2, 3], (0, 2): [4]}

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs", FLAIRS 2024.
    """
    table = as_table(table)
    counts, rows = _native.buckets(*encode_together([table]))
    offsets, order = rows.arrays()
    # Gathering comes first, so that each Python number is made once, in its place.
    cells = table.ravel()[order]
    potentials = (cells[start:end].tolist() for start, end in pairwise(offsets.tolist()))
    return dict(zip(counts.indices(), potentials, strict=True))


def degree_of_freedom(table: ArrayLike) -> int:
    """Counts the fewest ways to permute equal potentials within one of a table's `buckets`.

    A bucket's degree of freedom is the product of the factorials of its potentials' multiplicities.

    Args:
        table: An array with one axis for each argument.

    Returns:
        The least degree over the buckets of two or more rows, or 1 if there are none. It is an
        exact integer.

    Raises:
        InputError: If the table is empty or holds NaN.

    Examples:
        >>> cw.degree_of_freedom([[1, 2], [3, 4]]), cw.degree_of_freedom([[1, 2], [2, 4]])
        (1, 2)

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs", FLAIRS 2024.
    """
    return _native.degree_of_freedom(*encode_together([as_table(table)]))


@dataclass(frozen=True, repr=False)
class Rearrangements(Versioned):
    """For each axis of `a`, the axes of `b` that it may be, from `possible_rearrangements`.

    Attributes:
        buckets: The sets that each bucket allows, keyed by its counts. A bucket whose potentials
            differ between the tables allows none.
        intersection: The sets that all buckets allow. Every match lies within them, but a
            permutation within them need not be a match.

    Examples:
        >>> cw.possible_rearrangements([[1, 2], [3, 4]], [[1, 3], [2, 4]]).intersection
        (frozenset({1}), frozenset({0}))
    """

    buckets: Mapping[tuple[int, ...], Choices]
    intersection: Choices

    def __repr__(self) -> str:
        rows = {f"bucket {list(counts)}": choices for counts, choices in self.buckets.items()}
        rows["intersection"] = self.intersection
        cells = [[name, *map(_choice_text, range(len(row)), row)] for name, row in rows.items()]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _choice_text(axis: int, choices: frozenset[int]) -> str:
    return f"{axis} -> {{{', '.join(map(str, sorted(choices)))}}}"


def possible_rearrangements(a: ArrayLike, b: ArrayLike) -> Rearrangements:
    """Finds DEFT's sets of possible positions for each argument.

    Args:
        a: An array with one axis for each argument.
        b: Another.

    Returns:
        The `Rearrangements` that each of the `buckets` allows, and their intersection. If the
        tables' ranges differ, there are no buckets, and the intersection allows nothing.

    Raises:
        InputError: If a table is empty or holds NaN.

    Examples:
        >>> cw.possible_rearrangements([[1, 2], [3, 4]], [[1, 3], [2, 4]])
        bucket [2, 0]  0 -> {0, 1}  1 -> {0, 1}
        bucket [1, 1]  0 -> {1}     1 -> {0}
        bucket [0, 2]  0 -> {0, 1}  1 -> {0, 1}
        intersection   0 -> {1}     1 -> {0}

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs", FLAIRS 2024.
    """
    tables = encode_together([as_table(a), as_table(b)])
    counts, by_bucket, intersection = _native.possible_rearrangements(*tables)
    sets = {
        mask: frozenset(axis for axis in range(mask.bit_length()) if mask >> axis & 1)
        for mask in set(chain(intersection, *by_bucket))
    }
    choices = [tuple(map(sets.__getitem__, masks)) for masks in [*by_bucket, intersection]]
    return Rearrangements(dict(zip(counts.indices(), choices[:-1], strict=False)), choices[-1])


def _in_memory_order(table: NDArray[Any]) -> tuple[NDArray[Any], list[int] | None]:
    """Undoes a transposed view, which would otherwise cost a slow copy."""
    if table.flags.c_contiguous:
        return table, None
    axes = sorted(range(table.ndim), key=table.strides.__getitem__, reverse=True)
    return table.transpose(axes), axes


def find_rearrangement(
    a: ArrayLike,
    b: ArrayLike,
    method: Method = "auto",
    *,
    rtol: float = 0.0,
    up_to_scale: bool = False,
) -> tuple[int, ...] | None:
    """Finds a permutation of the arguments of `b` that makes it equal to `a`.

    Only arguments with the same range can trade places. A permutation is found whenever there is
    one, and is verified on the whole table.

    Args:
        a: An array with one axis for each argument.
        b: Another.
        method: "auto", or one of the DEFT paper's: "deft", "acp" or "naive". They agree on whether
            there is a match, but the paper's can take n! steps.
        rtol: Potentials count as equal if they differ by at most `rtol` times the larger.
        up_to_scale: `b` may also be multiplied by one positive number. Floats are then allowed
            the rounding of that product.

    Returns:
        The `axes` for which `b.transpose(axes)` equals `a`, or None if there are none.

    Raises:
        InputError: If a table is empty or holds NaN, `method` is unknown, `rtol` is not from 0 to
            below 1, or floats cannot hold the potentials as closely as `rtol` asks.

    Examples:
        >>> cw.find_rearrangement([[1, 2], [3, 4]], [[10, 30], [20, 40]], up_to_scale=True)
        (1, 0)

    References:
        Luttermann, Machemer and Gehrke, "Efficient detection of exchangeable factors in factor
        graphs", FLAIRS 2024.
    """
    if not isinstance(method, str):
        raise InputTypeError(f"method must be a name, not {method!r}")
    below_one("rtol", rtol)
    (a, to_a), (b, to_b) = _in_memory_order(as_table(a)), _in_memory_order(as_table(b))
    if rtol == 0 and up_to_scale and holds_integers(a) and holds_integers(b):
        a, b, up_to_scale = in_lowest_terms(a)[0], in_lowest_terms(b)[0], False
    if rtol == 0 and not up_to_scale:
        coded_a, coded_b = encode_together([a, b])
        found = _native.find_rearrangement(coded_a, coded_b, method, None)
    else:
        allowed = tolerance(rtol, up_to_scale, [a, b])
        found = _native.find_rearrangement(rounded(a, rtol), rounded(b, rtol), method, allowed)
    if found is not None and to_b is not None:
        found = [to_b[axis] for axis in found]
    if found is not None and to_a is not None:
        found = [other for _, other in sorted(zip(to_a, found, strict=True))]
    return None if found is None else tuple(found)


def are_exchangeable(
    a: ArrayLike,
    b: ArrayLike,
    method: Method = "auto",
    *,
    rtol: float = 0.0,
    up_to_scale: bool = False,
) -> bool:
    """Tests whether some permutation of the arguments makes two tables equal.

    Args:
        a: An array with one axis for each argument.
        b: Another.
        method: As for `find_rearrangement`.
        rtol: As for `find_rearrangement`.
        up_to_scale: As for `find_rearrangement`.

    Returns:
        Whether `find_rearrangement` finds one.

    Raises:
        InputError: As for `find_rearrangement`.

    Examples:
        >>> cw.are_exchangeable([[1, 2], [3, 4]], [[1, 3], [2, 4]])
        True
        >>> cw.are_exchangeable([[1, 2], [3, 4]], [[4, 2], [3, 1]])
        False
    """
    return find_rearrangement(a, b, method, rtol=rtol, up_to_scale=up_to_scale) is not None


def canonical_form(table: ArrayLike) -> tuple[NDArray[Any], tuple[int, ...]]:
    """Arranges a table's arguments so that tables have equal forms exactly if exchangeable.

    Which arrangement is canonical may change between releases, so compare forms made by one.

    Args:
        table: An array with one axis for each argument.

    Returns:
        The form, which is a copy of `table.transpose(axes)`, and `axes`.

    Raises:
        InputError: If the table is empty or holds NaN.

    Examples:
        >>> first, _ = cw.canonical_form([[1, 2], [3, 4]])
        >>> second, _ = cw.canonical_form([[1, 3], [2, 4]])
        >>> np.array_equal(first, second)
        True
    """
    table = as_table(table)
    stored, to_stored = _in_memory_order(table)
    *_, are_floats = encoded = encode(stored)
    axes, codes = _native.canonical_form(encoded)
    axes = axes if to_stored is None else [to_stored[axis] for axis in axes]
    form = table.transpose(axes)
    if are_floats and table.dtype.kind != "O":  # numpy's own copy of a large transpose is slow.
        form = codes.view(np.float64).astype(table.dtype, copy=False).reshape(form.shape)
    else:
        form = form.copy()
        if form.dtype.kind == "f":
            form += (
                0.0  # Like the codes, turns -0.0 into 0.0, so that equal forms have equal bytes.
            )
    return form, tuple(axes)


def commutative_arguments(table: ArrayLike) -> list[tuple[int, ...]]:
    """Finds the arguments that can be permuted freely without changing a table.

    Args:
        table: An array with one axis for each argument.

    Returns:
        Every maximal set of two or more such axes, as a sorted tuple. The sets are disjoint.

    Raises:
        InputError: If the table is empty or holds NaN.

    Examples:
        >>> cw.commutative_arguments(np.fromfunction(lambda a, b, c: a + 2 * b + c, (2, 2, 2)))
        [(0, 2)]

    References:
        Luttermann, Braun, Möller and Gehrke, "Colour passing revisited: lifted model construction
        with commutative factors", AAAI 2024.
    """
    classes = _native.commutative_classes(*encode_together([as_table(table)]))
    sets = (
        tuple(axis for axis, own in enumerate(classes) if own == lowest)
        for lowest in sorted(set(classes))
    )
    return [axes for axes in sets if len(axes) > 1]
