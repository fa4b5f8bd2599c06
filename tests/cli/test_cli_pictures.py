"""--show and --plot."""

import random
import re
import sys
from xml.etree import ElementTree

import pytest

import dungeon
from cli_support import CLASSIC, Terminal, answers, refusal, run


@pytest.fixture(autouse=True)
def _screen(monkeypatch):
    for name, value in {"COLUMNS": "80", "LINES": "24", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("NO_COLOR", raising=False)


def level(height, width):
    generator = random.Random(1)
    return [[generator.randint(-20, 9) for _ in range(width)] for _ in range(height)]


def test_a_small_grid_is_shown_in_full():
    assert answers(CLASSIC, "--show") == [
        "7",
        "",
        "    0     1    2",
        "0 [-2]  [-3]  [3]",
        "1  -5   -10   [1]",
        "2  10    30  *-5*",
        "",
        "[route]  *tightest*",
        "",
        "health: 7 -> 5 2 5 6 *1*",
        "tightest: health 1 at row 2, column 2",
    ]


def test_doors_are_marked_and_hopeless_cells_dimmed():
    flags = "--start 8 --richest --entrance left --exit -1,-1 --exit 1,2 --show"
    assert answers(CLASSIC, *flags.split())[2:8] == [
        "     0       1      2",
        "0 > -2      -3      3",
        "1 > -5    (-10)     1 >",
        "2 >*10*    [30]   [-5]>",
        "",
        "[route]  *tightest*  >entrance  exit>  (on no surviving route)",
    ]


def test_a_death_is_marked():
    lines = run(CLASSIC, "--start", 7, "--play", "DDRR", "--show").out.splitlines()
    assert lines[3:5] == ["0 [-2]   -3    3", "1 *-5* (-10)   1"]
    assert lines[-1] == "death: health 0 at row 1, column 0"


def hopeless_corner(side):
    """From 5, no route crosses the top right quarter, and some cross the rest."""
    half = side // 2
    rows = [["0"] * half + ["-9"] + ["0"] * (half - 1)] * half + [["0"] * side] * half
    return "\n".join(map(",".join, rows))


def test_a_map_marks_the_doors_and_dims():
    flags = "--start 5 --entrance left --exit -1,-1 --show"
    lines = answers(hopeless_corner(30), *flags.split())
    rows = [line[4:-1] for line in lines[3:33]]
    assert [row.count("~") for row in rows] == [15] * 15 + [0] * 15
    assert all(row.endswith("~ " * 15) for row in rows[:15])
    assert rows[-1].endswith("##EX")
    assert "~ on no surviving route,  IN entrance,  EX exit" in lines
    lines = answers(hopeless_corner(30), "--entrance", "top", "--show")
    assert lines[3].startswith(" 0 |**" + "IN" * 29)


@pytest.mark.parametrize("has_numpy", [True, False])
def test_a_large_map_is_dimmed(has_numpy, compiled, monkeypatch):
    if not has_numpy:
        monkeypatch.setitem(sys.modules, "numpy", None)
    lines = answers(hopeless_corner(1080), "--start", 5, "--show")
    assert [line.count("~") for line in lines[3:39]] == [18] * 18 + [0] * 18


def test_a_grid_too_large_to_dim_is_still_drawn(monkeypatch):
    monkeypatch.setattr("dungeon._survival._LARGEST_LISTS", 8)
    status, out, err = run(CLASSIC, "--start", 7, "--show")
    assert (status, out.splitlines()[4]) == (0, "1  -5   -10   [1]")
    assert "too large to dim" in err


def test_a_grid_with_no_route_is_still_shown():
    assert run("0 X\nX 0", "--show") == (
        1,
        "no route\n\n   0   1\n0  0   X\n1  X   0\n",
        "",
    )


def test_a_map_marks_exactly_the_route_and_the_walls():
    grid = level(30, 30)
    grid[0][29] = "X"
    walls = [[cell == "X" for cell in row] for row in grid]
    route = dungeon.best_route(grid, walls=walls)
    rows = [line[4:-1] for line in answers(str(grid), "--show")[3:33]]
    marks = {(i, j): rows[i][2 * j : 2 * j + 2] for i in range(30) for j in range(30)}
    assert tuple(place for place in marks if marks[place] in ("##", "**")) == route.path
    assert marks[route.path[route.tightest]] == "**"
    assert marks[0, 29] == "X "


@pytest.mark.parametrize("shape", [(1, 900), (900, 1), (100, 130), (3, 500)])
def test_a_large_grid_fits_the_terminal(shape):
    lines = answers(str(level(*shape)), "--show")
    assert max(map(len, lines)) <= 80
    assert len(lines) <= 56
    assert sum("**" in line for line in lines if line.endswith("|")) == 1
    assert any(line.startswith("health along the route") for line in lines)


def test_colour_adds_nothing_but_colour(monkeypatch):
    plain = run(CLASSIC, "--show").out
    coloured = run(CLASSIC, "--show", stdout=Terminal()).out
    assert coloured != plain == re.sub(r"\x1b\[[\d;]+m", "", coloured)
    for name, value in (("NO_COLOR", "1"), ("TERM", "dumb")):
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert run(CLASSIC, "--show", stdout=Terminal()).out == plain


def test_the_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "dungeon-dp[plot]" in refusal(CLASSIC, "--plot", tmp_path / "route.png")


@pytest.fixture
def folder(tmp_path):
    pytest.importorskip("matplotlib")
    return tmp_path


def test_png(folder):
    assert answers(CLASSIC, "--plot", folder / "route.PNG") == ["7"]
    assert (folder / "route.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        (CLASSIC, ["--cap", 7], ["the least starting health is 7", "tightest cell", "cap"]),
        (CLASSIC, ["--entrance", "top", "--exit", "2,0"], ["entrance", "exit"]),
        (CLASSIC, ["--start", 8, "--richest"], ["left is 36", "that survives from 8"]),
        (CLASSIC, ["--start", 8, "--play", "RR"], ["from 8, these moves leave 6"]),
        (CLASSIC, ["--start", 7, "--play", "DD"], ["these moves are fatal", "death"]),
        (CLASSIC, ["--start", 0, "--play", "DD"], ["the start is below the floor"]),
        ("X", [], ["no route"]),
        ("0", [], ["the least starting health is 1"]),
        ("-1e400,-5", [], ["about 1.000e400", "in units of 1e400"]),
        ("5," * 999 + "5", [], ["1000 grid"]),
    ],
    ids=[
        *["classic", "doors", "richest", "played", "fatal", "unborn"],
        "walls only",
        "one cell",
        "beyond floats",
        "strip",
    ],
)
def test_svg(content, flags, words, folder):
    path = folder / "route.svg"
    assert run(content, "--plot", path, *flags).err == ""
    assert ElementTree.parse(path).getroot().tag.endswith("svg")
    for word in words:
        assert word in path.read_text(encoding="utf-8")


