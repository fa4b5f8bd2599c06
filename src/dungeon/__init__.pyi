"""The public names. Without walls, a cap, doors or a start, there is always a route."""

from collections.abc import Iterable
from typing import (
    Any,
    Literal,
    Protocol,
    SupportsIndex,
    SupportsInt,
    TypeAlias,
    TypedDict,
    overload,
    type_check_only,
)

from numpy import int64
from numpy.typing import NDArray
from typing_extensions import Buffer, Unpack

from ._backend import backend
from ._input import NO_ROUTE, UNREACHED, GridError
from ._results import Play, Route, Routes

__all__ = [
    "NO_ROUTE",
    "UNREACHED",
    "GridError",
    "Play",
    "Route",
    "Routes",
    "Solution",
    "__version__",
    "backend",
    "best_route",
    "best_route_batch",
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

@type_check_only
class _Array(Protocol):
    def __array__(self) -> Any: ...

_Int: TypeAlias = SupportsIndex
_Plain: TypeAlias = Iterable[object] | Buffer
_Grid: TypeAlias = _Array | _Plain
_Each: TypeAlias = _Int | Iterable[_Int | None] | _Array  # For all, or for each grid.
_Cell: TypeAlias = Iterable[SupportsInt] | _Array
_Side: TypeAlias = Literal["top", "bottom", "left", "right"]
_Doors: TypeAlias = _Side | _Cell | Iterable[_Cell]
_Rows: TypeAlias = list[list[int | None]]
_Tables: TypeAlias = list[Any] | Any  # Each is as its single call gives it.

@type_check_only
class _Moves(TypedDict, total=False):
    right: object
    down: object
    threads: _Int

@type_check_only
class _Sure(_Moves, total=False):
    walls: None
    floor: _Int
    cap: None
    finish: _Int | None

@type_check_only
class _Rules(_Moves, total=False):
    walls: object
    floor: _Int
    cap: _Int | None

@type_check_only
class _FromEntrances(_Rules, total=False):
    entrances: _Doors

@type_check_only
class _ToExits(_Rules, total=False):
    exits: _Doors
    finish: _Int | None

@type_check_only
class _Trip(_FromEntrances, _ToExits): ...

@type_check_only
class _AllSure(_Moves, total=False):
    walls: None
    floor: _Each
    cap: None
    finish: _Each | None

@type_check_only
class _AllRules(_Moves, total=False):
    walls: object
    floor: _Each
    cap: _Each | None

@type_check_only
class _AllFromEntrances(_AllRules, total=False):
    entrances: _Doors

@type_check_only
class _AllToExits(_AllRules, total=False):
    exits: _Doors
    finish: _Each | None

@type_check_only
class _AllTrips(_AllFromEntrances, _AllToExits): ...

@overload
def min_health(grid: _Grid, **options: Unpack[_Sure]) -> int: ...
@overload
def min_health(grid: _Grid, **options: Unpack[_Trip]) -> int | None: ...
@overload
def best_route(grid: _Grid, *, start: None = None, **options: Unpack[_Sure]) -> Route: ...
@overload
def best_route(
    grid: _Grid, *, start: _Int | None = None, **options: Unpack[_Trip]
) -> Route | None: ...
def final_health(grid: _Grid, start: _Int, **options: Unpack[_Trip]) -> int | None: ...
@overload
def health_table(grid: _Array, **options: Unpack[_ToExits]) -> NDArray[int64]: ...
@overload
def health_table(grid: _Plain, **options: Unpack[_Sure]) -> list[list[int]]: ...
@overload
def health_table(grid: _Plain, **options: Unpack[_ToExits]) -> _Rows: ...
@overload
def reach_table(
    grid: _Array, start: _Int, **options: Unpack[_FromEntrances]
) -> NDArray[int64]: ...
@overload
def reach_table(grid: _Plain, start: _Int, **options: Unpack[_FromEntrances]) -> _Rows: ...
@overload
def min_health_batch(grids: _Array, **options: Unpack[_AllTrips]) -> NDArray[int64]: ...
@overload
def min_health_batch(grids: _Plain, **options: Unpack[_AllSure]) -> list[int]: ...
@overload
def min_health_batch(grids: _Plain, **options: Unpack[_AllTrips]) -> list[int | None]: ...
@overload
def final_health_batch(
    grids: _Array, start: _Each, **options: Unpack[_AllTrips]
) -> NDArray[int64]: ...
@overload
def final_health_batch(
    grids: _Plain, start: _Each, **options: Unpack[_AllTrips]
) -> list[int | None]: ...
@overload
def best_route_batch(
    grids: NDArray[Any], *, start: _Each | None = None, **options: Unpack[_AllTrips]
) -> Routes: ...
@overload
def best_route_batch(
    grids: _Grid, *, start: _Each | None = None, **options: Unpack[_AllTrips]
) -> list[Route | None] | Any: ...
@overload
def health_table_batch(
    grids: NDArray[Any], **options: Unpack[_AllToExits]
) -> NDArray[int64]: ...
@overload
def health_table_batch(grids: _Grid, **options: Unpack[_AllToExits]) -> _Tables: ...
@overload
def reach_table_batch(
    grids: NDArray[Any], start: _Each, **options: Unpack[_AllFromEntrances]
) -> NDArray[int64]: ...
@overload
def reach_table_batch(
    grids: _Grid, start: _Each, **options: Unpack[_AllFromEntrances]
) -> _Tables: ...
def play(
    grid: _Grid,
    moves: str,
    start: _Int,
    *,
    entrance: object = (0, 0),
    walls: object = None,
    floor: _Int = 1,
    cap: _Int | None = None,
    right: object = 0,
    down: object = 0,
) -> Play: ...

class Solution:
    def calculateMinimumHP(self, dungeon: _Grid) -> int: ...
