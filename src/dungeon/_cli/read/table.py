"""CSV, TSV, Markdown and space-separated text: one grid a file."""

from ..errors import Refusal
from . import lookalikes
from .grid import Grid, ragged
from .labels import FORMATTED_NUMBER, SUMMARY, Head, is_value, is_word
from .lines import Line, Lines, is_padded
from .numbers import EMPTY_CELL
from .rows import RowReader
from .source import Source
from .totals import Summary, without_totals


def read(source: Source, first: Line | None = None, stop: int | None = None) -> list[Grid]:
    """The table in `source`, or in those of its lines that `first` and `stop` pick."""
    opening = Lines(source, first, stop).head()
    if not opening:
        return []
    head = Head(opening, source.header)
    for title in head.lines[: head.top]:
        source.doubt_settings(title.text, title.number)
    if head.top == len(head.lines):
        return []
    rows = _Rows(source, head)
    try:
        grid = rows.read(Lines(source, head.lines[head.top], stop))
    except Refusal as refusal:
        if advice := _advice(source, head, refusal, rows.gap):
            raise Refusal(f"{refusal}; {advice}") from None
        raise
    has_walls = lookalikes.doubt_hashes(source, head, grid)
    if rows.gaps and not has_walls and not _is_only_spaced(source, head, rows.gaps, grid):
        source.doubt(
            "several grids",
            rows.gap,
            "the rows from here on were joined to those above; "
            "if they are another grid, pass --format tables",
            "--format table",
        )
    lookalikes.doubt_size(source, head, grid)
    lookalikes.doubt_labels(source, head, grid)
    return [without_totals(source, head, grid, rows.summaries)]


def _advice(source: Source, head: Head, refusal: Refusal, gap: int) -> str:
    if gap:
        return "if the file holds several grids, pass --format tables"
    column, has_header = head.column(head.top), head.is_full(head.names)
    are_names = all(
        name and not is_value(name) and not FORMATTED_NUMBER.fullmatch(name)
        for name in column
    )
    if head.width > 1 and not head.labels and refusal.column == head.margin + 1:
        if has_header and (are_names or is_word(column[0])):
            return "if this column names the rows, call it index"
        if are_names and len(column) > 1 and any(map(is_value, head.starts[head.top])):
            return "if this column names the rows, add a header that calls it index"
    is_first = refusal.line == head.lines[0].number
    if source.header is None and is_first and not is_value(head.starts[0][0]):
        return "if this line is a header, pass --header"
    return ""


def _is_only_spaced(source: Source, head: Head, gaps: int, grid: Grid) -> bool:
    """Whether a gap follows every row. One empty line between two rows proves little."""
    if grid.height == 2 and source.text.endswith("\n\n", 0, head.lines[-1].start):
        return source.text.endswith("\n\n")
    return gaps >= grid.height - 1


class _Rows:
    """Reads the rows of a table, and notes the gaps and the totals among them."""

    def __init__(self, source: Source, head: Head) -> None:
        self.gap = 0  # The first line that follows one.
        self.gaps = 0
        self.summaries: list[Summary] = []
        self._text = source.text
        self._head = head

    def read(self, lines: Lines) -> Grid:
        head = self._head
        sample = head.lines[head.top :]
        reader = RowReader(head.separator, sample, head.margin, head.labels)
        height, width, following = 0, 0, sample[0].number
        for line in lines:
            if line.number != following:
                self.gap, self.gaps = self.gap or line.number, self.gaps + 1
            if height != 1 or line != head.rule:
                length = reader.add(line)
                width = width or self._first_width(line, length)
                if length != width:
                    raise self._misfit(line, length, width)
                if SUMMARY.fullmatch(reader.label):
                    self.summaries.append((height, reader.label, line.number))
                height += 1 + reader.add_alike(lines, width)
            following = lines.number + 1
        return reader.cells.grid(height, width)

    def _first_width(self, line: Line, length: int) -> int:
        """Empty fields that end the first row are cells, if their columns are in use."""
        head = self._head
        if self._is_padded(line):
            named = sum(map(bool, head.names[head.labels :]))
            is_short = len(head.lines) > 1 and head.width - head.labels > length
            if named > length or is_short:
                return length + 1
        return max(1, length)

    def _is_padded(self, line: Line) -> bool:
        separator = self._head.separator
        if separator == "\t" and self._text.startswith("\t", line.start + len(line.text)):
            return True
        return is_padded(line.text, separator)

    def _misfit(self, line: Line, length: int, width: int) -> Refusal:
        head = self._head
        problem = ragged(length, width, f"line {head.lines[head.top].number}")
        if length < width and self._is_padded(line):
            problem = EMPTY_CELL
        column = head.margin + head.labels + min(length, width) + 1
        return Refusal(problem, line.number, column)
