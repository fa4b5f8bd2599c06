"""Rows and columns of a table that sum up the others."""

from ..errors import quoted
from .grid import Cells, Grid
from .labels import SUMMARY, Head
from .lines import HEAD_LINES
from .source import Source

# Its index in the grid, its label, and its line.
Summary = tuple[int, str, int]
_Table = list[list[int | None]]


def without_totals(source: Source, head: Head, grid: Grid, rows: list[Summary]) -> Grid:
    """Leave out the rows and columns that are called totals, and are."""
    names = head.names[-grid.width :] if len(head.names) >= grid.width else []
    columns = [
        (j, name, head.lines[head.top - 1].number)
        for j, name in enumerate(names)
        if SUMMARY.fullmatch(name)
    ]
    if head.labels or head.is_full(head.names):
        for noun, called in ("row", rows), ("column", columns):
            if not called and _ends_with_sums(grid, noun):
                problem = f"the last {noun} sums the others, but was read as cells"
                problem += "; delete it if need be"
                source.doubt("sums", head.lines[head.top].number, problem, "--format table")
    if not rows and not columns:
        return grid
    table = [[grid.cell(i, j) for j in range(grid.width)] for i in range(grid.height)]
    table = _transposed(_without_sums(source, table, rows, "row"))
    table = _transposed(_without_sums(source, table, columns, "column"))
    cells = Cells()
    for row in table:
        cells.extend(row)
    return cells.grid(len(table), len(table[0]))


def _ends_with_sums(grid: Grid, noun: str) -> bool:
    order = 1 if noun == "row" else -1
    count, length = (grid.height, grid.width)[::order]
    if not 2 < count <= HEAD_LINES or length < 2:
        return False
    bits = 0
    for j in range(length):
        *others, last = (grid.cell(*(i, j)[::order]) or 0 for i in range(count))
        if sum(others) != last:
            return False
        bits += last.bit_length() * (others.count(0) < len(others) - 1)
    return bits > 6  # Small sums come by chance.


def _transposed(table: _Table) -> _Table:
    return list(map(list, zip(*table, strict=True)))


def _sums(table: _Table) -> list[int]:
    return [sum(filter(None, column)) for column in zip(*table, strict=True)]


def _without_sums(
    source: Source, table: _Table, summaries: list[Summary], noun: str
) -> _Table:
    """A total sums all the other rows, and a subtotal those since the last summary."""
    called = {index for index, _, _ in summaries}
    others = [row for index, row in enumerate(table) if index not in called]
    sums, totals, group = _sums(others), set(), 0
    for index, label, line in summaries if others else ():
        subject = f"the {noun} {quoted(label)}"
        is_subtotal = "sub" in label.lower() and table[index] == _sums(table[group:index])
        if is_subtotal or table[index] == sums:
            totals.add(index)
            source.doubt(f"total {noun}", line, f"{subject} is a total, and was left out")
        # One such as "Total damage" may as well name ordinary cells.
        elif (found := SUMMARY.fullmatch(label)) and not found["remark"]:
            problem = f"{subject} was read as cells; delete it if it sums up the others"
            source.doubt(f"summary {noun}", line, problem)
        group = index + 1
    return [row for index, row in enumerate(table) if index not in totals]
