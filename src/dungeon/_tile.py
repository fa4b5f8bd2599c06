"""A rectangle of a grid with its rules, and the borders that tiles pass along."""

from __future__ import annotations

from array import array

from ._sources import Buffer, Rows, Source
from ._values import as_cell, as_wall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    Needs: TypeAlias = list[int | None]
    # The needs along one side of a tile. While they all fit, they are held in an
    # int64 array with NO_ROUTE for None, which is the form that the core reads.
    Border: TypeAlias = array[int] | Needs

NO_ROUTE = 2**63 - 1
"""Stands for no route in an int64 array. It is above any budget."""


def as_border(needs: Needs) -> Border:
    if all(need is None or -NO_ROUTE <= need < NO_ROUTE for need in needs):
        return array("q", [NO_ROUTE if need is None else need for need in needs])
    return needs


def as_needs(border: Border) -> Needs:
    if isinstance(border, list):
        return border.copy()
    return [None if need == NO_ROUTE else need for need in border]


def cut_border(border: Border, start: int, stop: int | None = None) -> Border:
    piece = border[start:stop]
    return as_border(piece) if isinstance(piece, list) else piece


def join_borders(first: Border, second: Border) -> Border:
    if isinstance(first, list) or isinstance(second, list):
        return as_needs(first) + as_needs(second)
    return first + second


def closed_border(length: int, last: int | None = None) -> Border:
    """A border with no way out, except that its last place needs `last`."""
    return join_borders(array("q", [NO_ROUTE]) * (length - 1), as_border([last]))


def first_need(border: Border) -> int | None:
    return as_needs(border[:1])[0]


class Tile:
    """A rectangle of cells, on which `need = max(low, min(down, right) - cell)`.

    A cell has no route if it is a wall or its need exceeds `high`. A bound of None
    is absent. A `turned` tile is part of the grid turned by 180 degrees, on which
    the same backward recurrence plays the game forwards.
    """

    __slots__ = (
        "cells",
        "height",
        "high",
        "left",
        "low",
        "top",
        "turned",
        "walls",
        "width",
    )

    def __init__(
        self,
        cells: Source,
        walls: Source | None,
        low: int | None,
        high: int | None,
        turned: bool = False,
    ) -> None:
        self.cells = cells
        self.walls = walls
        self.low = low
        self.high = high
        self.turned = turned
        self.top = self.left = 0
        self.height = cells.height
        self.width = cells.width

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def is_buffer(self) -> bool:
        return isinstance(self.cells, Buffer) and not isinstance(self.walls, Rows)

    @property
    def is_column_major(self) -> bool:
        strides = isinstance(self.cells, Buffer) and self.cells.view.strides
        return bool(strides and 0 < abs(strides[-2]) < abs(strides[-1]))

    def part(self, top: int, bottom: int, left: int, right: int) -> Tile:
        """Rows `top` to `bottom` and columns `left` to `right` of this tile."""
        part = Tile(self.cells, self.walls, self.low, self.high, self.turned)
        part.top, part.height = self.top + top, bottom - top
        part.left, part.width = self.left + left, right - left
        return part

    def read(self, row: int) -> list[int | None]:
        """The exact cells of one row, with None for each wall."""
        row, start = self.top + row, self.left
        if self.turned:
            row = self.cells.height - 1 - row
            start = self.cells.width - start - self.width
        values = self.cells.read(row, start, start + self.width)
        cells: list[int | None]
        if self.walls is not None:
            walls = map(as_wall, self.walls.read(row, start, start + self.width))
            pairs = zip(values, walls, strict=True)
            cells = [None if wall else as_cell(value) for value, wall in pairs]
        else:
            cells = [value if type(value) is int else as_cell(value) for value in values]
        return cells[::-1] if self.turned else cells
