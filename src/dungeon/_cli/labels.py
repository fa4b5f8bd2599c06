"""Which leading lines of a table, and which leading columns, are not cells.

Every rule here drops something, so each asks for evidence. What fits no rule is read as
cells, and refused there if it is not. What fits two readings is refused here.
"""

import re
from itertools import takewhile

from .errors import Refusal, quoted
from .lines import SPACES, Line, split, words
from .numbers import WALLS, readings

# Values that went missing or are no integers. Taken for labels, they would vanish.
_FAILED_VALUE = re.compile(
    r"[-+]?(nan|inf|infinity)|<?n/?a>?|null|none|true|false|#[A-Z/0]+[!?]?|[-?]",
    re.IGNORECASE,
)
_STARTS_NEGATIVE = re.compile(r"[-\N{MINUS SIGN}]\d")
# As a spreadsheet formats a number: (7), 7-, $7 or 7%.
_FORMATTED_NUMBER = re.compile(r"[-\N{MINUS SIGN}+($€£ ]*\d[\d.,]*[-)$€£% ]*")
_INDEX_NAME = re.compile(
    r"|#|id|idx|index|row|no\.?|nr\.?|unnamed: 0(\.\d+)?", re.IGNORECASE
)
_LONGEST_LABEL = 1000


def is_value(field: str) -> bool:
    return field in WALLS or bool(readings(field) or _FAILED_VALUE.fullmatch(field))


def is_word(field: str) -> bool:
    return field[:1].isalpha() and not is_value(field)


def _counts(fields: list[str], *starts: int) -> bool:
    """Whether the fields are consecutive integers from one of `starts`."""
    return bool(fields) and any(
        all(field == str(number) for number, field in enumerate(fields, start))
        for start in starts
    )


def _are_row_names(column: list[str]) -> bool:
    return all(map(is_word, column)) and len(set(column)) == len(column)


def _right_edges(line: Line) -> list[int]:
    return [field.end() for field in re.finditer(r"\S+", line.text)]


def _are_a_series(names: list[str]) -> bool:
    """Whether names differ only in a number or a letter, as in c1, c2 or A, B."""
    stems = {re.sub(r"\d{1,9}$|\b[A-Za-z]$", "", name) for name in names}
    return len(names) > 1 and len(stems) == 1


