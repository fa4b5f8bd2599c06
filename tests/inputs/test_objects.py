"""Objects of other libraries: what they hold is read rightly, or refused with a remedy."""

import datetime
import io
import re
import sys
from collections import UserList, deque
from decimal import Decimal
from functools import partial
from pathlib import Path

import pytest

need = pytest.importorskip
np = need("numpy")

import dungeon
from dungeon import GridError, best_route, min_health, min_health_batch, play
from oracles import brute_min_health, simple_table
from support import NINE, check_every_call, listed, output_of, run_python

H = np.array([[-1, 255, -2], [-3, -5, -4]])  # 255 marks a missing cell.
HOLE = H == 255
A = [[-4, -9, 2], [-6, 3, -8]]  # It needs 16.
BIG = 2**53 + 1  # The first integer that a float rounds.
DAY = datetime.date(2020, 1, 1)


def units():
    return need("pint").get_application_registry()


class ArrowStream:
    """A frame of some other library, known only by its protocol."""

    def __init__(self, columns):
        self._table = need("pyarrow").table(columns)

    def __arrow_c_stream__(self, requested_schema=None):
        return self._table.__arrow_c_stream__(requested_schema)

    def __array__(self, dtype=None, copy=None):
        return self._table.__array__()


def pandas_frame(columns, backend):
    table = need("pyarrow").table(columns)
    pd = need("pandas")
    if backend == "arrow":
        return table.to_pandas(types_mapper=pd.ArrowDtype)
    return pd.DataFrame({name: pd.array(values) for name, values in columns.items()})


FRAMES = {
    "pandas": lambda columns: pandas_frame(columns, "nullable"),
    "pandas on Arrow": lambda columns: pandas_frame(columns, "arrow"),
    "Polars": lambda columns: need("polars").DataFrame(columns),
    "Polars struct": lambda columns: need("polars").DataFrame(columns).to_struct(),
    "Arrow table": lambda columns: need("pyarrow").table(columns),
    "Arrow batch": lambda columns: need("pyarrow").record_batch(columns),
    "Arrow struct": lambda columns: need("pyarrow").table(columns).to_struct_array(),
    "Arrow stream": ArrowStream,
}


@pytest.fixture(params=FRAMES)
def frame(request, backend):
    return FRAMES[request.param]


def test_a_frame_as_any_plane(frame):
    def of(rows):
        return frame(
            {f"c{j}": list(each) for j, each in enumerate(zip(*rows, strict=True))}
        )

    rules = {"walls": HOLE.tolist(), "right": [[0, 1], [-2, -1]], "down": [[-1, 0, 2]]}
    forms = {name: of(rows) for name, rows in rules.items()}
    check_every_call(NINE, of(NINE), forms=forms, **rules)
    expected = [min_health(NINE, **rules)] * 2
    for right in forms["right"], [forms["right"]], [forms["right"]] * 2:
        assert min_health_batch([of(NINE)] * 2, **forms | {"right": right}) == expected


@pytest.mark.parametrize("other", [[0, 0], [0.0, 0.0], [Decimal(0), Decimal(0)]])
def test_no_integer_of_a_frame_is_rounded(frame, other):
    assert min_health(frame({"a": [-BIG, 0], "b": other})) == BIG + 1
    grid = frame({"a": [-BIG, None], "b": other})
    assert min_health(grid, walls=[[0, 0], [1, 0]]) == BIG + 1
    with pytest.raises(GridError, match=r"^grid\[1\]\[0\] is "):
        min_health(grid)


