"""The Cython core answers the calls that it should, and answers them exactly."""

import pytest

np = pytest.importorskip("numpy")
pytest.importorskip("dungeon._engine.kernel")

import dungeon
from oracles import simple_table
from support import cells_swept

THIN = (1, 5000), (2500, 2), (3, 2000), (2000, 3), (900, 5)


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


def with_gaps(grid):
    return grid.repeat(2, axis=1)[:, ::2]


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
@pytest.mark.parametrize("shape", [*THIN, (70, 90)], ids=str)
def test_it_answers_the_scalar_backend_and_thin_rows_with_gaps(compiled, shape, dtype):
    grid = losses(shape, dtype)
    walls = np.random.default_rng(6).random(shape) < 0.004
    least = expected(grid)
    by_columns, gapped = np.asfortranarray(grid), with_gaps(grid)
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
        for given in grid, by_columns, grid[::-1, ::-1], memoryview(grid), gapped:
            answer, ways = solved(given, **rules)
            assert answer == expected(given, **rules)
            is_kept = given is gapped and shape in [(2000, 3), (900, 5)]
            assert (ways == {"single row"}) == (is_kept or compiled == "scalar")


@pytest.mark.parametrize("cell", [2**31 - 1, -(2**31), 2**31, -(2**31) - 1, -(2**63)])
def test_it_declines_a_gain_that_could_overflow(compiled, cell):
    grid = losses((2000, 3), "i8")
    grid[1000] = cell
    answer, ways = solved(with_gaps(grid))
    assert answer == expected(grid)
    assert (ways == {"single row"}) == (-(2**31) <= cell < 2**31)


def test_a_huge_value_under_a_wall_is_not_read(compiled):
    grid, walls = losses((2000, 3), "i8"), np.zeros((2000, 3), bool)
    grid[7, 1], walls[7, 1] = -(2**63), True
    assert solved(with_gaps(grid), walls=walls) == (expected(grid, walls), {"single row"})


@pytest.mark.parametrize("finish", [2**59, 2**60 + 5, 2**62, 2**70])
def test_a_finish_far_above_the_floor(compiled, finish):
    grid = with_gaps(np.full((2000, 3), 2**31 - 1))
    assert dungeon.min_health(grid, finish=finish) == finish - 2002 * (2**31 - 1)


def test_the_row_is_carried_from_band_to_band(compiled):
    height = 2**24 // 3 + 1000
    grid = with_gaps(np.tile(np.array([-3, -1, -2], "i1"), (height, 1)))
    walls = np.zeros((height, 3), bool)
    walls[500, 1] = True
    assert solved(grid, walls=walls) == (height + 1008, {"single row"})
