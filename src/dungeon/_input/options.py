"""The options that are single integers: floor, cap, threads and start."""

from __future__ import annotations

from typing import Any

from .errors import quote
from .values import as_integer

NO_START: Any = object()


def open_rules(floor: object, cap: object, threads: object) -> tuple[int, int | None, int]:
    """`floor`, `cap` and `threads`, as plain integers that make sense together."""
    lowest = as_integer(floor, "floor")
    highest = None if cap is None else as_integer(cap, "cap")
    if highest is not None and highest < lowest:
        raise ValueError(
            f"cap is {quote(highest)}; it must be at least floor, {quote(lowest)}"
        )
    count = as_integer(threads, "threads")
    if count < 1 and count != -1:
        raise ValueError(
            f"threads is {quote(count)}; it must be positive, or -1 for every core"
        )
    return lowest, highest, count


def open_start(start: object, cap: int | None) -> int | None:
    if start is NO_START:
        return None
    health = as_integer(start, "start")
    if cap is not None and health > cap:
        raise ValueError(f"start is {quote(health)}; it must be at most cap, {quote(cap)}")
    return health
