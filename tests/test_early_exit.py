"""The early exit must prove its answer or give none, on grids built to fool it."""

import pytest

np = pytest.importorskip("numpy")

from dungeon import GridError, _backend, min_health
from dungeon._inputs import Level
from dungeon._tile import Tile
from oracles import is_least_start


def settle(grid, walls=None, cap=None, at_any_cost=True):
    level = Level(grid, walls)
    tile = Tile(level.cells, level.walls, 1, cap)
    return _backend.core.settle_early(tile, at_any_cost)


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


@pytest.mark.parametrize("shape", [(300, 300), (70, 4000), (4000, 70), (200, 333)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("trick", TRICKS)
def test_tricks(compiled, trick, order, shape):
    grid = np.asarray(generous(shape), order=order)
    assert is_least_start(grid, settle(grid))
    rules = trick(grid) or {}
    answer = settle(grid, **rules)
    assert answer is NotImplemented or is_least_start(grid, answer, **rules)


@pytest.mark.parametrize("trick", TRICKS)
def test_tricks_at_the_size_where_the_call_tries_it(compiled, trick):
    grid = generous((4000, 4000))
    assert settle(grid, at_any_cost=False) is not NotImplemented
    rules = trick(grid) or {}
    answer = min_health(grid, **rules)
    assert is_least_start(grid, answer, **rules)
    assert min_health(grid, threads=2, **rules) == answer


def test_random_grids_near_the_tipping_point(compiled):
    rng = np.random.default_rng(12)
    proved = 0
    for _ in range(120):
        shape = rng.integers(64, 200, 2)
        grid = rng.integers(-100, rng.integers(35, 70), shape, "i1")
        walls = rng.random(shape) < 0.03 if rng.random() < 0.4 else None
        cap = int(rng.integers(150, 900)) if rng.random() < 0.4 else None
        answer = settle(grid, walls, cap)
        if answer is not NotImplemented:
            proved += 1
            assert is_least_start(grid, answer, walls, cap=cap)
    assert 20 < proved < 110


def test_it_gives_the_calls_answer(compiled):
    grid = generous((4000, 4100), dtype="i1")
    answer = min_health(grid, floor=-5)
    assert is_least_start(grid, answer, floor=-5)
    assert settle(grid, np.zeros(grid.shape, "u1")) == answer + 6


def test_a_grid_too_oblong_for_a_band(compiled):
    for shape in (3, 50000), (50000, 3), (64, 5000):
        grid = generous(shape)
        assert settle(grid) is NotImplemented
        assert is_least_start(grid, min_health(grid))


def test_bad_values_off_the_band_are_still_found(compiled):
    grid = generous((4000, 4000), dtype="i1")
    for dtype in "u1", "i2":
        walls = np.zeros(grid.shape, dtype)
        walls[0, -1] = 2
        with pytest.raises(GridError, match=r"walls\[0\]\[3999\]"):
            min_health(grid, walls=walls)
    grid = grid.astype("f4")
    grid[0, -1] = np.nan
    with pytest.raises(GridError, match=r"grid\[0\]\[3999\]"):
        min_health(grid)
