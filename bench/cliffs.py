"""Awkward inputs beside ordinary ones, and the wait after Ctrl-C. Unix only."""

import signal
import sys
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import repeat

import numpy as np

import dungeon
import plain
from dungeon import final_health, min_health, min_health_batch
from loops import numba_on
from measure import (
    HEADER,
    PLENTY,
    Call,
    Row,
    cells,
    duration,
    race,
    require_agreement,
    walls_for,
    within,
)

CAP = 10**15


def beside(work: str, awkward: Call, peer: str, ordinary: Call, agreeing: int = 2) -> Row:
    ours, theirs = race(awkward, ordinary, agreeing=agreeing)
    return within(work, ours, peer, theirs)


def sentinels() -> Iterator[Row]:
    """Numba's loop overflows on these, so plain Python checks the answers."""
    yield HEADER
    grid = cells((2000, 2000), "int64")
    chance = np.random.default_rng(1).random(grid.shape)
    rare = np.where(chance < 0.001, -(2**63), grid)
    common = np.where(chance < 0.2, -(10**18), grid)
    for work, given in ("0.1% of cells -2**63", rare), ("20% of cells -10**18", common):
        require_agreement(min_health(given), plain.min_health(given.tolist()))
        ours, theirs = race(partial(min_health, given), numba_on(given))
        yield within(f"2000x2000, {work}", ours, "Numba, unchecked", theirs)

    floats, rows = np.where(chance < 0.001, -1e30, grid), rare.tolist()
    capped = partial(min_health, cap=CAP)
    require_agreement(min_health(rare), capped(floats), capped(rows))
    ours, theirs = race(partial(capped, floats), numba_on(rare))
    yield within("0.1% of floats -1e30, with a cap", ours, "Numba, unchecked", theirs)
    awkward, ordinary = partial(capped, rows), partial(capped, grid.tolist())
    yield beside("0.1% -2**63 in lists, with a cap", awkward, "without them", ordinary, 0)

    grid = cells((1000, 1000), "float32")
    raster = np.where(chance[:1000, :1000] < 0.01, np.float32(-3.4e38), grid)
    ours, theirs = race(partial(min_health, raster, cap=PLENTY), numba_on(grid))
    yield within("a raster's no-data of -3.4e38, under a cap", ours, "Numba", theirs)
    in_cents = partial(min_health, raster / 100, cap=PLENTY // 100, decimals=2)
    ours, theirs = race(in_cents, numba_on(grid))
    yield within("the same raster with `decimals`", ours, "Numba", theirs)
    grid = -abs(cells((1000, 1000)))
    highest, high = (partial(dungeon.reach_table, grid, x) for x in (sys.maxsize, 10**18))
    yield beside("`reach_table` from `sys.maxsize`", highest, "`10**18`", high, 0)

    grid = -cells((1000, 1000))  # Gains, which take health over 2**63 above the floor.
    lowest, low = (partial(final_health, grid, 0, floor=-x) for x in (sys.maxsize, 10**18))
    yield beside("`final_health`, `floor=-sys.maxsize`", lowest, "`-10**18`", low)


def refused(call: Call) -> Call:
    def attempt() -> None:
        try:
            call()
        except dungeon.GridError:
            return
        raise SystemExit("a bad grid was accepted")

    return attempt


def objects() -> Iterator[Row]:
    yield HEADER
    tiny = cells((3, 3))
    scalar, integer = (partial(min_health, tiny, floor=one) for one in (np.int64(1), 1))
    yield beside("3x3, `floor=np.int64(1)`", scalar, "`floor=1`", integer)

    grids = cells((20_000, 8, 8))
    solve = partial(min_health_batch, walls=walls_for(grids).tolist())
    mixed, lists = partial(solve, grids), partial(solve, grids.tolist())
    yield beside("a 3-D batch with walls as lists", mixed, "both as lists", lists)

    grid = cells((600, 600))
    floats, integers = (
        partial(min_health, [list(row) for row in each])
        for each in (grid.astype(np.float32), grid)
    )
    yield beside("600x600 lists of `np.float32`", floats, "of `np.int32`", integers)
    walls = walls_for(grid)
    masked, bare = (
        partial(min_health, list(each), walls=walls)
        for each in (np.ma.array(grid, mask=walls), grid)
    )
    yield beside("600x600 `list(masked_array)`", masked, "`list(array)`", bare)

    grid = cells((1000, 1000), "int64")
    rows = list(grid)
    ours, theirs = race(
        partial(min_health, rows), lambda: min_health(np.array(rows)), agreeing=2
    )
    yield within("a list of NumPy rows", ours, "`np.array(rows)` and the call", theirs)
    ours, theirs = race(
        *(partial(min_health, each.tolist()) for each in (grid - 2**32, grid))
    )
    yield within("lists of cells near 2**32", ours, "small cells", theirs)

    rows = cells((32, 200_000)).tolist()
    deques, lists = partial(min_health, [*map(deque, rows)]), partial(min_health, rows)
    yield beside("32 deques of 200,000 cells", deques, "as lists", lists)

    good = cells((2, 2_000_000), "float64")
    bad, walls = good.copy(), np.zeros(good.shape, bool)
    bad[-1, -1] = 0.5
    for kind, convert in ("an array", np.asarray), ("lists", np.ndarray.tolist):
        wrong, valid = (partial(min_health, convert(x), walls=walls) for x in (bad, good))
        work = f"the error for a last cell of 0.5 in 2x2,000,000, as {kind}"
        yield beside(work, refused(wrong), "when valid", valid, 0)

    long, short = (refused(partial(min_health, range(n))) for n in (3 * 10**7, 3))
    yield beside("the error for `range(3 * 10**7)`", long, "`range(3)`", short, 0)


def wait_after_interrupt(work: str, call: Call) -> Row:
    delay = 0.1
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.perf_counter()
    try:
        signal.setitimer(signal.ITIMER_REAL, delay)
        call()
    except KeyboardInterrupt:
        wait = time.perf_counter() - start - delay
        return Row((f"Ctrl-C in {work}", duration(wait), "promised: 0.2 s", "", ""))
    raise SystemExit(f"{work} ended before it could be interrupted")


def interrupts() -> Iterator[Row]:
    yield HEADER
    huge = np.broadcast_to(cells((100_000,)), (100_000, 100_000))
    many = np.broadcast_to(cells((64, 64)), (10**7, 64, 64))
    doors = np.random.default_rng(0).integers(0, 100_000, (10**7, 2))
    for work, call in (
        ("ten million unsorted exits", partial(min_health, huge, exits=doors)),
        (
            "a million exits as tuples",
            partial(min_health, huge, exits=[(-1, -1), (9, 9)] * 500_000),
        ),
        (
            "a list of ten million grids",
            partial(min_health_batch, [[[1]]] * 10**7, threads=2),
        ),
        ("`min_health`", partial(min_health, huge)),
        ("`min_health`, two threads", partial(min_health, huge, threads=2)),
        ("`best_route`", partial(dungeon.best_route, huge)),
        ("a batch", partial(min_health_batch, many)),
        ("an iterator of rows", partial(min_health, repeat([1, 2], 2 * 10**8))),
    ):
        yield wait_after_interrupt(work, call)
