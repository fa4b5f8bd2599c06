"""What the calls return, and the room that it takes."""

from dataclasses import dataclass, fields
from enum import IntEnum
from itertools import accumulate
from math import prod
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from ._input import NO_ROUTE, UNREACHED, Level, quote
from ._input.buffers import Foreign, NumPyArray
from ._machine import usable_memory

LIST_BYTES_PER_VALUE = 40  # A reference and an integer object.
ROUTE_BYTES_PER_CELL = 150
BYTES_SURE_TO_FIT = 1 << 24
_AS_LETTERS = b"RD".ljust(256)  # Translates the moves of `Routes`, and -1 to a space.

if TYPE_CHECKING:  # Python itself takes a default only from 3.13.
    import typing_extensions

    Health = typing_extensions.TypeVar("Health", int, float, default=int)
else:
    Health = TypeVar("Health", int, float)  # It is a float with decimals.

Needs: TypeAlias = list[int | None]  # None is no route.
Path: TypeAlias = tuple[tuple[int, int], ...]
# What one play of a batch comes to: its value for each member of `Plays`, in their order.
Verdict: TypeAlias = tuple[bool, bool, int, int | None, int | None, int]
Table: TypeAlias = "list[list[int | None]] | NumPyArray"


class Finding(IntEnum):
    """What a call finds. The names are those of a solver's methods."""

    # The numbers are those of the kernel's `dg_finding`.
    health = 0
    table = 1
    route = 2


@dataclass(frozen=True, order=True)
class Route(Generic[Health]):
    """A best route through a grid.

    Attributes
    ----------
    start_health : int, or float with decimals
        The least health on which the route survives, or the `start` that was given.
    moves : str
        "R" for each move right and "D" for each move down.
    path : tuple of (int, int)
        The row and column of each cell, with both ends included.
    health : tuple of int or float
        The health after each cell of the path.
    tightest : int
        The index in `path` of the first cell where health is lowest, whether on arriving
        by a move or after the cell.
    """

    start_health: Health
    moves: str
    path: tuple[tuple[int, int], ...]
    health: tuple[Health, ...]
    tightest: int

    def __repr__(self) -> str:
        moves = self.moves if len(self.moves) <= 40 else f"{self.moves[:37]}..."
        return (
            f"<Route {moves!r} from health {self.start_health}, "
            f"lowest {self.health[self.tightest]} at {self.path[self.tightest]}>"
        )


@dataclass(frozen=True, eq=False)
class Routes:
    """A best route through each of k grids of m by n cells. With no route, all is -1.

    Attributes
    ----------
    start_health : int64 array of shape (k,), or float64 with decimals
        As in `Route`; or `NO_ROUTE`, or infinity.
    entrance : int64 array of shape (k, 2)
        The row and column of the first cell.
    moves : int8 array of shape (k, m + n - 2)
        0 for each move right and 1 for each move down. -1 fills the rest.
    """

    start_health: NumPyArray
    entrance: NumPyArray
    moves: NumPyArray

    def __len__(self) -> int:
        return len(self.moves)

    def strings(self) -> list[str | None]:
        """Make the moves of each route, as in `Route`; or None where there is no route."""
        width = self.moves.shape[1]
        letters = self.moves.astype("i1").tobytes().translate(_AS_LETTERS).decode()
        return [
            letters[k * width : (k + 1) * width].rstrip() if row >= 0 else None
            for k, row in enumerate(self.entrance[:, 0].tolist())
        ]

    def paths(self) -> NumPyArray:
        """Make the cells of each route, in shape (k, m + n - 1, 2). -1 fills the rest."""
        paths = new_array(len(self.moves), self.moves.shape[1] + 1, 2)
        paths[:, 0] = self.entrance
        paths[:, 1:, 0], paths[:, 1:, 1] = self.moves == 1, self.moves == 0
        paths.cumsum(axis=1, out=paths)
        paths[:, 1:][self.moves < 0] = -1
        return paths


@dataclass(frozen=True, order=True)
class Play(Generic[Health]):
    """What happens on given moves.

    Attributes
    ----------
    survived : bool
        Whether health stayed at or above the floor throughout.
    path : tuple of (int, int)
        The row and column of each cell. On a death it ends with the cell being entered.
        It is empty if the start is below the floor.
    health : tuple of int or float
        The health after each cell of the path. On a death it ends with the value that
        was too low.
    need : int, float or None
        The least start that survives all the moves, or None if the cap allows none.
    """

    survived: bool
    path: tuple[tuple[int, int], ...]
    health: tuple[Health, ...]
    need: Health | None

    def __repr__(self) -> str:
        outcome = "survives" if self.survived else "dies"
        end = f"with {self.health[-1]} at {self.path[-1]}" if self.path else "at the start"
        return f"<Play {outcome} {end}, need {self.need}>"


