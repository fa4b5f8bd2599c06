"""The error for bad input, and how a value is quoted in a message."""

_LONGEST_QUOTE = 60


class GridError(ValueError):
    """A grid, its walls or its moves cannot be read. It names the first bad place.

    Attributes
    ----------
    index : int or None
        The number of the bad grid in a batch. None if no one grid of a batch is at fault.
    """

    __module__ = "dungeon"

    def __init__(self, *args: object, index: int | None = None) -> None:
        super().__init__(*args)
        self.index = index


class Unreadable(Exception):
    """A reader met bad input. It says why; `explain` finds where."""


def quote(value: object) -> str:
    """Show a value briefly, and alike whether it came from a list or an array."""
    try:
        if isinstance(value, str):
            text = repr(str(value))
        elif hasattr(value, "as_integer_ratio") or getattr(value, "shape", None) == ():
            text = "masked" if getattr(value, "mask", False) else str(value)
        elif isinstance(value, list | tuple):
            text = repr(_beginning(value, _LONGEST_QUOTE))
        else:
            text = repr(value)
    except ValueError:  # Python prints no integer of over 4,300 digits.
        return "a very long number"
    except RecursionError:
        return f"a deeply nested {type(value).__name__}"
    text = " ".join(text.splitlines())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def _beginning(value: object, room: int) -> object:
    """`value` without the items that lie too far or too deep to show in `room` letters."""
    if type(value) is not list and type(value) is not tuple:
        return value
    items = []
    for item in value[: max(room, 0)]:
        items.append(_beginning(item, room - 1))
        room -= len(repr(items[-1]))
        if room < 0:
            break
    return type(value)(items)
