"""Play given moves. Only the cells on them are read, so nothing is swept."""

from . import _backend
from ._input import Level, Options, Unreadable, open_without_doors, quote
from ._input.doors import check_inside, open_cell
from ._input.faults import fault_at, fault_error
from ._input.limits import open_limits
from ._results import Path, Play, health_after_each, path_of

_MOVES = {"R": "right", "D": "down"}


def play_moves(grid: object, moves: object, entrance: object, options: Options) -> Play:
    floor, cap, start, _ = open_limits(options)
    plain = _backend.solver.read_path((grid, *options), moves, entrance)
    path, gains = plain or _read_path(open_without_doors(grid, options), moves, entrance)
    assert start is not None
    need = _need(gains, floor, cap)
    if start < floor:
        return Play(False, (), (), need)
    levels = health_after_each(gains, start, cap)
    for at, health in enumerate(levels):
        if health < floor:
            entered = (at + 1) // 2
            return Play(False, path[: entered + 1], (*levels[:at:2], health), need)
    return Play(True, path, tuple(levels[::2]), need)


def _read_path(level: Level, moves: object, entrance: object) -> tuple[Path, list[int]]:
    """The cells entered, and the gains of the first cell, the first move, and so on."""
    if level.is_chunked:
        raise TypeError("play does not take a Dask array; call .compute() first")
    if not isinstance(moves, str):
        raise TypeError(f"moves must be a string of R and D, not {type(moves).__name__}")
    moves = moves.replace("r", "R").replace("d", "D")
    row, column = open_cell(entrance, "entrance")
    check_inside([(row, column)], "entrance", (level.height, level.width), "grid")
    path = path_of((row % level.height, column % level.width), moves)
    first = _value(level, "cells", *path[0])
    if first is None:
        raise ValueError(f"the entrance {path[0]} is a wall")
    gains = [first]
    for at, (move, (i, j)) in enumerate(zip(moves, path[1:], strict=True)):
        name = f"moves[{at}] is {quote(move)}"
        if move not in _MOVES:
            raise ValueError(f"{name}; a move must be R or D")
        if i == level.height or j == level.width:
            raise ValueError(f"{name}, which leaves the grid from {path[at]}")
        gain = _value(level, _MOVES[move], *path[at])
        cell = _value(level, "cells", i, j)
        if gain is None or cell is None:
            raise ValueError(f"{name}, which enters the wall at {(i, j)}")
        gains += gain, cell
    return path, gains


def _value(level: Level, plane: str, i: int, j: int) -> int | None:
    try:
        if plane == "cells":
            return level.cells_in(i, j, j + 1)[0]
        return level.gains_in(plane, i, j, j + 1)[0]
    except Unreadable:
        pass
    for key in filter(level.planes.__contains__, (plane, "walls")):
        level.planes[key].check_row(i)
    raise fault_error(level, fault_at(level, i, j, plane))


def _need(gains: list[int], floor: int, cap: int | None) -> int | None:
    need = floor
    for gain in reversed(gains):
        need -= gain
        if need < floor:
            need = floor
        elif cap is not None and need > cap:
            return None
    return need
