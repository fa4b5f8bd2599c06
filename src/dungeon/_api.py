"""The public calls. Their exact types are in `__init__.pyi`.

There are two ways into the solver. A compiled twin stands in front of each call on one
grid, and answers plain input itself. A batch asks its twin from `_solve_each`. For other
input, and for any error, the body here opens the arguments once, as a `Level` or a `Batch`,
and hands that to the solver.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TypeAlias

from . import _backend, _batch, _min_cap, _play, _play_batch
from ._decimals import from_units, too_large
from ._input import NO_START, Batch, Level, Options, open_batch, open_level
from ._input.options import open_scale
from ._results import Finding, Misfit

# The calls check their own arguments. Checkers that read hints at run time, as beartype and
# pydantic do, would refuse or convert good ones under any narrower type.
Grid: TypeAlias = object
Integer: TypeAlias = object
Number: TypeAlias = object
Each: TypeAlias = object  # One number for all, or one for each grid.
_Solve: TypeAlias = Callable[[Level], object]

_FIRST_CELL = (0, 0)  # As a default, it shows that the caller gave no entrance.


def _ask(finding: Finding, grid: Grid, options: Options) -> object:
    """Answer a call on one grid."""
    return _finished(lambda: _solve(finding, open_level(grid, options)), "grid", options)


def _ask_each(finding: Finding, grids: Grid, options: Options) -> object:
    """Answer a call on many grids."""
    return _finished(lambda: _solve_each(finding, grids, options), "grids", options)


def _finished(solve: Callable[[], object], name: str, options: Options) -> object:
    """The solvers count in whole units. This gives their result its decimals."""
    try:
        result = solve()
    except Misfit as misfit:
        if options.decimals is None:
            raise misfit.as_overflow() from None
        raise too_large(misfit.place) from None
    if options.decimals is None:
        return result
    is_forwards = options.start is not NO_START
    return from_units(result, open_scale(options.decimals), is_forwards, name)


def _solve(finding: Finding, level: Level) -> object:
    if not level.is_chunked:
        return getattr(_backend.solver, finding.name)(level)
    from . import _dask  # It is imported late, because it imports Dask and NumPy.

    return getattr(_dask, finding.name)(level)


def _solve_each(finding: Finding, grids: Grid, options: Options) -> object:
    # The compiled twin is asked first, because to open a batch in Python takes as long as
    # to solve a small stack.
    results = _backend.solver.answer_plain_stack((grids, *options), finding)
    if results is not NotImplemented:
        return results
    batch = open_batch(grids, options, requires_start=finding is not Finding.route)
    if batch.is_chunked and finding is not Finding.health:
        from . import _dask

        _dask.refuse_batch(finding, batch)
    return _answer(partial(_batch.answer_all, finding), batch, partial(_solve, finding))


def _answer(
    answer: Callable[[Batch, _Solve], object], batch: Batch, solve: _Solve
) -> object:
    """Answer a batch here, or in pieces where its chunks lie."""
    if not batch.is_chunked:
        return answer(batch, solve)
    from . import _dask

    return _dask.answer_all(answer, batch, solve)


@_backend.with_twin
def min_health(
    grid: Grid,
    *,
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    finish: Number = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find the least starting health that survives some route through a grid.

    A route goes from an entrance to an exit by moves right and down. Each move adds its
    gain, and then the cell entered adds its: `health = min(health + gain, cap)`.

    Parameters
    ----------
    grid
        Integers of any size, as rows, a 2-D buffer, or anything with `__array__`.
        Without `decimals`, floats must be whole. It is read in place and never changed.
    walls
        Bools or 0 and 1, in the grid's shape. A wall cannot be entered, and the value
        under it is ignored.
    floor
        Health must be at least this at the start and after every move and cell.
    cap
        Health never exceeds this, at the start or after any move or cell.
    finish
        Health must be at least this after the exit's cell.
    threads
        The most threads to use, or -1 for every core.
    entrances, exits
        One `(row, column)`, a sequence of them, or a side: "top", "bottom", "left" or
        "right". A negative index counts from the end.
    right, down
        What each move adds; a cost is negative. For m by n cells, an integer or an
        array that broadcasts to (m, n - 1) for `right`, and to (m - 1, n) for `down`.
    decimals
        From 0 to 9. Each cell, move and limit then counts as `round(value * 10**decimals)`
        units, and each health in a result is a float, or float64 with infinite marks.

    Returns
    -------
    int, float or None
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
    return _ask(Finding.health, grid, Options.among(locals()))


@_backend.with_twin
def best_route(
    grid: Grid,
    *,
    start: Number = None,
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    finish: Number = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find a route that survives on the least health, or leaves the most from `start`.

    Without `start`, it begins at the first entrance with the least need, takes the move
    that needs less, down on a tie, and ends at an exit unless going on needs less. With
    `start`, it ends at the first exit with the most health, and comes from above on a tie.
    The other parameters are those of `min_health`.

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
    start = NO_START if start is None else start
    return _ask(Finding.route, grid, Options.among(locals()))


@_backend.with_twin
def health_table(
    grid: Grid,
    *,
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    finish: Number = None,
    threads: Integer = 1,
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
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
    return _ask(Finding.table, grid, Options.among(locals()))


@_backend.with_twin
def reach_table(
    grid: Grid,
    start: Number,
    *,
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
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
    return _ask(Finding.table, grid, Options.among(locals()))


@_backend.with_twin
def final_health(
    grid: Grid,
    start: Number,
    *,
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    finish: Number = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find the most health that can be left after an exit.

    Parameters
    ----------
    start
        The health before the first cell; at most `cap`. The other parameters are
        those of `min_health`.

    Returns
    -------
    int, float or None
        None if no route survives and leaves `finish`, which is when `start` is below
        `min_health`.

    Examples
    --------
    >>> grid = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
    >>> final_health(grid, 6), final_health(grid, 7), final_health(grid, 8)
    (None, 1, 36)
    """
    return _ask(Finding.health, grid, Options.among(locals()))


