"""The options of a call, and the checks of those that are single integers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .errors import Unreadable, quote
from .values import as_cell, as_integer, is_a_float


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

    def planes(self) -> dict[str, object]:
        """Those of `walls`, `right` and `down` that were given."""
        options = zip(self._fields[:3], self, _DEFAULTS, strict=False)
        return {name: value for name, value, default in options if value is not default}


_DEFAULTS = Options()


def open_limits(
    options: Options, name_of: Callable[[str], str] = str
) -> tuple[int, int | None, int | None, int]:
    """The four `LIMITS`, in whole units, which make sense together."""
    scale = open_scale(options.decimals)

    def misfit(name: str, side: str, other: str) -> ValueError:
        return ValueError(
            f"{name_of(name)} is {quote(getattr(options, name))}; "
            f"it must be at {side} {name_of(other)}, {quote(getattr(options, other))}"
        )

    floor = as_integer(options.floor, name_of("floor"), scale)
    finish = floor  # unless a higher one is given
    cap = None if options.cap is None else as_integer(options.cap, name_of("cap"), scale)
    if cap is not None and cap < floor:
        raise misfit("cap", "least", "floor")
    if options.finish is not None:
        as_finish = _as_health if options.start is NO_START else as_integer
        finish = max(floor, as_finish(options.finish, name_of("finish"), scale))
    if options.start is NO_START:
        return floor, cap, None, finish
    start = _as_health(options.start, name_of("start"), scale)
    if cap is not None and start > cap:
        raise misfit("start", "most", "cap")
    return floor, cap, start, finish


def open_decimals(decimals: object) -> int | None:
    count = None if decimals is None else as_integer(decimals, "decimals")
    if count is not None and not 0 <= count <= 9:
        raise ValueError(f"decimals is {quote(count)}; it must be from 0 to 9")
    return count


def open_scale(decimals: object) -> int:
    """How many units make 1, or 0 if all numbers must be whole."""
    return 0 if (count := open_decimals(decimals)) is None else int(10**count)


def _as_health(given: object, name: str, scale: int) -> int:
    """An array of needs may hold `NO_ROUTE`. Only a Python integer is never that mark."""
    health = as_integer(given, name, scale)
    if type(given) is not int and is_no_route(given):
        raise ValueError(
            f"{name} is NO_ROUTE, which is no health; leave out the grids that have no "
            "route, or pass Python integers if the number is meant"
        )
    return health


def is_no_route(need: object) -> bool:
    """Whether a number is `NO_ROUTE`, or the 2**63 that it is rounded to as a float."""
    try:
        return as_cell(need) in (NO_ROUTE, 2**63 if is_a_float(need) else NO_ROUTE)
    except Unreadable:
        return False


def open_threads(threads: object) -> int:
    count = as_integer(threads, "threads")
    if count < 1 and count != -1:
        raise ValueError(
            f"threads is {quote(count)}; it must be positive, or -1 for every core"
        )
    return count
