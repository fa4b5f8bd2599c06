"""Entrances and exits, as the flags give them and as they lie on a grid."""

from itertools import product
from typing import NamedTuple

from .errors import Refusal
from .read import Grid

SIDES = ("top", "bottom", "left", "right")

Cell = tuple[int, int]
Where = Cell | str


class Door(NamedTuple):
    """One cell, or a side."""

    rows: range
    columns: range


def place(places: list[Where], grid: Grid, flag: str) -> list[Door]:
    rows, columns = range(grid.height), range(grid.width)
    sides = {
        "top": Door(rows[:1], columns),
        "bottom": Door(rows[-1:], columns),
        "left": Door(rows, columns[:1]),
        "right": Door(rows, columns[-1:]),
    }
    doors = []
    for where in places:
        if isinstance(where, str):
            doors.append(sides[where])
            continue
        i, j = where
        if not (-grid.height <= i < grid.height and -grid.width <= j < grid.width):
            size = f"{grid.height} x {grid.width}"
            raise Refusal(f"{flag} {i},{j} is outside the {size} grid; count from 0")
        doors.append(Door(rows[i:][:1], columns[j:][:1]))
    return doors


def as_option(places: list[Where], grid: Grid, flag: str) -> str | list[Cell]:
    """The library takes one side, or cells."""
    if len(places) == 1 and isinstance(places[0], str):
        return places[0]
    return [cell for door in place(places, grid, flag) for cell in product(*door)]


def is_door(doors: list[Door], row: int, column: int) -> bool:
    return any(row in rows and column in columns for rows, columns in doors)
