"""Whole jobs, from the user's data to the user's result, beside the user's own loop."""

from array import array
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numba import njit

import dungeon
from loops import FAR, ready
from measure import HEADER, Array, Call, Row, faster, race, require_agreement, within

MIXED_COLUMN_SPEED = 1.5  # The target, as a multiple of Numba's.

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
    return faster("the routes of 100,000 int8 levels of 12x12", ours, "Numba", theirs)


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
    for least, most, target in (5, 17, MIXED_COLUMN_SPEED), (8, 40, None):
        column = column_of(rng.integers(least, most + 1, (20_000, 2)))
        parts = column.offsets, column.values.offsets, column.values.values
        loops = own(column_loop, *(part.to_numpy() for part in parts))
        ours, theirs = race(partial(dungeon.min_health_batch, column), loops, agreeing=2)
        work = f"an Arrow column of 20,000 grids, with sides from {least} to {most}"
        yield faster(work, ours, "Numba", theirs, target)
    for side in 7, 19:
        shapes = np.full((20_000, 2), side)
        even = column_of(shapes)
        shapes[9000, 0] += 1
        calls = (
            partial(dungeon.min_health_batch, each) for each in (column_of(shapes), even)
        )
        ours, theirs = race(*calls)
        yield within(f"one odd shape among {side}x{side}", ours, "with none", theirs)


def plan_loop(plan: Array) -> float:
    """On floats, with no rounding."""
    row = np.full(plan.shape[1], np.inf)
    row[-1] = 0
    for i in range(len(plan) - 1, -1, -1):
        need = np.inf
        for j in range(plan.shape[1] - 1, -1, -1):
            row[j] = need = max(min(row[j], need) - plan[i, j], 0)
    return row[0]


one_plan = njit(inline="always")(plan_loop)


def plans_loop(plans: Array) -> Array:
    return np.array([one_plan(plans[k]) for k in range(len(plans))])


def plans() -> Iterator[Row]:
    stack = rng.uniform(-2, 1.2, (20_000, 24, 24)).round(2)
    call = partial(dungeon.min_health_batch, stack, floor=0, decimals=2)
    loops = own(plans_loop, stack)
    require_agreement(call(), loops[0]().round(2))
    ours, theirs = race(call, loops)
    yield faster("20,000 battery plans of 24x24, in floats", ours, "Numba", theirs)
    builds = ready([njit(plan_loop), njit(plan_loop)], stack[0])
    for side, count in (24, 500), (200, 8), (1000, 2):
        some = list(rng.uniform(-2, 1.2, (count, side, side)).round(2))
        solve = partial(dungeon.min_health, floor=0, decimals=2)
        require_agreement(solve(some[0]), round(builds[0](some[0]), 2))
        ours, theirs = race(
            lambda some=some: [dungeon.min_health(x, floor=0, decimals=2) for x in some],
            [lambda some=some, own=own: [*map(own, some)] for own in builds],
        )
        work = f"one plan of {side}x{side}, in floats"
        yield faster(work, ours / count, "Numba", theirs / count)


def queues_loop(first: Array, second: Array) -> int:
    row = np.full(len(first) + 1, FAR)
    for i in range(len(second), -1, -1):
        need = FAR
        for j in range(len(first), -1, -1):
            below = row[j] - second[i] if i < len(second) else FAR
            beside = need - first[j] if j < len(first) else FAR
            is_end = i == len(second) and j == len(first)
            row[j] = need = 1 if is_end else max(min(below, beside), 1)
    return row[0]


def queues() -> Iterator[Row]:
    for length in 10, 1000:
        first, second = rng.integers(-20, 13, (2, length))
        zeros, down = np.zeros((length + 1, length + 1), np.int8), second[:, None]
        call = partial(dungeon.min_health, zeros, right=first, down=down)
        ours, theirs = race(call, own(queues_loop, first, second), agreeing=2)
        yield faster(f"two queues of {length:,} jobs", ours, "Numba", theirs)
    grid, right = rng.integers(-20, 13, (11, 11)), rng.integers(-20, 13, 10)
    flat, full = race(
        *(partial(dungeon.min_health, grid, right=x) for x in (right, right[None]))
    )
    yield within("a 1-D `right`, 11x11", flat, "its 2-D form", full)


