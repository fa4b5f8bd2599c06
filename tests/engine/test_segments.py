"""Long thin grids are exact, above all where a segment's start is hard to guess."""

import random

import pytest

np = pytest.importorskip("numpy")

import dungeon
from oracles import simple_table
from support import check_every_call, random_doors, random_grid, random_moves, random_walls


def check_both_ways_round(grid, **rules):
    """The grid lies in memory by rows, and then by columns."""
    for order in "CF":
        check_every_call(grid, np.array(grid, order=order), **rules)


# Segments begin at 256 rows, and those of two vectors of 32 bits are multiples of 16 or 32.
@pytest.mark.parametrize("length", [255, 256, 257, 271, 272, 287, 288, 289, 513])
def test_lengths_around_those_of_the_segments(compiled, length):
    rng = random.Random(length)
    for shape in (length, 1), (2, length), (length, 3):
        grid = random_grid(rng, *shape, -9, 8)
        check_both_ways_round(grid)
        check_both_ways_round(grid, cap=60, **random_moves(rng, *shape, -2, 2))


# A span has at most 124 rows in each of 16 or 32 lanes, and a tile has 8,192 rows.
@pytest.mark.parametrize("length", [1984, 2000, 3968, 4000, 8191, 8192, 8193, 8192 + 256])
def test_lengths_around_those_of_a_span_and_a_tile(compiled, length):
    grid = random_grid(random.Random(length), length, 2, -9, 8)
    check_every_call(grid, np.array(grid, "i4"), down=-1)


def test_planes_that_are_large_enough_to_be_read_ahead(compiled):
    """That is over 4 MB. A window of a wide array spans so much with few cells."""
    rng = np.random.default_rng(9)
    grid, right, down = (rng.integers(-9, 8, (2049, 300)) for _ in range(3))
    for flip in 1, -1:
        cells = grid[::flip, ::flip][:, :3]
        moves = {"right": right[::flip, :2], "down": down[1:, -3:]}
        lists = {name: plane.tolist() for name, plane in moves.items()}
        assert dungeon.health_table(cells, **moves).tolist() == simple_table(
            cells.tolist(), **lists
        )
    rows = np.full((2, 300_000), -1)
    assert dungeon.min_health(rows) == 300_002
    assert dungeon.final_health(rows, 300_009) == 8


@pytest.mark.parametrize("width", [1, 2, 5, 19])
def test_caps_that_are_met_all_the_way(compiled, width):
    grid = random_grid(random.Random(width), 400, width, -9, 14)
    enough = dungeon.min_cap(grid)
    for cap in enough - 1, enough, enough + 5:
        check_both_ways_round(grid, cap=cap)
        check_both_ways_round(grid, cap=cap, entrances="left", exits="right")


@pytest.mark.parametrize("share", [0.002, 0.05, 0.3, 0.9])
def test_many_walls(compiled, share):
    rng = random.Random(7)
    grid, walls = random_grid(rng, 500, 4, -9, 9), random_walls(rng, 500, 4, share)
    check_both_ways_round(grid, walls=walls)
    check_both_ways_round(grid, walls=walls, cap=25, right=-1, exits="right")
    for row in walls:
        row[-1] = False
    walls[0] = [False] * 4
    check_both_ways_round(grid, walls=walls, **random_moves(rng, 500, 4))


@pytest.mark.parametrize("bits", [15, 28, 29, 30, 31, 32, 60, 61, 62])
def test_needs_at_the_border_of_each_width(compiled, bits):
    for nudge in -1, 0, 1:
        grid = [[0, 0] for _ in range(300)]
        # The need climbs to the border over many segments, and falls again in one.
        for row in range(100, 228):
            grid[row] = [-(2 ** (bits - 7))] * 2
        grid[99], grid[40] = [nudge] * 2, [2**bits - 5] * 2
        for rules in {}, {"cap": 2**bits + 1}, {"down": -1}:
            check_every_call(grid, np.array(grid), **rules)


def test_routes_keep_their_rule_for_ties(compiled):
    rng = random.Random(8)
    for shape in (300, 3), (3, 300):
        grid = random_grid(rng, *shape, -1, 1)
        for entrances, exits in ("left", "right"), ("top", "bottom"), ("right", "left"):
            check_both_ways_round(grid, entrances=entrances, exits=exits)
        doors = {name: random_doors(rng, *shape, 30) for name in ("entrances", "exits")}
        check_both_ways_round(grid, finish=4, **doors)


def test_a_bad_value_is_found_in_any_segment(compiled):
    for row in 0, 17, 500, 991, 999:
        grid = np.full((1000, 3), -1.0)
        grid[row, 1] = 0.5
        with pytest.raises(dungeon.GridError, match=rf"grid\[{row}\]\[1\] is "):
            dungeon.min_health(grid)
