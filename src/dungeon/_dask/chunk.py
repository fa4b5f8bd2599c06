"""What a worker does with one chunk of a grid: sweep it, trace it, or find its fault."""

from __future__ import annotations

import pickle
from dataclasses import dataclass
from typing import Any

import numpy

from .. import _backend
from .._input import Part, Unreadable, as_wall, open_level
from .._input.buffers import Masked, number_code
from .._input.doors import Cell
from .._input.faults import Fault, first_fault
from .._input.objects import is_array, open_object
from .._input.opening import open_planes
from .._input.planes import array_plane
from .._results import Trail


class Border:
    """The needs along one side of a chunk, and which of those cells are walls.

    `walls` is False if the grid has none, and None outside the grid, where no move goes.
    A route keeps every border, so the needs are held in a few bytes each.
    """

    def __init__(self, needs: list[int | None], walls: Any) -> None:
        self._needs, self.walls = pickle.dumps(needs), walls

    @property
    def needs(self) -> Any:
        return pickle.loads(self._needs)


@dataclass(frozen=True)
class Chunk:
    """All that a sweep of one chunk takes but its blocks, as `Part` and the solvers do.

    If `is_turned`, the blocks have yet to be turned, and all else already is.
    """

    bottom: Border
    right: Border
    entrances: list[Cell]
    exits: list[Cell]
    low: int | None
    high: int | None
    is_turned: bool

    def sweep(self, *blocks: Any) -> tuple[Border, Border, list[int | None]]:
        """The borders that it offers above and to the left, and its entrances' needs."""
        part, walls = self._open(blocks)
        top, left, needs = _backend.solver.sweep_part(
            part, self.bottom.needs, self.right.needs
        )
        if walls is None:
            return Border(top, False), Border(left, False), needs
        return Border(top, _as_mask(walls[0])), Border(left, _as_mask(walls[:, 0])), needs

    def trace(self, first: Cell, *blocks: Any) -> Trail | None:
        part, _ = self._open(blocks)
        trail = _backend.solver.trace_part(part, self.bottom.needs, self.right.needs, first)
        return None if trail is None else Trail(*trail)

    def _open(self, blocks: tuple[Any, ...]) -> tuple[Part, Any]:
        cells, walls, right, down = map(self._data_of, blocks)
        level = open_level(cells, walls, 1, None, 1, (0, 0), (0, 0), 0, 0)
        level.right = _harmless(right, cells.shape, walls, self.right, axis=1)
        level.down = _harmless(down, cells.shape, walls, self.bottom, axis=0)
        return Part(level, self.entrances, self.exits, self.low, self.high), walls

    def _data_of(self, block: Any) -> Any:
        data = open_object(block, "a chunk").data
        return data[::-1, ::-1] if self.is_turned and is_array(data) else data


def _as_mask(walls: Any) -> Any:
    if number_code(walls):
        return walls != 0
    return numpy.frompyfunc(as_wall, 1, 1)(walls).astype(bool)


def _harmless(
    moves: Any, shape: tuple[int, int], walls: Any, border: Border, axis: int
) -> Any:
    """The plane of a chunk's moves along one axis, with no bad value where none counts.

    A solver cannot see the walls beyond the border, so such values are replaced here.
    """
    if type(moves) is int:
        return moves
    full = list(shape)
    full[axis] -= border.walls is None
    if 0 in full:
        return 0
    data, missing = (moves.data, moves.missing) if type(moves) is Masked else (moves, False)
    if data.dtype.kind in "iu" and missing is False:
        return numpy.broadcast_to(data, full)
    if data.dtype.kind not in "iufOV":  # Bools, dates or text, of which none is a gain.
        data, missing = numpy.int8(0), True
    elif not number_code(data):
        data = data.astype(object)

    ignored = numpy.False_
    if walls is not None:
        mask = numpy.moveaxis(_as_mask(walls), axis, 0)
        if border.walls is not None:
            mask = numpy.vstack([mask, border.walls])
        ignored = numpy.moveaxis(mask[:-1] | mask[1:], 0, axis)
        data = numpy.where(ignored, 0, data)
    if numpy.any(missing & ~ignored):
        raise Unreadable
    return array_plane(numpy.broadcast_to(data, full))


def fault_in(*blocks: Any) -> Fault | None:
    """The first bad value in the cells, walls, right and down of a piece of a grid."""
    return first_fault(open_planes(*blocks))
