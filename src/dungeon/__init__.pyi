"""The public names. Without walls, a cap, doors or a start, there is always a route."""

# A call without decimals fits the overloads for them too, but they come last.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable
from typing import (
    Any,
    Generic,
    Literal,
    Protocol,
    SupportsFloat,
    SupportsIndex,
    SupportsInt,
    TypeAlias,
    TypeVar,
    overload,
    type_check_only,
)

from matplotlib.axes import Axes
from numpy import float64, int64
from numpy.typing import NDArray
from typing_extensions import Buffer, TypedDict, Unpack

from ._backend import backend as backend
from ._input import NO_ROUTE as NO_ROUTE
from ._input import UNREACHED as UNREACHED
from ._input import GridError as GridError
from ._results import Play as Play
from ._results import Plays as Plays
from ._results import Route as Route
from ._results import Routes as Routes

__version__: str

@type_check_only
class _Array(Protocol):
    def __array__(self) -> Any: ...

_Limit = TypeVar("_Limit")
_Decimals = TypeVar("_Decimals")  # None for whole numbers, and else an integer.
_Int: TypeAlias = SupportsIndex
_Real: TypeAlias = SupportsFloat | SupportsIndex
_Ints: TypeAlias = _Int | Iterable[_Int | None] | _Array  # For all, or for each grid.
_Reals: TypeAlias = _Real | Iterable[_Real | None] | _Array
_Plain: TypeAlias = Iterable[object] | Buffer
_Grid: TypeAlias = _Array | _Plain
_Cell: TypeAlias = Iterable[SupportsInt] | _Array
_Side: TypeAlias = Literal["top", "bottom", "left", "right"]
_Doors: TypeAlias = _Side | _Cell | Iterable[_Cell]
_Moves: TypeAlias = str | Iterable[SupportsIndex] | _Array
_Rows: TypeAlias = list[list[_Limit | None]]
_Whole: TypeAlias = NDArray[int64]
_Floats: TypeAlias = NDArray[float64]
_Stack: TypeAlias = NDArray[Any]
_Tables: TypeAlias = list[Any] | Any  # Each is as its single call gives it.

@type_check_only
class _Basics(TypedDict, Generic[_Limit, _Decimals], total=False):
    right: object
    down: object
    floor: _Limit
    decimals: _Decimals

@type_check_only
class _Sure(_Basics[_Limit, _Decimals], total=False):
    walls: None
    cap: None
    finish: _Limit | None
    threads: _Int

@type_check_only
class _Rules(_Basics[_Limit, _Decimals], total=False):
    walls: object
    cap: _Limit | None

@type_check_only
class _From(_Rules[_Limit, _Decimals], total=False):
    entrances: _Doors
    threads: _Int

@type_check_only
class _To(_Rules[_Limit, _Decimals], total=False):
    exits: _Doors
    finish: _Limit | None
    threads: _Int

@type_check_only
class _Trip(_From[_Limit, _Decimals], _To[_Limit, _Decimals]): ...

@type_check_only
class _Uncapped(_Basics[_Limit, _Decimals], total=False):
    walls: object
    finish: _Limit | None
    entrances: _Doors
    exits: _Doors
    threads: _Int

