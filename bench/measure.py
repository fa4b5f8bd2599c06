"""Timing side by side, and the rows that report it."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from textwrap import dedent
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import dungeon

Array: TypeAlias = np.ndarray[Any, Any]
Call: TypeAlias = Callable[[], object]
Solve: TypeAlias = Callable[[Array], object]
# A list is several ways to do one job, of which the fastest counts.
Entrant: TypeAlias = Call | list[Call]


class Row(NamedTuple):
    """A line of a table. Its first field names the work."""

    fields: tuple[str, ...]
    # Our time or memory as a multiple of the peer's, by which two releases are compared.
    cost: float | None = None


HEADER = Row(("work", "dungeon", "peer", "result", "target"))
PLENTY = 10**7  # As a start, it survives every route. As a cap, it allows them all.
BLANKS = None, dungeon.NO_ROUTE, dungeon.UNREACHED
UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}

_SECONDS_PER_SAMPLE = 0.0001
_SECONDS_PER_TURN = 0.008
_SECONDS_PER_RACE = 3


@dataclass
class Effort:
    """How long to measure. The command line sets it."""

    rounds: int = 12
    seed: int = 0
    jobs: int = 60
    sides: Sequence[int] = (3, 7, 16, 32, 64, 200, 1000, 4000)


effort = Effort()


def cells(shape: tuple[int, ...], dtype: str = "int32") -> Array:
    """Mostly losses, so that every cell matters. Unsigned cells can only be gains."""
    low, high = (-100, 10) if dtype.endswith("int8") else (-1000, 100)
    source = "int8" if dtype.endswith("int8") else "int16"
    values = np.random.default_rng(0).integers(low, high + 1, shape, source)
    return (abs(values) if dtype.startswith("u") else values).astype(dtype, copy=False)


def even_cells(shape: tuple[int, ...], seed: int = 0) -> Array:
    """As many gains as losses, so that the early exit can prove the answer."""
    grid = np.random.default_rng(seed).integers(-1000, 1001, shape, np.int32)
    grid[0, 0] = -1000  # So that the answer is not the floor.
    return grid


def walls_for(grids: Array) -> Array:
    """One cell in twenty of a square, or of each in a stack, but never every route."""
    walls = np.random.default_rng(1).integers(0, 20, grids.shape, np.uint8) == 0
    steps = np.arange(grids.shape[-1])
    walls[..., steps, steps] = walls[..., steps[1:], steps[:-1]] = False
    return walls


def require_agreement(*results: object) -> None:
    first, *others = (
        (each.start_health, each.path, each.health)
        if isinstance(each, dungeon.Route)
        else each
        for each in results
    )
    for other in others:
        if not np.all(other == first):
            raise SystemExit(f"the answers differ: {first} and {other}")


def race(*entrants: Entrant, agreeing: int = 0) -> list[float]:
    """The best seconds of each entrant. They take turns, so that all meet the same noise.

    The first `agreeing` of them must return the same.
    """
    teams = [each if isinstance(each, list) else [each] for each in entrants]
    if agreeing:
        require_agreement(*(call() for team in teams[:agreeing] for call in team))
    best = {call: seconds(call) for team in teams for call in team}
    give_up = time.perf_counter() + _SECONDS_PER_RACE
    for _ in range(effort.rounds):
        best = {call: turn(call, so_far) for call, so_far in best.items()}
        if time.perf_counter() > give_up:
            break
    return [min(best[call] for call in team) for team in teams]


def on_new_grids(
    grids: Sequence[Array], ours: Solve, numba: list[Solve], *others: Solve
) -> list[float]:
    """The seconds for one grid. A repeated grid would teach the processor its branches."""
    for build in numba:
        answer, theirs = ours(grids[0]), build(grids[0])
        require_agreement(theirs if answer is None and theirs in BLANKS else answer, theirs)
    teams = [ours], numba, *([other] for other in others)
    seconds = race(*([partial(_each, solve, grids) for solve in team] for team in teams))
    return [each / len(grids) for each in seconds]


def _each(solve: Solve, grids: Sequence[Array]) -> None:
    for grid in grids:
        solve(grid)


def turn(call: Call, best: float, length: float = _SECONDS_PER_TURN) -> float:
    """Try for a while to beat the best time so far."""
    stop = time.perf_counter() + length
    while True:
        best = min(best, seconds(call, 1 + int(_SECONDS_PER_SAMPLE / best)))
        if time.perf_counter() > stop:
            return best


def seconds(call: Call, repeats: int = 1) -> float:
    start = time.perf_counter()
    for _ in repeat(None, repeats):
        call()
    return (time.perf_counter() - start) / repeats


def in_new_process(code: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", dedent(code)]))


def duration(seconds: float) -> str:
    unit = next((unit for unit, size in UNITS.items() if seconds >= size * 0.995), "ns")
    return f"{float(f'{seconds / UNITS[unit]:.2g}'):g} {unit}"


def times(ratio: float) -> str:
    """To two digits, which is all that a shared machine gives."""
    return (
        f"{ratio:.{2 if ratio < 0.995 else 1}f}x"
        if ratio < 9.95
        else f"{float(f'{ratio:.2g}'):.0f}x"
    )


def verdict(speed: float, target: float | None) -> str:
    if target is None:
        return ""
    return f"{target:.3g}x: {'met' if speed >= target else '**missed**'}"


def faster(
    work: str, ours: float, peer: str, theirs: float, target: float | None = None
) -> Row:
    """A row that gives our speed as a multiple of the peer's."""
    speed = theirs / ours
    fields = (
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        f"{times(speed)} the speed",
    )
    return Row((*fields, verdict(speed, target)), ours / theirs)


def within(work: str, ours: float, peer: str, theirs: float) -> Row:
    """A row that gives our time as a multiple of the peer's."""
    cost = ours / theirs
    result = f"{times(cost)} the time"
    return Row((work, duration(ours), f"{peer}: {duration(theirs)}", result, ""), cost)


def beside_reading(work: str, seconds: Sequence[float]) -> Row:
    """From our seconds, Numba's, and those of only reading the input."""
    ours, numba, read = seconds
    peers = f"Numba: {duration(numba)}; reading: {duration(read)}"
    results = f"{times(numba / ours)}; {times(read / ours)} the speed"
    return Row((work, duration(ours), peers, results, ""), ours / numba)


def markdown(rows: Sequence[Row]) -> str:
    header, *body = (row.fields for row in rows)
    return "\n".join(map(markdown_row, [header, ("---",) * len(header), *body]))


def markdown_row(fields: Sequence[str]) -> str:
    return f"| {' | '.join(fields)} |"
