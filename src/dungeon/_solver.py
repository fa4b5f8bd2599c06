"""What a solver offers. `_fallback` is one, and the compiled `_core` is the other.

With a start, each question is asked forwards. Bad values raise `GridError`, and a health
that does not fit its array raises `Misfit`.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from ._input import Batch, Cell, Item, Level, Part, Stack
from ._results import Finding, Needs, Route, Table, Trail, Verdict


class Solved(NamedTuple):
    """The results of a stack: an array, `Routes` or lists."""

    results: Any
    # The grids that may be bad, or whose results may not fit, in rising order. Their places
    # in `results` are still to be filled.
    unsolved: Sequence[int]


class Solver(Protocol):
    # These take what `_input` has opened. `_dask` offers the first three too.

    def health(self, level: Level, /) -> int | None:
        """`min_health`, or `final_health`."""

    def table(self, level: Level, /) -> Table:
        """`health_table`, or `reach_table`."""

    def route(self, level: Level, /) -> Route | None:
        """`best_route`."""

    def answer_stack(
        self, stack: Stack, finding: Finding, as_array: bool, /
    ) -> Solved | None:
        """All results of a stack at once; or None if it must be solved grid by grid."""

    def play_stack(
        self, stack: Stack, moves: object, entrances: object, members: Sequence[object], /
    ) -> list[int] | None:
        """Fill a buffer for each member of `Plays`, and list the plays left unsolved.

        `moves` is a piece of `GivenMoves`. `entrances` is one cell, or a contiguous int64
        array of them. It returns None if the plays must be taken one by one.
        """

    def sweep_part(
        self, part: Part, below: Needs, beside: Needs, /
    ) -> tuple[Needs, Needs, Needs]:
        """For Dask, the needs of a chunk's top row, its left column and its entrances.

        `below` and `beside` are the needs just outside it. Bad values raise `Unreadable`.
        """

    def trace_part(
        self, part: Part, below: Needs, beside: Needs, first: Cell, /
    ) -> Trail | None:
        """The best way on from one of a chunk's cells, to an exit or to the outside."""

    # These are twins. They take arguments as the caller gave them, and return
    # NotImplemented unless those are plain and good. The fallback declines them all.

    def answer_plain(self, item: Item, finding: Finding, as_array: bool, /) -> object:
        """The result for one grid of a batch."""

    def answer_plain_stack(self, item: Item, finding: Finding, /) -> object:
        """The results of a whole batch."""

    def answer_items(
        self,
        batch: Batch,
        finding: Finding,
        opened: Callable[[int, Item], object],
        keep: Callable[[object], None],
        /,
    ) -> None:
        """Hand each grid's result to `keep`, in order. `opened` answers those declined."""

    def judge_plain(
        self, item: Item, moves: str | None, entrance: Cell, /
    ) -> Verdict | None:
        """One play of a batch. This twin declines with None."""
