"""What a picture shows, in the terminal or in a file."""

from collections.abc import Sequence

from ..amounts import amount
from ..answers import Answer, off_every_route
from ..arguments import Arguments
from ..console import say
from ..doors import Cell, place
from ..read import Grid
from ..read.numbers import Number


class Scene:
    """Only the doors that the flags name are marked."""

    def __init__(self, grid: Grid, answer: Answer, arguments: Arguments) -> None:
        self.grid = grid
        self.answer = answer
        self.arguments = arguments
        self.route = answer.route
        self.entrances = place(arguments.entrance, grid, "--entrance")
        self.exits = place(arguments.exit, grid, "--exit")
        dies = answer.play and not answer.play.survived
        self.tightest_name = "death" if dies else "tightest"

    def cell(self, row: int, column: int) -> Number | None:
        return amount(self.grid.cell(row, column), self.arguments.decimals)

    def caption(self) -> str:
        """Which route is drawn, where the first line of the answer is about another."""
        is_from_start = self.arguments.richest or self.answer.play
        if not self.route or self.arguments.start is None or is_from_start:
            return ""
        return "the route that needs the least; --richest draws the one from --start"

    def dimmed(self, rows: Sequence[int], columns: Sequence[int]) -> set[Cell]:
        """Among these rows and columns. A wall has a mark of its own."""
        if self.arguments.start is None:
            return set()
        try:
            cells = off_every_route(self.grid, self.arguments, rows, columns)
        except (OverflowError, MemoryError):
            say("warning: the grid is too large to dim the cells that no route crosses")
            return set()
        return {cell for cell in cells if self.grid.cell(*cell) is not None}
