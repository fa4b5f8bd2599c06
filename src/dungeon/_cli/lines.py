"""Text as lines of fields, and lines as rows of cells, for tables and contests."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from .errors import Refusal
from .grid import Grid, GridBuilder, ragged
from .numbers import WALLS, BadNumber, CellReader, Row, parse_integer, plain_row, readings
from .progress import Progress

SPACES = " "
# In order of precedence: a comma beside another separator is part of a number.
SEPARATORS = (";", "|", "\t", ",", SPACES)

# The fence of a block copied from Markdown counts as empty.
_EMPTY_ROW = re.compile(r'[\s,;|"]*|```\w*')
# A spreadsheet's #N/A, #DIV/0! or ### fills a cell, and must not hide the rest of its row.
_COMMENT = re.compile(r'"[^"]*"|(?<!\S)(#)(?!#*[,;|\t]|N/A|NV\b|[A-Z/0]+[!?])')


class Line(NamedTuple):
    number: int
    text: str


def content_lines(text: str, progress: Progress | None = None) -> Iterator[Line]:
    """The lines of `text`, without comments and empty rows."""
    start = number = 0
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        line = text[start:end]
        start, number = end + 1, number + 1
        if "#" in line:
            comments = (found.start() for found in _COMMENT.finditer(line) if found[1])
            line = line[: next(comments, len(line))]
        if not _EMPTY_ROW.fullmatch(line):
            yield Line(number, line.rstrip())
        if progress:
            progress.reading(end, len(text))


def split(line: Line, separator: str) -> list[str]:
    text = line.text
    if separator == SPACES:
        if text.isascii() and '"' not in text:
            return text.split()
        text = text.replace("\t", " ").lstrip()
    elif '"' not in text:
        return text.split(separator)
    reader = csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader)
    except csv.Error:
        # The stray quote stays in its field: harmless in a title, refused in a cell.
        return text.split(None if separator == SPACES else separator)


def words(text: str) -> Iterator[str]:
    """The pieces of `text` between separators of every kind."""
    return (found[0] for found in re.finditer(r"[^\s,;|]+", text))


class RowReader:
    """Reads lines whose first `skip` fields are labels. `sample` is some of the lines."""

    def __init__(self, separator: str, skip: int, sample: list[Line]) -> None:
        self._separator = separator
        self._skip = skip
        self._sample = sample
        self._cells = CellReader(self._parse)

    def grid(self, lines: Iterable[Line], width: int, model: str) -> Grid:
        """A grid of `width` columns. `model` names what sets that width."""
        builder = GridBuilder(width)
        for line in lines:
            row = self._plain_row(line.text) or self._careful_row(line)
            if len(row) != width:
                column = self._skip + min(len(row), width) + 1
                raise Refusal(ragged(len(row), width, model), line.number, column)
            builder.add(row)
        return builder.finish()

    def _plain_row(self, text: str) -> Row | None:
        separator = self._separator
        if '"' in text or (separator != "," and "," in text):
            return None
        if separator == SPACES and (text[0] == " " or "  " in text or "\t" in text):
            text = " ".join(text.split()) if text.isascii() else ""
        if self._skip:
            text = "".join(text.split(separator, self._skip)[self._skip :])
        return plain_row(text.replace(separator, ","))

    def _careful_row(self, line: Line) -> Row:
        fields = split(line, self._separator)[self._skip :]
        try:
            return self._cells.row(fields)
        except BadNumber as error:
            column = self._skip + fields.index(error.field) + 1
            raise Refusal(str(error), line.number, column) from None

    def _parse(self, field: str) -> int | None:
        return None if field in WALLS else parse_integer(field, self._decimal_mark)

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
        fields = {
            field.strip()
            for line in self._sample
            for field in split(line, self._separator)[self._skip :]
        }.difference(WALLS)
        marks = {"".join(found) for found in map(readings, fields) if len(found) == 1}
        return "".join(marks), all("." in field for field in fields)
