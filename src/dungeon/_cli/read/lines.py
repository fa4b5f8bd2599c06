"""Text as lines of fields."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .names import is_word
from .numbers import WALLS, readings
from .source import Source

SPACES = " "
# In order of precedence: a comma beside another separator is part of a number.
_SEPARATORS = (";", "|", "\t", ",", SPACES)
HEAD_LINES = 100  # A layout is judged from this many lines.
# A long line is split a piece at a time, since a field takes 60 bytes as a string.
_PIECE_LENGTH = 1 << 16

# The fence of a block copied from Markdown counts as empty, and so does a box's +---+.
_EMPTY_ROW = re.compile(r'[\s\udca0,;|"]*|```\w*|\+[-=]{2}[-=+]*\+')
# A spreadsheet's #N/A, #DIV/0! or ### fills a cell, and must not hide the rest of its row.
# Nor does a # between two bars begin a comment, or one that numbers a name: "#1 north,-4".
_COMMENT = re.compile(
    r""" "[^"]*" | \|[ ]+\#[^|]*(?=\|) | (?<!\S)(\#)
    (?! [^-\s,;|]*[,;|\t] | N/[A-Z] | NV\b | \S+[!?](?!\S)
      | \d+[ ]+[^\W\d][^,;|\t]*[,;|\t][ ]*[-+\u2212]?\d )""",
    re.VERBOSE,
)
_ALL_AS_COMMAS = str.maketrans(dict.fromkeys(_SEPARATORS, ","))
# A field of a Markdown table that is wholly bold, slanted or code.
_EMPHASIS = re.compile(r"(?<![^|]) *(\*\*?|`)([^|*`]+)\1 *(?![^|])")
# A row of spaced numbers, which a semicolon ends as in MATLAB.
_ENDED_ROW = re.compile(r"\s*[-+\dxX][^;\s]* +[^;\s][^;]*;")
# Separators inside quotes do not count, nor tabs that only indent or follow a comma.
_PADDING = re.compile(r'"[^"]*"?|(?<=,)\t+|^\t+(?=[^\t]*$)')
# Numbers with decimal commas, which only spaces separate.
_SPACED_DECIMALS = re.compile(r"[-+]?\d+,\d+(?: +[-+]?\d+,\d+)+")


class Line(NamedTuple):
    """One row of a table. It is several lines of the file if a quoted field has a break."""

    number: int
    row: int  # Its number as a spreadsheet would show it.
    text: str
    start: int


class Lines:
    """The lines from `first` that begin before `stop`, less comments and empty rows."""

    def __init__(
        self, source: Source, first: Line | None = None, stop: int | None = None
    ) -> None:
        self.source = source
        self.position = first.start if first else 0
        self.stop = len(source.text) if stop is None else stop
        # These count what has been passed. Excel obeys a line "sep=;", and hides it.
        self.number = first.number - 1 if first else 0
        self.row = first.row - 1 if first else -source.text.startswith("sep=")

    def __iter__(self) -> Iterator[Line]:
        for line in self.as_written():
            if text := cleaned(line.text):
                yield Line(line.number, line.row, text, line.start)

    def as_written(self) -> Iterator[Line]:
        """With the comments and the empty rows."""
        while (start := self.position) < self.stop:
            text = next(self._lines_from(start))
            if text.count('"') % 2 and _without_comment(text).count('"') % 2:
                text = self._quoted_row(start)
            number = self.number + 1
            self.advance(start + len(text) + 1, 1)
            self.number += text.count("\n")
            yield Line(number, self.row, text, start)

    def head(self) -> list[Line]:
        return list(islice(self, HEAD_LINES))

    def advance(self, position: int, rows: int) -> None:
        self.position = position
        self.number += rows
        self.row += rows
        self.source.progress.reading(position, len(self.source.text) + 1)

    def _lines_from(self, start: int) -> Iterator[str]:
        text = self.source.text
        while (end := text.find("\n", start)) >= 0:
            yield text[start:end]
            start = end + 1
        yield text[start:]

    def _quoted_row(self, start: int) -> str:
        """A line with an open quote, and the lines that `csv` reads until it is closed."""
        ahead = islice(self._lines_from(start), HEAD_LINES)
        as_csv = (line.translate(_ALL_AS_COMMAS) for line in ahead)
        reader = csv.reader(as_csv, strict=True)
        try:
            next(reader)
        except csv.Error:  # It is a stray quote, and stays in its field.
            return next(self._lines_from(start))
        return "\n".join(islice(self._lines_from(start), reader.line_num))


def cleaned(line: str) -> str:
    """A line without its comment and its markup; or "" if it holds nothing else."""
    line = _without_comment(line) if "#" in line else line
    if "|" in line and ("*" in line or "`" in line):
        line = _EMPHASIS.sub(r"\2", line)
    if line.endswith(";") and _ENDED_ROW.fullmatch(line):
        line = line[:-1]
    return "" if _EMPTY_ROW.fullmatch(line) else line.rstrip()


def _without_comment(line: str) -> str:
    comments = (found.start() for found in _COMMENT.finditer(line) if found[1])
    start = next(comments, len(line))
    rest = islice(words(line[start:]), HEAD_LINES)
    # After cells, a # and numbers may be more of them. They stay, to be refused.
    are_cells = all(word.strip("#") in ("", *WALLS) or readings(word) for word in rest)
    return line if are_cells and line[:start].strip() else line[:start]


def words(text: str) -> Iterator[str]:
    """The pieces of `text` between separators of every kind."""
    return (found[0] for found in re.finditer(r"[^\s,;|]+", text))


def is_title(line: Line) -> bool:
    """Where rows have no names, a line that starts with a word is none."""
    return is_word(next(words(line.text), ""))


def vote_on_separator(sample: list[Line]) -> str:
    """A lone field has no vote, since it may be a row of any table that was cut short.

    On a tie the last line wins, since titles come first.
    """
    votes = []
    for line in reversed(sample):
        text = _PADDING.sub("_", line.text[:100_000]).strip(" ")
        marks = [SPACES] if _SPACED_DECIMALS.fullmatch(text) else _SEPARATORS
        votes += [mark for mark in marks if mark in text][:1]
    return max(votes, key=votes.count, default=SPACES)


def split(text: str, separator: str) -> list[str]:
    if separator == SPACES:
        if text.isascii() and '"' not in text:
            return text.split()
        text = text.replace("\t", " ").strip()
    elif '"' not in text:
        return text.split(separator)
    reader = csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader)
    except csv.Error:
        # The stray quote stays in its field: harmless in a title, refused in a cell.
        return text.split(None if separator == SPACES else separator)


def first_fields(line: Line, separator: str, length: int = 1000) -> list[str]:
    """All the fields of a short line, and enough of a long one."""
    opening = next(pieces(line.text, separator, length))
    return [field.strip() for field in split(opening, separator)]


def count_fields(line: Line, separator: str) -> int:
    parts = pieces(trimmed(line.text, separator), separator)
    return sum(len(split(part, separator)) for part in parts)


def pieces(text: str, separator: str, length: int = _PIECE_LENGTH) -> Iterator[str]:
    """`text`, cut at a separator outside quotes after each `length` characters."""
    if separator == SPACES and len(text) > length:
        text = text.replace("\t", " ")
    start = 0
    while (end := text.find(separator, start + length)) >= 0:
        if '"' in (piece := text[start:end]) and piece.count('"') % 2:
            closing = text.find('"', end)
            if closing < 0 or (end := text.find(separator, closing)) < 0:
                break
        yield text[start:end]
        start = end + 1
    yield text[start:]


def trimmed(text: str, separator: str) -> str:
    """`text` without the empty fields at its end."""
    padding = re.match(rf'(?:[\s{separator}]|""(?= *[{separator}]))*', text[::-1])
    return text[: len(text) - padding.end()] if padding else text
