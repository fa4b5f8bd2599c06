"""What a solver offers. There are three: the compiled core, the fallback and Dask."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from ._input import Batch, Cell, Item, Level, Part
from ._results import Answers, Needs, Route, Table, Trail


class Solver(Protocol):
    """With a start, each question is asked forwards. Bad values raise `GridError`."""

    def health(self, level: Level, /) -> int | None:
        """`min_health`, or `final_health`."""

    def route(self, level: Level, /) -> Route | None:
        """`best_route`."""

    def table(self, level: Level, /) -> Table:
        """`health_table`, or `reach_table`."""

    def min_health_batch(
        self, batch: Batch, solve_alone: Callable[[int, Item], int | None], /
    ) -> Answers: ...


class Backend(Solver, Protocol):
    """The core and the fallback also work on one chunk for Dask. Bad values there raise
    `Unreadable`. `below` and `beside` are the needs just outside the part.
    """

    def sweep_part(
        self, part: Part, below: Needs, beside: Needs, /
    ) -> tuple[Needs, Needs, Needs]:
        """The needs of its top row, its left column and its entrances."""

    def trace_part(
        self, part: Part, below: Needs, beside: Needs, first: Cell, /
    ) -> Trail | None:
        """The best way on from one of its cells, to an exit or to the outside."""
