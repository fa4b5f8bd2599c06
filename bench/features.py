"""Rules, routes, tables, batches, threads and the early exit."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import dungeon
import peers
from dungeon._inputs import Level
from dungeon._solve import sweep_whole
from dungeon._tile import Tile
from measure import (
    HEADER,
    Row,
    cells,
    duration,
    faster,
    faster_or_bound,
    race,
    verdict,
    within,
)
from sweeps import against_numba


def rules() -> Iterator[Row]:
    yield HEADER
    grid, plenty = cells((4000, 4000)), 10**7
    walls = np.random.default_rng(1).random(grid.shape) < 0.05
    walls[:2, :2] = walls[-2:, -2:] = False
    seconds = race(
        partial(dungeon.min_health, grid, walls=walls, cap=plenty),
        partial(peers.numba_with_rules, grid, walls, plenty),
        lambda: (grid.max(), walls.view(np.uint8).max()),
        agreeing=2,
    )
    yield faster_or_bound("`min_health`, 5% walls and a cap", seconds, 6, 0.6)
    seconds = race(
        partial(dungeon.final_health, grid, plenty),
        partial(peers.numba_final_health, grid, plenty),
        grid.max,
        agreeing=2,
    )
    yield faster_or_bound("`final_health`", seconds, 6, 0.6)

    route, sweep = race(
        lambda: dungeon.best_route(grid).start_health,
        partial(dungeon.min_health, grid),
        agreeing=2,
    )
    yield within("`best_route`", route, "`min_health`", sweep, 2)

    tiny = cells((3, 3))
    ours, numba = race(
        partial(dungeon.health_table, tiny), partial(peers.numba_table, tiny), agreeing=2
    )
    yield faster("`health_table` on 3x3", ours, "Numba", numba, None)

    ours, numba, fill = race(
        partial(dungeon.health_table, grid),
        partial(peers.numba_table, grid),
        partial(np.full, grid.shape, 1, np.int64),
        agreeing=2,
    )
    yield (
        "`health_table`",
        duration(ours),
        f"Numba: {duration(numba)}; `np.full`: {duration(fill)}",
        f"{numba / ours:.2f}x the speed; {ours / fill:.2f}x the time",
        verdict("2x, or at most 1.5x", numba / ours >= 2 or ours / fill <= 1.5),
    )


def halves_at_once(call: Callable[..., object], given: peers.Array) -> None:
    """Two calls that never wait for each other: what the machine allows two threads."""
    top, bottom = np.array_split(given, 2)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(call, top)
        call(bottom)
        other.result()


def batches() -> Iterator[Row]:
    yield HEADER
    for count, side in (10**5, 8), (10**5, 16), (10**5, 32), (10**6, 3):
        grids, work = cells((count, side, side)), f"{count:,} grids of {side}x{side}"
        calls = dungeon.min_health_batch, peers.numba_batch, np.max
        seconds = race(*(partial(call, grids) for call in calls), agreeing=2)
        if side == 3:
            yield faster(work, seconds[0], "Numba", seconds[1], 3)
        else:
            yield faster_or_bound(work, seconds, 8, 0.7)

    grids = cells((10**5, 8, 8), "int64")
    spoilt = grids.copy()
    spoilt[17, 0, :2] = 2**63 - 1, -(2**63)
    ours, plain = race(
        *(partial(dungeon.min_health_batch, each) for each in (spoilt, grids))
    )
    yield faster(
        "100,000 of 8x8 int64, one with huge cells", ours, "without it", plain, None
    )

    for work, call, given in [
        ("16,000x16,000 int8", dungeon.min_health, cells((16000, 16000), "int8")),
        ("500,000 grids of 16x16", dungeon.min_health_batch, cells((500_000, 16, 16))),
    ]:
        two, one, halves = race(
            partial(call, given, threads=2),
            partial(call, given),
            partial(halves_at_once, call, given),
            agreeing=2,
        )
        yield faster(f"`threads=2`, {work}", two, "one thread", one, 1.6)
        yield faster("its halves, as two calls at once", halves, "one thread", one, None)


def sweep_alone(grid: peers.Array) -> int:
    return 1 + sweep_whole(Tile(Level(grid, None).cells, None, 0, None), 0, 1)


def cost_of_failing(work: str, grid: peers.Array) -> Row:
    calls = partial(dungeon.min_health, grid), partial(sweep_alone, grid)
    ours, sweep = race(*calls, agreeing=2)
    return within(work, ours, "the sweep alone", sweep, 1.05)


def early_exit() -> Iterator[Row]:
    yield HEADER
    grid = np.random.default_rng(0).integers(-1000, 1001, (8000, 8000), np.int32)
    yield against_numba("cells in [-1000, 1000]", grid, 100)
    grid[-1, -1] = -(10**8)
    yield cost_of_failing("it fails late: a trap in the last cell", grid)
    yield cost_of_failing("the same on 4000x4000", grid[-4000:, -4000:].copy())
    grid[:] = cells(grid.shape)
    yield cost_of_failing("it fails early: cells in [-1000, 100]", grid)
