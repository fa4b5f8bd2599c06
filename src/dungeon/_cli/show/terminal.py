"""The grid and its route, drawn in the terminal.

The drawing is ASCII, and its marks say everything. Colour only repeats them.
"""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from bisect import bisect_right
from collections.abc import Iterator

import dungeon

from ..read import Grid
from .text import cell_text, describe_tightest

_MOST_ROWS_IN_FULL = 60
_MOST_HEALTH_LINES = 4
_CHART_HEIGHT = 6
_SMALLEST_SCREEN = (40, 40)  # A drawing may scroll a little rather than lose its detail.

_PLAIN, _ROUTE, _TIGHTEST, _DIM = "", "1;32", "1;31", "2"
_SHADES = ("::", ". ", "  ")  # From the lowest third of the values to the highest.


def draw(grid: Grid, route: dungeon.Route | None) -> list[str]:
    columns, lines = map(max, shutil.get_terminal_size(), _SMALLEST_SCREEN)
    drawing = _in_full(grid, route, columns) or _as_map(grid, route, columns, lines - 2)
    if route is None:
        return drawing
    health = _health_in_full(route, columns) or list(_health_chart(route, columns))
    return [*drawing, "", *health, f"tightest: {describe_tightest(route)}"]


def _paint(text: str, colour: str) -> str:
    if not colour or os.environ.get("NO_COLOR") or not (sys.stdout and sys.stdout.isatty()):
        return text
    # The old Windows console prints escape codes as they are.
    is_capable = os.name != "nt" or "WT_SESSION" in os.environ
    if os.environ.get("TERM", "" if is_capable else "dumb") == "dumb":
        return text
    return f"\x1b[{colour}m{text}\x1b[0m"


def _in_full(grid: Grid, route: dungeon.Route | None, columns: int) -> list[str]:
    """Every value, with the route in brackets; or nothing, if that does not fit."""
    if grid.height > _MOST_ROWS_IN_FULL or grid.width > columns:
        return []
    texts = [
        [cell_text(grid.cell(i, j)) for j in range(grid.width)] for i in range(grid.height)
    ]
    heading = [str(j) for j in range(grid.width)]
    widths = [max(map(len, column)) + 2 for column in zip(heading, *texts, strict=True)]
    margin = len(str(grid.height - 1)) + 1
    spare = columns - margin - sum(widths)
    if spare < 0:
        return []
    if spare >= grid.width:
        widths[1:] = [width + 1 for width in widths[1:]]

    marks = dict.fromkeys(route.path if route else (), ("[{}]", _ROUTE))
    if route:
        marks[route.path[route.tightest]] = ("*{}*", _TIGHTEST)
    numbers = "".join(f"{j} ".rjust(width) for j, width in enumerate(widths))
    lines = [_paint(" " * margin + numbers.rstrip(), _DIM)]
    for i, row in enumerate(texts):
        line = _paint(f"{i} ".rjust(margin), _DIM)
        for j, text in enumerate(row):
            form, colour = marks.get((i, j), (" {} ", _PLAIN))
            line += _paint(form.format(text).rjust(widths[j]), colour)
        lines.append(line.rstrip())
    return [*lines, "", "[route]  *tightest*"] if route else lines


def _as_map(grid: Grid, route: dungeon.Route | None, columns: int, lines: int) -> list[str]:
    """Two characters for each block of cells, shaded by the cell at its centre."""
    margin = len(str(grid.height - 1))
    across, down = _block_size(grid, (columns - margin - 3) // 2, lines)
    tops, lefts = range(0, grid.height, down), range(0, grid.width, across)
    samples = [
        [
            grid.cell(_centre(top, down, grid.height), _centre(left, across, grid.width))
            for left in lefts
        ]
        for top in tops
    ]
    values = sorted(cell for row in samples for cell in row if cell is not None) or [0]
    limits = [values[len(values) // 3], values[2 * len(values) // 3]]
    blocks = [
        ["X " if cell is None else _SHADES[bisect_right(limits, cell)] for cell in row]
        for row in samples
    ]
    key = [f":: below {limits[0]}", f". below {limits[1]}", "blank higher"]
    if grid.walls is not None:
        key.append("X wall")
    if route:
        for i, j in {(i // down, j // across) for i, j in route.path}:
            blocks[i][j] = _paint("##", _ROUTE)
        i, j = route.path[route.tightest]
        blocks[i // down][j // across] = _paint("**", _TIGHTEST)
        key = ["## route", "** tightest", *key]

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
    ]


def _block_size(grid: Grid, most_across: int, most_down: int) -> tuple[int, int]:
    """The columns and rows in a block. It is square, unless the grid is a thin strip."""
    across, down = -(-grid.width // most_across), -(-grid.height // most_down)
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
    levels = [(bar - low) * (_CHART_HEIGHT - 1) // max(1, high - low) for bar in bars]
    labels = {0: str(low), _CHART_HEIGHT - 1: str(high)}

    yield f"health along the route, from a start of {route.start_health}:"
    for level in reversed(range(max(levels) + 1)):
        marks = ["#" if reached >= level else " " for reached in levels]
        if level == 0:
            marks[route.tightest // step] = _paint("*", _TIGHTEST)
        yield f"{labels.get(level, ''):>{margin}} |{''.join(marks)}".rstrip()
