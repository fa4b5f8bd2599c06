"""A route, and how it is played out from its moves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True, order=True)
class Route:
    """A best route through a grid.

    Attributes
    ----------
    start_health : int
        The least health on which the route survives.
    moves : str
        "R" for each move right and "D" for each move down.
    path : tuple of (int, int)
        The row and column of each cell, with both ends included.
    health : tuple of int
        The health after each cell of the path.
    tightest : int
        The index in `path` of the first cell where health is lowest.
    """

    start_health: int
    moves: str
    path: tuple[tuple[int, int], ...]
    health: tuple[int, ...]
    tightest: int

    def __repr__(self) -> str:
        moves = self.moves if len(self.moves) <= 40 else f"{self.moves[:37]}..."
        return (
            f"<Route {moves!r} from health {self.start_health}, "
            f"lowest {self.health[self.tightest]} at {self.path[self.tightest]}>"
        )


# Pickles name the public home, so they outlast any move of this file.
Route.__module__ = "dungeon"


def play(floor: int, moves: str, cells: list[int], cap: int | None) -> Route:
    """The route that makes `moves` through `cells`, from the least health it can."""
    totals = _collect(accumulate(cells))
    # The route follows the least needs, so its own deepest dip is the least of all.
    start = floor - min(0, min(totals))
    if cap is None:
        health = _collect(map(start.__add__, totals))
    else:
        levels = accumulate(cells, lambda had, cell: min(had + cell, cap), initial=start)
        health = _collect(islice(levels, 1, None))
    steps = moves.encode()
    rows = accumulate(steps.translate(bytes.maketrans(b"DR", b"\1\0")), initial=0)
    columns = accumulate(steps.translate(bytes.maketrans(b"DR", b"\0\1")), initial=0)
    path = _collect(zip(rows, columns, strict=True))
    return Route(start, moves, path, health, health.index(min(health)))


def _collect(items: Iterator[Item]) -> tuple[Item, ...]:
    """`tuple(items)`, in slices, so that Ctrl-C is heard on a very long route."""
    pieces = iter(lambda: tuple(islice(items, 1 << 16)), ())
    first = next(pieces)
    return first + tuple(chain.from_iterable(pieces))
