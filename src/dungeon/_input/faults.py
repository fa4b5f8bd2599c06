"""Find the first bad place of a level, and word its error."""

from contextlib import suppress
from typing import NamedTuple

from .errors import GridError, Unreadable, quote
from .level import Level
from .moves import STEPS
from .values import as_cell, as_wall

_SCAN_WIDTH = 1024


class Fault(NamedTuple):
    row: int
    column: int
    plane: str
    problem: str  # The rest of the message.


def explain(level: Level, row: int = 0, column: int = 0) -> GridError:
    """The error for the first bad place, given that all before `row`, `column` is good."""
    try:
        return fault_error(level, first_fault(level, row, column))
    except GridError as error:
        return error.with_traceback(None)


def fault_error(level: Level, fault: Fault | None) -> GridError:
    if fault is None:
        cells = level.planes["cells"]
        return GridError(f"{cells.name} changed during the call", index=cells.grid_index)
    return level.planes[fault.plane].error_at(fault.row, fault.column, fault.problem)


def first_fault(level: Level, row: int = 0, column: int = 0) -> Fault | None:
    """The first bad value in row-major order. A bad row before it is raised."""
    for i in range(row, level.height):
        for plane in level.planes.values():
            plane.check_row(i)
        for start in range(column if i == row else 0, level.width, _SCAN_WIDTH):
            if fault := _fault_in(level, i, start, min(start + _SCAN_WIDTH, level.width)):
                return fault
    return None


def _fault_in(level: Level, i: int, start: int, stop: int) -> Fault | None:
    if stop - start == 1:
        return fault_at(level, i, start, "cells", *STEPS)
    with suppress(Unreadable):
        level.cells_in(i, start, stop)
        for move in STEPS:
            level.gains_in(move, i, start, stop)
        return None
    middle = (start + stop) // 2
    return _fault_in(level, i, start, middle) or _fault_in(level, i, middle, stop)


def fault_at(level: Level, i: int, j: int, *planes: str) -> Fault | None:
    """What is wrong with the wall at one cell, or with its value in one of `planes`."""
    for key in filter(level.planes.__contains__, ("walls", *planes)):
        try:
            if key in STEPS:
                [value] = level.move_values(key, i, j, j + 1)
            else:
                [value] = level.planes[key].read(i, j, j + 1)
        except Unreadable:  # Its row has changed.
            return None
        try:
            if key in STEPS:
                level.gain(key, i, j, value)
            elif key == "cells":
                as_cell(value, level.scale)
            elif as_wall(value):
                return None
        except Unreadable as problem:
            return Fault(i, j, key, f"is {quote(value)}; {problem}")
    return None
