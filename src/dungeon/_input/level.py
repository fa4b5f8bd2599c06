"""A level is what a call was given, once opened. A part is what a sweep is given."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, TypeGuard

from .doors import Cell, DoorIndex, Doors
from .errors import Unreadable
from .moves import STEPS, moves_shape
from .options import LIMITS, NO_START, Options
from .planes import Plane, Turned
from .values import as_cell, as_number, as_wall


class _Rectangle:
    """Reads parts of rows as exact integers, in whole units, or raises `Unreadable`."""

    planes: dict[str, Plane]  # "cells", and any of "walls", "right" and "down".
    height: int
    width: int
    scale: int  # How many units make 1, or 0 with no decimals.

    def walls_in(self, i: int, start: int, stop: int) -> Sequence[int]:
        values = self.planes["walls"].read(i, start, stop)
        if _are(values, bool, int) and set(values) <= {0, 1}:
            return values
        return list(map(as_wall, values))

    def cells_in(self, i: int, start: int, stop: int) -> Sequence[int | None]:
        """The cells, with None for a wall."""
        values, scale = self.planes["cells"].read(i, start, stop), self.scale
        if "walls" not in self.planes and not scale and _are(values, int):
            return values
        walls = self.walls_in(i, start, stop) if "walls" in self.planes else repeat(0)
        return [
            None if is_wall else as_cell(value, scale)
            for value, is_wall in zip(values, walls, strict=False)
        ]

    def gains_in(self, move: str, i: int, start: int, stop: int) -> list[int]:
        """What "right" or "down" adds from each cell; 0 where there is no such move."""
        values = self.move_values(move, i, start, stop)
        if not self.scale and _are(values, int):
            return values
        return [self.gain(move, i, j, value) for j, value in enumerate(values, start)]

    def move_values(self, move: str, i: int, start: int, stop: int) -> list[object]:
        height, width = self.moves_shape(move) if move in self.planes else (0, 0)
        end = min(stop, width)
        if i >= height or start >= end:
            return [0] * (stop - start)
        plane = self.planes[move]
        row = i if plane.shape[0] > 1 else 0
        if plane.shape[1] == 1:
            return plane.read(row, 0, 1) * (end - start) + [0] * (stop - end)
        return plane.read(row, start, end) + [0] * (stop - end)

    def moves_shape(self, move: str) -> tuple[int, ...]:
        return moves_shape(move, (self.height, self.width))

    def gain(self, move: str, i: int, j: int, value: object) -> int:
        try:
            return as_cell(value, self.scale)
        except Unreadable:
            down, on = STEPS[move]
            if self._may_be_wall(i, j) or self._may_be_wall(i + down, j + on):
                return 0  # A move that leaves a wall or enters one is ignored.
            raise

    def _may_be_wall(self, i: int, j: int) -> bool:
        """A bad value counts as a wall, since it is reported at its own cell."""
        if "walls" not in self.planes or i >= self.height or j >= self.width:
            return False
        try:
            return bool(self.walls_in(i, j, j + 1)[0])
        except Unreadable:
            return True

    def plain_planes(self) -> dict[str, object]:
        return {name: plane.as_argument() for name, plane in self.planes.items()}


def _are(values: list[object], *types: type[int]) -> TypeGuard[list[int]]:
    return set(map(type, values)).issubset(types)


class Part(_Rectangle):
    """A rectangle to be swept from its last cell to its first.

    Its needs are counted so that leaving by an exit needs 0. One below `low` is raised to
    it, and one above `high` is no route. A piece of a larger grid has the moves that
    `lead_out` of its last column or row too.
    """

    def __init__(
        self,
        planes: dict[str, Plane],
        entrances: DoorIndex,
        exits: DoorIndex,
        low: int | None,
        high: int | None,
        scale: int,
        lead_out: tuple[str, ...] = (),
    ) -> None:
        self.planes, self.entrances, self.exits = planes, entrances, exits
        self.height, self.width = planes["cells"].shape
        self.low, self.high, self.scale, self.lead_out = low, high, scale, lead_out

    def moves_shape(self, move: str) -> tuple[int, ...]:
        shape = self.height, self.width
        return shape if move in self.lead_out else moves_shape(move, shape)

    def row(self, i: int, span: range) -> tuple[Sequence[int | None], list[int], list[int]]:
        """Some cells, and the gains of the moves right and down, or [] if all are 0."""
        place = i, span.start, span.stop
        right = self.gains_in("right", *place) if "right" in self.planes else []
        down = self.gains_in("down", *place) if "down" in self.planes else []
        return self.cells_in(*place), right, down


class Level(_Rectangle):
    """All that one call is asked about one grid."""

    floor: int
    cap: int | None
    start: int | None
    finish: int
    threads: int
    decimals: object
    entrances: Doors
    exits: Doors
    is_chunked: bool  # Whether any plane came as a Dask array.
    as_array: bool  # Whether a table of it is an array.

    def as_part(self) -> Part:
        """The sweep that answers the call.

        Without a start, needs are counted from the finish. With one, the grid is turned, so
        that the sweep begins at the entrances. A need is then how much of the start has
        been lost: the cap is the least that can be, and losing too much is no route.
        """
        floor, cap, start, finish = self.floor, self.cap, self.start, self.finish
        shape, turns = (self.height, self.width), start is not None
        entrances = DoorIndex(self.entrances, *shape, turns)
        exits = DoorIndex(self.exits, *shape, turns)
        if start is None:
            if cap is not None and cap < finish:
                exits = DoorIndex([], *shape)
            high = None if cap is None else cap - finish
            return Part(self.planes, entrances, exits, floor - finish, high, self.scale)
        if start < floor:
            entrances = DoorIndex([], *shape)
        planes: dict[str, Plane] = {key: Turned(each) for key, each in self.planes.items()}
        low = None if cap is None else start - cap
        return Part(planes, exits, entrances, low, start - floor, self.scale)

    def place(self, i: int, j: int) -> Cell:
        """Where a cell of that part lies in the grid, and the other way round."""
        return (i, j) if self.start is None else (self.height - 1 - i, self.width - 1 - j)

    def health_of(self, needs: list[int | None]) -> list[int | None]:
        """The health that each need of that part stands for; None if it is too little."""
        start, finish = self.start, self.finish
        if start is None:
            return [None if need is None else finish + need for need in needs]
        most = start - finish
        return [None if need is None or need > most else start - need for need in needs]

    def as_arguments(self) -> tuple[object, ...]:
        """The grid and the `Options` of the same call, in forms that the core takes."""
        given: dict[str, Any] = vars(self) | self.plain_planes()
        for name in LIMITS if self.scale else ():
            given[name] = given[name] and as_number(given[name], self.scale)
        given["start"] = NO_START if self.start is None else given["start"]
        return given["cells"], *Options.among(given)
