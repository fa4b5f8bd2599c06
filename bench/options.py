"""Entrances, exits, and gains on the moves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import dungeon
import peers
from dungeon import min_health
from loops import numba_for
from measure import HEADER, Array, Row, cells, faster, on_new_grids, race, within
from peers import numba
from scale import extra_memory

SEQUENCE = 20_000


def against_numba(work: str, grid: Array, target: float, **options: Any) -> Row:
    ours, theirs = on_new_grids(
        [grid], partial(min_health, **options), numba_for("min_health", grid, **options)
    )
    return faster(work, ours, "Numba", theirs, target)


def against(
    work: str, grid: Array, peer: str, other: Array, target: float, **options: Any
) -> Row:
    ours, theirs = race(partial(min_health, grid, **options), partial(min_health, other))
    return within(work, ours, peer, theirs, target)


def doors() -> Iterator[Row]:
    yield HEADER
    grid, chance = cells((1000, 1000)), np.random.default_rng(2).random((1000, 1000))
    for first, last in ("top", "bottom"), ("left", "right"):
        yield against(
            f"{first} to {last}",
            grid,
            "the corners",
            grid,
            1.3,
            entrances=first,
            exits=last,
        )
    for share in 0.00005, 0.01, 0.05:
        exits = np.argwhere(chance < share)
        yield against_numba(f"{len(exits):,} exits in 1000x1000", grid, 0.8, exits=exits)
    trip = {"entrances": (400, 300), "exits": (549, 649)}
    yield against("a short trip", grid, "its rectangle", grid[400:550, 300:650], 2, **trip)
    sides = partial(min_health, cells((4, 250_000)), entrances="top", exits="bottom")
    ours, theirs = race(partial(sides, down=-1), sides)
    yield within("4x250,000, top to bottom, `down=-1`", ours, "without `down`", theirs, 5)
    long, short = (
        partial(min_health, np.full((8, n), -1, "i1"), exits="bottom", down=-1)
        for n in (10**7, 10**6)
    )
    yield within(
        "8x10,000,000 to the bottom, `down=-1`",
        race(long)[0],
        "a tenth",
        race(short)[0],
        16,
    )


def moves() -> Iterator[Row]:
    yield HEADER
    for side in 200, 4000:
        grid, across, along = cells((3, side, side))
        work = f"full `right` and `down`, {side}x{side}"
        yield against_numba(
            work, grid, 2.5, right=across[:, 1:].copy(), down=along[1:].copy()
        )
    grid = np.broadcast_to(np.int32(0), (SEQUENCE + 1, SEQUENCE + 1))
    right, down = cells((2, SEQUENCE))
    ours, theirs = race(
        lambda: dungeon.min_health(grid, right=right[None], down=down[:, None]),
        numba(peers.two_sequences, right, down),
        agreeing=2,
    )
    work = f"two sequences of {SEQUENCE:,}, broadcast"
    yield faster(work, ours, "Numba", theirs, 2)
    given = f"a = cells((2, {SEQUENCE})); grid = np.broadcast_to(np.int32(0), {grid.shape})"
    call = "min_health(grid, right=a[:1], down=a[1:].T)"
    yield extra_memory(work, [given], call, 4, "one plane: 1,600 MB")
