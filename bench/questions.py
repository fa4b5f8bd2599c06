"""What a job asks after the least health: replays, one plan's scenarios, and batteries."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import partial
from typing import Any

import numpy as np
from numba import njit

import dungeon
from loops import FAR, NO_ROUTE, UNREACHED, ready
from measure import HEADER, Array, Row, faster, race, require_agreement

rng = np.random.default_rng(0)


def replays_loop(
    grid: Array, letters: Array, ends: Array, start: int
) -> tuple[Array, Array, Array]:
    """Whether each replay finished, its last health, and its need."""
    height, width = grid.shape
    finished = np.zeros(len(ends), np.bool_)
    healths, needs = np.full(len(ends), UNREACHED), np.full(len(ends), NO_ROUTE)
    for k in range(len(ends)):
        i = j = 0
        total = lowest = np.int64(grid[0, 0])
        health = start + total
        for letter in letters[ends[k - 1] if k else 0 : ends[k]]:
            is_down = letter == 68
            i += is_down
            j += 1 - is_down
            if (not is_down) & (letter != 82) | (i == height) | (j == width):
                break
            total += grid[i, j]
            health = start + total if start + lowest >= 1 else health
            lowest = min(lowest, total)
        else:
            finished[k] = start + lowest >= 1 and i == height - 1 and j == width - 1
            healths[k], needs[k] = health, max(1 - lowest, 1)
    return finished, healths, needs


def replays() -> Row:
    grid, start = rng.integers(-20, 13, (32, 32)), 300
    letters = rng.permuted(np.tile(np.frombuffer(b"RD" * 31, "u1"), (100_000, 1)), axis=1)
    texts = [row.tobytes().decode() for row in letters]

    def by_hand(loop: Any) -> tuple[Array, ...]:
        ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
        return loop(grid, np.frombuffer("".join(texts).encode(), "u1"), ends, start)

    def ours() -> tuple[Array, ...]:
        plays = dungeon.play_batch(grid, texts, start)
        return plays.finished, plays.health, plays.need

    builds = ready([partial(by_hand, njit(replays_loop)) for _ in range(2)])
    require_agreement(np.array(ours()), np.array(builds[0]()))
    seconds = race(ours, builds)
    return faster("100,000 replays on a 32x32 level", seconds[0], "Numba", seconds[1], 1.5)


def scenarios_loop(grids: Array, downs: Array, start: int) -> tuple[Array, Array]:
    """The last health of one plan in each scenario, and its need."""
    healths, needs = np.empty(len(grids), np.int64), np.empty(len(grids), np.int64)
    for k in range(len(grids)):
        i = j = 0
        total = lowest = np.int64(grids[k, 0, 0])
        health = start + total
        for is_down in downs:
            i += is_down
            j += 1 - is_down
            total += grids[k, i, j]
            health = start + total if start + lowest >= 1 else health
            lowest = min(lowest, total)
        healths[k], needs[k] = health, max(1 - lowest, 1)
    return healths, needs


def scenarios_of_a_day() -> Array:
    """Hours by steps of a schedule: one base case, and noise around it."""
    base = rng.integers(-60, 50, (24, 12))
    return base + rng.integers(-30, 31, (10_000, 24, 12))


def one_plan() -> Row:
    grids = scenarios_of_a_day()
    plan = dungeon.best_route(grids[0])
    start = plan.start_health + 30

    def by_hand(loop: Any) -> tuple[Array, ...]:
        return loop(grids, np.array([move == "D" for move in plan.moves]), start)

    def ours() -> tuple[Array, ...]:
        plays = dungeon.play_batch(grids, plan.moves, start)
        return plays.health, plays.need

    builds = ready([partial(by_hand, njit(scenarios_loop)) for _ in range(2)])
    require_agreement(np.array(ours()), np.array(builds[0]()))
    seconds = race(ours, builds)
    return faster("one plan under 10,000 scenarios", seconds[0], "Numba", seconds[1], 1)


def batteries_loop(grids: Array) -> Array:
    """A bisection for each grid, up to the most that any route could lose."""
    count, height, width = grids.shape
    caps, row = np.empty(count, np.int64), np.empty(width, np.int64)
    for k in range(count):
        low, high = 1, 1 + (height + width - 1) * max(-grids[k].min(), 0)
        while low < high:
            cap = (low + high) // 2
            row[:], row[-1] = FAR, 1
            for i in range(height - 1, -1, -1):
                need = FAR
                for j in range(width - 1, -1, -1):
                    need = max(min(row[j], need) - grids[k, i, j], 1)
                    row[j] = need = FAR if need > cap else need
            low, high = (low, cap) if row[0] <= cap else (cap + 1, high)
        caps[k] = low
    return caps


def batteries() -> Row:
    grids = scenarios_of_a_day()
    builds = ready([partial(njit(batteries_loop), grids) for _ in range(2)])
    ours, theirs = race(partial(dungeon.min_cap_batch, grids), builds, agreeing=2)
    return faster("the smallest battery for 10,000 scenarios", ours, "Numba", theirs, 6)


def play_loop(grid: list[list[int]], moves: str, start: int) -> tuple[object, ...]:
    i = j = 0
    health = lowest = start + grid[0][0]
    path, levels = [(0, 0)], [health]
    for move in moves:
        i, j = (i + 1, j) if move == "D" else (i, j + 1)
        health += grid[i][j]
        lowest = min(lowest, health)
        path.append((i, j))
        levels.append(health)
    return lowest >= 1, tuple(path), tuple(levels), max(start - lowest + 1, 1)


def one_play() -> Row:
    arguments = rng.integers(-20, 13, (12, 12)).tolist(), "RD" * 11, 1000
    require_agreement(astuple(dungeon.play(*arguments)) == play_loop(*arguments), True)
    ours, theirs = race(partial(dungeon.play, *arguments), partial(play_loop, *arguments))
    return faster("one `play`, with 22 moves", ours, "plain Python", theirs, 0.7)


def questions() -> Iterator[Row]:
    yield HEADER
    yield one_play()
    if hasattr(dungeon, "play_batch"):  # compare.py also runs this on an older release.
        yield replays()
        yield one_plan()
        yield batteries()