@overload
def min_health(grid: _Grid, **options: Unpack[_Sure[_Int, None]]) -> int: ...
@overload
def min_health(grid: _Grid, **options: Unpack[_Trip[_Int, None]]) -> int | None: ...
@overload
def min_health(grid: _Grid, **options: Unpack[_Sure[_Real, _Int]]) -> float: ...
@overload
def min_health(grid: _Grid, **options: Unpack[_Trip[_Real, _Int]]) -> float | None: ...
@overload
def best_route(
    grid: _Grid, *, start: None = None, **options: Unpack[_Sure[_Int, None]]
) -> Route: ...
@overload
def best_route(
    grid: _Grid, *, start: _Int | None = None, **options: Unpack[_Trip[_Int, None]]
) -> Route | None: ...
@overload
def best_route(
    grid: _Grid, *, start: None = None, **options: Unpack[_Sure[_Real, _Int]]
) -> Route[float]: ...
@overload
def best_route(
    grid: _Grid, *, start: _Real | None = None, **options: Unpack[_Trip[_Real, _Int]]
) -> Route[float] | None: ...
@overload
def final_health(
    grid: _Grid, start: _Int, **options: Unpack[_Trip[_Int, None]]
) -> int | None: ...
@overload
def final_health(
    grid: _Grid, start: _Real, **options: Unpack[_Trip[_Real, _Int]]
) -> float | None: ...
@overload
def health_table(grid: _Array, **options: Unpack[_To[_Int, None]]) -> _Whole: ...
@overload
def health_table(grid: _Array, **options: Unpack[_To[_Real, _Int]]) -> _Floats: ...
@overload
def health_table(grid: _Plain, **options: Unpack[_Sure[_Int, None]]) -> list[list[int]]: ...
@overload
def health_table(grid: _Plain, **options: Unpack[_To[_Int, None]]) -> _Rows[int]: ...
@overload
def health_table(grid: _Plain, **options: Unpack[_To[_Real, _Int]]) -> _Rows[float]: ...
@overload
def reach_table(
    grid: _Array, start: _Int, **options: Unpack[_From[_Int, None]]
) -> _Whole: ...
@overload
def reach_table(
    grid: _Array, start: _Real, **options: Unpack[_From[_Real, _Int]]
) -> _Floats: ...
@overload
def reach_table(
    grid: _Plain, start: _Int, **options: Unpack[_From[_Int, None]]
) -> _Rows[int]: ...
@overload
def reach_table(
    grid: _Plain, start: _Real, **options: Unpack[_From[_Real, _Int]]
) -> _Rows[float]: ...
@overload
def min_health_batch(grids: _Array, **options: Unpack[_Trip[_Ints, None]]) -> _Whole: ...
@overload
def min_health_batch(grids: _Array, **options: Unpack[_Trip[_Reals, _Int]]) -> _Floats: ...
@overload
def min_health_batch(grids: _Plain, **options: Unpack[_Sure[_Ints, None]]) -> list[int]: ...
@overload
def min_health_batch(
    grids: _Plain, **options: Unpack[_Trip[_Ints, None]]
) -> list[int | None]: ...
@overload
def min_health_batch(
    grids: _Plain, **options: Unpack[_Trip[_Reals, _Int]]
) -> list[float | None]: ...
@overload
def final_health_batch(
    grids: _Array, start: _Ints, **options: Unpack[_Trip[_Ints, None]]
) -> _Whole: ...
@overload
def final_health_batch(
    grids: _Array, start: _Reals, **options: Unpack[_Trip[_Reals, _Int]]
) -> _Floats: ...
@overload
def final_health_batch(
    grids: _Plain, start: _Ints, **options: Unpack[_Trip[_Ints, None]]
) -> list[int | None]: ...
@overload
def final_health_batch(
    grids: _Plain, start: _Reals, **options: Unpack[_Trip[_Reals, _Int]]
) -> list[float | None]: ...
@overload
def best_route_batch(
    grids: _Stack,
    *,
    start: _Reals | None = None,
    **options: Unpack[_Trip[_Reals, _Int | None]],
) -> Routes: ...
@overload
def best_route_batch(
    grids: _Grid,
    *,
    start: _Reals | None = None,
    **options: Unpack[_Trip[_Reals, _Int | None]],
) -> list[Route[Any] | None] | Any: ...
@overload
def health_table_batch(grids: _Stack, **options: Unpack[_To[_Ints, None]]) -> _Whole: ...
@overload
def health_table_batch(grids: _Stack, **options: Unpack[_To[_Reals, _Int]]) -> _Floats: ...
@overload
def health_table_batch(
    grids: _Grid, **options: Unpack[_To[_Reals, _Int | None]]
) -> _Tables: ...
@overload
def reach_table_batch(
    grids: _Stack, start: _Ints, **options: Unpack[_From[_Ints, None]]
) -> _Whole: ...
@overload
def reach_table_batch(
    grids: _Stack, start: _Reals, **options: Unpack[_From[_Reals, _Int]]
) -> _Floats: ...
@overload
def reach_table_batch(
    grids: _Grid, start: _Reals, **options: Unpack[_From[_Reals, _Int | None]]
) -> _Tables: ...
@overload
def min_cap(
    grid: _Grid, start: _Int | None = None, **options: Unpack[_Uncapped[_Int, None]]
) -> int | None: ...
@overload
def min_cap(
    grid: _Grid, start: _Real | None = None, **options: Unpack[_Uncapped[_Real, _Int]]
) -> float | None: ...
@overload
def min_cap_batch(
    grids: _Array, start: _Ints | None = None, **options: Unpack[_Uncapped[_Ints, None]]
) -> _Whole: ...
@overload
def min_cap_batch(
    grids: _Array, start: _Reals | None = None, **options: Unpack[_Uncapped[_Reals, _Int]]
) -> _Floats: ...
@overload
def min_cap_batch(
    grids: _Plain, start: _Ints | None = None, **options: Unpack[_Uncapped[_Ints, None]]
) -> list[int | None]: ...
@overload
def min_cap_batch(
    grids: _Plain, start: _Reals | None = None, **options: Unpack[_Uncapped[_Reals, _Int]]
) -> list[float | None]: ...
@overload
def play(
    grid: _Grid,
    moves: _Moves,
    start: _Int,
    *,
    entrance: object = (0, 0),
    **options: Unpack[_Rules[_Int, None]],
) -> Play: ...
@overload
def play(
    grid: _Grid,
    moves: _Moves,
    start: _Real,
    *,
    entrance: object = (0, 0),
    **options: Unpack[_Rules[_Real, _Int]],
) -> Play[float]: ...
def play_batch(
    grids: _Grid,
    moves: _Moves | Iterable[_Moves | None] | Routes,
    start: _Reals,
    *,
    entrance: object = (0, 0),
    **options: Unpack[_To[_Reals, _Int | None]],
) -> Plays: ...
def plot(
    grid: _Grid,
    route: Route[Any] | Play[Any] | None = None,
    ax: Axes | None = None,
    *,
    start: _Real | None = None,
    **options: Unpack[_Trip[_Real, _Int | None]],
) -> Axes: ...

class Solution:
    def calculateMinimumHP(self, dungeon: _Grid) -> int: ...
