"""What a drawing in the terminal shows."""

from collections.abc import Sequence

from ..._survival import TOO_LARGE, off_every_route_of
from ..amounts import amount
from ..answers import Answer, rules_for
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

    def dimmed(self, rows: Sequence[int], columns: Sequence[int]) -> set[Cell]:
        """Among these rows and columns. A wall has a mark of its own."""
        if self.arguments.start is None:
            return set()
        options = {**rules_for(self.grid, self.arguments), "start": self.arguments.start}
        cells = off_every_route_of(self.grid.cells, options, rows, columns)
        if cells is None:
            say(f"warning: {TOO_LARGE}")
            return set()
        return {cell for cell in cells if self.grid.cell(*cell) is not None}
