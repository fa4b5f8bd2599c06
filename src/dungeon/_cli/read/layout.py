"""Which leading lines of a table, and which leading columns, are not cells.

Names are left out. Numbers are left out only where a flag says so or the file proves it.
All else is read as cells, and refused there if it is not.
"""

import re
from itertools import islice, takewhile

from .lines import SPACES, Line, count_fields, first_fields, split, vote_on_separator, words
from .names import INDEX_NAME, SUMMARY, are_a_series, are_names, is_name, is_word
from .numbers import WALLS, readings
from .source import Source

_VOTERS = 9
_MARKDOWN_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[-:| \t]+")
_NEGATIVE = re.compile(r"[-\N{MINUS SIGN}]\d")


class Layout:
    """The layout of a table, judged from its first lines.

    `top` indexes the first row of cells in `lines`, and `names` is its header, or empty.
    A row has `width` fields after `margin` empty ones. The first `labels` of them name the
    row, and the first `proven` of those may do so by a number.
    """

    def __init__(self, source: Source, lines: list[Line]) -> None:
        self.lines, self._source = lines, source
        # Titles rarely vote. The last lines do, since in some tables every row has a name.
        voters = [*islice(filter(_is_numeric, lines[1:]), _VOTERS), *lines[-2:]]
        self.separator = vote_on_separator(voters)
        starts = [first_fields(line, self.separator) for line in lines]
        wide = [fields for fields in starts if sum(map(bool, fields)) > 1]
        self.margin = min(map(_leading_blanks, [*wide, starts[-1]]))
        self.starts = [self._inside_margins(fields) for fields in starts]
        widths = [count_fields(line, self.separator) - self.margin for line in voters]
        self.width = max(widths, key=lambda width: (widths.count(width), width))
        self.names: list[str] = []
        self.top = self._first_row()
        self.proven = self.labels = 0
        if self.top < len(lines) and "--no-index" not in source.flags:
            self._count_labels()

    def column(self, top: int, j: int = 0) -> list[str]:
        return ["".join(fields[j : j + 1]) for fields in self.starts[top:]]

    def has_quoted_index(self, top: int) -> bool:
        """R quotes the names of rows, and no numbers."""
        rows = (line.text for line in self.lines[top:])
        return all(re.match(r'"\d+"[^"]+$', row) for row in rows)

    def _inside_margins(self, fields: list[str]) -> list[str]:
        stop = len(fields) - _leading_blanks(fields[::-1])
        return fields[min(self.margin, _leading_blanks(fields)) : stop] or [""]

    def _fields(self, index: int) -> list[str]:
        fields = split(self.lines[index].text, self.separator)
        return self._inside_margins([field.strip() for field in fields])

    def _first_row(self) -> int:
        flags = self._source.flags
        for top, line in enumerate(self.lines):
            if _is_rule(line):  # Its header is blank, and so was passed over.
                return top + 1
            if any(map(_is_rule, self.lines[top + 1 : top + 2])):
                return self._below_rule(top)
            if _is_numeric(line) or not self._is_caption(self._fields(top)):
                break
            if any(map(is_word, names := self._as_header(top))) or not self.names:
                # A line of units under the header must not hide what that says.
                pairs = zip(self.names or names, names, strict=True)
                self.names = [old if SUMMARY.fullmatch(old) else new for old, new in pairs]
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
        fields, line = self._fields(header), self.lines[header]
        if not any(map(is_name, fields)) and not _rises([*filter(None, fields)]):
            choice = "pass --header to skip it, or --no-header to read it as cells"
            self._source.ask(line.number, f"this may be a header; {choice}", "header")
        del self.lines[header + 1], self.starts[header + 1]
        has_header = "--no-header" not in self._source.flags
        self.names = self._as_header(header) if has_header else []
        return header + has_header

    def _is_caption(self, fields: list[str]) -> bool:
        """Whether a leading line is a title, or a header of names."""
        last = self.starts[-1]
        cells = sum(not is_name(field) for field in last)
        numbers = [field for field in fields if field in WALLS or readings(field)]
        is_short = is_name(last[0]) and len(fields) < len(last)  # It may lack cells.
        if self.names and (self.separator != SPACES or is_short or not is_name(fields[0])):
            return are_names(fields) and not is_short  # No title follows a header.
        are_cells = len(numbers) > 1 or any(map(_NEGATIVE.match, numbers))
        if is_short and are_cells and numbers == fields[1:]:
            return False
        if are_names(fields):
            return True
        if len(fields) == self.width or len(numbers) >= max(cells, 2 - is_name(last[0])):
            return False
        if len(fields) > self.width:
            return is_name(fields[0])
        has_word = any(map(is_word, words(" ".join(fields))))
        return has_word and (is_name(fields[0]) or not any(map(_NEGATIVE.match, fields)))

    def _as_header(self, index: int) -> list[str]:
        """A name for each column, if the line has that. An index may have a blank one."""
        fields = self._fields(index)
        if len(fields) == self.width - 1 and self._leaves_room_for_index(index, fields):
            return ["", *fields]
        return fields if len(fields) == self.width else []

    def _leaves_room_for_index(self, index: int, names: list[str]) -> bool:
        """Whether a header is one name short, as pandas prints it and R writes it."""
        text, below = self.lines[index].text, self.column(index + 1)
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
        return (is_index or self.has_quoted_index(index + 1)) and are_a_series(names)

    def _is_numbered_header(self, top: int) -> bool:
        """Whether a line is numbers that pandas has put above the columns of an index."""
        start, below = self.starts[top], self.column(top + 1)
        if not below or not (INDEX_NAME.fullmatch(start[0]) or _counts(start, 0, 1)):
            return False
        corner, *numbers = self._as_header(top) or ["none"]
        if not INDEX_NAME.fullmatch(corner) or (corner and are_names(below)):
            return False
        is_index = len(numbers) > 1 and (_counts(below, 0, 1) or are_names(below))
        return _counts(numbers, 0) or (_rises(numbers) and (is_index or bool(start[0])))

    def _count_labels(self) -> None:
        """A frame gains an index column each time that it is saved and read back."""
        named = self.names[_leading_blanks(self.names) :]  # It may be a title, set off.
        names = self.names if all(named) and len(named) > (self.width > 2) else []
        for j in range(self.width - 1):
            column, name = self.column(self.top, j), names[j] if names else "none"
            is_from_r = j > 0 and re.fullmatch(r"X(\.\d+)?", name) and _counts(column, 1)
            # A lone word may be a slip in a cell, unless its header stands apart.
            has_proof = len(column) > 1 or (names and not are_a_series(names[j : j + 2]))
            is_flagged = j == 0 and "--index" in self._source.flags
            is_cells = name.lower() == "no" and any(map(_NEGATIVE.match, column))
            if is_flagged or is_from_r or (INDEX_NAME.fullmatch(name) and not is_cells):
                self.proven = j + 1
            elif not (are_names(column) and has_proof):
                return
            self.labels = j + 1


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