def small_calls() -> Iterator[Row]:
    frame = pd.DataFrame(rng.integers(-20, 13, (2, 3)), columns=list("abc"))
    ours, theirs = race(
        partial(dungeon.min_health, frame),
        lambda: dungeon.min_health(frame.to_numpy()),
        agreeing=2,
    )
    yield within("a pandas frame of 2x3", ours, "by `to_numpy()`", theirs)


def what_if(grid: Array, potion: int) -> Array:
    """The recipe in the manual."""
    least, needs = dungeon.min_health(grid), dungeon.health_table(grid)
    starts = np.arange(max(least - potion, 1), least)
    held = dungeon.reach_table_batch(
        np.broadcast_to(grid, (len(starts), *grid.shape)), starts
    )
    arriving = np.full_like(held, dungeon.UNREACHED)
    arriving[:, 0, 0], arriving[:, 1:] = starts, held[:, :-1]
    arriving[:, :, 1:] = np.maximum(arriving[:, :, 1:], held[:, :, :-1])
    return least - (arriving >= needs - potion).sum(axis=0)


def solve_again(grid: Array, potion: int) -> Array:
    needs, row = np.empty(grid.shape, np.int64), np.empty(grid.shape[1], np.int64)
    for place in np.ndindex(grid.shape):
        grid[place] += potion
        row[:], row[-1] = FAR, 1
        for i in range(len(grid) - 1, -1, -1):
            need = FAR
            for j in range(len(row) - 1, -1, -1):
                row[j] = need = max(min(row[j], need) - grid[i, j], 1)
        needs[place] = row[0]
        grid[place] -= potion
    return needs


def potions() -> Row:
    grid = rng.integers(-20, 13, (64, 64))
    ours, theirs = race(partial(what_if, grid, 5), own(solve_again, grid, 5), agreeing=2)
    return faster("where a potion helps most, 64x64", ours, "Numba, solving again", theirs)


def forms() -> Iterator[Row]:
    """Each form of input and option, beside the plain call."""
    import polars as pl
    import xarray as xr

    grid = rng.integers(-20, 13, (12, 12))
    rows, mask = grid.tolist(), np.eye(12, k=3, dtype=bool)
    grids = {
        "lists": rows,
        "tuples": tuple(map(tuple, rows)),
        "lists of floats": grid.astype(float).tolist(),
        "NumPy rows": list(grid),
        "`array` rows": [array("q", row) for row in rows],
        "objects": grid.astype(object),
        "a memoryview": memoryview(grid),
        "float16": grid.astype("f2"),
        "swapped bytes": grid.astype(">i4"),
        "`Decimal` cells": [[*map(Decimal, row)] for row in rows],
        "a ctypes array": np.ctypeslib.as_ctypes(grid),
        "a masked array": np.ma.array(grid),
        "pandas": pd.DataFrame(grid),
        "Polars": pl.DataFrame(grid),
        "Arrow": pa.table(pd.DataFrame(grid)),
        "xarray": xr.DataArray(grid),
    }
    options = [
        *({"walls": walls} for walls in (mask, mask.tolist(), mask.view("u1"), False)),
        *(
            {"cap": cap}
            for cap in (999, np.int32(999), 999.0, np.float64(999), Decimal(999))
        ),
        *(
            {"exits": doors}
            for doors in (
                "bottom",
                [-1, 3],
                np.argwhere(mask),
                {(-1, 3)},
                np.array([-1, 3]),
            )
        ),
        *(
            {"right": gains}
            for gains in (-1, -1.0, grid[0, 1:], rows[0][1:], grid[:, 1:], range(11))
        ),
        *({"threads": -1}, {"finish": 9}, {"decimals": 2}),
    ]
    plain = partial(dungeon.min_health, grid)
    calls = {name: partial(dungeon.min_health, x) for name, x in grids.items()}
    for option in options:
        [(name, value)] = option.items()
        kind = (
            f"{type(value).__name__} {np.shape(value) or ''} {getattr(value, 'dtype', '')}"
        )
        calls[f"`{name}` as {' '.join(kind.split())}"] = partial(plain, **option)
    yield HEADER
    for name, call in calls.items():
        ours, theirs = race(call, plain)
        yield within(f"12x12, {name}", ours, "the plain call", theirs)


def jobs() -> Iterator[Row]:
    yield HEADER
    yield routes()
    yield from plans()
    yield from columns()
    yield from queues()
    yield potions()
    yield from small_calls()
