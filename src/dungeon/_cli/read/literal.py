"""JSON, JSON Lines, and grids written as the source of a program.

The json module will not do: it knows no braces, comments or trailing commas, rounds
floats, and does not say where a value stood.
"""

import re
from collections.abc import Iterator

from ..errors import Refusal, quoted
from .decoding import LETTER, STRAY_LETTERS
from .grid import Cells, Grid, native_scan, ragged
from .lines import pieces
from .numbers import BadNumber, CellReader, parse_cell
from .source import SETTING, SETTING_NAME, Source

_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_DEEPEST_OBJECT = 16
_SNIFFED_CHARACTERS = 1 << 16
_TOO_DEEP = "this is nested deeper than a list of grids"

_STRING = "|".join(rf"{q}[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "\"'")
_KEY = re.compile(rf"({_STRING}|[\w{STRAY_LETTERS}]+)\s*:(?!:)")
_OBJECT = re.compile(rf"\{{\s*(?:{_KEY.pattern}|\}})")
_SCALAR = re.compile(rf"{_STRING}|[-+.\w]+")
_FLAT_LIST = re.compile(r"\[[-+.,\w\s]*\]")
_SPACE = re.compile(r"\s*")
# What a typed language writes before the bracket of a list.
_TYPE = r"""(?: new\b [\w\s.:<>\[\],]{0,80}? (?:\(\))? (?=\s*\{)
    | (?:\[(?:\d*|\.\.\.)\]){1,3} [A-Za-z]\w* (?=\{)
    | &?vec! | &(?=\[)
    | (?:std::)? (?:vector|array) <[\w\s:<>,]{1,80}> (?=\s*\{)
    | (?: [a-zA-Z]{0,7}(?:[aA]rray|[lL]ist)Of | List\.of | Arrays\.asList
        | [aA]rray | List | Vector | Seq ) (?=\() ) \s*"""
_OPENER = re.compile(rf"(?:{_TYPE})? ([\[{{(]) \s*", re.VERBOSE)
# MATLAB and Julia end a row with a semicolon or a line.
_ROWS_AHEAD = r"(?= [^][;\n]*[;\n] | [ ]*[-+.\d]+ [ ]+ [-+\d] [^][,]* \]; )"
_MATRIX = re.compile(rf"\[ {_ROWS_AHEAD} [^][{{}}()]* \]", re.VERBOSE)
_MATRIX_REMARK = re.compile(r"\.\.\..*\n?|(?<!\d)%.*")
_BRACKET = re.compile(r"[][{}()]")
# What is left open is matched last and kept, so that it is scanned only once.
_STRING_OR_COMMENT = re.compile(
    rf"{_STRING}|(?P<comment>(?:#|//|(?<![^\n;]) ?%).*|/\*(?s:.*?)\*/)|/\*(?s:.*)|[\"'].*"
)
# How NumPy prints a number, and an array inside something else. Neither adds a level.
_NUMPY_NUMBER = re.compile(r"()\b(?:np|numpy)\.(?:u?int|float|long)\w*\(([^][(),\n]*)\)")
_NUMPY_ARRAY = re.compile(
    r"""([\[(,:]\s*) (?:np\.|numpy\.)? array\(
    ( \[ [^][()]* (?: \[ [^][()]* \] [^][()]* )* \] ) (?: ,\s* dtype=[\w.'"<>]+ )? \)""",
    re.VERBOSE,
)
_LOOKS_LIKE_LITERAL = re.compile(
    rf"""[\[{{(] \s* [\[{{(] | \{{ \s* ["'] | \A \s* [\[{{] (?! \s* {LETTER} )
    | \{{ \s* [\w{STRAY_LETTERS}]+ \s* : \s* \[""",
    re.VERBOSE,
)
_RESEMBLES_LITERAL = re.compile(
    rf"[\[{{(] \s* {_TYPE} [\[{{(] | = \s* \[ {_ROWS_AHEAD}", re.VERBOSE
)

