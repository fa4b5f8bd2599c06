"""Each call on a square grid of any side, beside Numba doing the same job."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import dungeon
import peers
from measure import Array, Call, cells, even_cells, race, walls_for
from peers import numba

# As a start, it survives every route. As a cap, it allows them all.
PLENTY = 10**7
CELLS_PER_BATCH = 2**20


class Job(NamedTuple):
    ours: Call
    numba: list[Call]
    # What bounds a large grid: reading the inputs, or writing the table.
    limit: Call
    grids: int = 1


class Seconds(NamedTuple):
    """For one grid."""

    ours: float
    numba: float
    limit: float


def as_signed(grid: Array) -> Array:
    return grid if grid.dtype.kind == "i" else grid.astype(np.int64)


def min_health(side: int, dtype: str = "int32", order: str = "C") -> Job:
    grid = cells((side, side), dtype)
    # A transposed grid has the same answer, so Numba keeps the order that suits it.
    given = grid if order == "C" else grid.T
    ours = partial(dungeon.min_health, given)
    return Job(ours, numba(peers.min_health, as_signed(grid)), grid.max)


def early_exit(side: int) -> Job:
    grid = even_cells((side, side))
    return Job(partial(dungeon.min_health, grid), numba(peers.min_health, grid), grid.max)


def with_rules(side: int, make_cells: Callable[..., Array] = cells) -> Job:
    grid = make_cells((side, side))
    walls = walls_for(grid)
    # With keywords, `partial` is slower than a lambda.
    return Job(
        lambda: dungeon.min_health(grid, walls=walls, cap=PLENTY),
        numba(peers.with_rules, grid, walls, PLENTY),
        lambda: (grid.max(), walls.view(np.uint8).max()),
    )


def final_health(side: int, dtype: str = "int32") -> Job:
    grid = cells((side, side), dtype)
    ours = partial(dungeon.final_health, grid, PLENTY)
    return Job(ours, numba(peers.final_health, as_signed(grid), PLENTY), grid.max)


def health_table(side: int) -> Job:
    grid = cells((side, side))
    fill = partial(np.full, grid.shape, 1, np.int64)
    return Job(partial(dungeon.health_table, grid), numba(peers.health_table, grid), fill)


def reach_table(side: int) -> Job:
    grid = cells((side, side))
    fill = partial(np.full, grid.shape, 1, np.int64)
    ours = partial(dungeon.reach_table, grid, PLENTY)
    return Job(ours, numba(peers.reach_table, grid, PLENTY), fill)


def best_route(side: int) -> Job:
    grid = cells((side, side))
    return Job(partial(dungeon.best_route, grid), numba(peers.best_route, grid), grid.max)


def richest_route(side: int) -> Job:
    grid = cells((side, side))
    return Job(
        lambda: dungeon.best_route(grid, start=PLENTY),
        numba(peers.richest_route, grid, PLENTY),
        grid.max,
    )


def batch(side: int) -> Job:
    grids = cells((max(2, CELLS_PER_BATCH // side**2), side, side))
    ours = partial(dungeon.min_health_batch, grids)
    return Job(ours, numba(peers.batch, grids), grids.max, len(grids))


def batch_with_rules(side: int) -> Job:
    grids = cells((max(2, CELLS_PER_BATCH // side**2), side, side))
    walls = walls_for(grids)
    return Job(
        lambda: dungeon.min_health_batch(grids, walls=walls, cap=PLENTY),
        numba(peers.batch_with_rules, grids, walls, PLENTY),
        lambda: (grids.max(), walls.view(np.uint8).max()),
        len(grids),
    )


SIGNED = "int8", "int16", "int32", "int64"
CONVERTED = "float32", "float64", "uint8", "uint16", "uint32", "uint64"
JOBS: dict[str, Callable[[int], Job]] = {
    "`min_health`": min_health,
    "with walls and a cap": with_rules,
    "`final_health`": final_health,
    "`final_health`, uint8": partial(final_health, dtype="uint8"),
    "`final_health`, uint32": partial(final_health, dtype="uint32"),
    "`health_table`": health_table,
    "`reach_table`": reach_table,
    "`best_route`": best_route,
    "`best_route` with a start": richest_route,
    "a batch, per grid": batch,
    "a batch with walls and a cap": batch_with_rules,
    "cells in [-1000, 1000]": early_exit,
    "cells in [-1000, 1000], walls and a cap": partial(with_rules, make_cells=even_cells),
    **{dtype: partial(min_health, dtype=dtype) for dtype in SIGNED + CONVERTED},
    **{
        f"{dtype}, Fortran": partial(min_health, dtype=dtype, order="F") for dtype in SIGNED
    },
}


@cache
def timed(name: str, side: int) -> Seconds:
    """Measured once in a run, so that the manual shows the figures that were judged."""
    job = JOBS[name](side)
    seconds = race(job.ours, job.numba, job.limit, agreeing=2)
    return Seconds(*(each / job.grids for each in seconds))
