"""`play`: what happens on given moves."""

import pickle
import random
from dataclasses import FrozenInstanceError, replace

import pytest

from dungeon import GridError, Play, play
from oracles import BruteLevel
from support import CLASSIC, fields, random_grid, random_moves, random_walls


@pytest.mark.parametrize(
    ("moves", "start", "rules", "expected"),
    [
        ("RR", 9, {}, (True, ((0, 0), (0, 1), (0, 2)), (7, 4, 7), 6)),
        ("", 3, {}, (True, ((0, 0),), (1,), 3)),
        ("DDRR", 7, {}, (False, ((0, 0), (1, 0)), (5, 0), 8)),
        ("DD", 7, {"cap": 7}, (False, ((0, 0), (1, 0)), (5, 0), None)),
        ("R", 2, {}, (False, ((0, 0),), (0,), 6)),
        ("R", 0, {}, (False, (), (), 6)),
        ("R", 1, {"entrance": (-1, 0), "cap": 20}, (True, ((2, 0), (2, 1)), (11, 20), 1)),
        (
            "R",
            1,
            {"entrance": (2, 0), "right": -15},
            (False, ((2, 0), (2, 1)), (11, -4), 6),
        ),
    ],
)
def test_known_plays(backend, moves, start, rules, expected):
    played = play(CLASSIC, moves, start, **rules)
    assert fields(played) == expected
    assert type(played.survived) is bool


def test_every_walk_of_small_grids(backend):
    rng = random.Random(24)
    for _ in range(60):
        shape, floor = (rng.randint(1, 4), rng.randint(1, 4)), rng.randint(-3, 3)
        grid = random_grid(rng, *shape, -6, 6)
        rules = {"floor": floor, "cap": rng.choice([None, floor + 12])}
        rules |= {"walls": random_walls(rng, *shape), **random_moves(rng, *shape, -4, 4)}
        level, entrance = BruteLevel(grid, **rules), (rng.randrange(shape[0]) // 2, 0)
        for moves, _ in level.walks(*entrance):
            start = floor + rng.randint(-1, 12)
            played = play(grid, moves, start, entrance=entrance, **rules)
            assert fields(played) == level.play(moves, start, entrance)


def test_it_reads_only_the_cells_on_the_way(backend, np):
    assert play([[-1, None], [-2, 0.5]], "D", 9, down=[[0, "X"]]).health == (8, 6)
    endless = np.broadcast_to(np.float32(-1), (10**7, 10**7))
    assert play(endless, "RD", 9, right=endless[:, 1:]).health == (8, 6, 5)


def test_a_bad_value_on_the_way(backend):
    with pytest.raises(GridError, match=r"^grid\[1\]\[0\] is 0\.5"):
        play([[0, 0], [0.5, 0]], "D", 9)
    with pytest.raises(GridError, match=r"^right\[1\]\[0\] is None"):
        play([[0, 0], [0, 0]], "DR", 9, right=[[0], [None]])
    with pytest.raises(GridError, match=r"^walls\[0\]\[1\] is 2"):
        play([[0, 0]], "R", 9, walls=[[0, 2]])


@pytest.mark.parametrize("start", [0, 1, 99], ids=["dead", "dying", "alive"])
@pytest.mark.parametrize("moves", ["RRx", "DDu", "RR ", "RRR", "DDD", "RRDD", "DRR"])
def test_a_bad_move_is_named_by_its_index(backend, moves, start):
    with pytest.raises(ValueError, match=r"moves\[2\]") as caught:
        play(CLASSIC, moves, start, walls=[[0, 0, 0], [0, 0, 1], [0, 0, 0]])
    assert caught.type is ValueError


@pytest.mark.parametrize(
    ("options", "error", "pattern"),
    [
        ({"entrance": (3, 0)}, ValueError, r"entrance.*\(3, 0\)"),
        ({"entrance": "top"}, TypeError, "entrance.*not a side"),
        ({"entrance": [(0, 0), (0, 1)]}, (TypeError, ValueError), "entrance"),
        ({"walls": [[1, 0, 0]] * 3}, ValueError, "wall"),
        ({"cap": 8}, ValueError, "start is 9; it must be at most cap, 8"),
        ({"start": None}, TypeError, "start is None"),
        ({"moves": 7}, TypeError, "moves"),
        ({"right": CLASSIC}, GridError, "right has shape"),
    ],
)
def test_bad_arguments(backend, options, error, pattern):
    with pytest.raises(error, match=pattern):
        play(CLASSIC, **{"moves": "R", "start": 9, **options})


def test_a_play_is_a_plain_value():
    played = play(CLASSIC, "RD", 9)
    assert type(played) is Play
    assert pickle.loads(pickle.dumps(played)) == played
    assert played < replace(played, need=played.need + 1)
    assert Play.__module__ == "dungeon"
    assert len({played, play(CLASSIC, "RD", 9), play(CLASSIC, "RD", 10)}) == 2
    with pytest.raises(FrozenInstanceError):
        played.survived = True


def test_a_play_is_shown_briefly():
    assert repr(play(CLASSIC, "RR", 9)) == "<Play survives with 7 at (0, 2), need 6>"
    assert repr(play(CLASSIC, "DD", 7)) == "<Play dies with 0 at (1, 0), need 8>"
    assert repr(play(CLASSIC, "DD", 0, cap=7)) == "<Play dies at the start, need None>"


def test_moves_in_either_case(backend):
    assert play(CLASSIC, "rRdD", 7) == play(CLASSIC, "RRDD", 7)
    assert play(CLASSIC, "rrdd", 7).health == (5, 2, 5, 6, 1)
