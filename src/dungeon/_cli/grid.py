"""A grid as the readers return it, and how they build one row by row."""

from array import array
from typing import Any, NamedTuple

from .errors import counted
from .numbers import Row


class Grid(NamedTuple):
    """`cells` and `walls` are in forms that the library reads in place."""

    cells: Any
    walls: Any
    height: int
    width: int

    def cell(self, row: int, column: int) -> int | None:
        """The value of a cell, or None for a wall."""
        if self.walls is not None and self.walls[row, column]:
            return None
        if isinstance(self.cells, list):
            return int(self.cells[row][column])
        return int(self.cells[row, column])


def ragged(length: int, width: int, model: str) -> str:
    return f"this row has {counted(length, 'cell')}, but {model} has {width}"


class GridBuilder:
    """Packs rows into eight bytes a cell, for as long as their values fit."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._cells: array[int] | list[int] = array("q")
        self._walls = bytearray()

    def add(self, row: Row) -> None:
        if isinstance(row, array):
            self._cells.extend(row)
            return
        if None in row:
            self._pad_walls()
            self._walls += bytes([cell is None for cell in row])
        values = [cell or 0 for cell in row]
        try:
            self._cells.extend(array("q", values))
        except OverflowError:
            if isinstance(self._cells, array):
                self._cells = self._cells.tolist()
            self._cells.extend(values)

    def _pad_walls(self) -> None:
        self._walls += bytes(len(self._cells) - len(self._walls))

    def finish(self) -> Grid:
        flat, width = self._cells, self.width
        shape = (len(flat) // width, width)
        walls = None
        if self._walls:
            self._pad_walls()
            walls = memoryview(self._walls).cast("?", shape)
        if isinstance(flat, array):
            return Grid(memoryview(flat).cast("B").cast("q", shape), walls, *shape)
        rows = [flat[start : start + width] for start in range(0, len(flat), width)]
        return Grid(rows, walls, *shape)
