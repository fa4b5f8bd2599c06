"""A grid as the readers return it, and the cells from which they make one."""

from array import array
from types import ModuleType
from typing import Any, NamedTuple

import dungeon

from ..errors import counted

_INT64 = range(-(2**63), 2**63)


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


def native_scan() -> ModuleType | None:
    """The fallback runs no compiled code, and reads everything in Python."""
    if dungeon.backend() == "python":
        return None
    try:
        from . import scan
    except ImportError:  # Each extension is optional by itself.
        return None
    return scan


class Cells:
    """Cells in reading order, in eight bytes each. The native scan appends to them too."""

    def __init__(self) -> None:
        self.packed = bytearray()
        self.walls = bytearray()  # It may end at the last wall.
        self._wide: dict[int, int] = {}  # By index, those that do not fit.
        self.scan = native_scan()

    def __len__(self) -> int:
        return len(self.packed) // 8

    def extend(self, row: list[int | None]) -> None:
        if None in row:
            self._pad_walls()
            self.walls += bytes([cell is None for cell in row])
        values = [cell or 0 for cell in row]
        try:
            self.packed += array("q", values)
        except OverflowError:
            self._wide.update(
                (index, value)
                for index, value in enumerate(values, len(self))
                if value not in _INT64
            )
            self.packed += array("q", [value if value in _INT64 else 0 for value in values])

    def extend_if_plain(self, text: str, separator: str) -> bool:
        """Add the fields of `text` natively, if all are plain integers or walls."""
        return bool(
            self.scan and self.scan.fields(text, separator, self.packed, self.walls)
        )

    def mask(self, value: int) -> bytes:
        """A 1 for each cell that equals `value`, which must fit in int64."""
        return bytes(map(value.__eq__, memoryview(self.packed).cast("q")))

    def grid(self, height: int, width: int, start: int = 0) -> Grid:
        """A view of the cells from `start` on. No more can be added after this."""
        stop = start + height * width
        walls = None
        if self.walls.find(1, start, stop) >= 0:
            self._pad_walls()
            walls = memoryview(self.walls)[start:stop].cast("?", (height, width))
        packed = memoryview(self.packed)[8 * start : 8 * stop]
        if not self._wide:
            return Grid(packed.cast("q", (height, width)), walls, height, width)
        flat = list(map(self._wide.get, range(start, stop), packed.cast("q")))
        rows = [flat[left : left + width] for left in range(0, len(flat), width)]
        return Grid(rows, walls, height, width)

    def _pad_walls(self) -> None:
        self.walls += bytes(len(self) - len(self.walls))