# What may stand around a grid. None of it can compute, so none of it changes a cell.
# Such as `Input: dungeon = `, `int grid[2][3] = `, `let g: [[Int]] = ` or `np.array(`.
_DECLARATION = re.compile(
    rf"""(?: \$ | >>>?[ ] )? {LETTER}
    (?: : [ ]* (?:[lL]ist)? [\[&]+ [A-Za-z]\w [\w ;\[\]<>]{{0,60}} (?==)
      | [\w{STRAY_LETTERS} \t:\uff1a=<>,.] | \[(?:\w*|,)\]
      | (?<=[\w{STRAY_LETTERS}])!?\( ){{0,200}}
    (?: (?<=[=(]) \s* )?  (?= (?:{_TYPE})? (?: [\[{{] | \( \s* (?:{_TYPE})? [\[(] ) )""",
    re.VERBOSE,
)
# Such as `, dtype=int)`, or the answer that a test expects: `), 7);` or `) == 7`.
_ENDING = re.compile(
    r"""(?: ,\s* (?:dtype=|np\.) [\w.'"]+ )?
    (?: \)+ (?: ,\s*\d+\)+ | [ ]*==[ ]*\d+\)* )? )? [ \t]* [;,]?""",
    re.VERBOSE,
)
_PROSE = r"[^][{}\n]*$|```\w*$"
_TITLE = re.compile(rf"(?!null\b|None\b){LETTER}{_PROSE}", re.MULTILINE)
# Such as `Output: 7`.
_REMARK = re.compile(rf"{LETTER}[\w{STRAY_LETTERS} ]*[:\uff1a]{_PROSE}", re.MULTILINE)
# How pandas begins a frame that it writes as objects: {"a":{"0": or [{"a":1.
_FRAME = re.compile(rf"\{{\s*{_KEY.pattern}\s*\{{|\[?\s*\{{\s*{_KEY.pattern}\s*-?\d")
_OCTAL = re.compile(r"[-+]?0[0-9]+")
_SUFFIX = re.compile(r"(?<=\d)(?:_?i(?:8|16|32|64|128|size)|LL?|ll|[nf])$")
# What stands before and after the grid on a usual line of JSON Lines.
_PLAIN_MEMBER = rf'"(?!(?i:{SETTING_NAME})")\w*": ?(?:"[^"\\\n]*"|[-+.\w]+)'
_RECORD_START = re.compile(rf'\s*\{{(?:{_PLAIN_MEMBER}, ?)*"\w*":')
_RECORD_END = re.compile(rf"(?:, ?{_PLAIN_MEMBER})*\}}")


def recognises(source: Source) -> bool:
    return bool(_LOOKS_LIKE_LITERAL.search(_sniffed(source)))


def resembles(source: Source) -> bool:
    """Weaker signs, which the title of a table could have too."""
    return bool(_RESEMBLES_LITERAL.search(_sniffed(source)))


def read(source: Source) -> list[Grid]:
    return _Parser(source).document()


def _sniffed(source: Source) -> str:
    return _blank_comments(source.text[:_SNIFFED_CHARACTERS])


def _blank_comments(text: str) -> str:
    """Turn comments into spaces, so that all else keeps its line and column."""
    if not any(mark in text for mark in "#/%"):
        return text
    return _STRING_OR_COMMENT.sub(
        lambda found: re.sub(".", " ", found[0]) if found["comment"] else found[0], text
    )


def _blank_wrappers(text: str) -> str:
    def blank(found: re.Match[str]) -> str:
        before, after = (
            text[found.end(1) : found.start(2)],
            text[found.end(2) : found.end()],
        )
        return found[1] + " " * len(before) + found[2] + re.sub(".", " ", after)

    for wrapper in (_NUMPY_NUMBER, _NUMPY_ARRAY) if "(" in text else ():
        text = wrapper.sub(blank, text)
    return text


def _has_rows(matrix: str, is_declared: bool) -> bool:
    """A flat list may be wrapped over lines too: at its commas, or as NumPy prints it."""
    return ";" in matrix or (is_declared and not re.search(r",[ \t]*\n|\n[ \t]*,", matrix))


def _parse_cell(field: str) -> int | None:
    if len(field) > 2 and field[0] == field[-1] and field[0] in "\"'":
        field = field[1:-1]
    field = _SUFFIX.sub("", field)
    if _OCTAL.fullmatch(field) and len(field.lstrip("+-0")) > 1:
        raise BadNumber(field, "is ambiguous: C reads it as octal; drop the leading zero")
    if field.count(".") > 1:
        raise BadNumber(field, "is not a number")
    return parse_cell(field, lambda _: ".")


