"""Values that other libraries hold as missing, and columns of grids with one at fault."""

import pickle
import random
from decimal import Decimal

import pytest

need = pytest.importorskip
np, pd, xr = need("numpy"), need("pandas"), need("xarray")
pl, pa = need("polars"), need("pyarrow")

import dungeon
from dungeon import GridError, min_health, min_health_batch
from oracles import brute_min_health
from support import listed, random_grid


def test_a_missing_category_is_no_wall(backend):
    walls = pd.DataFrame({"a": [False, False], "b": pd.Categorical([None, False])})
    with pytest.raises(GridError, match=r"^walls\[0\]\[1\] is nan"):
        min_health([[0, 0], [0, 0]], walls=walls)


def test_a_missing_sparse_value_is_no_cell(backend):
    frame = pd.DataFrame([[-1, np.nan], [np.nan, -1]]).astype(
        pd.SparseDtype("int64", np.nan)
    )
    with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is nan"):
        min_health(frame)


@pytest.mark.parametrize(
    ("mark", "dtype", "attrs"),
    [
        (9.96921e36, "f4", {}),
        (9.96921e36, "f8", {}),
        (9.969209968386869e36, "f8", {"units": "m"}),
        (200, "i2", {"valid_range": "{-100,100}"}),
        (200, "f4", {"valid_range": "-100.0, 100.0"}),
        (200, "i2", {"valid_range": "[-100  100]"}),
    ],
)
def test_marks_for_no_data(backend, mark, dtype, attrs):
    grid = xr.DataArray(np.array([[-1, mark], [-3, -4]], dtype), attrs=attrs)
    for each in grid, grid.chunk(1):
        with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is masked"):
            min_health(each)
        assert min_health(each, walls=[[0, 1], [0, 0]]) == 9


@pytest.mark.parametrize("view", [pa.list_view, pa.large_list_view])
def test_a_slice_of_list_views(backend, view):
    assert min_health(pa.array([None, [-1, -2]], view(pa.int64()))[1:]) == 4


def test_a_reader_is_one_frame_or_many_grids(backend):
    def reader():
        return pa.table({"a": [-1, -3], "b": [-2, -4]}).to_reader(max_chunksize=1)

    assert min_health(reader()) == 8
    assert min_health_batch(reader()) == [4, 8]


COLUMNS = {
    "Arrow": pa.array,
    "chunks": lambda grids: pa.chunked_array([(a := pa.array(grids))[:3], a[3:]]),
    "Polars": pl.Series,
    "pandas": lambda grids: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(grids))),
}
FAULTS = [None, [], [[]], [[1], None], [[1, 2], [3]], [[1], [2, 3]], [[1, None]], [None]]


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("call", [min_health_batch, dungeon.health_table_batch])
def test_the_first_bad_grid_of_a_column_is_named(backend, column, call):
    rng = random.Random(5)
    for _ in range(60):
        most = rng.choice([1, 3])
        grids = [
            random_grid(rng, rng.randint(1, most), rng.randint(1, most)) for _ in range(9)
        ]
        first, later = sorted(rng.sample(range(9), 2))
        grids[first], grids[later] = rng.choice(FAULTS), rng.choice([*FAULTS, [[0]]])
        error = TypeError if grids[first] is None else GridError
        with pytest.raises(error, match=rf"^grids\[{first}\]") as caught:
            call(COLUMNS[column](grids))
        assert pickle.loads(pickle.dumps(caught.value)).index == first


@pytest.mark.parametrize("column", COLUMNS)
def test_nulls_under_walls_in_a_column(backend, column):
    rng = random.Random(6)
    grids = [random_grid(rng, 2, 2) for _ in range(20)]
    walls = [[False, True], [False, False]]
    expected = [brute_min_health(grid, walls, floor=k) for k, grid in enumerate(grids)]
    for grid in grids[::3]:
        grid[0][1] = None
    for given in walls, [walls] * 20, COLUMNS[column]([walls] * 20):
        answers = min_health_batch(COLUMNS[column](grids), walls=given, floor=range(20))
        assert listed(answers) == expected


@pytest.mark.parametrize("library", ["Arrow", "Polars", "arrays"])
def test_only_the_bad_grid_of_a_column_becomes_objects(compiled, monkeypatch, library):
    grids = [[[-1, -2]]] * 5000 + [[[-1, None]]]
    arrays = pl.Array(pl.Int64, (1, 2))
    column = (
        pl.Series(grids, dtype=arrays) if library == "arrays" else COLUMNS[library](grids)
    )
    counts, convert = [], np.fromiter
    monkeypatch.setattr(
        np, "fromiter", lambda *given: counts.append(given[2]) or convert(*given)
    )
    with pytest.raises(GridError, match=r"^grids\[5000\]\[0\]\[1\] is None"):
        min_health_batch(column)
    assert counts == [1]


def test_decimals_with_extreme_exponents(backend):
    tiny, huge = Decimal("-1e-999999999"), Decimal("1e999999999")
    assert min_health([[tiny, Decimal("0e999999999")]], decimals=9) == 1
    with pytest.raises(GridError, match="whole numbers"):
        min_health([[tiny]])
    with pytest.raises(GridError, match="at most 100,000 digits"):
        min_health([[huge]])
    with pytest.raises(ValueError, match=r"^cap is 1E\+999999999"):
        min_health([[0]], cap=huge)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: min_health([[0]], cap=np.inf), "pass None"),
        (lambda: min_health([[0]], cap=np.inf, decimals=2), "pass None"),
        (lambda: min_health_batch([[[0]]], cap=[np.inf]), "pass None"),
        (lambda: min_health([[0]], cap=[5, 6]), "broadcast_to"),
        (lambda: min_health_batch(np.zeros((2, 2)), cap=[5, 6, 7]), "broadcast_to"),
        (lambda: min_health_batch([[[0]]], cap=np.arange(5, 7)), "broadcast_to"),
        (lambda: min_health(pd.DataFrame({"when": [pd.Timestamp(0)], "gold": 1})), "drop"),
        (lambda: min_health(pl.DataFrame({"when": [0]}).cast(pl.Datetime)), "drop"),
    ],
)
def test_a_common_slip_gets_advice(backend, call, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        call()
