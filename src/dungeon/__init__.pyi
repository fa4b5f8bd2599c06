"""The public names. Without walls, a cap, doors or a start, there is always a route."""

from collections.abc import Iterable
from typing import Any, TypeAlias, TypedDict, overload, type_check_only

from numpy import int64
from numpy.typing import NDArray
from typing_extensions import Unpack

from ._api import Array, Each, Grid, Plain, Solution, play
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
    "final_health_batch",
    "health_table",
    "health_table_batch",
    "min_health",
    "min_health_batch",
    "play",
    "reach_table",
    "reach_table_batch",
]

__version__: str

_Doors: TypeAlias = str | Iterable[object] | Array
_Rows: TypeAlias = list[list[int | None]]
_Tables: TypeAlias = list[Any] | Any  # Each is as its single call gives it.

@type_check_only
class _Moves(TypedDict, total=False):
    right: object
    down: object
    threads: int

@type_check_only
class _Sure(_Moves, total=False):
    walls: None
    floor: int
    cap: None
    finish: int | None

@type_check_only
class _Rules(_Moves, total=False):
    walls: object
    floor: int
    cap: int | None

@type_check_only
class _FromEntrances(_Rules, total=False):
    entrances: _Doors

@type_check_only
class _ToExits(_Rules, total=False):
    exits: _Doors
    finish: int | None

@type_check_only
class _Trip(_FromEntrances, _ToExits): ...

@type_check_only
class _AllSure(_Moves, total=False):
    walls: None
    floor: Each
    cap: None
    finish: Each | None

@type_check_only
class _AllRules(_Moves, total=False):
    walls: object
    floor: Each
    cap: Each | None

@type_check_only
class _AllFromEntrances(_AllRules, total=False):
    entrances: _Doors

@type_check_only
class _AllToExits(_AllRules, total=False):
    exits: _Doors
    finish: Each | None

@type_check_only
class _AllTrips(_AllFromEntrances, _AllToExits): ...

@overload
def min_health(grid: Grid, **options: Unpack[_Sure]) -> int: ...
@overload
def min_health(grid: Grid, **options: Unpack[_Trip]) -> int | None: ...
@overload
def best_route(grid: Grid, *, start: None = None, **options: Unpack[_Sure]) -> Route: ...
@overload
def best_route(
    grid: Grid, *, start: int | None = None, **options: Unpack[_Trip]
) -> Route | None: ...
def final_health(grid: Grid, start: int, **options: Unpack[_Trip]) -> int | None: ...
@overload
def health_table(grid: Array, **options: Unpack[_ToExits]) -> NDArray[int64]: ...
@overload
def health_table(grid: Plain, **options: Unpack[_Sure]) -> list[list[int]]: ...
@overload
def health_table(grid: Plain, **options: Unpack[_ToExits]) -> _Rows: ...
@overload
def reach_table(
    grid: Array, start: int, **options: Unpack[_FromEntrances]
) -> NDArray[int64]: ...
@overload
def reach_table(grid: Plain, start: int, **options: Unpack[_FromEntrances]) -> _Rows: ...
@overload
def min_health_batch(grids: Array, **options: Unpack[_AllTrips]) -> NDArray[int64]: ...
@overload
def min_health_batch(grids: Plain, **options: Unpack[_AllSure]) -> list[int]: ...
@overload
def min_health_batch(grids: Plain, **options: Unpack[_AllTrips]) -> list[int | None]: ...
@overload
def final_health_batch(
    grids: Array, start: Each, **options: Unpack[_AllTrips]
) -> NDArray[int64]: ...
@overload
def final_health_batch(
    grids: Plain, start: Each, **options: Unpack[_AllTrips]
) -> list[int | None]: ...
@overload
def health_table_batch(
    grids: NDArray[Any], **options: Unpack[_AllToExits]
) -> NDArray[int64]: ...
@overload
def health_table_batch(grids: Grid, **options: Unpack[_AllToExits]) -> _Tables: ...
@overload
def reach_table_batch(
    grids: NDArray[Any], start: Each, **options: Unpack[_AllFromEntrances]
) -> NDArray[int64]: ...
@overload
def reach_table_batch(
    grids: Grid, start: Each, **options: Unpack[_AllFromEntrances]
) -> _Tables: ...