class _Parser:
    """Each method reads one thing at `_position`, and moves past it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = _blank_wrappers(_blank_comments(source.text))
        self._position = 0
        self._careful = CellReader(_parse_cell)
        self._scan = native_scan()
        self._settings: set[tuple[str, bool]] = set()

    def document(self) -> list[Grid]:
        grids: list[Grid] = []
        text, report = self._text, self._source.progress.reading
        while True:
            if grid := self._plain_grid() or self._plain_record():
                grids.append(grid)
                report(self._position, len(text))
                if text.startswith("\n", self._position):
                    continue
            elif not self._peek():
                return grids
            elif found := self._statement(_REMARK if grids else _TITLE):
                grids += found
            else:
                continue
            self._take(_ENDING)

    def _statement(self, prose: re.Pattern[str]) -> list[Grid]:
        """A value that holds grids, perhaps declared; or a line of prose."""
        declaration = self._take(_DECLARATION)
        words = declaration or self._take(prose)
        if words:
            for setting in SETTING.finditer(self._text, *words.span()):
                self._doubt(setting)
            if not declaration:
                return []
        start = self._position
        if not _OPENER.match(self._text, start):
            raise self._expected("a grid")
        matrix = _MATRIX.match(self._text, start)
        if matrix and _has_rows(matrix[0], is_declared=bool(declaration)):
            return [self._matrix(matrix.end())]
        grids = self._value(0)
        if not grids:
            problem = "this holds no grid; a grid is a list of rows, as in [[1, 2]]"
            if _FRAME.match(self._text, start):
                problem += '; from pandas, use to_json(orient="values")'
            raise self._refusal(problem, start)
        return grids

    def _plain_grid(self) -> Grid | None:
        found = self._scan.grid(self._text, self._position) if self._scan else None
        if found is None:
            return None
        cells, height, width, self._position = found
        return Grid(memoryview(cells).cast("q", (height, width)), None, height, width)

    def _plain_record(self) -> Grid | None:
        start = self._position
        if opening := _RECORD_START.match(self._text, start):
            self._position = opening.end()
            grid = self._plain_grid()
            if grid and (end := _RECORD_END.match(self._text, self._position)):
                self._position = end.end()
                return grid
        self._position = start
        return None

    def _doubt(self, setting: re.Match[str]) -> None:
        # Counting lines is slow, and every record of a file may have the same members.
        seen = (setting["name"], setting["value"] == "1")
        if seen not in self._settings:
            self._settings.add(seen)
            line = self._text.count("\n", 0, setting.start()) + 1
            self._source.doubt_setting(setting, line)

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
            if _OBJECT.match(self._text, found.start(1)):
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
            setting = SETTING.match(self._text, start)
            self._peek()
            if found := self._value(depth + 1):
                name = quoted(key[1].strip("\"'"))
                if grids:
                    problem = f"both {holder} and {name} hold a grid; keep one"
                    raise self._refusal(problem, start)
                grids, holder = found, name
            elif setting:
                self._doubt(setting)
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
        opening = self._position
        grid = self._plain_grid()
        if grid is None:
            cells = Cells()
            rows = ((start, self._row(cells)) for start in self._items("a grid"))
            grid = self._gather(cells, rows, opening)
        return grid

    def _matrix(self, end: int) -> Grid:
        opening, cells = self._position, Cells()
        # A remark, or the dots that continue a line, turn to spaces and keep the places.
        body = _MATRIX_REMARK.sub(
            lambda found: " " * len(found[0]), self._text[opening + 1 : end - 1]
        )
        rows = (
            (start := opening + 1 + row.start(), self._add(cells, row[0], start))
            for row in re.finditer(r"[^;\s][^;\n]*", body)
        )
        self._position = end
        return self._gather(cells, rows, opening)

    def _gather(self, cells: Cells, rows: Iterator[tuple[int, int]], opening: int) -> Grid:
        """`rows` adds each row to `cells`, and gives its position and its length."""
        width = 0
        for start, length in rows:
            width = width or length
            if length != width:
                raise self._refusal(ragged(length, width, "the first"), start)
            self._source.progress.reading(start, len(self._text))
        if not width:
            raise self._refusal("this grid has no rows", opening)
        return cells.grid(len(cells) // width, width)

    def _row(self, cells: Cells) -> int:
        closer = self._open("a row")
        start = self._position
        bracket = _BRACKET.search(self._text, start)
        self._position = end = bracket.start() if bracket else len(self._text)
        if bracket and bracket[0] in _CLOSERS:
            raise self._expected(f"a number or {closer!r}")
        length = self._add(cells, self._text[start:end], start)
        if self._peek() != closer:
            raise self._expected(repr(closer))
        self._position += 1
        return length

    def _add(self, cells: Cells, body: str, start: int) -> int:
        """Add the row `body`, which stands at `start`, and return its length."""
        if not body or body.isspace():
            raise self._refusal("this row has no cells", start - 1)
        separator = "," if "," in body else " "  # NumPy and MATLAB need no commas.
        before = len(cells)
        for piece in pieces(body.rstrip().removesuffix(","), separator):
            if not cells.extend_if_plain(piece, separator):
                cells.extend(self._careful_row(piece, separator, start))
            start += len(piece) + 1
        return len(cells) - before

    def _careful_row(self, text: str, separator: str, start: int) -> list[int | None]:
        fields = text.split(separator.strip() or None)
        try:
            return self._careful.row(fields)
        except BadNumber as error:
            offset = 0
            for field in fields[: fields.index(error.field)]:
                offset = text.index(field, offset) + len(field) + 1
            offset = text.index(error.field.strip(), offset)
            raise self._refusal(str(error), start + offset) from None

    def _items(self, what: str) -> Iterator[int]:
        """Stop at each item between a pair of brackets, for the caller to read."""
        closer = self._open(what)
        while self._peek() != closer:
            yield self._position
            following = self._peek()
            if following == "," or (following == ";" and closer == "]"):  # MATLAB again.
                self._position += 1
            elif following not in (closer, "["):  # NumPy again.
                raise self._expected(f"',' or {closer!r}")
        self._position += 1

    def _open(self, what: str) -> str:
        opener = _OPENER.match(self._text, self._position)
        if opener is None:
            raise self._expected(what)
        self._position = opener.end(1)
        return _CLOSERS[opener[1]]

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
