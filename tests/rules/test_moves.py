"""`right` and `down`: what each move adds."""

import random
from array import array
from collections import ChainMap
from fractions import Fraction
from functools import partial
from itertools import product

import pytest

import dungeon
from dungeon import GridError, Route, best_route, final_health, min_health
from support import LIMITS, NINE, check_every_call, random_grid, random_moves, random_walls

NAN = float("nan")


def test_known_answers(backend):
    moves = {"right": [[-6], [-1]], "down": [[-2, -1]]}
    path = (0, 0), (1, 0), (1, 1)
    assert best_route([[0, 5], [1, 0]], **moves) == Route(3, "DR", path, (3, 2, 1), 1)
    assert min_health(NINE, right=-1, down=-10) == 21
    assert min_health([[0]], right=-9, down=-9) == 1


def test_the_floor_and_the_cap_bind_between_a_move_and_its_cell(backend):
    assert min_health([[0, 9]], right=-5) == 6
    assert final_health([[0, -5]], 6, right=5, cap=8) == 3
    assert min_health([[9, 9]], right=-7, floor=2, cap=9) == 2
    assert min_health([[9, 9]], right=-8, floor=2, cap=9) is None


def test_moves_whose_needs_are_both_at_the_floor_are_tied(backend):
    assert best_route([[0, 0], [0, 0]], right=9, down=1).moves == "DR"


@pytest.mark.parametrize("shape", [(1, 7), (7, 1), (4, 4), (37, 41)])
def test_broadcasting(backend, np, shape):
    rng, (height, width) = random.Random(19), shape
    grid = random_grid(rng, *shape, -9, 9)
    for name, (m, n) in ("right", (height, width - 1)), ("down", (height - 1, width)):
        for small in (), (1,), (n,), (1, 1), (1, n), (m, 1), (m, n):
            plane = np.random.default_rng(20).integers(-9, 5, small)
            whole = np.broadcast_to(plane, (m, n))
            rule = whole.tolist() if whole.size else 0
            for form in plane, whole, plane.tolist():
                check_every_call(grid, forms={name: form}, **{name: rule})


@pytest.mark.parametrize("shape", [(3, 17_000), (17_000, 3)])
@pytest.mark.slow
def test_a_broadcast_list_that_is_longer_than_a_block(compiled, np, shape):
    line = np.random.default_rng(32).integers(-9, 9, max(shape))
    name, plane = ("down", line[None]) if shape[0] == 3 else ("right", line[:, None])
    grid = np.random.default_rng(33).integers(-9, 3, shape)
    assert best_route(grid, **{name: plane.tolist()}) == best_route(grid, **{name: plane})


def test_moves_cross_from_a_strip_of_wide_needs_into_narrow_ones(backend, np):
    rng = random.Random(34)
    grid, moves = random_grid(rng, 200, 9, -9, 9), random_moves(rng, 200, 9)
    grid[170], grid[169] = [-(2**63)] * 9, [2**63 - 1] * 9
    moves["right"][169] = moves["right"][170] = [-(2**64)] * 8
    check_every_call(grid, np.array(grid), **moves)


def test_other_forms(backend):
    for row in array("h", [-4, 2]), range(-4, 3, 6), iter([-4, 2]), iter([[-4, 2]] * 2):
        assert min_health(NINE, right=row) == 11
    assert min_health(NINE, right=-1.0, down=Fraction(-10)) == 21
    assert min_health([[-1, -1]], down=[]) == min_health([[-1], [-1]], right=[[], []]) == 3


def test_types_and_layouts(backend, np):
    from layouts import DTYPES, LAYOUTS, whole_range

    shape = (4, 5) if backend == "python" else (19, 35)
    grid = random_grid(random.Random(21), *shape, -30, 0)
    for dtype in DTYPES:
        moves = random_moves(random.Random(21), *shape, max(-30, whole_range(dtype)[0]), 20)
        for layout in LAYOUTS.values():
            forms = {name: layout(np.array(rows, dtype)) for name, rows in moves.items()}
            check_every_call(grid, np.array(grid, "i1"), forms=forms, **moves)


@pytest.mark.parametrize("name", ["right", "down"])
def test_moves_at_the_limits_of_the_lanes(backend, np, name):
    rng = random.Random(22)
    shape = (2, 3) if backend == "python" else (17, 10)
    grid = random_grid(rng, *shape, -9, 9)
    for value in LIMITS:
        check_every_call(grid, np.array(grid, "i1"), **{name: value})
        if -(2**63) <= value < 2**63:
            rows = random_moves(rng, *shape)[name]
            rows[-1][-1], rows[0][0] = value, -1 - value
            cap = rng.choice([None, abs(value) + 9])
            forms = {name: np.array(rows)}
            check_every_call(
                grid, np.array(grid, "i4"), forms=forms, cap=cap, **{name: rows}
            )


@pytest.mark.parametrize("hidden", [None, NAN, 1.5, True, -(2**200)])
@pytest.mark.parametrize("side", [3, 35])
def test_a_move_into_or_out_of_a_wall_is_ignored(backend, np, hidden, side):
    rng = random.Random(23)
    grid, moves = random_grid(rng, side, side), random_moves(rng, side, side)
    walls = np.array(random_walls(rng, side, side))
    walls[1, 1] = True
    beside = {"right": walls[:, 1:] | walls[:, :-1], "down": walls[1:] | walls[:-1]}
    lists, masked, floats = {}, {}, {}
    for name, rows in moves.items():
        lists[name] = np.where(beside[name], np.array(hidden, "O"), rows).tolist()
        masked[name] = np.ma.array(rows, mask=beside[name])
        floats[name] = np.where(beside[name], NAN, rows)
    for forms in lists, masked, floats:
        check_every_call(grid, grid, walls, walls=walls.tolist(), forms=forms, **moves)


