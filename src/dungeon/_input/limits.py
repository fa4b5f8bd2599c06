"""The floor, the cap, the start and the finish: their rules, stated once for Python.

`_engine/limits.pxd` states the same rules for compiled code.
"""

from collections.abc import Callable
from typing import NamedTuple

from .errors import Unreadable, quote
from .options import NO_ROUTE, NO_START, Options, open_scale
from .values import as_cell, as_integer, is_a_float


class Bounds(NamedTuple):
    """The limits as a sweep needs them, counted so that leaving by an exit needs 0."""

    origin: int  # The health that a need of 0 stands for.
    low: int | None  # A lower need is raised to this.
    high: int | None  # A higher need is no route. If it is negative, nothing survives.
    most_need: int | None  # An entrance that needs more than this misses the finish.


class Limits(NamedTuple):
    """The limits of one grid, in whole units. The finish is never below the floor."""

    floor: int
    cap: int | None
    start: int | None
    finish: int

    def bounds(self) -> Bounds:
        """Without a start, a need is how far health must lie above the finish.

        With one, the grid is swept from the entrances, and a need is how much of the start
        has been lost. The cap then limits how little can be lost, and the floor how much.
        """
        floor, cap, start, finish = self
        if start is None:
            high = None if cap is None else cap - finish
            return Bounds(origin=finish, low=floor - finish, high=high, most_need=None)
        low = None if cap is None else start - cap
        return Bounds(origin=start, low=low, high=start - floor, most_need=start - finish)

    def health_of(self, needs: list[int | None]) -> list[int | None]:
        """The health that each need stands for, or None if that is too little."""
        origin, _, _, most = self.bounds()
        if most is None:
            return [None if need is None else origin + need for need in needs]
        return [None if need is None or need > most else origin - need for need in needs]


def open_limits(options: Options, name_of: Callable[[str], str] = str) -> Limits:
    """Check that the limits are numbers and agree. `name_of` names one for a message."""
    scale = open_scale(options.decimals)

    def conflict(name: str, side: str, other: str) -> ValueError:
        return ValueError(
            f"{name_of(name)} is {quote(getattr(options, name))}; "
            f"it must be at {side} {name_of(other)}, {quote(getattr(options, other))}"
        )

    floor = open_limit(options, "floor", scale, name_of)
    cap = None if options.cap is None else open_limit(options, "cap", scale, name_of)
    if cap is not None and cap < floor:
        raise conflict("cap", "least", "floor")

    finish = floor
    if options.finish is not None:
        finish = max(floor, open_limit(options, "finish", scale, name_of))
    if options.start is NO_START:
        return Limits(floor, cap, None, finish)

    start = open_limit(options, "start", scale, name_of)
    if cap is not None and start > cap:
        raise conflict("start", "most", "cap")
    return Limits(floor, cap, start, finish)


def open_limit(
    options: Options, limit: str, scale: int, name_of: Callable[[str], str] = str
) -> int:
    """One limit that was given, in whole units."""
    given = getattr(options, limit)
    units = as_integer(given, name_of(limit), scale)
    # The answer is counted from the origin. If a caller took that from an array of results,
    # it may be the mark for no route. A Python integer is not straight from an array.
    is_origin = limit == ("finish" if options.start is NO_START else "start")
    if is_origin and type(given) is not int and is_no_route(given):
        raise ValueError(
            f"{name_of(limit)} is NO_ROUTE, which is no health; leave out the grids that "
            "have no route, or pass Python integers if the number is meant"
        )
    return units


def is_no_route(need: object) -> bool:
    """Whether a number is `NO_ROUTE`, or the 2**63 that it is rounded to as a float."""
    try:
        whole = as_cell(need)
    except Unreadable:
        return False
    return whole == NO_ROUTE or (whole == 2**63 and is_a_float(need))
