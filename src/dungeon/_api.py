"""The public calls. Each goes to the backend, or to `_dask` if a plane is chunked.

The calls on one grid give way to their compiled twins, which come back here only for
Dask. Their overloads are in `__init__.pyi`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias

from . import _backend, _fallback
from ._input import NO_START, Chunked, open_batch
from ._input.opening import open_planes
from ._play import play_level
from ._results import Play


class Array(Protocol):
    def __array__(self) -> Any: ...


class Buffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


Plain: TypeAlias = Iterable[Any] | Buffer
Grid: TypeAlias = Array | Plain


@_backend.prefer_compiled
def min_health(
    grid: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> Any:
    """Find the least starting health that survives some route through a grid.

    A route goes from an entrance to an exit by moves right and down. Each move adds its
    gain, and then the cell entered adds its: `health = min(health + gain, cap)`.

    Parameters
    ----------
    grid
        Integers of any size, as rows, a 2-D buffer, or anything with `__array__`.
        Floats are accepted if they are whole. It is read in place and never changed.
    walls
        Bools or 0 and 1, in the grid's shape. A wall cannot be entered, and the value
        under it is ignored.
    floor
        Health must be at least this at the start and after every move and cell.
    cap
        Health never exceeds this, at the start or after any move or cell.
    threads
        The most threads to use, or -1 for every core.
    entrances, exits
        One `(row, column)`, a sequence of them, or a side: "top", "bottom", "left" or
        "right". A negative index counts from the end.
    right, down
        What each move adds; a cost is negative. For m by n cells, an integer or an
        array that broadcasts to (m, n - 1) for `right`, and to (m - 1, n) for `down`.

    Returns
    -------
    int or None
        The exact answer, or None if walls, the cap or the doors leave no route.

    Raises
    ------
    GridError
        If the grid, the walls or the moves are malformed. It names the first bad place.

    Examples
    --------
    >>> min_health([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    7
    >>> min_health([[5, -4, -4]]), min_health([[5, -4, -4]], cap=6)
    (4, None)
    >>> min_health([[-2, -3, 3], [-5, -10, 1]], entrances="top", down=-4)
    2
    """
    try:
        return _fallback.min_health(
            grid, walls, floor, cap, threads, entrances, exits, right, down
        )
    except Chunked:
        pass
    return _dask().health(grid, walls, floor, cap, threads, entrances, exits, right, down)


@_backend.prefer_compiled
def best_route(
    grid: Grid,
    *,
    start: int | None = None,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> Any:
    """Find a route that survives on the least health, or leaves the most from `start`.

    Without `start`, it begins at the first entrance with the least need, takes the move
    that needs less, down on a tie, and ends at the first exit met. With `start`, it ends
    at the first exit with the most health, and comes from above on a tie. The other
    parameters are those of `min_health`.

    Returns
    -------
    Route or None
        None if no route survives.

    Examples
    --------
    >>> grid = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
    >>> route = best_route(grid)
    >>> route.start_health, route.moves, route.health
    (7, 'RRDD', (5, 2, 5, 6, 1))
    >>> best_route(grid, start=8).health
    (6, 1, 11, 41, 36)
    """
    try:
        return _fallback.best_route(
            grid, walls, floor, cap, threads, entrances, exits, right, down, start
        )
    except Chunked:
        pass
    arguments = grid, walls, floor, cap, threads, entrances, exits, right, down
    return _dask().route(*arguments, NO_START if start is None else start)


@_backend.prefer_compiled
def health_table(
    grid: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> Any:
    """Find the health needed on entering each cell. Parameters are as in `min_health`.

    Returns
    -------
    numpy.ndarray or list of lists
        If `grid` has `__array__`, an int64 array with `NO_ROUTE` where a cell has no
        route. Otherwise lists, with None there.

    Raises
    ------
    OverflowError
        If the result is an array and a need does not fit it. Lists hold any size.

    Examples
    --------
    >>> health_table([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    [[7, 5, 2], [6, 11, 5], [1, 1, 6]]
    """
    try:
        return _fallback.health_table(
            grid, walls, floor, cap, threads, (0, 0), exits, right, down
        )
    except Chunked:
        raise _chunked_table_error("health_table") from None


@_backend.prefer_compiled
def reach_table(
    grid: Grid,
    start: int,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: object = (0, 0),
    right: object = 0,
    down: object = 0,
) -> Any:
    """Find the most health that can be held after each cell.

    The parameters are those of `final_health`.

    Returns
    -------
    numpy.ndarray or list of lists
        If `grid` has `__array__`, an int64 array with `UNREACHED` where no route arrives
        alive. Otherwise lists, with None there.

    Raises
    ------
    OverflowError
        If the result is an array and a health does not fit it. Lists hold any size.

    Examples
    --------
    >>> reach_table([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]], 7)
    [[5, 2, 5], [None, None, 6], [None, None, 1]]
    """
    try:
        return _fallback.reach_table(
            grid, walls, floor, cap, threads, entrances, (-1, -1), right, down, start
        )
    except Chunked:
        raise _chunked_table_error("reach_table") from None


@_backend.prefer_compiled
def final_health(
    grid: Grid,
    start: int,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> Any:
    """Find the most health that can be left after an exit.

    Parameters
    ----------
    start
        The health before the first cell; at most `cap`. The other parameters are
        those of `min_health`.

    Returns
    -------
    int or None
        None if every route dies, which is when `start` is below `min_health`.

    Examples
    --------
    >>> grid = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
    >>> final_health(grid, 6), final_health(grid, 7), final_health(grid, 8)
    (None, 1, 36)
    """
    try:
        return _fallback.final_health(
            grid, walls, floor, cap, threads, entrances, exits, right, down, start
        )
    except Chunked:
        pass
    arguments = grid, walls, floor, cap, threads, entrances, exits, right, down
    return _dask().health(*arguments, start)


def min_health_batch(
    grids: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> Any:
    """Find `min_health` of each of many grids.

    Parameters
    ----------
    grids
        A 3-D buffer, which is fastest, or any iterable of grids of any shapes.
    walls, right, down
        One per grid, or a single 2-D one for all. The other parameters are those of
        `min_health`, and hold for every grid.

    Returns
    -------
    numpy.ndarray or list
        If `grids` has `__array__`, an int64 array with `NO_ROUTE` where a grid has no
        route. Otherwise a list, with None there.

    Raises
    ------
    OverflowError
        If the result is an array and an answer does not fit it. Lists hold any size.

    Examples
    --------
    >>> min_health_batch([[[-3, 5]], [[0], [-9]]])
    [4, 10]
    """
    arguments = grids, walls, floor, cap, threads, entrances, exits, right, down
    try:
        batch = open_batch(*arguments)
    except Chunked:
        pass
    else:
        return _backend.solver.min_health_batch(
            batch, lambda *item: _dask().health_in_batch(batch, *item)
        )
    return _dask().health_of_each(*arguments)


def play(
    grid: Grid,
    moves: str,
    start: int,
    *,
    entrance: object = (0, 0),
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    right: object = 0,
    down: object = 0,
) -> Play:
    """Tell what happens on given moves. Only the cells on them are read.

    Parameters
    ----------
    moves
        "R" for each move right and "D" for each move down. They may stop anywhere.
    entrance
        The `(row, column)` of the first cell. The other parameters are those of
        `final_health`.

    Raises
    ------
    ValueError
        For another letter, a move off the grid or a wall on the way, even after a
        death. It gives the move's index.

    Examples
    --------
    >>> played = play([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]], "DDRR", 7)
    >>> played.survived, played.path, played.health, played.need
    (False, ((0, 0), (1, 0)), (5, 0), 8)
    """
    try:
        level = open_planes(grid, walls, right, down, floor, cap, start=start)
    except Chunked:
        raise TypeError("play does not take a Dask array; call .compute() first") from None
    return play_level(level, moves, entrance)


class Solution:
    """`min_health` under the name that LeetCode code calls.

    Examples
    --------
    >>> Solution().calculateMinimumHP([[-3, 5]])
    4
    """

    def calculateMinimumHP(self, dungeon: Grid) -> int:
        answer: int = min_health(dungeon)
        return answer


def _dask() -> Any:
    from . import _dask  # Late, because it imports Dask and NumPy.

    return _dask


def _chunked_table_error(call: str) -> TypeError:
    return TypeError(
        f"{call} does not take a Dask array, because the table is as large as "
        "the grid and would be gathered in one process; call .compute() first"
    )
