"""`finish`, against playing every route forwards from every start."""

import random

import pytest

import dungeon
from oracles import BruteLevel, Level
from support import (
    CLASSIC,
    check_every_call,
    random_doors,
    random_grid,
    random_moves,
    random_walls,
)


def random_rules(rng, height, width):
    """Small values, so that ties are common."""
    rules = {"finish": rng.randint(-1, 9), "floor": rng.randint(-1, 2)}
    rules["cap"] = rng.choice([None, rng.randint(2, 9)])
    if rng.random() < 0.5:
        rules |= random_moves(rng, height, width, -1, 1)
    if rng.random() < 0.4:
        rules["walls"] = random_walls(rng, height, width)
    for name in "entrances", "exits":
        doors = [
            None,
            "top",
            "bottom",
            "left",
            "right",
            random_doors(rng, height, width, 3),
        ]
        if chosen := rng.choice(doors):
            rules[name] = chosen
    return rules


@pytest.mark.parametrize("seed", range(4))
def test_against_every_route(backend, seed):
    rng = random.Random(seed)
    for _ in range(60):
        shape = rng.randint(1, 4), rng.randint(1, 4)
        grid = random_grid(rng, *shape, -2, 2)
        check_every_call(grid, oracle=BruteLevel, **random_rules(rng, *shape))


@pytest.mark.parametrize("shape", [(13, 14), (40, 35), (70, 9)], ids=str)
def test_in_the_lanes(backend, np, shape):
    rng = random.Random(str(shape))
    for _ in range(6):
        grid = random_grid(rng, *shape, -2, 2)
        check_every_call(grid, np.array(grid, "i1"), **random_rules(rng, *shape))


def test_lowering_the_last_cell_is_not_the_same_under_a_cap(backend):
    assert dungeon.min_health([[0, 9]], cap=5, finish=6) is None
    assert dungeon.min_health([[0, 9 - 5]], cap=5) == 1


def test_a_route_goes_on_past_an_exit_only_if_that_needs_less(backend):
    for gain, moves, need in (0, "", 5), (1, "R", 4):
        route = dungeon.best_route([[0, gain]], exits="top", finish=5)
        assert (route.moves, route.start_health) == (moves, need)


@pytest.mark.parametrize("finish", [2**31, 2**62, 2**63, 2**122, 2**200, -(2**200)])
def test_a_finish_of_any_size(backend, finish):
    for rules in {}, {"cap": abs(finish)}, {"cap": 50}, {"floor": finish - 3}:
        check_every_call(CLASSIC, finish=finish, **rules)
    with pytest.raises(ValueError, match="cap is 0; it must be at least floor"):
        dungeon.min_health(CLASSIC, finish=finish, cap=0)


def test_a_bad_finish(backend):
    with pytest.raises(ValueError, match=r"^finish is 0\.5; it must be an integer"):
        dungeon.min_health(CLASSIC, finish=0.5)
    with pytest.raises(TypeError, match=r"^finish\[1\] is '2'"):
        dungeon.final_health_batch([CLASSIC] * 2, 9, finish=[None, "2"])
    with pytest.raises(dungeon.GridError, match=r"^grid\[0\]\[0\] is 0\.5"):
        dungeon.min_health([[0.5]], cap=3, finish=4)


@pytest.mark.parametrize("cap", [None, 700])
def test_the_early_exit_heeds_it(compiled, np, cap):
    grid = np.random.default_rng(60).integers(-100, 101, (110, 110), "i4")
    for finish in 2, 300, 690, 700, 701, 9000, 10**6:
        level = Level(grid.tolist(), cap=cap, finish=finish)
        expected = level.min_health(level.health_table())
        assert dungeon.min_health(grid, cap=cap, finish=finish) == expected


def test_on_dask(backend, np):
    dask, da = map(pytest.importorskip, ["dask", "dask.array"])
    rng = random.Random(61)
    with dask.config.set(scheduler="synchronous"):
        for _ in range(4):
            grid = random_grid(rng, 5, 6, -2, 2)
            check_every_call(
                grid, da.from_array(np.array(grid), 3), **random_rules(rng, 5, 6)
            )
