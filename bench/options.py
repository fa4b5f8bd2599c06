"""Entrances, exits, and gains on the moves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numba import njit

from dungeon import min_health
from loops import numba_on, ready
from measure import HEADER, Array, Row, cells, faster, race, within
from scale import extra_memory

SEQUENCE = 20_000


def against_numba(work: str, grid: Array, **options: Any) -> Row:
    call = partial(min_health, grid, **options)
    ours, theirs = race(call, numba_on(grid, **options), agreeing=2)
    return faster(work, ours, "Numba", theirs)


def against(work: str, grid: Array, peer: str, other: Array, **options: Any) -> Row:
    ours, theirs = race(partial(min_health, grid, **options), partial(min_health, other))
    return within(work, ours, peer, theirs)


def doors() -> Iterator[Row]:
    yield HEADER
    grid, chance = cells((1000, 1000)), np.random.default_rng(2).random((1000, 1000))
    for first, last in ("top", "bottom"), ("left", "right"):
        sides = {"entrances": first, "exits": last}
        yield against(f"{first} to {last}", grid, "the corners", grid, **sides)
    for share in 0.00005, 0.01, 0.05:
        exits = np.argwhere(chance < share)
        yield against_numba(f"{len(exits):,} exits in 1000x1000", grid, exits=exits)
    trip = {"entrances": (400, 300), "exits": (549, 649)}
    yield against("a short trip", grid, "its rectangle", grid[400:550, 300:650], **trip)
    sides = partial(min_health, cells((4, 250_000)), entrances="top", exits="bottom")
    ours, theirs = race(partial(sides, down=-1), sides)
    yield within("4x250,000, top to bottom, `down=-1`", ours, "without `down`", theirs)
    long, short = (
        partial(min_health, np.full((8, n), -1, "i1"), exits="bottom", down=-1)
        for n in (10**7, 10**6)
    )
    work = "8x10,000,000 to the bottom, `down=-1`"
    yield within(work, race(long)[0], "a tenth", race(short)[0])


def two_sequences(right: Array, down: Array) -> int:
    """The best interleaving of two sequences of gains. It knows that the cells are 0."""
    row = np.ones(len(right) + 1, np.int64)
    for j in range(len(right) - 1, -1, -1):
        row[j] = max(1, row[j + 1] - right[j])
    for gain in down[::-1]:
        row[-1] = need = max(1, row[-1] - gain)
        for j in range(len(right) - 1, -1, -1):
            row[j] = need = max(1, min(row[j] - gain, need - right[j]))
    return row[0]


def moves() -> Iterator[Row]:
    yield HEADER
    for side in 200, 4000:
        grid, across, along = cells((3, side, side))
        work = f"full `right` and `down`, {side}x{side}"
        yield against_numba(work, grid, right=across[:, 1:].copy(), down=along[1:].copy())
    grid = np.broadcast_to(np.int32(0), (SEQUENCE + 1, SEQUENCE + 1))
    right, down = cells((2, SEQUENCE))
    builds = ready([partial(njit(two_sequences), right, down) for _ in range(2)])
    call = partial(min_health, grid, right=right[None], down=down[:, None])
    ours, theirs = race(call, builds, agreeing=2)
    work = f"two sequences of {SEQUENCE:,}, broadcast"
    yield faster(work, ours, "Numba", theirs)
    given = f"a = cells((2, {SEQUENCE})); grid = np.broadcast_to(np.int32(0), {grid.shape})"
    call = "min_health(grid, right=a[:1], down=a[1:].T)"
    yield extra_memory(work, [given], call, "one plane: 1,600 MB")
