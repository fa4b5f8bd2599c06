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
from .numbers import EMPTY_CELL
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

    skip = head.index_width(top)
    fields = head.fields(top)
    if top and separator == "\t":
        _check_last_column(text, head.fields(top - 1), rows[0], len(fields))
    reader = RowReader(separator, skip, rows)
    try:
        width = max(1, len(fields) - skip)
        return [reader.grid(chain(rows, lines), width, f"line {rows[0].number}")]
    except Refusal as refusal:
        is_first_line = refusal.line == opening[0].number
        if header is None and is_first_line and not is_value(fields[0]):
            raise Refusal(f"{refusal}; if this line is a header, pass --header") from None
        raise


def _check_last_column(text: str, names: list[str], row: Line, width: int) -> None:
    """Tabs that end a row are padding, unless the header names a column after them."""
    if len(names) > width and f"\n{row.text}\t" in text:
        raise Refusal(EMPTY_CELL, row.number, width + 1)


def _layout(opening: list[Line]) -> tuple[str, int]:
    """The separator and the number of fields, by a vote in which titles rarely count."""
    # The last lines vote too, since in some tables every row has a name.
    sample = [*islice(filter(_is_numeric, opening), _SAMPLE_LINES), *opening[-2:]]
    separator = _commonest([*filter(None, map(_separator_of, sample))] or [SPACES])
    return separator, _commonest(len(split(line, separator)) for line in sample)


def _is_numeric(line: Line) -> bool:
    start = line.text[:1000]
    return not _LETTER_OF_A_WORD.search(start) and bool(re.search(r"[\dxX]", start))


def _separator_of(line: Line) -> str | None:
    """None for a lone field, which may be a row of any table that was cut short."""
    bare = _PADDING.sub("_", line.text[:100_000]).strip(" ")  # Quoted fields stay apart.
    return next((mark for mark in SEPARATORS if mark in bare), None)


def _commonest(values: Iterable[T]) -> T:
    """On a tie the last wins, since titles come first."""
    return Counter(reversed(list(values))).most_common(1)[0][0]
