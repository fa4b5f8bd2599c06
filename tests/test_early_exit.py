"""The early exit must be taken where it can be, and never be fooled."""

import pytest

np = pytest.importorskip("numpy")

from dungeon import GridError, min_health
from oracles import is_least_start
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


def test_a_grid_that_no_sweep_could_finish(compiled):
    """10**12 cells, in which each anti-diagonal holds one value: any route will do."""
    code = """
        import faulthandler, numpy, dungeon
        from numpy.lib.stride_tricks import sliding_window_view

        faulthandler.dump_traceback_later(20, exit=True)
        gains = numpy.resize(numpy.int32([-5, 9, -2]), 2 * 10**6)
        grid = sliding_window_view(gains, 10**6)
        print(dungeon.min_health(grid), dungeon.min_health(grid, floor=-7))
    """
    assert output_of(code) == "6 -2"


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
        with pytest.raises(GridError, match=r"walls\[0\]\[399\]"):
            min_health(grid, walls=walls)
    grid = grid.astype("f4")
    grid[0, -1] = np.nan
    with pytest.raises(GridError, match=r"grid\[0\]\[399\]"):
        min_health(grid)
