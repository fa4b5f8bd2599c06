"""`min_cap` and `min_cap_batch`, against playing every route forwards under every cap."""

import random
from itertools import count

import pytest

import dungeon
from dungeon import NO_ROUTE, GridError, min_cap, min_cap_batch
from oracles import BruteLevel, Level, least_start
from support import LIMITS, listed, natively, random_grid, random_moves, random_walls


def is_enough(oracle, grid, cap, start, rules):
    level = oracle(grid, cap=cap, **rules)
    return (
        level.final_health(level.reach_table(cap if start is None else start)) is not None
    )


def by_trying_each(grid, start, rules, plenty=99):
    lowest = max(rules["floor"], rules["floor"] if start is None else start)
    if not is_enough(BruteLevel, grid, plenty, start, rules):
        return None
    return next(
        cap for cap in count(lowest) if is_enough(BruteLevel, grid, cap, start, rules)
    )


def by_bisection(grid, start=None, **rules):
    floor = rules.get("floor", 1)
    lowest = floor if start is None else max(floor, start)
    return least_start(
        lambda cap: is_enough(Level, grid, cap, start, rules), lowest, 2**140
    )


def test_every_rule_on_small_grids(backend):
    rng, kinds = random.Random(50), set()
    for _ in range(150):
        shape = rng.randint(1, 3), rng.randint(1, 3)
        grid, floor = random_grid(rng, *shape, -6, 8), rng.randint(-3, 3)
        extras = {
            "walls": random_walls(rng, *shape, 0.2),
            "finish": floor + rng.randint(-2, 9),
            "entrances": "top",
            "exits": [(-1, 0), (0, -1)],
            **random_moves(rng, *shape, -4, 4),
        }
        rules = {name: each for name, each in extras.items() if rng.random() < 0.35}
        rules["floor"] = floor
        start = rng.choice([None, floor + rng.randint(-1, 9)])
        expected = by_trying_each(grid, start, rules)
        assert min_cap(grid, start, **rules) == expected
        need = dungeon.min_health(grid, **rules)
        kinds.add((start is None, expected and expected > (start or need)))
    assert {(True, True), (True, False), (False, True), (False, None)} <= kinds


def test_any_magnitude(backend):
    rng = random.Random(51)
    for _ in range(25):
        grid = [[rng.choice([*LIMITS, *[-3, 2] * 40]) for _ in range(3)] for _ in range(2)]
        floor = rng.choice([1, 1, rng.choice(LIMITS)])
        assert min_cap(grid, floor=floor) == by_bisection(grid, floor=floor)
    assert min_cap([[10**400, -(10**300), -7]]) == 10**300 + 8


def test_decimals(backend):
    assert min_cap([[0.5, -0.12, -0.13]], floor=0, decimals=2) == 0.25
    assert min_cap([[0.5, -0.12, -0.13]], 0.3, floor=0, decimals=2) == 0.3
    assert min_cap_batch([[[0.1, -0.3]]], [0.1], floor=0, decimals=1) == [None]
    with pytest.raises(OverflowError, match=r"10\*\*15 units"):
        min_cap([[-1e7]], decimals=9)


def test_a_narrow_type_does_not_wrap(backend, np):
    grid = np.array([[127, 127, -128, -128, -128]], "i1")
    assert min_cap(grid) == min_cap_batch(grid[None])[0] == 385


def test_rows_that_can_be_read_only_once(backend):
    assert min_cap(iter([[50, -4], [-9, -4]])) == 9


@pytest.mark.parametrize("start", ["none", "one", "each"])
def test_a_batch(backend, np, start, monkeypatch):
    monkeypatch.setattr("dungeon._min_cap._MOST_GRIDS_PER_BLOCK", 64)
    rng = np.random.default_rng(52)
    grids, walls = rng.integers(-50, 60, (70, 3, 4)), rng.random((70, 3, 4)) < 0.1
    grids[5] <<= 30
    grids[66] = [[2**61, 0, 0, 0], [-(2**60)] * 4, [0] * 4]
    floors = rng.integers(-9, 9, 70)
    starts = {"none": None, "one": 40, "each": rng.integers(-9, 90, 70)}[start]
    expected = [
        by_bisection(
            grids[k].tolist(),
            starts if start != "each" else int(starts[k]),
            walls=walls[k].tolist(),
            floor=int(floors[k]),
            finish=20,
            down=-2,
        )
        for k in range(70)
    ]
    assert None in expected
    rules = {"walls": walls, "floor": floors, "finish": 20, "down": -2}
    caps = min_cap_batch(grids, starts, **rules, threads=2)
    assert (caps.dtype, listed(caps)) == ("i8", expected)
    assert min_cap_batch(grids.tolist(), starts, **rules) == expected
    assert min_cap_batch(memoryview(grids), starts, **rules) == expected

    small = np.ones(70, bool)
    small[66] = False
    tenths = {
        "floor": floors[small] / 10,
        "finish": 2.0,
        "down": -0.2,
        "walls": walls[small],
    }
    starts = starts[small] / 10 if start == "each" else starts and starts / 10
    caps = min_cap_batch(grids[small] / 10, starts, **tenths, decimals=1)
    del expected[66]
    assert caps.tolist() == [np.inf if cap is None else cap / 10 for cap in expected]