def min_cap(
    grid: Grid,
    start: Number = None,
    *,
    walls: object = None,
    floor: Number = 1,
    finish: Number = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find the least `cap` under which some route survives: the smallest battery.

    Parameters
    ----------
    start
        The health before the first cell, and so the least that the answer can be. Without
        it, the route starts full. The other parameters are those of `min_health`.

    Returns
    -------
    int, float or None
        None if no cap is enough.

    Examples
    --------
    >>> road = [[50, -4, -4]]
    >>> min_health(road), min_cap(road), min_cap(road, finish=5)
    (1, 9, 13)
    >>> min_cap([[-3, 9, -8]], start=4), min_cap([[-3, 9, -8]], start=3)
    (9, None)
    """
    start = NO_START if start is None else start
    options = Options.among(locals())

    def search() -> object:
        return _min_cap.least_cap(
            open_level(grid, options), partial(_solve, Finding.health)
        )

    return _finished(search, "grid", options._replace(start=NO_START))


def min_health_batch(
    grids: Grid,
    *,
    walls: object = None,
    floor: Each = 1,
    cap: Each = None,
    finish: Each = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find `min_health` of each of many grids.

    Parameters
    ----------
    grids
        A 3-D buffer, which is fastest, a column of Arrow or Polars, or any iterable of
        grids of any shapes.
    walls, right, down
        One for each grid, or a single 2-D one for all.
    floor, cap, finish
        One integer for all, or a sequence with one for each grid. The other parameters
        are those of `min_health`, and hold for every grid.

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
    >>> min_health_batch([[[-3, 5]], [[0], [-9]]], cap=[None, 9])
    [4, None]
    """
    return _ask_each(Finding.health, grids, Options.among(locals()))


def final_health_batch(
    grids: Grid,
    start: Each,
    *,
    walls: object = None,
    floor: Each = 1,
    cap: Each = None,
    finish: Each = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find `final_health` of each of many grids.

    It is as `min_health_batch`, but `start` too may be one for each grid, and an array has
    `UNREACHED` where every route dies.

    Examples
    --------
    >>> final_health_batch([[[-3, 5]], [[0], [-9]]], [4, 9])
    [6, None]
    """
    return _ask_each(Finding.health, grids, Options.among(locals()))


def best_route_batch(
    grids: Grid,
    *,
    start: Each = None,
    walls: object = None,
    floor: Each = 1,
    cap: Each = None,
    finish: Each = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find `best_route` of each of many grids. Parameters are as in `final_health_batch`.

    Returns
    -------
    Routes or list
        `Routes` if `grids` is a 3-D array with `__array__`. Otherwise a list, with a
        `Route` or None for each grid.

    Examples
    --------
    >>> [route.moves for route in best_route_batch([[[-3, 5]], [[0], [-9]]])]
    ['R', 'D']
    """
    start = NO_START if start is None else start
    return _ask_each(Finding.route, grids, Options.among(locals()))


def min_cap_batch(
    grids: Grid,
    start: Each = None,
    *,
    walls: object = None,
    floor: Each = 1,
    finish: Each = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find `min_cap` of each of many grids.

    It is as `min_health_batch`, but `start` too may be one for each grid. An array has
    `NO_ROUTE` where no cap is enough.

    Examples
    --------
    >>> min_cap_batch([[[50, -4, -4]], [[0], [-9]]], start=[1, 9])
    [9, None]
    """
    start = NO_START if start is None else start
    options = Options.among(locals())

    def search() -> object:
        batch = open_batch(grids, options, requires_start=False)
        return _answer(_min_cap.least_caps, batch, partial(_solve, Finding.health))

    # A cap is marked as a need is, even when there is a start.
    return _finished(search, "grids", options._replace(start=NO_START))


def health_table_batch(
    grids: Grid,
    *,
    walls: object = None,
    floor: Each = 1,
    cap: Each = None,
    finish: Each = None,
    threads: Integer = 1,
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find `health_table` of each of many grids. Parameters are as in `min_health_batch`.

    Returns
    -------
    numpy.ndarray or list
        If `grids` is a 3-D array with `__array__`, one int64 array of its shape. Otherwise
        a list of the tables.

    Examples
    --------
    >>> health_table_batch([[[-3, 5]], [[0], [-9]]])
    [[[4, 1]], [[10], [10]]]
    """
    return _ask_each(Finding.table, grids, Options.among(locals()))


def reach_table_batch(
    grids: Grid,
    start: Each,
    *,
    walls: object = None,
    floor: Each = 1,
    cap: Each = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Find `reach_table` of each of many grids.

    It takes what `final_health_batch` does, and returns what `health_table_batch` does.

    Examples
    --------
    >>> reach_table_batch([[[-3, 5]], [[0], [-9]]], 4)
    [[[1, 6]], [[4], [None]]]
    """
    return _ask_each(Finding.table, grids, Options.among(locals()))


@_backend.with_twin
def play(
    grid: Grid,
    moves: object,
    start: Number,
    *,
    entrance: object = (0, 0),
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Tell what happens on given moves. Only the cells on them are read.

    Parameters
    ----------
    moves
        "R" for each move right and "D" for each move down, in either case; or a row of
        `Routes.moves`. They may stop anywhere.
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
    options = Options.among(locals())
    return _finished(lambda: _play.play(grid, moves, entrance, options), "grid", options)


def play_batch(
    grids: Grid,
    moves: object,
    start: Each,
    *,
    entrance: object = _FIRST_CELL,
    walls: object = None,
    floor: Each = 1,
    cap: Each = None,
    finish: Each = None,
    threads: Integer = 1,
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Play many given routes: replays on one level, or one plan under many scenarios.

    Whatever has one for each play must have the same length. A bad move is no error here,
    so that one cheat does not fail the others. Only the cells on the moves are read.

    Parameters
    ----------
    grids
        One 2-D grid for all plays, or one for each as in `min_health_batch`.
    moves
        One string for all plays, or a sequence, an array or a column with one for each.
        Or integers as in `Routes.moves`, 1-D for all or 2-D. Or `Routes`, which brings its
        own entrances.
    entrance
        The `(row, column)` where every play begins. The other parameters are those of
        `final_health_batch`.

    Returns
    -------
    Plays
        Its members are arrays if `grids` or `moves` has `__array__` or is `Routes`.
        Otherwise they are lists.

    Examples
    --------
    >>> grid = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
    >>> plays = play_batch(grid, ["RRDD", "DDRR", "RR", "RRR"], 7)
    >>> plays.finished, plays.need, plays.bad_move
    ([True, False, False, False], [7, 8, 6, None], [-1, -1, -1, 2])
    """
    options = Options.among(locals())
    if entrance is None:
        raise TypeError("entrance is None; a cell must be (row, column)")
    door = None if entrance is _FIRST_CELL else entrance
    return _finished(
        lambda: _play_batch.play_all(grids, moves, door, options), "grids", options
    )


def plot(
    grid: Grid,
    route: object = None,
    ax: object = None,
    *,
    start: Number = None,
    walls: object = None,
    floor: Number = 1,
    cap: Number = None,
    finish: Number = None,
    threads: Integer = 1,
    entrances: object = (0, 0),
    exits: object = (-1, -1),
    right: object = 0,
    down: object = 0,
    decimals: Integer = None,
) -> object:
    """Draw the grid as a heat map with a route, beside the health along that route.

    It needs Matplotlib, which the extra `plot` installs. The labels of a frame or an xarray
    go on the axes.

    Parameters
    ----------
    route
        A `Route` or a `Play` to draw. Without it, that of `best_route` is drawn.
    ax
        The `Axes` on which to draw the map alone, with its title and legend. Without it,
        the whole picture is a new figure of pyplot, which a notebook shows.
    start
        With it, the cells on no surviving route are dimmed. The other parameters are those
        of `best_route`.

    Returns
    -------
    matplotlib.axes.Axes
        Those of the map. Save the picture with `.figure.savefig(path)`.
    """
    start = NO_START if start is None else start
    options = Options.among(locals())
    if find_spec("matplotlib") is None:
        raise ImportError("plot needs Matplotlib; install it, or dungeon-dp[plot]")
    from . import _plot

    return _plot.plot(grid, route, ax, options)


class Solution:
    """`min_health` under the name that LeetCode code calls.

    Examples
    --------
    >>> Solution().calculateMinimumHP([[-3, 5]])
    4
    """

    def calculateMinimumHP(self, dungeon: Grid) -> int:
        answer = min_health(dungeon)
        assert type(answer) is int  # With no walls or cap, there is always a route.
        return answer
