"""`plot`: what is drawn, read back from Matplotlib's own objects."""

import io
import random
import sys
from itertools import product
from xml.etree import ElementTree

import pytest

need = pytest.importorskip
need("matplotlib").use("agg")

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure

import dungeon
from dungeon import GridError, plot
from oracles import BruteLevel, path_of
from support import CLASSIC, random_grid, random_moves, random_walls


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def on_new_axes(*arguments, **options):
    return plot(*arguments, ax=Figure().subplots(), **options)


def path_on(axes):
    columns, rows = axes.lines[0].get_data()
    return tuple(zip(rows.tolist(), columns.tolist(), strict=True))


def texts(labels):
    return [label.get_text() for label in labels]


def test_the_whole_picture_is_a_figure_of_pyplot(backend):
    axes = plot(CLASSIC)
    assert axes.figure is pyplot.gcf()
    assert axes.figure.get_suptitle().endswith("3 grid: the least starting health is 7")
    assert axes.images[0].get_array().tolist() == CLASSIC
    assert path_on(axes) == path_of("RRDD")
    assert axes.figure.axes[1].lines[0].get_ydata().tolist() == [7, 5, 2, 5, 6, 1]


def test_given_axes_get_the_map_alone(backend):
    figure = Figure()
    left, _ = figure.subplots(1, 2)
    assert plot(iter(CLASSIC), ax=left, start=8, exits="bottom") is left
    assert (pyplot.get_fignums(), len(figure.axes)) == ([], 2)
    assert left.get_title().endswith("from 8, the most health left is 41")
    assert texts(left.get_legend().texts) == ["exit", "on no route that survives from 8"]
    [outline] = left.collections[0].get_paths()
    assert outline.get_extents().bounds == (-0.5, 1.5, 3, 1)


@pytest.mark.parametrize(
    ("make", "options", "title"),
    [
        (lambda: dungeon.best_route(CLASSIC), {}, "the least starting health is 7"),
        (lambda: dungeon.best_route(CLASSIC, start=9), {}, "from 9, this route leaves 37"),
        (lambda: dungeon.play(CLASSIC, "DD", 7), {}, "these moves are fatal"),
        (
            lambda: dungeon.play(CLASSIC, "R", 9),
            {"start": 9},
            "from 9, these moves leave 4",
        ),
    ],
)
def test_a_route_or_a_play_that_is_given(backend, make, options, title):
    axes = plot(CLASSIC, route := make(), **options)
    assert axes.figure.get_suptitle().endswith(f"grid: {title}")
    assert path_on(axes) == route.path


def test_no_route(backend):
    axes = plot(CLASSIC, cap=3)
    assert (axes.figure.get_suptitle()[-8:], len(axes.lines)) == ("no route", 0)


def test_money(backend):
    axes = on_new_axes([[-1200.1, 3], [-0.05, 7]], floor=0, decimals=2)
    assert axes.get_title().endswith("the least starting health is 1,200.10")
    assert texts(axes.texts) == ["-1200.10", "3.00", "-0.05", "7.00"]


def test_the_dimmed_cells_are_those_on_no_surviving_route(backend):
    rng, counts = random.Random(60), set()
    for _ in range(12):
        grid, walls = random_grid(rng, 3, 4, -5, 4), random_walls(rng, 3, 4)
        rules = {"walls": walls, "cap": 14, "finish": 3, "entrances": [(0, 0), (1, 1)]}
        level = BruteLevel(grid, **rules, **(moves := random_moves(rng, 3, 4, -3, 3)))
        crossed = {
            cell
            for door in level.entrances
            for route, end in level.walks(*door)
            if end in level.exits
            and (level.left_after(level.gains(route, door), 9) or 0) >= 3
            for cell in path_of(route, door)
        }
        images = on_new_axes(grid, start=9, **rules, **moves).images
        veil = images[1].get_array()[..., 3] if images[1:] else np.zeros((3, 4))
        for i, j in product(range(3), range(4)):
            assert (veil[i, j] > 0) == ((i, j) not in crossed and not walls[i][j])
        counts.add(len(crossed))
    assert len(counts) > 3


LABELS = ["$\\frac{$", "a_b & <c>", "_x\n\0y", "w" * 99]


def test_labels_stay_text():
    frame = need("pandas").DataFrame(-np.eye(4), LABELS, LABELS[::-1])
    axes = plot(frame.rename_axis(index="$ per $"))
    shown = [*LABELS[:2], "_x  y", "w" * 23 + "\N{HORIZONTAL ELLIPSIS}"]
    assert texts(axes.get_yticklabels()) == texts(axes.get_xticklabels())[::-1] == shown
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("$ per $", "column")
    assert not axes.yaxis.label.get_parse_math()
    axes.figure.savefig(picture := io.BytesIO(), format="svg")
    assert ElementTree.fromstring(picture.getvalue()).tag.endswith("svg")


def test_the_labels_of_an_xarray_and_of_polars():
    days = need("pandas").date_range("2031-01-01", periods=30)
    axes = on_new_axes(
        need("xarray").DataArray(np.zeros((30, 2)), {"day": days}, ["day", "k"])
    )
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("day", "k")
    assert texts(axes.get_yticklabels())[:2] == ["2031-01-01", "2031-01-04"]
    axes = on_new_axes(need("polars").DataFrame({"a": [1], "b": [2]}))
    assert texts(axes.get_xticklabels()) == ["a", "b"]


def test_a_large_grid_is_sampled(compiled):
    grid = np.broadcast_to(np.arange(6000, dtype="i2") % 7 - 4, (3, 6000))
    axes = on_new_axes(grid)
    assert axes.images[0].get_array()[0].tolist() == grid[0, 5::10].tolist()
    assert len(path_on(axes)) == 6002


def test_errors(backend, monkeypatch):
    played = dungeon.play(CLASSIC, "RR", 9)
    with pytest.raises(GridError, match=r"^grid\[0\]\[1\] is None"):
        plot([[1, None, 1]], played)
    with pytest.raises(ValueError, match=r"^route has \(0, 2\), outside"):
        plot([[1, 2]], played)
    with pytest.raises(TypeError, match=r"^route must be a Route"):
        plot(CLASSIC, "RRDD")
    with pytest.raises(TypeError, match=r"^ax must be one Axes"):
        plot(CLASSIC, ax=Figure())
    with pytest.raises(TypeError, match="Dask"):
        plot(need("dask.array").zeros((2, 2)))
    assert pyplot.get_fignums() == []
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"dungeon-dp\[plot\]"):
        plot(CLASSIC)
