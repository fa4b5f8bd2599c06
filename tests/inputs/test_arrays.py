"""NumPy arrays of every type and layout, and what converts to them."""

import random
from itertools import product

import pytest

np = pytest.importorskip("numpy")

from dungeon import NO_ROUTE, GridError, health_table, min_health
from layouts import DTYPES, INTEGERS, LAYOUTS, whole_range
from oracles import is_least_start, simple_table
from support import LIMITS, NINE, check_every_call, listed, random_grid, random_walls

B = np.array(NINE)


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        *((layout(B), 9) for layout in LAYOUTS.values()),
        *((B.astype(code), 9) for code in ("i", "l", "q", ">i4", object)),
        (B[:, ::2], 4),
        (B[::-1], 8),
        (list(B), 9),
        ([list(row) for row in B.astype("f4")], 9),
        (np.array([[200, 0]], "u1"), 1),
        (np.array([[-128, -128]], "i1"), 257),
        (np.array([[-(2**63)]]), 2**63 + 1),
        (np.array([[1e300, -1e300, -4]]), 5),
        ([[np.uint64(2**64 - 1), -(2**64)]], 2),
        (np.ma.array(B), 9),
    ],
)
def test_known_answers(backend, grid, expected):
    assert min_health(grid) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_types_and_layouts(backend, dtype, layout):
    rng = random.Random(dtype + layout)
    shape = (9, 7) if backend == "python" else (35, 70)
    grid = random_grid(rng, *shape, max(-100, whole_range(dtype)[0]), 30)
    given = LAYOUTS[layout](np.array(grid, dtype))
    check_every_call(grid, given)
    walls = random_walls(rng, *shape)
    mask = rng.choice(list(LAYOUTS.values()))(np.array(walls, rng.choice(["?", dtype])))
    check_every_call(grid, given, mask, walls=walls, floor=5, cap=1500)


# On each side of a vector, a strip, a chunk and a block, for every width of lane.
SIDES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65]
SIDES += [79, 80, 81, 95, 96, 97, 127, 128, 129]


@pytest.mark.parametrize(
    ("dtype", "scale"), [("i1", 1), ("i2", 9), ("i4", 9), ("i8", 9), ("i8", 2**40)]
)
@pytest.mark.slow
def test_shapes_around_the_lane_sizes(compiled, dtype, scale):
    # A corner of one table is the table of that corner, so one oracle serves all shapes.
    rng = random.Random(7)
    cells = np.array(random_grid(rng, 129, 129, -100, 40), dtype) * scale
    mask = np.array(random_walls(rng, 129, 129, 0.05))
    for walls, cap in (None, None), (None, 900 * scale), (mask, None):
        table = simple_table(cells.tolist(), listed(walls), cap=cap)
        for height, width in product(SIDES, repeat=2):
            grid = cells[-height:, -width:].copy()
            rules = {
                "cap": cap,
                "walls": None if walls is None else walls[-height:, -width:],
            }
            assert min_health(grid, **rules) == table[-height][-width]
            expected = [row[-width:] for row in table[-height:]]
            needs = health_table(grid, **rules)
            assert np.where(needs == NO_ROUTE, None, needs).tolist() == expected


@pytest.mark.parametrize("dtype", INTEGERS)
def test_values_at_the_limits(backend, dtype):
    rng = random.Random(dtype)
    low, high = whole_range(dtype)
    limits = [value for value in LIMITS if low <= value <= high]
    shape = (8, 9) if backend == "python" else (66, 40)
    for value in limits:
        grid = random_grid(rng, *shape, max(low, -9), 9)
        grid[-1][-1] = value
        grid[rng.randrange(shape[0])][rng.randrange(shape[1])] = rng.choice(limits)
        cap = rng.choice([None, abs(value) + rng.randint(1, 30)])
        check_every_call(grid, np.array(grid, dtype), cap=cap)
    for values in [low], [high], [low, high]:
        grid = [rng.choices(values, k=shape[1]) for _ in range(shape[0])]
        check_every_call(grid, np.array(grid, dtype))


def test_every_half_float(backend):
    values = np.arange(2**16, dtype="u2").view("f2")[:: 1 if backend != "python" else 17]
    with np.errstate(invalid="ignore"):
        is_whole = np.isfinite(values) & (values == np.floor(values))
    whole = values[is_whole]
    assert listed(health_table(whole[None])) == simple_table([list(map(int, whole))])
    for value in values[~is_whole][::101]:
        with pytest.raises(GridError):
            min_health(np.full((7, 7), value))


