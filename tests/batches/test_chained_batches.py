"""The answers of one batch are the starts of the next, though some grids have no route."""

import random

import pytest

np = pytest.importorskip("numpy")

import dungeon
from oracles import Level
from support import random_grid


def scenarios(count):
    rng = random.Random(count)
    grids = [random_grid(rng, 2, 3, -6, 3) for _ in range(count - 2)]
    return [[[-1] * 3] * 2, *grids, [[-9] * 3] * 2]


def expected(grids, floors, cap):
    """For each grid: its need, and the reach table and the health left from that."""
    for grid, floor in zip(grids, floors, strict=True):
        level = Level(grid, floor=floor, cap=floor + cap)
        need = level.min_health(level.health_table())
        reach = [[None] * 3] * 2 if need is None else level.reach_table(need)
        yield need, reach, level.final_health(reach)


def with_none(result):
    if isinstance(result, np.ndarray):
        return with_none(result.tolist())
    if isinstance(result, list):
        return list(map(with_none, result))
    return (
        None if result in (dungeon.NO_ROUTE, dungeon.UNREACHED, np.inf, -np.inf) else result
    )


FORMS = {
    "as it is": lambda needs: needs,
    "floats": lambda needs: needs.astype(float),
    "float32": lambda needs: needs.astype("f4"),
    "scalars": list,
    "a list": lambda needs: needs.tolist(),
    "a Series": lambda needs: pytest.importorskip("pandas").Series(needs),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("decimals", [None, 1])
@pytest.mark.parametrize("count", [2, 40])
def test_a_missing_route_passes_on(backend, form, decimals, count):
    grids = scenarios(count)
    for floors in np.ones(count, int), -np.arange(count) * 7:
        needs, tables, left = map(list, zip(*expected(grids, floors, 8), strict=True))
        rules = {"floor": floors, "cap": floors + 8, "decimals": decimals}
        starts = FORMS[form](dungeon.min_health_batch(np.array(grids), **rules))
        for given in np.array(grids), grids:
            assert with_none(dungeon.final_health_batch(given, starts, **rules)) == left
            assert with_none(dungeon.reach_table_batch(given, starts, **rules)) == tables
        routes = dungeon.best_route_batch(np.array(grids), start=starts, **rules)
        assert with_none(routes.start_health) == needs
    assert needs[0] is not None
    assert needs[-1] is None


def test_none_is_no_route_only_where_a_start_is_required(backend):
    grids = scenarios(2)
    starts = dungeon.min_health_batch(grids, cap=9)
    assert dungeon.final_health_batch(grids, starts, floor=-(10**30)) == [1, None]
    with pytest.raises(TypeError, match=r"^start\[1\] is None"):
        dungeon.best_route_batch(grids, start=starts)


@pytest.mark.parametrize("decimals", [None, 2])
def test_a_death_passes_on(backend, decimals):
    grids = np.array(scenarios(2))
    left = dungeon.final_health_batch(grids, 9, decimals=decimals)
    assert with_none(dungeon.final_health_batch(grids, left, decimals=decimals)) == [
        1,
        None,
    ]


def test_a_grid_with_no_start_is_still_checked(backend):
    with pytest.raises(dungeon.GridError, match=r"^grids\[1\]\[0\]\[0\] is 0.5"):
        dungeon.final_health_batch([[[0]], [[0.5]]], [1, None])


def test_dask_takes_them_too(backend):
    grids = pytest.importorskip("dask.array").from_array(np.array(scenarios(2)), 1)
    starts = dungeon.min_health_batch(grids, cap=9)
    assert with_none(dungeon.final_health_batch(grids, starts)) == [1, None]


def test_a_broadcast_mark_is_still_a_mark(backend):
    grids, marks = np.full((9, 1, 1), -1), np.broadcast_to(np.int64(dungeon.NO_ROUTE), 9)
    assert dungeon.final_health_batch(grids, marks).tolist() == [dungeon.UNREACHED] * 9
    with pytest.raises(ValueError, match=r"^finish\[0\] is NO_ROUTE"):
        dungeon.min_health_batch(-grids, finish=marks)


@pytest.mark.parametrize("decimals", [None, 0])
def test_one_mark_for_all_is_refused_beside_limits_for_each_grid(backend, decimals):
    grids, mark = np.full((2, 1, 1), -1), np.int64(dungeon.NO_ROUTE)
    with pytest.raises(ValueError, match=r"^start is NO_ROUTE"):
        dungeon.final_health_batch(grids, mark, cap=[None, None], decimals=decimals)
    with pytest.raises(ValueError, match=r"^finish is NO_ROUTE"):
        dungeon.min_health_batch(-grids, finish=mark, floor=[0, 1], decimals=decimals)
