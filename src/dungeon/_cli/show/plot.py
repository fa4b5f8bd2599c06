"""The grid as a heat map with its route, beside the health along that route."""

import io
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

import dungeon

from ..doors import Cell
from ..errors import Refusal
from .scene import Scene
from .text import NO_ROUTE, cell_text

_MOST_SAMPLES = 600  # Along a side: about as many as there are pixels.
_MOST_LABELLED = 12  # Cells along a side, for their values to be written in.
_MOST_DIGITS = 15

_ROUTE = "#1b1b1b"
_WALL = "#4a4a4a"
_TIGHTEST = "#ffd21f"
_ENTRANCE = "#00a651"
_EXIT = "#a020f0"
_VEIL = (0.72, 0.72, 0.72, 0.85)
_HALO = [patheffects.withStroke(linewidth=4, foreground="white")]


def write_plot(scene: Scene, path: str) -> None:
    # A bare Figure needs no display, and leaves no global state.
    figure = Figure(figsize=(11 if scene.route else 6, 4.6), dpi=100, layout="constrained")
    if scene.route:
        map_axes, health_axes = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
        key = _draw_cells(map_axes, scene)
        _draw_route(map_axes, scene.route)
        _draw_health(health_axes, scene.route, scene)
    else:
        map_axes = figure.subplots()
        key = _draw_cells(map_axes, scene)
    if key := _draw_doors(map_axes, scene) + key:
        figure.legend(handles=key, loc="outside lower left", ncols=3, frameon=False)
    size = f"{scene.grid.height} \N{MULTIPLICATION SIGN} {scene.grid.width} grid"
    figure.suptitle(f"{size}: {_outcome(scene)}\n{scene.caption()}".rstrip())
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


def _outcome(scene: Scene) -> str:
    route = scene.route
    play = scene.answer.play
    if route is None:
        return "the start is below the floor" if play else NO_ROUTE
    start = _brief(route.start_health)
    left = _brief(route.health[-1])
    if play:
        return (
            f"from {start}, these moves {f'leave {left}' if play.survived else 'are fatal'}"
        )
    if scene.arguments.richest:
        return f"from {start}, the most health left is {left}"
    return f"the least starting health is {start}"


def _brief(value: int) -> str:
    digits = len(str(int(abs(value))))
    if digits <= _MOST_DIGITS:
        return f"{value:,}"
    return f"about {value / 10 ** (digits - 1):.3f}e{digits - 1}"


def _unit(values: Iterable[int], name: str) -> tuple[int, str]:
    """A power of ten that brings the values within a float's range, and the axis label."""
    digits = len(str(int(max(map(abs, values), default=0))))
    if digits <= _MOST_DIGITS:
        return 1, name
    return 10 ** (digits - 1), f"{name}, in units of 1e{digits - 1}"


def _sampled(length: int) -> list[int]:
    count = min(length, _MOST_SAMPLES)
    return [(2 * index + 1) * length // (2 * count) for index in range(count)]


def _draw_cells(axes: Axes, scene: Scene) -> list[Patch]:
    """Returns its entries for the key."""
    grid = scene.grid
    rows, columns = _sampled(grid.height), _sampled(grid.width)
    cells = [[scene.cell(i, j) for j in columns] for i in rows]
    values = {cell for row in cells for cell in row if cell is not None} or {0}
    unit, label = _unit(values, "cell value")
    shades = [
        [numpy.nan if cell is None else float(cell / unit) for cell in row] for row in cells
    ]

    # Red always loses health, and blue gains it.
    norm: Normalize
    if max(values) <= 0 < -min(values):
        colours = "YlOrRd_r"
        norm = Normalize()
    elif min(values) >= 0 < max(values):
        colours = "Blues"
        norm = Normalize()
    else:
        colours = "RdBu"
        norm = CenteredNorm(halfrange=max(map(abs, values)) / unit or 1)
    is_strip = max(grid.height, grid.width) > 4 * min(grid.height, grid.width)
    placement: dict[str, Any] = {
        "extent": (-0.5, grid.width - 0.5, grid.height - 0.5, -0.5),
        "aspect": "auto" if is_strip else "equal",
        "interpolation": "nearest",
    }
    shading = colormaps[colours].with_extremes(bad=_WALL)
    image = axes.imshow(shades, cmap=shading, norm=norm, **placement)
    if grid.walls is not None:
        label += " (walls are dark grey)"
    axes.figure.colorbar(image, label=label, shrink=0.85)
    axes.set(xlabel="column", ylabel="row")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    dimmed = scene.dimmed(rows, columns)
    if max(grid.height, grid.width) <= _MOST_LABELLED and max(map(abs, values)) < 10_000:
        _write_values(axes, cells, dimmed)
    if not dimmed:
        return []
    is_dimmed = numpy.array([[(i, j) in dimmed for j in columns] for i in rows])
    axes.imshow(is_dimmed[..., None] * _VEIL, **placement)
    start = _brief(scene.arguments.start or 0)
    return [Patch(facecolor=_VEIL, label=f"on no route that survives from {start}")]


def _write_values(axes: Axes, cells: list[list[int | None]], dimmed: set[Cell]) -> None:
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}
    size = 13 if max(len(cells), len(cells[0])) <= 6 else 7
    for i, row in enumerate(cells):
        for j, cell in enumerate(row):
            text = axes.text(j, i, cell_text(cell), ha="center", va="center", size=size)
            text.set(**{"color": "#666666"} if (i, j) in dimmed else {"bbox": box})


