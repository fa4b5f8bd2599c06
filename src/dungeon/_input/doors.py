"""Entrances and exits: as they are given, and as they lie on a grid."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any, TypeAlias

from .buffers import is_numpy, number_code, values_of
from .errors import quote
from .objects import is_array, open_object
from .planes import Rows, hold, is_row, open_row, read
from .values import as_integer, is_bool

Cell: TypeAlias = tuple[int, int]

SIDES = "top", "bottom", "left", "right"


def open_doors(value: Any, name: str) -> Any:
    """A side's name, a cell, a list of cells, or a NumPy array with two columns."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return value
    if isinstance(value, str):
        if value not in SIDES:
            raise ValueError(
                f"{name} is {quote(value)}; a side must be one of {', '.join(SIDES)}"
            )
        return SIDES[SIDES.index(value)]
    data = open_object(value, name).data
    if is_array(data) and data.ndim == 2:
        if data.shape[1] != 2 or number_code(data) == "?":
            raise _no_cell_error(name, f"has shape {data.shape}")
        if is_numpy(data) and data.dtype.kind in "iu" and len(data):
            return data
    items = _items(data, name)
    if not items:
        raise ValueError(f"{name} is empty; it must have at least one cell")
    if not is_row(items[0]) and not isinstance(items[0], str) and not isinstance(data, Set):
        return open_cell(items, name)
    return [open_cell(item, f"{name}[{at}]") for at, item in enumerate(items)]


def _items(data: Any, name: str) -> Sequence[Any]:
    if hasattr(data, "compute") and is_array(data):
        data = open_object(data.compute(), name).data
    if is_array(data) and data.ndim == 2:
        return [read(data, i, 0, 2) for i in range(len(data))]
    if is_array(data) and data.ndim == 1:
        return values_of(data)
    if isinstance(data, list | tuple | range):
        return data
    if is_array(data) or isinstance(data, Mapping | type) or not hasattr(data, "__iter__"):
        raise _no_cell_error(name, f"is {quote(data)}")
    return hold([], iter(data))


def open_cell(value: Any, name: str) -> Cell:
    """One `(row, column)`."""
    pair = value
    if type(value) is not tuple and type(value) is not list:
        is_pair = is_row(value) and len(open_row(value).data) == 2
        pair = read(Rows([value], 2), 0, 0, 2) if is_pair else ()
    if len(pair) == 2 and type(pair[0]) is type(pair[1]) is int:
        return pair[0], pair[1]
    if len(pair) != 2 or any(map(is_bool, pair)):
        raise _no_cell_error(name, f"is {quote(value)}")
    return as_integer(pair[0], f"{name}[0]"), as_integer(pair[1], f"{name}[1]")


def _no_cell_error(name: str, what: str) -> TypeError:
    return TypeError(
        f"{name} {what}; a cell must be (row, column), "
        "and numpy.argwhere(mask) gives those of a mask"
    )


def check_inside(doors: Any, name: str, shape: tuple[int, ...], grid_name: str) -> None:
    height, width = shape
    if type(doors) is tuple:
        doors = [doors]
    elif isinstance(doors, str):
        return
    elif is_numpy(doors):
        rows, columns = doors.T
        extremes = rows.min(), rows.max(), columns.min(), columns.max()
        top, bottom, left, right = map(int, extremes)
        if -height <= top <= bottom < height and -width <= left <= right < width:
            return
        doors = map(tuple, doors.tolist())
    for cell in doors:
        if not (-height <= cell[0] < height and -width <= cell[1] < width):
            raise ValueError(
                f"{name} has {quote(cell)}, which is outside {grid_name}, of shape {shape}"
            )


class Doors:
    """Entrances or exits, looked up by row, with no list made of a whole side."""

    rows: Collection[int]  # Those that have any.

    def __init__(self, doors: Any, height: int, width: int) -> None:
        self._by_row: dict[int, list[int]] = {}
        if isinstance(doors, str):
            rows, columns = range(height), range(width)
            self.rows = rows = {"top": rows[:1], "bottom": rows[-1:]}.get(doors, rows)
            self._side = {"left": columns[:1], "right": columns[-1:]}.get(doors, columns)
            self._in_order: Sequence[int] = rows
            return
        cells = doors if type(doors) is list else doors.tolist()
        for i, j in sorted({(i % height, j % width) for i, j in cells}):
            self._by_row.setdefault(i, []).append(j)
        self.rows, self._in_order = self._by_row, list(self._by_row)

    def in_row(self, i: int, start: int, stop: int) -> Sequence[int]:
        """The columns from `start` to `stop` at which one of `rows` has a door."""
        columns = self._by_row.get(i) or self._side
        return columns[bisect_left(columns, start) : bisect_left(columns, stop)]

    def between(self, first: Cell, last: Cell) -> list[Cell]:
        """The doors in the rectangle with these corners."""
        rows = self._in_order
        rows = rows[bisect_left(rows, first[0]) : bisect_left(rows, last[0] + 1)]
        return [(i, j) for i in rows for j in self.in_row(i, first[1], last[1] + 1)]
