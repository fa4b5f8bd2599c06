"""Fields of text to exact integers. No value passes through a float."""

import re
import sys
from collections.abc import Callable

from ..errors import quoted

MOST_DIGITS = 4000
WALLS = ("X", "x")
EMPTY_CELL = "this cell is empty"

# 0x96 is the en dash of Windows-1252, and 0x92 its apostrophe.
_TO_ASCII = dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\udc96"), "-") | {
    ord(character) + 0xFEE0: character
    for character in "+-0123456789"  # Full-width forms.
}
_GROUP_MARKS = "_'\u2019\udc92\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_PLAIN = re.compile(rf"-?[0-9]{{1,{MOST_DIGITS}}}")
_MOST_REMEMBERED = 1 << 16


def _spelling(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<sign>[-+]?) (?=[{decimal_mark}]?\d)
        (?P<whole> \d* | [1-9]\d{{0,2}} (?:[{thousands_mark}{_GROUP_MARKS}]\d{{3}})+ )
        (?: [{decimal_mark}] (?P<fraction>\d*) )?
        (?: [eE] (?P<exponent>[-+]?\d+) )?""",
        re.ASCII | re.VERBOSE,
    )


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


class BadNumber(ValueError):
    """A field that is no cell. The reader that meets it knows where it is."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{quoted(field)} {problem}" if field else EMPTY_CELL)
        self.field = field


def allow_long_numbers() -> None:
    """Undo PYTHONINTMAXSTRDIGITS, which could refuse numbers that are within the limit."""
    if hasattr(sys, "set_int_max_str_digits"):  # From Python 3.10.7.
        sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)


def readings(field: str) -> dict[str, re.Match[str]]:
    """The parts of `field`, for each decimal mark with which it is a number."""
    text = field if field.isascii() else field.translate(_TO_ASCII)
    return {
        mark: parts
        for mark, spelling in _SPELLINGS.items()
        if (parts := spelling.fullmatch(text))
    }


def parse_integer(field: str, decimal_mark: Callable[[str], str | None]) -> int:
    """The value of `field`. `decimal_mark` is asked about one like 1.000 or 1,000."""
    if _PLAIN.fullmatch(field):
        return int(field)
    options = readings(field)
    if not options:
        raise BadNumber(field, "is not a number")
    if len(options) == 1 or not ("." in field or "," in field):
        return _evaluate(field, options.popitem()[1])
    mark = decimal_mark(field)
    if mark is None:
        raise BadNumber(
            field,
            "is ambiguous: it may have a thousands separator or a decimal "
            f"{'point' if '.' in field else 'comma'}; write it with neither",
        )
    return _evaluate(field, options[mark])


def _evaluate(field: str, parts: re.Match[str]) -> int:
    sign, whole, fraction, exponent = parts.groups("")
    digits = "".join(filter(str.isdigit, whole)) + fraction
    significant = digits.strip("0")
    too_long = len(digits) > MOST_DIGITS or len(exponent) > MOST_DIGITS
    if not too_long:
        if not significant:
            return 0
        zeros = len(digits) - len(digits.rstrip("0")) - len(fraction) + int(exponent or 0)
        if zeros < 0:
            raise BadNumber(
                field,
                "is a fraction; scale to whole numbers and round down, "
                "which errs on the safe side",
            )
        if len(significant) + zeros <= MOST_DIGITS:
            return int(sign + significant) * int(10**zeros)
    raise BadNumber(field, f"has over {MOST_DIGITS:,} digits, which is the limit")


def parse_cell(field: str, decimal_mark: Callable[[str], str | None]) -> int | None:
    """None is a wall."""
    if field == "#":
        raise BadNumber(field, "is not a number; a wall is X")
    return None if field in WALLS else parse_integer(field, decimal_mark)


class CellReader(dict[str, int | None]):
    """Reads any row. Grids repeat their values, so each spelling is parsed once."""

    def __init__(self, parse: Callable[[str], int | None]) -> None:
        self._parse = parse

    def __missing__(self, field: str) -> int | None:
        try:
            cell = self._parse(field.strip())
        except BadNumber as error:
            error.field = field  # As the caller has it, to find its column.
            raise
        if len(self) < _MOST_REMEMBERED:
            self[field] = cell
        return cell

    def row(self, fields: list[str]) -> list[int | None]:
        return list(map(self.__getitem__, fields))
