"""Which lines and columns of a table hold names, and so are left out.

Numbers are left out here only where a flag says so or the file proves it. `labels.py` then
judges the rest.
"""

import re
from itertools import islice, takewhile

from ..._names import is_key, is_one_series, series_in, summary_words
from .lines import SPACES, Line, count_fields, first_fields, split, vote_on_separator, words
from .names import INDEX_NAME, LOSS, NOTE_NAME, are_names, is_name, is_word
from .numbers import WALLS, readings
from .source import SETTING, Source

_VOTERS = 9
_MARKDOWN_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[-:| \t]+")
# Where spaces separate, a number or a unit belongs to the word before it, as in "Week 1".
_SPACED_NAME = re.compile(r"\S+(?: (?:\d+(?!\S)|[(\[]\S*))?")


class Layout:
    """The layout of a table, judged from its first lines.

    `top` indexes the first row of cells in `lines`, and `names` is its header, or empty.
    A row has `width` fields after `margin` empty ones. The first `labels` of them name the
    row, and the first `proven` of those may do so by a number. `notes` are the places of
    the fields that hold remarks. `rule` is the line of dashes in a Markdown table.
    """

    def __init__(self, source: Source, lines: list[Line]) -> None:
        self.lines = lines
        self._source = source
        # The separator and the width are judged from lines that are surely no titles: those
        # with only numbers and, since every row may have a name, the last two.
        voters = [*islice(filter(_is_numeric, lines[1:]), _VOTERS), *lines[-2:]]
        self.separator = vote_on_separator(voters)
        starts = [first_fields(line, self.separator) for line in lines]
        wide = [fields for fields in starts if sum(map(bool, fields)) > 1]
        self.margin = min(map(_leading_blanks, [*wide, starts[-1]]))
        self.starts = [self._inside_margins(fields) for fields in starts]
        widths = [count_fields(line, self.separator) - self.margin for line in voters]
        # A tie goes to the widest, but not where a header may have spaces in its names.
        widths = widths if self.separator == SPACES else sorted(widths)
        self.width = max(reversed(widths), key=widths.count)
        for fields in self.starts:  # The notes that end each row may all be empty.
            if NOTE_NAME.fullmatch(fields[-1]) and are_names(fields):
                self.width = max(self.width, len(fields))
        self.names: list[str] = []
        self.rule: Line | None = None
        self.top = self._first_row()
        self.proven = self.labels = 0
        if self.top < len(lines) and "--no-index" not in source.flags:
            self._count_labels()
        self.notes = [
            j
            for j, name in enumerate(self.names[self.labels :], self.labels)
            if NOTE_NAME.fullmatch(name) and not self._holds_a_loss(j)
        ]

    def column(self, top: int, j: int = 0) -> list[str]:
        return ["".join(fields[j : j + 1]) for fields in self.starts[top:]]

    def has_named_rows(self) -> bool:
        return self.labels > self.proven or (
            self.labels > 0 and not all(map(readings, self.column(self.top)))
        )

    def is_sure_of_header(self) -> bool:
        """A title that passed for the header may stand above a header of numbers."""
        numbers = self.starts[self.top][self.labels :] or [""]
        if not self._header_may_be_a_title() or not _rises(numbers):
            return bool(self.names)
        is_by_chance = (
            len(numbers) < 4 and len(numbers[0]) < 3 and not _counts(numbers, 0, 1)
        )
        return bool(self.names) and is_by_chance

    def column_names(self) -> dict[int, str] | None:
        """The known names of the columns of numbers; None if no line may be a header."""
        if self.names:
            names = enumerate(self.names[self.labels :], self.labels)
            return dict(enumerate(name for j, name in names if j not in self.notes))
        above = self._fields(self.top - 1) if self.top else []
        is_short = 1 < len(above) < self.width <= len(above) + max(self.labels, 1)
        is_long = len(above) > self.width and self.separator == SPACES
        if not (is_long or (is_short and are_names(above))):
            return None
        if not self.labels and is_short and _are_alike(above):
            return {0: ""}  # It may leave room for an index.
        # Its words cannot be matched to the columns, but may still tell of the outer ones.
        above = _SPACED_NAME.findall(self.lines[self.top - 1].text) if is_long else above
        above = above[self.labels * is_long :]
        last = self.width - self.labels - 1
        telling = (each for each in enumerate(above) if _is_telling(each[1]))
        return {last * (2 * at >= len(above)): name for at, name in telling}

    def short_row(self) -> Line | None:
        """A line that was taken for a title, but may be a named row that lacks cells."""
        if self.names or not self.has_named_rows():
            return None
        for line, (name, *rest) in zip(self.lines[: self.top], self.starts, strict=False):
            is_row = is_name(name) and any(rest) and all(map(readings, filter(None, rest)))
            if is_row and not SETTING.search(line.text):
                return line
        return None

    def has_quoted_index(self, top: int) -> bool:
        """R quotes the names of rows, and no numbers."""
        rows = (line.text for line in self.lines[top:])
        return all(re.match(r'"\d+"[^"]+$', row) for row in rows)

    def _holds_a_loss(self, j: int) -> bool:
        return any(LOSS.match(x) and readings(x) for x in self.column(self.top, j))

    def _inside_margins(self, fields: list[str]) -> list[str]:
        stop = len(fields) - _leading_blanks(fields[::-1])
        return fields[min(self.margin, _leading_blanks(fields)) : stop] or [""]

    def _fields(self, index: int) -> list[str]:
        text = self.lines[index].text
        fields = self._inside_margins([x.strip() for x in split(text, self.separator)])
        if self.separator == SPACES and len(fields) > self.width:
            # The names in a header may have spaces of their own.
            for names in re.split(" {2,}", text.strip()), _SPACED_NAME.findall(text):
                if names[1:] and self.width - len(names) in (0, 1) and are_names(names):
                    return names
        return fields

    def _first_row(self) -> int:
        flags = self._source.flags
        for top, line in enumerate(self.lines):
            if _is_rule(line):  # Its header is blank, and so was passed over.
                return top + 1
            if any(map(_is_rule, self.lines[top + 1 : top + 2])):
                return self._below_rule(top)
            if self.names and self._is_under_header(top):
                continue
            if _is_numeric(line) or not self._is_caption(self._fields(top)):
                break
            if any(map(is_word, names := self._as_header(top))) or not self.names:
                self.names = _merged(self.names or names, names)
            elif len(self.starts[top]) > self.width and self._header_may_be_a_title():
                self.names = []
        else:
            return len(self.lines)
        years = [field for field in self.starts[top] if not is_name(field)]
        if _counts(years, *range(1900, 2100)) and years[1:]:
            self.names = []  # They may be the header, below a title of as many words.
        if self.names or "--no-header" in flags:
            return top - ("--no-header" in flags and bool(self.names))
        if "--header" in flags or self._is_numbered_header(top):
            self.names = self._as_header(top)
            return top + 1
        return top

    def _below_rule(self, header: int) -> int:
        """Markdown must have a header, so people who want none put a row of cells there."""
        fields = self._fields(header)
        line = self.lines[header]
        if not any(map(is_name, fields)) and not _rises([*filter(None, fields)]):
            choice = "pass --header to skip it, or --no-header to read it as cells"
            self._source.ask(line.number, f"this may be a header; {choice}", "header")
        self.rule = self.lines.pop(header + 1)
        del self.starts[header + 1]
        has_header = "--no-header" not in self._source.flags
        self.names = self._as_header(header) if has_header else []
        return header + has_header

    def _is_under_header(self, index: int) -> bool:
        """Whether a line above named rows is units, or the name of an index from pandas."""
        line = self.lines[index]
        first, *rest = self.starts[index]
        if not is_name(self.starts[-1][0]) or index + 1 == len(self.lines):
            return False
        if self.separator != SPACES:
            return not first and not any(re.search(r"\d", x) or x in WALLS for x in rest)
        is_padded = self._source.text.startswith(" ", line.start + len(line.text))
        return not rest and is_name(first) and (is_padded or not self.names[0])

    def _may_hold_cells(self, fields: list[str]) -> bool:
        """Whether a line below the header may be a row, as "rent,EUR-4,EUR-9" is."""
        numbers = [re.sub(r"\D", "", x) for x in fields[1:] if re.match(r"\D+\d", x)]
        is_header = _counts(numbers, 0, 1) and self._header_may_be_a_title()
        return bool(numbers) and not is_header

    def _header_may_be_a_title(self) -> bool:
        """Where spaces separate, a title may have as many words as a row has fields."""
        is_plain = not series_in(self.names) and not any(map(_is_telling, self.names))
        return self.separator == SPACES and is_plain

    def _is_caption(self, fields: list[str]) -> bool:
        """Whether a leading line is a title, or a header of names."""
        last = self.starts[-1]
        cells = sum(not is_name(field) for field in last)
        numbers = [field for field in fields if field in WALLS or readings(field)]
        is_short = is_name(last[0]) and len(fields) < len(last)  # It may lack cells.
        if self.names and is_name(last[0]) and fields[0] and self._may_hold_cells(fields):
            return False
        if self.names and (self.separator != SPACES or is_short or not is_name(fields[0])):
            return are_names(fields) and not is_short  # No title follows a header.
        are_cells = len(numbers) > 1 or any(map(LOSS.match, numbers))
        if is_short and are_cells and numbers == fields[1:]:
            return False
        if are_names(fields):
            return True
        if len(fields) == self.width or len(numbers) >= max(cells, 2 - is_name(last[0])):
            return False
        if len(fields) > self.width:
            return is_name(fields[0])
        has_word = any(map(is_word, words(" ".join(fields))))
        return has_word and (is_name(fields[0]) or not any(map(LOSS.match, fields)))

    def _as_header(self, index: int) -> list[str]:
        """A name for each column, if the line has that. An index may have a blank one."""
        fields = self._fields(index)
        if len(fields) == self.width - 1 and self._leaves_room_for_index(index, fields):
            return ["", *fields]
        return fields if len(fields) == self.width else []

    def _leaves_room_for_index(self, index: int, names: list[str]) -> bool:
        """Whether a header is one name short, as pandas prints it and R writes it."""
        text = self.lines[index].text
        below = self.column(index + 1)
        if self.separator == SPACES and text[0] == " ":
            # One name could line up by chance. The name of the index may stand in between.
            rows = [_right_edges(row.text)[1:] for row in self.lines[index + 1 :][:3]]
            is_aligned = {*filter(None, rows)} == {_right_edges(text)}
            is_index = _rises([field for field in below if not is_name(field)])
            if (is_aligned and (names[1:] or is_index)) or _counts(below, 0):
                return True
        if are_names(below) and self.separator != SPACES:
            return are_names(names)
        is_index = _counts(below, 0, 1) or are_names(below)
        return (is_index or self.has_quoted_index(index + 1)) and _are_alike(names)

    def _is_numbered_header(self, top: int) -> bool:
        """Whether a line with numbers in it shows that it is the header."""
        start = self.starts[top]
        below = self.column(top + 1)
        names = self._as_header(top)
        has_named_rows = are_names(below)
        if not below or not names:
            return False
        if has_named_rows and not start[0]:
            return True
        # A row of cells holds no name of a key or a summary, as "2030,2031,Total" does.
        numbers = [name for name in names if name and not is_name(name)]
        if any(map(_is_telling, names[has_named_rows:])) and _rises(numbers):
            return True
        # pandas numbers the columns that have no names, and leaves a corner for its index.
        if not (INDEX_NAME.fullmatch(start[0]) or _counts(start, 0, 1)):
            return False
        corner, *numbers = names
        if not INDEX_NAME.fullmatch(corner) or (corner and has_named_rows):
            return False
        is_index = len(numbers) > 1 and (_counts(below, 0, 1) or has_named_rows)
        return _counts(numbers, 0) or (_rises(numbers) and (is_index or bool(start[0])))

    def _count_labels(self) -> None:
        """A frame gains an index column each time that it is saved and read back."""
        named = self.names[_leading_blanks(self.names) :]  # It may be a title, set off.
        names = self.names if all(named) and len(named) > (self.width > 2) else []
        for j in range(self.width - 1):
            column = self.column(self.top, j)
            name = names[j] if names else "none"
            is_from_r = j > 0 and re.fullmatch(r"X(\.\d+)?", name) and _counts(column, 1)
            # A lone word may be a slip in a cell, unless its header stands apart.
            has_proof = len(column) > 1 or (names and not is_one_series(names[j : j + 2]))
            is_flagged = j == 0 and "--index" in self._source.flags
            is_index = INDEX_NAME.fullmatch(name) and not self._holds_a_loss(j)
            if is_flagged or is_from_r or is_index:
                self.proven = j + 1
            elif not (are_names(column) and has_proof):
                return
            self.labels = j + 1


