"""Frames with keys or summaries among their columns, and objects whose labels disagree."""

import io

import pytest

need = pytest.importorskip
np, pd, xr = need("numpy"), need("pandas"), need("xarray")
pl, pa = need("polars"), need("pyarrow")

import dungeon
from dungeon import GridError, min_health, min_health_batch
from oracles import brute_min_health

CELLS = [[-1, -7, 4], [-3, 2, -6], [-2, -2, -1]]
MASK = [[False, True, False], [False, False, False], [False, False, False]]
LIBRARIES = {
    "pandas": pd.DataFrame,
    "Polars": pl.DataFrame,
    "Arrow": pa.table,
    "a struct": lambda columns: pl.DataFrame(columns).to_struct(),
}


def frame_of(library, names):
    columns = zip(names.split(","), zip(*CELLS, strict=True), strict=True)
    return LIBRARIES[library]({name: list(column) for name, column in columns})


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("names", "culprit"),
    [
        ("index,a,b", "index"),
        ("gold,heat,roomId", "roomId"),
        ("year,gold,heat", "year"),
        ("Jan,Feb,Change", "Change"),
        ("foo,q1,q2", "foo"),
        ("gold,heat,Total (kWh)", "Total (kWh)"),
        ("gold,All,heat", "All"),
    ],
)
def test_a_key_or_a_summary_is_refused_by_name(backend, library, names, culprit):
    frame = frame_of(library, names)
    for call, index in (min_health, None), (lambda x: min_health_batch([CELLS, x]), 1):
        with pytest.raises(GridError, match=r"drop it, or pass \.to_numpy\(\)") as caught:
            call(frame)
        assert (repr(culprit) in str(caught.value), caught.value.index) == (True, index)
    with pytest.raises(GridError, match=r"^down has the column"):
        min_health([*CELLS, [0] * 3], down=frame)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    "names",
    ["a,b,c", "gold,heat,total_damage", "day 1,day 2,day 3", "V1,V2,gold", "Mo,Tu,We"],
)
def test_other_frames_are_cells(backend, library, names):
    assert min_health(frame_of(library, names)) == brute_min_health(CELLS)


def test_the_keys_that_frames_gain_in_use(backend):
    long = pd.DataFrame({"year": [1, 1, 2, 2], "kind": ["gold", "heat"] * 2, "x": -1})
    pivoted = long.pivot(index="year", columns="kind", values="x")
    assert min_health(pivoted) == 4
    for frame in (
        pd.DataFrame(CELLS).reset_index(),
        pivoted.reset_index(),
        long.pivot(index="year", columns="kind").reset_index(),
        pl.DataFrame(np.array(CELLS)).with_row_index(),
    ):
        with pytest.raises(GridError, match="named as a key"):
            min_health(frame)


def test_a_last_row_called_total(backend):
    frame = pd.DataFrame(CELLS, ["p", "q", "Total"], list("abc"))
    text = frame.to_csv()
    saved = pd.read_csv(io.StringIO(text)), pl.read_csv(text.encode()), pa.table(frame)
    for each in frame, *saved:
        with pytest.raises(GridError, match="last row called 'Total'"):
            min_health(each)
    assert min_health(frame.to_numpy()) == brute_min_health(CELLS)
    assert min_health(frame[::-1]) == brute_min_health(CELLS[::-1])


def test_doors_may_be_named_as_keys(backend):
    doors = pd.DataFrame({"row": [0, 1], "column": [2, 0]})
    assert min_health(CELLS, exits=doors) == brute_min_health(CELLS, exits=[(0, 2), (1, 0)])


GRID, WALLS = (pd.DataFrame(each, columns=list("abc")) for each in (CELLS, MASK))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"walls": WALLS[["b", "a", "c"]]}, "column labels in another order"),
        ({"walls": WALLS[::-1]}, "row labels in another order"),
        ({"walls": WALLS.set_axis([1, 2, 3])}, "row labels in other places"),
        ({"walls": WALLS.T}, "transpose it"),
        ({"walls": pl.from_pandas(WALLS).select("c", "b", "a")}, "another order"),
        ({"walls": xr.DataArray(WALLS)[::-1]}, "another order"),
        ({"down": GRID[1:][::-1]}, "another order"),
        ({"down": GRID.iloc[0][::-1]}, "column labels in another order"),
        ({"right": GRID[["c", "b"]]}, "another order"),
    ],
)
def test_planes_whose_labels_disagree(backend, options, words):
    with pytest.raises(GridError, match=words):
        min_health(GRID, **options)
    with pytest.raises(GridError, match=words):
        dungeon.play(GRID, "", 9, **options)


