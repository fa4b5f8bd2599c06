"""Masked values, and bools where gains should be, count for nothing under a wall."""

import sys
from math import prod

from .buffers import Masked, NumPyArray, is_numpy, is_surely_good, number_code
from .errors import Unreadable
from .faults import fault_error, first_fault
from .level import Level
from .moves import STEPS
from .planes import Buffer, Plane
from .rows import Rows

_CELLS_PER_BLOCK = 1 << 18
_NARROWEST_AS_ROWS = 64  # Shorter rows would take more memory as objects than their cells.


def unmask(level: Level) -> None:
    """Leave only plain numbers in a level's buffers, or raise its first fault."""
    for key in filter(level.planes.__contains__, ("walls", "cells", *STEPS)):
        plane = plain = level.planes[key]
        if plane.code == "?" and key != "walls":
            _check_from(level, 0)
            height, width = plane.shape  # Not one of its values counts.
            plain = Rows([[0] * width] * height, width)
        elif type(values := plane.holder()) is Masked:
            plain = _without_mask(level, key, values)
        plain.name = plane.name
        plain.is_flat = plane.is_flat
        plain.grid_index = plane.grid_index
        level.planes[key] = plain


def _without_mask(level: Level, key: str, values: Masked) -> Plane:
    bare = Buffer(values.data)
    row = _first_exposed_row(level, key, values.missing)
    if row is None:
        return bare
    if all(
        is_surely_good(each.code, name) and type(each.holder()) is not Masked
        for name, each in (level.planes | {key: bare}).items()
    ):
        _check_from(level, row)
    elif level.width < _NARROWEST_AS_ROWS:
        _check_from(level, 0)
    else:  # Another fault may come first, and a solver looks faster.
        return Rows([values[i] for i in range(len(values))], values.shape[1])
    return bare


def _check_from(level: Level, row: int) -> None:
    if fault := first_fault(level, row):
        raise fault_error(level, fault)


def _first_exposed_row(level: Level, key: str, missing: NumPyArray) -> int | None:
    """The first row in which a masked value may count."""
    rows, columns = STEPS.get(key, (0, 0))
    height, width = level.height - rows, level.width - columns
    missing = sys.modules["numpy"].broadcast_to(missing, (height, width))
    step = max(1, _CELLS_PER_BLOCK // width)
    for top in range(0, height, step):
        exposed = missing[top : top + step]
        if key != "walls" and "walls" in level.planes:
            try:
                walls = _walls_of(level, top, top + len(exposed) + rows)
            except Unreadable:
                return top
            exposed = exposed & ~(ignored_moves(key, walls) if key in STEPS else walls)
        if exposed.any():
            return top + int(exposed.argmax()) // width
    return None


def ignored_moves(move: str, walls: NumPyArray) -> NumPyArray:
    """Which moves leave a wall or enter one."""
    return walls[:-1] | walls[1:] if move == "down" else walls[:, :-1] | walls[:, 1:]


def _walls_of(level: Level, top: int, bottom: int) -> NumPyArray:
    """A bad integer may pass for a wall here, since the solver will meet it."""
    numpy = sys.modules["numpy"]
    walls = level.planes["walls"].holder()
    if is_numpy(walls):
        block = walls[top:bottom]
    else:
        raw = b"".join(bytes(level.walls_in(i, 0, level.width)) for i in range(top, bottom))
        block = numpy.frombuffer(raw, "u1").reshape(-1, level.width)
    return block.astype(bool)


def without_covered_mask(cells: object, walls: object) -> object:
    """The bare data of a grid or a stack, if an array of walls covers its whole mask."""
    if type(cells) is not Masked or not is_numpy(walls) or not number_code(walls):
        return cells
    missing, covers = sys.modules["numpy"].broadcast_arrays(cells.missing, walls)
    step = max(1, _CELLS_PER_BLOCK // prod(missing.shape[1:]))
    for start in range(0, len(missing), step):
        block = slice(start, start + step)
        if (missing[block] & (covers[block] == 0)).any():
            return cells
    return cells.data
