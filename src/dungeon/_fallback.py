"""The whole algorithm in plain Python, on integers of any size.

A cell's need is the least health with which it can be entered and an exit still reached:

    need[i][j] = max(floor, min(need[i + 1][j], need[i][j + 1]) - grid[i][j])

So one sweep from the last cell to the first finds them all, and holds only one row. Here
an exit needs 0, `low` and `high` stand for the floor and the cap, and None is no route.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import repeat

from . import _results
from ._input import Batch, Bounds, Cell, Item, Level, Part, Stack, Unreadable, explain
from ._results import Finding, Misfit, Needs, Route, Table, Trail


def _sweep(
    part: Part, rows: range, span: range, below: Needs, beside: Needs | None = None
) -> Iterator[tuple[int, Needs]]:
    """The needs of each row of a rectangle, bottom first, from the needs around it."""
    bounds = part.bounds
    low, high = bounds.low, bounds.high
    columns = range(len(span))[::-1]
    needs = below
    for i in reversed(rows):
        cells, right, down = part.row(i, span)
        needs = [*map(_before, needs, down, repeat(bounds))] if down else needs.copy()
        for j in part.exits.in_row(i, span):  # Leaving needs 0, unless going on needs less.
            going_on = needs[j - span.start]
            needs[j - span.start] = 0 if going_on is None else min(going_on, 0)
        need = beside[i - rows.start] if beside else None
        for j in columns:
            if right:
                need = _before(need, right[j], bounds)
            other = needs[j]
            cell = cells[j]
            if need is None or (other is not None and other < need):
                need = other
            if need is None or cell is None:  # A wall is None.
                need = None
            else:  # This is `_before`, written out because it runs for every cell.
                need -= cell
                if low is not None and need < low:
                    need = low
                elif high is not None and need > high:
                    need = None
            needs[j] = need
        yield i, needs


def _before(need: int | None, gain: int, bounds: Bounds) -> int | None:
    """What is needed before a gain, if `need` is needed after it."""
    if need is None:
        return None
    need -= gain
    if bounds.low is not None and need < bounds.low:
        return bounds.low
    if bounds.high is not None and need > bounds.high:
        return None
    return need


_BAND_WIDTH = 4096  # A wide grid is swept in bands, so that only its height takes memory.
_MOST_NEEDS_KEPT = 1 << 17  # A route through more cells is traced half by half.


def _sweep_whole(part: Part) -> Iterator[tuple[int, range, Needs]]:
    """The needs of every cell, a piece of a row at a time."""
    rows = range(part.height)
    step = part.width if part.width <= part.height else _BAND_WIDTH
    beside: Needs | None = None
    for stop in range(part.width, 0, -step):
        span = range(max(0, stop - step), stop)
        left = []
        for i, needs in _sweep(part, rows, span, [None] * len(span), beside):
            if span.start:
                left.append(needs[0])
            yield i, span, needs
        beside = left[::-1]


def _best_entrance(level: Level, part: Part) -> tuple[int, Cell] | None:
    """The least need of an entrance, and the first place in the grid that has it."""
    candidates = (
        (need, level.place(i, j))
        for i, span, needs in _sweep_whole(part)
        for j in part.entrances.in_row(i, span)
        if (need := needs[j - span.start]) is not None
    )
    return min(candidates, default=None)


def _edges(sweep: Iterator[tuple[int, Needs]]) -> tuple[Needs, Needs]:
    """The needs of the top row and the left column."""
    left = []
    for _, top in sweep:
        left.append(top[0])
    return top, left[::-1]


def _trace(
    part: Part, rows: range, span: range, below: Needs, beside: Needs
) -> Trail | None:
    """The best way on from the first cell of a rectangle, to an exit or the outside."""
    height, width = len(rows), len(span)
    if height * width <= _MOST_NEEDS_KEPT:
        return _walk(part, rows, span, below, beside)
    if height >= width:
        i = height // 2
        middle, _ = _edges(_sweep(part, rows[i:], span, below, beside[i:]))
        near = _trace(part, rows[:i], span, middle, beside[:i])
    else:
        j = width // 2
        _, middle = _edges(_sweep(part, rows, span[j:], below[j:], beside))
        near = _trace(part, rows, span[:j], below[:j], middle)
    if near is None or near.has_ended:
        return near
    i, j = near.moves.count("D"), near.moves.count("R")
    if i == height or j == width:
        return near
    far = _trace(part, rows[i:], span[j:], below[j:], beside[i:])
    if far is None:  # The sweep found a route from there, so the grid has changed.
        raise Unreadable
    return Trail(near.moves + far.moves, near.gains + far.gains, far.has_ended)


def _walk(
    part: Part, rows: range, span: range, below: Needs, beside: Needs
) -> Trail | None:
    """`_trace`, for a rectangle so small that all its needs can be kept."""
    table = [below, *(needs for _, needs in _sweep(part, rows, span, below, beside))][::-1]
    if table[0][0] is None:
        return None
    moves = list[str]()
    gains = list[int]()
    j = 0
    for at, i in enumerate(rows):
        cells, right, down = part.row(i, span)
        needs = [*table[at], beside[at]]
        exits = set(part.exits.in_row(i, span))
        while j < len(span):
            to_right, to_down = right[j] if right else 0, down[j] if down else 0
            by_right = _before(needs[j + 1], to_right, part.bounds)
            by_down = _before(table[at + 1][j], to_down, part.bounds)
            is_down = by_down is not None and (by_right is None or by_down <= by_right)
            if (cell := cells[j]) is None:  # It was no wall when it was swept.
                raise Unreadable
            gains.append(cell)
            going_on = by_down if is_down else by_right
            if span[j] in exits and (going_on is None or going_on >= 0):
                return Trail("".join(moves), gains, has_ended=True)
            moves.append("D" if is_down else "R")
            gains.append(to_down if is_down else to_right)
            if is_down:
                break
            j += 1
    return Trail("".join(moves), gains, has_ended=False)


# The rest is the `Solver` that `_solver.py` describes.


def health(level: Level) -> int | None:
    try:
        best = _best_entrance(level, level.as_part())
    except Unreadable:
        raise explain(level) from None
    return None if best is None else level.limits.health_of([best[0]])[0]


def table(level: Level) -> Table:
    result: Table
    if level.as_array:
        result = _results.new_array(level.height, level.width)
    else:
        _results.require_memory(_results.LIST_BYTES_PER_VALUE * level.height * level.width)
        result = [[None] * level.width for _ in range(level.height)]

    # The sweep does not go in the order of the grid, whose first misfit is to be raised.
    first_misfit: tuple[Cell, Misfit] | None = None
    try:
        for i, span, needs in _sweep_whole(level.as_part()):
            row, column = level.place(i, span[-1] if level.is_forwards else span[0])
            values = level.limits.health_of(needs[::-1] if level.is_forwards else needs)
            try:
                entries = _as_entries(level, values, row, column)
                result[row][column : column + len(values)] = entries
            except Misfit as misfit:
                if first_misfit is None or (row, column) < first_misfit[0]:
                    first_misfit = (row, column), misfit.with_traceback(None)
    except Unreadable:
        raise explain(level) from None
    if first_misfit is not None:
        raise first_misfit[1]
    return result


def _as_entries(level: Level, values: Needs, row: int, column: int) -> Needs:
    """Part of a row, from `column` on, as the level's table holds it."""
    if not level.as_array:
        return values
    name = level.planes["cells"].name
    return [
        _results.as_entry(value, level.is_forwards, name, row, j)
        for j, value in enumerate(values, column)
    ]


