"""The public names. Without walls, a cap, doors or a start, there is always a route."""

from collections.abc import Iterable
from typing import TypeAlias, overload

from numpy import int64
from numpy.typing import NDArray

from ._api import Array, Grid, Plain, Solution, play
from ._backend import backend
from ._input import GridError
from ._results import NO_ROUTE, UNREACHED, Play, Route

__all__ = [
    "NO_ROUTE",
    "UNREACHED",
    "GridError",
    "Play",
    "Route",
    "Solution",
    "__version__",
    "backend",
    "best_route",
    "final_health",
    "health_table",
    "min_health",
    "min_health_batch",
    "play",
    "reach_table",
]

__version__: str

_Doors: TypeAlias = str | Iterable[object] | Array

@overload
def min_health(
    grid: Grid,
    *,
    walls: None = None,
    floor: int = 1,
    cap: None = None,
    threads: int = 1,
    right: object = 0,
    down: object = 0,
) -> int: ...
@overload
def min_health(
    grid: Grid,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> int | None: ...
@overload
def best_route(
    grid: Grid,
    *,
    start: None = None,
    walls: None = None,
    floor: int = 1,
    cap: None = None,
    threads: int = 1,
    right: object = 0,
    down: object = 0,
) -> Route: ...
@overload
def best_route(
    grid: Grid,
    *,
    start: int | None = None,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> Route | None: ...
@overload
def health_table(
    grid: Array,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> NDArray[int64]: ...
@overload
def health_table(
    grid: Plain,
    *,
    walls: None = None,
    floor: int = 1,
    cap: None = None,
    threads: int = 1,
    right: object = 0,
    down: object = 0,
) -> list[list[int]]: ...
@overload
def health_table(
    grid: Plain,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> list[list[int | None]]: ...
@overload
def reach_table(
    grid: Array,
    start: int,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    right: object = 0,
    down: object = 0,
) -> NDArray[int64]: ...
@overload
def reach_table(
    grid: Plain,
    start: int,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    right: object = 0,
    down: object = 0,
) -> list[list[int | None]]: ...
def final_health(
    grid: Grid,
    start: int,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> int | None: ...
@overload
def min_health_batch(
    grids: Array,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> NDArray[int64]: ...
@overload
def min_health_batch(
    grids: Plain,
    *,
    walls: None = None,
    floor: int = 1,
    cap: None = None,
    threads: int = 1,
    right: object = 0,
    down: object = 0,
) -> list[int]: ...
@overload
def min_health_batch(
    grids: Plain,
    *,
    walls: object = None,
    floor: int = 1,
    cap: int | None = None,
    threads: int = 1,
    entrances: _Doors = (0, 0),
    exits: _Doors = (-1, -1),
    right: object = 0,
    down: object = 0,
) -> list[int | None]: ...
