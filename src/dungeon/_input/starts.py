"""Lets the answers of one batch be the starts of the next, though some have no route.

Such a start is replaced by one below every floor. No route survives from that, and the
grid is still checked like any other.
"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import TypeAlias

from .buffers import NumPyArray, is_numpy
from .errors import Unreadable
from .limits import is_no_route
from .options import NO_ROUTE
from .values import as_cell, is_a_float

Values: TypeAlias = "NumPyArray | Sequence[object]"  # One for each grid.

_EXACT_IN_FLOAT32 = 2**24


def without_missing_routes(starts: Values, floors: Values, takes_none: bool) -> Values:
    if isinstance(starts, Sequence):
        marks = [takes_none if x is None else _is_a_mark(x) for x in starts]
        if not any(marks):
            return starts
        dead = _below_all(floors)
        return [dead if is_mark else starts[k] for k, is_mark in enumerate(marks)]
    numpy = sys.modules["numpy"]
    if starts.dtype.kind == "f":
        with numpy.errstate(over="ignore"):
            are_marks = numpy.isinf(starts) | (starts == float(NO_ROUTE))
    elif starts.itemsize == 8:
        are_marks = starts == starts.dtype.type(NO_ROUTE)
    else:
        return starts
    if not are_marks.any():
        return starts
    dead = _below_all(floors)
    if starts.dtype.kind == "u" or starts.itemsize < 4 or abs(dead) > _EXACT_IN_FLOAT32:
        return without_missing_routes(starts.tolist(), floors, takes_none)
    replaced: NumPyArray = numpy.where(are_marks, dead, starts)
    return replaced


def _is_a_mark(start: object) -> bool:
    if type(start) is int:
        return start == NO_ROUTE
    return (is_a_float(start) and start in (inf, -inf)) or is_no_route(start)


def _below_all(floors: Values) -> int:
    """A bad floor is passed over here, since it gets its own error."""
    lowest = 0
    for floor in [sys.modules["numpy"].fmin.reduce(floors)] if is_numpy(floors) else floors:
        with suppress(Unreadable):
            lowest = min(lowest, as_cell(floor, scale=1))
    return lowest - 2  # Rounding may have raised a floor by a half.
