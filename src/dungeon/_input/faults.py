"""Find the first bad place of a level, and word its error."""

from __future__ import annotations

from contextlib import suppress
from typing import TypeAlias

from .errors import GridError, Unreadable, quote
from .level import Level
from .moves import STEPS
from .planes import Rows, read
from .values import as_cell, as_wall

_SCAN_WIDTH = 1024

# A row, a column, the plane that is at fault there, and the rest of the message.
Fault: TypeAlias = tuple[int, int, str, str]


def explain(level: Level, row: int = 0, column: int = 0) -> GridError:
    """The error for the first bad place, given that all before `row`, `column` is good."""
    try:
        return fault_error(level, first_fault(level, row, column))
    except GridError as error:
        return error.with_traceback(None)


def fault_error(level: Level, fault: Fault | None) -> GridError:
    if fault is None:
        return GridError(f"{level.names['cells']} changed during the call")
    i, j, plane, problem = fault
    return GridError(f"{level.name_of(plane, i, j)} {problem}")


def first_fault(level: Level, row: int = 0, column: int = 0) -> Fault | None:
    """The first bad value in row-major order. A bad row before it is raised."""
    for i in range(row, level.height):
        check_rows(level, i, "cells", "walls", *STEPS)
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


def check_rows(level: Level, i: int, *planes: str) -> None:
    for name in planes:
        plane = getattr(level, name)
        if type(plane) is Rows:
            fault = plane.fault(i if plane.height > 1 else 0, level.name_of(name, i))
            if fault:
                raise GridError(fault)


def fault_at(level: Level, i: int, j: int, *planes: str) -> Fault | None:
    """What is wrong with the wall at one cell, or with its value in one of `planes`."""
    for plane in ("walls", *planes) if level.walls is not None else planes:
        try:
            if plane in STEPS:
                height, width = level.moves_shape(plane)
                if i >= height or j >= width or level.ignored_moves(plane, i, j, j + 1)[0]:
                    continue
                [value] = level.move_values(plane, i, j, j + 1)
            else:
                [value] = read(getattr(level, plane), i, j, j + 1)
        except Unreadable:  # Its row has changed.
            return None
        try:
            if plane != "walls":
                as_cell(value)
            elif as_wall(value):
                return None
        except Unreadable as problem:
            return i, j, plane, f"is {quote(value)}; {problem}"
    return None
