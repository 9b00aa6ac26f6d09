"""Checks on scalar arguments."""

import math
import numbers
import operator
from typing import Any

from chordwise._support.errors import InputError, InputTypeError


def integer(name: str, value: Any, least: int | None = None) -> int:
    """`value` as an int of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, int | numbers.Integral):
        raise InputTypeError(f"{name} must be an integer, not {value!r}")
    if least is not None and value < least:
        raise InputError(f"{name} must be at least {least}, not {value!r}")
    return operator.index(value)


def non_negative(name: str, value: Any) -> float:
    """`value` as a finite float of at least zero."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputTypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be finite and at least 0, not {value!r}")
    return float(value)


def below_one(name: str, value: Any) -> float:
    """`value` as a float from zero to below one."""
    if type(value) is float and 0 <= value < 1:  # Small pair tests would notice the full check.
        return value
    if non_negative(name, value) >= 1:
        raise InputError(f"{name} must be below 1, not {value!r}")
    return float(value)


def seed_of(value: Any) -> int | None:
    """Any integer as a 64-bit seed."""
    return None if value is None else integer("seed", value) % 2**64
