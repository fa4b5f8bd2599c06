"""`right` and `down`: an integer, or a plane that broadcasts to the shape of the moves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .errors import GridError
from .objects import Contents, is_array
from .planes import (
    NEVER_A_ROW,
    Layer,
    Rows,
    array_plane,
    hold,
    is_array_of_rows,
    is_row,
    iterate,
    open_rows,
)
from .values import as_integer

# How far each move goes, in rows and in columns.
STEPS = {"right": (0, 1), "down": (1, 0)}
EXPECTED = "an integer, an array or an iterable of rows"


def moves_shape(move: str, grid: tuple[int, ...]) -> tuple[int, ...]:
    return (*grid[:-2], grid[-2] - STEPS[move][0], grid[-1] - STEPS[move][1])


def check_broadcast(shape: tuple[int, ...], full: tuple[int, ...], name: str) -> None:
    pairs = zip(reversed(shape), reversed(full), strict=False)
    if len(shape) > len(full) or any(length not in (1, whole) for length, whole in pairs):
        raise GridError(f"{name} has shape {shape}; it must broadcast to {full}")


def is_scalar(data: Any) -> bool:
    """Whether `data` is at most one number, rather than a collection."""
    if type(data) is int:
        return True
    if is_array(data):
        return bool(data.ndim == 0)
    if isinstance(data, NEVER_A_ROW):
        return True
    return not (type(data) is Layer or isinstance(data, Iterable) or is_row(data))


def as_gain(given: object, name: str) -> int:
    """The integer that every move of one kind adds."""
    return as_integer(given.data if type(given) is Contents else given, name, GridError)


def open_moves(data: Any, name: str, full: tuple[int, ...]) -> tuple[Any, int]:
    """The plane for `data`, or 0 if there are no such moves; and how many axes it had."""
    if type(data) is Layer or (is_array(data) and not is_array_of_rows(data)):
        shape = data.shape
        check_broadcast(shape, full, name)
        if type(data) is memoryview and len(shape) == 1:
            plane = Rows([data], len(data))
        else:
            plane = array_plane(data if len(shape) == 2 else data[None])
    else:
        if not is_row(data):
            data = hold([], iterate(data, name, EXPECTED))
        is_flat = len(data) == 0 or not is_row(next(iter(data)))
        plane = Rows([data], len(data)) if is_flat else open_rows(data, name)
        shape = plane.shape[1:] if is_flat else plane.shape
        if shape != (0,) or full[0]:  # A list of no rows cannot say how long they are.
            check_broadcast(shape, full, name)
    return (0 if 0 in full else plane), len(shape)