def test_a_long_double_keeps_its_digits(backend):
    value = np.longdouble(2) ** np.finfo("g").nmant + 1
    assert min_health(np.array([[-value]])) == 2 ** np.finfo("g").nmant + 2


@pytest.mark.parametrize("shape", [(1, 40), (40, 1), (1, 1)])
def test_broadcasting(backend, shape):
    given = np.broadcast_to(np.array(random_grid(random.Random(8), *shape)), (40, 40))
    check_every_call(given.tolist(), given)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_subclasses(backend, tmp_path):
    np.save(tmp_path / "grid.npy", B)
    check_every_call(NINE, np.load(tmp_path / "grid.npy", mmap_mode="r"))
    check_every_call(NINE, np.matrix(B))


@pytest.mark.parametrize("side", [3, 40])
def test_walls_cover_masked_cells_and_nan(backend, side):
    rng = random.Random(9)
    grid, walls = random_grid(rng, side, side), random_walls(rng, side, side, 0.15)
    walls[1][1] = True
    check_every_call(grid, np.ma.array(grid, mask=walls), walls=walls)
    check_every_call(grid, np.where(walls, np.nan, grid), np.array(walls), walls=walls)


def test_a_table_is_an_array_with_no_route_above_any_budget(backend):
    table = health_table(B, walls=[[0, 1, 0], [0, 0, 0]])
    assert table.dtype == np.int64
    assert table.tolist() == [[9, NO_ROUTE, 3], [8, 5, 7]]
    assert NO_ROUTE == 2**63 - 1


def test_a_need_that_no_array_holds(backend):
    assert health_table(np.array([[3 - 2**63]])).tolist() == [[NO_ROUTE - 1]]
    assert health_table([[2 - 2**63]]) == [[NO_ROUTE]]
    with pytest.raises(OverflowError, match=r"grid\[0\]\[0\].*pass lists"):
        health_table(np.array([[2 - 2**63]]))


def test_frames(backend):
    pd = pytest.importorskip("pandas")
    check_every_call(NINE, pd.DataFrame(B))
    check_every_call(NINE, pd.DataFrame(B, columns=list("abc"), dtype="Int64"))
    mixed = pd.DataFrame({"a": [-(2**53) - 1], "b": [0.0]})
    assert min_health(mixed) == 2**53 + 2
    with pytest.raises(GridError, match=r"grid\[1\]\[0\]"):
        min_health(pd.DataFrame([[1, 2], [pd.NA, 4]], dtype="Int64"))


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_integers_beside_a_missing_value_are_not_rounded(backend, library):
    module = pytest.importorskip(library)
    values, walls = [-(2**53) - 1, None], [[0, 1], [0, 0]]
    column = module.Series(values) if library == "polars" else module.array(values)
    assert min_health([column, [0, 0]], walls=walls) == 2**53 + 2
    frame = module.table if library == "pyarrow" else module.DataFrame
    grid = frame({"a": column, "b": [0.0, 0.0]})
    assert min_health(grid, walls=[[0, 0], [1, 0]]) == 2**53 + 2


@pytest.mark.parametrize("dtype", ["i1", "u8", "i8", "f4", "f8"])
def test_lists_of_numpy_scalars(backend, dtype):
    rng = random.Random(16)
    grid = random_grid(rng, 20, 20, max(-99, whole_range(dtype)[0]), 9)
    walls = random_walls(rng, 20, 20)
    given, mask = (
        [list(row) for row in each] for each in (np.array(grid, dtype), np.array(walls))
    )
    check_every_call(grid, given, mask, walls=walls)


def test_an_object_with_only_an_array_method(backend):
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return B

    check_every_call(NINE, Tensor())


def test_xarray(backend):
    check_every_call(NINE, pytest.importorskip("xarray").DataArray(B))


@pytest.fixture(scope="module")
def elevation():
    cbook = pytest.importorskip("matplotlib.cbook")
    with np.load(cbook.get_sample_data("jacksboro_fault_dem.npz", asfileobj=False)) as file:
        return -file["elevation"]


def test_a_real_elevation_raster(backend, elevation):
    grid, expected = elevation, min_health(elevation)
    assert is_least_start(grid, expected)
    assert grid.dtype == np.int16
    assert expected > np.iinfo(np.int16).max
    assert min_health(grid.tolist()) == min_health(grid.T) == expected
