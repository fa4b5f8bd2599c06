"""Lines as rows of cells."""

import re
from functools import cache, cached_property
from itertools import islice

from ..errors import Refusal, quoted
from .grid import Cells
from .lines import SPACES, Line, Lines, pieces, split, trimmed
from .numbers import WALLS, BadNumber, CellReader, parse_cell, readings

_SCANNED_AT_ONCE = 1 << 22


@cache
def _field_pattern(separator: str) -> re.Pattern[str]:
    if separator == SPACES:
        return re.compile(r'\s*((?:"[^"]*")*[^ \t]*)')
    return re.compile(rf' *((?:"[^"]*")*[^{separator}]*)[{separator}]?')


class RowReader:
    """Gathers the cells of lines, of which `sample` is some.

    A line begins with `margin` empty fields, and then `labels` fields that are no cells.
    """

    def __init__(
        self, separator: str, sample: list[Line], margin: int = 0, labels: int = 0
    ) -> None:
        self.cells = Cells()
        self.label = ""  # The last of the latest line.
        self._separator = separator
        self._sample = sample
        self._margin = margin
        self._skip = margin + labels
        self._careful = CellReader(self.parse)

    def add(self, line: Line) -> int:
        """Add the cells of a line, and return how many it has."""
        cells, separator, before = self.cells, self._separator, len(self.cells)
        text = self._after_labels(line)
        for piece in pieces(text, separator) if text else ():
            if cells.extend_if_plain(piece, separator):
                continue
            fields = split(piece, separator)
            try:
                cells.extend(self._careful.row(fields))
            except BadNumber as error:
                column = self._skip + len(cells) - before + fields.index(error.field) + 1
                raise Refusal(str(error), line.number, column) from None
        return len(cells) - before

    def add_alike(self, lines: Lines, width: int) -> int:
        """Add the next lines while they are plain and as wide, and return how many."""
        before, cells, text = lines.number, self.cells, lines.source.text
        layout = self._separator, self._skip, width
        while cells.scan and not self._margin and (start := lines.position) < lines.stop:
            stop = min(lines.stop, start + _SCANNED_AT_ONCE)
            found = cells.scan.lines(text, start, stop, *layout, cells.packed, cells.walls)
            lines.advance(*found)
            if lines.position < stop:
                break
        return lines.number - before

    def _after_labels(self, line: Line) -> str:
        text, position = trimmed(line.text, self._separator), 0
        if self._skip:
            fields = islice(_field_pattern(self._separator).finditer(text), self._skip)
            for column, field in enumerate(fields, 1):
                self.label, position = field[1].strip(' \t"'), field.end()
                if self.label and column <= self._margin:
                    problem = f"{quoted(self.label)} is in a column that is empty above"
                    raise Refusal(problem, line.number, column)
        return text[position:]

    def parse(self, field: str) -> int | None:
        return parse_cell(field, self._decimal_mark)

    def _decimal_mark(self, field: str) -> str | None:
        """What the rest of the file says about a number such as 1.000."""
        proven, all_have_points = self._evidence
        if proven:
            return proven if len(proven) == 1 else None
        # Spreadsheets that write 1.000 for a thousand separate with semicolons or tabs.
        if self._separator == "," or (self._separator == SPACES and all_have_points):
            return "." if "." in field else None
        return None

    @cached_property
    def _evidence(self) -> tuple[str, bool]:
        """The decimal marks that numbers like 0.000 prove, and whether all have a point."""
        fields: set[str] = set()
        for line in self._sample:
            for index, piece in enumerate(pieces(line.text, self._separator)):
                fields.update(split(piece, self._separator)[0 if index else self._skip :])
        fields = set(map(str.strip, fields)).difference(WALLS, [""])
        marks = {"".join(found) for found in map(readings, fields) if len(found) == 1}
        return "".join(marks), all("." in field for field in fields)
