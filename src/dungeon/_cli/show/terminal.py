"""The grid and its route, drawn in the terminal.

The drawing is ASCII, and its marks say everything. Colour only repeats them.
"""

import os
import shutil
import sys
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import product

import dungeon

from ..doors import Cell, is_door
from ..read import Grid
from .scene import Scene
from .text import cell_text, describe_tightest, other_route

_MOST_ROWS_IN_FULL = 60
_MOST_HEALTH_LINES = 4
_CHART_HEIGHT = 6
_SMALLEST_SCREEN = (40, 40)  # A drawing may scroll a little rather than lose its detail.

_PLAIN = ""
_ROUTE = "1;32"
_TIGHTEST = "1;31"
_DOOR = "1;36"
_DIM = "2"
_OFF_EVERY_ROUTE = "on no surviving route"
_SHADES = ("::", ". ", "  ")  # From the lowest third of the values to the highest.


def draw(scene: Scene) -> list[str]:
    columns, lines = map(max, shutil.get_terminal_size(), _SMALLEST_SCREEN)
    drawing = _in_full(scene, columns) or _as_map(scene, columns, lines - 2)
    if (route := scene.route) is None:
        return drawing
    health = _health_in_full(route, columns) or list(_health_chart(route, columns))
    if caption := other_route(scene.answer, scene.arguments, "draws"):
        health[:0] = textwrap.wrap(f"drawn: {caption}", columns)
    if (finish := scene.arguments.finish) is not None:
        health.append(f"finish: health {route.health[-1]}, where {finish} is wanted")
    return [*drawing, "", *health, f"{scene.tightest_name}: {describe_tightest(route)}"]


def _paint(text: str, colour: str) -> str:
    if not colour or os.environ.get("NO_COLOR") or not (sys.stdout and sys.stdout.isatty()):
        return text
    # The old Windows console prints escape codes as they are.
    is_capable = os.name != "nt" or "WT_SESSION" in os.environ
    if os.environ.get("TERM", "" if is_capable else "dumb") == "dumb":
        return text
    return f"\x1b[{colour}m{text}\x1b[0m"


def _in_full(scene: Scene, columns: int) -> list[str]:
    """Every value, with the route in brackets; or nothing, if that does not fit."""
    grid = scene.grid
    route = scene.route
    if grid.height > _MOST_ROWS_IN_FULL or grid.width > columns:
        return []
    texts = [
        [cell_text(scene.cell(i, j)) for j in range(grid.width)] for i in range(grid.height)
    ]
    heading = [str(j) for j in range(grid.width)]
    # An arrow before a cell marks an entrance, and one after it an exit.
    before = " " if scene.entrances else ""
    after = " " if scene.exits else ""
    frame = 2 + len(before + after)
    widths = [max(map(len, column)) + frame for column in zip(heading, *texts, strict=True)]
    margin = len(str(grid.height - 1)) + 1
    spare = columns - margin - sum(widths)
    if spare < 0:
        return []
    if spare >= grid.width:
        widths[1:] = [width + 1 for width in widths[1:]]

    dimmed = scene.dimmed(range(grid.height), range(grid.width))
    marks = dict.fromkeys(dimmed, ("({})", _DIM))
    if route:
        marks.update(dict.fromkeys(route.path, ("[{}]", _ROUTE)))
        marks[route.path[route.tightest]] = ("*{}*", _TIGHTEST)
    numbers = "".join(f"{j} {after}".rjust(width) for j, width in enumerate(widths))
    lines = [_paint(" " * margin + numbers.rstrip(), _DIM)]
    for i, row in enumerate(texts):
        line = _paint(f"{i} ".rjust(margin), _DIM)
        for j, text in enumerate(row):
            form, colour = marks.get((i, j), (" {} ", _PLAIN))
            way_in = _paint(">", _DOOR) if is_door(scene.entrances, i, j) else before
            way_out = _paint(">", _DOOR) if is_door(scene.exits, i, j) else after
            padding = " " * (widths[j] - frame - len(text))
            line += padding + way_in + _paint(form.format(text), colour) + way_out
        lines.append(line.rstrip())
    key = {
        f"[route]  *{scene.tightest_name}*": route,
        ">entrance": scene.entrances,
        "exit>": scene.exits,
        f"({_OFF_EVERY_ROUTE})": dimmed,
    }
    shown = [entry for entry, is_shown in key.items() if is_shown]
    return [*lines, "", *textwrap.wrap("  ".join(shown), columns)] if shown else lines


