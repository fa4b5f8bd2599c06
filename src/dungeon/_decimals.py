"""Results in the caller's units. The solvers count in whole ones."""

from dataclasses import replace
from math import inf
from typing import Any

from ._input import NO_ROUTE, UNREACHED
from ._input.buffers import NumPyArray
from ._results import Play, Plays, Route, Routes, place_named

MOST_UNITS = 10**15  # Below this, a float prints as the exact amount.
_VALUES_PER_BLOCK = 1 << 14


def too_large(name: str, *indices: object) -> OverflowError:
    return OverflowError(
        f"{place_named(name, *indices)} has a health of 10**15 units or more, "
        "which a float cannot hold exactly; "
        "pass fewer decimals"
    )


def from_units(result: object, scale: int, is_forwards: bool, name: str) -> object:
    """What any call gives, with each health as a float."""
    if type(result) is Plays:
        health = from_units(result.health, scale, True, name)
        return replace(
            result, health=health, need=from_units(result.need, scale, False, name)
        )
    mark = UNREACHED if is_forwards else NO_ROUTE

    def convert(value: Any, *place: int) -> Any:
        if value is None:
            return None
        if type(value) is int:
            if abs(value) >= MOST_UNITS:
                raise too_large(name, *place)
            return value / scale
        if type(value) is list:
            return [convert(each, *place, index) for index, each in enumerate(value)]
        if type(value) is Routes:
            starts = _as_floats(value.start_health, scale, NO_ROUTE, name)
            return Routes(starts, value.entrance, value.moves)
        if type(value) not in (Route, Play):
            return _as_floats(value, scale, mark, name, *place)
        convert(max(map(abs, value.health), default=0), *place)
        health = tuple([each / scale for each in value.health])
        if type(value) is Play:
            return Play(value.survived, value.path, health, convert(value.need))
        start = convert(value.start_health, *place)
        return Route(start, value.moves, value.path, health, value.tightest)

    return convert(result)


def _as_floats(
    units: NumPyArray, scale: int, mark: int, name: str, *place: int
) -> NumPyArray:
    """In the same memory, a block at a time. The mark for no route becomes infinite."""
    import numpy

    flat = units.reshape(-1)
    for first in range(0, len(flat), _VALUES_PER_BLOCK):
        block = flat[first : first + _VALUES_PER_BLOCK]
        values = block / scale
        if (is_large := abs(values) >= MOST_UNITS / scale).any():
            if (is_inexact := is_large & (block != mark)).any():
                indices = numpy.unravel_index(first + is_inexact.argmax(), units.shape)
                raise too_large(name, *place, *indices)
            values[is_large] = inf if mark > 0 else -inf
        block.view("f8")[:] = values
    return units.view("f8")
