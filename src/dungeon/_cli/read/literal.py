"""JSON, JSON Lines, and grids written as the source of a program.

One parser reads them all. It keeps the place of each cell, and no number becomes a float.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from ..errors import Refusal, quoted
from .frame import cells_of_frame
from .grid import Cells, Grid, ragged
from .numbers import BadNumber, Number, parse_cell
from .rows import add_fields
from .source import SETTING, SETTING_NAME, Source

_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_DEEPEST_OBJECT = 16
_SNIFFED = 1 << 16  # Characters.
_TOO_DEEP = "this is nested deeper than a list of grids"

_WORD = r"\w\udc80-\udcff"  # With the bytes that did not decode.
_LETTER = rf"(?!\d)[{_WORD}]"
_STRING = "|".join(rf"{q}[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "\"'")
_KEY = re.compile(rf"({_STRING}|[{_WORD}]+)\s*:(?!:)")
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
_WRAPPED = re.compile(r",[ \t]*\n|\n[ \t]*,")
_BRACKET = re.compile(r"[][{}()]")
# A quote or a comment that is never closed takes the rest of its line or of the text.
# Otherwise the search would start again inside it, and could take quadratic time.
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
    rf"""[\[{{(] \s* [\[{{(] | \{{ \s* ["'] | \A \s* [\[{{] (?! \s* {_LETTER} )
    | \{{ \s* [{_WORD}]+ \s* : \s* \[""",
    re.VERBOSE,
)
_RESEMBLES_LITERAL = re.compile(
    rf"[\[{{(] \s* {_TYPE} [\[{{(] | = \s* \[ {_ROWS_AHEAD}", re.VERBOSE
)

# What may stand around a grid. None of it can compute, so none of it changes a cell.
# Such as `Input: dungeon = `, `int grid[2][3] = `, `let g: [[Int]] = ` or `np.array(`.
_DECLARATION = re.compile(
    rf"""(?: \$ | >>>?[ ] )? {_LETTER}
    (?: : [ ]* (?:[lL]ist)? [\[&]+ [A-Za-z]\w [\w ;\[\]<>]{{0,60}} (?==)
      | [{_WORD} \t:\uff1a=<>,.] | \[(?:\w*|,)\]
      | (?<=[{_WORD}])!?\( ){{0,200}}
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
_TITLE = re.compile(rf"(?!null\b|None\b){_LETTER}{_PROSE}", re.MULTILINE)
# A line of prose that may follow a grid, such as `Output: 7`.
_REMARK = re.compile(rf"{_LETTER}[{_WORD} ]*[:\uff1a]{_PROSE}", re.MULTILINE)
# How a frame begins that is written as objects: {"a":{"0": or [{"a":1.
_FRAME = re.compile(rf"\{{\s*{_KEY.pattern}\s*\{{|\[?\s*\{{\s*{_KEY.pattern}\s*-?\d")
_OCTAL = re.compile(r"[-+]?0[0-9]+")
_SUFFIX = re.compile(r"(?<=\d)(?:_?i(?:8|16|32|64|128|size)|LL?|ll|[nf])$")
# What stands before and after the grid on a usual line of JSON Lines.
_PLAIN_MEMBER = rf'"(?!(?i:{SETTING_NAME})")\w*": ?(?:"[^"\\\n]*"|[-+.\w]+)'
_RECORD_START = re.compile(rf'\s*\{{(?:{_PLAIN_MEMBER}, ?)*"\w*":')
_RECORD_END = re.compile(rf"(?:, ?{_PLAIN_MEMBER})*\}}")


def recognises(source: Source) -> bool:
    return bool(_LOOKS_LIKE_LITERAL.search(_blank_comments(source.text[:_SNIFFED])))


def resembles(source: Source) -> bool:
    """Weaker signs, which the title of a table could have too."""
    return bool(_RESEMBLES_LITERAL.search(_blank_comments(source.text[:_SNIFFED])))


def read(source: Source) -> list[Grid]:
    return _Parser(source).document()


def _blank_comments(text: str) -> str:
    """Turn comments into spaces, so that all else keeps its line and column."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(".", " ", found[0]) if found["comment"] else found[0]

    return _STRING_OR_COMMENT.sub(blank, text) if any(x in text for x in "#/%") else text


def _blank_wrappers(text: str) -> str:
    def blank(found: re.Match[str]) -> str:
        after = re.sub(".", " ", text[found.end(2) : found.end()])
        return found[1].ljust(found.start(2) - found.start()) + found[2] + after

    return _NUMPY_ARRAY.sub(blank, _NUMPY_NUMBER.sub(blank, text)) if "(" in text else text


@lru_cache(1 << 16)
def _parse_cell(has_fractions: bool, field: str) -> Number | None:
    if len(field) > 2 and field[0] == field[-1] and field[0] in "\"'":
        field = field[1:-1]
    field = _SUFFIX.sub("", field)
    if _OCTAL.fullmatch(field) and len(field.lstrip("+-0")) > 1:
        raise BadNumber(field, "is ambiguous: C reads it as octal; drop the leading zero")
    if field.count(".") > 1 or " " in field or "," in field:
        raise BadNumber(field, "is not a number")
    return parse_cell(field, lambda _: ".", has_fractions)


class _Parser:
    """Each method reads one thing at `_position`, and moves past it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = _blank_wrappers(_blank_comments(source.text))
        self._position = 0
        self._parse = partial(_parse_cell, source.decimals is not None)
        self._refusal = partial(Refusal.at, self._text)
        self._unapplied: Refusal | None = None  # Any other fault comes before it.

    def document(self) -> list[Grid]:
        grids: list[Grid] = []
        while True:
            if grid := self._plain_grid() or self._plain_record():
                grids.append(grid)
                self._source.progress.reading(self._position, len(self._text))
                if self._text.startswith("\n", self._position):
                    continue
            elif not self._peek():
                break
            elif found := self._statement(_REMARK if grids else _TITLE):
                grids += found
            else:
                continue
            self._take(_ENDING)
        if self._unapplied:
            raise self._unapplied
        return grids

    def _statement(self, prose: re.Pattern[str]) -> list[Grid]:
        """A value that holds grids, perhaps declared; or a line of prose."""
        declaration = self._take(_DECLARATION)
        if words := declaration or self._take(prose):
            for setting in SETTING.finditer(self._text, *words.span()):
                self._check(setting)
            if not declaration:
                return []
        start = self._position
        if not _OPENER.match(self._text, start):
            raise self._expected("a grid")
        # A flat list may be wrapped over lines too: at its commas, or as NumPy prints it.
        rows = _MATRIX.match(self._text, start)
        if rows and (";" in rows[0] or (declaration and not _WRAPPED.search(rows[0]))):
            return [self._matrix(rows)]
        if not (grids := self._value(0)):
            problem = "this holds no grid; a grid is a list of rows, as in [[1, 2]]"
            if _FRAME.match(self._text, start):
                problem += "; save a frame as CSV"
            raise self._refusal(problem, start)
        return grids

    def _plain_grid(self) -> Grid | None:
        cells = Cells()
        start = self._position
        if cells.scan and (found := cells.scan.grid(self._text, start, cells.packed)):
            height, width, self._position = found
            return cells.grid(height, width)
        return None

    def _plain_record(self) -> Grid | None:
        start = self._position
        grid = self._plain_grid() if self._take(_RECORD_START) else None
        if grid and self._take(_RECORD_END):
            return grid
        self._position = start
        return None

    def _check(self, setting: re.Match[str]) -> None:
        if not self._unapplied and (problem := self._source.unapplied(setting)):
            self._unapplied = self._refusal(problem, setting.start())

    def _value(self, depth: int) -> list[Grid]:
        """Any value, and the grids in it. Objects hold other things too."""
        if depth > _DEEPEST_OBJECT:
            raise self._refusal(_TOO_DEEP, self._position)
        if _OBJECT.match(self._text, self._position):
            return self._object(depth)
        if (brackets := self._brackets_ahead()) == 1:
            return [] if self._take(_FLAT_LIST) else self._list(depth)
        if brackets == 2:
            return [self._grid()]
        if brackets == 3:
            return [self._grid() for _ in self._items("a grid")]
        if not self._take(_SCALAR):
            raise self._expected("a value")
        return []

    def _brackets_ahead(self) -> int:
        """How many lists open here, one inside the other."""
        count = 0
        position = self._position
        while found := _OPENER.match(self._text, position):
            if _OBJECT.match(self._text, found.start(1)):
                break
            if count == 3:
                raise self._refusal(_TOO_DEEP, position)
            count += 1
            position = found.end()
        return count

    def _object(self, depth: int) -> list[Grid]:
        grids: list[Grid] = []
        holder = ""
        opening = self._position
        labels = dict[str, list[str]]()
        for start in self._items("an object"):
            if not (key := self._take(_KEY)):
                raise self._expected("a key")
            setting = SETTING.match(self._text, start)
            self._peek()
            name = key[1].strip("\"'")
            begin = self._position
            if found := self._value(depth + 1):
                if grids:
                    problem = f"both {holder} and {quoted(name)} hold a grid"
                    advice = 'only one is read, so write any walls in it as "X"'
                    raise self._refusal(f"{problem}; {advice}", start)
                grids = found
                holder = quoted(name)
            elif name in ("columns", "index"):  # As pandas writes a frame that is "split".
                labels[name] = _SCALAR.findall(self._text, begin, self._position)
            elif setting:
                self._check(setting)
        if len(grids) == 1 and grids[0].width == len(labels.get("columns", ())):
            return [cells_of_frame(self._source, grids[0], labels, opening)]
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
        return self._plain_grid() or self._gather(map(self._row, self._items("a grid")))

    def _matrix(self, matrix: re.Match[str]) -> Grid:
        # A remark, or the dots that continue a line, turn to spaces and keep the places.
        body = _MATRIX_REMARK.sub(lambda found: " " * len(found[0]), matrix[0][1:-1])
        first = matrix.start() + 1
        rows = re.finditer(r"[^;\s][^;\n]*", body)
        self._position = matrix.end()
        return self._gather((first + x.start(), first + x.start(), x[0]) for x in rows)

    def _row(self, opening: int) -> tuple[int, int, str]:
        """Where a row opens, where its cells begin, and their text."""
        closer = self._open("a row")
        start = self._position
        bracket = _BRACKET.search(self._text, start)
        self._position = bracket.start() if bracket else len(self._text)
        if self._peek() != closer:
            also = "a number or " if self._peek() in _CLOSERS else ""
            raise self._expected(also + repr(closer))
        self._position += 1
        return opening, start, self._text[start : self._position - 1]

    def _gather(self, rows: Iterator[tuple[int, int, str]]) -> Grid:
        cells = Cells()
        width = 0
        place = self._position
        for opening, start, body in rows:
            if not body.strip():
                raise self._refusal("this row has no cells", start - 1)
            mark = "," if "," in body else " "  # NumPy and MATLAB need no commas.
            before = len(cells)
            try:
                add_fields(cells, body.rstrip().removesuffix(","), mark, self._parse)
            except BadNumber as error:
                fields = re.finditer(r"(?:^|,)\s*()" if mark == "," else r"()\S+", body)
                field = next(islice(fields, len(cells) - before, None))
                raise self._refusal(str(error), start + field.start(1)) from None
            if (length := len(cells) - before) != (width := width or length):
                raise self._refusal(ragged(length, width, "the first"), opening)
            self._source.progress.reading(start, len(self._text))
        if not width:
            raise self._refusal("this grid has no rows", place)
        return cells.grid(len(cells) // width, width)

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
        if not (opener := _OPENER.match(self._text, self._position)):
            raise self._expected(what)
        self._position = opener.end(1)
        return _CLOSERS[opener[1]]

    def _peek(self) -> str:
        """Skip white space, and show the next character; "" at the end."""
        self._take(_SPACE)
        return self._text[self._position : self._position + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._position):
            self._position = found.end()
        return found

    def _expected(self, what: str) -> Refusal:
        rest = self._text[self._position : self._position + 20].partition("\n")[0]
        found = quoted(rest) if rest else "the end of the file"
        return self._refusal(f"expected {what}, but found {found}", self._position)
