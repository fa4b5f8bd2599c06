"""`decimals` against exact arithmetic on whole units."""

import random
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import inf, nan

import pytest

np = pytest.importorskip("numpy")

import dungeon
from dungeon import GridError
from layouts import LAYOUTS
from oracles import Level, simple_table
from support import fields, without

AMOUNTS = "right", "down", "floor", "cap", "finish", "start"


def units(value, decimals):
    if isinstance(value, list | np.ndarray):
        return [units(each, decimals) for each in value]
    if isinstance(value, np.generic):
        value = value.item()
    return value and round(value * 10**decimals)


def amounts(value, decimals):
    if isinstance(value, list | tuple):
        return type(value)(amounts(each, decimals) for each in value)
    return None if value is None else value / 10**decimals


def plain(result, blank):
    """As lists, with a check that every health is a float."""
    if hasattr(result, "dtype"):
        assert result.dtype == "f8"
        return plain(np.where(result == blank, None, result).tolist(), blank)
    if isinstance(result, list):
        return [plain(each, blank) for each in result]
    assert result is None or type(result) is float
    return result


def answers(grid, k, **rules):
    """What each call should give."""
    rules = {"floor": 1} | rules
    whole = {name: units(x, k) if name in AMOUNTS else x for name, x in rules.items()}
    level, start = Level(units(grid, k), **without(whole, "start")), whole["start"]
    needs, reach = level.health_table(), level.reach_table(start)
    routes = [
        route and (route[0] / 10**k, *route[1:3], amounts(route[3], k), route[4])
        for route in (level.safest_route(needs), level.richest_route(reach, start))
    ]
    healths = [level.min_health(needs), level.final_health(reach), needs, reach]
    return *amounts(healths, k), *routes


def check(grid, k, given=None, **rules):
    given = grid if given is None else given
    least, left, needs, reach, safest, richest = answers(grid, k, **rules)
    forth = rules | {"decimals": k}
    back = without(forth, "start")
    assert plain(dungeon.min_health(given, **back), inf) == least
    assert plain(dungeon.final_health(given, **forth), inf) == left
    assert fields(dungeon.best_route(given, **back)) == safest
    assert fields(dungeon.best_route(given, **forth)) == richest
    if hasattr(given, "dask"):
        return
    assert plain(dungeon.health_table(given, **without(back, "entrances")), inf) == needs
    table = dungeon.reach_table(given, **without(forth, "exits", "finish"))
    assert plain(table, -inf) == reach
    if safest:
        start, moves, path, health, _ = safest
        options = without(back, "entrances", "exits", "finish")
        played = dungeon.play(given, moves, start, entrance=path[0], **options)
        assert (played.path, played.health) == (path, health)
        assert played.need == start or "finish" in rules


def some_rules(rng, height, width):
    return {
        "walls": (rng.random((height, width)) < 0.03).tolist(),
        "right": rng.uniform(-1, 0.5, (height, width - 1)),
        "down": -0.125,
        "floor": Decimal("0.255"),
        "cap": 5 * (height + width) + 0.005,
        "finish": Fraction(7, 3),
        "start": np.float32(4.7 * (height + width)),
        "entrances": "top",
    }


@pytest.mark.parametrize("decimals", [0, 1, 2, 3, 6, 9])
@pytest.mark.parametrize("shape", [(1, 2), (3, 4), (24, 24), (3, 70)], ids=str)
def test_every_call_under_every_rule(backend, decimals, shape):
    rng = np.random.default_rng(decimals)
    grid = rng.uniform(-5, 3, shape).round(3)  # Many lie on a half, or just beside one.
    for given in grid, grid.tolist(), list(grid), memoryview(grid):
        check(grid, decimals, given, start=200)
        check(grid, decimals, given, **some_rules(np.random.default_rng(1), *shape))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_type_and_layout(backend, layout):
    values = np.random.default_rng(60).uniform(0, 50, (21, 23))
    for dtype in "f2", "f4", "f8", ">f8", "g", "i1", "u2", ">i4", "i8", "u8":
        grid = (values if "u" in dtype else 20 - values).astype(dtype)
        exact = grid.astype("f8") if dtype == "g" else grid
        for decimals in 2, 9:
            check(exact, decimals, LAYOUTS[layout](grid), start=500)