@pytest.mark.parametrize("dtype", ["i4", ">i8", "u8"])
@pytest.mark.parametrize("size", [2**15 - 1, 2**15, 2**15 + 1, 2**16 + 1])
def test_a_stack_with_a_cell_at_the_edge_of_16_bits(backend, np, dtype, size):
    for cell in {size} if dtype == "u8" else {size, -size}:
        grids = np.random.default_rng(56).integers(0, 9, (9, 1, 4)).astype(dtype)
        grids[3, 0, 1] = cell
        expected = [by_bisection(grid, 10**5, right=-40_000) for grid in grids.tolist()]
        assert listed(min_cap_batch(grids, 10**5, right=-40_000)) == expected
        expected = [by_bisection(grid, right=-7) for grid in grids.tolist()]
        assert listed(min_cap_batch(grids, right=-7)) == expected


def test_blocks_whose_caps_lie_far_apart(backend, np, monkeypatch):
    monkeypatch.setattr("dungeon._min_cap._MOST_GRIDS_PER_BLOCK", 64)
    sizes = np.repeat([1, 2**40, 2**59, 3], 64)[:200] + np.arange(200)
    grids = np.array([[[-2, size, -size, -1]] for size in sizes])
    assert min_cap_batch(grids).tolist() == [*map(by_bisection, grids.tolist())]


def test_a_column_of_mixed_shapes(backend):
    rng = random.Random(53)
    grids = [
        random_grid(rng, rng.randint(1, 3), rng.randint(1, 3), -9, 9) for _ in range(99)
    ]
    array = pytest.importorskip("pyarrow").array
    assert listed(min_cap_batch(array(grids))) == [*map(by_bisection, grids)]
    with pytest.raises(GridError, match=r"^grids\[99\]\[0\]\[1\] is None"):
        min_cap_batch(array([*grids, [[1, None]]]))


def test_dask(backend, np):
    da = pytest.importorskip("dask.array")
    grids = np.random.default_rng(54).integers(-9, 10, (6, 4, 4))
    expected = [by_bisection(grid, 12) for grid in grids.tolist()]
    assert listed(min_cap_batch(da.from_array(grids, (2, 4, 4)), 12)) == expected
    assert min_cap(da.from_array(grids[0], 2)) == by_bisection(grids[0].tolist())
    with pytest.raises(TypeError, match=r"^start\[3\] is None"):
        min_cap_batch(da.from_array(grids, (2, 4, 4)), [9, 9, 9, None, 9, 9])
    chained = dungeon.final_health_batch(da.from_array(grids, (2, 4, 4)), [None] * 6)
    assert chained.tolist() == [dungeon.UNREACHED] * 6


def test_the_needs_of_one_batch_start_the_next(backend, np):
    grids = np.array([[[-3, 9, -8]], [[-1, -1, -1]]])
    needs = dungeon.min_health_batch(grids, walls=grids == -1)
    assert min_cap_batch(grids, needs).tolist() == [9, NO_ROUTE]


def test_errors(backend, np):
    grids = np.zeros((90, 2, 2))
    grids[[70, 80], 1, 1] = 0.5
    with pytest.raises(GridError, match=r"^grids\[70\]\[1\]\[1\] is 0.5") as caught:
        min_cap_batch(grids)
    assert caught.value.index == 70
    with pytest.raises(ValueError, match=r"^start\[1\] is 0.5"):
        min_cap_batch(grids[:2], [1, 0.5])
    with pytest.raises(TypeError, match=r"^start\[1\] is None"):
        min_cap_batch(grids[:2], [1, None])
    with pytest.raises(OverflowError, match=r"^grids\[0\] needs 9223372036854775809"):
        min_cap_batch(np.array([[[2**62, -(2**62), -(2**62)]]]))
    with pytest.raises(TypeError, match="cap"):
        min_cap([[1]], cap=3)


def test_a_stack_takes_no_python_for_each_grid(compiled, np):
    grids = np.random.default_rng(55).integers(-90, 100, (3000, 6, 6))
    grids[7] *= 10**12  # Its long search must not hold the others up.
    min_cap_batch(grids)  # The first call imports.
    caps = natively(min_cap_batch, grids, most=3000)
    assert caps[:9].tolist() == [*map(by_bisection, grids[:9].tolist())]
