"""Numbers and labels as the text of a picture."""

from collections.abc import Iterable
from decimal import Decimal
from typing import TypeAlias

Amount: TypeAlias = int | float  # A float with decimals, and else an integer of any size.

_MOST_DIGITS = 15
_LONGEST_LABEL = 24


def brief(amount: Amount, decimals: int | None) -> str:
    if abs(amount) >= 10**_MOST_DIGITS:
        return f"about {Decimal(amount):.3e}".replace("e+", "e")
    return f"{float(amount):,.{decimals}f}" if decimals else f"{int(amount):,}"


def axis_unit(amounts: Iterable[Amount], name: str) -> tuple[int, str]:
    """A power of ten that brings the amounts within a float's range, and the axis label."""
    exponent = Decimal(max(map(abs, amounts), default=0)).adjusted()
    if exponent < _MOST_DIGITS:
        return 1, name
    return 10**exponent, f"{name}, in units of 1e{exponent}"


def label_text(label: object) -> str:
    """A label of a frame or an xarray, on one short line."""
    if type(label) is tuple:
        text = ", ".join(map(label_text, label))
    elif isinstance(label, float):
        text = f"{label:.7g}"
    elif hasattr(label, "isoformat"):
        text = str(label).removesuffix(" 00:00:00")
    else:
        text = str(label)
    # A control character would make an SVG file unreadable.
    text = "".join(
        each if each.isprintable() else " " for each in text[: _LONGEST_LABEL + 1]
    )
    if len(text) > _LONGEST_LABEL:
        return text[: _LONGEST_LABEL - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return text
