"""The algorithm in plain Python, on integers of any size.

This is the `python` backend, and the last step of widening for all the others.
"""

from __future__ import annotations

from ._tile import Tile, as_border, as_needs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from ._results import Table
    from ._tile import Border, Needs

    Played: TypeAlias = tuple[int, tuple[tuple[int, int], ...], tuple[int, ...], int]


def _sweep_row(tile: Tile, cells: list[int | None], row: Needs, need: int | None) -> None:
    """Turn `row` from the needs below `cells` into their own. `need` lies to the right."""
    low, high = tile.low, tile.high
    for column in reversed(range(len(cells))):
        down, cell = row[column], cells[column]
        if need is None or (down is not None and down < need):
            need = down
        if need is None or cell is None:
            need = None
        else:
            need -= cell
            if low is not None and need < low:
                need = low
            elif high is not None and need > high:
                need = None
        row[column] = need


def sweep(
    tile: Tile, bottom: Border, right: Border, table: Table | None
) -> tuple[Border, Border]:
    """From the needs below and right of a tile, those of its top row and left column."""
    row, column = as_needs(bottom), as_needs(right)
    for i in reversed(range(tile.height)):
        _sweep_row(tile, tile.read(i), row, column[i])
        column[i] = row[0]
        if table is not None:
            table.store(tile.top + i, tile.left, row)
    return as_border(row), as_border(column)


def walk(tile: Tile, bottom: Border, right: Border) -> tuple[str, list[int]]:
    """The best moves from a tile's first cell to the outside, and the cells they leave."""
    cells = [tile.read(i) for i in range(tile.height)]
    row, column = as_needs(bottom), as_needs(right)
    needs = [row.copy()]
    for i in reversed(range(tile.height)):
        _sweep_row(tile, cells[i], row, column[i])
        needs.append([*row, column[i]])
    needs.reverse()

    moves, entered = [], []
    i = j = 0
    while i < tile.height and j < tile.width:
        cell = cells[i][j]
        if cell is None or needs[i][j] is None:
            return "", []
        entered.append(cell)
        down, beside = needs[i + 1][j], needs[i][j + 1]
        if down is not None and (beside is None or down <= beside):
            moves.append("D")
            i += 1
        else:
            moves.append("R")
            j += 1
    return "".join(moves), entered


def play(floor: int, moves: str, cells: list[int], cap: int | None) -> Played:
    """The least start of a route through `cells`, its path, health and tightest place."""
    total = deepest = 0
    for cell in cells:
        total += cell
        deepest = min(deepest, total)
    health = start = floor - deepest
    path, levels = [(0, 0)], []
    for cell in cells:
        health = health + cell if cap is None else min(health + cell, cap)
        levels.append(health)
    for move in moves:
        row, column = path[-1]
        path.append((row + 1, column) if move == "D" else (row, column + 1))
    return start, tuple(path), tuple(levels), levels.index(min(levels))