def route(level: Level) -> Route | None:
    _results.require_memory(_results.ROUTE_BYTES_PER_CELL * (level.height + level.width))
    part = level.as_part()
    door = level.place(0, 0)
    rows, span = range(part.height), range(part.width)
    try:
        # From a lone entrance in the corner, the trace itself reads every cell.
        if part.entrances.within(rows, span) != [(0, 0)]:
            best = _best_entrance(level, part)
            if best is None:
                return None
            door = best[1]
        trail = trace_part(part, [None] * len(span), [None] * len(rows), level.place(*door))
    except Unreadable:
        raise explain(level) from None
    return trail and _results.route_along(level, door, trail)


def answer_stack(stack: Stack, finding: Finding, as_array: bool) -> None:
    return None


def answer_plain(item: Item, finding: Finding, as_array: bool) -> object:
    return NotImplemented


def answer_plain_stack(item: Item, finding: Finding) -> object:
    return NotImplemented


def judge_plain(item: Item, moves: str | None, entrance: Cell) -> None:
    return None


def play_stack(stack: Stack, moves: object, entrances: object, members: object) -> None:
    return None


def answer_items(
    batch: Batch,
    finding: Finding,
    opened: Callable[[int, Item], object],
    keep: Callable[[object], None],
) -> None:
    for index, item in enumerate(batch.items()):
        keep(opened(index, item))


def sweep_part(part: Part, below: Needs, beside: Needs) -> tuple[Needs, Needs, Needs]:
    span = range(part.width)
    left = []
    at_entrances = []
    for i, top in _sweep(part, range(part.height), span, below, beside):
        left.append(top[0])
        at_entrances += [top[j] for j in reversed(part.entrances.in_row(i, span))]
    return top, left[::-1], at_entrances[::-1]


def trace_part(part: Part, below: Needs, beside: Needs, first: Cell) -> Trail | None:
    i, j = first
    return _trace(part, range(i, part.height), range(j, part.width), below[j:], beside[i:])