def _draw_doors(axes: Axes, scene: Scene) -> list[Patch]:
    """Outline each door. Returns the entries for the key."""
    key = []
    kinds = (
        (scene.entrances, _ENTRANCE, "entrance", "-"),
        (scene.exits, _EXIT, "exit", "--"),
    )
    # One cell of a large grid would be too small to see.
    spare = [max(0, length / 80 - 0.5) for length in (scene.grid.width, scene.grid.height)]
    for doors, colour, name, line in kinds:
        style: dict[str, Any] = {"fill": False, "color": colour, "lw": 2, "ls": line}
        for rows, columns in doors:
            corner = columns[0] - 0.5 - spare[0], rows[0] - 0.5 - spare[1]
            size = len(columns) + 2 * spare[0], len(rows) + 2 * spare[1]
            axes.add_artist(Rectangle(corner, *size, clip_on=False, zorder=2.6, **style))
        key += [Patch(label=name, **style)] if doors else []
    return key


def _draw_route(axes: Axes, route: dungeon.Route) -> None:
    rows, columns = numpy.array(route.path).T
    axes.plot(columns, rows, color=_ROUTE, linewidth=2, path_effects=_HALO, clip_on=False)
    # The mark is large enough to show around a written value.
    size = 2.7 * float(axes.texts[0].get_fontsize()) if axes.texts else 10
    _mark_tightest(axes, columns[route.tightest], rows[route.tightest], size)


def _mark_tightest(axes: Axes, x: float, y: float, size: float, label: str = "") -> None:
    axes.plot(x, y, "o", ms=size, mfc=_TIGHTEST, mec=_ROUTE, clip_on=False, label=label)


def _draw_health(axes: Axes, route: dungeon.Route, scene: Scene) -> None:
    floor = scene.arguments.floor
    cap = scene.arguments.cap
    levels = [route.start_health, *route.health]
    finish = scene.arguments.finish
    unit, label = _unit([*levels, floor], "health")
    heights = [level / unit for level in levels]
    axes.plot(heights, color=_ROUTE, marker="." if len(levels) <= 80 else "")
    axes.axhline(floor / unit, color="#b2182b", linestyle="--", label="floor")
    if cap is not None and cap in levels:  # A cap out of reach would flatten the curve.
        axes.axhline(cap / unit, color="#2166ac", linestyle=":", label="cap")
    if finish is not None and finish > floor:
        ends = len(levels) - 1 - len(levels) / 8, len(levels) - 1
        axes.hlines(finish / unit, *ends, color="#1b7837", linestyle="-.", label="finish")
    name = scene.tightest_name.replace("tightest", "tightest cell")
    _mark_tightest(axes, route.tightest + 1, heights[route.tightest + 1], 10, name)
    axes.set(xlabel="cells entered", ylabel=label)
    is_whole = unit == 1 and not scene.arguments.decimals
    for axis in (axes.xaxis, axes.yaxis) if is_whole else (axes.xaxis,):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False)
