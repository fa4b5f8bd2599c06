"""Every call at every size, against its target."""

from collections.abc import Iterator, Sequence
from functools import partial

import dungeon
from jobs import CONVERTED, JOBS, SIGNED, timed
from measure import (
    HEADER,
    Row,
    cells,
    effort,
    either,
    even_cells,
    faster,
    faster_or_bound,
    race,
    within,
)

# Each list of targets is in multiples of Numba's speed, from these sides up.
FROM_SIDES = 1, 32, 64, 200, 1000
LARGE = 1000


def against_numba(name: str, targets: Sequence[float]) -> Iterator[Row]:
    """Sides beyond the last of the targets are left out."""
    for side in effort.sides:
        step = sum(side >= first for first in FROM_SIDES) - 1
        if step >= len(targets):
            continue
        work, seconds = f"{name}, {side}x{side}", timed(name, side)
        row = faster(work, seconds.ours, "Numba", seconds.numba, targets[step])
        if side < LARGE:
            yield row
        elif "table" in name:
            yield either(row, within(work, seconds.ours, "`np.full`", seconds.limit, 1.5))
        else:
            yield faster_or_bound(work, seconds, targets[step])


def against_own(
    name: str, other: str, target: float, sides: Sequence[int]
) -> Iterator[Row]:
    for side in sides:
        ours, theirs = race(JOBS[name](side).ours, JOBS[other](side).ours)
        yield within(f"{name}, {side}x{side}", ours, other, theirs, target)


def min_health() -> Iterator[Row]:
    yield HEADER
    yield from against_numba("`min_health`", [1, 2.5, 4, 7, 10])


def signed() -> Iterator[Row]:
    yield HEADER
    for dtype in SIGNED:
        for name in dtype, f"{dtype}, Fortran":
            yield from against_numba(name, [1, 2.5, 4, 7, 10])


def converted() -> Iterator[Row]:
    """Numba gets the cells as int64. Only `final_health` must read every unsigned one."""
    yield HEADER
    for name in *CONVERTED, "`final_health`, uint8", "`final_health`, uint32":
        yield from against_numba(name, [1, 1.5, 2.5, 4, 4])


def rules() -> Iterator[Row]:
    yield HEADER
    for name in "with walls and a cap", "`final_health`":
        yield from against_numba(name, [1, 2, 3, 5, 6])
    small = [side for side in effort.sides if side < LARGE]
    yield from against_own("`final_health`", "`min_health`", 1.5, small)


def tables() -> Iterator[Row]:
    yield HEADER
    yield from against_numba("`health_table`", [0.9, 1.2, 1.5, 2, 2])


def routes() -> Iterator[Row]:
    yield HEADER
    yield from against_numba("`best_route`", [1.5, 1.5, 2, 3, 3])
    if 4000 in effort.sides:
        yield from against_own("`best_route`", "`min_health`", 2, [4000])


def forwards() -> Iterator[Row]:
    yield HEADER
    yield from against_numba("`reach_table`", [0.9, 1.2, 1.5, 2, 2])
    yield from against_own("`reach_table`", "`health_table`", 1.3, [200, 2000])
    yield from against_numba("`best_route` with a start", [1.5, 1.5, 2, 3, 3])
    yield from against_own("`best_route` with a start", "`best_route`", 1.3, [200, 2000])


def early_exit() -> Iterator[Row]:
    yield HEADER
    yield from against_numba("cells in [-1000, 1000]", [1, 2.5, 4, 15, 60])
    yield from against_numba("cells in [-1000, 1000], walls and a cap", [1, 2, 3, 15, 60])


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
