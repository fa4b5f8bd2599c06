"""Doors and moves on grids of many tiles, too large for the plain oracle.

Moves must give the answers of the interleaved grid, in which each is a cell of its own.
Each table is also checked against the recurrence, which has only one solution.
"""

import pytest

np = pytest.importorskip("numpy")

import dungeon
from dungeon import NO_ROUTE, UNREACHED
from oracles import Level, doors_of, path_of
from support import fields, without

FAR = 2**61


def interleaved(grid, walls, right, down):
    shape = 2 * grid.shape[0] - 1, 2 * grid.shape[1] - 1
    cells, mask = np.zeros(shape, grid.dtype), np.zeros(shape, bool)
    cells[::2, ::2], cells[::2, 1::2], cells[1::2, ::2] = grid, right, down
    mask[::2, ::2], mask[1::2, 1::2] = walls, True
    return cells, mask


def check_recurrence(table, grid, walls, right, down, ends, end_value, low, high):
    """Needs, or negated healths on the turned grid. Above `high` is no route."""

    def before(needs, gains):
        needs = np.maximum(needs - gains, low)
        return np.where(needs > high, FAR, needs)

    onward = np.where(ends, end_value, FAR)
    np.minimum(onward[:, :-1], before(table[:, 1:], right), out=onward[:, :-1])
    np.minimum(onward[:-1], before(table[1:], down), out=onward[:-1])
    assert (table == np.where(walls, FAR, before(onward, grid))).all()


def mask_of(doors, shape):
    mask = np.zeros(shape, bool)
    mask[tuple(zip(*doors_of(doors, *shape), strict=True))] = True
    return mask


def rows_of(array):
    return [memoryview(row) for row in array]


def check_routes(grid, start, threads, **rules):
    """The answers and the routes are those that the oracle reads from the tables."""
    planes = {k: rows_of(rules[k]) for k in ("walls", "right", "down") if k in rules}
    level = Level(rows_of(grid), **{**rules, **planes})
    options = {**rules, "threads": threads}

    needs = dungeon.health_table(grid, **without(options, "entrances"))
    route = dungeon.best_route(grid, **options)
    assert fields(route) == level.safest_route(rows_of(needs))
    assert dungeon.min_health(grid, **options) == route.start_health
    reach = dungeon.reach_table(grid, start, **without(options, "exits"))
    richest = dungeon.best_route(grid, start=start, **options)
    assert fields(richest) == level.richest_route(rows_of(reach), start)
    assert dungeon.final_health(grid, start, **options) == richest.health[-1]
    return needs, reach, route


def random_level(shape, dtype, order):
    rng, (height, width) = np.random.default_rng(shape), shape

    def plane(*shape):
        return np.asarray(rng.integers(-3, 3, shape, "i1"), dtype, order)

    walls = rng.integers(0, 1000, shape, "i2") == 0
    walls[0, 0] = walls[-1, -1] = False
    moves = {"right": plane(height, width - 1), "down": plane(height - 1, width)}
    return plane(*shape), {"walls": np.asarray(walls, order=order), **moves}


