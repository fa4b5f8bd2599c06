"""What counts as a cell, a wall and an integer option, one value at a time."""

from math import inf, isfinite
from operator import index

from .buffers import MASKED, Foreign, Masked, is_instance, is_numpy, number_code
from .errors import Unreadable, quote
from .objects import contents_of, unit_of

BYTES = bytes, bytearray  # As an option, b"5" is text, though its buffer holds 53.
_PLAIN_MODULES = "decimal", "fractions"  # Their numbers need no unwrapping.
MANY_LIMITS = "for one grid under many limits, make a batch of it with numpy.broadcast_to"
_MOST_DECIMAL_DIGITS = 100_000
_HAS_UNIT = "cells must be plain numbers, all in one unit"


def is_bool(value: object) -> bool:
    if isinstance(value, bool) or is_instance(value, "pyarrow", "BooleanScalar"):
        return True
    dtype = getattr(value, "dtype", None)
    if hasattr(dtype, "kind"):
        return bool(getattr(dtype, "kind", None) == "b")
    return str(dtype) == "torch.bool"


def is_a_float(value: object) -> bool:
    return isinstance(value, float) or is_instance(value, "numpy", "floating")


def _bare(value: Foreign) -> object:
    """The number in an array of no axes. Its conversions would drop a mask or a unit."""
    unit = unit_of(value)
    number = value
    if getattr(value, "shape", None) == () and not is_instance(value, "numpy", "generic"):
        contents = contents_of(value)
        unit = contents.unit if contents.is_quantity() else None
        number = contents.data
    if number is MASKED or type(number) is Masked:
        raise Unreadable("a masked cell must be filled, or covered by walls")
    if unit is not None:
        raise Unreadable(_HAS_UNIT)
    return number[()] if number_code(number) and not number.ndim else value


def as_cell(value: Foreign, scale: int = 0) -> int:
    """The exact integer that `value` stands for; with a scale, `round(value * scale)`."""
    if type(value) is int:
        return value * (scale or 1)
    kind = "numbers" if scale else "integers"
    if not isinstance(value, float) and type(value).__module__ not in _PLAIN_MODULES:
        if isinstance(value, type):
            raise Unreadable(f"cells must be {kind}")
        value = _bare(value)
        if is_bool(value):
            raise Unreadable(f"cells must be {kind}, not bools")
        try:
            return index(value) * (scale or 1)
        except TypeError:
            pass
    if is_instance(value, "decimal", "Decimal"):
        value = _within_reach(value)
    try:
        numerator, denominator = value.as_integer_ratio()
    except AttributeError:
        advice = "; drop a column of dates or times" if _is_a_time(value) else ""
        raise Unreadable(f"cells must be {kind}{advice}") from None
    except (ValueError, OverflowError):
        raise Unreadable("cells must be finite; use walls to block a cell") from None
    if not scale and denominator != 1:
        raise Unreadable("cells must be whole numbers, unless decimals is given")
    if scale and is_a_float(value):
        if not isfinite(product := float(value) * scale):
            raise Unreadable("it is too large for a float with so many decimals")
        return round(product)
    units, rest = divmod(int(numerator) * (scale or 1), int(denominator))
    return units + int(2 * rest + units % 2 > denominator)  # A half goes to the even one.


def _within_reach(number: Foreign) -> object:
    """A `Decimal` that counts for the same, but whose ratio does not take hours to find."""
    exponent = number.adjusted()
    if -20 <= exponent <= _MOST_DECIMAL_DIGITS:
        return number
    if number.is_zero():
        return 0
    if exponent > 0:
        raise Unreadable(f"a Decimal may have at most {_MOST_DECIMAL_DIGITS:,} digits")
    # Anything so small is a fraction, and rounds to 0 with any count of decimals.
    return type(number)("1e-20")


def _is_a_time(value: object) -> bool:
    return is_instance(value, "datetime", "date", "time", "timedelta") or is_instance(
        value, "numpy", "datetime64", "timedelta64"
    )


def as_wall(value: Foreign) -> bool:
    """Whether `value` marks a wall."""
    if type(value) is bool:
        return value
    try:
        if is_instance(value, "pyarrow", "BooleanScalar"):
            value = value.as_py()
        number = as_cell(value + 0 if is_bool(value) else value)
    except Unreadable:
        number = None
    if number not in (0, 1):
        raise Unreadable("walls must be bools, or 0 and 1")
    return number == 1


def as_integer(
    value: object,
    name: str,
    scale: int | None = None,
    fraction_error: type[ValueError] = ValueError,
) -> int:
    """An option's value, or a `TypeError` if it is no number. An amount has a `scale`."""
    try:
        return as_cell(value, scale or 0)
    except Unreadable as problem:
        kind = "number" if scale else "integer"
        if str(problem) == _HAS_UNIT:
            raise TypeError(
                f"{name} is {quote(value)}; it must be a plain {kind}, in the grid's unit"
            ) from None
        number = value[()] if is_numpy(value) else value
        is_number = hasattr(number, "as_integer_ratio") and not isinstance(number, bool)
        error = fraction_error if is_number else TypeError
        rule = "an integer"
        if scale:
            rule = "a finite number, and not too large" if is_number else "a finite number"
        advice = ", unless decimals is given" if scale == 0 and is_number else ""
        if is_number and number == inf and name.startswith("cap"):
            advice = "; for no cap, pass None"
        elif scale is not None and _is_a_sequence(number):
            advice = f"; {MANY_LIMITS}"
        raise error(f"{name} is {quote(value)}; it must be {rule}{advice}") from None


def _is_a_sequence(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1
