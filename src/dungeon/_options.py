"""Checks of the options that every call shares."""

from __future__ import annotations

import os

from ._errors import Unreadable, quote
from ._values import as_cell


def as_integer(value: object, name: str) -> int:
    try:
        return as_cell(value)
    except Unreadable:
        is_number = hasattr(value, "as_integer_ratio") and not isinstance(value, bool)
        error = ValueError if is_number else TypeError
        raise error(f"{name} is {quote(value)}; it must be an integer") from None


def _usable_cores() -> int:
    if hasattr(os, "process_cpu_count"):
        return int(os.process_cpu_count() or 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Options:
    """`floor`, `cap` and `threads`, as plain integers that make sense together."""

    __slots__ = ("cap", "floor", "threads")

    def __init__(self, floor: object, cap: object, threads: object) -> None:
        self.floor = as_integer(floor, "floor")
        self.cap = None if cap is None else as_integer(cap, "cap")
        if self.cap is not None and self.cap < self.floor:
            raise ValueError(
                f"cap is {quote(self.cap)}; it must be at least floor, {quote(self.floor)}"
            )
        self.threads = as_integer(threads, "threads")
        if self.threads == -1:
            self.threads = _usable_cores()
        elif self.threads < 1:
            raise ValueError(
                f"threads is {quote(self.threads)}; "
                "it must be positive, or -1 for every core"
            )

    @property
    def headroom(self) -> int | None:
        """How far health may rise above the floor."""
        return None if self.cap is None else self.cap - self.floor

    def check_start(self, start: object) -> int:
        health = as_integer(start, "start")
        if self.cap is not None and health > self.cap:
            raise ValueError(
                f"start is {quote(health)}; it must be at most cap, {quote(self.cap)}"
            )
        return health
