"""The planes of a grid, opened, and read as exact integers."""

from __future__ import annotations

from typing import Any

from .doors import Cell, Doors
from .errors import Unreadable
from .moves import STEPS, moves_shape
from .planes import read
from .values import as_cell, as_wall


class Planes:
    """Cells, walls and moves. Each method reads part of a row, or raises `Unreadable`."""

    __slots__ = (
        *("cells", "walls", "right", "down"),
        *("entrances", "exits", "height", "width"),
    )

    cells: Any
    walls: Any
    right: Any
    down: Any
    entrances: Any
    exits: Any
    height: int
    width: int

    def walls_in(self, i: int, start: int, stop: int) -> list[bool]:
        if self.walls is None:
            return [False] * (stop - start)
        values = read(self.walls, i, start, stop)
        if set(map(type, values)) <= {bool, int} and set(values) <= {0, 1}:
            return values
        return list(map(as_wall, values))

    def cells_in(self, i: int, start: int, stop: int) -> list[Any]:
        """The cells, with None for a wall."""
        values = read(self.cells, i, start, stop)
        if self.walls is None:
            return values if _are_integers(values) else list(map(as_cell, values))
        return [
            None if is_wall else value if type(value) is int else as_cell(value)
            for value, is_wall in zip(values, self.walls_in(i, start, stop), strict=True)
        ]

    def gains_in(self, move: str, i: int, start: int, stop: int) -> list[int]:
        """What "right" or "down" adds from each cell; 0 where there is no such move."""
        height, width = self.moves_shape(move)
        first, last = max(start, 0), min(stop, width)
        if not 0 <= i < height or first >= last:
            return [0] * (stop - start)
        gains = self.move_values(move, i, first, last)
        if not _are_integers(gains):
            pairs = zip(gains, self.ignored_moves(move, i, first, last), strict=True)
            gains = [0 if is_ignored else as_cell(gain) for gain, is_ignored in pairs]
        return [0] * (first - start) + gains + [0] * (stop - last)

    def moves_shape(self, move: str) -> tuple[int, ...]:
        return moves_shape(move, (self.height, self.width))

    def move_values(self, move: str, i: int, start: int, stop: int) -> list[Any]:
        plane = getattr(self, move)
        if type(plane) is int:
            return [plane] * (stop - start)
        height, width = plane.shape
        if width == 1:
            return read(plane, i if height > 1 else 0, 0, 1) * (stop - start)
        return read(plane, i if height > 1 else 0, start, stop)

    def ignored_moves(self, move: str, i: int, start: int, stop: int) -> list[bool]:
        """Which moves leave or enter a wall."""
        rows, columns = STEPS[move]
        here = self.walls_in(i, start, stop)
        there = self._perhaps_walls(i + rows, start + columns, stop + columns)
        return [left or entered for left, entered in zip(here, there, strict=True)]

    def _perhaps_walls(self, i: int, start: int, stop: int) -> list[bool]:
        """`walls_in`, but a bad value counts as a wall: it is reported at its own cell."""
        if i >= self.height or start >= self.width:
            return [False] * (stop - start)
        try:
            inside = min(stop, self.width)
            return self.walls_in(i, start, inside) + [False] * (stop - inside)
        except Unreadable:
            if stop - start == 1:
                return [True]
        return [self._perhaps_walls(i, j, j + 1)[0] for j in range(start, stop)]


def _are_integers(values: list[Any]) -> bool:
    return set(map(type, values)) == {int}


class Level(Planes):
    """All that one call is asked about one grid. `index` is its place in a batch.

    For messages, `names` has what each plane is called, and `flat` the moves that were
    given with one axis.
    """

    __slots__ = ("cap", "flat", "floor", "index", "names", "start", "threads")

    floor: int
    cap: int | None
    threads: int
    start: int | None
    index: int | None
    names: dict[str, str]
    flat: list[str]

    def as_needs(self) -> tuple[int | None, int | None, Doors, Doors]:
        """What a sweep is asked: `low`, `high`, entrances and exits, as in `Part`.

        With a start, the sweep runs from the level's entrances to its exits, and a "need"
        is how much of the start has been lost.
        """
        floor, cap, start = self.floor, self.cap, self.start
        shape = self.height, self.width
        entrances, exits = Doors(self.entrances, *shape), Doors(self.exits, *shape)
        if start is None:
            return 0, None if cap is None else cap - floor, entrances, exits
        if start < floor:
            entrances = Doors([], *shape)
        return None if cap is None else start - cap, start - floor, exits, entrances

    def health_of(self, needs: list[int | None]) -> list[int | None]:
        """The health that each need of that sweep stands for."""
        floor, start = self.floor, self.start
        if start is None:
            return [None if need is None else floor + need for need in needs]
        return [None if need is None else start - need for need in needs]

    def name_of(self, plane: str, i: int, j: int | None = None) -> str:
        """What a message calls a row or a value, by the plane's own indices."""
        height, width = getattr(self, plane).shape
        row = "" if plane in self.flat else f"[{i if height > 1 else 0}]"
        column = "" if j is None else f"[{j if width > 1 else 0}]"
        return f"{self.names[plane]}{row}{column}"


class Part(Planes):
    """A piece of a larger grid, which moves may leave. Its planes do not broadcast.

    Needs are relative to the goal, so that an exit needs 0. One below `low` is raised to
    it, and one above `high` is no route.
    """

    __slots__ = ("high", "low")

    def __init__(
        self,
        planes: Planes,
        entrances: list[Cell],
        exits: list[Cell],
        low: int | None,
        high: int | None,
    ) -> None:
        self.cells, self.walls = planes.cells, planes.walls
        self.right, self.down = planes.right, planes.down
        self.height, self.width = planes.height, planes.width
        self.entrances, self.exits, self.low, self.high = entrances, exits, low, high

    def as_needs(self) -> tuple[int | None, int | None, Doors, Doors]:
        shape = self.height, self.width
        return self.low, self.high, Doors(self.entrances, *shape), Doors(self.exits, *shape)

    def moves_shape(self, move: str) -> tuple[int, ...]:
        plane = getattr(self, move)
        return (self.height, self.width) if type(plane) is int else plane.shape
