"""Many small grids in one call, beside a Numba loop over the whole stack."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from numba import njit

import dungeon
from loops import numba_on
from measure import (
    HEADER,
    PLENTY,
    Array,
    Row,
    beside_reading,
    cells,
    faster,
    race,
    walls_for,
    within,
)

CELLS = 300_000
SIDES = 7, 12, 19, 32, 40
TYPES = "int8", "int16", "int32"


def stack(side: int, dtype: str = "int32") -> Array:
    shape = CELLS // side**2, side, side
    return np.random.default_rng(0).integers(-20, 13, shape).astype(dtype)


def walls_and_caps(grids: Array) -> dict[str, Any]:
    return {"walls": walls_for(grids), "cap": PLENTY + np.arange(len(grids))}


def planes(grids: Array) -> dict[str, Any]:
    return {"right": grids[::-1, :, 1:].copy(), "down": grids[::-1, 1:].copy()}


STEPS, SIDE_DOORS = {"right": -1, "down": -2}, {"entrances": "top", "exits": "bottom"}
FEW_DOORS = {"entrances": [(0, 0), (2, 1)], "exits": [(-1, -3), (-2, -1), (-3, -2)]}
START = {"start": PLENTY}
# Each job has a call, and its options for a stack.
JOBS: dict[str, tuple[str, Callable[[Array], dict[str, Any]]]] = {
    "`min_health_batch`": ("min_health_batch", lambda _: {}),
    "walls, and a cap for each": ("min_health_batch", walls_and_caps),
    "a cost for each step": ("min_health_batch", lambda _: STEPS),
    "top to bottom": ("min_health_batch", lambda _: SIDE_DOORS),
    "five doors": ("min_health_batch", lambda _: FEW_DOORS),
    "full planes of moves": ("min_health_batch", planes),
    "`final_health_batch`": ("final_health_batch", lambda _: START),
    "with walls, caps, costs and sides": (
        "final_health_batch",
        lambda grids: START | walls_and_caps(grids) | STEPS | SIDE_DOORS,
    ),
    "`health_table_batch`": ("health_table_batch", lambda _: {}),
    "`reach_table_batch`": ("reach_table_batch", lambda _: START),
}


@cache
def timed(name: str, side: int, dtype: str = "int32") -> list[float]:
    """Our seconds, Numba's, and those of only reading the stack or converting it."""
    call, grids = JOBS[name][0], stack(side, dtype)
    options = JOBS[name][1](grids)
    return race(
        partial(getattr(dungeon, call), grids, **options),
        numba_on(grids, call, **options),
        partial(grids.astype, np.int64) if "table" in call else grids.max,
        agreeing=2,
    )


def stacks() -> Iterator[Row]:
    yield HEADER
    for name, dtype, side in product(JOBS, TYPES, SIDES):
        work = f"{name}, {dtype}, {side}x{side}"
        yield beside_reading(work, timed(name, side, dtype))
    for side in SIDES:
        seconds = timed("`min_health_batch`", side, "int64")
        yield beside_reading(f"`min_health_batch`, int64, {side}x{side}", seconds)


@njit
def ask_each(grids: Array) -> Array:
    answers = np.empty(len(grids), np.int64)
    for k in range(len(grids)):
        answers[k] = dungeon.min_health(grids[k])
    return answers


def from_numba() -> Iterator[Row]:
    yield HEADER
    for side in 7, 20, 40:
        grids, work = stack(side), f"a call from Numba, {side}x{side}"
        own = numba_on(grids, "min_health_batch")
        ours, theirs = race(partial(ask_each, grids), own, agreeing=2)
        yield faster(work, ours / len(grids), "its own loop", theirs / len(grids))


def beside(work: str, given: Any, peer: str, ordinary: Any, **options: Any) -> Row:
    solve = dungeon.min_health_batch
    ours, theirs = race(partial(solve, given, **options), partial(solve, ordinary))
    return within(work, ours, peer, theirs)


def batch_inputs() -> Iterator[Row]:
    import polars as pl
    import pyarrow as pa

    yield HEADER
    for dtype, side in product(TYPES, (7, 19, 40)):
        grids = stack(side, dtype)
        last = np.moveaxis(np.moveaxis(grids, 0, -1).copy(), -1, 0)
        yield beside(
            f"grids on the last axis, {dtype}, {side}x{side}", last, "first", grids
        )
    grids = stack(3)
    yield beside("3x3, a cost for each step", grids, "without", grids, **STEPS)
    yield beside("3x3, top to bottom", grids, "without", grids, **SIDE_DOORS)
    for shape, other in ((2, 129), (2, 128)), ((4, 200), (200, 4)):
        work, peer = ("x".join(map(str, each)) for each in (shape, other))
        yield beside(
            f"1,000 grids of {work}", cells((1000, *shape)), peer, cells((1000, *other))
        )
    for side in 7, 19:
        grids, size = cells((6000, side, side), "int64"), f"6,000 of {side}x{side}"
        lists = grids.tolist()
        column = pa.chunked_array([pa.array(lists)])
        yield beside(f"an Arrow column, {size}", column, "the stack", grids)
        yield beside(f"a Polars column, {size}", pl.from_arrow(column), "the stack", grids)
        yield beside(f"pandas' nested arrays, {size}", column.to_pandas(), "lists", lists)
        yield beside(f"lists of NumPy rows, {size}", [*map(list, grids)], "lists", lists)
