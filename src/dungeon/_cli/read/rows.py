"""Lines as rows of cells."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import islice

from ..errors import Refusal
from .grid import Cells
from .lines import SPACES, Line, Lines, first_fields, pieces, split, trimmed
from .numbers import WALLS, BadNumber, Number, parse_cell, readings
from .source import Source

_SCANNED_AT_ONCE = 1 << 22

Parse = Callable[[str], Number | None]


def add_fields(cells: Cells, text: str, separator: str, parse: Parse) -> None:
    """Append the fields of `text`. After a `BadNumber`, `cells` ends just before it."""
    for piece in pieces(text, separator):
        if not (cells.scan and cells.scan.fields(piece, separator, cells.packed)):
            row: list[Number | None] = []
            try:
                row += map(parse, map(str.strip, split(piece, separator)))
            finally:
                cells.extend(row)


class RowReader:
    """Gathers the cells of lines, of which `sample` is some. Each has `skip` labels."""

    def __init__(
        self,
        source: Source,
        separator: str,
        sample: list[Line],
        skip: int = 0,
        parse: Parse | None = None,
    ) -> None:
        self.cells = Cells()
        self.labels: list[str] = []  # Those of the latest line.
        self._separator, self._sample, self._skip = separator, sample, skip
        self._decimals, has_fractions = source.decimals or 0, source.decimals is not None
        self._parse = lru_cache(1 << 16)(
            parse or (lambda x: parse_cell(x, self._mark, has_fractions))
        )
        blanks, ends = (r"\s", " \t") if separator == SPACES else (" ", separator)
        self._field = re.compile(rf'{blanks}*((?:"[^"]*")*[^{ends}]*)[{ends}]?')

    def add(self, line: Line) -> int:
        """Add the cells of a line, and return how many it has."""
        text, before = trimmed(line.text, self._separator), len(self.cells)
        fields = list(islice(self._field.finditer(text), self._skip))
        self.labels = [field[1].strip(' \t"') for field in fields]
        try:
            if rest := text[fields[-1].end() :] if fields else text:
                add_fields(self.cells, rest, self._separator, self._parse)
        except BadNumber as error:
            column = self._skip + len(self.cells) - before + 1
            raise Refusal(str(error), line.number, column) from None
        return len(self.cells) - before

    def add_alike(self, lines: Lines, width: int) -> int:
        """Add the next lines while they are plain and as wide, and return how many."""
        before, scan, text = lines.number, self.cells.scan, lines.source.text
        layout = self._separator, self._skip, width, self.cells.packed
        stop = lines.position
        while scan and stop <= (start := lines.position) < lines.stop:
            stop = min(lines.stop, start + _SCANNED_AT_ONCE)
            lines.advance(*scan.lines(text, start, stop, *layout))
        return lines.number - before

    def _mark(self, field: str) -> str | None:
        """The decimal mark, by what the rest of the file says about a number like 1.000."""
        return self._marks.get("." if "." in field else ",")

    @cached_property
    def _marks(self) -> dict[str, str]:
        rows = (first_fields(line, self._separator, 1 << 16) for line in self._sample)
        fields = {field for row in rows for field in row[self._skip :]} - {*WALLS, ""}
        if proven := {min(found) for found in map(readings, fields) if len(found) == 1}:
            return dict.fromkeys(".,", min(proven)) if len(proven) == 1 else {}
        has_both = {".", ","} <= set("".join(fields))
        if self._decimals >= 3 and self._separator != "," and not has_both:
            return {".": ".", ",": ","}
        # Spreadsheets that write 1.000 for a thousand separate with semicolons or tabs.
        has_points = self._separator == SPACES and all("." in field for field in fields)
        return {".": "."} if self._separator == "," or has_points else {}
