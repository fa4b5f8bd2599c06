"""Files written by NumPy and pandas themselves."""

import io
import json
import mmap
import sys

import pytest

from cli_support import answers, refusal, spawn
from dungeon._cli.read.npy import MAGIC, read

GRID = [[-1, -7, 4], [-3, 2, -6]]


@pytest.fixture
def numpy():
    return pytest.importorskip("numpy")


def saved(array, version=None):
    from numpy.lib.format import write_array

    file = io.BytesIO()
    write_array(file, array, version)
    return file.getvalue()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["i1", ">i4", "i8", "f2", ">f8", "longdouble"])
def test_types_and_orders(numpy, dtype, order, backend):
    content = saved(numpy.array(GRID, dtype, order=order))
    assert answers(content, "--table") == ["9", "9 10 3", "8  5 7"]
    assert "0 [-1]  -7    4" in answers(content, "--show")


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions(numpy, version):
    assert answers(saved(numpy.array(GRID), version), "--format", "npy") == ["9"]


@pytest.mark.parametrize("order", "CF")
def test_a_stack_of_grids(numpy, order, backend):
    stack = numpy.array([GRID, numpy.zeros((2, 3))], order=order)
    lines = answers(saved(stack), "--json", "--table")
    assert [json.loads(line)["table"][0] for line in lines] == [[9, 10, 3], [1, 1, 1]]


def test_needs_beyond_64_bits(numpy, backend):
    content = saved(numpy.full((1, 2), -(2**63)))
    [line] = answers(content, "--json", "--table")
    assert json.loads(line)["table"] == [[2**64 + 1, 2**63 + 1]]


def test_a_file_is_mapped_rather_than_loaded(numpy, tmp_path):
    numpy.save(tmp_path / "grid.npy", GRID)
    with (tmp_path / "grid.npy").open("rb") as file:
        [grid] = read(file.read(len(MAGIC)), file)
    owner = grid.cells
    while isinstance(owner, numpy.ndarray):
        owner = owner.base
    assert isinstance(getattr(owner, "obj", owner), mmap.mmap)


def test_a_file_as_standard_input(numpy, tmp_path):
    numpy.save(tmp_path / "grid.npy", GRID)
    with (tmp_path / "grid.npy").open("rb") as file, spawn("-", "-", stdin=file) as child:
        out, err = child.communicate()
    assert (out.strip(), err.strip()) == (b"9", b"dungeon: <stdin>: found no grid")


def test_a_long_double_of_too_many_digits(numpy):
    if numpy.finfo(numpy.longdouble).maxexp < 16000:
        pytest.skip("a long double is short here")
    cell = -(numpy.longdouble(10) ** 4500)
    assert "over 4,000 digits" in refusal(saved(numpy.array([[0, cell]])))


def test_a_pipe(numpy):
    with spawn() as child:
        out, err = child.communicate(saved(numpy.array(GRID)))
    assert (out.strip(), err) == (b"9", b"")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([[None]], "holds object"),
        ([[True]], "holds bool"),
        ([[1j]], "holds complex"),
        ([1, 2], "shape (2,)"),
        ([[[[1]]]], "shape (1, 1, 1, 1)"),
        ([[]], "shape (1, 0)"),
        ([[0, 1.5]], "grid[0][1] is 1.5"),
        ([[[float("nan")]], [[0]]], "grid 1: grid[0][0] is nan"),
    ],
)
def test_arrays_that_are_no_grid(numpy, values, cause):
    assert cause in refusal(saved(numpy.array(values)))


def test_damaged_files(numpy):
    content = saved(numpy.array(GRID, "i8"))
    assert "promises 48 bytes, but the file holds 47" in refusal(content[:-1])
    assert "promises 48 bytes" in refusal(content * 2)
    for length in range(len(MAGIC), 128, 7):
        assert "damaged" in refusal(content[:length])


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert "dungeon-dp[numpy]" in refusal(MAGIC + b"\1\0")
    assert answers(str(GRID)) == answers("-1.0,-7,4\n-3,2,-6") == ["9"]


@pytest.mark.parametrize("delimiter", " ,;\t")
@pytest.mark.parametrize("fmt", ["%.18e", "%d", "%5d", "%g", "%.2f", "%f", "%+d"])
def test_savetxt(numpy, fmt, delimiter):
    file = io.StringIO()
    numpy.savetxt(file, GRID, fmt, delimiter, header="a level", footer="the end")
    assert answers(file.getvalue()) == ["9"]


@pytest.mark.parametrize("dtype", [int, float])
@pytest.mark.parametrize("columns", [None, ["left", "middle", "right"], list("abc")])
@pytest.mark.parametrize("index", [None, ["top", "bottom"]])
def test_pandas(index, columns, dtype):
    frame = pytest.importorskip("pandas").DataFrame(GRID, index, columns, dtype)
    for content in (
        frame.to_csv(),
        frame.to_csv(sep="\t"),
        frame.to_csv(sep=" "),
        frame.to_csv(sep=";", decimal=","),
        frame.to_csv(quoting=1),
        frame.to_string(),
        frame.to_csv(index=False, header=False),
        frame.to_json(orient="split"),
        frame.to_json(orient="values"),
    ):
        assert answers(content) == ["9"], content
    read_back = pytest.importorskip("pandas").read_csv(io.StringIO(frame.to_csv()))
    if index is None:
        assert answers(read_back.to_json(orient="split")) == ["9"]
    assert answers(frame.to_csv(index=False), "--header") == ["9"]
    assert answers(frame.to_csv(index_label="row"), "--header") == ["9"]
    for orient in ("columns", "index", "records", "table"):
        assert "save a frame as CSV" in refusal(frame.to_json(orient=orient))