@pytest.mark.parametrize(
    "value",
    [
        True,
        DAY,
        datetime.datetime(2020, 1, 1),
        datetime.timedelta(1),
        datetime.time(1),
        "1",
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_column_of_no_numbers_is_no_gain(frame, value):
    for others in [-1, -2], [-1.0, -2.0]:
        grid = frame({"a": others, "b": [value, value]})
        with pytest.raises(
            GridError, match=r"^grid\[0\]\[1\] is .*; cells must be integers"
        ):
            min_health(grid)
    with pytest.raises(GridError, match=r"^grid\[0\]\[0\] is "):
        min_health(frame({"a": [value, None]}))


def test_unusual_columns(backend):
    pa, pl = need("pyarrow"), need("polars")
    assert min_health(pa.table([[-1, -2], [-BIG, 0]], names=["a", "a"])) == 4
    assert min_health(pa.table([[-BIG], [-1.0]], names=["a", "a"])) == BIG + 2
    assert min_health(pa.table({"a": pa.array([-3, -3]).dictionary_encode()})) == 7
    wide = pl.Series([-(2**100) - 1, -1], dtype=pl.Int128)
    assert min_health(pl.DataFrame({"a": wide})) == min_health([wide]) == 2**100 + 3
    mixed = {"a": np.array([2**63 + 1], "u8"), "b": np.array([-(2**63)]), "c": [-2]}
    narrow = {"a": np.array([-(2**24) - 1], "i4"), "b": np.zeros(1, "f4")}
    for make in pl.DataFrame, pa.table, need("pandas").DataFrame:
        assert min_health(make(mixed)) == 2
        assert min_health(make(narrow)) == 2**24 + 2
        with pytest.raises(GridError, match="is empty"):
            min_health(make({}))


def test_a_missing_category(backend):
    pd = need("pandas")
    for loss in 3, BIG:
        grid = pd.DataFrame({"a": pd.Categorical([-loss, None]), "b": [0, 0]})
        assert min_health(grid, walls=[[0, 0], [1, 0]]) == loss + 1
        with pytest.raises(GridError, match=r"^grid\[1\]\[0\] is nan"):
            min_health(grid)


def test_a_date_that_python_cannot_hold(backend):
    pa, pl = need("pyarrow"), need("polars")
    table = pa.table({"a": [0], "b": pa.array([2**31 - 1], pa.date32())})
    for grid in table, pl.from_arrow(table):
        with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is 5881580-07-11; "):
            min_health(grid)


def test_a_set_is_not_one_door(backend):
    assert min_health(NINE, exits={(1, 1), (1, 2)}) == 5
    with pytest.raises(TypeError, match=r"a cell must be \(row, column\)"):
        min_health(NINE, exits={1, 0})


def arrow_rows(rows, kind, *size):
    pa = need("pyarrow")
    return pa.array(rows, getattr(pa, kind)(pa.int64(), *size))


COLUMNS_OF_ROWS = {
    "Arrow list": lambda rows: arrow_rows(rows, "list_"),
    "Arrow large list": lambda rows: arrow_rows(rows, "large_list"),
    "Arrow fixed list": lambda rows: arrow_rows(rows, "list_", 2),
    "Arrow chunks": lambda rows: need("pyarrow").chunked_array([[row] for row in rows]),
    "Arrow slice": lambda rows: arrow_rows([[7, 7], *rows], "list_", 2)[1:],
    "Arrow scalars": lambda rows: list(arrow_rows(rows, "list_")),
    "Polars list": lambda rows: need("polars").Series(rows),
    "Polars array": lambda rows: need("polars").Series(rows).list.to_array(2),
    "pandas": lambda rows: need("pandas").Series(rows),
    "pandas on Arrow": lambda rows: pandas_frame({"a": rows}, "arrow")["a"],
}


@pytest.mark.parametrize("form", COLUMNS_OF_ROWS)
def test_a_column_of_rows(backend, form):
    make, walls = COLUMNS_OF_ROWS[form], [[0, 0], [1, 0]]
    assert min_health(make([[-BIG, -1], [-9, -1]])) == BIG + 3
    assert min_health(make([[-BIG, -1], [None, -1]]), walls=walls) == BIG + 3
    with pytest.raises(GridError, match=r"^grid\[1\]\[0\] is "):
        min_health(make([[-BIG, -1], [None, -1]]))


def test_a_column_of_grids(backend):
    grids, walls = [[[-BIG, -1], [None, -1]]] * 2, [[0, 0], [1, 0]]
    for make in need("pyarrow").array, need("polars").Series:
        assert listed(min_health_batch(make(grids), walls=walls)) == [BIG + 3] * 2
        assert listed(min_health_batch(make([NINE, [[-3]]]))) == [9, 4]
        assert min_health(H, walls=make(HOLE.tolist())) == 14
        with pytest.raises(GridError, match=r"^grid\[1\] is None"):
            min_health(make([[1], None]))


def test_a_reader_of_arrow_batches_is_a_batch(backend):
    reader = need("pyarrow").table({"a": [-1, -2, -3]}).to_reader(max_chunksize=2)
    assert min_health_batch(reader) == [4, 4]


def tensors(stack):
    return need("pyarrow").FixedShapeTensorArray.from_numpy_ndarray(stack)


@pytest.fixture(params=["Arrow", "chunks", "Polars", "pandas", "capsule"])
def held(request, backend):
    """Puts an Arrow column of an extension type into some library's hands."""
    pa, pd = need("pyarrow"), need("pandas")
    if request.param == "Polars" and not hasattr(need("polars"), "Extension"):
        pytest.skip("this Polars drops extension types")
    return {
        "Arrow": lambda column: column,
        "chunks": lambda column: pa.chunked_array([column[:1], column[:0], column[1:]]),
        "Polars": need("polars").Series,
        "pandas": lambda column: pd.Series(column, dtype=pd.ArrowDtype(column.type)),
        "capsule": lambda column: capsule(pa.chunked_array([column])),
    }[request.param]


@pytest.mark.parametrize("is_permuted", [False, True])
def test_a_column_of_tensors_is_a_batch(held, is_permuted):
    def column(stack):
        if is_permuted:
            stack = stack.transpose(0, 2, 1).copy().transpose(0, 2, 1)
        return held(tensors(stack)[1:])

    rng = np.random.default_rng(80)
    grids, walls = rng.integers(-9, 5, (12, 3, 4)), rng.random((12, 3, 4)) < 0.1
    grids[5, 0, 0] = -BIG
    pairs = zip(grids[1:].tolist(), walls[1:].tolist(), strict=True)
    answers = min_health_batch(column(grids), walls=column(walls.astype("u1")))
    assert listed(answers) == [brute_min_health(grid, walls=mask) for grid, mask in pairs]
    tables = dungeon.health_table_batch(column(grids))
    assert listed(tables) == [simple_table(grid) for grid in grids[1:].tolist()]
    assert listed(min_health_batch(column(grids[:1]))) == []
    with pytest.raises(GridError, match=r"^grid has shape \(1, 3, 4\); a grid must be 2-D"):
        min_health(column(grids[:2]))


def test_nulls_among_tensors(held):
    pa = need("pyarrow")
    kind = pa.fixed_shape_tensor(pa.int64(), [2, 2], permutation=[1, 0])

    def column(*rows):
        return held(pa.ExtensionArray.from_storage(kind, pa.array(rows, kind.storage_type)))

    grids = column([0] * 4, [-BIG, None, -1, 0])
    assert listed(min_health_batch(grids, walls=[[0, 0], [1, 0]])) == [1, BIG + 2]
    with pytest.raises(GridError, match=r"^grids\[1\]\[1\]\[0\] is None"):
        min_health_batch(grids)
    with pytest.raises(TypeError, match=r"^grids\[1\] must be .* not NoneType"):
        min_health_batch(column([0] * 4, None, [0] * 4))


def test_tensors_of_other_ranks(held):
    assert min_health(held(tensors(np.array(A)))) == 16
    with pytest.raises(GridError, match="a batch must be 3-D"):
        min_health_batch(held(tensors(np.array([[A], [A]]))))


def test_bools_of_one_byte_are_no_gains(held):
    pa, pd = need("pyarrow", "18"), need("pandas")
    flags = pa.Bool8Array.from_numpy(np.array([False, True, False, False]))
    rows, table = pa.ListArray.from_arrays([0, 2, 4], flags), pa.table({"a": flags})
    frames = need("polars").from_arrow(table), table.to_pandas(types_mapper=pd.ArrowDtype)
    for grid in [held(flags)], held(rows), held(table.to_struct_array().chunk(0)), *frames:
        with pytest.raises(GridError, match=r"^grid\[0\]\[0\] is False; .*not bools"):
            min_health(grid)
    assert min_health([[-1, 9], [-2, -3]], walls=held(rows)) == 7


@pytest.mark.slow
def test_columns_with_no_chunks(backend):
    """Run apart, since pyarrow aborts on some."""
    need("pyarrow"), need("pandas")
    code = """
        import pandas as pd, pyarrow as pa, pytest, dungeon
        lists = pa.list_, pa.large_list, pa.list_view, pa.large_list_view
        lists += (lambda kind: pa.list_(kind, 2),)
        kinds = [pa.int8(), pa.null(), pa.string_view(), pa.dictionary("i1", "i8")]
        kinds += [pa.run_end_encoded("i4", "i8"), pa.fixed_shape_tensor(pa.int8(), [2, 2])]
        kinds += [wrap(pa.int8()) for wrap in lists]
        kinds += [outer(inner(pa.int8())) for outer in lists for inner in lists]
        for kind in kinds:
            column = pa.chunked_array([], kind)
            series = pd.Series(pd.arrays.ArrowExtensionArray(column))
            for each in column, series:
                assert dungeon.min_health_batch(each).tolist() == [], kind
                assert dungeon.min_health_batch([], walls=each, down=each) == [], kind
            struct = pa.chunked_array([], pa.struct({"a": kind}))
            for each in column, series, series.to_frame(), pa.table({"a": column}), struct:
                for name in "grid", "walls", "down", "exits", "cap":
                    with pytest.raises((TypeError, ValueError)):
                        dungeon.min_health(**{"grid": [[0], [0]], name: each})
        print("survived")
    """
    assert output_of(code) == "survived"


def masked(values):
    return np.ma.masked_equal(values, 255)


def declaring(**attributes):
    return lambda values: need("xarray").DataArray(values, attrs=attributes)


class Dataset:
    """As h5py and zarr present one."""

    def __init__(self, values):
        self.values, self.attrs = values, {"_FillValue": np.array([255], "u1")}

    def __array__(self, dtype=None, copy=None):
        return self.values


def netcdf_variable(values):
    file = need("scipy.io").netcdf_file(io.BytesIO(), "w")
    for name, length in zip("zyx", values.shape, strict=False):
        file.createDimension(name, length)
    variable = file.createVariable("gain", "i", tuple(file.dimensions))
    variable[:], variable._FillValue = values, 255
    return variable


def astropy_masked(values):
    return need("astropy.utils.masked").Masked(values, mask=np.array(values == 255))


WITH_A_HOLE = {
    "NumPy": masked,
    "NumPy objects": lambda values: masked(values).astype(object),
    "astropy": astropy_masked,
    "astropy quantity": lambda values: astropy_masked(values) * need("astropy.units").m,
    "astropy column": lambda values: need("astropy.table").MaskedColumn(masked(values)),
    "astropy image": lambda values: need("astropy.nddata").NDDataArray(masked(values)),
    "pint": lambda values: units().Quantity(masked(values), "kWh"),
    "_FillValue": declaring(_FillValue=255),
    "missing_value": declaring(missing_value=[-9999.0, 255.0], _FillValue=2**40),
    "nodata": declaring(nodata=np.float32(255)),
    "a tag of text": declaring(NODATA_value="255", fill_value="none"),
    "valid_range": declaring(valid_range=np.array([-5, 254], "i2")),
    "valid_max": declaring(valid_min=-5.5, valid_max=254.5),
    "neutral packing": declaring(
        nodata=255, scale_factor=1.0, add_offset=0, _Unsigned="false"
    ),
    "dataset": Dataset,
    "SciPy's netCDF": netcdf_variable,
}


@pytest.mark.parametrize("form", WITH_A_HOLE)
def test_a_missing_value_must_lie_under_a_wall(backend, form):
    make = WITH_A_HOLE[form]
    for grid in make(H), [make(row) for row in H]:
        with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is masked; a masked cell"):
            min_health(grid)
        for walls in HOLE, HOLE.tolist():
            check_every_call(H.tolist(), grid, walls, walls=HOLE.tolist())
        assert min_health(grid, walls=HOLE) == play(grid, "DRR", 1).need == 14
    with pytest.raises(GridError, match=r"^walls\[0\]\[1\] is masked"):
        min_health(H, walls=make(HOLE * 255))

    cells, stack = np.zeros((3, 3), int), make(np.array([H, H]))
    with pytest.raises(GridError, match=r"^down\[0\]\[1\] is masked"):
        min_health(cells, down=make(H))
    assert min_health(cells, down=make(H), walls=np.diag([0, 1, 0])) == 5
    with pytest.raises(GridError, match=r"^grids\[1\]\[0\]\[1\] is masked"):
        min_health_batch(stack, walls=[HOLE, False])
    assert listed(min_health_batch(stack, walls=HOLE)) == [14, 14]


@pytest.mark.parametrize("width", [9, 700])
def test_the_first_bad_place_among_masked_ones(backend, width):
    grid, walls = np.ma.zeros((40, width)), np.eye(40, width, 1, bool)
    grid[walls] = grid[30, 5] = np.ma.masked
    for mask in walls, walls.tolist(), (walls * 1.0).tolist():
        with pytest.raises(GridError, match=r"^grid\[30\]\[5\] is masked"):
            min_health(grid, walls=mask)
        with pytest.raises(GridError, match=r"^down\[30\]\[5\] is masked"):
            min_health(grid.data, walls=mask, down=grid[:-1])
    with pytest.raises(GridError, match=r"^walls\[0\]\[1\] is masked"):
        min_health(grid.data, walls=grid > 0)
    with pytest.raises(GridError, match=r"^walls\[0\]\[1\] is 2"):
        min_health(grid[:9], walls=(walls[:9] * 2).tolist())
    grid[29, 8] = 0.5
    with pytest.raises(GridError, match=r"^grid\[29\]\[8\] is 0\.5"):
        min_health(grid, walls=walls)


def test_the_first_exposed_integer_of_a_large_grid(backend):
    grid, walls = np.ma.zeros((900, 600), int), np.eye(900, 600, 1, bool)
    grid[walls] = grid[500, 7] = grid[880, 0] = np.ma.masked
    with pytest.raises(GridError, match=r"^grid\[500\]\[7\] is masked"):
        min_health(grid, walls=walls)
    with pytest.raises(GridError, match=r"^down\[500\]\[7\] is masked"):
        min_health(grid.data, walls=walls, down=grid[:-1])
    with pytest.raises(GridError, match=r"^right\[0\]\[3\] is 0\.5"):
        min_health(grid, walls=walls, right=np.eye(1, 599, 3) / 2)


def test_masked_scalars(backend):
    for row in masked(H)[0], astropy_masked(H)[0]:
        with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is masked"):
            min_health([list(row)])
        with pytest.raises(TypeError, match=r"^cap is masked"):
            min_health(NINE, cap=row[1])
        assert min_health([[row[0], row[2]]]) == 4


def test_a_fill_value_is_matched_exactly(backend):
    assert min_health(declaring(_FillValue=-(2.0**53))([[-BIG]])) == BIG + 1
    assert min_health(declaring(_FillValue=-1, nodata=None)(np.array([[255]], "u1"))) == 1
    with pytest.raises(GridError, match="is masked"):
        min_health(declaring(_FillValue=1e20)(np.array([[1e20]], "f4")))


def test_the_ends_of_a_valid_range(backend):
    assert min_health(declaring(valid_max=np.nan)(A)) == 16
    for attributes in {"valid_range": [-BIG, 3]}, {"valid_min": -BIG, "valid_max": 3.0}:
        make = declaring(**attributes)
        assert min_health(make([[-BIG, 3]])) == BIG + 1
        for outside in make([[0, -BIG - 1]]), make([[0, 4.0]]), make([[0, 4]]).chunk(1):
            with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is masked"):
                min_health(outside)


@pytest.mark.parametrize(
    ("attributes", "decoded"),
    [
        ({"scale_factor": 2.0}, [-8, 18]),
        ({"scale_factor": -2.0, "add_offset": -30.0}, [-22, -48]),
        ({"add_offset": np.float32(-100)}, [-104, -91]),
        ({"_Unsigned": "true"}, [252, 9]),
    ],
    ids=str,
)
def test_a_packed_variable_must_be_decoded(backend, attributes, decoded):
    raw, name = (
        np.array([[-4, 9, 8 if "_Unsigned" in attributes else 10]], "i1"),
        next(iter(attributes)),
    )
    ends = np.array([9, -4] if "_Unsigned" in attributes else [-4, 9], "i1")
    packed, dataset = declaring(**attributes, valid_range=ends)(raw), Dataset(raw)
    dataset.attrs, variable = attributes, netcdf_variable(raw)
    for item in attributes.items():
        setattr(variable, *item)
    for given in packed, packed.chunk(), dataset, variable:
        for argument in "grid", "down":
            with pytest.raises(TypeError, match=f"^{argument} is .*decode_cf.*{name}"):
                min_health(**{"grid": NINE, argument: given})
    with pytest.raises(TypeError, match=r"^cap is .*decode_cf"):
        min_health_batch([NINE] * 3, cap=packed[0])

    # xarray leaves the valid range in packed units.
    grid = need("xarray").decode_cf(packed.to_dataset(name="gain")).gain
    check_every_call([decoded], grid[:, :2])
    with pytest.raises(GridError, match=r"^grid\[0\]\[2\] is masked"):
        min_health(grid)


def test_walls_that_inherit_a_fill_value_of_zero(backend):
    grid = declaring(nodata=0)(np.where(HOLE, 0, H))
    assert min_health(grid, walls=(grid == 0).assign_attrs(grid.attrs)) == 14


def test_an_array_of_no_axes_is_its_number(backend):
    array = need("xarray").DataArray
    for make in np.array, array:
        assert min_health([[make(-2.0)]], floor=make(0), right=make(-1.0)) == 2
        with pytest.raises(GridError, match="whole numbers"):
            min_health([[make(0.5)]])
    with pytest.raises(GridError, match="a masked cell"):
        min_health([list(declaring(_FillValue=255)(H[0]))])
    with pytest.raises(TypeError, match=r"^cap is .*a plain integer"):
        min_health(NINE, cap=array(units().Quantity(np.array(9), "kWh")))


def capsule(value, method="__arrow_c_stream__"):
    """An object that offers one method of Arrow's PyCapsule interface, and no more."""
    return type("Capsule", (), {method: staticmethod(getattr(value, method))})()


@pytest.mark.parametrize("name", [None, "depth"])
def test_the_index_of_pandas_is_no_column_of_arrow(backend, name):
    index = need("pandas").Index([-70, -50], name=name)
    table = need("pyarrow").Table.from_pandas(need("pandas").DataFrame(A, index))
    [batch] = table.to_batches()
    for grid in table, batch, capsule(table), capsule(batch, "__arrow_c_array__"):
        assert min_health(grid) == 16
    assert min_health_batch(table.to_reader()) == [16]


@pytest.mark.parametrize(
    "index",
    [
        [""],
        ["Unnamed: 0"],
        ["Unnamed: 0.1", "Unnamed: 0"],
        ["Unnamed: 0", "Unnamed: 1"],
        ["", "_duplicated_0"],
        ["__index_level_0__", "__index_level_1__"],
        ["__null_dask_index__"],
    ],
    ids=str,
)
def test_a_saved_index_is_left_out(frame, index):
    def of(rows):
        cells = {f"c{j}": list(each) for j, each in enumerate(zip(*rows, strict=True))}
        labels = {name: list(range(7, 7 + len(rows))) for name in index}
        return frame(cells | labels if index[0].startswith("__") else labels | cells)

    rules = {"walls": HOLE.tolist(), "right": [[0, 1], [-2, -1]], "down": [[-1, 0, 2]]}
    forms = {name: of(rows) for name, rows in rules.items()}
    assert min_health(of(A)) == 16
    assert min_health(of(A), **forms) == brute_min_health(A, **rules)
    assert min_health_batch([of(A)], **forms) == [brute_min_health(A, **rules)]


def test_a_frame_that_is_saved_and_read_back(backend):
    pd, pl, csv = need("pandas"), need("polars"), need("pyarrow.csv")
    plain = pd.DataFrame(A, columns=["a", "b", "c"])
    twice = pd.read_csv(io.StringIO(plain.to_csv()))
    for saved in plain, twice, plain.set_index([[5, 6], [7, 8]]):
        for read in pd.read_csv, pl.read_csv, csv.read_csv:
            assert min_health(read(io.BytesIO(saved.to_csv().encode()))) == 16
        assert min_health(pl.read_parquet(io.BytesIO(saved.to_parquet(index=True)))) == 16
    text = plain.set_axis([["x", "x", "y"], ["a", "b", "c"]], axis=1).to_csv()
    assert min_health(pd.read_csv(io.StringIO(text), header=[0, 1])) == 16


def test_a_column_with_no_name_may_be_cells(frame):
    assert min_health(frame({"title": [-1], "Unnamed: 1": [-2], "": [-4]})) == 8
    assert min_health(frame({"": [-1, -2]})) == 4
    with pytest.raises(TypeError, match="name its columns"):
        min_health(frame({"Unnamed: 0": [-1], "Unnamed: 1": [-2]}))


def test_a_unit_inside_a_wrapper(backend):
    u = need("astropy.units")
    for grid in np.ma.array(H * u.J), need("astropy.nddata").CCDData(H, unit="J"):
        assert min_health(grid, down=H[:1] * u.J) == 2
        with pytest.raises(GridError, match=r"^down is in kJ, but grid is in J"):
            min_health(grid, down=H[:1] * u.kJ)


def test_nothing_masked_is_no_walls(backend):
    grid = np.ma.masked_equal([[-1, -2]], -9999)
    assert min_health(grid, walls=grid.mask) == 4
    assert listed(min_health_batch(grid[None], walls=grid.mask)) == [4]


@pytest.fixture(params=["pint", "astropy"])
def unit(request, backend):
    return units().Unit if request.param == "pint" else need("astropy.units").Unit


def test_an_option_with_a_unit(unit):
    for name in "cap", "floor", "start", "right":
        with pytest.raises(TypeError, match=f"^{name} is .*a plain integer"):
            best_route(NINE, **{name: 1 * unit("kJ")})
    with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is .*plain numbers"):
        min_health([[0, 1 * unit("kJ")]])


def test_planes_must_share_one_unit(unit):
    grid, down = np.array(NINE) * unit("kJ"), np.full((1, 3), -1)
    assert (
        min_health(grid, down=down * unit("kJ")) == min_health(list(grid), down=down) == 10
    )
    for cells in grid, list(grid):
        for moves in down * unit("J"), list(down * unit("J")):
            with pytest.raises(GridError, match=r"^down is in .*, but grid is in k"):
                min_health(cells, down=moves)
    for grids in grid[None], [grid]:
        with pytest.raises(GridError, match="convert them to one unit"):
            min_health_batch(grids, down=down * unit("J"))
    with pytest.raises(GridError, match=r"^grid\[1\] is .*every row must be in k"):
        min_health([grid[0], grid[1].to(unit("J"))])


def test_named_dimensions_must_agree(backend):
    array = need("xarray").DataArray
    grid = array([[-1, -9], [-2, -1]], dims=("y", "x"), coords={"y": [10, 20]})
    walls = grid == -2
    assert min_health(grid, walls=walls) == min_health(grid, walls=array(walls.data)) == 12
    with pytest.raises(GridError, match=r"^walls has dims \('x', 'y'\), but grid has \('y"):
        min_health(grid, walls=walls.T)
    with pytest.raises(GridError, match=r"^down has dims \('y',\)"):
        min_health(grid, down=grid[:, 0])
    with pytest.raises(GridError, match=r"^walls has its 'y' coordinates in another order"):
        min_health(grid, walls=walls[::-1])
    for grids in grid.expand_dims("level"), [grid]:
        assert listed(min_health_batch(grids, walls=walls)) == [12]
        for masks in walls.T, [walls.T]:
            with pytest.raises(GridError, match="has dims"):
                min_health_batch(grids, walls=masks)


def test_limits_must_lie_along_the_grids(backend):
    array, levels = need("xarray").DataArray, {"level": ["a", "b"]}
    grids = array([NINE, A], levels, ("level", "y", "x"))
    caps = array([9, 16], levels)
    for given in grids, grids.chunk(level=1):
        for cap in caps, caps.drop_vars("level"), array(caps.data), caps.chunk():
            assert listed(min_health_batch(given, cap=cap)) == [9, 16]
        for name in "floor", "cap", "finish", "start":
            call = partial(dungeon.final_health_batch, given, start=9)
            with pytest.raises(GridError, match=f"^{name} has its 'level' coordinates in"):
                call(**{name: caps[::-1]})
            for dim in "y", "site":
                with pytest.raises(
                    GridError, match=f"^{name} lies along '{dim}', but grids"
                ):
                    call(**{name: caps.rename(level=dim)})
    with pytest.raises(GridError, match=r"^start has its .* another order than cap"):
        dungeon.final_health_batch(grids.data, caps[::-1], cap=caps)


COLUMNS = {
    "Polars": lambda values: need("polars").Series(values),
    "Arrow": lambda values: need("pyarrow").array(values),
    "Arrow chunks": lambda values: need("pyarrow").chunked_array(
        [need("pyarrow").array(values)]
    ),
    "capsule": lambda values: capsule(need("pyarrow").array(values), "__arrow_c_array__"),
    "pandas": lambda values: pandas_frame({"a": values}, "nullable")["a"],
    "pandas array": lambda values: need("pandas").array(values),
    "pandas on Arrow": lambda values: pandas_frame({"a": values}, "arrow")["a"],
}


@pytest.mark.parametrize("form", COLUMNS)
def test_a_null_is_no_cap_and_no_finish(backend, form):
    make = COLUMNS[form]
    for loss in 8, BIG - 1:
        stack = np.full((3, 1, 1), -loss)
        for grids in stack, stack.tolist():
            caps = make([loss + 1, None, loss])
            assert listed(min_health_batch(grids, cap=caps)) == [loss + 1, loss + 1, None]
            needs = listed(min_health_batch(grids, finish=caps))
            assert needs == [2 * loss + 1, loss + 1, 2 * loss]
    assert min_health_batch([NINE] * 2, cap=make([None, None])) == [9, 9]
    with pytest.raises(TypeError, match=r"^floor\[1\] is None"):
        min_health_batch([NINE] * 2, floor=make([1, None]))
    with pytest.raises(ValueError, match=r"^cap\[0\] is 9\.5"):
        min_health_batch([NINE] * 2, cap=make([9.5, None]))


def test_nan_is_a_null_only_in_pandas(backend):
    caps = [8, np.nan]
    assert min_health_batch([NINE] * 2, cap=need("pandas").Series(caps)) == [None, 9]
    for column in np.array(caps), need("pyarrow").array(caps):
        with pytest.raises(ValueError, match=r"^cap\[1\] is nan"):
            min_health_batch([NINE] * 2, cap=column)


def test_a_frame_is_not_told_by_a_name(backend):
    cells = np.where(HOLE, np.inf, H)
    grid = need("xarray").DataArray(cells, dims=("rows", "columns"))
    assert min_health(grid, walls=HOLE) == 14


def test_a_buffer_with_suboffsets(backend):
    buffers = need("_testbuffer")
    cells = [cell for row in NINE for cell in row]
    for code in "i", ">h":
        grid = buffers.ndarray(cells, shape=[2, 3], format=code, flags=buffers.ND_PIL)
        check_every_call(NINE, grid)
        check_every_call(NINE, memoryview(grid))
    stack = buffers.ndarray(cells * 2, shape=[2, 2, 3], format="i", flags=buffers.ND_PIL)
    assert min_health_batch(stack) == [9, 9]


class Unconvertible:
    def __array__(self, dtype=None, copy=None):
        raise LookupError("it is on another device")


UNSUPPORTED = {
    "sparse array": (lambda: need("scipy.sparse").csr_array(H), r"\.toarray\(\)"),
    "sparse keys": (lambda: need("scipy.sparse").dok_matrix(H), r"\.toarray\(\)"),
    "image": (lambda: need("PIL.Image").new("L", (3, 2)), r"numpy\.asarray"),
    "records": (lambda: np.rec.fromarrays(H.T), "structured_to_unstructured"),
    "table": (lambda: need("astropy.table").Table(H), "structured_to_unstructured"),
    "lazy frame": (lambda: need("polars").LazyFrame(H), r"\.collect\(\)"),
    "lists of tensors": (
        lambda: need("pyarrow").ListArray.from_arrays([0, 2], tensors(np.array([H, H]))),
        r"\.flatten\(\)",
    ),
    "xarray dataset": (lambda: need("xarray").Dataset({"a": ("x", [1])}), "to_dataarray"),
    "other": (Unconvertible, "a NumPy array of numbers.*another device"),
}


@pytest.mark.parametrize("kind", UNSUPPORTED)
def test_what_cannot_be_read_says_how_to_convert_it(backend, kind):
    make, remedy = UNSUPPORTED[kind]
    value = make()
    pattern = f" is of type {type(value).__name__}; .*{remedy}"
    for name in "grid", "walls", "down", "exits":
        with pytest.raises(TypeError, match=f"^{name}{pattern}"):
            min_health(**{"grid": H, name: value})
    with pytest.raises(TypeError, match=f"^grids{pattern}"):
        min_health_batch(value)
    with pytest.raises(TypeError, match=rf"^grids\[1\]{pattern}"):
        min_health_batch([H, value])
    with pytest.raises(GridError, match=r"^grid\[1\] is "):
        min_health([[0, 0, 0], value])


def test_tensors_of_torch(backend):
    torch = need("torch")
    grid = torch.tensor(NINE)
    check_every_call(NINE, grid, torch.tensor(HOLE), walls=HOLE.tolist())
    assert min_health([list(row) for row in grid], cap=torch.tensor(9)) == 9
    for other in grid.bfloat16(), grid.float().requires_grad_(), grid.to_sparse():
        with pytest.raises(TypeError, match=r"^grid is of type Tensor; .*\.float\(\)"):
            min_health(other)
        assert min_health(other.detach().cpu().to_dense().float()) == 9
    with pytest.raises(GridError, match="not bools"):
        min_health([[torch.tensor(True)]])


def test_a_class_is_no_cell(backend):
    with pytest.raises(GridError, match=r"^grid\[0\]\[0\] is <class 'int'>; "):
        min_health([[int]])


def test_a_cell_too_deep_or_too_long_to_print(backend):
    for wrap in (lambda cell: [cell] * 3), (lambda cell: {0: cell}):
        cell = 0
        for _ in range(2000):
            cell = wrap(cell)
        with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is .{9,60}; cells must be"):
            min_health([[0, cell]])


def test_a_row_that_cannot_be_sliced_is_gone_through_once(backend):
    class Counted(deque):
        passes = 0

        def __iter__(self):
            Counted.passes += 1
            return super().__iter__()

    rows = [[-1] * 20_000, [-2] * 20_000]
    assert min_health(list(map(UserList, rows))) == 20_003
    assert best_route(list(map(Counted, rows))).start_health == 20_003
    assert Counted.passes <= 2 * len(rows)


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the module has another name")
def test_the_warning_in_a_subinterpreter_gives_the_real_cause(compiled):
    need("_xxsubinterpreters")
    home = str(Path(dungeon.__file__).parents[1])
    code = f"""
        import dungeon, _xxsubinterpreters as interpreters
        other = interpreters.create()
        interpreters.run_string(other, "import sys; sys.path.insert(0, {home!r})")
        interpreters.run_string(other, "import dungeon")
    """
    result = run_python(code, DUNGEON_BACKEND="")
    assert result.returncode == 0, result.stderr
    assert "cannot run in a subinterpreter" in result.stderr
    assert "compiler" not in result.stderr


def test_run_end_encoded_columns(backend):
    pa = pytest.importorskip("pyarrow")
    encode = pytest.importorskip("pyarrow.compute").run_end_encode
    columns = [encode(pa.array(each)) for each in ([-1, -1], [-(2**53) - 1, -2])]
    assert min_health(pa.table(columns, names=["a", "b"])) == 5
    assert min_health([pa.chunked_array([each]) for each in columns[::-1]]) == 2**53 + 4
    with pytest.raises(GridError, match=r"grid\[0\]\[1\] is None"):
        min_health([encode(pa.array([1, None]))])


def test_the_dtypes_of_another_package_are_not_taken_for_numpys(backend):
    """They reuse its letters."""
    kinds = vars(pytest.importorskip("ml_dtypes"))
    grid, answered = np.array([[-1, -2], [-2, 1]]), 0
    for name in filter(re.compile(r"b?float\d(?!.*fnu$)|int[24]").match, kinds):
        given = grid.astype(kinds[name])
        assert min_health(given) == min_health(list(given)) == 4, name
        assert min_health_batch(given[None]).tolist() == [4], name
        answered += 1
    assert answered > 5
