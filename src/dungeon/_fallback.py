"""The whole algorithm in plain Python, on integers of any size. Read this first.

A cell's need is the least health with which it can be entered and an exit still reached.
It follows from the needs below and to the right, so one sweep from the last cell to the
first finds them all, holding one row. None is no route.

The most health that a start can leave is the same sweep over the grid turned by 180
degrees, where a "need" is how much of the start has been lost.

This is the `python` backend, and the compiled ones end here beyond 128 bits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any, TypeAlias

from ._input import (
    NO_START,
    Batch,
    Chunked,
    Level,
    Part,
    Unreadable,
    explain,
    open_level,
)
from ._input.doors import Cell, Doors
from ._results import (
    LIST_BYTES_PER_VALUE,
    NO_ROUTE,
    ROUTE_BYTES_PER_CELL,
    UNREACHED,
    Route,
    Trail,
    fits_array,
    misfit_error,
    new_array,
    require_memory,
    route_along,
)

Needs: TypeAlias = list[int | None]
# Cells, with None for a wall; then what the moves right and down add, if anything.
_Row: TypeAlias = tuple[list[int | None], list[int] | None, list[int] | None]

_BAND_WIDTH = 4096  # A wide grid is swept in bands, so that only its height takes memory.
_MOST_NEEDS_KEPT = 1 << 17  # A route through more cells is traced half by half.


class _Board:
    """A grid as the sweep sees it, perhaps turned. Leaving by an exit needs 0.

    A need below `low` is raised to it, and one above `high` is no route.
    """

    def __init__(self, planes: Level | Part) -> None:
        self.planes, self.height, self.width = planes, planes.height, planes.width
        self.is_turned = isinstance(planes, Level) and planes.start is not None
        self.low, self.high, self.entrances, self.exits = planes.as_needs()
        self.has_right = type(planes.right) is not int or planes.right != 0
        self.has_down = type(planes.down) is not int or planes.down != 0

    def place(self, i: int, j: int) -> Cell:
        """Where a cell of the board lies in the grid, and the other way round."""
        return (self.height - 1 - i, self.width - 1 - j) if self.is_turned else (i, j)

    def cells(self, i: int, span: range) -> list[int | None]:
        if not self.is_turned:
            return self.planes.cells_in(i, span.start, span.stop)
        start, stop = self.width - span.stop, self.width - span.start
        return self.planes.cells_in(self.height - 1 - i, start, stop)[::-1]

    def gains(self, move: str, i: int, span: range) -> list[int]:
        if not self.is_turned:
            return self.planes.gains_in(move, i, span.start, span.stop)
        # Turned, a move leaves the cell that it entered.
        i, start = self.place(i + (move == "down"), span[-1] + (move == "right"))
        return self.planes.gains_in(move, i, start, start + len(span))[::-1]

    def doors(self, doors: Doors, i: int, span: range) -> Sequence[int]:
        """Where `span` has a door in row `i`, counted from its start."""
        row = self.height - 1 - i if self.is_turned else i
        if row not in doors.rows:
            return ()
        if not self.is_turned:
            return [j - span.start for j in doors.in_row(row, span.start, span.stop)]
        start, stop = self.width - span.stop, self.width - span.start
        return [stop - 1 - j for j in doors.in_row(row, start, stop)]

    def before(self, need: int | None, gain: int) -> int | None:
        """What is needed before a gain, if `need` is needed after it."""
        if need is None:
            return None
        need -= gain
        if self.low is not None and need < self.low:
            return self.low
        return None if self.high is not None and need > self.high else need


def _sweep(
    board: _Board, rows: range, span: range, below: Needs, beside: Needs | None = None
) -> Iterator[tuple[int, Needs, _Row]]:
    """Each row of a rectangle and its needs, bottom first, from the needs around it."""
    low, high, needs = board.low, board.high, below
    columns = range(len(span))[::-1]
    for i in reversed(rows):
        cells = board.cells(i, span)
        right = board.gains("right", i, span) if board.has_right else None
        down = board.gains("down", i, span) if board.has_down else None
        needs = list(map(board.before, needs, down)) if down else needs.copy()
        for j in board.doors(board.exits, i, span):
            needs[j] = min(needs[j] or 0, 0)

        need = beside[i - rows.start] if beside else None
        for j in columns:
            if right:
                need = board.before(need, right[j])
            other, cell = needs[j], cells[j]
            if need is None or (other is not None and other < need):
                need = other
            if need is None or cell is None:
                need = None
            else:  # This is `before`, written out because it runs for every cell.
                need -= cell
                if low is not None and need < low:
                    need = low
                elif high is not None and need > high:
                    need = None
            needs[j] = need
        yield i, needs, (cells, right, down)


def _sweep_whole(board: _Board) -> Iterator[tuple[int, range, Needs]]:
    """The needs of every cell, a piece of a row at a time."""
    rows = range(board.height)
    step = board.width if board.width <= board.height else _BAND_WIDTH
    beside: Needs | None = None
    for stop in range(board.width, 0, -step):
        span, left = range(max(0, stop - step), stop), []
        for i, needs, _ in _sweep(board, rows, span, [None] * len(span), beside):
            if span.start:
                left.append(needs[0])
            yield i, span, needs
        beside = left[::-1]


def _best_entrance(board: _Board) -> tuple[int, Cell] | None:
    """The least need of an entrance, and the first place in the grid that has it."""
    candidates = (
        (need, board.place(i, span[j]))
        for i, span, needs in _sweep_whole(board)
        for j in board.doors(board.entrances, i, span)
        if (need := needs[j]) is not None
    )
    return min(candidates, default=None)


def _edges(sweep: Iterator[tuple[int, Needs, _Row]]) -> tuple[Needs, Needs]:
    """The needs of the top row and the left column."""
    left = []
    for _, top, _ in sweep:
        left.append(top[0])
    return top, left[::-1]


def _trace(
    board: _Board, rows: range, span: range, below: Needs, beside: Needs
) -> Trail | None:
    """The best way on from the first cell of a rectangle, to an exit or the outside."""
    height, width = len(rows), len(span)
    if height * width <= _MOST_NEEDS_KEPT:
        return _walk(board, rows, span, below, beside)
    if height >= width:
        i = height // 2
        middle, _ = _edges(_sweep(board, rows[i:], span, below, beside[i:]))
        near = _trace(board, rows[:i], span, middle, beside[:i])
    else:
        j = width // 2
        _, middle = _edges(_sweep(board, rows, span[j:], below[j:], beside))
        near = _trace(board, rows, span[:j], below[:j], middle)
    if near is None or near.has_ended:
        return near
    i, j = near.moves.count("D"), near.moves.count("R")
    if i == height or j == width:
        return near
    far = _trace(board, rows[i:], span[j:], below[j:], beside[i:])
    if far is None:  # The sweep found a route from there, so the grid has changed.
        raise Unreadable
    return Trail(near.moves + far.moves, near.gains + far.gains, far.has_ended)


def _walk(
    board: _Board, rows: range, span: range, below: Needs, beside: Needs
) -> Trail | None:
    """`_trace`, for a rectangle so small that all its needs can be kept."""
    table = [*_sweep(board, rows, span, below, beside)][::-1]
    if table[0][1][0] is None:
        return None
    moves: list[str] = []
    gains: list[Any] = []
    j = 0
    for at, (i, needs, (cells, right, down)) in enumerate(table):
        exits = set(board.doors(board.exits, i, span))
        under = table[at + 1][1] if at + 1 < len(table) else below
        needs.append(beside[at])
        while j < len(span):
            to_right, to_down = right[j] if right else 0, down[j] if down else 0
            by_right = board.before(needs[j + 1], to_right)
            by_down = board.before(under[j], to_down)
            is_down = by_down is not None and (by_right is None or by_down <= by_right)
            gains.append(cells[j])
            if j in exits and ((by_down if is_down else by_right) or 0) >= 0:
                return Trail("".join(moves), gains, has_ended=True)
            moves.append("D" if is_down else "R")
            gains.append(to_down if is_down else to_right)
            if is_down:
                break
            j += 1
    return Trail("".join(moves), gains, has_ended=False)


# The calls on an opened level. With a start they go forwards.


def least_health(level: Level) -> int | None:
    try:
        best = _best_entrance(_Board(level))
    except Unreadable:
        raise explain(level) from None
    return None if best is None else level.health_of([best[0]])[0]


most_health = least_health


def table_of(level: Level, as_array: bool) -> Any:
    board, forwards = _Board(level), level.start is not None
    if as_array:
        table = new_array(level.height, level.width)
    else:
        require_memory(LIST_BYTES_PER_VALUE * level.height * level.width)
        table = [[None] * level.width for _ in range(level.height)]
    mark, misfits = UNREACHED if forwards else NO_ROUTE, list[tuple[int, int, Any]]()
    try:
        for i, span, needs in _sweep_whole(board):
            row, start = board.place(i, span[-1] if forwards else span[0])
            values = level.health_of(needs[::-1] if forwards else needs)
            if as_array:
                fits = list(map(fits_array, values, repeat(forwards)))
                if not all(fits):
                    j = fits.index(False)
                    misfits = [min([*misfits, (row, start + j, values[j])])]
                    continue
                values = [mark if value is None else value for value in values]
            table[row][start : start + len(values)] = values
    except Unreadable:
        raise explain(level) from None
    for row, column, value in misfits:
        raise misfit_error(f"grid[{row}][{column}]", value, forwards)
    return table


def route_of(level: Level) -> Route | None:
    require_memory(ROUTE_BYTES_PER_CELL * (level.height + level.width))
    board = _Board(level)
    door = board.place(0, 0)
    try:
        # From a lone entrance in the corner, the trace itself reads every cell.
        if board.entrances.between((0, 0), (board.height, board.width)) != [door]:
            best = _best_entrance(board)
            if best is None:
                return None
            door = best[1]
        i, j = board.place(*door)
        rows, span = range(i, board.height), range(j, board.width)
        trail = _trace(board, rows, span, [None] * len(span), [None] * len(rows))
    except Unreadable:
        raise explain(level) from None
    return trail and route_along(door, trail, level.start, level.floor, level.cap)


# The calls that every backend offers. Their arguments are those of `open_level`.


def min_health(*arguments: Any) -> int | None:
    return least_health(open_level(*arguments))


def final_health(*arguments: Any) -> int | None:
    return most_health(open_level(*arguments))


def health_table(grid: object, *arguments: Any) -> Any:
    return table_of(open_level(grid, *arguments), hasattr(grid, "__array__"))


reach_table = health_table


def best_route(*arguments: Any) -> Route | None:
    *others, start = arguments
    others.append(NO_START if start is None else start)
    return route_of(open_level(*others))


def min_health_batch(batch: Batch, solve_chunked: Callable[..., int | None], /) -> Any:
    if batch.stacks:
        size = 8 if batch.as_array else LIST_BYTES_PER_VALUE
        require_memory(size * len(batch.stacks[0]))
    shared = batch.floor, batch.cap, batch.threads, batch.entrances, batch.exits
    answers = []
    for index, (grid, walls, right, down) in enumerate(batch.items(), batch.first_index):
        try:
            answer = min_health(grid, walls, *shared, right, down, NO_START, index)
        except Chunked:
            answer = NotImplemented
        if answer is NotImplemented:
            answer = solve_chunked(index, grid, walls, right, down)
        if batch.as_array and answer is not None and not fits_array(answer):
            raise misfit_error(f"grids[{index}]", answer)
        answers.append(answer)
    if not batch.as_array:
        return answers
    result = new_array(len(answers))
    result[:] = [NO_ROUTE if answer is None else answer for answer in answers]
    return result


def sweep_part(part: Part, bottom: Needs, right: Needs, /) -> tuple[Needs, Needs, Needs]:
    """The needs of a part's top row, left column and entrances, from those around it."""
    board, span = _Board(part), range(part.width)
    left, found = [], {}
    for i, top, _ in _sweep(board, range(part.height), span, bottom, right):
        left.append(top[0])
        found.update({(i, j): top[j] for j in board.doors(board.entrances, i, span)})
    return top, left[::-1], [found[cell] for cell in part.entrances]


def trace_part(part: Part, bottom: Needs, right: Needs, first: Cell, /) -> Trail | None:
    """The best way on from a cell of a part, to an exit or out of the part."""
    i, j = first
    rows, span = range(i, part.height), range(j, part.width)
    return _trace(_Board(part), rows, span, bottom[j:], right[i:])
