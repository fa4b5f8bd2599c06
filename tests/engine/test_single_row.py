"""The Cython core answers the calls that it should, and answers them exactly."""

import pytest

np = pytest.importorskip("numpy")
pytest.importorskip("dungeon._engine.kernel")

import dungeon
from oracles import simple_table
from support import cells_swept

THIN = (3, 2000), (2000, 3), (900, 5)


def solved(grid, **rules):
    """The answer, and the ways in which cells were swept for it."""
    answers = []
    ways = cells_swept(lambda: answers.append(dungeon.min_health(grid, **rules)))
    return *answers, set(ways)


def expected(grid, walls=None, **rules):
    walls = None if walls is None else walls.tolist()
    return simple_table(np.asarray(grid).tolist(), walls, **rules)[0][0]


def losses(shape, dtype="i4"):
    return np.random.default_rng(5).integers(-100, 90, shape).astype(dtype)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
@pytest.mark.parametrize("shape", [*THIN, (70, 90)], ids=str)
def test_it_answers_long_thin_grids_and_the_scalar_backend(compiled, shape, dtype):
    grid = losses(shape, dtype)
    walls = np.random.default_rng(6).random(shape) < 0.004
    least = expected(grid)
    by_columns = np.asfortranarray(grid)
    for rules in [
        {},
        {"floor": -7},
        {"floor": 10**30},
        {"finish": 900},
        {"walls": walls},
        {"walls": np.ones(shape, bool)},
        {"cap": least - 1 or 1},
        {"walls": walls, "cap": least + 300, "floor": 0},
    ]:
        for given in grid, by_columns, grid[::-1, ::-1], memoryview(grid):
            answer, ways = solved(given, **rules)
            assert answer == expected(given, **rules)
            # Five long runs of memory are enough for the lanes.
            is_thin = shape in THIN and not (given is by_columns and shape == (900, 5))
            assert (ways == {"single row"}) == (is_thin or compiled == "scalar")


@pytest.mark.parametrize("cell", [2**31 - 1, -(2**31), 2**31, -(2**31) - 1, -(2**63)])
def test_it_declines_a_gain_that_could_overflow(compiled, cell):
    grid = losses((2000, 3), "i8")
    grid[1000] = cell
    answer, ways = solved(grid)
    assert answer == expected(grid)
    assert (ways == {"single row"}) == (-(2**31) <= cell < 2**31)


def test_a_huge_value_under_a_wall_is_not_read(compiled):
    grid, walls = losses((2000, 3), "i8"), np.zeros((2000, 3), bool)
    grid[7, 1], walls[7, 1] = -(2**63), True
    assert solved(grid, walls=walls) == (expected(grid, walls), {"single row"})


@pytest.mark.parametrize("finish", [2**59, 2**60 + 5, 2**62, 2**70])
def test_a_finish_far_above_the_floor(compiled, finish):
    grid = np.full((2000, 3), 2**31 - 1)
    assert dungeon.min_health(grid, finish=finish) == finish - 2002 * (2**31 - 1)


def test_the_row_is_carried_from_band_to_band(compiled):
    height = 2**24 // 3 + 1000
    grid = np.broadcast_to(np.array([-3, -1, -2], "i1"), (height, 3))
    walls = np.zeros((height, 3), bool)
    walls[500, 1] = True
    assert solved(grid, walls=walls) == (height + 1008, {"single row"})
