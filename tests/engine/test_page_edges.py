"""Planes that begin or end beside an unreadable page: a read beyond them is a crash."""

import ctypes
import mmap
import os
import random

import pytest

np = pytest.importorskip("numpy")

from dungeon import min_health_batch
from layouts import DTYPES, whole_range
from oracles import simple_table
from support import check_every_call, listed, random_grid, random_moves, random_walls

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs mprotect")

DIRECTIONS = [(order, step) for order in "CF" for step in (1, -1)]


def fenced(values, dtype, at_end, order, step):
    array, page = np.array(values, dtype), mmap.PAGESIZE
    room = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    for fence in memory, memory[-page:]:
        address = ctypes.c_void_p(fence.ctypes.data)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
    offset = page + (room - array.nbytes) * at_end
    placed = np.ndarray(array.shape, dtype, memory, offset, order=order)
    placed = placed[(slice(None, None, step),) * array.ndim]
    placed[...] = array
    return placed


@pytest.mark.parametrize("at_end", [False, True], ids=["at the start", "at the end"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_plane(compiled, dtype, at_end):
    low = max(-30, whole_range(dtype)[0])
    shapes = [(2, 2), (6, 23), (17, 8), (16, 32), (33, 19), (66, 21)]
    if dtype in ("i1", "i8", "f4"):  # Segments load as stacks do, which have every type.
        shapes += (256, 2), (3, 289)
    for shape in shapes:
        rng = random.Random(6)
        grid, moves = random_grid(rng, *shape, low, 9), random_moves(rng, *shape, low, 9)
        walls, lines = random_walls(rng, *shape, 0.05), {"right": moves["right"][0]}
        lines["down"] = [row[:1] for row in moves["down"]]
        for direction in DIRECTIONS:
            given = fenced(grid, dtype, at_end, *direction)
            mask = fenced(walls, "?" if shape[0] % 2 else dtype, at_end, *direction)
            check_every_call(grid, given)
            check_every_call(grid, given, mask, walls=walls, cap=400)
            rules = moves if direction[1] == 1 or shape[1] % 2 else lines
            forms = {k: fenced(v, dtype, at_end, *direction) for k, v in rules.items()}
            check_every_call(grid, given, forms=forms, **rules)


@pytest.mark.parametrize("at_end", [False, True], ids=["at the start", "at the end"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_stacks(compiled, dtype, at_end):
    rng, low = random.Random(6), max(-30, whole_range(dtype)[0])
    for count, *shape in (32, 1, 1), (33, 3, 3), (64, 5, 7), (17, 2, 16):
        grids = [random_grid(rng, *shape, low, 9) for _ in range(count)]
        walls = [random_walls(rng, *shape) for _ in grids]
        plain = [simple_table(grid)[0][0] for grid in grids]
        walled = [simple_table(*level)[0][0] for level in zip(grids, walls, strict=True)]
        for direction in DIRECTIONS:
            stack = fenced(grids, dtype, at_end, *direction)
            masks = fenced(walls, "?", at_end, *direction)
            assert min_health_batch(stack).tolist() == plain
            assert listed(min_health_batch(stack, walls=masks)) == walled
            corners = [simple_table([r[-2:] for r in grid[-2:]])[0][0] for grid in grids]
            assert min_health_batch(stack[:, -2:, -2:]).tolist() == corners