def _as_map(scene: Scene, columns: int, lines: int) -> list[str]:
    """Two characters for each block of cells, shaded by the cell at its centre."""
    grid = scene.grid
    route = scene.route
    margin = len(str(grid.height - 1))
    across, down = _block_size(grid, (columns - margin - 3) // 2, lines)
    tops = range(0, grid.height, down)
    lefts = range(0, grid.width, across)
    rows = [_centre(top, down, grid.height) for top in tops]
    centres = [_centre(left, across, grid.width) for left in lefts]
    samples = [[scene.cell(i, j) for j in centres] for i in rows]
    values = sorted(cell for row in samples for cell in row if cell is not None) or [0]
    limits = [values[len(values) // 3], values[2 * len(values) // 3]]
    blocks = [
        ["X " if cell is None else _SHADES[bisect_right(limits, cell)] for cell in row]
        for row in samples
    ]
    key = [f":: below {limits[0]}", f". below {limits[1]}", "blank higher"]
    if grid.walls is not None:
        key.append("X wall")

    def mark(cells: Iterable[Cell], text: str, colour: str) -> None:
        for i, j in {(i // down, j // across) for i, j in cells}:
            blocks[i][j] = _paint(text, colour)

    dimmed = scene.dimmed(rows, centres)
    mark(dimmed, "~ ", _DIM)
    second_key = [f"~ {_OFF_EVERY_ROUTE}"] if dimmed else []
    doors = (scene.entrances, "IN", "entrance", 0), (scene.exits, "EX", "exit", -1)
    for places, text, name, _ in doors:
        for door in places:
            mark(product(door.rows[::down], door.columns[::across]), text, _DOOR)
        second_key += [f"{text} {name}"] if places else []
    if route:
        mark(route.path, "##", _ROUTE)
        for places, text, _, end in doors:  # The route must not hide its own.
            mark([route.path[end]] * is_door(places, *route.path[end]), text, _DOOR)
        mark([route.path[route.tightest]], "**", _TIGHTEST)
        key = ["## route", f"** {scene.tightest_name}", *key]

    edge = f"{'':{margin}} +{'--' * len(lefts)}+"
    scale = f"{grid.height} x {grid.width} cells"
    if across * down > 1:
        scale += f", sampled in blocks of {down} x {across}"
    return [
        edge,
        *(
            f"{top:{margin}} |{''.join(row)}|"
            for top, row in zip(tops, blocks, strict=True)
        ),
        edge,
        scale,
        *textwrap.wrap(",  ".join(key), columns),
        *textwrap.wrap(",  ".join(second_key), columns),
    ]


def _block_size(grid: Grid, most_across: int, most_down: int) -> tuple[int, int]:
    """The columns and rows in a block. It is square, unless the grid is a thin strip."""
    across = -(-grid.width // most_across)
    down = -(-grid.height // most_down)
    side = max(across, down)
    return (side, side) if min(grid.height, grid.width) >= 8 * side else (across, down)


def _centre(start: int, step: int, end: int) -> int:
    return (start + min(start + step, end) - 1) // 2


def _health_in_full(route: dungeon.Route, columns: int) -> list[str]:
    if len(route.health) > _MOST_HEALTH_LINES * columns:
        return []
    words = [str(health) for health in route.health]
    tightest = words[route.tightest] = f"*{words[route.tightest]}*"
    text = f"health: {route.start_health} -> {' '.join(words)}"
    lines = textwrap.wrap(text, columns, subsequent_indent=" " * 8, break_long_words=False)
    if len(lines) > _MOST_HEALTH_LINES:
        return []
    return [line.replace(tightest, _paint(tightest, _TIGHTEST)) for line in lines]


def _health_chart(route: dungeon.Route, columns: int) -> Iterator[str]:
    """A bar for each stretch of the route, as high as the lowest health in it."""
    health = route.health
    margin = max(len(str(min(health))), len(str(max(health))))
    step = -(-len(health) // max(10, columns - margin - 2))
    bars = [min(health[start : start + step]) for start in range(0, len(health), step)]
    low, high = min(bars), max(bars)
    levels = [int((bar - low) * (_CHART_HEIGHT - 1) // (high - low or 1)) for bar in bars]
    labels = {0: str(low), _CHART_HEIGHT - 1: str(high)}

    yield f"health along the route, from a start of {route.start_health}:"
    for level in reversed(range(max(levels) + 1)):
        marks = ["#" if reached >= level else " " for reached in levels]
        if level == 0:
            marks[route.tightest // step] = _paint("*", _TIGHTEST)
        yield f"{labels.get(level, ''):>{margin}} |{''.join(marks)}".rstrip()
