"""`entrances` and `exits`: their forms, their ties and their errors."""

import random
from functools import partial

import pytest

import dungeon
from dungeon import best_route, final_health, health_table, min_health, reach_table
from support import CLASSIC, check_every_call, random_doors, random_grid, random_walls

FLAT = [[0] * 3] * 3


@pytest.mark.parametrize(
    ("doors", "expected"),
    [
        ({"entrances": (1, 0)}, 6),
        ({"entrances": (-1, -1)}, 6),
        ({"entrances": "top"}, 2),
        ({"entrances": "left"}, 1),
        ({"entrances": [(1, 1), (0, 1), (1, 1)]}, 5),
        ({"exits": (0, 0)}, 3),
        ({"exits": "right"}, 6),
        ({"exits": "bottom"}, 7),
        ({"exits": [(1, 0), (1, 1)]}, 8),
        ({"entrances": (1, 0), "exits": (0, 2)}, None),
        ({"entrances": "top", "walls": [[0, 0, 1], [0, 0, 0], [0, 0, 0]]}, 8),
        ({"exits": (1, 2), "walls": [[0, 0, 0], [0, 0, 1], [0, 0, 0]]}, None),
    ],
)
def test_known_answers(backend, doors, expected):
    assert min_health(CLASSIC, **doors) == expected
    assert dungeon.min_health_batch([CLASSIC] * 2, **doors) == [expected] * 2


def test_a_route_may_pass_through_other_doors(backend):
    doors = {"entrances": [(0, 0), (0, 1)], "exits": [(0, 2), (0, 3)]}
    grid = [[4, -3, 0, 9]]
    assert best_route(grid, **doors).path == ((0, 0), (0, 1), (0, 2))
    assert best_route(grid, start=5, **doors).path == ((0, 0), (0, 1), (0, 2), (0, 3))
    assert final_health(grid, 5, **doors) == 15


def test_ties_between_doors_go_to_the_first_in_row_major_order(backend):
    doors = {"entrances": [(1, 0), (0, 1)], "exits": [(2, 1), (1, 2)]}
    assert best_route(FLAT, **doors).path == ((0, 1), (1, 1), (2, 1))
    assert best_route(FLAT, start=1, **doors).path == ((0, 1), (0, 2), (1, 2))
    assert best_route(FLAT, start=1, entrances="left").path == (
        (0, 0),
        (0, 1),
        (0, 2),
        (1, 2),
        (2, 2),
    )
    assert best_route(FLAT, start=1, entrances="right").path == ((2, 2),)


def test_forms(backend, np):
    mask = np.array([[0, 1, 0], [0, 0, 0], [0, 1, 0]], bool)
    for doors in (
        np.argwhere(mask),
        np.argwhere(mask).astype(">u2", order="F"),
        list(np.argwhere(mask)),
        memoryview(np.argwhere(mask)),
        [[2, 1], [0, 1]],
        {(2, 1), (0, 1)},
        np.argwhere(mask).astype(float),
        ((np.int8(-1), np.int64(-2)), (0, 1)),
    ):
        for name in "entrances", "exits":
            check_every_call(CLASSIC, forms={name: doors}, **{name: [(0, 1), (2, 1)]})
    for door in [1, 2], np.array([1, 2]), np.unravel_index(5, (3, 3)):
        check_every_call(CLASSIC, forms={"exits": door}, exits=(1, 2))


def test_an_iterator_of_doors(backend):
    assert min_health(CLASSIC, entrances=zip([1, 0], [1, 1], strict=True)) == 5


DOORS = {
    "sides": lambda rng, shape: ("left", "right"),
    "ends": lambda rng, shape: ("top", "bottom"),
    "backwards": lambda rng, shape: ("bottom", "left"),
    "inner": lambda rng, shape: ((3, 5), (-4, -7)),
    "scattered": lambda rng, shape: [random_doors(rng, *shape, 25) for _ in range(2)],
    "diagonal": lambda rng, shape: ((0, 0), [(i, -1 - i) for i in range(min(shape))]),
    "every cell": lambda rng, shape: (
        (0, 0),
        [(i, j) for i in range(shape[0]) for j in range(shape[1]) if i + j > 20],
    ),
}


@pytest.mark.parametrize("shape", [(33, 70), (131, 35)])
@pytest.mark.parametrize("doors", DOORS)
def test_doors_across_strips(backend, np, doors, shape):
    rng = random.Random(doors)
    rules = dict(zip(("entrances", "exits"), DOORS[doors](rng, shape), strict=True))
    grid = random_grid(rng, *shape, -9, 3)
    for dtype, order in [("i1", "C"), ("i4", "F"), ("f8", "C")][
        : 1 if backend == "python" else 3
    ]:
        check_every_call(grid, np.array(grid, dtype, order=order), **rules)
    check_every_call(grid, walls=random_walls(rng, *shape), cap=60, right=-1, **rules)


