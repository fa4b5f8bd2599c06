"""Unusual inputs that must be exact without dropping to the speed of Python.

Nothing is timed. The tests count the Python functions that a call enters.
"""

import sys
from collections import deque

import pytest

np = pytest.importorskip("numpy")

import dungeon
from dungeon import GridError, min_health
from support import CLASSIC, check_every_call, entered, listed, natively

SIDE = 70


def check_native(grid, given, given_walls=None, start=10**6, **rules):
    check_every_call(grid, given, given_walls, **rules)
    rules["walls"] = given_walls
    natively(min_health, given, **rules)
    natively(dungeon.final_health, given, start, **rules)
    natively(dungeon.best_route, given, **rules, most=3000)
    natively(dungeon.best_route, given, start=start, **rules, most=3000)


def cells(shape=(SIDE, SIDE)):
    return np.random.default_rng(25).integers(-1000, 101, shape)


def sprinkled(value, share, dtype="i8"):
    grid = cells().astype(dtype)
    grid[np.random.default_rng(26).random(grid.shape) < share] = value
    return [list(map(int, row)) for row in grid], grid


def test_the_fallback_is_noticed(compiled):
    answer, counts = entered(min_health, [[-(2**200)]])
    assert answer == 2**200 + 1
    assert "dungeon._fallback" in counts


@pytest.mark.parametrize("cap", [None, 10**15])
@pytest.mark.parametrize(
    ("value", "share"),
    [(-(2**63), 0.001), (-(10**18), 0.2), (-(2**63), 0.6), (2**63 - 1, 0.1)],
)
def test_sentinel_cells(compiled, value, share, cap):
    rows, grid = sprinkled(value, share)
    for given in grid, rows:
        check_native(rows, given, cap=cap)
    natively(dungeon.health_table, rows, cap=cap)
    natively(dungeon.reach_table, rows, 10**6, cap=cap)
    stack = memoryview(grid.reshape(-1, 5, 7))
    expected = [min_health(each, cap=cap) for each in stack.tolist()]
    assert natively(dungeon.min_health_batch, stack, cap=cap, most=2500) == expected


@pytest.mark.parametrize("value", [-1e30, -1e300, 1e300, -(2**500), 2**500])
def test_under_a_cap_a_cell_of_any_size(compiled, value):
    rows, grid = sprinkled(value, 0.01, type(value) if type(value) is float else "O")
    for given in rows, grid.tolist(), grid.astype(float):
        check_native(rows, given, cap=10**15)


@pytest.mark.parametrize("floor", [-sys.maxsize, -(2**63), -(10**30)])
def test_no_floor(compiled, floor):
    check_native(cells().tolist(), cells(), start=0, floor=floor)


def test_numpy_integers_as_options(compiled):
    options = {"floor": np.int64(1), "cap": np.int32(99), "threads": np.int8(1)}
    assert natively(min_health, np.array(CLASSIC), most=1, **options) == 7


def test_a_small_call_enters_only_its_own_function(compiled):
    for grid in CLASSIC, np.array(CLASSIC):
        for call in min_health, dungeon.best_route, dungeon.health_table:
            natively(call, grid, most=1)
        for call in dungeon.final_health, dungeon.reach_table, dungeon.best_route:
            natively(call, grid, start=9, most=1)


def test_a_stack_with_walls_as_lists(compiled):
    stack, walls = cells((200, 8, 8)), cells((200, 8, 8)) > 50
    expected = dungeon.min_health_batch(stack.tolist(), walls=walls.tolist())
    found = natively(dungeon.min_health_batch, stack, walls=walls.tolist(), most=600)
    assert listed(found) == expected


def test_lists_of_numpy_floats(compiled):
    check_native(cells().tolist(), [list(row) for row in cells().astype("f4")])


def test_a_list_of_masked_rows(compiled):
    grid = cells((8, 2000))
    walls = grid > 98
    answer = natively(
        min_health, list(np.ma.array(grid, mask=walls)), walls=walls, most=4000
    )
    assert answer == min_health(grid, walls=walls) is not None


def test_long_deques(compiled):
    class Watched(deque):
        def __getitem__(self, index):
            raise AssertionError("a deque takes linear time to find one cell")

    grid = cells((4, 20_000))
    for kind in deque, Watched:
        assert natively(
            min_health, list(map(kind, grid.tolist())), most=4000
        ) == min_health(grid)


@pytest.mark.parametrize("as_lists", [False, True])
def test_the_error_for_the_last_of_many_cells(compiled, as_lists):
    grid, walls = np.zeros((2, 200_000)), np.zeros((2, 200_000), bool)
    grid[-1, -1] = 0.5
    error = natively(
        min_health, grid.tolist() if as_lists else grid, walls=walls, most=10**4
    )
    assert str(error).startswith("grid[1][199999] is 0.5")


def test_a_long_range_is_refused_at_its_first_row(backend):
    with pytest.raises(GridError, match=r"^grid\[0\] is 0; a grid must be 2-D"):
        min_health(range(10**15))


def test_columns_and_numpy_rows_take_no_python_for_each_grid(compiled):
    pa, pl = map(pytest.importorskip, ["pyarrow", "polars"])
    stack = cells((2000, 3, 3))
    column, answers = pa.array(stack.tolist()), dungeon.min_health_batch(stack).tolist()
    for given in column, pl.Series(column), column.to_pandas(), [*map(list, stack)]:
        dungeon.min_health_batch(given)  # The first call imports.
        assert listed(natively(dungeon.min_health_batch, given)) == answers