CALLS = [
    min_health,
    best_route,
    dungeon.health_table,
    *(partial(call, start=9) for call in (final_health, best_route, dungeon.reach_table)),
]


def check_refused(grid, beginning, error=GridError, **options):
    for call in CALLS:
        with pytest.raises(error) as caught:
            call(grid, **options)
        assert str(caught.value).startswith(beginning)


@pytest.mark.parametrize(
    ("moves", "beginning"),
    [
        ({"right": NINE}, "right has shape (2, 3)"),
        ({"down": NINE}, "down has shape (2, 3)"),
        ({"right": [1, 2, 3]}, "right has shape (3,)"),
        ({"right": [[1, 2], [3]]}, "right[1] has length 1"),
        ({"right": [[1, 2], [0.5, None]]}, "right[1][0] is 0.5"),
        ({"down": [[1, 2, True]]}, "down[0][2] is True"),
        ({"down": [[1, NAN, 2]]}, "down[0][1] is nan"),
        ({"right": [[0], [0.5]]}, "right[1][0] is 0.5"),
        ({"right": [0, 0.5]}, "right[1] is 0.5"),
        ({"right": [[0, 0], [NAN, 0]], "down": [[0, 0, NAN]]}, "down[0][2] is nan"),
    ],
)
def test_bad_planes(backend, moves, beginning):
    check_refused(NINE, beginning, **moves)


@pytest.mark.parametrize("value", [None, "1", True, 0.5, NAN, {}])
def test_what_is_no_move(backend, value):
    check_refused(NINE, "down", (TypeError, ValueError), down=value)


def test_bad_arrays(backend, np):
    grid = np.zeros((40, 50), "i4")
    check_refused(grid, "right has shape (40, 50)", right=grid)
    check_refused(grid, "down has shape (2, 39, 50)", down=np.zeros((2, 39, 50), "i4"))
    check_refused(grid, "down[0][0] is True", down=np.ones((39, 50), bool))
    check_refused(grid, "down[0][0] is masked", down=np.ma.masked_all((39, 50), "i4"))
    for order in "CF":
        right, down = np.zeros((40, 49), order=order), np.zeros((39, 50), order=order)
        right[21, 0], down[20, 49], down[38, 3] = NAN, 0.5, NAN
        check_refused(grid, "down[20][49] is 0.5", right=right, down=down)
        # No route gets that far.
        check_refused(grid - 99, "right[21][0] is nan", right=right, cap=9)


def test_a_bad_broadcast_value_is_ignored_only_if_walls_hide_every_use(backend):
    right = [[0], [NAN], [0]]
    grid, walls = [[0] * 4] * 3, [[0] * 4, [0, 1, 1, 0], [0] * 4]
    assert min_health(grid, walls=walls, right=right) == 1
    walls[1][2] = 0
    check_refused(grid, "right[1][0] is nan", walls=walls, right=right)


def test_a_bad_wall_is_named_rather_than_the_move_into_it(backend):
    walls = [[0, 0, 0], [0, 2, 0]]
    check_refused(NINE, "walls[1][1] is 2", walls=walls, down=[[0, NAN, 0]])
    check_refused(NINE, "down[0][2] is nan", walls=walls, down=[[0, 0, NAN]])


def test_a_bad_cell_is_named_where_no_move_leaves(backend, np):
    for form in list, np.array:
        moves = {"right": form([[0.0, 0.0]] * 2), "down": form([[0.0] * 3])}
        check_refused([[0] * 3, [0, 0, 0.5]], "grid[1][2] is 0.5", **moves)
    check_refused([[0] * 2] * 2 + [[0, 0.5]], "grid[2][1] is 0.5", down=[[0, 0], [0, 0]])


@pytest.mark.parametrize("shape", [(300, 4), (4, 300), (40, 80)])
def test_the_first_bad_value_among_walls_and_float_moves(backend, np, shape):
    grid, walls = np.zeros(shape), np.zeros(shape, bool)
    walls[2] = walls[0, 2] = True
    right = np.where(walls[:, 1:], NAN, -(2.0**63))
    grid[3, 1] = 0.5
    check_refused(grid, "grid[3][1] is 0.5", walls=walls, right=right)
    right[3, 2] = NAN
    check_refused(grid, "grid[3][1] is 0.5", walls=walls, right=right)
    right[1, 2] = NAN
    check_refused(grid, "right[1][2] is nan", walls=walls, right=right)


@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("dtype", ["i1", "i8"])
def test_thin_grids_under_each_set_of_rules(compiled, np, dtype, width):
    """Each set has its own compiled loop, which takes a long grid in several pieces."""
    rng = np.random.default_rng(width)
    cells, right, down = rng.integers(-9, 11, (3, 1100 // width, width)).astype(dtype)
    walls = np.zeros(cells.shape, bool)
    walls[5:-5:7, 1:2] = True
    options = [
        {"walls": walls.tolist()},
        {"right": right[:, 1:].tolist(), "down": down[1:].tolist()},
        {"exits": [(3, 0), (70, -1), (-1, -1)], "entrances": [(0, 0), (70, -1), (80, 0)]},
        {"cap": 60},
    ]
    for chosen in product(*(({}, each) for each in options)):
        check_every_call(cells.tolist(), cells, **dict(ChainMap(*chosen)))
