"""CSV, TSV, Markdown and space-separated text."""

import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise

from ..._names import summary_words
from ..errors import Ambiguous, Refusal, quoted
from . import doubts
from .area import Area
from .grid import Grid
from .labels import SUMS_THE_OTHERS, Axis, Judge
from .layout import Layout
from .lines import HEAD_LINES, SPACES, Line, Lines, is_title
from .numbers import EMPTY_CELL, readings
from .questions import Place, Questions
from .rows import RowReader
from .source import Source

_SEVERAL = "if the file holds several grids, pass --format tables"


def read(source: Source) -> list[Grid]:
    return _read(source, None, 0, len(source.text))


def read_several(source: Source) -> list[Grid]:
    """Tables that are separated by empty or comment lines."""
    firsts = list[Line]()
    ends = [0]
    row = -1
    for line in Lines(source):
        if line.row != row + 1 or not firsts:
            firsts.append(line)
            ends.append(0)
        row = line.row
        ends[-1] = line.start + len(line.text)
    grids = []
    stops = [*(line.start for line in firsts[1:]), len(source.text)]
    for first, start, end, stop in zip(firsts, ends, ends[1:], stops, strict=False):
        # As a table, a lone "Level 2" would be a row with a slip in it.
        is_alone = end == first.start + len(first.text)
        if is_alone and is_title(first) and not re.search(r"[,;|\t]\s*-?\d", first.text):
            source.check_settings(first.text, first.number)
        else:
            grids += _read(source, first, start, stop)
    return grids


def _read(source: Source, first: Line | None, start: int, stop: int) -> list[Grid]:
    """The table from the line `first`, if it is one of several. With the comments around
    it, it lies between `start` and `stop`.
    """
    head = Lines(source, first, stop).head()
    if not head or (layout := Layout(source, head)).top == len(layout.lines):
        return []
    table = _Table(source, layout, stop, is_alone=first is None)
    for title in layout.lines[: layout.top]:
        source.check_settings(title.text, title.number)
    if layout.separator == SPACES:
        source.check_comments(layout.width, layout.has_named_rows(), start, stop)
    blocks = pairwise([0, *table.gaps, table.grid.height])
    if table.gaps and not layout.labels and all(end - top > 1 for top, end in blocks):
        source.ask(min(table.gaps.values()), f"{_SEVERAL}, and if only one, --format table")
    doubts.check(source, layout, table.grid)
    return [table.cells()]


