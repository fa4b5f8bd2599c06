"""JSON, JSON Lines, and grids written as Python, C or Java source.

The json module reads the plain rows. It cannot read the whole: it knows no braces,
comments or trailing commas, and does not say where a value stood.
"""

import re
from collections.abc import Iterator

from .errors import Refusal, quoted
from .grid import Grid, GridBuilder, ragged
from .numbers import WALLS, BadNumber, CellReader, Row, parse_integer, plain_row
from .progress import Progress

_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_DEEPEST_OBJECT = 16
_SNIFFED_CHARACTERS = 1 << 16
_TOO_DEEP = "this is nested deeper than a list of grids"

_STRING = "|".join(rf"{q}[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "\"'")
_KEY = re.compile(rf"({_STRING}|\w+)\s*:")
_OBJECT = re.compile(rf"\{{\s*(?:{_KEY.pattern}|\}})")
_SCALAR = re.compile(rf"{_STRING}|[-+.\w]+")
_FLAT_LIST = re.compile(r"\[[-+.,\w\s]*\]")
_SPACE = re.compile(r"\s*")
_OPENER = re.compile(r"[\[{(]\s*")
_BRACKET = re.compile(r"[][{}()]")
# What is left open is matched last and kept, so that it is scanned only once.
_STRING_OR_COMMENT = re.compile(
    rf"{_STRING}|(?P<comment>(?:#|//).*|/\*(?s:.*?)\*/)|/\*(?s:.*)|[\"'].*"
)
_LOOKS_LIKE_LITERAL = re.compile(
    r"[\[{(]\s*[\[{(]|\{\s*[\"']|\A\s*[\[{](?!\s*[^\W\d])|\{\s*\w+\s*:\s*\["
)

# What may stand around a grid. None of it can compute, so none of it changes a cell.
# Such as `Input: dungeon = `, `int grid[2][3] = ` or `np.array(`.
_DECLARATION = re.compile(
    r"""[^\W\d] (?: [\w \t:=<>,.] | \[\w*\] | (?<=\w)\( ){0,200}
    (?: (?<=[=(]) \s* )?  (?= [\[{] | \(\s*[\[(] )""",
    re.VERBOSE,
)
_ENDING = re.compile(r"(?:,\s*dtype=[\w.]+)?\)?[ \t]*[;,]?")
_TITLE = re.compile(r"(?!null\b|None\b)[^\W\d][^][{}\n]*$|```\w*$", re.MULTILINE)
_REMARK = re.compile(r"[^\W\d][\w ]*:[^][{}\n]*$|```\w*$", re.MULTILINE)  # Output: 7
# How pandas begins a frame that it writes as objects: {"a":{"0": or [{"a":1.
_FRAME = re.compile(rf"\{{\s*{_KEY.pattern}\s*\{{|\[?\s*\{{\s*{_KEY.pattern}\s*-?\d")
_OCTAL = re.compile(r"[-+]?0[0-9]+")


def looks_like_literal(text: str) -> bool:
    return bool(_LOOKS_LIKE_LITERAL.search(_blank_comments(text[:_SNIFFED_CHARACTERS])))


def read_literals(text: str, progress: Progress) -> list[Grid]:
    return _Parser(_blank_comments(text), progress).document()


def _blank_comments(text: str) -> str:
    """Turn comments into spaces, so that all else keeps its line and column."""
    if "#" not in text and "/" not in text:
        return text
    return _STRING_OR_COMMENT.sub(
        lambda found: re.sub(".", " ", found[0]) if found["comment"] else found[0], text
    )


def _parse_cell(field: str) -> int | None:
    if len(field) > 2 and field[0] == field[-1] and field[0] in "\"'":
        field = field[1:-1]
    if field in WALLS:
        return None
    if _OCTAL.fullmatch(field) and len(field.lstrip("+-0")) > 1:
        raise BadNumber(field, "is ambiguous: C reads it as octal; drop the leading zero")
    if field.count(".") > 1:
        raise BadNumber(field, "is not a number")
    return parse_integer(field, lambda _: ".")


