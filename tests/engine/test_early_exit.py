"""The early exit must be taken where it can be, and never be fooled."""

import os
from itertools import product

import pytest

np = pytest.importorskip("numpy")

from dungeon import GridError, min_health
from layouts import LAYOUTS
from oracles import Level, is_least_start, simple_table
from support import output_of


def generous(shape, seed=0, dtype="i4"):
    grid = np.random.default_rng(seed).integers(-100, 101, shape, dtype)
    grid[0, 0] = -77
    return grid


def trap_in_the_last_cell(grid):
    grid[-1, -1] = -(10**8)


def barrier_across_the_middle(grid):
    grid[len(grid) // 2] = -(10**8)


def cheaper_far_from_the_diagonal(grid):
    barrier_across_the_middle(grid)
    grid[len(grid) // 2, 0] = 0


def walled_off(grid):
    walls = np.zeros(grid.shape, bool)
    walls[-2] = True
    return {"walls": walls}


def door_far_from_the_diagonal(grid):
    rules = walled_off(grid)
    rules["walls"][-2, 0] = False
    grid[-1] = -(10**5)
    return rules


def gains_lost_to_the_cap(grid):
    grid[-1, -1] = -1500
    return {"cap": 1000}


def moves_that_cost(grid):
    return {"right": -70, "down": -70}


def a_trap_on_the_moves_into_the_last_cell(grid):
    planes = np.zeros((2, *grid.shape), "i4")
    planes[:, -1, -1] = -(10**8)
    return {"right": planes[0, :, 1:], "down": planes[1, 1:]}


def an_easier_entrance(grid):
    grid[50, 0] = 10**6
    return {"entrances": [(0, 0), (50, 0)]}


def an_exit_before_the_first_losses(grid):
    grid[0, 1] = grid[1, 0] = -(10**4)
    return {"exits": [(0, 0), (-1, -1)]}


def an_exit_behind_a_trap(grid):
    grid[-1, 0] = -(10**8)
    return {"exits": (-1, 0)}


TRICKS = [
    trap_in_the_last_cell,
    barrier_across_the_middle,
    cheaper_far_from_the_diagonal,
    walled_off,
    door_far_from_the_diagonal,
    gains_lost_to_the_cap,
]


@pytest.mark.parametrize("shape", [(300, 300), (110, 900), (900, 110)])
@pytest.mark.parametrize("trick", TRICKS)
def test_tricks(compiled, trick, shape):
    grid = generous(shape)
    assert is_least_start(grid, min_health(grid))
    rules = trick(grid) or {}
    for given in grid, np.asfortranarray(grid):
        assert is_least_start(grid, min_health(given, **rules), **rules)


@pytest.mark.parametrize(
    "trick",
    [
        moves_that_cost,
        a_trap_on_the_moves_into_the_last_cell,
        an_easier_entrance,
        an_exit_before_the_first_losses,
        an_exit_behind_a_trap,
    ],
)
def test_tricks_with_doors_and_moves(compiled, trick):
    grid = generous((130, 140))
    rules = trick(grid)
    lists = {k: v.tolist() if hasattr(v, "tolist") else v for k, v in rules.items()}
    needs = simple_table(grid.tolist(), **lists)
    assert min_health(grid, **rules) == Level(grid.tolist(), **lists).min_health(needs)


@pytest.mark.skipif(os.name != "posix", reason="needs mprotect")
def test_cells_far_from_the_route_are_not_read(compiled):
    """The top-right corner lies on unreadable pages, and the gains along the diagonal."""
    code = """
        import ctypes, mmap, numpy, dungeon

        page, protect = mmap.PAGESIZE, ctypes.CDLL(None).mprotect
        i, j = numpy.indices((128, 128))
        for dtype in map(numpy.dtype, ["i1", "i2", "i4", "i8"]):
            memory = numpy.frombuffer(mmap.mmap(-1, 256 * page), "u1")
            offset, strides = page - 104 * dtype.itemsize, (2 * page, dtype.itemsize)
            grid = numpy.ndarray((128, 128), dtype, memory, offset, strides)
            grid[:] = 60 - abs(i - j)
            grid[0, 0] = -5
            for row in grid[:8]:
                address = ctypes.c_void_p(row[104:].ctypes.data)
                assert protect(address, ctypes.c_size_t(page), 0) == 0
            dead_end = (i + j == 121) & (abs(i - j) == 1)
            for rules in {}, {"cap": 500}, {"walls": dead_end}:
                assert dungeon.min_health(grid, **rules) == 6
        print("proved")
    """
    assert output_of(code) == "proved"


def test_a_grid_that_no_sweep_could_finish(compiled):
    """10**12 cells, in which each anti-diagonal holds one value: any route will do."""
    code = """
        import faulthandler, numpy, dungeon
        from numpy.lib.stride_tricks import sliding_window_view

        faulthandler.dump_traceback_later(20, exit=True)
        gains = numpy.resize(numpy.int32([-5, 9, -2]), 2 * 10**6)
        grid = sliding_window_view(gains, 10**6)
        print(dungeon.min_health(grid), dungeon.min_health(grid, floor=-7))
        gains[:60] = -1  # These losses reach beyond the first corner that is tried.
        print(dungeon.min_health(grid), dungeon.min_health(grid, cap=9))
    """
    assert output_of(code).split() == ["6", "-2", "66", "None"]


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
def test_a_route_that_just_survives_or_just_dies(compiled, dtype):
    for layout, last in product(LAYOUTS.values(), [0, 1, 2]):
        grid = np.zeros((100, 103), dtype)
        grid[0, 0], grid[-1, -1] = -5, -1 - last
        grid[np.add(*np.indices(grid.shape)) == 90] = 1
        assert min_health(layout(grid)) == 6 + last
        if dtype != "i1":
            grid[-1, -1] = -256  # With its bytes swapped, this is a gain.
            assert min_health(layout(grid)) == 261
        # Under a cap, gains are lost both in the corner and after it.
        grid[:] = 100
        grid[0, 0], grid[-1, -1] = -5, -19 - last
        assert min_health(layout(grid), cap=20) == (None if last else 6)
        grid[:] = 0
        grid[0, 0], grid[1, :2], grid[0, 1], grid[-1, -1] = -5, 100, 100, -19 - last
        assert min_health(layout(grid), cap=20) == (None if last else 6)


@pytest.mark.parametrize("gain", [2**31, 2**60, 2**61, 2**62, 2**63 - 1])
def test_huge_gains_do_not_open_a_wall_or_wrap(compiled, gain):
    grid = np.full((100, 100), gain)
    assert min_health(grid, **walled_off(grid)) is None
    assert min_health(grid.astype("u8") * 2, **walled_off(grid)) is None
    grid[30:] = -gain
    grid[:, 30:] = -gain
    assert min_health(grid) == (140 - 59) * gain + 1


def test_random_grids_near_the_tipping_point(compiled):
    rng = np.random.default_rng(12)
    for _ in range(60):
        shape = rng.integers(100, 200, 2)
        grid = rng.integers(-100, rng.integers(45, 100), shape, "i1")
        walls = rng.random(shape) < 0.01 if rng.random() < 0.4 else None
        cap = int(rng.integers(150, 900)) if rng.random() < 0.4 else None
        assert is_least_start(grid, min_health(grid, walls=walls, cap=cap), walls, cap=cap)


@pytest.mark.parametrize("shape", [(3, 5000), (5000, 3), (17, 2000), (2000, 15)])
def test_an_oblong_grid(compiled, shape):
    grid = generous(shape)
    assert is_least_start(grid, min_health(grid))


def test_bad_values_off_the_route_are_still_found(compiled):
    grid = generous((400, 400), dtype="i1")
    for dtype in "u1", "i2":
        walls = np.zeros(grid.shape, dtype)
        walls[0, -1] = 2
        for layout in LAYOUTS.values():
            with pytest.raises(GridError, match=r"walls\[0\]\[399\]"):
                min_health(grid, walls=layout(walls))
    grid = grid.astype("f4")
    grid[0, -1] = np.nan
    with pytest.raises(GridError, match=r"grid\[0\]\[399\]"):
        min_health(grid)
