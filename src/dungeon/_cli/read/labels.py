"""Which leading lines of a table, and which leading columns, are not cells.

Every rule here drops something, so each asks for evidence. What fits no rule is read as
cells, and refused there if it is not. What fits two readings equally is refused here.
"""

import re
from functools import cached_property
from itertools import islice, takewhile

from ..errors import Ambiguous, quoted
from .decoding import LETTER, STRAY_LETTERS
from .lines import (
    SPACES,
    Line,
    commonest,
    first_fields,
    is_padded,
    pieces,
    split,
    trimmed,
    vote_on_separator,
    words,
)
from .numbers import WALLS, readings

_VOTERS = 9

# Values that went missing or are no integers. Taken for labels, they would vanish.
_FAILED_VALUE = re.compile(
    r"[-+]?(nan|inf|infinity)|<?n/?a>?|null|none|true|false|#[A-Z/0]+[!?]?|[-?]"
    # These stand for a minus, or are what an export made of one.
    r"|[?\xad\u02d7\u2010-\u2015\u207b\u25b2\u25b3\u30fc\ufe63\ufffd\udc97\udcad]\d[\d.,]*",
    re.IGNORECASE,
)
_STARTS_NEGATIVE = re.compile(r"[-\N{MINUS SIGN}]\d")
# As a spreadsheet formats a number: (7), 7-, $7, 7%, or after any other sign.
FORMATTED_NUMBER = re.compile(
    rf"(?:[-+($ ]|[^\0-\x7f\w№§≤≥{STRAY_LETTERS}\udca7\udcb9])*"
    r"\d[\d.,]*[-)$€£% \udc80\udca3]*"
)
_INDEX_NAME = re.compile(
    r"""|\#|id|idx|index|no\.?|nr\.? | row([._ ]?(names?|id|index|n[or]|num(ber)?))?
    | unnamed:\ 0(\.\d+)? | \.\.\.1 | __index_level_\d__""",
    re.IGNORECASE | re.VERBOSE,
)
SUMMARY = re.compile(
    r"""\W* ((grand|sub|row|col|column)[-_ ]?)?
    (totals?|totale|totaal|sums?|summe|somme|suma|gesamt|итого|合計|合计|Σ
    |all|mean|median|average|avg) (?P<remark>(?<!all)[_ ]\w.{0,40})? \W*""",
    re.IGNORECASE | re.VERBOSE,
)
_STRAY_LETTER = re.compile(f"[{STRAY_LETTERS}]")
_LETTER_OF_A_WORD = re.compile(rf"(?![_eExX]){LETTER}")
_MARKDOWN_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[-:| \t]+")


def is_value(field: str) -> bool:
    return field in WALLS or bool(readings(field) or _FAILED_VALUE.fullmatch(field))


def is_word(field: str) -> bool:
    return bool(field[:1].isalpha() or _STRAY_LETTER.match(field)) and not is_value(field)


def is_title(line: Line) -> bool:
    """Where rows have no names, a line that starts with a word is none."""
    return is_word(next(words(line.text), ""))


def counts(fields: list[str], *starts: int) -> bool:
    """Whether the fields are consecutive integers from one of `starts`."""
    return bool(fields) and any(
        all(field == str(number) for number, field in enumerate(fields, start))
        for start in starts
    )


def are_a_series(names: list[str]) -> bool:
    """Whether names differ only in a number or a letter, as in c1, c2 or A, B."""
    stems = {re.sub(r"\d{1,9}$|\b[A-Za-z]$", "", name) for name in names}
    return len(names) > 1 and len(stems) == 1


def _are_row_names(column: list[str]) -> bool:
    names = [name for name in column if not SUMMARY.fullmatch(name)] or column
    return all(map(is_word, column)) and len(set(names)) == len(names)


def _is_numeric(line: Line) -> bool:
    start = line.text[:1000]
    return not _LETTER_OF_A_WORD.search(start) and bool(re.search(r"[\dxX]", start))


def _right_edges(line: Line) -> list[int]:
    return [field.end() for field in re.finditer(r"\S+", line.text)]


