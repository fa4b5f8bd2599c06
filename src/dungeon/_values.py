"""What counts as a cell and as a wall, one value at a time."""

from __future__ import annotations

from operator import index

from ._arrays import is_masked
from ._errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_bool(value: object) -> bool:
    dtype = getattr(value, "dtype", None)
    return isinstance(value, bool) or getattr(dtype, "kind", None) == "b"


def as_cell(value: Any) -> int:
    """The exact integer that `value` stands for."""
    if type(value) is int:
        return value
    if type(value) is not float:
        if is_masked(value):
            raise Unreadable("a masked cell must be filled, or covered by walls")
        if _is_bool(value):
            raise Unreadable("cells must be integers, not bools")
        try:
            return index(value)
        except TypeError:
            pass
    try:
        numerator, denominator = value.as_integer_ratio()
    except AttributeError:
        raise Unreadable("cells must be integers") from None
    except (ValueError, OverflowError):
        raise Unreadable("cells must be finite; use walls to block a cell") from None
    if denominator != 1:
        raise Unreadable(
            "cells must be whole numbers: scale the grid and round down, "
            "which errs on the safe side"
        )
    return int(numerator)


def as_wall(value: Any) -> bool:
    """Whether `value` marks a wall."""
    if type(value) is bool:
        return value
    try:
        number = as_cell(value + 0 if _is_bool(value) else value)
    except Unreadable:
        number = None
    if number not in (0, 1):
        raise Unreadable("walls must be bools, or 0 and 1")
    return number == 1
