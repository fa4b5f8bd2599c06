"""The grid as a heat map with its route, beside the health along that route."""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

import dungeon

from ..errors import Refusal
from ..read import Grid
from .text import NO_ROUTE, cell_text

_MOST_SAMPLES = 600  # Along a side: about as many as there are pixels.
_MOST_LABELLED = 12  # Cells along a side, for their values to be written in.
_MOST_DIGITS = 15

_ROUTE, _WALL, _TIGHTEST = "#1b1b1b", "#4a4a4a", "#ffd21f"
_HALO = [patheffects.withStroke(linewidth=4, foreground="white")]


def write_plot(
    grid: Grid, route: dungeon.Route | None, floor: int, cap: int | None, path: str
) -> None:
    # A bare Figure needs no display, and leaves no global state.
    figure = Figure(figsize=(11 if route else 6, 4.6), dpi=100, layout="constrained")
    size = f"{grid.height} \N{MULTIPLICATION SIGN} {grid.width} grid"
    if route:
        map_axes, health_axes = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
        _draw_cells(map_axes, grid)
        _draw_route(map_axes, route)
        _draw_health(health_axes, route, floor, cap)
        figure.suptitle(
            f"{size}: the least starting health is {_brief(route.start_health)}"
        )
    else:
        _draw_cells(figure.subplots(), grid)
        figure.suptitle(f"{size}: {NO_ROUTE}")
    picture = io.BytesIO()
    figure.savefig(picture, format=path[-3:].lower())
    try:
        _write_whole(Path(os.path.realpath(path)), picture.getvalue())
    except OSError as error:
        raise Refusal(f"cannot write {path}: {error.strerror}") from None


def _write_whole(path: Path, content: bytes) -> None:
    """If the writing fails, the old picture is kept, wherever it can be replaced."""
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    if path.exists() and not (path.is_file() and is_writable):
        path.write_bytes(content)
        return
    draft = path.with_name(f".dungeon-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _brief(value: int) -> str:
    digits = len(str(abs(value)))
    if digits <= _MOST_DIGITS:
        return f"{value:,}"
    return f"about {value / 10 ** (digits - 1):.3f}e{digits - 1}"


def _unit(values: Iterable[int], name: str) -> tuple[int, str]:
    """A power of ten that brings the values within a float's range, and the axis label."""
    digits = len(str(max(map(abs, values), default=0)))
    if digits <= _MOST_DIGITS:
        return 1, name
    return 10 ** (digits - 1), f"{name}, in units of 1e{digits - 1}"


def _sampled(length: int) -> list[int]:
    count = min(length, _MOST_SAMPLES)
    return [(2 * index + 1) * length // (2 * count) for index in range(count)]


def _draw_cells(axes: Axes, grid: Grid) -> None:
    columns = _sampled(grid.width)
    cells = [[grid.cell(i, j) for j in columns] for i in _sampled(grid.height)]
    values = {cell for row in cells for cell in row if cell is not None} or {0}
    unit, label = _unit(values, "cell value")
    shades = [[numpy.nan if cell is None else cell / unit for cell in row] for row in cells]

    # Red always loses health, and blue gains it.
    norm: Normalize
    if max(values) <= 0 < -min(values):
        colours, norm = "YlOrRd_r", Normalize()
    elif min(values) >= 0 < max(values):
        colours, norm = "Blues", Normalize()
    else:
        colours, norm = "RdBu", CenteredNorm(halfrange=max(map(abs, values)) / unit or 1)
    is_strip = max(grid.height, grid.width) > 4 * min(grid.height, grid.width)
    image = axes.imshow(
        shades,
        cmap=colormaps[colours].with_extremes(bad=_WALL),
        norm=norm,
        extent=(-0.5, grid.width - 0.5, grid.height - 0.5, -0.5),
        aspect="auto" if is_strip else "equal",
        interpolation="nearest",
    )
    if grid.walls is not None:
        label += " (walls are grey)"
    axes.figure.colorbar(image, label=label, shrink=0.85)
    axes.set(xlabel="column", ylabel="row")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    if max(grid.height, grid.width) <= _MOST_LABELLED and max(map(abs, values)) < 10_000:
        _write_values(axes, cells)


def _write_values(axes: Axes, cells: list[list[int | None]]) -> None:
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}
    size = 13 if max(len(cells), len(cells[0])) <= 6 else 7
    for i, row in enumerate(cells):
        for j, cell in enumerate(row):
            axes.text(j, i, cell_text(cell), ha="center", va="center", size=size, bbox=box)


def _draw_route(axes: Axes, route: dungeon.Route) -> None:
    rows, columns = numpy.array(route.path).T
    axes.plot(columns, rows, color=_ROUTE, linewidth=2, path_effects=_HALO, clip_on=False)
    # The mark is large enough to show around a written value.
    size = 2.7 * float(axes.texts[0].get_fontsize()) if axes.texts else 10
    _mark_tightest(axes, columns[route.tightest], rows[route.tightest], size)


def _mark_tightest(axes: Axes, x: float, y: float, size: float) -> None:
    axes.plot(
        x, y, "o", ms=size, mfc=_TIGHTEST, mec=_ROUTE, clip_on=False, label="tightest cell"
    )


def _draw_health(axes: Axes, route: dungeon.Route, floor: int, cap: int | None) -> None:
    levels = [route.start_health, *route.health]
    unit, label = _unit([*levels, floor], "health")
    heights = [level / unit for level in levels]
    axes.plot(heights, color=_ROUTE, marker="." if len(levels) <= 80 else "")
    axes.axhline(floor / unit, color="#b2182b", linestyle="--", label="floor")
    if cap is not None and cap in levels:  # A cap out of reach would flatten the curve.
        axes.axhline(cap / unit, color="#2166ac", linestyle=":", label="cap")
    _mark_tightest(axes, route.tightest + 1, heights[route.tightest + 1], 10)
    axes.set(xlabel="cells entered", ylabel=label)
    for axis in (axes.xaxis, axes.yaxis) if unit == 1 else (axes.xaxis,):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False)
