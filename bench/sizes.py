"""Every call on square grids of every size, against its target."""

from collections.abc import Iterator
from functools import partial

import dungeon
from jobs import timed
from measure import (
    HEADER,
    Row,
    cells,
    effort,
    even_cells,
    faster,
    faster_or_bound,
    race,
    within,
)

# Multiples of Numba's speed, from each of these sides up.
FROM_SIDES = 7, 32, 64, 200, 1000
TARGETS = {
    "`min_health`": (1.2, 2.5, 4, 7, 10),
    "int64": (1.2, 2, 3, 5, 6),
    "float64": (1, 1.5, 2.5, 4, 4),
    "with walls and a cap": (1.2, 2, 3, 5, 6),
    "`final_health`": (1.2, 2, 3, 5, 6),
    "`health_table`": (1, 1.2, 1.5, 2, 2),
    "`best_route`": (1.5, 1.5, 2, 3, 3),
    "cells in [-1000, 1000]": (1.2, 2.5, 4, 15, 60),
}


def squares() -> Iterator[Row]:
    yield HEADER
    for name, targets in TARGETS.items():
        for side in effort.sides:
            step = sum(side >= first for first in FROM_SIDES) - 1
            work, seconds = f"{name}, {side}x{side}", timed(name, side)
            if side < FROM_SIDES[-1]:
                yield faster(
                    work,
                    seconds.ours,
                    "Numba",
                    seconds.numba,
                    targets[step] if step >= 0 else None,
                )
            else:
                yield faster_or_bound(work, seconds, targets[step], 2 / 3)
    if 4000 in effort.sides:
        grid = cells((4000, 4000))
        route, sweep = race(
            partial(dungeon.best_route, grid), partial(dungeon.min_health, grid)
        )
        yield within("`best_route`, 4000x4000", route, "`min_health`", sweep, 2)


def failed_exit() -> Iterator[Row]:
    """No proof is tried with a side as the exits, which is the nearest to a bare sweep."""
    yield HEADER
    for side in (side for side in effort.sides if side >= 200):
        losses, trapped = cells((side, side)), even_cells((side, side))
        trapped[-1, -1] = -(10**7)
        for when, grid in ("at once", losses), ("at the end", trapped):
            ours, sweep = race(
                partial(dungeon.min_health, grid, exits=(-1, -1)),
                partial(dungeon.min_health, grid, exits="bottom"),
            )
            yield within(f"it fails {when}, {side}x{side}", ours, "no proof", sweep, 1.05)
