"""The error for bad input, and how a value is quoted in a message."""

_LONGEST_QUOTE = 60


class GridError(ValueError):
    """A grid or its walls cannot be read. The message names the first bad place."""

    __module__ = "dungeon"


class Unreadable(Exception):
    """A reader met bad input. It says why; a rescan finds where."""


def quote(value: object) -> str:
    """Show a value briefly, and alike whether it came from a list or an array."""
    try:
        if isinstance(value, str):
            text = repr(str(value))
        elif hasattr(value, "as_integer_ratio") or getattr(value, "shape", None) == ():
            text = "masked" if getattr(value, "mask", False) else str(value)
        else:
            text = repr(value)
    except ValueError:  # Python refuses to print an integer of over 4,300 digits.
        return "a very long number"
    text = " ".join(text.splitlines())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
