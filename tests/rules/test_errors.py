"""Bad input: each call gives the same message, on every backend."""

from array import array
from functools import partial

import pytest

import dungeon
from dungeon import GridError
from support import NINE

NAN = float("nan")


CALLS = {
    "min_health": dungeon.min_health,
    "best_route": dungeon.best_route,
    "health_table": dungeon.health_table,
    "final_health": partial(dungeon.final_health, start=0),
    "reach_table": partial(dungeon.reach_table, start=1),
    "richest route": partial(dungeon.best_route, start=1),
}


@pytest.fixture(params=CALLS)
def call(request, backend):
    return CALLS[request.param]


def message(call, grid, error=GridError, **options):
    with pytest.raises(error) as caught:
        call(grid, **options)
    assert type(caught.value) is error
    return str(caught.value)


@pytest.mark.parametrize(
    ("grid", "beginning"),
    [
        ([[1, 1.5]], "grid[0][1] is 1.5; cells must be whole numbers, unless decimals is"),
        ([[0.0, NAN]], "grid[0][1] is nan; cells must be finite"),
        ([[0], [-float("inf")]], "grid[1][0] is -inf; cells must be finite"),
        ([[1, True]], "grid[0][1] is True; cells must be integers, not bools"),
        ([[1, "2"]], "grid[0][1] is '2'; cells must be integers"),
        ([[None]], "grid[0][0] is None; cells must be integers"),
        ([[1j]], "grid[0][0] is 1j; cells must be integers"),
        ([[[1]]], "grid[0][0] is [1]; cells must be integers"),
        ([[1, 2], [3]], "grid[1] has length 1; every row must have length 2"),
        ([[1], [2, 3]], "grid[1] has length 2; every row must have length 1"),
        ([[1], array("i", [2, 3])], "grid[1] has length 2"),
        ([[1, 0.5], [2]], "grid[0][1] is 0.5"),
        ([1, 2], "grid[0] is 1; a grid must be 2-D"),
        ([[1], 2], "grid[1] is 2; a grid must be 2-D"),
        ([[1], None], "grid[1] is None; a grid must be 2-D"),
        (["12"], "grid[0] is '12'; a grid must be 2-D"),
        ([[1], {0: 1}], "grid[1] is {0: 1}; a grid must be 2-D"),
        ([[1], {1}], "grid[1] is {1}; a grid must be 2-D"),
        (b"12", "grid has shape (2,); a grid must be 2-D"),
        (memoryview(b"\1").cast("?", (1, 1)), "grid[0][0] is True"),
        ([], "grid is empty"),
        ([[]], "grid is empty"),
    ],
)
def test_bad_grids(call, grid, beginning):
    assert message(call, grid).startswith(beginning)


@pytest.mark.parametrize("grid", [7, None, "12", {0: [1]}, {(1,)}, 1.5, list])
def test_what_is_no_grid(call, grid):
    assert message(call, grid, TypeError).startswith("grid must be")


@pytest.mark.parametrize(
    ("walls", "beginning"),
    [
        ([[0, 0, 0]], "walls has shape (1, 3); it must match the grid's (2, 3)"),
        ([[0, 0], [0, 0]], "walls has shape (2, 2)"),
        ([[0, 0, 0], [0]], "walls[1] has length 1"),
        *(
            ([[0, 0, 0], [0, bad, 0]], f"walls[1][1] is {bad!r}; walls must be bools, or 0")
            for bad in (2, -1, 0.5, NAN, None, "X", [], 2**64 + 1)
        ),
    ],
)
def test_bad_walls(call, walls, beginning):
    assert message(call, NINE, walls=walls).startswith(beginning)


@pytest.mark.parametrize(
    ("options", "error", "beginning"),
    [
        ({"floor": 5, "cap": 4}, ValueError, "cap is 4; it must be at least floor, 5"),
        ({"cap": -(2**70)}, ValueError, "cap is -1180591620717411303424"),
        ({"floor": 1.5}, ValueError, "floor is 1.5; it must be an integer"),
        ({"cap": float("inf")}, ValueError, "cap is inf"),
        ({"floor": None}, TypeError, "floor is None"),
        ({"floor": True}, TypeError, "floor is True"),
        ({"cap": "9"}, TypeError, "cap is '9'"),
        ({"threads": 0}, ValueError, "threads is 0; it must be positive, or -1"),
        ({"threads": -2}, ValueError, "threads is -2"),
        ({"walls": 0}, TypeError, "walls must be"),
    ],
)
def test_bad_options(call, options, error, beginning):
    assert message(call, NINE, error, **options).startswith(beginning)
    assert message(dungeon.min_health_batch, [NINE], error, **options).startswith(beginning)


def test_a_bad_start(backend):
    with pytest.raises(ValueError, match="start is 10; it must be at most cap, 9"):
        dungeon.final_health(NINE, 10, cap=9)
    with pytest.raises(ValueError, match=r"start is 1\.5"):
        dungeon.final_health(NINE, 1.5)