def test_a_long_double_is_first_made_a_float64(backend):
    grid = np.array([[-2.5]], "g") - np.finfo("g").eps * 2
    expected = -round(float(grid[0, 0]))
    for given in grid, memoryview(grid), [memoryview(grid[0])], [[grid[0, 0]]]:
        assert dungeon.min_health(given, floor=0, decimals=0) == expected


@pytest.mark.parametrize("order", "CF")
@pytest.mark.slow
def test_a_grid_of_many_tiles(compiled, order):
    rng = np.random.default_rng(61)
    grid = np.asarray(rng.uniform(-5, 3, (70, 600)), order=order)
    grid[40, 300] = -1e9
    check(grid, 2, start=3000)
    check(grid, 2, grid.tolist(), **some_rules(rng, 70, 600))
    gains = rng.integers(-3, 9, (120, 120))  # With no decimals, it would exit early.
    check(np.asarray(gains, order=order), 1, start=30)


def test_threads_change_nothing(compiled, started_threads):
    grid = np.random.default_rng(62).uniform(-5, 3, (2100, 2100))
    expected = dungeon.min_health(np.rint(grid * 100), floor=100) / 100
    assert dungeon.min_health(grid, decimals=2, threads=2) == expected
    assert started_threads


@pytest.mark.parametrize("kind", [Decimal, Fraction])
def test_exact_numbers_round_to_even(backend, kind):
    rng = random.Random(63)
    grid = [[kind(rng.randint(-900, 500) * 5) / 1000 for _ in range(6)] for _ in range(5)]
    check(grid, 2, start=kind("30.005"), right=kind("-0.015"), cap=kind("31.5"))
    check(grid, 2, np.array(grid), start=30)


def test_cents_are_never_a_cent_off(backend):
    cents = np.arange(-3000, 0)
    needs = dungeon.min_health_batch((cents / 100)[:, None, None], floor=0, decimals=2)
    assert [f"{need:.2f}" for need in needs] == [
        str(Decimal(-x).scaleb(-2)) for x in cents.tolist()
    ]


def test_huge_integers_are_scaled_exactly(backend):
    for dtype, huge in ("i8", 2**63 - 1), ("O", 2**200 + 1), ("i4", 2**31 - 1):
        grid = np.array([[huge, -huge, -3]], dtype)
        assert dungeon.min_health(grid, decimals=9) == 4
        assert (
            dungeon.min_health_batch(np.array([grid] * 9), decimals=9).tolist() == [4] * 9
        )
    assert (
        dungeon.min_health(np.array([[2**64 - 1, 1]], "u8"), right=[-(2**64)], decimals=9)
        == 2
    )


def test_frames_and_columns(backend):
    pd, pl, pa = map(pytest.importorskip, ["pandas", "polars", "pyarrow"])
    grid = [[Decimal(cents).scaleb(-2) for cents in row] for row in ([-105, -7], [29, -57])]
    columns = dict(zip("ab", map(list, zip(*grid, strict=True)), strict=True))
    floats = {name: [*map(float, column)] for name, column in columns.items()}
    for make in pd.DataFrame, pl.DataFrame, pa.table:
        check(grid, 2, make(columns), start=9)
        check(grid, 2, make(floats), start=9)
    mixed = [grid, grid[:1]] * 9
    as_floats = [np.array(each, float).tolist() for each in mixed]
    walls = pa.array([[[False, True], [False, False]], [[False, False]]] * 9)
    for column in pa.array(mixed), pl.Series(pa.array(mixed)), pa.array(as_floats):
        cap = pa.array([Decimal("2.2"), None] * 9)
        needs = dungeon.min_health_batch(column, cap=cap, walls=walls, decimals=2)
        assert needs.tolist() == [inf, 2.12] * 9


