"""Each call on square grids of any side, beside Numba doing the same job."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import dungeon
import peers
from measure import PLENTY, Array, Solve, cells, even_cells, on_new_grids, walls_for

# Enough that no processor remembers their branches, and few enough for its cache.
CELLS_IN_TURN, MOST_GRIDS = 200_000, 2000


class Job(NamedTuple):
    """Each function takes one grid."""

    grids: list[Array]
    ours: Solve
    numba: list[Solve]
    limit: Solve = np.max  # What bounds a large grid: reading it, or writing the table.


class Seconds(NamedTuple):
    ours: float
    numba: float
    limit: float


def squares(side: int, dtype: str = "int32") -> list[Array]:
    return list(cells((min(CELLS_IN_TURN // side**2 + 1, MOST_GRIDS), side, side), dtype))


def fill(grid: Array) -> Array:
    return np.full(grid.shape, 1, np.int64)


def plain(name: str, side: int, dtype: str = "int32") -> Job:
    grids = squares(side, dtype)
    numba = peers.ready(getattr(peers, name), grids[0])
    return Job(grids, getattr(dungeon, name), numba, fill if "table" in name else np.max)


def forwards(name: str, side: int) -> Job:
    grids, call, peer = (
        squares(side),
        getattr(dungeon, name),
        name.replace("best", "richest"),
    )
    builds = peers.ready(getattr(peers, peer), grids[0], PLENTY)
    numba: list[Solve] = [lambda grid, build=build: build(grid, PLENTY) for build in builds]
    return Job(
        grids,
        lambda grid: call(grid, start=PLENTY),
        numba,
        fill if "table" in name else np.max,
    )


def with_rules(side: int) -> Job:
    grids = squares(side)
    walls = walls_for(grids[0])
    builds = peers.ready(peers.with_rules, grids[0], walls, PLENTY)
    return Job(
        grids,
        lambda grid: dungeon.min_health(grid, walls=walls, cap=PLENTY),
        [lambda grid, build=build: build(grid, walls, PLENTY) for build in builds],
        lambda grid: (grid.max(), walls.view(np.uint8).max()),
    )


def early_exit(side: int) -> Job:
    grids = [even_cells((side, side), seed) for seed in range(len(squares(side)))]
    return Job(grids, dungeon.min_health, peers.ready(peers.min_health, grids[0]))


TYPES = "int8", "int16", "int64", "float32", "float64"
JOBS: dict[str, Callable[[int], Job]] = {
    "`min_health`": partial(plain, "min_health"),
    "with walls and a cap": with_rules,
    "`final_health`": partial(forwards, "final_health"),
    "`health_table`": partial(plain, "health_table"),
    "`reach_table`": partial(forwards, "reach_table"),
    "`best_route`": partial(plain, "best_route"),
    "`best_route` with a start": partial(forwards, "best_route"),
    "cells in [-1000, 1000]": early_exit,
    **{dtype: partial(plain, "min_health", dtype=dtype) for dtype in TYPES},
}


@cache
def timed(name: str, side: int) -> Seconds:
    """Measured once in a run, so that the manual shows the figures that were judged."""
    job = JOBS[name](side)
    return Seconds(*on_new_grids(job.grids, job.ours, job.numba, job.limit))