@dataclass(frozen=True, eq=False)
class Plays:
    """What happens on each of k sets of given moves.

    Each member is an array of shape (k,), or a list with None in place of the marks.

    Attributes
    ----------
    survived : bool
        As in `Play`. False after a bad move.
    finished : bool
        Whether it survived, and ended on an exit with at least `finish`.
    length : int64
        How many cells it entered, which is the length of `Play.path`. 0 after a bad move.
    health : int64, or float64 with decimals
        The last of `Play.health`; or `UNREACHED`, if there is none or a move was bad.
    need : int64, or float64 with decimals
        The least start that survives all the moves and leaves `finish`; or `NO_ROUTE`.
    bad_move : int64
        The index of the first move that `play` would refuse, or -1 if there is none.
    """

    survived: Foreign
    finished: Foreign
    length: Foreign
    health: Foreign
    need: Foreign
    bad_move: Foreign

    def __len__(self) -> int:
        return len(self.survived)

    def __eq__(self, other: object) -> bool:
        if type(other) is not Plays:
            return NotImplemented
        names = (field.name for field in fields(self))
        return all(list(getattr(self, x)) == list(getattr(other, x)) for x in names)


# Pickles name the public home, so they outlast any move of this file.
Route.__module__ = Routes.__module__ = Play.__module__ = Plays.__module__ = "dungeon"


class Trail(NamedTuple):
    """A stretch of a route. `gains` alternates what its cells and its moves add.

    It ends with an exit's cell if `has_ended`, and else with the move that leaves.
    """

    moves: str
    gains: list[int]
    has_ended: bool


def path_of(first: tuple[int, int], moves: str) -> Path:
    rows = accumulate((move == "D" for move in moves), initial=first[0])
    columns = accumulate((move == "R" for move in moves), initial=first[1])
    return tuple(zip(rows, columns, strict=True))


def health_after_each(gains: list[int], start: int, cap: int | None) -> list[int]:
    levels = []
    for gain in gains:
        start += gain
        if cap is not None and start > cap:
            start = cap
        levels.append(start)
    return levels


def route_along(level: Level, door: tuple[int, int], trail: Trail) -> Route | None:
    """The route of a whole trail from `door`. With a start, that was traced backwards."""
    moves, gains, _ = trail
    floor, cap, start, finish = level.limits
    if start is None:
        lowest = min(accumulate(gains, initial=0))
        start = max(floor - lowest, finish - sum(gains))
    else:
        door = door[0] - moves.count("D"), door[1] - moves.count("R")
        moves = moves[::-1]
        gains = gains[::-1]
    levels = health_after_each(gains, start, cap)
    if levels[-1] < finish:
        return None
    tightest = (levels.index(min(levels)) + 1) // 2
    return Route(start, moves, path_of(door, moves), tuple(levels[::2]), tightest)


def require_memory(size: int) -> None:
    """Fail now if `size` bytes cannot fit, rather than be killed while filling them."""
    if size > BYTES_SURE_TO_FIT and size > usable_memory():
        raise MemoryError(f"the result needs {size:,} bytes, more than this machine has")


def new_array(*shape: int, item_bytes: int = 8) -> NumPyArray:
    import numpy

    require_memory(item_bytes * prod(shape))
    return numpy.empty(shape, f"i{item_bytes}")


def new_routes(count: int, height: int, width: int) -> Routes:
    moves = new_array(count, max(height + width - 2, 0), item_bytes=1)
    return Routes(new_array(count), new_array(count, 2), moves)


class Misfit(Exception):
    """A health that an int64 array cannot hold. `_api` words the `OverflowError`."""

    def __init__(self, place: str, health: int, is_forwards: bool) -> None:
        super().__init__(place, health, is_forwards)  # Dask pickles it by these.
        self.place = place
        self.health = health
        self.is_forwards = is_forwards

    def as_overflow(self) -> OverflowError:
        verb = "leaves" if self.is_forwards else "needs"
        limit = "above UNREACHED" if self.is_forwards else "below NO_ROUTE"
        return OverflowError(
            f"{self.place} {verb} {quote(self.health)}, which an int64 array cannot hold "
            f"{limit}; pass lists to get Python integers"
        )


def as_entry(health: int | None, is_forwards: bool, name: str, *indices: int) -> int:
    """A health as an int64 array holds it. The name and the indices are for the error."""
    mark = UNREACHED if is_forwards else NO_ROUTE
    if health is None:
        return mark
    if UNREACHED <= health <= NO_ROUTE and health != mark:
        return health
    raise Misfit(place_named(name, *indices), health, is_forwards)


def place_named(name: str, *indices: object) -> str:
    return name + "".join(f"[{index}]" for index in indices)
