"""Every option on every call, against playing every route."""

import pickle
import random
from dataclasses import FrozenInstanceError, replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dungeon import Route, best_route, health_table, min_health
from oracles import BruteLevel
from support import (
    CLASSIC,
    LIMITS,
    NINE,
    check_every_call,
    grids,
    random_doors,
    random_grid,
    random_moves,
    random_walls,
    rectangles,
)

FLOORS_AND_HEADROOMS = list(product([1, 0, -7, 12], [None, 0, 2, 20]))


@pytest.mark.parametrize("doors", ["corners", "one each", "several", "sides"])
@pytest.mark.parametrize("moves", ["free", "constant", "planes"])
@pytest.mark.parametrize("walled", [False, True])
@pytest.mark.parametrize("spread", [1, 8], ids=["ties", "varied"])
def test_every_route_of_small_grids(backend, doors, moves, walled, spread):
    rng = random.Random(f"{doors} {moves} {walled} {spread}")
    shapes = list(product(range(1, 5), repeat=2))
    for (floor, headroom), _ in product(FLOORS_AND_HEADROOMS, range(3)):
        shape = rng.choice(shapes)
        rules = {"floor": floor, "cap": None if headroom is None else floor + headroom}
        if walled:
            rules["walls"] = [
                [rng.random() < 0.15 for _ in row] for row in random_grid(rng, *shape)
            ]
        if moves == "planes":
            rules |= random_moves(rng, *shape, -spread, spread)
        elif moves == "constant":
            rules |= {name: rng.randint(-spread, spread) for name in ("right", "down")}
        for name in () if doors == "corners" else ("entrances", "exits"):
            cells = random_doors(rng, *shape, 3)
            side = rng.choice(["top", "bottom", "left", "right"])
            rules[name] = {"one each": cells[0], "several": cells, "sides": side}[doors]
        check_every_call(
            random_grid(rng, *shape, -spread, spread), oracle=BruteLevel, **rules
        )


@given(st.data())
@pytest.mark.slow
def test_rules_of_any_size(backend, data):
    numbers = st.integers(-9, 9) | st.sampled_from(LIMITS)
    grid = data.draw(grids(numbers, longest=8))
    wall = st.sampled_from([0, 0, 0, 0, 0, 1])
    walls = data.draw(st.none() | rectangles(wall, len(grid), len(grid[0])))
    floor = data.draw(numbers)
    cap = data.draw(st.none() | numbers.map(lambda headroom: floor + abs(headroom)))
    right, down = (data.draw(st.just(0) | numbers) for _ in range(2))
    check_every_call(grid, walls=walls, floor=floor, cap=cap, right=right, down=down)


@pytest.mark.parametrize("shape", [(1, 90), (90, 1), (41, 77), (140, 131)])
def test_across_borders(backend, shape):
    rng = random.Random(sum(shape))
    ties = random_grid(rng, *shape, -1, 1)
    check_every_call(ties)
    grid = random_grid(rng, *shape, -9, 7)
    walls = random_walls(rng, *shape, 0.05 if min(shape) > 1 else 0)
    check_every_call(grid, walls=walls, floor=-3, cap=30)
    grid[shape[0] // 2][shape[1] // 2] = -(2**80)
    grid[shape[0] // 3][shape[1] // 3] = 2**90
    check_every_call(grid)


@pytest.mark.parametrize("cap", [2**63 - 2, 2**63 - 1, 2**63, 2**63 + 50])
@pytest.mark.parametrize("side", [1, 20])
def test_a_cap_near_the_end_of_int64_binds_inside_the_grid(backend, cap, side):
    for floor, loss in (2**63 - 9, 100), (2**62, 2**62 + 100), (100, 2**63 - 1):
        grid = [[0] * (side + 1) for _ in range(side)]
        grid[0][0], grid[-1][-1] = loss, -loss
        assert min_health(grid, floor=floor) == floor
        assert min_health(grid, floor=floor, cap=cap) is None
        check_every_call(grid, floor=floor, cap=cap)


def test_the_cap_binds_at_every_cell(backend):
    assert min_health([[5, -4, -4]]) == 4
    assert min_health([[5, -4, -4]], cap=6) is None
    assert min_health([[5, -4, -4]], cap=9) == 4


@pytest.mark.parametrize("side", [2, 40])
@pytest.mark.parametrize("gain", [2**31 - 1, 2**62, 2**63 - 1, 2**200])
def test_no_gain_opens_a_wall(backend, side, gain):
    grid = [[gain] * side for _ in range(side)]
    walls = [[i == side - 1] * side for i in range(side)]
    check_every_call(grid, walls=walls)


@pytest.mark.parametrize("hidden", [None, float("nan"), 1.5, "X", True, -(2**99), []])
@pytest.mark.parametrize("side", [2, 130])
def test_a_value_under_a_wall_is_ignored(backend, hidden, side):
    grid = random_grid(random.Random(2), side, side)
    walls = [[(i, j) == (1, 0) for j in range(side)] for i in range(side)]
    spoilt = [row.copy() for row in grid]
    spoilt[1][0] = hidden
    check_every_call(grid, spoilt, walls=walls)


def test_the_classic_example(backend):
    path = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2))
    assert best_route(CLASSIC) == Route(7, "RRDD", path, (5, 2, 5, 6, 1), 4)
    assert health_table(CLASSIC) == [[7, 5, 2], [6, 11, 5], [1, 1, 6]]
    check_every_call(NINE)


def test_ties_go_down(backend):
    assert best_route([[0] * 3] * 3).moves == "DDRR"


def test_a_route_is_a_plain_value(backend):
    route = best_route(CLASSIC)
    assert pickle.loads(pickle.dumps(route)) == route
    assert route < replace(route, start_health=route.start_health + 1)
    assert len({route, best_route(CLASSIC), best_route(NINE)}) == 2
    assert repr(route) == "<Route 'RRDD' from health 7, lowest 1 at (2, 2)>"
    assert len(repr(best_route([[-1] * 500]))) < 100
    with pytest.raises(FrozenInstanceError):
        route.moves = "DDRR"
