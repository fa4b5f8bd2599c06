"""What a solver offers. There are three: the compiled core, the fallback and Dask."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from ._input import Batch, Cell, Item, Level, Part
from ._input.buffers import NumPyArray
from ._results import Finding, Needs, Route, Table, Trail


class Solver(Protocol):
    """With a start, each question is asked forwards. Bad values raise `GridError`."""

    def health(self, level: Level, /) -> int | None:
        """`min_health`, or `final_health`."""

    def route(self, level: Level, /) -> Route | None:
        """`best_route`."""

    def table(self, level: Level, /) -> Table:
        """`health_table`, or `reach_table`."""


class Backend(Solver, Protocol):
    """The core and the fallback also answer batches, and work on one chunk for Dask."""

    def answer_stack(
        self,
        stack: Item,
        finding: Finding,
        as_array: bool,
        settle: Callable[[object, int, object], None] | None,
        layers: NumPyArray | None = None,
        /,
    ) -> Any:
        """All results of a plain stack, or of some of its `layers`; or NotImplemented.

        A grid may be bad, or its result too large for int64. `settle(results, index,
        result or NotImplemented)` then stores it. With no `settle`, the call declines.
        """

    def answer_items(
        self,
        batch: Batch,
        finding: Finding,
        alone: Callable[[int, Item], object],
        keep: Callable[[object], None],
        /,
    ) -> None:
        """Hand the result for each grid to `keep`, in order."""

    def read_path(
        self, item: Item, moves: object, entrance: object, /
    ) -> tuple[tuple[Cell, ...], list[int]] | None:
        """For `play`, the cells and gains on good moves through plain input; or None."""

    def sweep_part(
        self, part: Part, below: Needs, beside: Needs, /
    ) -> tuple[Needs, Needs, Needs]:
        """The needs of its top row, its left column and its entrances.

        `below` and `beside` are the needs just outside. Bad values raise `Unreadable`.
        """

    def trace_part(
        self, part: Part, below: Needs, beside: Needs, first: Cell, /
    ) -> Trail | None:
        """The best way on from one of its cells, to an exit or to the outside."""
