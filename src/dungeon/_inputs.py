"""Open what the caller passed as a grid and its walls, and say what is wrong with it."""

from __future__ import annotations

from collections.abc import Mapping, Set

from . import _backend
from ._arrays import as_array, is_covered, is_masked, is_numpy, number_view
from ._errors import GridError, Unreadable, quote
from ._sources import Buffer, Rows, Source, open_row
from ._tile import Tile, closed_border
from ._values import as_cell, as_wall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_SCAN_WIDTH = 4096


def iterate(value: Any, name: str, expected: str) -> Iterator[Any]:
    """An iterator over `value`, if it is an ordered collection of any kind."""
    if not isinstance(value, str | Mapping | Set | memoryview):
        try:
            items: Iterator[Any] = iter(value)
        except TypeError:
            pass
        else:
            return items
    raise TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2:
        raise GridError(f"{name} has shape {shape}; a grid must be 2-D")
    if 0 in shape:
        raise GridError(f"{name} is empty; a grid needs at least one row and one column")


def check_same_shape(walls: tuple[int, ...], grid: tuple[int, ...], name: str) -> None:
    if walls != grid:
        raise GridError(f"{name} has shape {walls}; it must match the grid's {grid}")


def open_source(value: Any, name: str) -> Source:
    """Find how to read `value`: by the buffer protocol, `__array__`, or iteration."""
    if isinstance(value, Buffer):
        check_shape((value.height, value.width), name)
        return value
    if type(value) is not list and type(value) is not tuple:
        array = None if isinstance(value, str) else as_array(value)
        if array is not None and (array.ndim or is_numpy(value)):
            view = number_view(array)
            if view is not None or (is_numpy(array) and array.ndim != 1):
                check_shape(array.shape, name)
                return Rows(array, array.shape[1]) if view is None else Buffer(array, view)
            value = array if is_numpy(array) else value
        value = list(iterate(value, name, "a 2-D array or an iterable of rows"))
    width = len(_open_named_row(value[0], f"{name}[0]")) if value else 0
    check_shape((len(value), width), name)
    return Rows(value, width)


def _open_named_row(row: Any, name: str) -> Any:
    try:
        return open_row(row)
    except Unreadable as problem:
        raise GridError(f"{name} is {quote(row)}; {problem}") from None


def row_fault(source: Source | None, name: str, row: int) -> str | None:
    """What is wrong with the shape of a row, if anything."""
    if not isinstance(source, Rows):
        return None
    try:
        length = len(_open_named_row(source.rows[row], f"{name}[{row}]"))
    except GridError as error:
        return str(error)
    except IndexError:
        return None
    if length == source.width:
        return None
    return f"{name}[{row}] has length {length}; every row must have length {source.width}"


class Level:
    """A grid and its walls. As a context, it turns `Unreadable` into `GridError`.

    `index` is the grid's place in a batch, and `origin` that of a chunk in its grid.
    """

    __slots__ = ("cells", "grid_name", "origin", "walls", "walls_name")

    def __init__(
        self,
        grid: object,
        walls: object,
        index: int | None = None,
        origin: tuple[int, int] = (0, 0),
    ) -> None:
        self.grid_name, self.walls_name = names(index)
        self.origin = origin
        self.cells = open_source(grid, self.grid_name)
        self.walls = None if walls is None else open_source(walls, self.walls_name)
        if self.walls is not None:
            shape = (self.walls.height, self.walls.width)
            check_same_shape(shape, (self.cells.height, self.cells.width), self.walls_name)

    def __enter__(self) -> Level:
        if self._is_masked(slice(0, None)):
            raise self._error()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, Unreadable):
            raise self._error() from None

    def _is_masked(self, rows: slice) -> bool:
        # A buffer shows the values under a mask, so no sweep would notice it.
        walls = self.walls
        return _hides_cells(walls, None, rows) or _hides_cells(self.cells, walls, rows)

    def _suspect_rows(self, top: int, bottom: int) -> Iterator[int]:
        """The rows that the core cannot vouch for, in order."""
        if _backend.core is None or bottom - top == 1:
            yield from range(top, bottom)
            return
        tile = Tile(self.cells, self.walls, 0, None).part(top, bottom, 0, self.cells.width)
        borders = closed_border(tile.width), closed_border(tile.height)
        if self._is_masked(slice(top, bottom)) or not _backend.core.sweep(
            tile, *borders, None
        ):
            yield from self._suspect_rows(top, (top + bottom) // 2)
            yield from self._suspect_rows((top + bottom) // 2, bottom)

    def _error(self) -> GridError:
        fault = self.first_fault()
        return GridError(fault[2]) if fault else changed_error(self.grid_name)

    def first_fault(self) -> tuple[int, int, str] | None:
        """The row, column and description of the first bad place, by a rescan."""
        for row in self._suspect_rows(0, self.cells.height):
            misshapen = row_fault(self.cells, self.grid_name, row)
            misshapen = misshapen or row_fault(self.walls, self.walls_name, row)
            if misshapen:
                return self.origin[0] + row, self.origin[1], misshapen
            for start in range(0, self.cells.width, _SCAN_WIDTH):
                try:
                    fault = self._cell_fault(row, start)
                except Unreadable:
                    return None
                if fault:
                    return fault
        return None

    def _cell_fault(self, row: int, start: int) -> tuple[int, int, str] | None:
        stop = min(start + _SCAN_WIDTH, self.cells.width)
        cells = self.cells.read(row, start, stop)
        if self.walls is None and _are_plainly_whole(cells):
            return None
        walls = self.walls.read(row, start, stop) if self.walls else [False] * len(cells)
        for column, (cell, wall) in enumerate(zip(cells, walls, strict=True), start):
            name, value = self.walls_name, wall
            try:
                if not as_wall(wall):
                    name, value = self.grid_name, cell
                    as_cell(cell)
            except Unreadable as problem:
                i, j = self.origin[0] + row, self.origin[1] + column
                return i, j, f"{name}[{i}][{j}] is {quote(value)}; {problem}"
        return None


def changed_error(name: str) -> GridError:
    return GridError(f"{name} changed during the call")


def names(index: int | None) -> tuple[str, str]:
    """What messages call a grid and its walls."""
    return ("grid", "walls") if index is None else (f"grids[{index}]", f"walls[{index}]")


def _are_plainly_whole(cells: list[Any]) -> bool:
    types = set(map(type, cells))
    return types == {int} or (types == {float} and all(map(float.is_integer, cells)))


def _hides_cells(source: Source | None, walls: Source | None, rows: slice) -> bool:
    """Whether these rows of a buffer have a masked cell that no wall covers."""
    if not isinstance(source, Buffer) or not is_numpy(source.array):
        return False
    if not is_masked(source.array[rows]):
        return False
    if walls is None:
        return True
    mask = source.array.mask[rows]
    if isinstance(walls, Buffer) and is_numpy(walls.array):
        return not is_covered(mask, walls.array[rows])
    for row in mask.any(axis=1).nonzero()[0].tolist():
        try:
            values = walls.read(rows.start + row, 0, walls.width)
            if not all(as_wall(values[j]) for j in mask[row].nonzero()[0]):
                return True
        except Unreadable:
            return True
    return False
