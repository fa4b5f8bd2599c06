"""ESRI ASCII grids: a header of names and values, then cells on lines of any length."""

import re
from array import array
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from ..errors import Refusal, counted
from .grid import WALL, Grid
from .lines import SPACES, Line, Lines, is_title, vote_on_separator
from .numbers import BadNumber, parse_cell, parse_number
from .rows import RowReader
from .source import Source

_ENTRY = re.compile(
    r"""\s* (ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|d[xy]|nodata)(?:_value)?
    [\s,;]+ ([^\s;]*[^\s,;]) [,;]*""",
    re.IGNORECASE | re.VERBOSE,
)
_DEFAULT_NODATA = "-9999"


def recognises(source: Source) -> bool:
    return _header(source)[0].keys() > {"ncols", "nrows"}


def read(source: Source) -> list[Grid]:
    header, sample = _header(source)
    height, width = _size(header, "nrows"), _size(header, "ncols")
    nodata = header["nodata"][0] if "nodata" in header else _DEFAULT_NODATA
    is_nodata = _test_for(nodata)
    # A comma is a decimal mark where spaces part the numbers, or a line is one cell.
    is_column = width == 1 and len(sample) == min(height, 2)
    is_spaced = is_column or any(re.search(r"\d +[-+\d]", line.text) for line in sample)
    has_fractions = source.decimals is not None
    reader = RowReader(
        source,
        SPACES if is_spaced else vote_on_separator(sample),
        sample,
        parse=lambda x: (
            None
            if x == nodata or is_nodata(_value_of(x))
            else parse_cell(x, _mark, has_fractions)
        ),
    )
    for line in (lines := Lines(source, sample[0])) if sample else ():
        reader.add_alike(lines, reader.add(line))
    cells = reader.cells
    if len(cells) != height * width:
        promise = f"the header promises {counted(height, 'row')} of {width}"
        problem = f"{promise}, but the file holds {counted(len(cells), 'cell')}"
        raise Refusal(problem, header["nrows"][1], 2)
    # The native scan has read any whole number as a cell.
    values = array("q", cells.packed)
    walls = {value: WALL for value in set(values) if is_nodata(value)}
    cells.packed = bytearray(array("q", map(walls.get, values, values)))
    return [cells.grid(height, width)]


def _header(source: Source) -> tuple[dict[str, tuple[str, int]], list[Line]]:
    """The value and the line of each entry, and the first lines of cells."""
    head = Lines(source).head()
    titles = list(takewhile(is_title, head))
    entries = ((_ENTRY.fullmatch(line.text), line.number) for line in titles)
    header = {entry[1].lower(): (entry[2], number) for entry, number in entries if entry}
    return header, head[len(titles) :][:2]


def _size(header: dict[str, tuple[str, int]], name: str) -> int:
    if name not in header:
        raise Refusal(f"an ESRI grid begins with a header that gives {name}")
    with suppress(BadNumber):
        if (size := parse_number(header[name][0], _mark)) > 0:
            return int(size)
    raise Refusal(f"expected a size for {name}", header[name][1], 2)


def _mark(field: str) -> str:
    """The format has no thousands separators, so any mark is a decimal one."""
    return "." if "." in field else ","


def _value_of(field: str) -> float | None:
    with suppress(ValueError):
        return (
            int(field) if field.lstrip("+-").isdigit() else float(field.replace(",", "."))
        )
    return None


def _test_for(nodata: str) -> Callable[[float | None], bool]:
    """Which values mean no data. A raster of float32 holds the mark only approximately."""
    mark = _value_of(nodata)
    if mark is None or mark != mark:
        return lambda value: mark is not None and value != value
    if abs(mark) > 1e300:
        return lambda value: value == mark
    single = array("f", [mark])[0]
    # That float32 is written to any number of digits, unless the raster holds integers.
    is_exact = abs(mark) < 1e30 and (single == mark or type(mark) is int)
    margin = 0 if is_exact else abs(mark) * (1e-6 if abs(mark) > 1e30 else 2**-23)
    low, high = mark - margin, mark + margin
    return lambda value: value is not None and (value == single or low <= value <= high)