def _are_alike(names: list[str]) -> bool:
    """Whether they are too regular for a title. Names that a tool made up count here."""
    return bool(series_in(names)) or all(name[-1:].isdigit() for name in names)


def _is_telling(name: str) -> bool:
    return is_key(name) or bool(summary_words(name) or NOTE_NAME.fullmatch(name))


def _merged(upper: list[str], lower: list[str]) -> list[str]:
    """Two lines of a header as one. A line of units must not hide what the names say."""
    if series_in(upper) and not series_in(lower):
        upper, lower = lower, upper
    pairs = zip(upper, lower, strict=True)
    return [
        one if _is_telling(one) and not _is_telling(other) else other
        for one, other in pairs
    ]


def _is_rule(line: Line) -> bool:
    return line.number > 1 and bool(_MARKDOWN_RULE.fullmatch(line.text))


def _is_numeric(line: Line) -> bool:
    return not any(map(is_name, words(line.text[:1000].replace('"', " "))))


def _leading_blanks(fields: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda field: not field, fields))


def _right_edges(text: str) -> tuple[int, ...]:
    return tuple(field.end() for field in re.finditer(r"\S+", text))


def _counts(fields: list[str], *starts: int) -> bool:
    """Whether the fields are consecutive integers from one of `starts`."""
    counted = ([*map(str, range(start, start + len(fields)))] for start in starts)
    return bool(fields) and fields in counted


def _rises(fields: list[str]) -> bool:
    numbers = [int(field) for field in fields if re.fullmatch("[0-9]{1,18}", field)]
    return len(numbers) == len(fields) and numbers == sorted(set(numbers))
