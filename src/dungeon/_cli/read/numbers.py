"""Fields of text to exact numbers. No value passes through a float."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

from ..errors import quoted

MOST_DIGITS = 4000
WALLS = ("X", "x")
EMPTY_CELL = "this cell is empty"
TOO_LONG = f"has over {MOST_DIGITS:,} digits, which is the limit"

# The undecoded bytes are how Excel's plain "CSV" saves the characters beside them.
_TO_ASCII = {
    **dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\udc96"), "-"),
    **dict.fromkeys(map(ord, "\N{RIGHT SINGLE QUOTATION MARK}\udc92"), "'"),
    **dict.fromkeys(map(ord, "\N{THIN SPACE}\u202f\N{NO-BREAK SPACE}\udca0"), " "),
    **{ord(each) + 0xFEE0: each for each in "+-.0123456789"},  # Full-width forms.
}
_PLAIN = re.compile(r"-?[0-9]{1,100}")
# By decimal mark. An exporter may put ' first, lest a spreadsheet take -4 for a formula.
_SPELLINGS = {
    mark: re.compile(
        rf"""'? (?P<sign>[-+]?) (?=[{mark}]?\d)
        (?P<whole> \d* | [1-9]\d{{0,2}} (?:[{thousands}_' ]\d{{3}})+ (?![eE]) )
        (?: [{mark}] (?P<fraction>\d*) )? (?: [eE] (?P<exponent>[-+]?\d+) )?""",
        re.ASCII | re.VERBOSE,
    )
    for mark, thousands in ((".", ","), (",", "."))
}

Number: TypeAlias = Any  # An int or, with --decimals, a Decimal that is not whole.
# Gives the decimal mark of a field such as 1.000 or 1,000, or None if it cannot tell.
Mark = Callable[[str], str | None]


class BadNumber(ValueError):
    """A field that is no cell. The reader that meets it knows where it is."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{quoted(field)} {problem}" if field else EMPTY_CELL)


def readings(field: str) -> dict[str, re.Match[str]]:
    """The parts of `field`, for each decimal mark with which it is a number."""
    text = field if field.isascii() else field.translate(_TO_ASCII).strip()
    found = {mark: spelling.fullmatch(text) for mark, spelling in _SPELLINGS.items()}
    return {mark: parts for mark, parts in found.items() if parts}


def parse_cell(field: str, decimal_mark: Mark, has_fractions: bool) -> Number | None:
    """None is a wall."""
    return None if field in WALLS else parse_number(field, decimal_mark, has_fractions)


def parse_number(field: str, decimal_mark: Mark, has_fractions: bool = False) -> Number:
    if _PLAIN.fullmatch(field):
        return int(field)
    if not (options := readings(field)):
        advice = "; a wall is X" if "#" in field.split() else ""
        raise BadNumber(field, f"is not a number{advice}")
    is_ambiguous = len(options) > 1 and ("." in field or "," in field)
    if not (mark := decimal_mark(field) if is_ambiguous else min(options)):
        advice = (
            "drop the mark, or add a last 0" if has_fractions else "write it with neither"
        )
        either = f"a thousands separator or a decimal mark; {advice}"
        raise BadNumber(field, f"is ambiguous: it may have {either}")
    sign, whole, fraction, exponent = options[mark].groups("")
    digits = re.sub(r"\D", "", whole) + fraction
    if max(len(digits), len(exponent)) > MOST_DIGITS:
        raise BadNumber(field, TOO_LONG)
    if not (significant := digits.strip("0")):
        return 0
    zeros = len(digits) - len(digits.rstrip("0")) - len(fraction) + int(exponent or 0)
    if zeros < 0 and not has_fractions:
        raise BadNumber(field, "is a fraction; pass --decimals")
    if len(significant) + abs(zeros) > MOST_DIGITS:
        raise BadNumber(field, TOO_LONG)
    if zeros < 0:
        return Decimal(f"{sign}{significant}e{zeros}")
    return int(sign + significant) * 10**zeros