class Head:
    """The first lines of a table that is `width` fields wide. `header` is the flag."""

    def __init__(
        self, lines: list[Line], separator: str, width: int, header: bool | None
    ) -> None:
        self._lines = lines
        self._separator = separator
        self._width = width
        self._header = header

    def fields(self, index: int) -> list[str]:
        return list(map(str.strip, split(self._lines[index], self._separator)))

    def _first_column(self, top: int) -> list[str]:
        starts = (Line(number, text[:_LONGEST_LABEL]) for number, text in self._lines[top:])
        return ["".join(split(start, self._separator)[:1]).strip() for start in starts]

    def _is_full(self, names: list[str]) -> bool:
        """Whether a line names every column. Above an index there may be a blank."""
        return len(names) == self._width and all(names[1:])

    def first_row(self) -> int:
        """The index of the first line of cells, below any titles and header."""
        top, has_header = 0, False
        while top < len(self._lines) and self._is_caption(fields := self.fields(top)):
            has_header = self._is_full(fields)
            if has_header and self._header is False:
                return top
            top += 1
        if has_header or self._header is False or top == len(self._lines):
            return top
        return top + 1 if self._header or self._is_numbered_header(top) else top

    def _is_caption(self, fields: list[str]) -> bool:
        """Whether a leading line is a title, or a header of words."""
        if is_word(fields[0]) and len(fields) != self._width:
            return True
        others = [field for field in fields if field and field not in WALLS]
        if any(map(is_value, others)):
            return False
        if self._is_full(fields) and all(map(_FORMATTED_NUMBER.fullmatch, others)):
            return False
        if len(others) != 1:
            return bool(others)
        # One odd field may be a row with a slip in it, or with the wrong separator.
        [odd] = others
        if self._is_full(fields) and not is_word(odd) and re.search(r"\d", odd):
            return False
        return not (_STARTS_NEGATIVE.match(odd) or all(map(is_value, words(odd))))

    def _is_numbered_header(self, top: int) -> bool:
        """Whether a line is the numbers that pandas gives to columns with no names."""
        fields, below = self.fields(top), self._first_column(top + 1)
        if not below:
            return False
        if _counts(fields, 0, 1) and self._is_printed_over_index(top, top + 1):
            return True
        if _counts(below, 0, 1) or _are_row_names(below):
            if self._is_full(fields) and not fields[0] and _counts(fields[1:], 0, 1):
                return True
            if self._leaves_room_for_index(top, below) and _counts(fields, 0):
                return True
        if len(fields) == self._width and _counts(fields, 0):
            number, text = self._lines[top]
            raise Refusal(
                f"{quoted(text)} may be the column numbers that pandas writes; "
                "pass --header to skip this line, or --no-header to read it as cells",
                number,
                1,
            )
        return False

    def _leaves_room_for_index(self, index: int, below: list[str]) -> bool:
        """Whether a line is a header one name short, as R writes and pandas prints it."""
        names = self.fields(index)
        is_printed = self._lines[index].text.startswith(" ") and _counts(below, 0)
        return len(names) == self._width - 1 and (is_printed or _are_a_series(names))

    def _is_printed_over_index(self, header: int, top: int) -> bool:
        """Whether names end where all columns but the first do, as pandas prints them."""
        line = self._lines[header]
        # One name could line up by chance.
        if self._separator != SPACES or self._width < 3 or line.text[0] != " ":
            return False
        edges = _right_edges(line)
        return all(_right_edges(row)[1:] == edges for row in self._lines[top : top + 2])

    def index_width(self, top: int) -> int:
        """How many columns label the rows, which begin at `top`."""
        if self._width == 1 or not self._has_index(top):
            return 0
        names = self.fields(top - 1) if top else []
        # A frame gains an index column each time that it is saved and read back.
        more = names[1:-1] if self._is_full(names) else []
        return 1 + len(list(takewhile(_INDEX_NAME.fullmatch, more)))

    def _has_index(self, top: int) -> bool:
        # The name of a printed index has a line to itself, below the header.
        if any(self._is_printed_over_index(line, top) for line in range(top)[-2:]):
            return True
        column = self._first_column(top)
        names = self.fields(top - 1) if top else []
        if len(column) > 1 and _are_row_names(column):  # A lone word may be a slip.
            return True
        if self._is_full(names):
            if _INDEX_NAME.fullmatch(names[0]):
                return True
            if is_word(names[0]) and _counts(names[1:], 0):
                return True
            if _counts(column, 0, 1) and not _are_a_series(names):
                self._doubt_first_column(top, column, "--header")
        elif top and _counts(column, 0, 1) and self._leaves_room_for_index(top - 1, column):
            return True
        elif self._counts_without_header(column, names):
            self._doubt_first_column(top, column, "--no-header")
        return False

    def _counts_without_header(self, column: list[str], title: list[str]) -> bool:
        if len(title) == self._width - 1 > 1 and all(map(is_word, title)):
            return _counts(column, 0, 1)
        # People type small grids with spaces, and two rows that begin 0 and 1 are common.
        return _counts(column, 0) and (self._separator != SPACES or len(column) > 2)

    def _doubt_first_column(self, top: int, column: list[str], flag: str) -> None:
        if self._header is None and len(column) > 1:
            raise Refusal(
                f"the first column counts {column[0]}, {column[1]}, ... and may be an "
                f"index; pass {flag} to read it as cells, or save the grid without it",
                self._lines[top].number,
                1,
            )
