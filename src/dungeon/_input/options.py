"""The options of a call, and the checks of `decimals` and `threads`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .errors import quote
from .values import as_integer


class _NoStart:
    """The `start` of a call that has none. It cannot be None, which is a bad start."""

    def __reduce__(self) -> str:
        return "NO_START"


NO_START = _NoStart()
NO_ROUTE = 2**63 - 1
UNREACHED = -(2**63)
LIMITS = "floor", "cap", "start", "finish"  # In a batch, each may be one for each grid.


class Options(NamedTuple):
    """All that a call is given but its grid. The core's `Arguments` has the same order."""

    walls: object = None
    right: object = 0
    down: object = 0
    floor: object = 1
    cap: object = None
    start: object = NO_START
    finish: object = None
    threads: object = 1
    entrances: object = (0, 0)
    exits: object = (-1, -1)
    decimals: object = None

    @classmethod
    def among(cls, arguments: Mapping[str, object]) -> Options:
        """Those among the `locals()` of a call, and the defaults of the others."""
        return cls._make(map(arguments.get, cls._fields, _DEFAULTS))

    def given(self) -> dict[str, object]:
        """Those that are not left at their defaults."""
        options = zip(self._fields, self, _DEFAULTS, strict=True)
        return {name: value for name, value, default in options if value is not default}

    def planes(self) -> dict[str, object]:
        """Those of `walls`, `right` and `down` that were given."""
        planes = zip(("walls", "right", "down"), self, _DEFAULTS, strict=False)
        return {name: value for name, value, default in planes if value is not default}


_DEFAULTS = Options()


def open_decimals(decimals: object) -> int | None:
    count = None if decimals is None else as_integer(decimals, "decimals")
    if count is not None and not 0 <= count <= 9:
        raise ValueError(f"decimals is {quote(count)}; it must be from 0 to 9")
    return count


def open_scale(decimals: object) -> int:
    """What each number is multiplied by, such as 100 for cents; 0 without `decimals`."""
    return 0 if (count := open_decimals(decimals)) is None else int(10**count)


def open_threads(threads: object) -> int:
    count = as_integer(threads, "threads")
    if count < 1 and count != -1:
        raise ValueError(
            f"threads is {quote(count)}; it must be positive, or -1 for every core"
        )
    return count
