"""The options of a call, and the checks of those that are single integers."""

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


class Options(NamedTuple):
    """All that a call is given but its grid. The core's `Arguments` has the same order."""

    walls: object = None
    right: object = 0
    down: object = 0
    floor: object = 1
    cap: object = None
    start: object = NO_START
    threads: object = 1
    entrances: object = (0, 0)
    exits: object = (-1, -1)

    @classmethod
    def among(cls, arguments: Mapping[str, object]) -> Options:
        """Those among the `locals()` of a call, and the defaults of the others."""
        return cls._make(map(arguments.get, cls._fields, _DEFAULTS))

    def planes(self) -> dict[str, object]:
        """Those of `walls`, `right` and `down` that were given."""
        options = zip(self._fields[:3], self, _DEFAULTS, strict=False)
        return {name: value for name, value, default in options if value is not default}


_DEFAULTS = Options()


def open_bounds(floor: object, cap: object) -> tuple[int, int | None]:
    lowest = as_integer(floor, "floor")
    highest = None if cap is None else as_integer(cap, "cap")
    if highest is not None and highest < lowest:
        raise ValueError(
            f"cap is {quote(highest)}; it must be at least floor, {quote(lowest)}"
        )
    return lowest, highest


def open_threads(threads: object) -> int:
    count = as_integer(threads, "threads")
    if count < 1 and count != -1:
        raise ValueError(
            f"threads is {quote(count)}; it must be positive, or -1 for every core"
        )
    return count


def open_start(start: object, cap: int | None) -> int | None:
    if start is NO_START:
        return None
    health = as_integer(start, "start")
    if cap is not None and health > cap:
        raise ValueError(f"start is {quote(health)}; it must be at most cap, {quote(cap)}")
    return health
