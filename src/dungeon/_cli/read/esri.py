"""ESRI ASCII grids: a header of names and values, then cells on lines of any length."""

import math
import re
from contextlib import suppress
from itertools import islice, takewhile

from ..errors import Refusal, counted, quoted
from .grid import Grid
from .labels import is_title
from .lines import HEAD_LINES, SPACES, Line, Lines, vote_on_separator
from .numbers import BadNumber, parse_cell, parse_integer
from .rows import RowReader
from .source import Source

_ENTRY = re.compile(
    r"""\s* (ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|d[xy]|nodata(?:_value)?)
    [\s,;]+ ([^\s;]*[^\s,;]) [,;]*""",
    re.IGNORECASE | re.VERBOSE,
)
_DEFAULT_NODATA = "-9999"
_SPACED_NUMBERS = re.compile(r"\d +[-+\d]")

_Header = dict[str, tuple[str, Line]]


def recognises(source: Source) -> bool:
    return _header(source).keys() > {"ncols", "nrows"}


def read(source: Source) -> list[Grid]:
    header = _header(source)
    height, width = _size(header, "nrows"), _size(header, "ncols")
    last = _titles(source)[-1]
    sample = Lines(source, last).head(3)[1:]
    nodata = header["nodata"][0] if "nodata" in header else _DEFAULT_NODATA
    reader = _RasterReader(_separator(sample, height, width), nodata)
    cells, promise = reader.cells, f"{counted(height, 'row')} of {width}"
    lines = Lines(source, sample[0] if sample else None, None if sample else 0)
    for line in lines:
        reader.add_alike(lines, reader.add(line))
    if len(cells) != height * width:
        held = counted(len(cells), "cell")
        problem = f"the header promises {promise}, but the file holds {held}"
        raise Refusal(problem, header["nrows"][1].number, 2)

    if reader.whole_nodata is not None:
        walls = int.from_bytes(cells.mask(reader.whole_nodata), "little")
        walls |= int.from_bytes(cells.walls, "little")
        cells.walls = bytearray(walls.to_bytes(len(cells), "little"))
    return [cells.grid(height, width)]


def _separator(sample: list[Line], height: int, width: int) -> str:
    """A comma is a decimal mark where spaces part the numbers, or a line is one cell."""
    separator = vote_on_separator(sample)
    is_column = width == 1 and len(sample) == min(height, 2)
    if is_column and all(re.fullmatch(r" *-?\d+,\d+", line.text) for line in sample):
        return SPACES
    is_spaced = any(_SPACED_NUMBERS.search(line.text) for line in sample)
    return SPACES if separator == "," and is_spaced else separator


def _titles(source: Source) -> list[Line]:
    return list(takewhile(is_title, islice(Lines(source), HEAD_LINES)))


def _header(source: Source) -> _Header:
    return {
        entry[1].lower().removesuffix("_value"): (entry[2], line)
        for line in _titles(source)
        if (entry := _ENTRY.fullmatch(line.text))
    }


def _size(header: _Header, name: str) -> int:
    if name not in header:
        raise Refusal(f"an ESRI grid begins with a header that gives {name}")
    text, line = header[name]
    with suppress(BadNumber):
        if (size := parse_integer(text, _decimal_mark)) > 0:
            return size
    raise Refusal(f"expected a size, but found {quoted(text)}", line.number, 2)


def _decimal_mark(field: str) -> str:
    """The format has no thousands separators."""
    return "." if "." in field else ","


def _as_float(field: str) -> float | None:
    try:
        return float(field.replace(",", "."))
    except ValueError:
        return None


class _RasterReader(RowReader):
    """A `nodata` that is an int64 is read as a cell, for the caller to mask."""

    def __init__(self, separator: str, nodata: str) -> None:
        super().__init__(separator, [])
        self._nodata = nodata
        self.whole_nodata = None
        with suppress(BadNumber):
            if abs(value := parse_integer(nodata, _decimal_mark)) < 2**63:
                self.whole_nodata = value

    def parse(self, field: str) -> int | None:
        if self.whole_nodata is None and self._is_nodata(field):
            return None
        return parse_cell(field, _decimal_mark)

    def _is_nodata(self, field: str) -> bool:
        value, nodata = _as_float(field), _as_float(self._nodata)
        if value is None or nodata is None:
            return field == self._nodata
        # The lowest float32 is often written to more digits in the header than below.
        tolerance = 1e-6 if abs(nodata) > 1e30 else 0
        is_nan = math.isnan(value) and math.isnan(nodata)
        return is_nan or math.isclose(value, nodata, rel_tol=tolerance)