def test_on_dask(backend):
    da, rng = pytest.importorskip("dask.array"), np.random.default_rng(64)
    grid = rng.uniform(-5, 3, (7, 8))
    with pytest.importorskip("dask").config.set(scheduler="synchronous"):
        check(grid, 2, da.from_array(grid, 4), **some_rules(rng, 7, 8))
        stack = da.from_array(np.array([grid] * 3), (2, 7, 8))
        needs = dungeon.min_health_batch(stack, right=-0.5, decimals=2)
        assert needs.tolist() == [answers(grid, 2, right=-0.5, start=1)[0]] * 3
        grid[5, 6] = nan
        with pytest.raises(GridError, match=r"^grid\[5\]\[6\] is nan"):
            dungeon.min_health(da.from_array(grid, 4), decimals=2)


@pytest.mark.parametrize("count", [3, 70])
@pytest.mark.parametrize("decimals", [1, 4, 9])
def test_batches(backend, count, decimals):
    rng = np.random.default_rng(count)
    grids, starts = rng.uniform(-5, 3, (count, 3, 4)), rng.uniform(0, 20, count)
    shared = without(some_rules(rng, 3, 4), "start", "entrances", "finish")
    shared["right"] = shared["right"].tolist()
    each = [
        answers(grid, decimals, start=x, **shared)
        for grid, x in zip(grids, starts, strict=True)
    ]
    least, left, needs, reach, safest, richest = map(list, zip(*each, strict=True))
    options = shared | {"decimals": decimals}
    for given, start in (
        (grids, starts),
        (memoryview(grids), [*starts]),
        (grids.tolist(), starts),
    ):
        assert plain(dungeon.min_health_batch(given, **options), inf) == least
        assert plain(dungeon.final_health_batch(given, start, **options), -inf) == left
        assert plain(dungeon.health_table_batch(given, **options), inf) == needs
        assert plain(dungeon.reach_table_batch(given, start, **options), -inf) == reach
    assert [*map(fields, dungeon.best_route_batch(list(grids), **options))] == safest
    routes = dungeon.best_route_batch(grids, start=starts, **options)
    assert plain(routes.start_health, inf) == [route and route[0] for route in richest]
    assert ["".join("RD"[move] for move in row if move >= 0) for row in routes.moves] == [
        route[1] if route else "" for route in richest
    ]


@pytest.mark.parametrize(
    ("value", "problem"),
    [(nan, "must be finite"), (-inf, "must be finite"), (1e308, "too large")],
)
def test_a_bad_value_is_named_unless_a_wall_covers_it(backend, value, problem):
    for side in 2, 30, 140:
        grid, walls = np.full((side, side), -0.5), np.zeros((side, side), bool)
        grid[1, 0], walls[1, 0] = value, True
        for given in grid, grid.tolist(), list(grid):
            with pytest.raises(GridError, match=rf"^grid\[1\]\[0\] is .*{problem}"):
                dungeon.min_health(given, decimals=2)
            with pytest.raises(GridError, match=rf"^right\[1\]\[0\] is .*{problem}"):
                dungeon.min_health(0 * walls, right=grid[:, :-1], decimals=2)
            assert dungeon.min_health(given, walls=walls, decimals=2) == side + 0.5
    stack = np.zeros((70, 2, 2))
    stack[66, 1, 0] = value
    with pytest.raises(GridError, match=rf"^grids\[66\]\[1\]\[0\] is .*{problem}"):
        dungeon.min_health_batch(stack, decimals=2)
    with pytest.raises(ValueError, match=r"^floor\[66\] is .*must be a finite number"):
        dungeon.min_health_batch(np.ones((70, 2, 2)), floor=stack[:, 1, 0], decimals=2)
    with pytest.raises(ValueError, match=r"^floor is .*must be a finite number"):
        dungeon.min_health([[1]], floor=value, decimals=2)


def test_a_result_too_large_for_a_float(backend):
    for form in list, np.array:
        most = dungeon.min_health(form([[-9999999999999.99]]), floor=0, decimals=2)
        assert most == 9999999999999.99
        for loss in -1e13, -1e30:
            grid = [[loss, 0.0]]
            for place, call in {
                "grid": partial(dungeon.best_route, form(grid)),
                "grid[0][0]": partial(dungeon.health_table, form(grid)),
                "grids[1]": partial(dungeon.min_health_batch, form([[[0, 0]], grid])),
                "grids[0][0][0]": partial(dungeon.health_table_batch, form([grid])),
                "grids[0]": partial(dungeon.best_route_batch, form([grid])),
            }.items():
                with pytest.raises(OverflowError, match="fewer decimals") as caught:
                    call(floor=0, decimals=2)
                assert str(caught.value).startswith(f"{place} has")
            with pytest.raises(OverflowError, match="fewer decimals"):
                dungeon.min_health(form(grid), floor=0, decimals=2)


