"""Several tables, separated by empty or comment lines."""

import re

from . import table
from .grid import Grid
from .labels import is_title
from .lines import Line, Lines
from .source import Source


def read(source: Source) -> list[Grid]:
    firsts: list[Line] = []
    lasts: list[Line] = []
    for line in Lines(source):
        if lasts and line.number == lasts[-1].number + 1:
            lasts[-1] = line
        else:
            firsts.append(line)
            lasts.append(line)
    return [
        grid
        for first, last in zip(firsts, lasts, strict=True)
        if first is not last or not _is_lone_title(first)
        for grid in table.read(source, first, last.start + 1)
    ]


def _is_lone_title(line: Line) -> bool:
    """As a table, "Level 2" would be a row with a slip in it."""
    return is_title(line) and not re.search(r"[,;|\t]\s*-?\d", line.text)
