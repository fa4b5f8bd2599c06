"""A route, as `best_route` returns it."""

from __future__ import annotations

from dataclasses import dataclass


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
