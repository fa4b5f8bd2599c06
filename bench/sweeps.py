"""`min_health` on one grid: every type and order, odd shapes, lists and tiny calls."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

import dungeon
from measure import HEADER, Row, cells, faster, in_new_process, race, verdict, within
from peers import c_loop, numba_loop, numpy_diagonals, python_loop

DTYPES = "int8", "int16", "int32", "int64"
SIDES = 256, 1000, 4000, 8000


def arrays() -> Iterator[Row]:
    target = 10 if dungeon.backend() == "avx512" else 8
    yield (
        *("cells", "side", "order", "dungeon", "Numba", "C", "`a.max()`"),
        *("speed-up", "of the limit", "target"),
    )
    for dtype, side in product(DTYPES, SIDES):
        grid = cells((side, side), dtype)
        # Transposed, it is in Fortran order with the same answer. So the loops get
        # their best order for both rows.
        calls = (
            *(partial(dungeon.min_health, view) for view in (grid, grid.T)),
            *(partial(peer, grid) for peer in (numba_loop, c_loop, np.max)),
        )
        *ours, numba, c, limit = (
            grid.size / time / 1e9 for time in race(*calls, agreeing=4)
        )
        for order, rate in zip("CF", ours, strict=True):
            speed_up, share = rate / max(numba, c), rate / limit
            yield (
                *(dtype, str(side), order),
                *(f"{each:.2f}" for each in (rate, numba, c, limit)),
                *(f"{speed_up:.1f}x", f"{share:.2f}"),
                verdict(f"{target}x or 0.7", speed_up >= target or share >= 0.7),
            )


def against_numba(work: str, grid: np.ndarray, target: float | None = None) -> Row:
    ours, numba = race(
        partial(dungeon.min_health, grid), partial(numba_loop, grid), agreeing=2
    )
    return faster(work, ours, "Numba", numba, target)


def shapes() -> Iterator[Row]:
    yield HEADER
    for height, width in (1, 10**6), (10**6, 1), (4, 250_000):
        yield against_numba(f"{height:,}x{width:,}", cells((height, width)), 1)
    for side in 16, 32, 64, 128:
        yield against_numba(f"{side}x{side}", cells((side, side)))
    for side in 2048, 4096:
        yield against_numba(f"{side}x{side}, a power-of-two stride", cells((side, side)))
    grid = cells((2000, 2000))
    yield against_numba("2000x2000, `a[::-1, ::-1]`", grid[::-1, ::-1])
    yield against_numba("2000x2000, `a[:, ::2]`", grid[:, ::2])
    yield against_numba("2000x2000 float64", grid.astype(float))
    yield against_numba("2000x2000 int64, needs above 2**40", grid.astype(np.int64) << 30)
    ours, numpy = race(
        partial(dungeon.min_health, grid), partial(numpy_diagonals, grid), agreeing=2
    )
    yield faster("2000x2000", ours, "NumPy by anti-diagonals", numpy, None)


def small_calls() -> Iterator[Row]:
    yield HEADER
    solve = dungeon.min_health
    rows = cells((200, 200)).tolist()
    ours, plain, total = race(
        partial(solve, rows),
        partial(python_loop, rows),
        lambda: sum(map(sum, rows)),
        agreeing=2,
    )
    yield faster("200x200 list", ours, "plain Python", plain, 40)
    yield faster("200x200 list", ours, "`sum(map(sum, grid))`", total, 1)
    text = json.dumps(rows)
    raw = memoryview(np.array(rows, np.int16).tobytes())
    ours, parsed = race(
        lambda: solve(raw.cast("h", (200, 200))),
        lambda: solve(np.array(json.loads(text))),
        agreeing=2,
    )
    yield faster("200x200 as raw bytes", ours, "by JSON and an array", parsed, None)
    rows = [[cell << 70 for cell in row] for row in rows]
    ours, plain = race(partial(solve, rows), partial(python_loop, rows), agreeing=2)
    yield faster("200x200 list, cells beyond 64 bits", ours, "plain Python", plain, None)

    tiny = cells((3, 3))
    rows = tiny.tolist()
    ours, plain = race(partial(solve, rows), partial(python_loop, rows), agreeing=2)
    yield faster("3x3 list", ours, "plain Python", plain, 10)
    ours, numba = race(partial(solve, tiny), partial(numba_loop, tiny), agreeing=2)
    yield within("3x3 array", ours, "Numba", numba, 1.5)

    code = "from time import perf_counter as now; t = now(); import {}; print(now() - t)"
    turns = [
        [in_new_process(code.format(m)) for m in ("dungeon", "json")] for _ in range(20)
    ]
    ours, standard = np.min(turns, axis=0)
    yield within("`import dungeon`", ours, "`import json`", standard, 1.5)
