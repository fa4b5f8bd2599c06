"""Entrances and exits: as they are given, and as they lie on a grid."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from importlib import import_module
from typing import TypeAlias

from .buffers import NumPyArray, is_numpy, number_code, values_of
from .chunks import is_dask
from .errors import quote
from .grids import array_plane
from .objects import is_array, open_object
from .rows import Rows, hold, is_row, open_row
from .values import BYTES, as_integer, is_bool

Cell: TypeAlias = tuple[int, int]
# The name of a side, some cells, or an array with two columns.
Doors: TypeAlias = "str | list[Cell] | NumPyArray"

_OPPOSITE = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
SIDES = tuple(_OPPOSITE)


def open_doors(value: object, name: str) -> Doors:
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return [value]
    if isinstance(value, BYTES):
        raise _no_cell_error(name, f"is {quote(value)}")
    if isinstance(value, str):
        if value not in SIDES:
            raise ValueError(
                f"{name} is {quote(value)}; a side must be one of {', '.join(SIDES)}"
            )
        return SIDES[SIDES.index(value)]
    items: Sequence[object] = value if isinstance(value, tuple) else ()
    if items and all(hasattr(each, "__array__") and is_row(each) for each in items):
        raise TypeError(
            f"{name} is a tuple of arrays, which may be the rows and columns of "
            "numpy.where, or cells; pass numpy.argwhere(mask), or a list of (row, column)"
        )
    held = open_object(value, name)
    data = held.data
    if is_array(data) and data.ndim == 2:
        if data.shape[1] != 2 or number_code(data) == "?":
            raise _no_cell_error(name, f"has shape {data.shape}")
        if is_numpy(data) and data.dtype.kind in "iu" and len(data):
            return data
    if is_dask(data):
        data = open_object(held.data.compute(), name).data
    items = _items(data, name)
    if not items:
        raise ValueError(f"{name} is empty; it must have at least one cell")
    if not is_row(items[0]) and not isinstance(items[0], str) and not isinstance(data, Set):
        return [open_cell(items, name)]
    return [open_cell(item, f"{name}[{at}]") for at, item in enumerate(items)]


def without_repeats(doors: Doors) -> Doors:
    """For a batch, so that no grid takes time for more doors than it has cells."""
    if isinstance(doors, str):
        return doors
    if isinstance(doors, list):
        return list(dict.fromkeys(doors))
    _, firsts = import_module("numpy").unique(doors, return_index=True, axis=0)
    return doors[sorted(firsts)]  # In their order, since an error names the first bad one.


def _items(data: object, name: str) -> Sequence[object]:
    if is_array(data) and data.ndim == 2:
        pairs = array_plane(data)
        return [pairs.read(i, 0, 2) for i in range(len(data))]
    if is_array(data) and data.ndim == 1:
        return values_of(data)
    if isinstance(data, list | tuple | range):
        return data
    if is_array(data) or isinstance(data, Mapping | type) or not isinstance(data, Iterable):
        raise _no_cell_error(name, f"is {quote(data)}")
    return hold(iter(data))


def open_cell(value: object, name: str) -> Cell:
    """One `(row, column)`."""
    pair: Sequence[object] = ()
    if type(value) is tuple or type(value) is list:
        pair = value
    elif not isinstance(value, BYTES) and is_row(value) and len(open_row(value).data) == 2:
        pair = Rows([value], 2).read(0, 0, 2)
    if len(pair) == 2 and type(pair[0]) is int and type(pair[1]) is int:
        return pair[0], pair[1]
    if isinstance(value, str) and value in SIDES:
        raise TypeError(f"{name} is {quote(value)}; it must be (row, column), not a side")
    if len(pair) != 2 or any(map(is_bool, pair)):
        raise _no_cell_error(name, f"is {quote(value)}")
    return as_integer(pair[0], f"{name}[0]"), as_integer(pair[1], f"{name}[1]")


def _no_cell_error(name: str, what: str) -> TypeError:
    return TypeError(
        f"{name} {what}; a cell must be (row, column), "
        "and numpy.argwhere(mask) gives those of a mask"
    )


def check_inside(doors: Doors, name: str, shape: tuple[int, ...], grid_name: str) -> None:
    height, width = shape
    if isinstance(doors, str):
        return
    if not isinstance(doors, list):
        rows, columns = doors.T
        extremes = rows.min(), rows.max(), columns.min(), columns.max()
        top, bottom, left, right = map(int, extremes)
        if -height <= top <= bottom < height and -width <= left <= right < width:
            return
        doors = list(map(tuple, doors.tolist()))
    for cell in doors:
        if not (-height <= cell[0] < height and -width <= cell[1] < width):
            raise ValueError(
                f"{name} has {quote(cell)}, which is outside {grid_name}, of shape {shape}"
            )


class DoorIndex:
    """Entrances or exits, looked up by row, with no list made of a whole side."""

    rows: Collection[int]  # Those that have any.

    def __init__(self, doors: Doors, height: int, width: int, turns: bool = False) -> None:
        self._by_row: dict[int, list[int]] = {}
        if isinstance(doors, str):
            side = _OPPOSITE[doors] if turns else doors
            rows, columns = range(height), range(width)
            self.rows = rows = {"top": rows[:1], "bottom": rows[-1:]}.get(side, rows)
            self._side = {"left": columns[:1], "right": columns[-1:]}.get(side, columns)
            self._in_order: Sequence[int] = rows
            return
        cells = doors if isinstance(doors, list) else doors.tolist()
        if turns:
            cells = [(-1 - i, -1 - j) for i, j in cells]
        for i, j in sorted({(i % height, j % width) for i, j in cells}):
            self._by_row.setdefault(i, []).append(j)
        self.rows = self._by_row
        self._in_order = list(self._by_row)

    def in_row(self, i: int, span: range) -> Sequence[int]:
        """The columns within `span` at which row `i` has a door."""
        if i not in self.rows:
            return ()
        columns = self._by_row.get(i) or self._side
        return columns[bisect_left(columns, span.start) : bisect_left(columns, span.stop)]

    def within(self, rows: range, span: range) -> list[Cell]:
        """The doors of a rectangle in row-major order, counted from its first cell."""
        mine = self._in_order
        mine = mine[bisect_left(mine, rows.start) : bisect_left(mine, rows.stop)]
        return [
            (i - rows.start, j - span.start) for i in mine for j in self.in_row(i, span)
        ]
