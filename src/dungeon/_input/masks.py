"""Masked values, and bools where gains should be, count for nothing under a wall."""

from __future__ import annotations

import sys
from math import prod
from typing import Any

from .buffers import Masked, has_only_good_values, is_numpy, number_code
from .errors import Unreadable
from .faults import fault_error, first_fault
from .level import Level
from .moves import STEPS
from .planes import Layer, Rows, read

_PLANES = "walls", "cells", *STEPS
_CELLS_PER_BLOCK = 1 << 18
_NARROWEST_AS_ROWS = 64  # Shorter rows would take more memory as objects than their cells.


def unmask(level: Level) -> None:
    """Leave only plain numbers in a level's buffers, or raise its first fault."""
    for name in _PLANES:
        plane = getattr(level, name)
        if plane is None or type(plane) in (int, Rows):
            continue
        code = number_code(plane.stack if type(plane) is Layer else plane)
        if code == "?" and name != "walls":
            _check_from(level, 0)
            height, width = plane.shape  # Not one of its values counts.
            setattr(level, name, Rows([[0] * width] * height, width))
        elif type(plane) is Masked:
            setattr(level, name, _without_mask(level, name, plane))


def _without_mask(level: Level, name: str, plane: Masked) -> Any:
    row = _first_exposed_row(level, name, plane.missing)
    if row is None:
        return plane.data
    values = {each: getattr(level, each) for each in _PLANES} | {name: plane.data}
    if all(map(has_only_good_values, values.values(), values)):
        _check_from(level, row)
    elif level.width < _NARROWEST_AS_ROWS:
        _check_from(level, 0)
    else:  # Another fault may come first, and a solver looks faster.
        return Rows([plane[i] for i in range(len(plane))], plane.shape[1])
    return plane.data


def _check_from(level: Level, row: int) -> None:
    if fault := first_fault(level, row):
        raise fault_error(level, fault)


def _first_exposed_row(level: Level, name: str, missing: Any) -> int | None:
    """The first row in which a masked value may count."""
    numpy = sys.modules["numpy"]
    rows, columns = STEPS.get(name, (0, 0))
    height, width = level.height - rows, level.width - columns
    missing = numpy.broadcast_to(missing, (height, width))
    step = max(1, _CELLS_PER_BLOCK // width)
    for top in range(0, height, step):
        exposed = missing[top : top + step]
        if name != "walls" and level.walls is not None:
            try:
                walls = _walls_of(level, top, top + len(exposed) + rows)
            except Unreadable:
                return top
            exposed = exposed & ~(walls[: len(exposed), :width] | walls[rows:, columns:])
        if exposed.any():
            return top + int(exposed.argmax()) // width
    return None


def _walls_of(level: Level, top: int, bottom: int) -> Any:
    """A bad integer may pass for a wall here, since the solver will meet it."""
    if is_numpy(level.walls):
        return level.walls[top:bottom] != 0
    raw = b"".join(_wall_bytes(level, i) for i in range(top, bottom))
    return sys.modules["numpy"].frombuffer(raw, "u1").reshape(-1, level.width) != 0


def _wall_bytes(level: Level, i: int) -> bytes:
    try:
        return bytes(read(level.walls, i, 0, level.width))
    except (TypeError, ValueError):
        return bytes(level.walls_in(i, 0, level.width))


def is_covered(missing: Any, walls: Any) -> bool:
    """Whether an array of walls, for one grid or for each, covers a stack's mask."""
    step = max(1, _CELLS_PER_BLOCK // prod(missing.shape[1:]))
    for start in range(0, len(missing), step):
        block = slice(start, start + step)
        if (missing[block] & ((walls[block] if walls.ndim == 3 else walls) == 0)).any():
            return False
    return True
