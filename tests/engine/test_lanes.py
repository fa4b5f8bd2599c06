"""The vector code does the work that it should. No answer would show if it did not."""

import sys

import pytest

np = pytest.importorskip("numpy")
pytest.importorskip("dungeon._engine.kernel")

import dungeon
from conftest import COMPILED, use
from support import cells_swept, check_every_call, without


@pytest.fixture(params=[each for each in COMPILED if each.values != ("scalar",)])
def vector(request):
    yield from use(request.param)


def shares(call, grid, *arguments, **options):
    """The cells that each way of sweeping takes, as a share of those in `grid`."""
    swept = cells_swept(lambda: call(grid, *arguments, **options))
    return {way: cells / np.size(grid) for way, cells in swept.items()}


def losses(shape, dtype="i4"):
    return np.random.default_rng(40).integers(-100, 11, shape).astype(dtype)


def test_the_scalar_backend_and_tiny_grids_use_scalar_code(compiled):
    side = 100 if compiled == "scalar" else 3
    assert shares(dungeon.final_health, losses((side, side)), 10**5) == {"scalar": 1}
    assert shares(dungeon.min_health, losses((3, 3))) == {"scalar": 1}


@pytest.mark.parametrize("dtype", ["i2", "i4", "i8", "f8"])
@pytest.mark.parametrize("side", [26, 90])
def test_every_call_is_swept_in_32_bit_lanes(vector, dtype, side):
    grid, walls = losses((side, side), dtype), np.eye(side, k=3, dtype=bool)
    for rules in {}, {"walls": walls, "cap": 10**6}, {"right": -1, "down": grid[1:]}:
        for given in grid, grid.T, grid.tolist():
            for call in dungeon.min_health, dungeon.health_table, dungeon.best_route:
                assert shares(call, given, **rules) == {"strips 32": 1}
            for call in dungeon.final_health, dungeon.reach_table:
                assert shares(call, given, 10**5, **rules) == {"strips 32": 1}


def test_large_needs_are_swept_in_64_bit_lanes(vector):
    swept = shares(dungeon.min_health, losses((900, 900), "i8") << 32)
    assert swept["strips 64"] == 1
    assert swept.keys() <= {"strips 32", "strips 64"}
    assert swept.get("strips 32", 0) < 0.2


@pytest.mark.parametrize("order", "CF")
def test_int8_cells_are_swept_in_16_bit_lanes(vector, order):
    grid = np.asarray(losses((2048, 2048), "i1"), order=order)
    assert shares(dungeon.min_health, grid)["strips 16"] > 0.8


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "f4"])
@pytest.mark.parametrize("side", [3, 7, 40])
def test_a_stack_has_one_grid_in_each_lane(vector, dtype, side):
    grids = losses((320, side, side), dtype)
    for rules in {}, {"walls": grids == 0, "cap": 10**4}:
        assert shares(dungeon.min_health_batch, grids, **rules) == {"stacks 16": 1}
        assert shares(dungeon.best_route_batch, grids, **rules) == {"stacks 16": 1}
    assert shares(dungeon.min_health_batch, grids * np.int32(9000)) == {"stacks 32": 1}


def test_a_column_of_mixed_shapes_stays_in_the_lanes(vector):
    column = pytest.importorskip("pyarrow").array([[[-1, -2]], [[-1], [-2]], [[1]]] * 50)
    assert cells_swept(lambda: dungeon.min_health_batch(column)) == {"stacks 16": 250}


def test_one_grid_with_huge_cells_widens_only_its_group(vector):
    grids = losses((3200, 5, 5), "i8")
    grids[1000] <<= 40
    swept = shares(dungeon.min_health_batch, grids)
    assert swept["stacks 16"] >= 0.98
    assert swept["stacks 64"] <= 0.01


def test_every_question_and_rule_stays_in_the_lanes(vector):
    grids, limits = losses((320, 5, 130)), np.arange(320) + 10**5
    for given in grids, grids.T.copy().T, np.broadcast_to(grids[0], grids.shape):
        for rules in [
            {"right": -1, "down": grids[:, 1:]},
            {"walls": grids[0] == 0, "right": grids[0, :1, 1:], "floor": -limits},
            {"cap": limits.tolist(), "entrances": "top", "exits": [(3, 9), (-1, -2)]},
        ]:
            back, forth = without(rules, "entrances"), without(rules, "exits")
            for swept in [
                shares(dungeon.min_health_batch, given, **rules),
                shares(dungeon.final_health_batch, given, limits, **rules),
                shares(dungeon.health_table_batch, given, **back),
                shares(dungeon.reach_table_batch, given, 10**4, **forth),
            ]:
                assert swept.keys() <= {"stacks 16", "stacks 32"}
                assert sum(swept.values()) == pytest.approx(1)


