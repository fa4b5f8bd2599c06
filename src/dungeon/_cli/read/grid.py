"""A grid as the readers return it, and the cells from which they make one."""

import sys
from array import array
from typing import Any, NamedTuple

import dungeon

from ..errors import counted
from .numbers import Number

try:
    from . import scan  # type: ignore[attr-defined]
except ImportError:  # Each extension is optional by itself.
    scan = None

# A wall is packed as the least int64. No cell is packed with the same highest byte.
WALL = -(2**63)
_PACKED = range(-(2**62), 2**63)
_ELSEWHERE = _PACKED.start - 1  # It holds the place of a cell that cannot be packed.
_HIGHEST_BYTE = 7 if sys.byteorder == "little" else 0
_IS_WALL = bytes(byte == 0x80 for byte in range(256))

Table = list[list[Number | None]]  # None is a wall.


class Grid(NamedTuple):
    """`cells` and `walls` are in forms that the library reads in place."""

    cells: Any
    walls: Any
    height: int
    width: int

    def cell(self, row: int, column: int) -> Number | None:
        """The value of a cell, or None for a wall."""
        if self.walls is not None and self.walls[row, column]:
            return None
        if isinstance(self.cells, list):
            return self.cells[row][column]
        value = self.cells[row, column]
        return float(value) if value % 1 else int(value)

    def rows(self, most: int | None = None) -> Table:
        """The cells, or those within `most` rows and columns of the first."""
        columns = range(self.width)[:most]
        return [[self.cell(i, j) for j in columns] for i in range(self.height)[:most]]


def grid_of(rows: Table) -> Grid:
    cells = Cells()
    cells.extend([cell for row in rows for cell in row])
    return cells.grid(len(rows), len(rows[0]))


def ragged(length: int, width: int, model: str) -> str:
    return f"this row has {counted(length, 'cell')}, but {model} has {width}"


class Cells:
    """Cells in reading order, in eight bytes each. The native scan appends to them too."""

    def __init__(self) -> None:
        self.packed = bytearray()
        self.scan = None if dungeon.backend() == "python" else scan
        self._wide: dict[int, Number] = {}  # By index, fractions and what does not fit.

    def __len__(self) -> int:
        return len(self.packed) // 8

    def extend(self, row: list[Number | None]) -> None:
        values = [WALL if cell is None else cell for cell in row]
        for j, cell in enumerate(row):
            if cell and (type(cell) is not int or cell not in _PACKED):
                self._wide[len(self) + j] = cell
                values[j] = _ELSEWHERE
        self.packed += array("q", values)

    def grid(self, height: int, width: int, start: int = 0) -> Grid:
        """A view of the cells from `start` on. No more can be added after this."""
        stop = start + height * width
        shape = (height, width)
        marks = self.packed[8 * start + _HIGHEST_BYTE : 8 * stop : 8].translate(_IS_WALL)
        walls = memoryview(marks).cast("?", shape) if 1 in marks else None
        packed = memoryview(self.packed)[8 * start : 8 * stop]
        if not self._wide:
            return Grid(packed.cast("q", shape), walls, *shape)
        flat = list(map(self._wide.get, range(start, stop), packed.cast("q")))
        rows = [flat[left : left + width] for left in range(0, len(flat), width)]
        return Grid(rows, walls, *shape)
