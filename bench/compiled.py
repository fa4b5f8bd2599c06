"""A Numba loop that calls us on each grid, beside that loop with its own DP."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numba import njit

import dungeon
from batches import stack
from loops import numba_for
from measure import HEADER, Array, Row, faster, race


@njit
def ask_each(grids: Array) -> Array:
    answers = np.empty(len(grids), np.int64)
    for k in range(len(grids)):
        answers[k] = dungeon.min_health(grids[k])
    return answers


def from_numba() -> Iterator[Row]:
    yield HEADER
    for side, target in (7, 0.7), (20, 2), (40, 4):
        grids = stack(side)
        own = [partial(each, grids) for each in numba_for("min_health_batch", grids)]
        ours, theirs = race(partial(ask_each, grids), own, agreeing=2)
        work = f"a call from Numba, {side}x{side}"
        yield faster(work, ours / len(grids), "its own loop", theirs / len(grids), target)