@pytest.mark.parametrize("shape", [(9, 1), (9, 3), (40, 2), (40, 9), (40, 15), (3, 40)])
@pytest.mark.parametrize("moves", [{}, {"right": 1, "down": -1}])
def test_ties_along_a_long_side(backend, np, shape, moves):
    rng = random.Random(str(shape))
    for order in "CCCF":
        grid = random_grid(rng, *shape, -1, 1)
        rules = {"entrances": "left", "exits": "right", **moves}
        check_every_call(grid, np.array(grid, order=order), **rules)


@pytest.fixture(params=["entrances", "exits"])
def calls(request, backend):
    """The option's name, and each call that takes it, as a function of its value."""
    name = request.param
    table = partial(health_table) if name == "exits" else partial(reach_table, start=9)
    calls = [
        *(partial(call, CLASSIC) for call in (min_health, best_route, table)),
        *(partial(call, CLASSIC, start=9) for call in (final_health, best_route)),
        partial(dungeon.min_health_batch, [CLASSIC]),
    ]
    return name, [lambda doors, call=call: call(**{name: doors}) for call in calls]


def check_refused(calls, doors, error, *parts):
    name, functions = calls
    for call in functions:
        with pytest.raises(error) as caught:
            call(doors)
        assert caught.type is error
        assert [part for part in (name, *parts) if part not in str(caught.value)] == []


@pytest.mark.parametrize(
    "door", [(3, 0), (0, 3), (-4, 0), (0, -4), (2**32 + 1, 0), (2**64, 0), (0, -(2**63))]
)
def test_a_door_outside_the_grid(calls, door):
    for doors in door, [(0, 0), door]:
        check_refused(calls, doors, ValueError, str(door))


def test_no_door_and_no_side(calls):
    for doors in [], ():
        check_refused(calls, doors, ValueError)
    check_refused(calls, "north", ValueError, "north", "top")
    check_refused(calls, ["top", "left"], TypeError, "[0] is 'top'", "not a side")


def test_arrays_that_are_no_doors(calls, np):
    check_refused(calls, np.argwhere(np.zeros((3, 3))), ValueError)
    check_refused(calls, np.array([[0, 0], [1, 7]]), ValueError, "(1, 7)")
    check_refused(calls, np.zeros((2, 3), int), TypeError, "(row, column)")
    check_refused(calls, np.array([[2**64 - 1, 0]], "u8"), ValueError, str(2**64 - 1))
    for mask in (
        np.eye(3, dtype=bool),
        np.eye(3, dtype=bool).tolist(),
        np.eye(2, dtype=bool),
    ):
        check_refused(calls, mask, TypeError, "argwhere")


@pytest.mark.parametrize(
    "doors",
    [
        None,
        4,
        (1,),
        (0, 1, 2),
        (0.5, 1),
        ("0", "1"),
        (True, False),
        [(0, 0), 1],
        [range(3)],
        {(0, 0): 1},
    ],
)
def test_what_is_no_door(calls, doors):
    name, functions = calls
    for call in functions:
        with pytest.raises((TypeError, ValueError), match=name):
            call(doors)


def test_a_table_has_doors_at_one_end_only(backend):
    with pytest.raises(TypeError, match="entrances"):
        health_table(CLASSIC, entrances=(0, 0))
    with pytest.raises(TypeError, match="exits"):
        reach_table(CLASSIC, 9, exits=(0, 0))


def test_the_doors_of_a_batch_are_found_in_each_grid(backend):
    grids = [[[-1, -2]], [[-1, -2, -4]], [[-1]]]
    assert dungeon.min_health_batch(grids, entrances=(0, -1)) == [3, 5, 2]
    with pytest.raises(ValueError, match=r"\(0, 1\)"):
        dungeon.min_health_batch(grids, exits=(0, 1))


@pytest.mark.parametrize("hits", range(4))
def test_a_tuple_of_arrays_is_refused_at_every_size(calls, np, hits):
    mask = np.arange(9).reshape(3, 3) >= 9 - hits
    check_refused(calls, np.where(mask), TypeError, "argwhere", "a list")


def test_a_list_or_an_array_of_pairs_is_plain(backend, np):
    grid = np.array([[0, 0], [-9, -9]])
    pairs = np.argwhere(grid < 0)
    for exits in pairs, list(pairs), tuple(pairs.tolist()):
        assert min_health(grid, exits=exits) == 10
