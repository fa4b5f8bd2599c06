"""Entrances, exits, and gains on the moves."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import dungeon
import peers
from measure import HEADER, Array, Row, cells, faster, faster_or_bound, race, within
from peers import numba
from scale import extra_memory

SIDES = 200, 2000
SEQUENCE = 20_000


def race_doors(grid: Array, doors: dict[str, object], *as_cells: Array) -> list[float]:
    """Ours, Numba's, and ours from corner to corner."""
    return race(
        partial(dungeon.min_health, grid, **doors),
        numba(peers.with_doors, grid, *map(np.ascontiguousarray, as_cells)),
        partial(dungeon.min_health, grid),
        agreeing=2,
    )


def doors_at(side: int) -> Iterator[Row]:
    grid, size = cells((side, side)), f"{side}x{side}"
    places = np.moveaxis(np.indices(grid.shape), 0, -1)
    for first, last, entrances, exits in (
        ("top", "bottom", places[0], places[-1]),
        ("left", "right", places[:, 0], places[:, -1]),
    ):
        doors: dict[str, object] = {"entrances": first, "exits": last}
        ours, _, corners = race_doors(grid, doors, entrances, exits)
        yield within(f"{first} to {last}, {size}", ours, "the corners", corners, 1.3)

    # With the last cell among them, no part of the grid can be left out.
    chosen = np.random.default_rng(2).choice(grid.size - 1, 49, replace=False)
    scattered = places.reshape(-1, 2)[[*np.sort(chosen), -1]]
    steps = np.arange(side)
    for name, exits in (
        ("50 scattered exits", scattered),
        ("exits on the diagonal", places[steps, steps]),
        ("exits on the other diagonal", places[steps, steps[::-1]]),
    ):
        ours, theirs, corners = race_doors(grid, {"exits": exits}, places[0, :1], exits)
        yield faster(f"{name}, {size}", ours, "Numba", theirs, 1)
        if exits is scattered and side == 2000:
            yield within(f"{name}, {size}", ours, "the corners", corners, 3)


def doors() -> Iterator[Row]:
    yield HEADER
    for side in SIDES:
        yield from doors_at(side)


def full_planes(side: int) -> Row:
    grid, across, along = cells((3, side, side))
    right, down = across[:, 1:].copy(), along[1:].copy()
    seconds = race(
        lambda: dungeon.min_health(grid, right=right, down=down),
        numba(peers.with_moves, grid, right, down),
        lambda: (grid.max(), right.max(), down.max()),
        agreeing=2,
    )
    return faster_or_bound(f"full `right` and `down`, {side}x{side}", seconds, 2.5, 0.6)


def moves() -> Iterator[Row]:
    yield HEADER
    yield from map(full_planes, SIDES)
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
