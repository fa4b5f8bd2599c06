"""The public calls: signatures, documentation, and the way to each solver."""

from __future__ import annotations

from . import _backend
from ._arrays import is_dask
from ._batch import solve_batch
from ._options import Options
from ._solve import least_health, most_health_left, need_table

TYPE_CHECKING = False  # Importing typing would double the time to import this package.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Protocol, TypeAlias, overload

    from numpy import int64
    from numpy.typing import NDArray
    from typing_extensions import Buffer

    from ._route import Route

    class Array(Protocol):
        def __array__(self) -> Any: ...

    Plain: TypeAlias = Iterable[Any] | Buffer
    Grid: TypeAlias = Array | Plain


if TYPE_CHECKING:

    @overload
    def min_health(
        grid: Grid,
        *,
        walls: None = None,
        floor: int = 1,
        cap: None = None,
        threads: int = 1,
    ) -> int: ...
    @overload
    def min_health(
        grid: Grid,
        *,
        walls: object = None,
        floor: int = 1,
        cap: int | None = None,
        threads: int = 1,
    ) -> int | None: ...


def min_health(
    grid: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
) -> int | None:
    """Find the least starting health that survives some route through a grid.

    A route goes from the top-left cell to the bottom-right one by moves right and
    down. Entering a cell sets `health = min(health + cell, cap)`.

    Parameters
    ----------
    grid
        Integers of any size, as rows, a 2-D buffer, or anything with `__array__`.
        Floats are accepted if they are whole. It is read in place and never changed.
    walls
        Bools or 0 and 1, in the grid's shape. A wall cannot be entered, and the value
        under it is ignored.
    floor
        Health must be at least this at the start and after every cell.
    cap
        Health never exceeds this, at the start or after any cell.
    threads
        The most threads to use, or -1 for every core.

    Returns
    -------
    int or None
        The exact answer, or None if walls or the cap leave no route.

    Raises
    ------
    GridError
        If the grid or the walls are malformed. It names the first bad place.

    Examples
    --------
    >>> min_health([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    7
    >>> min_health([[5, -4, -4]]), min_health([[5, -4, -4]], cap=6)
    (4, None)
    """
    answer: int | None = _backend.solve_at_once(grid, walls, floor, cap, threads)
    if answer is NotImplemented:
        return least_health(grid, walls, Options(floor, cap, threads))
    return answer


if TYPE_CHECKING:

    @overload
    def best_route(
        grid: Grid,
        *,
        walls: None = None,
        floor: int = 1,
        cap: None = None,
        threads: int = 1,
    ) -> Route: ...
    @overload
    def best_route(
        grid: Grid,
        *,
        walls: object = None,
        floor: int = 1,
        cap: int | None = None,
        threads: int = 1,
    ) -> Route | None: ...


def best_route(
    grid: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
) -> Route | None:
    """Find a route that survives on the least starting health.

    At each cell the route steps to the neighbour with the smaller need, and down on
    a tie. The parameters are those of `min_health`.

    Returns
    -------
    Route or None
        None if walls or the cap leave no route.

    Examples
    --------
    >>> route = best_route([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
    >>> route.start_health, route.moves, route.health
    (7, 'RRDD', (5, 2, 5, 6, 1))
    """
    from ._trace import find_route

    return find_route(grid, walls, Options(floor, cap, threads))


if TYPE_CHECKING:

    @overload
    def health_table(
        grid: Array,
        *,
        walls: object = None,
        floor: int = 1,
        cap: int | None = None,
        threads: int = 1,
    ) -> NDArray[int64]: ...
    @overload
    def health_table(
        grid: Plain,
        *,
        walls: None = None,
        floor: int = 1,
        cap: None = None,
        threads: int = 1,
    ) -> list[list[int]]: ...
    @overload
    def health_table(
        grid: Plain,
        *,
        walls: object = None,
        floor: int = 1,
        cap: int | None = None,
        threads: int = 1,
    ) -> list[list[int | None]]: ...


def health_table(
    grid: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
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
    return need_table(grid, walls, Options(floor, cap, threads))


def final_health(
    grid: Grid,
    start: int,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
) -> int | None:
    """Find the most health that can be left after the last cell.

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
    options = Options(floor, cap, threads)
    return most_health_left(grid, options.check_start(start), walls, options)


if TYPE_CHECKING:

    @overload
    def min_health_batch(
        grids: Array,
        *,
        walls: object = None,
        floor: int = 1,
        cap: int | None = None,
        threads: int = 1,
    ) -> NDArray[int64]: ...
    @overload
    def min_health_batch(
        grids: Plain,
        *,
        walls: None = None,
        floor: int = 1,
        cap: None = None,
        threads: int = 1,
    ) -> list[int]: ...
    @overload
    def min_health_batch(
        grids: Plain,
        *,
        walls: object = None,
        floor: int = 1,
        cap: int | None = None,
        threads: int = 1,
    ) -> list[int | None]: ...


def min_health_batch(
    grids: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
) -> Any:
    """Find `min_health` of each of many grids.

    Parameters
    ----------
    grids
        A 3-D buffer, which is fastest, or any iterable of grids of any shapes.
    walls
        One mask per grid. The other parameters are those of `min_health`.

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
    options = Options(floor, cap, threads)
    wants_array = hasattr(grids, "__array__")
    if is_dask(grids) or is_dask(walls):
        from ._dask import solve_chunked_batch

        return solve_chunked_batch(grids, walls, options, wants_array)
    return solve_batch(grids, walls, options, wants_array)


class Solution:
    """`min_health` under the name that LeetCode code calls.

    Examples
    --------
    >>> Solution().calculateMinimumHP([[-3, 5]])
    4
    """

    def calculateMinimumHP(self, dungeon: Grid) -> int:
        return min_health(dungeon)