def scattered(shape, corner):
    """Fifty cells in the quarter of the grid by the first corner (0) or the last (-1)."""
    cells = np.random.default_rng(28).integers(0, np.array(shape) // 2, (50, 2))
    return corner - cells if corner else cells


LEVELS = [
    ((40, 8300), "i1", "C", 1),
    ((8300, 40), "f4", "C", 1),
    ((300, 700), "i8", "F", 1),
    ((520, 8300), "i2", "C", 3),
]


@pytest.mark.parametrize(("shape", "dtype", "order", "threads"), LEVELS)
@pytest.mark.slow
def test_moves_are_the_interleaved_grid(compiled, shape, dtype, order, threads):
    grid, planes = random_level(shape, dtype, order)
    bounds = {"floor": -4, "cap": 10**5}
    needs, reach, route = check_routes(grid, 10**5, threads, **planes, **bounds)
    cells, mask = interleaved(grid, **planes)
    assert (dungeon.health_table(cells, walls=mask, **bounds)[::2, ::2] == needs).all()
    assert (
        dungeon.reach_table(cells, 10**5, walls=mask, **bounds)[::2, ::2] == reach
    ).all()
    long_route = dungeon.best_route(cells, walls=mask, **bounds)
    assert (long_route.moves[::2], long_route.health[::2]) == (route.moves, route.health)
    assert (long_route.tightest + 1) // 2 == route.tightest


def check_doors(shape, dtype, order, threads, has_moves):
    grid, planes = random_level(shape, dtype, order)
    if has_moves:
        doors = {"entrances": scattered(shape, 0), "exits": scattered(shape, -1)}
    else:
        sides = ("left", "right") if shape[1] > shape[0] else ("top", "bottom")
        doors = dict(zip(("entrances", "exits"), sides, strict=True))
        planes = {"walls": planes["walls"]}
    floor, start, cap = 2, 40_000, 40_003
    needs, reach, _ = check_routes(
        grid, start, threads, floor=floor, cap=cap, **planes, **doors
    )

    grid, walls = grid.astype("i1"), planes["walls"]
    right, down = (np.asarray(planes.get(name, 0), "i1") for name in ("right", "down"))
    ends = mask_of(doors["exits"], shape)
    needs[needs == NO_ROUTE] = FAR
    check_recurrence(needs, grid, walls, right, down, ends, floor, floor, cap)
    reach[reach == UNREACHED] = -FAR
    turned = map(
        np.flip, (-reach, grid, walls, right, down, mask_of(doors["entrances"], shape))
    )
    check_recurrence(*turned, -start, -cap, -floor)


@pytest.mark.parametrize("has_moves", [False, True], ids=["sides", "scattered"])
@pytest.mark.parametrize("level", LEVELS, ids=str)
@pytest.mark.slow
def test_doors(compiled, level, has_moves):
    check_doors(*level, has_moves)


@pytest.mark.slow
def test_doors_across_the_bands_and_halves_of_the_fallback(backend):
    check_doors((33, 4200), "i4", "C", 1, has_moves=False)
    grid, planes = random_level((530, 520), "i4", "C")
    check_routes(grid, 999, 1, entrances=(3, 1), exits=(-2, -3), **planes)


@pytest.mark.parametrize(("shape", "threads"), [((5800, 5800), 2), ((1100, 31_000), 1)])
@pytest.mark.long
def test_routes_through_more_cells_than_are_kept_at_once(compiled, shape, threads):
    """Above 2**25 cells, a route is found by halves. The planes overlap, to be small."""
    rng, (height, width) = np.random.default_rng(29), shape

    def plane(height, width):
        values = rng.integers(-2, 2, 97 * height + width, "i1")
        return np.lib.stride_tricks.sliding_window_view(values, width)[::97][:height]

    rules = {}
    if threads == 1:
        rules |= {"right": plane(height, width - 1), "down": plane(height - 1, width)}
        rules |= {
            "entrances": [(0, 9), (7, 0)],
            "exits": [(-1, -9), (-7, -1)],
            "cap": 10**5,
        }
    check_routes(plane(*shape), 10**5, threads, **rules)


@pytest.mark.parametrize("shape", [(8300, 8300), (1500, 46_000)])
@pytest.mark.slow
def test_a_winding_route_is_found_through_several_halvings(compiled, shape):
    """Every cell costs 1, but for those of one route, which bends far off the diagonal."""
    rng, (height, width) = np.random.default_rng(31), shape
    pace = np.concatenate([rng.random(height - 3) ** 3, rng.random(width - 3)])
    moves = "R" + "".join("RD"[k < height - 3] for k in np.argsort(pace).tolist()) + "R"
    path = path_of(moves, (1, 0))
    grid = np.full(shape, -1, "i1")
    grid[tuple(zip(*path, strict=True))] = 0
    assert dungeon.best_route(grid, entrances="left", exits="right").path == path
    turned = dungeon.best_route(grid.T, start=9, entrances="top", exits="bottom", threads=2)
    assert turned.path == tuple(cell[::-1] for cell in path)
    assert (
        dungeon.best_route(grid, entrances=path[0], exits=[path[99], path[-1]]).path
        == path[:100]
    )
    assert dungeon.best_route(grid, cap=1) is None


@pytest.mark.parametrize("scale", [2**24, 2**56])
def test_wide_needs_cross_tiles_and_threads(compiled, scale):
    grid, planes = random_level((2100, 2000), "i8", "F")
    rules = {"walls": planes["walls"], "floor": 0, "exits": scattered(grid.shape, -1)}
    rules["entrances"] = "top" if scale < 2**32 else (0, 0)
    grid -= 2
    plain = dungeon.best_route(grid, **rules)
    wide = dungeon.best_route(grid * scale, threads=2, **rules)
    assert (wide.start_health, wide.path) == (plain.start_health * scale, plain.path)
