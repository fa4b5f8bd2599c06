"""Grids that cross the borders of strips, tiles and widths of lane."""

import pytest

np = pytest.importorskip("numpy")

import dungeon
from oracles import array_final_health, is_least_start, simple_table
from support import cells_swept, check_every_call, check_route, listed


def cells(shape, dtype, low=-100, high=10):
    return np.random.default_rng(shape).integers(low, high + 1, shape).astype(dtype)


@pytest.mark.parametrize("dtype", ["i1", "i4", "f8"])
@pytest.mark.parametrize(
    "shape", [(1023, 70), (1025, 1024), (40, 4096), (33, 8192), (8193, 35), (520, 8300)]
)
@pytest.mark.slow
def test_around_the_tile_sizes(compiled, shape, dtype):
    grid = cells(shape, dtype)
    for given in grid, np.asfortranarray(grid):
        assert is_least_start(grid, dungeon.min_health(given))


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
@pytest.mark.parametrize("row_bytes", [1024, 2048, 4096])
@pytest.mark.slow
def test_around_the_strides_that_crowd_the_cache(compiled, row_bytes, dtype):
    for extra in range(-4, 7):
        grid = cells((70, row_bytes // np.dtype(dtype).itemsize + extra), dtype)
        for given in grid, grid[:, ::-1]:
            assert is_least_start(given, dungeon.min_health(given))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(140, 1100), (9000, 8), (2, 40000)])
def test_every_call_against_the_simple_table(compiled, shape, order):
    grid = np.asarray(cells(shape, "i2", -9, 9), order=order)
    walls = cells(shape, "i2", 0, 400 if min(shape) < 9 else 20) == 0
    walls[0, 0] = walls[-1, -1] = False
    check_every_call(grid.tolist(), grid, walls, walls=listed(walls), floor=2, cap=900)


@pytest.mark.parametrize("dtype", ["i1", "i8", "f4"])
@pytest.mark.parametrize(
    "shape", [(129, 257), (256, 512), (300, 530), (5, 8300), (8300, 9)]
)
@pytest.mark.slow
def test_long_routes(compiled, shape, dtype):
    for low, high, cap in (-1, 1, None), (-9, 2, None), (-9, 12, 3000):
        grid = cells(shape, dtype, low, high)
        table = simple_table(grid.astype(int).tolist(), cap=cap)
        for given in grid, np.asfortranarray(grid), grid[::-1, ::-1].copy()[::-1, ::-1]:
            route = dungeon.best_route(given, cap=cap)
            check_route(route, grid.astype(int).tolist(), table, cap=cap)


@pytest.mark.parametrize("huge", [2**40, 2**62, 2**63])
def test_a_large_route_with_huge_needs(compiled, huge):
    grid = cells((400, 600), "i8")
    grid[200, :500] = grid[390, 100:] = -huge
    rows = grid.tolist()
    check_route(dungeon.best_route(grid), rows, simple_table(rows))
    assert dungeon.best_route(grid, cap=1000) is None


@pytest.mark.parametrize("width", [1, 4])
def test_a_long_thin_grid(compiled, width):
    grid = np.full((200_000, width), -128, "i1")
    assert (
        dungeon.min_health(grid)
        == dungeon.min_health(grid.T)
        == 128 * (199_999 + width) + 1
    )


@pytest.mark.slow
def test_a_route_along_a_thin_grid_takes_one_sweep_at_any_length(compiled):
    grid = np.full((250, 140_000), -1, "i1")  # It has more than 2**25 cells.
    grid[100] = 0
    routes = []
    swept = cells_swept(
        lambda: routes.append(dungeon.best_route(grid, entrances="left", exits="right"))
    )
    assert sum(swept.values()) == grid.size
    assert (routes[0].path[0], routes[0].moves) == ((100, 0), "R" * 139_999)


@pytest.mark.parametrize(("low", "high"), [(-128, -128), (-128, 127), (-128, 40)])
def test_int8_needs_far_beyond_16_bits(compiled, low, high):
    grid = cells((200, 1500), "i1", low, high)
    assert is_least_start(grid, dungeon.min_health(grid))
    # Rows of gains beside rows of losses pull neighbouring needs far apart.
    grid[:100], grid[100:] = 127, -128
    grid[:70] = -128
    assert is_least_start(grid, dungeon.min_health(grid))
    assert is_least_start(grid[::-1], dungeon.min_health(grid[::-1]))


@pytest.mark.slow
def test_int8_needs_that_jump_at_several_places_along_a_row(compiled):
    """Beside each free column, needs lie too far apart for 16-bit lanes."""
    grid = cells((700, 2100), "i1", -128, -120)
    grid[:, 399::400] = grid[-1] = 0
    table = simple_table(grid.tolist())
    assert max(table[0]) - min(table[0]) > 2**15
    for j in 0, 1, 398, 399, 400, 401, 800, 1300, 1999, 2000:
        assert dungeon.min_health(grid[:, j:]) == table[0][j]
    assert dungeon.health_table(grid).tolist() == table


def test_needs_that_outgrow_32_bits_part_way(compiled):
    grid = cells((600, 5000), "i4", -(2**20), 2**10)
    answer = dungeon.min_health(grid)
    assert answer > 2**31 / 2
    assert is_least_start(grid, answer)
    grid *= 8
    assert dungeon.min_health(grid) == 8 * (answer - 1) + 1
    assert dungeon.final_health(grid, 2**40) == array_final_health(grid, 2**40)


@pytest.mark.long
def test_more_cells_than_32_bits_count(compiled):
    grid = np.broadcast_to(np.int8(-1), (46341, 46341))
    assert dungeon.min_health(grid, threads=-1) == 92682
