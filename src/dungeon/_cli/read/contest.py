"""Contest input, read as a judge reads it: as a stream of numbers.

The stream has one of four forms. Its line breaks only help to tell which.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice
from typing import NamedTuple

from ..errors import Ambiguous, Refusal, counted, quoted
from .grid import Grid, ragged
from .lines import HEAD_LINES, SPACES, Line, Lines, first_fields, is_title
from .numbers import Number
from .rows import RowReader
from .source import Source

# Any other tab would stand for an empty cell of a table.
_SIZES = re.compile(r" *[1-9][0-9]*(?:(?: +|\t)[1-9][0-9]*)?")
_OPENING = re.compile(r" *[1-9][0-9]*(?:(?: +|\t)[1-9][^,;|]*)?")

# A form says whether a count of cases comes first, and how many numbers give a size.
_Form = tuple[bool, int]
_CASES = (False, 2)
_COUNTED = (True, 2)
_SQUARE = (False, 1)
_COUNTED_SQUARES = (True, 1)


class _Case(NamedTuple):
    opening: int  # The index of its size in the stream.
    cells: range  # Those of its cells.
    height: int
    width: int


class _Stream(NamedTuple):
    """The cells of `grid` in reading order. Line `lines[k]` ends before `ends[k]`."""

    grid: Grid
    ends: Sequence[int]
    lines: Sequence[int]

    def number(self, index: int) -> Number | None:
        return self.grid.cell(*divmod(index, self.grid.width))

    def line(self, index: int) -> range:
        """The indices on the same line as `index`; none, past the end."""
        k = bisect_right(self.ends, index)
        stop = self.ends[k] if k < len(self.ends) else index
        return range(self.ends[k - 1] if k else 0, stop)

    def line_number(self, index: int) -> int:
        return self.lines[bisect_right(self.ends, index)]

    def refusal(self, problem: str, index: int) -> Refusal:
        return Refusal(problem, self.line_number(index), index - self.line(index).start + 1)

    def size(self, index: int) -> int:
        if index == self.ends[-1]:
            raise self.refusal("the file ends in the middle of a size", index - 1)
        if type(size := self.number(index)) is not int or size < 1:
            text = quoted("X" if size is None else str(size))
            raise self.refusal(f"expected a size, but found {text}", index)
        return size

    def is_over(self, index: int) -> bool:
        """Whether nothing is left, or only the 0 0 that ends the input."""
        return [*map(self.number, range(index, self.ends[-1])[:3])] in ([], [0, 0])


def recognises(source: Source) -> bool:
    """Whether a size or a count stands above a line of another length, as in no table."""
    head = _head(source, 2)
    if len(head) < 2 or not _SIZES.fullmatch(head[0].text):
        return False
    first, second = (len(first_fields(line, SPACES)) for line in head)
    return first != second and not re.search("[,;|]", head[1].text)


def could_begin(source: Source) -> bool:
    is_table = {"--header", "--no-header", "--index", "--no-index"} & {*source.flags}
    return not is_table and any(_OPENING.fullmatch(line.text) for line in _head(source, 1))


def read(source: Source, must_be_tidy: bool = False) -> list[Grid]:
    if not (head := _head(source, HEAD_LINES)):
        return []
    reader = RowReader(source, SPACES, [x for x in head if not _SIZES.fullmatch(x.text)])
    lines = Lines(source, head[0])
    ends = array("q")
    numbers = array("q")
    for line in lines:
        width = reader.add(line)
        first_end = len(reader.cells)
        reader.add_alike(lines, width)
        ends.extend(range(first_end, len(reader.cells) + 1, width))
        numbers.extend(range(line.number, lines.number + 1))
    stream = _Stream(reader.cells.grid(1, ends[-1]), ends, numbers)

    # A file that was cut short must not pass for another form, unless its lines agree.
    expected, *others = _forms(stream)
    readings = [_fit(stream, expected, must_be_tidy)]
    readings += [_fit(stream, form, must_be_tidy or ends[0] < 3) for form in others]
    if not (readings := [cases for cases in readings if cases]):
        for case in _cases(stream, expected):
            if case.opening < 2:  # Only once, since it reads the whole text.
                source.check_comments(min(case.width, len(source.text)))
            _check_rows(stream, case)
        raise Refusal("the lines do not follow the sizes")
    if len(readings) > 1:
        either = " or ".join(map(_describe, readings))
        raise Ambiguous(f"this may be {either}; put each size alone on a line", numbers[0])
    for title in Lines(source, None, head[0].start):
        source.check_settings(title.text, title.number)
    for opening, cells, height, width in readings[0]:
        columns = (stream.line(at) == range(at, at + height) for at in cells[::height])
        if height != width and min(height, width) > 1 and all(columns):
            problem = f"this promises {height} x {width}, but {width} x {height} follow"
            advice = "swap the sizes, or pass --format contest"
            source.ask(stream.line_number(opening), f"{problem}; {advice}")
    return [reader.cells.grid(m, n, cells.start) for _, cells, m, n in readings[0]]


def check_table(source: Source, table: Grid) -> None:
    """The numbers of a file that was read as a table may also be exactly a contest."""
    ends = range(table.width, table.height * table.width + 1, table.width)
    stream = _Stream(table, ends, range(table.height))
    if table.width != 2 and {*map(stream.number, range(ends[-1])[:HEAD_LINES])} == {1}:
        return  # Ones alone often fit a contest by chance, as 1 x 1 grids of a 1.
    if cases := _fit(stream, _CASES, True) or _fit(stream, _COUNTED, True):
        problem = f"this may be a table, or a contest of {_describe(cases)}"
        choice = "pass --format table or --format contest"
        raise Ambiguous(f"{problem}; {choice}", _head(source, 1)[0].number)


def _head(source: Source, count: int) -> list[Line]:
    # Every row of a table with named rows looks like a title, so not all are looked at.
    lines = islice(Lines(source), HEAD_LINES + count)
    return list(islice(dropwhile(is_title, lines), count))


def _forms(stream: _Stream) -> list[_Form]:
    """The forms that the first lines allow, the likeliest first."""
    if stream.ends[0] > 1:
        return [_CASES, _COUNTED, _SQUARE] if stream.ends[0] > 2 else [_CASES]
    side = stream.number(0) or 0
    second = stream.line(1)
    forms = [_COUNTED, _CASES]
    if len(second) == 1 and len(stream.line(2)) > 1:
        forms = [_CASES, _COUNTED, _COUNTED_SQUARES]
    if len(second) == side and (side > 2 or stream.ends[-1] == 1 + side * side):
        return [_SQUARE, *forms]
    return [*forms, _SQUARE] if len(second) in (1, side * side) else forms


def _cases(stream: _Stream, form: _Form) -> Iterator[_Case]:
    """The cases of a form, which must take the whole stream and no more."""
    has_count, sizes = form
    count = stream.size(0) if has_count else 1 if sizes == 1 else None
    index = int(has_count)
    found = 0
    while found != count and not (index and stream.is_over(index)):
        height, width = stream.size(index), stream.size(index + sizes - 1)
        cells = range(index + sizes, index + sizes + height * width)
        yield _Case(index, cells, height, width)
        if cells.stop > stream.ends[-1]:
            held = counted(stream.ends[-1] - cells.start, "more number")
            promise = f"this promises {counted(height, 'row')} of {width}"
            raise stream.refusal(f"{promise}, but the file holds {held}", index)
        index = cells.stop
        found += 1
    if count and found < count:
        promise = f"this promises {counted(count, 'case')}"
        raise stream.refusal(f"{promise}, but the file holds {found}", 0)
    if not stream.is_over(index):
        raise stream.refusal(f"this is more than line {stream.lines[0]} promises", index)


def _fit(stream: _Stream, form: _Form, must_be_tidy: bool) -> list[_Case]:
    """No cases, if the stream is not of this form."""
    must_be_tidy &= not (form == _COUNTED and len(stream.ends) == 1)
    cases = []
    with suppress(Refusal):
        for case in _cases(stream, form):
            # A tidy size begins a line, which holds either all the cells or none.
            line = stream.line(case.opening)
            cells = case.cells
            has_own_lines = stream.line(cells.start).start == cells.start
            is_tidy = has_own_lines or cells.stop <= line.stop
            if must_be_tidy and not (is_tidy and line.start == case.opening):
                return []
            cases.append(case)
        return cases
    return []


def _check_rows(stream: _Stream, case: _Case) -> None:
    """Where a case has a row a line, a line of another length is the likely fault."""
    start, stop = case.cells.start, case.cells.stop
    end = stream.ends[-1]
    first = stream.line(start)
    is_whole = stop <= end and stream.line(stop).start == stop
    is_wrapped = len(first) != case.width and (is_whole or first.stop == end < stop)
    for at in range(start, min(stop, end), case.width) if not is_wrapped else ():
        if first.start == start and (length := len(stream.line(at))) != case.width:
            model = f"the size on line {stream.line_number(case.opening)}"
            place = stream.line_number(at), min(length, case.width) + 1
            raise Refusal(ragged(length, case.width, model), *place)


def _describe(cases: list[_Case]) -> str:
    shape = f"{cases[0].height} x {cases[0].width}"
    return f"{len(cases)} grids" if len(cases) > 1 else f"one {shape} grid"
