"""CSV, TSV, Markdown and space-separated text."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..errors import Refusal, quoted
from . import doubts
from .grid import Grid, ragged
from .layout import Layout
from .lines import SPACES, Line, Lines, is_title
from .names import SUMMARY
from .numbers import EMPTY_CELL, readings
from .rows import RowReader
from .source import Source
from .totals import Summaries, summaries_in, without_totals

_SEVERAL = "if the file holds several grids, pass --format tables"


def read(source: Source, first: Line | None = None, stop: int | None = None) -> list[Grid]:
    """The table in `source`, or in those of its lines that `first` and `stop` pick."""
    head = Lines(source, first, stop).head()
    if not head or (layout := Layout(source, head)).top == len(layout.lines):
        return []
    gaps: dict[int, int] = {}
    try:
        grid, rows = _rows(layout, Lines(source, layout.lines[layout.top], stop), gaps)
    except Refusal as refusal:
        advice = [_SEVERAL] if gaps else _advice(layout, refusal)
        raise Refusal("; ".join([str(refusal), *advice])) from None
    for title in layout.lines[: layout.top]:
        source.check_settings(title.text, title.number)
    if layout.separator == SPACES and first is None:
        source.check_comments(layout.width)
    blocks = pairwise([0, *gaps, grid.height])
    if gaps and not layout.labels and all(end - start > 1 for start, end in blocks):
        source.ask(min(gaps.values()), f"{_SEVERAL}, and if only one, --format table")
    doubts.check_header(source, layout, grid)
    names, line = layout.names[layout.labels :], layout.lines[layout.top - 1].number
    grid = without_totals(source, grid, rows, summaries_in(names[: grid.width], line))
    doubts.check(source, layout, grid)
    return [grid]


def read_several(source: Source) -> list[Grid]:
    """Tables that are separated by empty or comment lines."""
    grids = []
    for _, block in groupby(enumerate(Lines(source)), lambda at: at[1].number - at[0]):
        first, *others = (line for _, line in block)
        # As a table, a lone "Level 2" would be a row with a slip in it.
        if others or not is_title(first) or re.search(r"[,;|\t]\s*-?\d", first.text):
            grids += read(source, first, [first, *others][-1].start + 1)
        else:
            source.check_settings(first.text, first.number)
    return grids


def _rows(layout: Layout, lines: Lines, gaps: dict[int, int]) -> tuple[Grid, Summaries]:
    """`gaps` gets the index and the line of each row that follows an empty one."""
    sample, skip = layout.lines[layout.top :], layout.margin + layout.labels
    reader, summaries = RowReader(lines.source, layout.separator, sample, skip), Summaries()
    height, width, following = 0, 0, sample[0].number
    for line in lines:
        if line.number != following:
            gaps[height] = line.number
        following = line.number + 1
        if height == 1 and line not in sample:  # The Markdown rule, under --no-header.
            continue
        length = reader.add(line)
        width = width or _first_width(layout, length)
        if length != width:
            is_empty = length < width and (not height or line.text[-1] == layout.separator)
            model = f"line {sample[0].number}"
            problem = EMPTY_CELL if is_empty else ragged(length, width, model)
            raise Refusal(problem, line.number, skip + min(length, width) + 1)
        for j, label in enumerate(reader.labels, -layout.margin):
            if label if j < 0 else j >= layout.proven and readings(label):
                above = "is empty above" if j < 0 else "has names above; pass --index"
                problem = f"{quoted(label)} is in a column that {above}"
                raise Refusal(problem, line.number, layout.margin + j + 1)
            if name := SUMMARY.fullmatch(label):
                summaries[height] = name, line.number
        height += 1 + (reader.add_alike(lines, width) if skip == layout.proven else 0)
        following = lines.number + 1
    return reader.cells.grid(height, width), summaries


def _first_width(layout: Layout, length: int) -> int:
    """Empty fields that end the first row are cells, if their columns are in use."""
    top, separator = layout.top, layout.separator
    if separator != "\t" and not layout.lines[top].text.rstrip('"').endswith(separator):
        return max(1, length)
    above = layout.starts[top - 1] if top else []
    return max(1, length, max(layout.width, len(above)) - layout.labels)


def _advice(layout: Layout, refusal: Refusal) -> Iterator[str]:
    """The flags that may let a refused file be read."""
    column = layout.column(layout.top)
    is_top = refusal.line == layout.lines[layout.top].number and not readings(column[0])
    is_short = len(layout.starts[layout.top]) == layout.width - 1
    if (is_top or is_short) and column[1:] and not layout.names:
        yield "if this line is a header, pass --header"
    odd = [field for field in column if re.search(r"^[^#]*[^\W\d]|\d[-/.] ?\d", field)]
    is_first = refusal.column == layout.margin + 1 and layout.width > 1
    if is_first and odd and not is_short:
        yield "if this column names the rows, pass --index"