def test_the_callers_own_overflow_is_not_reworded(backend):
    def failing(first):
        yield first
        raise OverflowError("math range error")

    for call, first in (dungeon.min_health, [1]), (dungeon.min_health_batch, [[1]]):
        with pytest.raises(OverflowError, match=r"^math range error$"):
            call(failing(first), decimals=2)


def test_bad_options(backend):
    for call, grid in (
        (dungeon.min_health, [[1]]),
        (dungeon.min_health_batch, np.ones((9, 1, 1))),
    ):
        for decimals in -1, 10:
            with pytest.raises(ValueError, match="it must be from 0 to 9"):
                call(grid, decimals=decimals)
        for decimals in "2", True:
            with pytest.raises(TypeError, match=r"^decimals is"):
                call(grid, decimals=decimals)
        with pytest.raises(
            ValueError, match=r"^cap is 0.25; it must be at least floor, 0.5$"
        ):
            call(grid, floor=0.5, cap=0.25, decimals=2)
        with pytest.raises(ValueError, match=r"^floor is 0.5; .* unless decimals is given"):
            call(grid, floor=0.5)
        with pytest.raises(TypeError, match=r"^floor is True"):
            call(grid, floor=True, decimals=2)


def test_integers_beside_floats_in_a_frame_stay_exact(backend):
    pd, pl, pa = map(pytest.importorskip, ["pandas", "polars", "pyarrow"])
    for large in 2**32 - 3, 10**10 + 1, 10**14 + 1:
        for make in pd.DataFrame, pl.DataFrame, pa.table:
            frame = make({"a": [large], "b": [-large - 2], "c": [0.0]})
            assert dungeon.min_health(frame, decimals=9) == 3


def test_any_whole_number_of_decimals(backend):
    for decimals in 2.0, np.float64(2), np.int8(2), Decimal(2), np.array(2):
        assert dungeon.min_health([[-1.25]], decimals=decimals) == 2.25
        for grids in [[[-1.25]]], np.array([[[-1.25]]]):
            assert list(dungeon.min_health_batch(grids, decimals=decimals)) == [2.25]


@pytest.mark.parametrize("decimals", [0, 2])
def test_no_route_is_no_health(backend, decimals):
    grids, needs = np.full((9, 1, 2), -1), np.array([9] * 8 + [dungeon.NO_ROUTE])
    with pytest.raises(ValueError, match=r"^finish is NO_ROUTE"):
        dungeon.min_health(grids[0], cap=5, finish=needs[-1], decimals=decimals)
    for starts in needs, list(needs):
        left = dungeon.final_health_batch(grids, starts, decimals=decimals)
        assert left.tolist() == [7] * 8 + [-np.inf]
    assert dungeon.min_health(grids[0], cap=needs[-1], decimals=decimals) == 3
    assert dungeon.min_health_batch(grids, cap=needs, decimals=decimals).tolist() == [3] * 9


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("shape", [(40, 40), (3, 600)], ids=str)
def test_huge_amounts_under_a_cap_are_walls_and_refills(backend, np, dtype, shape):
    rng = np.random.default_rng(9)
    amounts = (rng.integers(-9000, 4000, shape) / 2000).astype(dtype)
    for huge in -3.4e38, 3.4e38, -(2.0**31), -(2.0**52):
        given = amounts.copy()
        given[1:, :-1][rng.random(amounts[1:, :-1].shape) < 0.05] = huge
        cents = [[round(amount * 100) for amount in row] for row in given.tolist()]
        least = simple_table(cents, floor=0, cap=10**6)[0][0]
        assert dungeon.min_health(given, floor=0, cap=10**4, decimals=2) == least / 100
    amounts = amounts.astype("f8")
    amounts[1, 20] = -1e308
    with pytest.raises(dungeon.GridError, match=r"grid\[1\]\[20\] .* too large"):
        dungeon.min_health(amounts, cap=10**4, decimals=2)
