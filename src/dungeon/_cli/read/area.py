"""The cells that --cells names, as a spreadsheet would. Nothing outside them is judged."""

import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import Refusal
from .grid import Grid
from .lines import HEAD_LINES, Line, Lines, cleaned, split, vote_on_separator
from .numbers import WALLS, readings
from .rows import RowReader
from .source import Source

LAST = sys.maxsize

_CORNER = r"\$?([A-Z]{1,7})\$?([1-9][0-9]{0,11})"
_AREA = re.compile(rf"{_CORNER}:(?:{_CORNER})?", re.IGNORECASE | re.ASCII)


class Area(NamedTuple):
    """Rows and columns count from 1, and the last ones are included."""

    top: int
    left: int
    bottom: int = LAST
    right: int = LAST

    @classmethod
    def parse(cls, text: str) -> "Area | None":
        if not (found := _AREA.fullmatch(text)):
            return None
        end = (int(found[4]), _number(found[3])) if found[3] else ()
        area = cls(int(found[2]), _number(found[1]), *end)
        return area if area.top <= area.bottom and area.left <= area.right else None

    def __str__(self) -> str:
        end = "" if self.bottom == LAST else f"{_letters(self.right)}{self.bottom}"
        return f"{_letters(self.left)}{self.top}:{end}"


def _number(letters: str) -> int:
    return 26 * _number(letters[:-1]) + ord(letters[-1].upper()) - 64 if letters else 0


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def read(source: Source, area: Area) -> list[Grid]:
    lines = Lines(source)
    sample = [x for x in islice(_rows(lines, area), HEAD_LINES) if cleaned(x.text)]
    sample = [line._replace(text=cleaned(line.text)) for line in sample]
    separator = vote_on_separator(sample)
    skip = area.left - 1
    beyond = range(area.right, LAST)
    reader = RowReader(source, separator, sample, skip, beyond)
    if beyond:
        reader.width = area.right - skip
        reader.model = f"--cells {area}"
    lines = Lines(source)
    for line in _rows(lines, area):
        inside = split(line.text, separator)[skip : area.right] if "#" in line.text else []
        # A # outside the area is no sign of a comment, if there are cells inside.
        has_cells = any(inside) and all(x in WALLS or readings(x.strip()) for x in inside)
        if reader.add_row(
            line._replace(text=line.text if has_cells else cleaned(line.text))
        ):
            reader.add_alike(lines, reader.width)
    if not len(reader.cells):
        raise Refusal(f"--cells {area} holds no cells")
    return [reader.cells.grid(len(reader.cells) // reader.width, reader.width)]


def _rows(lines: Lines, area: Area) -> Iterator[Line]:
    for line in lines.as_written():
        if line.row > area.bottom:
            return
        if line.row >= area.top:
            yield line
