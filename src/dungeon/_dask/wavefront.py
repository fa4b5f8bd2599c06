"""One grid, as a wavefront from its last chunk to its first. Only borders travel."""

from bisect import bisect_right
from functools import partial
from typing import NoReturn

import numpy

from .._input import Cell, GridError, Level, Rows
from .._input.buffers import NumPyArray
from .._input.chunks import DaskArray, is_dask
from .._input.faults import Fault, fault_error
from .._input.moves import STEPS, is_scalar
from .._input.planes import Plane
from .._results import ROUTE_BYTES_PER_CELL, Route, Trail, require_memory, route_along
from .blocks import Sizes, as_array, cut, nonempty, refusal, run, spans
from .chunk import Border, Chunk, fault_in

# Each plane, and how many rows and columns it has fewer than the grid.
_PLANES = {"cells": (0, 0), "walls": (0, 0), **STEPS}


def health(level: Level) -> int | None:
    best = _Wavefront(level).sweep(keep=False)
    return None if best is None else level.limits.health_of([best[0]])[0]


def route(level: Level) -> Route | None:
    require_memory(ROUTE_BYTES_PER_CELL * (level.height + level.width))
    wavefront = _Wavefront(level)
    best = wavefront.sweep(keep=True)
    if best is None:
        return None
    need, door = best
    found = route_along(level, door, wavefront.trace(door))
    # The chunks on the route were computed twice. Random ones would give another answer.
    answer = found and (found.health[-1] if level.is_forwards else found.start_health)
    if [answer] != level.limits.health_of([need]):
        raise fault_error(level, None)
    return found


def table(level: Level) -> NoReturn:
    raise refusal("reach_table" if level.is_forwards else "health_table")


def _array_of(plane: Plane) -> DaskArray:
    """A plane in a form that can be cut into blocks, unless it is a `Constant`."""
    if not isinstance(plane, Rows):
        return as_array(plane.holder())
    array = numpy.empty(plane.shape, object)
    for i in range(plane.height):
        plane.check_row(i)
        array[i] = numpy.fromiter(plane.read(i, 0, plane.width), object)
    return array


def _sizes(planes: dict[str, DaskArray], shape: tuple[int, int]) -> Sizes:
    """How to cut the grid: along each axis, as the first Dask array that spans it is."""
    sizes: list[tuple[int, ...]] = [(length,) for length in shape]
    for name, plane in reversed(planes.items()):
        for axis, fewer in enumerate(_PLANES[name]):
            if is_dask(plane) and plane.shape[axis] + fewer == shape[axis]:
                *others, last = nonempty(plane.chunks[axis])
                sizes[axis] = (*others, last + fewer)
    return tuple(sizes)


