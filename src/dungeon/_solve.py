"""Whole grids, as sweeps of their tiles."""

from __future__ import annotations

from . import _backend, _threads
from ._arrays import is_dask
from ._inputs import Level
from ._mosaic import Mosaic, wavefront_cuts
from ._options import Options
from ._results import Table
from ._sweep import sweep
from ._tile import Tile, closed_border, first_need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The long side is swept in bands of this length, so only the short side takes memory.
BAND_LENGTH = 16384
# A thinner grid has too few tiles side by side to share out.
THINNEST_FOR_THREADS = 128


def useful_threads(whole: Tile, threads: int) -> int:
    if min(whole.height, whole.width) < THINNEST_FOR_THREADS:
        return 1
    return _threads.worthwhile(threads, whole.size)


def sweep_whole(
    whole: Tile, goal: int | None, threads: int, table: Table | None = None
) -> int | None:
    """The need of the first cell, when `goal` is needed after the last one."""
    height, width = whole.height, whole.width
    threads = useful_threads(whole, threads)
    if threads > 1:
        borders = closed_border(width, goal), closed_border(height)
        mosaic = Mosaic(*wavefront_cuts(whole, threads), *borders, keep=False)
        mosaic.sweep(whole, threads, table)
        return mosaic.first_need

    carried = closed_border(min(height, width), goal)
    for stop in range(max(height, width), 0, -BAND_LENGTH):
        start = max(0, stop - BAND_LENGTH)
        edge = closed_border(stop - start)
        if height >= width:
            carried, _ = sweep(whole.part(start, stop, 0, width), carried, edge, table)
        else:
            _, carried = sweep(whole.part(0, height, start, stop), edge, carried, table)
    return first_need(carried)


def least_health(
    grid: object, walls: object, options: Options, index: int | None = None
) -> int | None:
    """`min_health`, for the grid at `index` of a batch or for one alone."""
    if is_dask(grid) or is_dask(walls):
        from ._dask import Chunks

        deficit = Chunks(grid, walls, index).sweep_whole(0, options.headroom, 0)
    else:
        with Level(grid, walls, index) as level:
            whole = Tile(level.cells, level.walls, 0, options.headroom)
            deficit = _settle_early(whole)
            if deficit is NotImplemented:
                deficit = sweep_whole(whole, 0, options.threads)
    return None if deficit is None else options.floor + deficit


def _settle_early(whole: Tile) -> Any:
    if _backend.core is None or not whole.is_buffer:
        return NotImplemented
    return _backend.core.settle_early(whole)


def most_health_left(
    grid: object, start: int, walls: object, options: Options
) -> int | None:
    """`final_health`. On the turned grid, a cell's need is `floor - health`."""
    low = None if options.headroom is None else -options.headroom
    goal = options.floor - start if start >= options.floor else None
    if is_dask(grid) or is_dask(walls):
        from ._dask import Chunks

        deficit = Chunks(grid, walls).sweep_whole(low, 0, goal, turned=True)
    else:
        with Level(grid, walls) as level:
            whole = Tile(level.cells, level.walls, low, 0, turned=True)
            deficit = sweep_whole(whole, goal, options.threads)
    return None if deficit is None else options.floor - deficit


def need_table(grid: object, walls: object, options: Options) -> Any:
    """`health_table`."""
    if is_dask(grid) or is_dask(walls):
        raise TypeError(
            "health_table does not take a Dask array, because the table is as large as "
            "the grid and would be gathered in one process; call .compute() first"
        )
    with Level(grid, walls) as level:
        whole = Tile(level.cells, level.walls, options.floor, options.cap)
        table = Table(whole.height, whole.width, hasattr(grid, "__array__"))
        sweep_whole(whole, options.floor, options.threads, table)
    return table.finish()
