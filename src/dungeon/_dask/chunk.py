"""What a worker does with one chunk of a grid: sweep it, trace it, or find its fault."""

from __future__ import annotations

import pickle
from dataclasses import dataclass

import numpy

from .. import _backend
from .._input import Bounds, Cell, Options, Part, Unreadable, as_wall, open_level
from .._input.buffers import Masked, NumPyArray, number_code
from .._input.chunks import DaskArray
from .._input.doors import DoorIndex
from .._input.faults import Fault, first_fault
from .._input.grids import array_plane
from .._input.masks import ignored_moves
from .._input.moves import STEPS, moves_shape
from .._input.objects import is_array, open_object
from .._input.opening import open_without_doors
from .._input.planes import Constant, Plane
from .._results import Needs, Trail


class Border:
    """The needs along one side of a chunk, and which of those cells are walls.

    `walls` is False if the grid has none, and None outside the grid, where no move goes.
    A route keeps every border, so the needs are held in a few bytes each.
    """

    def __init__(self, needs: Needs, walls: NumPyArray | bool | None) -> None:
        self._needs = pickle.dumps(needs)
        self.walls = walls

    @property
    def needs(self) -> Needs:
        return list(pickle.loads(self._needs))


@dataclass(frozen=True)
class Chunk:
    """A `Part` of the grid and the borders around it, but for its blocks of values.

    If `is_turned`, the blocks have yet to be turned, and all else already is.
    """

    below: Border
    beside: Border
    entrances: list[Cell]
    exits: list[Cell]
    bounds: Bounds
    is_turned: bool
    decimals: object

    def sweep(self, *blocks: object) -> tuple[Border, Border, Needs]:
        """The borders that it offers above and to the left, and its entrances' needs."""
        part, walls = self._open(blocks)
        below, beside = self.below.needs, self.beside.needs
        top, left, needs = _backend.solver.sweep_part(part, below, beside)
        if walls is None:
            return Border(top, False), Border(left, False), needs
        return Border(top, _as_mask(walls[0])), Border(left, _as_mask(walls[:, 0])), needs

    def trace(self, first: Cell, *blocks: object) -> Trail | None:
        part, _ = self._open(blocks)
        return _backend.solver.trace_part(part, self.below.needs, self.beside.needs, first)

    def _open(self, blocks: tuple[object, ...]) -> tuple[Part, NumPyArray | None]:
        cells, walls, *moves = map(self._data_of, blocks)
        level = open_level(cells, Options(walls=walls, decimals=self.decimals))
        planes = level.planes
        shape = cells.shape
        borders = {"right": self.beside, "down": self.below}
        for move, gains in zip(STEPS, moves, strict=True):
            if plane := _moves_plane(move, gains, shape, walls, borders[move]):
                planes[move] = plane
        doors = DoorIndex(self.entrances, *shape), DoorIndex(self.exits, *shape)
        lead_out = tuple(move for move in STEPS if borders[move].walls is not None)
        return Part(planes, level.scale, *doors, self.bounds, lead_out), walls

    def _data_of(self, block: object) -> DaskArray:
        data = open_object(block, "a chunk").data
        return data[::-1, ::-1] if self.is_turned and is_array(data) else data


def _as_mask(walls: NumPyArray) -> NumPyArray:
    flags = walls if number_code(walls) else numpy.frompyfunc(as_wall, 1, 1)(walls)
    return numpy.array(flags, bool)


def _moves_plane(
    move: str,
    gains: DaskArray,
    shape: tuple[int, ...],
    walls: NumPyArray | None,
    border: Border,
) -> Plane | None:
    """One kind of a chunk's moves, with 0 for any value that a wall makes irrelevant.

    A solver cannot see the walls beyond the border, so such values are replaced here.
    """
    full = moves_shape(move, shape) if border.walls is None else shape
    if gains is None or 0 in full:
        return None
    if type(gains) is Constant:
        return gains
    data, missing = (gains.data, gains.missing) if type(gains) is Masked else (gains, False)
    if data.dtype.kind in "iu" and missing is False:
        return array_plane(numpy.broadcast_to(data, full))
    if data.dtype.kind not in "iufOV":  # Bools, dates or text, of which none is a gain.
        data, missing = numpy.zeros((), "i1"), True
    elif not number_code(data):
        data = data.astype(object)

    ignored = numpy.zeros((), bool)
    if walls is not None:
        mask = _as_mask(walls)
        join = numpy.vstack if move == "down" else numpy.column_stack
        mask = mask if border.walls is None else join([mask, border.walls])
        ignored = ignored_moves(move, mask)
        data = numpy.where(ignored, 0, data)
    if numpy.any(missing & ~ignored):
        raise Unreadable
    return array_plane(numpy.broadcast_to(data, full))


def fault_in(keys: list[str], decimals: object, *blocks: object) -> Fault | None:
    """The first bad value in a piece of a grid, given a block for each of these planes."""
    given = dict(zip(keys, blocks, strict=True), decimals=decimals)
    return first_fault(open_without_doors(given["cells"], Options.among(given)))
