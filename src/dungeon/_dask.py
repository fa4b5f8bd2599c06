"""Dask arrays. Each chunk is a tile that is swept where it lies; only borders travel."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy

from ._arrays import is_dask, is_numpy
from ._batch import check_batch_shape, solve_batch
from ._errors import GridError, Unreadable
from ._inputs import (
    Level,
    changed_error,
    check_same_shape,
    check_shape,
    names,
    open_source,
    row_fault,
)
from ._mosaic import Mosaic
from ._options import Options
from ._sources import Buffer
from ._sweep import sweep
from ._tile import Tile, closed_border
from ._trace import follow, outer_borders, trace

if TYPE_CHECKING:
    from ._tile import Border
    from ._trace import Trail

dask: Any = import_module("dask")  # As Any, since most of it has no annotations.

Sizes = tuple[tuple[int, ...], ...]  # Those of the chunks along each axis.

# In a batch, a grid up to this size is brought together in one task.
_MOST_CELLS_JOINED = 1 << 22


def _measured(value: Any) -> Any:
    """A Dask array, bare and with known sizes. Anything else stays as it is."""
    if not is_dask(value):
        return value
    array = getattr(value, "data", value)
    return array.copy().compute_chunk_sizes() if numpy.isnan(array.size) else array


def _as_array(value: Any, name: str) -> Any:
    if is_dask(value):
        check_shape(value.shape, name)
        return value
    source = open_source(value, name)
    if isinstance(source, Buffer) and is_numpy(source.array):
        return source.array
    if isinstance(source, Buffer) and len(source.view.format) == 1:  # A native type.
        array = numpy.asarray(source.view)
        return array if array.ndim == 2 else array[source.layer]
    array = numpy.empty((source.height, source.width), object)
    for row in range(source.height):
        if fault := row_fault(source, name, row):
            raise GridError(fault)
        array[row] = numpy.fromiter(source.read(row, 0, source.width), object)
    return array


def _blocks(array: Any, sizes: Sizes) -> Any:
    """A grid of the array's blocks: delayed if it is a Dask array, and else views."""
    edges = [list(pairwise(accumulate(axis, initial=0))) for axis in sizes]
    delayed = array.rechunk(sizes).to_delayed() if is_dask(array) else None
    blocks = numpy.full([len(axis) for axis in sizes], None)
    for place in numpy.ndindex(blocks.shape):
        spans = tuple(slice(*axis[at]) for axis, at in zip(edges, place, strict=True))
        if delayed is not None:
            shape = tuple(span.stop - span.start for span in spans)
            blocks[place] = dask.delayed(_checked)(delayed[place], shape)
        elif array is not None:
            blocks[place] = array[spans]
    return blocks


def _checked(block: Any, shape: tuple[int, ...]) -> Any:
    if block.shape != shape:
        raise GridError(f"a chunk has shape {block.shape}, but its Dask array says {shape}")
    return block


def _nonempty(array: Any) -> Sizes:
    return tuple(tuple(size for size in sizes if size) for sizes in array.chunks)


def _task(work: Callable[..., Any], *blocks: Any) -> Any:
    return dask.delayed(partial(_result_or_error, work), pure=False)(*blocks)


def _result_or_error(work: Callable[..., Any], *blocks: Any) -> Any:
    """Tasks end in any order, so errors are returned, to be raised in the right one."""
    try:
        return work(*blocks)
    except (GridError, OverflowError) as error:
        return error.with_traceback(None)


def _on_tile(
    work: Callable[[Tile], Any], rules: tuple[Any, ...], cells: Any, walls: Any
) -> Any:
    with Level(cells, walls) as level:
        return work(Tile(level.cells, level.walls, *rules))


def _trace_part(span: tuple[int, ...], bottom: Border, right: Border, tile: Tile) -> Trail:
    return trace(tile.part(*span), bottom, right)


def _first_fault(index: int | None, origin: tuple[int, int], cells: Any, walls: Any) -> Any:
    return Level(cells, walls, index, origin).first_fault()


