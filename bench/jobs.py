"""Whole jobs, from the user's data to the user's result, beside the user's own loop."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numba import njit

import dungeon
from loops import FAR, ready
from measure import HEADER, Array, Call, Row, faster, race, within

rng = np.random.default_rng(0)


def own(loop: Any, *arguments: object) -> list[Call]:
    builds = ready([njit(loop), njit(loop)], *arguments)
    return [partial(build, *arguments) for build in builds]


def routes_loop(grids: Array) -> tuple[Array, Array, Array]:
    count, height, width = grids.shape
    needs, entrances = np.empty(count, np.int64), np.zeros((count, 2), np.int64)
    moves = np.empty((count, height + width - 2), np.int8)
    row, goes_down = np.empty(width, np.int64), np.empty((height, width), np.int8)
    for k in range(count):
        row[:], row[-1] = FAR, 1
        for i in range(height - 1, -1, -1):
            need = FAR
            for j in range(width - 1, -1, -1):
                goes_down[i, j] = row[j] <= need
                row[j] = need = max(min(row[j], need) - grids[k, i, j], 1)
        needs[k], i, j = row[0], 0, 0
        for step in range(height + width - 2):
            moves[k, step] = move = goes_down[i, j]
            i, j = i + move, j + 1 - move
    return needs, entrances, moves


def routes() -> Row:
    grids = rng.integers(-20, 13, (100_000, 12, 12), np.int8)
    loops = own(routes_loop, grids)
    ours, theirs = race(
        lambda: dungeon.best_route_batch(grids).moves,
        [lambda loop=loop: loop()[2] for loop in loops],
        agreeing=2,
    )
    return faster("the routes of 100,000 int8 levels of 12x12", ours, "Numba", theirs, 4)


def column_loop(grids: Array, rows: Array, cells: Array) -> Array:
    """Over the offsets of each grid's rows, and of each row's cells."""
    needs, row = np.empty(len(grids) - 1, np.int64), np.empty(100, np.int64)
    for k in range(len(needs)):
        width = rows[grids[k] + 1] - rows[grids[k]]
        row[:width], row[width - 1] = FAR, 1
        for i in range(grids[k + 1] - 1, grids[k] - 1, -1):
            need, gains = FAR, cells[rows[i] : rows[i + 1]]
            for j in range(width - 1, -1, -1):
                row[j] = need = max(min(row[j], need) - gains[j], 1)
        needs[k] = row[0]
    return needs


def column_of(shapes: Array) -> Any:
    heights, widths = shapes.T
    rows = np.r_[0, widths.repeat(heights).cumsum()].astype(np.int32)
    cells = rng.integers(-20, 13, rows[-1])
    grids = np.r_[0, heights.cumsum()].astype(np.int32)
    return pa.ListArray.from_arrays(grids, pa.ListArray.from_arrays(rows, cells))


def columns() -> Iterator[Row]:
    for least, most in (5, 12), (8, 40):
        column = column_of(rng.integers(least, most + 1, (20_000, 2)))
        parts = column.offsets, column.values.offsets, column.values.values
        loops = own(column_loop, *(part.to_numpy() for part in parts))
        ours, theirs = race(partial(dungeon.min_health_batch, column), loops, agreeing=2)
        work = f"an Arrow column of 20,000 grids, with sides from {least} to {most}"
        yield faster(work, ours, "Numba", theirs, 1.5)
    for side in 7, 19:
        shapes = np.full((20_000, 2), side)
        even = column_of(shapes)
        shapes[9000, 0] += 1
        calls = (
            partial(dungeon.min_health_batch, each) for each in (column_of(shapes), even)
        )
        ours, theirs = race(*calls)
        yield within(f"one odd shape among {side}x{side}", ours, "with none", theirs, 2)


def jobs() -> Iterator[Row]:
    yield HEADER
    yield routes()
    yield from columns()
