"""Lines as rows of cells."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from itertools import count, islice

from ..errors import Refusal
from .grid import Cells, ragged
from .lines import SPACES, Line, Lines, first_fields, pieces, split, trimmed
from .numbers import EMPTY_CELL, WALLS, BadNumber, Number, parse_cell, readings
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
    """Gathers the cells of lines, of which `sample` is some.

    The first `skip` fields of each are labels. Any that are `unread` are passed over.
    """

    def __init__(
        self,
        source: Source,
        separator: str,
        sample: list[Line],
        skip: int = 0,
        unread: Collection[int] = (),
        parse: Parse | None = None,
    ) -> None:
        self.cells = Cells()
        self.labels: list[str] = []  # Those of the latest line.
        self.width, self.model = 0, ""  # How wide a row must be, and what says so.
        self._separator = separator
        self._sample = sample
        self._skip = skip
        self._unread = unread
        self._decimals = source.decimals or 0
        has_fractions = source.decimals is not None
        self._parse = lru_cache(1 << 16)(
            parse or (lambda x: parse_cell(x, self._mark, has_fractions))
        )
        blanks, ends = (r"\s", " \t") if separator == SPACES else (" ", separator)
        self._field = re.compile(rf'{blanks}*((?:"[^"]*")*[^{ends}]*)[{ends}]?')

    def add(self, line: Line) -> int:
        """Add the cells of a line, and return how many it has."""
        text = trimmed(line.text, self._separator)
        before = len(self.cells)
        fields = self._field.finditer(text)
        labels = list(islice(fields, self._skip))
        self.labels = [field[1].strip(' \t"') for field in labels]
        rest = text[labels[-1].end() :] if labels else text
        if self._unread:
            places = enumerate(fields, self._skip)
            kept = (field[1] for j, field in places if j not in self._unread)
            rest = trimmed(self._separator.join(kept), self._separator)
        try:
            if rest:
                add_fields(self.cells, rest, self._separator, self._parse)
        except BadNumber as error:
            raise Refusal(
                str(error), line.number, self.column(len(self.cells) - before)
            ) from None
        return len(self.cells) - before

    def add_row(self, line: Line) -> bool:
        """`add`, for a row that must be as wide as the others. False if it is empty."""
        if not (length := self.add(line)):
            return False
        if not self.width:
            self.width = length
            self.model = f"line {line.number}"
        if length != self.width:
            raise self.misfit(line, length)
        return True

    def misfit(self, line: Line, length: int) -> Refusal:
        is_empty = length < self.width and line.text[-1] == self._separator
        problem = EMPTY_CELL if is_empty else ragged(length, self.width, self.model)
        return Refusal(problem, line.number, self.column(min(length, self.width)))

    def column(self, j: int) -> int:
        """The number of the field, counted from 1, that holds a row's cell `j`."""
        places = (place for place in count(self._skip) if place not in self._unread)
        return next(islice(places, j, None)) + 1

    def add_alike(self, lines: Lines, width: int) -> int:
        """Add the next lines while they are plain and as wide, and return how many."""
        before = lines.number
        scan = self.cells.scan
        text = lines.source.text
        layout = self._separator, self._skip, width, self.cells.packed
        stop = lines.position
        while scan and not self._unread and stop <= (start := lines.position) < lines.stop:
            stop = min(lines.stop, start + _SCANNED_AT_ONCE)
            lines.advance(*scan.lines(text, start, stop, *layout))
        return lines.number - before

    def _mark(self, field: str) -> str | None:
        """The decimal mark, by what the rest of the file says about a number like 1.000."""
        return self._marks.get("." if "." in field else ",")

    @cached_property
    def _marks(self) -> dict[str, str]:
        rows = (first_fields(line, self._separator, 1 << 16) for line in self._sample)
        places = (each for row in rows for each in enumerate(row[self._skip :], self._skip))
        fields = {field for j, field in places if j not in self._unread} - {*WALLS, ""}
        if proven := {min(found) for found in map(readings, fields) if len(found) == 1}:
            return dict.fromkeys(".,", min(proven)) if len(proven) == 1 else {}
        has_both = {".", ","} <= set("".join(fields))
        if self._decimals >= 3 and self._separator != "," and not has_both:
            return {".": ".", ",": ","}
        # Spreadsheets that write 1.000 for a thousand separate with semicolons or tabs.
        has_points = self._separator == SPACES and all("." in field for field in fields)
        return {".": "."} if self._separator == "," or has_points else {}