class _Parser:
    """Each method reads one thing at `_position`, and moves past it."""

    def __init__(self, text: str, progress: Progress) -> None:
        self._text = text
        self._position = 0
        self._progress = progress
        self._cells = CellReader(_parse_cell)

    def document(self) -> list[Grid]:
        grids: list[Grid] = []
        while self._peek():
            if not self._take(_DECLARATION) and self._take(_REMARK if grids else _TITLE):
                continue
            if self._peek() not in _CLOSERS:
                raise self._expected("a grid")
            start = self._position
            found = self._value(0)
            if not found:
                problem = "this holds no grid; a grid is a list of rows, as in [[1, 2]]"
                if _FRAME.match(self._text, start):
                    problem += '; from pandas, use to_json(orient="values")'
                raise self._refusal(problem, start)
            grids += found
            self._take(_ENDING)
        return grids

    def _value(self, depth: int) -> list[Grid]:
        """Any value, and the grids in it. Objects hold other things too."""
        if depth > _DEEPEST_OBJECT:
            raise self._refusal(_TOO_DEEP, self._position)
        if _OBJECT.match(self._text, self._position):
            return self._object(depth)
        match self._brackets_ahead():
            case 0:
                if not self._take(_SCALAR):
                    raise self._expected("a value")
                return []
            case 1:
                return [] if self._take(_FLAT_LIST) else self._list(depth)
            case 2:
                return [self._grid()]
            case _:
                return [self._grid() for _ in self._items("a grid")]

    def _brackets_ahead(self) -> int:
        """How many lists open here, one inside the other."""
        count, position = 0, self._position
        while found := _OPENER.match(self._text, position):
            if _OBJECT.match(self._text, position):
                break
            if count == 3:
                raise self._refusal(_TOO_DEEP, position)
            count, position = count + 1, found.end()
        return count

    def _object(self, depth: int) -> list[Grid]:
        grids: list[Grid] = []
        holder = ""
        for start in self._items("an object"):
            key = self._take(_KEY)
            if not key:
                raise self._expected("a key")
            self._peek()
            if found := self._value(depth + 1):
                name = quoted(key[1].strip("\"'"))
                if grids:
                    problem = f"both {holder} and {name} hold a grid; keep one"
                    raise self._refusal(problem, start)
                grids, holder = found, name
        return grids

    def _list(self, depth: int) -> list[Grid]:
        """A list that begins with an object or a scalar."""
        items = [(start, self._value(depth + 1)) for start in self._items("a list")]
        grids = [grid for _, found in items for grid in found]
        for start, found in items:
            if grids and not found:
                raise self._refusal("this holds no grid, unlike others in its list", start)
        return grids

    def _grid(self) -> Grid:
        builder, opening = None, self._position
        for start in self._items("a grid"):
            row = self._row()
            builder = builder or GridBuilder(len(row))
            if len(row) != builder.width:
                raise self._refusal(ragged(len(row), builder.width, "the first"), start)
            builder.add(row)
            self._progress.reading(self._position, len(self._text))
        if builder is None:
            raise self._refusal("this grid has no rows", opening)
        return builder.finish()

    def _row(self) -> Row:
        closer = self._open("a row")
        start = self._position
        end = self._text.find(closer, start)
        row = plain_row(self._text[start:end]) if end >= 0 else None
        if row is None:
            bracket = _BRACKET.search(self._text, start)
            self._position = end = bracket.start() if bracket else len(self._text)
            if bracket and bracket[0] in _CLOSERS:
                raise self._expected(f"a number or {closer!r}")
            row = self._careful_row(start, end)
            if self._peek() != closer:
                raise self._expected(repr(closer))
        self._position = end + 1
        return row

    def _careful_row(self, start: int, end: int) -> Row:
        body = self._text[start:end]
        if not body.strip():
            raise self._refusal("this row has no cells", start - 1)
        # NumPy prints its rows without commas.
        fields = body.rstrip().removesuffix(",").split("," if "," in body else None)
        try:
            return self._cells.row(fields)
        except BadNumber as error:
            position = start
            for field in fields[: fields.index(error.field)]:
                position = self._text.index(field, position) + len(field) + 1
            position = self._text.index(error.field.strip(), position)
            raise self._refusal(str(error), position) from None

    def _items(self, what: str) -> Iterator[int]:
        """Stop at each item between a pair of brackets, for the caller to read."""
        closer = self._open(what)
        while self._peek() != closer:
            yield self._position
            following = self._peek()
            if following == ",":
                self._position += 1
            elif following not in (closer, "["):  # NumPy again.
                raise self._expected(f"',' or {closer!r}")
        self._position += 1

    def _open(self, what: str) -> str:
        closer = _CLOSERS.get(self._peek())
        if closer is None:
            raise self._expected(what)
        self._position += 1
        return closer

    def _peek(self) -> str:
        """Skip white space, and show the next character; "" at the end."""
        self._take(_SPACE)
        return self._text[self._position : self._position + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self._position)
        if found:
            self._position = found.end()
        return found

    def _expected(self, what: str) -> Refusal:
        rest = self._text[self._position : self._position + 20].partition("\n")[0]
        found = quoted(rest) if rest else "the end of the file"
        return self._refusal(f"expected {what}, but found {found}", self._position)

    def _refusal(self, problem: str, position: int) -> Refusal:
        return Refusal.at(problem, self._text, position)
