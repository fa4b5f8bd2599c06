"""Contest input, read as a judge reads it: as a stream of numbers.

The stream has one of four forms. Its line breaks only help to tell which.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

from ..errors import Ambiguous, Refusal, counted, quoted
from .grid import Grid, ragged
from .labels import is_title
from .lines import HEAD_LINES, SPACES, Line, Lines, first_fields
from .rows import RowReader
from .source import Source

# Any other tab would stand for an empty cell of a table.
_SIZES = re.compile(r" *[1-9][0-9]*(?:(?: +|\t)[1-9][0-9]*)?")
_OPENING = re.compile(r" *[1-9][0-9]*(?:$|(?: +|\t)[1-9])")


class _Case(NamedTuple):
    """`opening` indexes its size in the stream, and `start` its first cell."""

    opening: int
    start: int
    height: int
    width: int

    @property
    def stop(self) -> int:
        return self.start + self.height * self.width


class _Stream(NamedTuple):
    """The cells of `grid` in reading order. Line `lines[k]` ends before `ends[k]`."""

    grid: Grid
    ends: Sequence[int]
    lines: Sequence[int]

    def number(self, index: int) -> int | None:
        return self.grid.cell(*divmod(index, self.grid.width))

    def line(self, index: int) -> range:
        """The indices on the same line as `index`; none, past the end."""
        k = bisect_right(self.ends, index)
        if k == len(self.ends):
            return range(index, index)
        return range(self.ends[k - 1] if k else 0, self.ends[k])

    def place(self, index: int) -> tuple[int, int]:
        column = index - self.line(index).start + 1
        return self.lines[bisect_right(self.ends, index)], column

    def is_over(self, index: int) -> bool:
        """Whether nothing is left, or only the 0 0 that ends the input."""
        left = self.ends[-1] - index
        return left == 0 or (
            left == 2 and self.number(index) == 0 == self.number(index + 1)
        )


_Form = Callable[[_Stream], Iterator[_Case]]


def recognises(source: Source) -> bool:
    """Whether a size or a count stands above a line of another length, as in no table."""
    head = _head(source, 2)
    if len(head) < 2 or not _SIZES.fullmatch(head[0].text) or _has_separator(head[1]):
        return False
    return len(first_fields(head[0], SPACES)) != len(first_fields(head[1], SPACES))


def read(source: Source, must_be_tidy: bool = False) -> list[Grid]:
    head = _head(source, HEAD_LINES)
    if not head:
        return []
    for title in Lines(source, None, head[0].start):
        source.doubt_settings(title.text, title.number)
    reader = RowReader(SPACES, [line for line in head if not _SIZES.fullmatch(line.text)])
    stream = _read_stream(Lines(source, head[0]), reader)

    # A file that was cut short must not pass for another form, unless its lines agree.
    expected, *others = _forms(stream)
    readings = [_fit(expected, stream, must_be_tidy)]
    readings += [_fit(form, stream, must_be_tidy or stream.ends[0] < 3) for form in others]
    readings = [cases for cases in readings if cases]
    if not readings:
        raise _fault(expected, stream)
    if len(readings) > 1:
        problem = (
            f"this was read as {_describe(readings[0])}, but may be "
            f"{_describe(readings[1])}; if so, put each size alone on a line"
        )
        source.doubt("form", head[0].number, problem)
    _doubt_swapped_sizes(source, stream, readings[0])
    return [reader.cells.grid(case.height, case.width, case.start) for case in readings[0]]


def read_if_any(source: Source, must_be_tidy: bool) -> list[Grid]:
    """For a file that is no table: its cases, if it is a contest."""
    try:
        return read(source, must_be_tidy) if _opening(source) else []
    except Refusal:
        return []


def doubt_table(source: Source, table: Grid) -> None:
    """The numbers of a file that was read as a table may also be exactly a contest."""
    line = _opening(source)
    if line is None:
        return
    ends = range(table.width, table.height * table.width + 1, table.width)
    stream = _Stream(table, ends, range(table.height))
    opening = map(stream.number, range(ends[-1])[:HEAD_LINES])
    if table.width != 2 and set(opening) == {1}:
        return  # A third of all tables of ones are contests too.
    cases = _fit(_cases, stream, True) or _fit(_counted_cases, stream, True)
    if not cases:
        return
    choice = "pass --format contest or --format table"
    is_line_for_line = table.width == 2 and all(case.width == 2 for case in cases)
    if is_line_for_line and cases[-1].stop == ends[-1] and _SIZES.fullmatch(line.text):
        problem = f"{quoted(line.text)} may be a size line or a row; {choice}"
        raise Ambiguous(problem, line.number, 1)
    problem = f"this was read as a table, but may be a contest of {_describe(cases)}"
    source.doubt("contest", line.number, f"{problem}; {choice}")


def _head(source: Source, count: int) -> list[Line]:
    return list(islice(dropwhile(is_title, Lines(source)), count))


def _opening(source: Source) -> Line | None:
    """The first line below any titles, if a contest could begin so."""
    for line in _head(source, 1) if source.header is None else ():
        if _OPENING.match(line.text) and not _has_separator(line):
            return line
    return None


def _has_separator(line: Line) -> bool:
    return any(mark in line.text for mark in ",;|")


def _read_stream(lines: Lines, reader: RowReader) -> _Stream:
    ends, numbers = array("q"), array("q")
    for line in lines:
        if width := reader.add(line):
            first_end = len(reader.cells)
            reader.add_alike(lines, width)
            ends.extend(range(first_end, len(reader.cells) + 1, width))
            numbers.extend(range(line.number, lines.number + 1))
    if not ends:
        raise Refusal("found no grid")
    return _Stream(reader.cells.grid(1, ends[-1]), ends, numbers)


def _forms(stream: _Stream) -> list[_Form]:
    """The forms that the first lines allow, the likeliest first."""
    if stream.ends[0] > 1:
        return [_cases, _counted_cases, _square] if stream.ends[0] > 2 else [_cases]
    side, second = stream.number(0) or 0, stream.line(1)
    forms: list[_Form] = [_counted_cases, _cases]
    if len(second) == 1 and len(stream.line(2)) > 1:
        forms = [_cases, _counted_cases, _counted_squares]
    if len(second) == side and (side > 2 or stream.ends[-1] == 1 + side * side):
        return [_square, *forms]
    return [*forms, _square] if len(second) in (1, side * side) else forms


def _cases(stream: _Stream) -> Iterator[_Case]:
    """Rows, columns and cells, again and again."""
    index = 0
    while index == 0 or not stream.is_over(index):
        yield (case := _case_at(stream, index))
        index = case.stop


def _counted_cases(stream: _Stream, sizes: int = 2) -> Iterator[_Case]:
    """The same, after their number."""
    count, index = _size(stream, 0), 1
    for found in range(count):
        if stream.is_over(index):
            problem = f"this promises {counted(count, 'case')}, but the file holds {found}"
            raise Refusal(problem, *stream.place(0))
        yield (case := _case_at(stream, index, sizes))
        index = case.stop


def _square(stream: _Stream) -> Iterator[_Case]:
    """A side, and the cells of one grid."""
    yield _case_at(stream, 0, 1)


def _counted_squares(stream: _Stream) -> Iterator[_Case]:
    return _counted_cases(stream, 1)


def _case_at(stream: _Stream, index: int, sizes: int = 2) -> _Case:
    start = index + sizes
    return _Case(index, start, _size(stream, index), _size(stream, start - 1))


def _size(stream: _Stream, index: int) -> int:
    if index == stream.ends[-1]:
        raise Refusal("the file ends in the middle of a size", *stream.place(index - 1))
    size = stream.number(index)
    if size is None or size < 1:
        text = quoted("X" if size is None else str(size))
        raise Refusal(f"expected a size, but found {text}", *stream.place(index))
    return size


def _checked(form: _Form, stream: _Stream) -> Iterator[_Case]:
    """The cases of a form, which must take the whole stream and no more."""
    for case in form(stream):
        yield case
        if case.stop > stream.ends[-1]:
            raise Refusal(
                f"this promises {counted(case.height, 'row')} of {case.width}, but the "
                f"file holds {counted(stream.ends[-1] - case.start, 'more number')}",
                *stream.place(case.opening),
            )
    if not stream.is_over(case.stop):
        problem = f"this is more than line {stream.lines[0]} promises"
        raise Refusal(problem, *stream.place(case.stop))


def _fit(form: _Form, stream: _Stream, must_be_tidy: bool) -> list[_Case]:
    """No cases, if the stream is not of this form."""
    must_be_tidy &= not (form is _counted_cases and len(stream.ends) == 1)
    cases = []
    try:
        for case in _checked(form, stream):
            if must_be_tidy and not _is_tidy(stream, case):
                return []
            cases.append(case)
    except Refusal:
        return []
    return cases


def _is_tidy(stream: _Stream, case: _Case) -> bool:
    """Whether the size begins a line, which holds either all the cells or none."""
    line = stream.line(case.opening)
    has_own_lines = stream.line(case.start).start == case.start
    return line.start == case.opening and (has_own_lines or case.stop <= line.stop)


def _fault(form: _Form, stream: _Stream) -> Refusal:
    """Why a form does not fit."""
    try:
        for case in _checked(form, stream):
            if refusal := _odd_row(stream, case):
                return refusal
    except Refusal as error:
        return error
    return Refusal("the lines do not follow the sizes")


def _odd_row(stream: _Stream, case: _Case) -> Refusal | None:
    """Where a case has a row a line, a line of another length is the likely fault."""
    first, end = stream.line(case.start), stream.ends[-1]
    is_whole = case.stop <= end and stream.line(case.stop).start == case.stop
    is_wrapped = len(first) != case.width and (is_whole or first.stop == end < case.stop)
    if first.start != case.start or is_wrapped:
        return None
    for start in range(case.start, min(case.stop, end), case.width):
        if (length := len(stream.line(start))) != case.width:
            model = f"the size on line {stream.place(case.opening)[0]}"
            place = stream.place(start)[0], min(length, case.width) + 1
            return Refusal(ragged(length, case.width, model), *place)
    return None


def _doubt_swapped_sizes(source: Source, stream: _Stream, cases: list[_Case]) -> None:
    for case in cases:
        if case.height != case.width and min(case.height, case.width) > 1:
            starts = range(case.start, case.stop, case.height)
            if all(stream.line(at) == range(at, at + case.height) for at in starts):
                problem = (
                    f"this was read as {case.height} rows of {case.width}, but is written "
                    f"as {case.width} of {case.height}; swap the sizes, or pass "
                    "--format contest"
                )
                line = stream.place(case.opening)[0]
                source.doubt("sizes", line, problem, "--format contest")


def _describe(cases: list[_Case]) -> str:
    if len(cases) > 1:
        return f"{len(cases)} grids"
    return f"one {cases[0].height} x {cases[0].width} grid"
