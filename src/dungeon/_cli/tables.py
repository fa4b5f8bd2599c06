"""CSV, TSV and space-separated text: one grid a file."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from typing import TypeVar

from .errors import Refusal
from .grid import Grid
from .labels import Head, is_value
from .lines import SEPARATORS, SPACES, Line, RowReader, content_lines, split
from .progress import Progress

# The layout is judged from this many lines, and the separator from fewer.
_HEAD_LINES = 100
_SAMPLE_LINES = 9

_LETTER_OF_A_WORD = re.compile(r"[^\W\d_eExX]")
# Separators inside quotes do not count, nor tabs that only indent or follow a comma.
_PADDING = re.compile(r'"[^"]*"|(?<=,)\t+|^\t+(?=[^\t]*$)')

T = TypeVar("T")


def read_table(text: str, header: bool | None, progress: Progress) -> list[Grid]:
    lines = content_lines(text, progress)
    opening = list(islice(lines, _HEAD_LINES))
    if not opening:
        return []
    separator, field_count = _layout(opening)
    head = Head(opening, separator, field_count, header)
    top = head.first_row()
    rows = opening[top:]
    if not rows:
        return []

    skip = int(head.has_index(top))
    fields = head.fields(top)
    reader = RowReader(separator, skip, rows)
    try:
        width = max(1, len(fields) - skip)
        return [reader.grid(chain(rows, lines), width, f"line {rows[0].number}")]
    except Refusal as refusal:
        is_first_line = refusal.line == opening[0].number
        if header is None and is_first_line and not is_value(fields[0]):
            raise Refusal(f"{refusal}; if this line is a header, pass --header") from None
        raise


def _layout(opening: list[Line]) -> tuple[str, int]:
    """The separator and the number of fields, by a vote in which titles rarely count."""
    # The last lines vote too, since in some tables every row has a name.
    sample = [*islice(filter(_is_numeric, opening), _SAMPLE_LINES), *opening[-2:]]
    separator = _commonest(map(_separator_of, sample))
    return separator, _commonest(len(split(line, separator)) for line in sample)


def _is_numeric(line: Line) -> bool:
    start = line.text[:1000]
    return not _LETTER_OF_A_WORD.search(start) and bool(re.search(r"[\dxX]", start))


def _separator_of(line: Line) -> str:
    bare = _PADDING.sub("", line.text[:100_000])
    return next((mark for mark in SEPARATORS if mark in bare), SPACES)


def _commonest(values: Iterable[T]) -> T:
    """On a tie the last wins, since titles come first."""
    return Counter(reversed(list(values))).most_common(1)[0][0]
