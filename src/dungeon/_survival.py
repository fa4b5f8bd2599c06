"""Which cells lie on no surviving route. Pictures dim those, in the terminal too."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from . import _backend
from ._input import NO_ROUTE, UNREACHED, Cell, Level, Options, open_level
from ._input.buffers import Foreign
from ._input.doors import DoorIndex
from ._results import Misfit

# In cells. Either kind of table then takes up to about half a gigabyte.
_LARGEST_ARRAY = 1 << 26
_LARGEST_LISTS = 1 << 24
_WORTH_NUMPY = 1 << 20

TOO_LARGE = "the grid is too large to dim the cells that no route crosses"


def off_every_route_of(
    grid: object, options: dict[str, object], rows: Sequence[int], columns: Sequence[int]
) -> set[Cell] | None:
    """`off_every_route`, from the arguments of `final_health`."""
    return off_every_route(open_level(grid, Options.among(options)), rows, columns)


def off_every_route(
    level: Level, rows: Sequence[int], columns: Sequence[int]
) -> set[Cell] | None:
    """Such cells among these rows and columns; or None if the grid's tables are too large.

    A cell is on a surviving route if the most health that can arrive there meets its need.
    """
    limits = level.limits
    if (need_at := _table(replace(level, limits=limits._replace(start=None)))) is None:
        return None
    needs = {(i, j): need_at(i, j) for i in rows for j in columns}
    del need_at  # Only one table is held at a time.
    held_at = _table(replace(level, limits=limits._replace(finish=limits.floor)))
    if held_at is None:
        return None
    entrances = DoorIndex(level.entrances, level.height, level.width)

    def arriving(move: str, i: int, j: int) -> int | None:
        """The health that a move from this cell brings."""
        if i < 0 or j < 0 or (held := held_at(i, j)) is None:
            return None
        return held + level.gains_in(move, i, j, j + 1)[0] if move in level.planes else held

    def is_crossed(i: int, j: int, need: int) -> bool:
        start = limits.start if entrances.in_row(i, range(j, j + 1)) else None
        arrivals = start, arriving("down", i - 1, j), arriving("right", i, j - 1)
        return any(health is not None and health >= need for health in arrivals)

    return {
        cell for cell, need in needs.items() if need is None or not is_crossed(*cell, need)
    }


def _table(level: Level) -> Callable[[int, int], int | None] | None:
    """Gives the entries of a level's table, with None for no route."""
    size = level.height * level.width
    if _WORTH_NUMPY < size <= _LARGEST_ARRAY:  # An array takes less room than lists do.
        with suppress(ImportError, Misfit, MemoryError):
            array: Foreign = _backend.solver.table(replace(level, as_array=True))
            blank = UNREACHED if level.is_forwards else NO_ROUTE
            return lambda i, j: None if (entry := array.item(i, j)) == blank else entry
    if size <= _LARGEST_LISTS:
        with suppress(MemoryError):
            rows: Foreign = _backend.solver.table(replace(level, as_array=False))
            return lambda i, j: rows[i][j]
    return None
