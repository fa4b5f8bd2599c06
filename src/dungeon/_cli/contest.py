"""Contest input: size lines and their rows, with or without a count of cases first."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice

from .errors import Refusal, counted, quoted
from .grid import Grid
from .labels import is_word
from .lines import SPACES, Line, RowReader, content_lines, split, words
from .numbers import MOST_DIGITS
from .progress import Progress

_POSITIVE = rf"[1-9][0-9]{{0,{MOST_DIGITS - 1}}}"
# Any other tab would stand for an empty cell of a table.
_SIZES = re.compile(rf" *{_POSITIVE}(?:(?: +|\t){_POSITIVE})?")
_SAMPLE_LINES = 100


def _lines(text: str, progress: Progress | None = None) -> Iterator[Line]:
    return dropwhile(_is_title, content_lines(text, progress))


def _is_title(line: Line) -> bool:
    return is_word(next(words(line.text), ""))


def _sizes(line: Line) -> list[int]:
    """The one or two positive integers that make up a line, if they do."""
    return list(map(int, line.text.split())) if _SIZES.fullmatch(line.text) else []


def opening_widths(text: str) -> tuple[int, int] | None:
    """The numbers of fields on the first two lines, if a contest could begin so."""
    head = list(islice(_lines(text), 2))
    if len(head) < 2 or not _sizes(head[0]) or re.search("[,;|]", head[1].text):
        return None
    return len(_sizes(head[0])), len(split(head[1], SPACES))


def first_line(text: str) -> Line:
    return next(_lines(text))


def read_contest(text: str, progress: Progress) -> list[Grid]:
    head = list(islice(_lines(text), _SAMPLE_LINES))
    if not head:
        return []
    lines = _lines(text, progress)
    rows = (line for line in head if not _sizes(line))
    reader = RowReader(SPACES, 0, list(rows))
    if len(_sizes(head[0])) != 1:
        return [_read_case(line, lines, reader) for line in lines]

    opening = next(lines)
    [count] = _sizes(opening)
    if _is_one_square(count, head):
        grids = [_read_rows(opening, count, count, lines, reader)]
    else:
        grids = [
            _read_case(line, lines, reader)
            for line in _promised(opening, count, "case", lines)
        ]
    for extra in lines:
        raise Refusal(f"this is more than line {opening.number} promises", extra.number, 1)
    return grids


def _is_one_square(number: int, head: list[Line]) -> bool:
    """Whether a lone number on the first line is a side, rather than a count of cases."""
    if len(head) < 2 or len(split(head[1], SPACES)) != number:
        return False
    return number != 2 or (len(head) == 3 and len(split(head[2], SPACES)) == 2)


def _read_case(size_line: Line, lines: Iterator[Line], reader: RowReader) -> Grid:
    sizes = _sizes(size_line)
    if len(sizes) != 2:
        problem = f"{quoted(size_line.text)} is not a size line of rows and columns"
        raise Refusal(problem, size_line.number, 1)
    return _read_rows(size_line, sizes[0], sizes[1], lines, reader)


def _read_rows(
    size_line: Line, height: int, width: int, lines: Iterator[Line], reader: RowReader
) -> Grid:
    rows = _promised(size_line, height, "row", lines)
    return reader.grid(rows, width, f"the size on line {size_line.number}")


def _promised(
    promise: Line, count: int, noun: str, lines: Iterator[Line]
) -> Iterator[Line]:
    """The next `count` lines. Nothing is set aside on the strength of a promise."""
    for found in range(count):
        line = next(lines, None)
        if line is None:
            problem = (
                f"this line promises {counted(count, noun)}, but the file holds {found}"
            )
            raise Refusal(problem, promise.number, 1)
        yield line
