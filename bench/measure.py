"""Timing side by side, and the rows that report it."""

import subprocess
import sys
import time
from collections.abc import Callable
from textwrap import dedent
from typing import Any, TypeAlias

import numpy as np

Row: TypeAlias = tuple[str, ...]
HEADER = ("work", "dungeon", "peer", "result", "target")

_ROUNDS = 7
_SECONDS_PER_TURN = 0.03


def cells(shape: tuple[int, ...], dtype: str = "int32") -> Any:
    """Mostly losses, so that every cell matters."""
    low, high = (-100, 10) if dtype == "int8" else (-1000, 100)
    source = "int8" if dtype == "int8" else "int16"
    values = np.random.default_rng(0).integers(low, high + 1, shape, source)
    return values.astype(dtype, copy=False)


def race(*calls: Callable[[], object], agreeing: int = 0) -> list[float]:
    """The best seconds of each call. They take turns, so that all meet the same noise.

    The first `agreeing` calls must return the same.
    """
    results = [call() for call in calls]
    if not all(np.array_equal(result, results[0]) for result in results[1:agreeing]):
        raise SystemExit(f"the answers differ: {results}")
    del results
    best = [_seconds(call, 1) for call in calls]
    for _ in range(_ROUNDS):
        for index, call in enumerate(calls):
            repeats = max(1, int(0.001 / best[index]))
            stop = time.perf_counter() + _SECONDS_PER_TURN
            while time.perf_counter() < stop:
                best[index] = min(best[index], _seconds(call, repeats))
    return best


def _seconds(call: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def in_new_process(code: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", dedent(code)]))


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"


def faster(work: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    """A row whose target, if it has one, is a multiple of the peer's speed."""
    ratio = theirs / ours
    goal = "" if target is None else verdict(f"{target:.3g}x", ratio >= target)
    return (
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        f"{ratio:.2f}x the speed",
        goal,
    )


def within(work: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    """A row whose target is a multiple of the peer's time."""
    ratio = ours / theirs
    goal = verdict(f"at most {target:.3g}x", ratio <= target)
    return (
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        f"{ratio:.2f}x the time",
        goal,
    )


def faster_or_bound(
    work: str, seconds: list[float], target: float, share_of_read: float
) -> Row:
    """From our seconds, Numba's and those of only reading: either target will do."""
    ours, numba, read = seconds
    is_met = numba / ours >= target or read / ours >= share_of_read
    return (
        work,
        duration(ours),
        f"Numba: {duration(numba)}; reading: {duration(read)}",
        f"{numba / ours:.1f}x; {read / ours:.2f} of the limit",
        verdict(f"{target}x or {share_of_read}", is_met),
    )
