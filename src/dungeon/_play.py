"""Play given moves in Python. Only the cells on them are read, so nothing is swept.

`_engine/walk.pyx` is the same walk, compiled. This one takes whatever that declines, and
words every error.
"""

from typing import NamedTuple

from ._input import Cell, Level, Limits, Options, Unreadable, open_without_doors, quote
from ._input.doors import DoorIndex, check_inside, open_cell
from ._input.faults import fault_at, fault_error
from ._input.given_moves import as_letters, integers_in
from ._input.moves import STEPS
from ._results import Play, Verdict, health_after_each

_MOVES = {"R": "right", "r": "right", "D": "down", "d": "down"}


class _Walk(NamedTuple):
    path: list[Cell]  # The cells entered, as far as any bad move.
    gains: list[int]  # Those of the first cell, the first move, the second cell, and so on.
    problem: str = ""  # What is wrong with the next move, as the end of a sentence.


def play(grid: object, moves: object, entrance: object, options: Options) -> Play:
    level = open_without_doors(grid, options)
    if level.is_chunked:
        raise TypeError("play does not take a Dask array; call .compute() first")
    if not isinstance(moves, str):
        moves = integers_in(moves, "moves")
    letters = as_letters(moves, "moves")
    assert letters is not None
    door = place_entrance(open_cell(entrance, "entrance"), level)
    path, gains, problem = _walk(level, letters, door)
    if not path:
        raise ValueError(f"the entrance {door} is a wall")
    if problem:
        at = len(path) - 1
        move = moves[at]
        if isinstance(moves, str):
            move = move.upper() if move in _MOVES else move
        elif letters[at] not in _MOVES:
            problem = "; a move must be 0 or 1, and -1 ends them"
        raise ValueError(f"moves[{at}] is {quote(move)}{problem}")
    return _outcome(path, gains, level.limits)


def judge(
    level: Level, limits: Limits, exits: DoorIndex, letters: str | None, entrance: Cell
) -> Verdict:
    """One play of a batch, in which a bad move is no error."""
    is_inside = 0 <= entrance[0] < level.height and 0 <= entrance[1] < level.width
    if letters is None or not is_inside:
        return False, False, 0, None, None, 0
    path, gains, problem = _walk(level, letters, entrance)
    if problem or not path:
        return False, False, 0, None, None, max(len(path) - 1, 0)
    played = _outcome(path, gains, limits)
    health = played.health[-1] if played.health else None
    row, column = path[-1]
    finished = (
        played.survived
        and played.health[-1] >= limits.finish
        and bool(exits.in_row(row, range(column, column + 1)))
    )
    return played.survived, finished, len(played.path), health, played.need, -1


def place_entrance(entrance: Cell, level: Level) -> Cell:
    """Check that it lies in the grid, and count it from the first cell."""
    check_inside(
        [entrance], "entrance", (level.height, level.width), level.planes["cells"].name
    )
    return entrance[0] % level.height, entrance[1] % level.width


def _walk(level: Level, letters: str, entrance: Cell) -> _Walk:
    """The path is empty if the entrance is a wall."""
    first = _value(level, "cells", *entrance)
    if first is None:
        return _Walk([], [])
    path = [entrance]
    gains = [first]
    for letter in letters:
        if letter not in _MOVES:
            return _Walk(path, gains, "; a move must be R or D")
        move = _MOVES[letter]
        i, j = path[-1][0] + STEPS[move][0], path[-1][1] + STEPS[move][1]
        if i == level.height or j == level.width:
            return _Walk(path, gains, f", which leaves the grid from {path[-1]}")
        gain = _value(level, move, *path[-1]) if move in level.planes else 0
        cell = _value(level, "cells", i, j)
        if gain is None or cell is None:
            return _Walk(path, gains, f", which enters the wall at {(i, j)}")
        path.append((i, j))
        gains += gain, cell
    return _Walk(path, gains)


def _value(level: Level, plane: str, i: int, j: int) -> int | None:
    """The gain of a cell or of a move from it; or None for a wall."""
    try:
        if plane == "cells":
            return level.cells_in(i, j, j + 1)[0]
        return level.gains_in(plane, i, j, j + 1)[0]
    except Unreadable:
        pass
    for key in plane, "walls":
        if key in level.planes:
            level.planes[key].check_row(i)
    raise fault_error(level, fault_at(level, i, j, plane))


def _outcome(path: list[Cell], gains: list[int], limits: Limits) -> Play:
    floor, cap, start, _ = limits
    assert start is not None
    need = _need(gains, limits)
    if start < floor:
        return Play(False, (), (), need)
    levels = health_after_each(gains, start, cap)
    for at, health in enumerate(levels):
        if health < floor:
            entered = (at + 1) // 2
            return Play(False, tuple(path[: entered + 1]), (*levels[:at:2], health), need)
    return Play(True, tuple(path), tuple(levels[::2]), need)


def _need(gains: list[int], limits: Limits) -> int | None:
    """The recurrence of the solver, along a single route."""
    floor, cap, _, need = limits
    for gain in reversed(gains):
        if cap is not None and need > cap:
            return None
        need = max(need - gain, floor)
    return None if cap is not None and need > cap else need
