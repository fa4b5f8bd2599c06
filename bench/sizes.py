"""Every call on square grids of every size, beside Numba doing the same job."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

import dungeon
from dungeon import best_route, final_health, min_health, reach_table
from loops import numba_for
from measure import (
    HEADER,
    PLENTY,
    Row,
    beside_reading,
    cells,
    effort,
    even_cells,
    on_new_grids,
    race,
    walls_for,
    within,
)

# Enough that no processor remembers their branches, and few enough for its cache.
CELLS_IN_TURN, MOST_GRIDS = 200_000, 2000
EVEN, RULED = "cells in [-1000, 1000]", "with walls and a cap"
TYPES = "int8", "int64", "float64"
CALLS = "`min_health`", RULED, "`final_health`", "`health_table`", "`reach_table`"
CALLS += ("`best_route`",)


@cache
def timed(name: str, side: int) -> list[float]:
    """Our seconds, Numba's, and those of only reading the grid or writing the table."""
    count = min(CELLS_IN_TURN // side**2 + 1, MOST_GRIDS)
    grids = list(cells((count, side, side), name if name in TYPES else "int32"))
    if name == EVEN:
        grids = [even_cells((side, side), seed) for seed in range(count)]
    call, walls = name.strip("`") if name[0] == "`" else "min_health", walls_for(grids[0])
    ours, options = {
        "`final_health`": (lambda grid: final_health(grid, PLENTY), {"start": PLENTY}),
        "`reach_table`": (lambda grid: reach_table(grid, PLENTY), {"start": PLENTY}),
        RULED: (
            lambda grid: min_health(grid, walls=walls, cap=PLENTY),
            {"walls": walls, "cap": PLENTY},
        ),
    }.get(name, (getattr(dungeon, call), {}))
    limit = partial(np.ones_like, dtype=np.int64) if "table" in call else np.max
    if name == RULED:
        limit = lambda grid: (grid.max(), walls.view(np.uint8).max())  # noqa: E731
    return on_new_grids(grids, ours, numba_for(call, grids[0], **options), limit)


def squares() -> Iterator[Row]:
    yield HEADER
    for name in *CALLS, *TYPES, EVEN:
        for side in effort.sides:
            yield beside_reading(f"{name}, {side}x{side}", timed(name, side))
    if 4000 in effort.sides:
        grid = cells((4000, 4000))
        route, sweep = race(partial(best_route, grid), partial(min_health, grid))
        yield within("`best_route`, 4000x4000", route, "`min_health`", sweep)


def failed_exit() -> Iterator[Row]:
    """No proof is tried with a side as the exits, which is the nearest to a bare sweep."""
    yield HEADER
    for side in (side for side in effort.sides if side >= 200):
        losses, trapped = cells((side, side)), even_cells((side, side))
        trapped[-1, -1] = -(10**7)
        for when, grid in ("at once", losses), ("at the end", trapped):
            ours, sweep = race(
                partial(min_health, grid, exits=(-1, -1)),
                partial(min_health, grid, exits="bottom"),
            )
            yield within(f"it fails {when}, {side}x{side}", ours, "no proof", sweep)
