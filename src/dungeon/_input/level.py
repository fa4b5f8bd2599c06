"""A level is what a call was given, once opened. A part is what a sweep is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import TypeGuard

from .doors import Cell, DoorIndex, Doors
from .errors import Unreadable
from .limits import Bounds, Limits
from .moves import STEPS, moves_shape
from .planes import Constant, Plane
from .values import as_cell, as_wall


@dataclass(eq=False)
class _Rectangle:
    """Reads parts of rows as exact integers, in whole units, or raises `Unreadable`."""

    planes: dict[str, Plane]  # "cells", and any of "walls", "right" and "down".
    scale: int  # What the planes' values are multiplied by; 0 without `decimals`.

    def __post_init__(self) -> None:
        self.height, self.width = self.planes["cells"].shape

    def walls_in(self, i: int, start: int, stop: int) -> Sequence[int]:
        values = self.planes["walls"].read(i, start, stop)
        if _are(values, bool, int) and set(values) <= {0, 1}:
            return values
        return list(map(as_wall, values))

    def cells_in(self, i: int, start: int, stop: int) -> Sequence[int | None]:
        """The cells, with None for a wall."""
        values = self.planes["cells"].read(i, start, stop)
        scale = self.scale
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
        are_in_units = not self.scale or type(self.planes.get(move)) is Constant
        if are_in_units and _are(values, int):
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


def _are(values: list[object], *types: type[int]) -> TypeGuard[list[int]]:
    return set(map(type, values)).issubset(types)


@dataclass(eq=False)
class Part(_Rectangle):
    """A rectangle to be swept from its last cell to its first."""

    entrances: DoorIndex
    exits: DoorIndex
    bounds: Bounds
    # A piece of a larger grid also has the moves that leave its last column or row.
    lead_out: tuple[str, ...] = ()

    def moves_shape(self, move: str) -> tuple[int, ...]:
        shape = self.height, self.width
        return shape if move in self.lead_out else moves_shape(move, shape)

    def row(self, i: int, span: range) -> tuple[Sequence[int | None], list[int], list[int]]:
        """Some cells, and the gains of the moves right and down, or [] if all are 0."""
        place = i, span.start, span.stop
        right = self.gains_in("right", *place) if "right" in self.planes else []
        down = self.gains_in("down", *place) if "down" in self.planes else []
        return self.cells_in(*place), right, down


@dataclass(eq=False)
class Level(_Rectangle):
    """All that one call is asked about one grid. Only the planes' values are unchecked."""

    limits: Limits
    decimals: int | None
    threads: int
    is_chunked: bool  # Whether any plane came as a Dask array.
    as_array: bool  # Whether a table of it is an array.
    entrances: Doors
    exits: Doors

    @property
    def is_forwards(self) -> bool:
        return self.limits.start is not None

    def as_part(self) -> Part:
        """The one backward sweep that answers the call.

        With a start, the grid is turned by 180 degrees and its doors change roles, so that
        the sweep begins at the entrances.
        """
        planes = self.planes
        entrances, exits = self.entrances, self.exits
        if self.is_forwards:
            planes = {name: plane.turned() for name, plane in planes.items()}
            entrances, exits = exits, entrances
        bounds = self.limits.bounds()
        if bounds.high is not None and bounds.high < 0:
            exits = []  # No route survives, but the sweep must still find any bad cell.
        return Part(
            planes,
            self.scale,
            DoorIndex(entrances, self.height, self.width, self.is_forwards),
            DoorIndex(exits, self.height, self.width, self.is_forwards),
            bounds,
        )

    def place(self, i: int, j: int) -> Cell:
        """Where a cell of that part lies in the grid, and the other way round."""
        return (self.height - 1 - i, self.width - 1 - j) if self.is_forwards else (i, j)