def test_a_plot_dims_the_right_corner(folder):
    from matplotlib.image import imread

    pictures = []
    for start in (5, 10):  # The same route and key, but from 10 only a wall's shadow dims.
        content = hopeless_corner(30)[:-59] + "0,X" + ",0" * 28
        assert run(content, "--start", start, "--plot", folder / "route.png").status == 0
        pictures.append(imread(folder / "route.png")[:400])
    rows, columns = (pictures[0] != pictures[1]).any(axis=2).nonzero()
    assert len(rows) > 20_000
    assert rows.max() < 240
    assert columns.min() > 230


def test_plots_that_cannot_be_made(folder):
    assert "one grid" in refusal("[[1]] [[2]]", "--plot", folder / "route.png")
    assert "cannot write" in refusal("1", "--plot", folder / "missing" / "route.png")
    assert not list(folder.iterdir())


def test_a_failed_write_keeps_the_old_picture(folder):
    resource = pytest.importorskip("resource")
    path = folder / "route.png"
    assert answers("1", "--plot", path) == ["1"]
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        result = run(CLASSIC, "--plot", path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.status, "cannot write" in result.err) == (2, True)
    assert (list(folder.iterdir()), path.read_bytes()) == ([path], old)


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_replaced_picture_keeps_its_link_and_mode(folder):
    target, link = folder / "target", folder / "route.png"
    target.touch(0o600)
    link.symlink_to(target)
    assert answers("1", "--plot", link) == ["1"]
    assert target.read_bytes().startswith(b"\x89PNG")
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o600)


def test_a_caption_says_when_the_route_is_not_from_the_start():
    caption = "drawn: the route that needs the least"
    assert caption in run(CLASSIC, "--start", 3, "--show").out
    assert caption in run(CLASSIC, "--start", 9, "--show").out
    for flags in [], ["--start", 9, "--richest"], ["--start", 9, "--play", "rd"]:
        assert "drawn:" not in run(CLASSIC, "--show", *flags).out


def test_the_text_says_so_too():
    caption = (
        "printed: the route that needs the least; --richest prints the one from --start"
    )
    assert answers(CLASSIC, "--start", 9, "--route")[::4] == ["37", caption]
    for flags in [], ["--start", 9, "--richest"], ["--start", 9, "--play", "rd"]:
        assert "printed:" not in run(CLASSIC, "--route", *flags).out


def test_a_plot_says_so_too_and_warns_in_one_line(folder, monkeypatch):
    monkeypatch.setattr("dungeon._survival._LARGEST_LISTS", 8)
    result = run(CLASSIC, "--start", 9, "--plot", folder / "route.svg")
    assert result.err.startswith("dungeon: warning: the grid is too large to dim")
    assert "--richest draws the one" in (folder / "route.svg").read_text("utf-8").replace(
        "- -", "--"
    )
