"""The grid as a heat map, with its doors and the route."""

from itertools import groupby

import numpy
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from .._input import Cell, objects
from .._input.buffers import Foreign
from .curve import ROUTE_COLOUR, mark_tightest
from .scene import Course, Scene
from .words import Amount, axis_unit, brief, label_text

_MOST_WRITTEN = 12  # With more cells along a side, their values are not written in.
_LONGEST_WRITTEN = 8  # Nor are they if one has more characters.
_MOST_TICKS = 12

_WALL = "#4a4a4a"
_ENTRANCE = "#00a651"
_EXIT = "#a020f0"
_VEIL = (0.72, 0.72, 0.72, 0.85)
_HALO = [patheffects.withStroke(linewidth=4, foreground="white")]
# Without these, Matplotlib would take "$" or "_" in a user's label for mathematics.
_AS_TEXT: Foreign = {"parse_math": False, "usetex": False}


def draw_map(axes: Axes, scene: Scene) -> list[Patch]:
    """Returns the entries for the key."""
    level = scene.level
    is_strip = max(level.height, level.width) > 4 * min(level.height, level.width)
    placement: Foreign = {
        "extent": (-0.5, level.width - 0.5, level.height - 0.5, -0.5),
        "origin": "upper",
        "aspect": "auto" if is_strip else "equal",
        "interpolation": "nearest",
    }
    _shade_cells(axes, scene, placement)
    labelled = [*scene.axes, None, None]
    _label(axes.yaxis, "row", labelled[0])
    _label(axes.xaxis, "column", labelled[1])
    key = _draw_doors(axes, scene) + _dim(axes, scene, placement)
    font_size = _write_values(axes, scene)
    if scene.course:
        _draw_route(axes, scene.course, font_size)
    return key


def _shade_cells(axes: Axes, scene: Scene, placement: Foreign) -> None:
    amounts = {
        units: scene.amount(units)
        for units in {cell for row in scene.cells for cell in row}
        if units is not None
    }
    unit, label = axis_unit(amounts.values(), "cell value")
    shade_of: dict[int | None, float] = {None: numpy.nan}
    shade_of |= {units: amount / unit for units, amount in amounts.items()}
    shades = [[shade_of[cell] for cell in row] for row in scene.cells]

    colours, norm = _colours([amount / unit for amount in amounts.values()] or [0])
    shading = colormaps[colours].with_extremes(bad=_WALL)
    image = axes.imshow(shades, cmap=shading, norm=norm, **placement)
    if "walls" in scene.level.planes:
        label += " (walls are dark grey)"
    # The bar is part of the map, so that it takes no room from the caller's other axes.
    axes.figure.colorbar(image, cax=axes.inset_axes((1.04, 0, 0.04, 1)), label=label)


def _colours(values: list[Amount]) -> tuple[str, Normalize]:
    """Red always loses health, and blue gains it."""
    lowest, highest = min(values), max(values)
    if lowest < 0 and highest <= 0:
        return "YlOrRd_r", Normalize()
    if lowest >= 0 and highest > 0:
        return "Blues", Normalize()
    return "RdBu", CenteredNorm(halfrange=max(-lowest, highest) or 1)


def _label(axis: Axis, noun: str, labelled: objects.Axis | None) -> None:
    """Number the rows or the columns, or show the labels of a frame or an xarray."""
    dim, labels = labelled or (None, None)
    name = getattr(labels, "name", None) if dim is None else dim
    axis.set_label_text(noun if name is None else label_text(name), **_AS_TEXT)
    if labels is None:
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        return
    places = range(0, len(labels), -(-len(labels) // _MOST_TICKS))
    texts = [label_text(labels[place]) for place in places]
    style = dict(_AS_TEXT)
    if noun == "column" and len(texts) * (max(map(len, texts)) + 1) > 40:
        style |= {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axis.set_ticks(places, texts, **style)


def _dim(axes: Axes, scene: Scene, placement: Foreign) -> list[Patch]:
    start = scene.level.limits.start
    if not scene.dimmed or start is None:
        return []
    is_dimmed = [[(i, j) in scene.dimmed for j in scene.columns] for i in scene.rows]
    axes.imshow(numpy.array(is_dimmed)[..., None] * _VEIL, **placement)
    amount = brief(scene.amount(start), scene.level.decimals)
    return [Patch(facecolor=_VEIL, label=f"on no route that survives from {amount}")]


def _write_values(axes: Axes, scene: Scene) -> float:
    """Returns the size of their font, or 0 if there is no room for them."""
    level = scene.level
    side = max(level.height, level.width)
    if side > _MOST_WRITTEN:
        return 0
    texts = {
        (i, j): "X" if cell is None else brief(scene.amount(cell), level.decimals)
        for i, row in enumerate(scene.cells)
        for j, cell in enumerate(row)
    }
    texts = {cell: text.replace(",", "") for cell, text in texts.items()}
    longest = max(map(len, texts.values()))
    size = min(13, 84 / side, 300 / side / (longest + 1))
    if longest > _LONGEST_WRITTEN or size < 5:
        return 0
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}
    for (i, j), text in texts.items():
        style: Foreign = {"color": "#666666"} if (i, j) in scene.dimmed else {"bbox": box}
        axes.text(j, i, text, ha="center", va="center", size=size, **style)
    return size


def _draw_doors(axes: Axes, scene: Scene) -> list[Patch]:
    """Outline each door. Returns the entries for the key."""
    # One cell of a large grid would be too small to see, so its outline is widened.
    down, across = (max(0.5, side / 80) for side in (scene.level.height, scene.level.width))
    key = []
    for doors, colour, name, line in (
        (scene.entrances, _ENTRANCE, "entrance", "-"),
        (scene.exits, _EXIT, "exit", "--"),
    ):
        if not doors:
            continue
        outlines = []
        for rows, columns in _rectangles(doors):
            top, bottom = rows[0] - down, rows[-1] + down
            left, right = columns[0] - across, columns[-1] + across
            outlines.append([(left, top), (right, top), (right, bottom), (left, bottom)])
        style: Foreign = {"facecolor": "none", "edgecolor": colour, "lw": 2, "ls": line}
        marks = PolyCollection(outlines, clip_on=False, zorder=2.6, **style)
        axes.add_collection(marks, autolim=False)
        key.append(Patch(label=name, **style))
    return key


def _rectangles(cells: list[Cell]) -> list[tuple[range, range]]:
    """Join cells, which come in row-major order, so that a side is one rectangle."""
    by_bottom: dict[tuple[int, range], range] = {}
    # Along a run of neighbours in one row, the column less the place in the list is fixed.
    for (row, _), run in groupby(enumerate(cells), lambda x: (x[1][0], x[1][1] - x[0])):
        places = [column for _, (_, column) in run]
        columns = range(places[0], places[-1] + 1)
        above = by_bottom.pop((row - 1, columns), range(row, row))
        by_bottom[row, columns] = range(above.start, row + 1)
    return [(rows, columns) for (_, columns), rows in by_bottom.items()]


def _draw_route(axes: Axes, course: Course, font_size: float) -> None:
    rows, columns = numpy.array(course.path).T
    axes.plot(columns, rows, color=ROUTE_COLOUR, lw=2, path_effects=_HALO, clip_on=False)
    # The mark is large enough to show around a written value.
    size = 2.7 * font_size or 10
    mark_tightest(axes, columns[course.tightest], rows[course.tightest], size)