def _leading_blanks(fields: list[str]) -> int:
    return next((index for index, field in enumerate(fields) if field), len(fields))


class Head:
    """The layout of a table, from its first lines. `header` is the flag.

    `top` indexes the first row of cells in `lines`. A row is `margin` empty fields, then
    `labels` fields that name it, then its cells.
    """

    def __init__(self, lines: list[Line], header: bool | None) -> None:
        rules = (
            line
            for line in lines
            if line.number > 1 and _MARKDOWN_RULE.fullmatch(line.text)
        )
        self.rule = next(rules, None) if len(lines) > 1 else None
        self.lines = lines = [line for line in lines if line is not self.rule]
        self._header = header
        # Titles rarely vote. The last lines do, since in some tables every row has a name.
        self._voters = [*islice(filter(_is_numeric, lines), _VOTERS), *lines[-2:]]
        self.separator = vote_on_separator(self._voters)
        self._is_padded = any(is_padded(line.text, self.separator) for line in lines[-2:])
        starts = [first_fields(line, self.separator) for line in lines]
        wide = [fields for fields in starts if sum(map(bool, fields)) > 1]
        self.margin = min(map(_leading_blanks, [*wide, starts[-1]]))
        self.starts = [self._inside_margin(fields) for fields in starts]
        self.top = self._first_row()
        self.names = self._fields(self.top - 1) if self.top else []
        self.labels = self._label_count() if self.top < len(lines) else 0

    @cached_property
    def width(self) -> int:
        """The usual number of fields inside the margins. A long line is slow to count."""
        texts = (trimmed(line.text, self.separator) for line in self._voters)
        widths = [
            sum(len(split(piece, self.separator)) for piece in pieces(text, self.separator))
            for text in texts
        ]
        # A last row whose last cell is empty must not win a tie.
        return max(commonest(widths), widths[-2:][0] * self._is_padded) - self.margin

    def column(self, top: int) -> list[str]:
        return [fields[0] for fields in self.starts[top:]]

    def is_full(self, names: list[str]) -> bool:
        """Whether a line names every column. Above an index there may be a blank."""
        return bool(names) and len(names) == self.width and all(names[1:])

    def _inside_margin(self, fields: list[str]) -> list[str]:
        return fields[min(self.margin, _leading_blanks(fields)) :] or [""]

    def _fields(self, index: int) -> list[str]:
        fields = split(self.lines[index].text, self.separator)
        fields = self._inside_margin([field.strip() for field in fields])
        while self._is_padded and not fields[-1] and len(fields) > max(1, self.width):
            fields.pop()
        return fields

    def _first_row(self) -> int:
        top, has_header = 0, False
        while top < len(self.lines) and self._is_caption(top):
            has_header = self.is_full(self._fields(top))
            if has_header and self._header is False:
                return top
            has_header |= self._is_above_rule(top)
            top += 1
        if has_header or self._header is False or top == len(self.lines):
            return top
        return top + 1 if self._header or self._is_numbered_header(top) else top

    def _is_caption(self, index: int) -> bool:
        """Whether a leading line is a title, or a header of words."""
        start = self.starts[index]
        if not is_word(start[0]) and any(map(readings, start)):
            return False
        fields = self._fields(index)
        if fields.count("#") > 1 and set(fields) <= {"#", *WALLS}:
            return False
        if is_word(fields[0]) and len(fields) != self.width:
            return True
        others = [field for field in fields if field and field not in WALLS]
        if any(map(is_value, others)):
            return False
        if self.is_full(fields) and all(map(FORMATTED_NUMBER.fullmatch, others)):
            return False
        if len(others) != 1:
            return bool(others)
        # One odd field may be a row with a slip in it, or with the wrong separator.
        [odd] = others
        if self.is_full(fields) and not is_word(odd) and re.search(r"\d", odd):
            return False
        return not (_STARTS_NEGATIVE.match(odd) or all(map(is_value, words(odd))))

    def _is_numbered_header(self, top: int) -> bool:
        """Whether a line is the numbers that pandas gives to columns with no names."""
        named = [field for field in self.starts[top] if field]
        if self._is_above_rule(top):
            # Markdown must have a header, so people put a row of cells there.
            if counts(named, 0, 1) or any(map(is_word, named)):
                return True
            raise self._header_or_cells(top, "a header")
        below = self.column(top + 1)
        if not below or not counts(named, 0, 1):
            return False
        fields = self._fields(top)
        if counts(fields, 0, 1) and self._is_printed_over_index(top, top + 1):
            return True
        if counts(below, 0, 1) or _are_row_names(below):
            if self.is_full(fields) and not fields[0] and counts(fields[1:], 0, 1):
                return True
            if self._leaves_room_for_index(top, below) and counts(fields, 0):
                return True
        if len(fields) == self.width and counts(fields, 0):
            raise self._header_or_cells(top, "the column numbers that pandas writes")
        return False

    def _is_above_rule(self, index: int) -> bool:
        return self.rule is not None and self.rule.number == self.lines[index].number + 1

    def _header_or_cells(self, index: int, reading: str) -> Ambiguous:
        line = self.lines[index]
        return Ambiguous(
            f"{quoted(line.text)} may be {reading}; "
            "pass --header to skip this line, or --no-header to read it as cells",
            line.number,
            1,
        )

    def _leaves_room_for_index(self, index: int, below: list[str]) -> bool:
        """Whether a line is a header one name short, as R writes and pandas prints it."""
        names = self._fields(index)
        is_printed = self.lines[index].text.startswith(" ") and counts(below, 0)
        return len(names) == self.width - 1 and (is_printed or are_a_series(names))

    def _is_printed_over_index(self, header: int, top: int) -> bool:
        """Whether names end where all columns but the first do, as pandas prints them."""
        line = self.lines[header]
        # One name could line up by chance.
        if self.separator != SPACES or line.text[0] != " " or self.width < 3:
            return False
        edges = _right_edges(line)
        return all(_right_edges(row)[1:] == edges for row in self.lines[top : top + 2])

    def _label_count(self) -> int:
        is_narrow = not any(self.starts[self.top][1:]) and self.width == 1
        if is_narrow or not self._has_index(self.top, self.names):
            return 0
        # A frame gains an index column each time that it is saved and read back.
        more = self.names[1:-1] if self.is_full(self.names) else []
        return 1 + len(list(takewhile(_INDEX_NAME.fullmatch, more)))

    def _has_index(self, top: int, names: list[str]) -> bool:
        # The name of a printed index has a line to itself, below the header.
        if any(self._is_printed_over_index(line, top) for line in range(top)[-2:]):
            return True
        column = self.column(top)
        if len(column) > 1 and _are_row_names(column):  # A lone word may be a slip.
            return True
        if self.is_full(names):
            if _INDEX_NAME.fullmatch(names[0]):
                return True
            is_named = is_word(column[0]) and all(map(str.isdigit, names[1:]))
            if is_word(names[0]) and (is_named or counts(names[1:], 0)):
                return True
            if counts(column, 0, 1) and not are_a_series(names):
                self._refuse_first_column(column, "--header")
        elif top and counts(column, 0, 1) and self._leaves_room_for_index(top - 1, column):
            return True
        elif self._counts_without_header(column, names):
            self._refuse_first_column(column, "--no-header")
        return False

    def _counts_without_header(self, column: list[str], title: list[str]) -> bool:
        if 1 < len(title) == self.width - 1 and all(map(is_word, title)):
            return counts(column, 0, 1)
        # People type small grids with spaces, and two rows that begin 0 and 1 are common.
        return counts(column, 0) and (self.separator != SPACES or len(column) > 2)

    def _refuse_first_column(self, column: list[str], flag: str) -> None:
        if self._header is None and len(column) > 1:
            raise Ambiguous(
                f"the first column counts {column[0]}, {column[1]}, ... and may be an "
                f"index; pass {flag} to read it as cells, or save the grid without it",
                self.lines[self.top].number,
                1,
            )