class _Table(Questions):
    """The numbers of a table, and where each lies in the file."""

    def __init__(self, source: Source, layout: Layout, stop: int, is_alone: bool) -> None:
        self.source = source
        self.layout = layout
        self._stop = stop
        self._is_alone = is_alone
        self.gaps: dict[int, int] = {}  # The line of each row that follows an empty one.
        self._row_names: dict[int, str] = {}  # Those of the first rows, and of summaries.
        sample = layout.lines[layout.top :]
        skip = layout.margin + layout.labels
        notes = [layout.margin + j for j in layout.notes]
        self._reader = RowReader(source, layout.separator, sample, skip, notes)
        try:
            self.grid = self._read_rows()
        except Refusal as refusal:
            advice = [_SEVERAL] if self.gaps else _advice(layout, refusal)
            raise Refusal("; ".join([str(refusal), *advice])) from None

    def cells(self) -> Grid:
        """The grid without its totals, unless there is something to ask."""
        layout = self.layout
        flags = self.source.flags
        grid = self.grid
        names = layout.column_names()
        if not layout.labels and not names and layout.has_quoted_index(layout.top):
            names = {0: ""} if grid.width > 1 else names
        known = {j: name for j, name in (names or {}).items() if j < grid.width}
        rows = Axis(
            "row", grid.height, self._row_names, 0 if "--no-header" in flags else None
        )
        columns = Axis("column", grid.width, known, 0 if "--no-index" in flags else None)
        self.judge = Judge(grid, rows, columns, self.source.decimals)
        if names is not None or layout.has_named_rows():
            self.judge.judge_labelled(layout.is_sure_of_header(), layout.has_named_rows())
        else:
            self.judge.judge_unlabelled()
        if (layout.top or layout.labels) and "--format" not in flags:
            self.judge.judge_outer_sums()
        cells = self.settle()
        if line := layout.short_row():
            area = self.range_without(())
            way = f"pass --cells {area}" if area else "delete it"
            problem = "this may be a row that lacks cells, or a title"
            raise Ambiguous(
                f"{problem}; complete it, or if it is a title, {way}", line.number
            )
        return cells

    def line_of(self, axis: Axis, at: int) -> int:
        if axis is self.judge.rows:
            return self._line(at).number
        return self.layout.lines[self.layout.top - (at in axis.totals)].number

    def column_of(self, j: int) -> int:
        return self._reader.column(j)

    def flags_for(self, place: Place) -> tuple[str, str]:
        axis, at = place
        if axis.doubts[at] == SUMS_THE_OTHERS:
            return "", "--format table"
        if at == 0 and axis is self.judge.rows and not self.layout.names:
            return "--header", "--no-header"
        if at == 0 and axis is self.judge.columns and not self.layout.labels:
            return "--index", "--no-index"
        return "", ""

    def range_without(self, places: Collection[Place]) -> str:
        rows, columns = (
            _run_without(axis.count, {*axis.totals, *(at for x, at in places if x is axis)})
            for axis in (self.judge.rows, self.judge.columns)
        )
        if not self._is_alone or not rows or not columns:
            return ""
        top, left, right = (
            self._line(rows[0]),
            *map(self.column_of, (columns[0], columns[-1])),
        )
        # A range would take in a note between the cells, a rule, or a row commented out.
        has_comment = re.compile(r"(?m)^ *# *\D.*[,;|\s][-+]?\d").search(
            self.source.text, top.start
        )
        has_rule = self.layout.rule and self.layout.rule.row > top.row
        if right - left >= len(columns) or has_rule or has_comment:
            return ""
        is_last = rows.stop == self.grid.height and columns.stop == self.grid.width
        if is_last and not self.layout.notes:
            return str(Area(top.row, left))
        return str(Area(top.row, left, self._line(rows[-1]).row, right))

    def _lines(self) -> Lines:
        return Lines(self.source, self.layout.lines[self.layout.top], self._stop)

    def _line(self, i: int) -> Line:
        """The line of a row. It is looked for again, as only a message needs it."""
        return next(islice((x for x in self._lines() if x != self.layout.rule), i, None))

    def _read_rows(self) -> Grid:
        layout = self.layout
        reader = self._reader
        lines = self._lines()
        height = 0
        following = lines.row + 1
        for line in lines:
            if line.row != following:
                self.gaps[height] = line.number
            if line != layout.rule:
                length = reader.add(line)
                if not height:
                    reader.width = _first_width(layout, length)
                    reader.model = f"line {line.number}"
                if length != reader.width:
                    first_gap = Refusal(EMPTY_CELL, line.number, reader.column(length))
                    raise reader.misfit(line, length) if height else first_gap
                self._take_labels(height, line)
                height += 1
            # The native scan passes over labels, so it may do so only if they are numbers.
            if layout.margin + layout.labels == layout.proven:
                height += reader.add_alike(lines, reader.width)
            following = lines.row + 1
        return reader.cells.grid(height, reader.width)

    def _take_labels(self, i: int, line: Line) -> None:
        layout = self.layout
        labels = self._reader.labels
        for j, label in enumerate(labels, -layout.margin):
            if label if j < 0 else j >= layout.proven and readings(label):
                above = "is empty above" if j < 0 else "has names above; pass --index"
                problem = f"{quoted(label)} is in a column that {above}"
                raise Refusal(problem, line.number, layout.margin + j + 1)
        if summary := next(filter(summary_words, labels), None):
            self._row_names[i] = summary
        elif layout.labels and i < HEAD_LINES:
            self._row_names[i] = " ".join(labels).strip()


def _run_without(count: int, gone: set[int]) -> range:
    """What is left of `range(count)`, if that is one run; or else nothing."""
    first = next((at for at in range(count) if at not in gone), count)
    run = range(first, first + count - len(gone))
    return range(0) if any(at in run for at in gone) else run


def _first_width(layout: Layout, length: int) -> int:
    """Empty fields that end the first row are cells, if their columns are in use."""
    top = layout.top
    separator = layout.separator
    if separator != "\t" and not layout.lines[top].text.rstrip('"').endswith(separator):
        return max(1, length)
    above = layout.starts[top - 1] if top else []
    return max(1, length, max(layout.width, len(above)) - layout.labels - len(layout.notes))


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
    elif layout.top or layout.labels:
        yield "if this lies outside the grid, name the cells with --cells"
