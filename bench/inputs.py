"""Layouts, lists, and importing."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

import dungeon
import plain
from loops import FAR
from measure import (
    HEADER,
    PLENTY,
    Array,
    Row,
    cells,
    effort,
    faster,
    in_new_process,
    race,
    walls_for,
    within,
)
from options import against_numba


def by_diagonals(grid: Array) -> int:
    height, width = grid.shape
    needs = np.full(height + 1, FAR)
    needs[height - 1] = 1
    for diagonal in range(height + width - 2, -1, -1):
        top, stop = max(0, diagonal - width + 1), min(height, diagonal + 1)
        ahead = np.minimum(needs[top:stop], needs[top + 1 : stop + 1])
        ahead -= grid[:, ::-1].diagonal(width - 1 - diagonal)
        np.maximum(ahead, 1, out=needs[top:stop])
    return int(needs[0])


def layouts() -> Iterator[Row]:
    yield HEADER
    grid = cells((2000, 2000))
    yield against_numba("2000x2000, `a[:, ::2]`", grid[:, ::2])
    yield against_numba("2000x2000 int64, needs above 2**40", grid.astype(np.int64) << 30)
    ours, numpy = race(
        partial(dungeon.min_health, grid), partial(by_diagonals, grid), agreeing=2
    )
    yield faster("2000x2000", ours, "NumPy by anti-diagonals", numpy)


def against_python(work: str, name: str, *arguments: object) -> Row:
    calls = (partial(getattr(module, name), *arguments) for module in (dungeon, plain))
    ours, theirs = race(*calls, agreeing=2)
    return faster(work, ours, "plain Python", theirs)


def lists() -> Iterator[Row]:
    yield HEADER
    solve, tiny = dungeon.min_health, cells((3, 3))
    rows, walls = tiny.tolist(), walls_for(tiny).tolist()
    yield against_python("3x3 list", "min_health", rows)
    ours, theirs = race(
        lambda: solve(rows, walls=walls, cap=PLENTY),
        partial(plain.with_rules, rows, walls, PLENTY),
        agreeing=2,
    )
    yield faster("3x3 list, with walls and a cap", ours, "plain Python", theirs)
    for name, *start in (
        ["final_health", PLENTY],
        ["health_table"],
        ["reach_table", PLENTY],
        ["best_route"],
    ):
        yield against_python(f"3x3 list, `{name}`", name, rows, *start)

    rows = cells((200, 200)).tolist()
    yield against_python("200x200 list", "min_health", rows)
    ours, total = race(partial(solve, rows), lambda: sum(map(sum, rows)))
    yield faster("200x200 list, only added up", ours, "`sum(map(sum, grid))`", total)
    for bits in 64, 128:
        wide = [[cell << (bits + 6) for cell in row] for row in rows]
        work = f"200x200 list, cells beyond {bits} bits"
        yield against_python(work, "min_health", wide)
    text, raw = json.dumps(rows), memoryview(np.array(rows, np.int16).tobytes())
    ours, parsed = race(
        lambda: solve(raw.cast("h", (200, 200))),
        lambda: solve(np.array(json.loads(text))),
        agreeing=2,
    )
    yield faster("200x200 as raw bytes", ours, "by JSON and an array", parsed)


def importing() -> Iterator[Row]:
    yield HEADER
    code = "from time import perf_counter as now; t = now(); import {}; print(now() - t)"
    modules = "dungeon", "json, typing, dataclasses"
    turns = [
        [in_new_process(code.format(each)) for each in modules]
        for _ in range(2 * effort.rounds)
    ]
    ours, standard = np.min(turns, axis=0)
    yield within("`import dungeon`", ours, f"`import {modules[1]}`", standard)
