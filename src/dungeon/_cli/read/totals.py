"""Rows and columns that are named as a summary of the others."""

import re

from ..errors import Ambiguous, quoted
from .grid import Grid, Table, grid_of, transposed
from .names import SUMMARY
from .numbers import Number
from .source import Source

# By its index in the grid, the name of each and its line.
Summaries = dict[int, tuple[re.Match[str], int]]


def summaries_in(names: list[str], line: int) -> Summaries:
    return {j: (x, line) for j, x in enumerate(map(SUMMARY.fullmatch, names)) if x}


def without_totals(source: Source, grid: Grid, rows: Summaries, columns: Summaries) -> Grid:
    if not rows and not columns:
        return grid
    table = transposed(_without_sums(source, grid.rows(), rows, "row"))
    return grid_of(transposed(_without_sums(source, table, columns, "column")))


def _sums(table: Table) -> list[int]:
    return [sum(filter(None, column)) for column in zip(*table, strict=True)]


def _agree(source: Source, row: list[Number | None], sums: list[int]) -> bool:
    """To within half a unit, since fractions may have been summed as floats."""
    halves = 2 * 10 ** (source.decimals or 0)
    return bool(sums) and all(
        cell is not None and halves * abs(cell - total) < 1
        for cell, total in zip(row, sums, strict=True)
    )


def _without_sums(source: Source, table: Table, summaries: Summaries, noun: str) -> Table:
    """A total sums all the other rows, and a subtotal those since the last summary."""
    sums = _sums([row for index, row in enumerate(table) if index not in summaries])
    totals, group = set(), 0
    for index, (name, line) in summaries.items() if sums else ():
        subject = f"the {noun} {quoted(name[0])}"
        is_subtotal = "sub" in name[0].lower() and _agree(
            source, table[index], _sums(table[group:index])
        )
        if is_subtotal or _agree(source, table[index], sums):
            totals.add(index)
            note = f"line {line}: {subject} is a total, and was left out"
            source.notes.setdefault(noun, note)
        elif not name["remark"]:  # One such as "Total damage" may name ordinary cells.
            advice = "delete it if it is a summary, or rename it if it is cells"
            raise Ambiguous(f"{subject} is not the sum of the others; {advice}", line)
        group = index + 1
    return [row for index, row in enumerate(table) if index not in totals]