class Chunks:
    """A grid and its walls, of which at least one is a Dask array, cut alike."""

    def __init__(self, grid: object, walls: object, index: int | None = None) -> None:
        self.index = index
        self.name, walls_name = names(index)
        cells, mask = _as_array(_measured(grid), self.name), None
        if walls is not None:
            mask = _as_array(_measured(walls), walls_name)
            check_same_shape(mask.shape, cells.shape, walls_name)
        self.sizes = _nonempty(cells if is_dask(cells) else mask)
        self.cells = _blocks(cells, self.sizes)
        self.walls = _blocks(mask, self.sizes)
        self.rows, self.columns = ([0, *accumulate(sizes)] for sizes in self.sizes)

    def sweep_whole(
        self, low: int | None, high: int | None, goal: int | None, turned: bool = False
    ) -> int | None:
        order = -1 if turned else 1
        rows, columns = ([0, *accumulate(sizes[::order])] for sizes in self.sizes)
        borders = closed_border(columns[-1], goal), closed_border(rows[-1])
        mosaic = Mosaic(rows, columns, *borders, keep=False)
        self._sweep(mosaic, low, high, turned)
        return mosaic.first_need

    def trace(self, headroom: int | None) -> Trail:
        borders = outer_borders(self.rows[-1], self.columns[-1])
        mosaic = Mosaic(self.rows, self.columns, *borders, keep=True)
        self._sweep(mosaic, 0, headroom, False)

        def trace_part(span: tuple[int, ...], bottom: Border, right: Border) -> Trail:
            i, j = self.rows.index(span[1]) - 1, self.columns.index(span[3]) - 1
            top, left = self.rows[i], self.columns[j]
            inside = span[0] - top, span[1] - top, span[2] - left, span[3] - left
            work = partial(_trace_part, inside, bottom, right)
            trail: Trail = self._compute({(i, j): work}, 0, headroom, False)[0]
            return trail

        try:
            return follow(mosaic, trace_part)
        except Unreadable:
            raise changed_error(self.name) from None

    def _sweep(
        self, mosaic: Mosaic, low: int | None, high: int | None, turned: bool
    ) -> None:
        # One anti-diagonal at a time. Given the whole graph, a scheduler would load
        # chunks long before their borders exist, and run out of memory.
        height, width = self.cells.shape
        for wave in reversed(range(height + width - 1)):
            places = [(i, wave - i) for i in range(height) if 0 <= wave - i < width]
            works = {
                (i, j): partial(sweep, bottom=mosaic.bottoms[j], right=mosaic.rights[i])
                for i, j in places
            }
            results = self._compute(works, low, high, turned)
            for place, borders in zip(places, results, strict=True):
                mosaic.advance(*place, *borders)

    def _compute(self, works: Any, low: int | None, high: int | None, turned: bool) -> Any:
        tasks = []
        for (i, j), work in works.items():
            place = (~i, ~j) if turned else (i, j)
            on_tile = partial(_on_tile, work, (low, high, turned))
            tasks.append(_task(on_tile, self.cells[place], self.walls[place]))
        results = dask.compute(*tasks)
        if any(isinstance(result, GridError) for result in results):
            raise self._first_error()
        return results

    def _first_error(self) -> GridError:
        for top, cells, walls in zip(self.rows, self.cells, self.walls, strict=False):
            tasks = [
                _task(partial(_first_fault, self.index, (top, left)), *blocks)
                for left, *blocks in zip(self.columns, cells, walls, strict=False)
            ]
            if faults := [fault for fault in dask.compute(*tasks) if fault]:
                return GridError(min(faults)[2])
        return changed_error(self.name)


def solve_chunked_batch(grids: Any, walls: Any, options: Options, wants_array: bool) -> Any:
    """`min_health_batch`, where `grids` or `walls` is a Dask array."""
    grids, walls = _measured(grids), _measured(walls)
    for stack, name in (grids, "grids"), (walls, "walls"):
        if is_dask(stack):
            check_batch_shape(stack.shape, name)
    is_stack = is_dask(walls) or (is_numpy(walls) and walls.ndim == 3)
    if is_dask(grids) and is_stack:
        check_same_shape(walls.shape, grids.shape, "walls")

    if not (is_dask(grids) and (is_stack or walls is None) and _has_whole_grids(grids)):
        grids, walls = (list(each) if is_dask(each) else each for each in (grids, walls))
        return solve_batch(grids, walls, options, wants_array)

    counts = _nonempty(grids.rechunk(("auto", -1, -1)) if _is_cut(grids) else grids)[0]
    sizes = (counts, grids.shape[1:2], grids.shape[2:])
    cells, masks = (_blocks(stack, sizes).flat for stack in (grids, walls))
    solve = partial(solve_batch, options=options, wants_array=True)
    tasks = [
        _task(partial(solve, first_index=first), *blocks)
        for first, *blocks in zip(accumulate(counts, initial=0), cells, masks, strict=False)
    ]
    results = dask.compute(*tasks)
    for result in results:
        if isinstance(result, Exception):
            raise result
    return numpy.concatenate(results)


def _is_cut(grids: Any) -> bool:
    return bool(grids.numblocks[1:] != (1, 1))


def _has_whole_grids(grids: Any) -> bool:
    """Whether each task can be given whole grids."""
    if grids.size == 0 or not _is_cut(grids):
        return bool(grids.size)
    return grids.dtype != object and bool(grids.size <= len(grids) * _MOST_CELLS_JOINED)