class _Wavefront:
    """A level's chunks, numbered as they lie in `level.as_part()`, which may be turned."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.is_turned = level.is_forwards
        self.planes = {name: _array_of(plane) for name, plane in level.planes.items()}
        self.sizes = _sizes(self.planes, (level.height, level.width))
        self.blocks = [self._blocks(name) for name in _PLANES]
        order = -1 if self.is_turned else 1
        self.rows, self.columns = (
            [range(span.start, span.stop) for span in spans(sizes[::order])]
            for sizes in self.sizes
        )
        self.kept: dict[Cell, Chunk] = {}

    def _blocks(self, name: str) -> NumPyArray:
        """A plane's block for each chunk. That of moves has those that leave the chunk."""
        plane = self.planes.get(name)
        counts = [len(sizes) for sizes in self.sizes]
        if plane is None or is_scalar(plane):
            return numpy.full(counts, plane, object)
        sizes = []
        picks = []
        for axis, fewer in enumerate(_PLANES[name]):
            lengths = list(self.sizes[axis])
            lengths[0 if self.is_turned else -1] -= fewer
            is_broadcast = plane.shape[axis] == 1
            sizes.append((1,) if is_broadcast else nonempty(lengths))
            # A chunk with no such move gets a neighbour's block, and does not read it.
            picks.append(numpy.cumsum(numpy.sign(lengths)).clip(1, len(sizes[-1])) - 1)
        blocks = cut(plane, tuple(sizes))[numpy.ix_(*picks)]
        return blocks[::-1, ::-1] if self.is_turned else blocks

    def _blocks_at(self, i: int, j: int) -> list[object]:
        return [blocks[i, j] for blocks in self.blocks]

    def sweep(self, keep: bool) -> tuple[int, Cell] | None:
        """The least need of an entrance, and the first place in the grid that has it."""
        whole = self.level.as_part()
        bottoms, rights = (
            [Border([None] * len(span), None) for span in axis]
            for axis in (self.columns, self.rows)
        )
        rules = whole.bounds, self.is_turned, self.level.decimals
        best: list[tuple[int, Cell]] = []
        # One anti-diagonal at a time. Given the whole graph, a scheduler would load
        # chunks long before their borders exist, and run out of memory.
        for wave in reversed(range(len(rights) + len(bottoms) - 1)):
            chunks = {}
            for i in range(max(0, wave - len(bottoms) + 1), min(len(rights), wave + 1)):
                j = wave - i
                area = self.rows[i], self.columns[j]
                entrances, exits = whole.entrances.within(*area), whole.exits.within(*area)
                chunks[i, j] = Chunk(bottoms[j], rights[i], entrances, exits, *rules)
            results = run((chunks[at].sweep, self._blocks_at(*at)) for at in chunks)
            for ((i, j), chunk), result in zip(chunks.items(), results, strict=True):
                if isinstance(result, Exception):
                    raise self._first_error()
                bottoms[j], rights[i], needs = result
                top, left = self.rows[i].start, self.columns[j].start
                best += (
                    (need, self.level.place(top + row, left + column))
                    for need, (row, column) in zip(needs, chunk.entrances, strict=True)
                    if need is not None
                )
            best = [min(best)] if best else []
            if keep:
                self.kept |= chunks
        return best[0] if best else None

    def trace(self, door: Cell) -> Trail:
        """Join the trails through the chunks that the route crosses."""
        row, column = self.level.place(*door)
        moves = []
        gains = []
        while True:
            i = bisect_right(self.rows, row, key=lambda span: span.stop)
            j = bisect_right(self.columns, column, key=lambda span: span.stop)
            first = row - self.rows[i].start, column - self.columns[j].start
            [trail] = run([(partial(self.kept[i, j].trace, first), self._blocks_at(i, j))])
            if not isinstance(trail, Trail):  # The sweep found a route from there.
                raise self._first_error()
            moves.append(trail.moves)
            gains += trail.gains
            if trail.has_ended:
                return Trail("".join(moves), gains, has_ended=True)
            row, column = row + trail.moves.count("D"), column + trail.moves.count("R")

    def _first_error(self) -> GridError:
        columns = spans(self.sizes[1])
        for rows in spans(self.sizes[0]):
            search = partial(fault_in, list(self.planes), self.level.decimals)
            found = run((search, self._overlapping(rows, span)) for span in columns)
            faults = [
                Fault(rows.start + fault.row, span.start + fault.column, *fault[2:])
                for span, fault in zip(columns, found, strict=True)
                if isinstance(fault, Fault)
                if rows.start + fault.row < rows.stop
                and span.start + fault.column < span.stop
            ]
            if faults:
                return fault_error(self.level, min(faults))
        return fault_error(self.level, None)

    def _overlapping(self, *chunk: slice) -> list[object]:
        """The planes of a chunk and of one more row and column, which its moves enter."""
        pieces = []
        for name, plane in self.planes.items():
            if not is_scalar(plane):
                plane = plane[tuple(map(_widened, chunk, _PLANES[name], plane.shape))]
            pieces.append(plane)
        return pieces


def _widened(span: slice, fewer: int, length: int) -> slice:
    return slice(span.start, span.stop + 1 - fewer) if length > 1 else slice(1)