def test_planes_that_agree_or_share_no_labels(backend):
    expected = brute_min_health(CELLS, MASK)
    for walls in WALLS, pd.DataFrame(MASK, list("zyx")), WALLS.set_axis([2031, 2030, 2029]):
        assert min_health(GRID, walls=walls) == expected
    for rows in slice(1, None), slice(-1):
        expected = brute_min_health(CELLS, down=CELLS[rows])
        assert min_health(GRID, down=GRID[rows]) == expected


@pytest.mark.parametrize("dtype", [object, "arrow"])
def test_limits_whose_labels_disagree(backend, dtype):
    dtype = pd.ArrowDtype(pa.list_(pa.list_(pa.int64()))) if dtype == "arrow" else dtype
    grids = pd.Series({"p": [[-5]], "q": [[-9]]}, dtype=dtype)
    floors = pd.Series({"q": 100, "p": 0})
    with pytest.raises(
        GridError, match=r"^floor has its labels in another order than grids"
    ):
        min_health_batch(grids, floor=floors)
    with pytest.raises(GridError, match=r"^cap has its labels in another order than floor"):
        min_health_batch(list(grids), floor=floors, cap=floors[::-1] + 9)
    with pytest.raises(GridError, match="another order"):
        min_health_batch(grids.reset_index(drop=True), floor=pd.Series([0, 100])[::-1])
    assert min_health_batch(grids, floor=floors[::-1]).tolist() == [5, 109]
    assert min_health_batch(grids, floor=pd.Series([100, 0])).tolist() == [105, 9]


def raster(values, y, **attrs):
    return xr.DataArray(values, {"y": y}, ("y", "x"), attrs=attrs)


Y = np.array([0.1, 0.2, 0.3])


@pytest.mark.parametrize(
    "options",
    [
        {"down": raster(CELLS[1:], Y[:0:-1])},
        {"down": raster(CELLS[1:], [0.25, 0.15])},
        {"walls": raster(MASK, Y[::-1].astype("f4"))},
        {"walls": raster(MASK, Y + 0.1)},
        {"walls": raster(MASK, (Y + 0.1).astype("f4"))},
    ],
)
def test_coordinates_that_disagree(backend, options):
    with pytest.raises(GridError, match="has its 'y' coordinates in"):
        min_health(raster(CELLS, Y), **options)


def test_coordinates_that_agree(backend):
    walls, down = raster(MASK, Y.astype("f4")), raster(CELLS[1:], [0.15, 0.25])
    expected = brute_min_health(CELLS, MASK, down=CELLS[1:])
    assert min_health(raster(CELLS, Y), walls=walls, down=down) == expected


def test_units_attributes_must_agree(backend):
    grid, stack = (
        raster(CELLS, Y, units="kWh"),
        xr.DataArray([CELLS], attrs={"units": "kWh"}),
    )

    def calls(unit):
        one, each = (xr.DataArray(x, attrs={"units": unit}) for x in (50, [50]))
        down = raster([[0] * 3] * 2, Y[1:], units=unit)
        yield lambda: min_health(grid, down=down)
        yield lambda: min_health(grid, cap=one)
        yield lambda: min_health([grid[0], grid[1].assign_attrs(units=unit), grid[2]])
        yield lambda: min_health_batch(stack, cap=each)[0]
        yield lambda: min_health_batch(stack, cap=one)[0]

    for call in calls("Wh"):
        with pytest.raises(GridError, match="in kWh"):
            call()
    assert {call() for call in calls("kW h")} == {brute_min_health(CELLS)}
    flags = raster(np.array(MASK, "i1"), Y, units="flag")
    assert min_health(grid, walls=flags) == brute_min_health(CELLS, MASK)