def test_moves_that_are_nan_at_the_walls_stay_in_the_lanes(vector):
    grids = losses((320, 7, 7))
    heights = np.where(grids > 0, np.nan, grids)
    moves = {"right": np.diff(heights, axis=2), "down": np.diff(heights, axis=1)}
    assert shares(dungeon.min_health_batch, grids, walls=grids > 0, **moves) == {
        "stacks 16": 1
    }


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_decimals_stay_in_the_lanes_with_nan_under_the_walls(vector, dtype):
    for call, shape, way in [
        (dungeon.min_health, (90, 90), "strips 32"),
        (dungeon.min_health_batch, (320, 7, 7), "stacks 16"),
    ]:
        walls = losses(shape) > 5
        amounts = np.where(walls, np.nan, losses(shape) / 100).astype(dtype)
        assert shares(call, amounts, walls=walls, decimals=2) == {way: 1}


def test_one_grid_beyond_the_lanes_takes_no_other_group_with_it(vector):
    grids, starts = losses((3200, 5, 5), "i8"), [10**4] * 3200
    grids[1000, 0, :2], starts[2000] = (2**62, -(2**62)), 2**62
    assert shares(dungeon.final_health_batch, grids, starts)["stacks 16"] >= 0.96


def test_a_finish_keeps_the_lanes_and_the_early_exit(vector):
    for call in dungeon.min_health, dungeon.health_table, dungeon.best_route:
        assert shares(call, losses((90, 90)), finish=500) == {"strips 32": 1}
    grids = losses((320, 7, 7))
    assert shares(dungeon.min_health_batch, grids, finish=range(320)) == {"stacks 16": 1}
    assert sum(shares(dungeon.min_health, -losses((300, 300)), finish=500).values()) < 0.1


def test_a_trip_sweeps_only_the_rectangle_between_its_doors(vector):
    grid, trip = losses((400, 400)), {"entrances": (100, 200), "exits": (139, 299)}
    for call in dungeon.min_health, dungeon.best_route:
        assert shares(call, grid, **trip) == {"strips 32": 40 * 100 / 400**2}


@pytest.mark.parametrize("shape", [(3, 250), (250, 3), (200, 12)])
def test_short_thin_grids_use_scalar_code(vector, shape):
    assert shares(dungeon.health_table, losses(shape)) == {"scalar": 1}


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "f8"])
@pytest.mark.parametrize("shape", [(1, 3000), (10, 3000), (3000, 3), (3000, 19)], ids=str)
def test_long_thin_grids_are_swept_in_segments(vector, shape, dtype):
    """Only the few rows that do not fill a span are left, so no guess may fail."""
    grid = losses(shape, dtype)
    walls = np.random.default_rng(1).random(shape) < 0.05
    walls[0] = walls[:, -1] = False
    tight = {"cap": dungeon.min_health(grid) // 2}
    planes = {"right": grid[:, 1:], "down": grid[1:]}
    for rules in {}, tight, {"walls": walls}, {"right": -1, "down": -2}, planes:
        for call in dungeon.min_health, dungeon.health_table, dungeon.best_route:
            assert shares(call, grid, **rules)["segments"] > 0.98
        start = rules.get("cap", 10**6)
        for call in dungeon.final_health, dungeon.reach_table:
            assert shares(call, grid, start, **rules)["segments"] > 0.98


@pytest.mark.parametrize("shape", [(4, 3000), (3000, 4)], ids=str)
def test_doors_along_either_side_stay_in_segments(vector, shape):
    for doors in ("left", "right"), ("top", "bottom"), ((0, 0), [(2, 2), (-1, -1)]):
        rules = dict(zip(["entrances", "exits"], doors, strict=True))
        for call in dungeon.min_health, dungeon.best_route:
            assert shares(call, losses(shape), **rules)["segments"] > 0.98


@pytest.mark.parametrize("shape", [(11, 500), (500, 20)])
def test_long_grids_of_a_few_more_lines_use_strips(vector, shape):
    for grid in losses(shape), losses(shape).T:
        for call in dungeon.min_health, dungeon.health_table, dungeon.best_route:
            assert shares(call, grid, right=-1) == {"strips 32": 1}
        check_every_call(grid.tolist(), grid, right=-1, entrances="left", exits="right")


def test_huge_values_that_change_nothing_do_not_widen_the_lanes(vector):
    grid = losses((90, 90), "f4")
    assert shares(dungeon.reach_table, grid, sys.maxsize) == {"strips 32": 1}
    grid[::7, 3::5] = np.finfo("f4").min
    assert shares(dungeon.min_health, grid, cap=10**6) == {"strips 32": 1}
    for amounts in grid / 100, grid.astype("f8") / 100:
        assert shares(dungeon.min_health, amounts, cap=10**4, decimals=2) == {
            "strips 32": 1
        }


def test_a_death_by_exactly_1_in_a_64_bit_lane(vector):
    # It leaves the least int64 in the lane. To negate that would overflow, which only the
    # sanitizers can see.
    left = np.arange(-31, 33)
    grids = np.full((64, 2, 2), -(2**40))
    grids[:, -1, -1] += left
    start = 3 * 2**40
    assert "stacks 64" in shares(dungeon.final_health_batch, grids, start)
    expected = np.where(left > 0, left, dungeon.UNREACHED)
    assert dungeon.final_health_batch(grids, start).tolist() == expected.tolist()