def test_false_is_no_walls(call, np):
    assert call(NINE, walls=False) == call(NINE, walls=np.ma.nomask) == call(NINE)


def test_options_are_keywords():
    with pytest.raises(TypeError):
        dungeon.min_health(NINE, None)
    assert issubclass(GridError, ValueError)


def test_an_error_in_the_callers_own_object_gets_through(call):
    class Broken:
        def __index__(self):
            raise ZeroDivisionError("theirs")

    assert message(call, [[0, Broken()]], ZeroDivisionError) == "theirs"
    call([[0, Broken()], [0, 0]], walls=[[0, 1], [0, 0]])


def test_an_error_that_happens_only_once_is_not_lost(call):
    """As when a signal handler raises a timeout in the middle of reading a value."""
    errors = []

    def value():
        if errors:
            raise errors.pop()
        return 1

    class Cell:
        def __index__(self):
            return value()

    class Row(list):
        def __len__(self):
            return value()

    for grid in [[Cell()]], [[0], Row([0])]:
        errors.append(TimeoutError("late"))
        assert message(call, grid, TimeoutError) == "late"


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "g", object])
@pytest.mark.parametrize("order", "CF")
def test_the_first_bad_place_in_row_major_order(call, np, dtype, order):
    grid = np.zeros((70, 90), dtype, order)
    grid[2, 85], grid[3, 0], grid[69, 89] = 1.5, NAN, 0.25
    for given in grid, grid.tolist(), list(grid):
        assert message(call, given).startswith("grid[2][85] is 1.5; ")


@pytest.mark.parametrize("place", [(0, 0), (20, 33), (39, 0), (39, 79)])
def test_a_bad_place_is_found_even_where_no_route_goes(call, np, place):
    name = "[{}][{}]".format(*place)
    grid, walls = np.zeros((40, 80)), np.zeros((40, 80), "u1")
    walls[30] = 1
    grid[place] = NAN
    assert message(call, grid, walls=walls, cap=1).startswith(f"grid{name} is nan")
    for dtype, bad in ("u1", 2), ("u1", 255), ("i4", -1), ("i8", 2**32), ("f8", 0.5):
        mask = walls.astype(dtype)
        mask[place] = bad
        found = message(call, np.zeros((40, 80), "i4"), walls=mask)
        assert found.startswith(f"walls{name} is {bad}")


def test_odd_values_that_are_not_errors_are_passed_over(call, np):
    grid, walls = np.zeros((300, 50)), np.eye(300, 50, dtype=bool)
    grid[walls], grid[7, 0], grid[290, 3] = NAN, 1e300, 0.5
    assert message(call, grid, walls=walls).startswith("grid[290][3] is 0.5")


def test_a_masked_cell_far_down(call, np):
    grid, walls = np.ma.zeros((90, 9)), np.eye(90, 9, dtype=bool)
    grid[walls] = grid[77, 5] = np.ma.masked
    for mask in walls, walls.tolist():
        assert message(call, grid, walls=mask).startswith("grid[77][5] is masked")


def test_bad_arrays(call, np):
    for grid, beginning in [
        (np.zeros(3), "grid has shape (3,)"),
        (np.zeros((1, 2, 3)), "grid has shape (1, 2, 3)"),
        (np.array(5), "grid has shape ()"),
        (np.zeros((0, 3)), "grid is empty"),
        (np.zeros((3, 0)), "grid is empty"),
        (np.ones((9, 9), bool), "grid[0][0] is True"),
        (np.array([["1"]]), "grid[0][0] is '1'"),
        (np.ones((1, 1), complex), "grid[0][0] is (1+0j)"),
        (np.ones((1, 1), "m8[ns]"), "grid[0][0] is 1 nanoseconds"),
        ([[np.True_]], "grid[0][0] is True"),
        (np.ma.masked_equal(NINE, 2), "grid[1][1] is masked"),
        (list(np.ma.masked_equal(NINE, 2)), "grid[1][1] is masked"),
    ]:
        assert message(call, grid).startswith(beginning)


@pytest.mark.parametrize("column", [0, 511, 1024])
def test_a_bad_place_beyond_the_first_block_of_its_row(call, np, column):
    """Moves into a wall in the next block, or the next row, are still no error."""
    grid, walls = np.zeros((3, 1100)), np.zeros((3, 1100), bool)
    right, down = np.zeros((3, 1099)), np.zeros((2, 1100))
    walls[1, 512] = True
    grid[1, 512] = right[1, 511] = right[1, 512] = down[0, 512] = down[1, 512] = NAN
    grid[2, column] = grid[2, -1] = 0.5
    found = message(call, grid, walls=walls, right=right, down=down)
    assert found.startswith(f"grid[2][{column}] is 0.5")
